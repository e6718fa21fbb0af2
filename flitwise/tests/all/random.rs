//! Seeded random networks for property tests.

use proptest::{
    collection::vec,
    option,
    prelude::*,
    test_runner::{Config, RngSeed},
};

use crate::{
    support::{Project, number},
    verilog::assert_lints_clean,
};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn list<T: std::fmt::Debug>(items: &[T]) -> String {
    format!("{items:?}").replace(' ', "")
}

/// A grid of up to `most` routers: its sides, its order of dimensions, and its description.
pub fn grid(most: u32) -> impl Strategy<Value = (Vec<u32>, Vec<usize>, String)> {
    let sides = vec(1..=9u32, 1..=4).prop_map(move |mut sides| {
        while sides.iter().product::<u32>() > most {
            *sides.iter_mut().max().unwrap() -= 1;
        }
        sides
    });
    sides.prop_flat_map(|sides| {
        let routers: u32 = sides.iter().product();
        let order = Just(Vec::from_iter(0..sides.len())).prop_shuffle();
        let kind = prop_oneof![Just("mesh"), Just("torus"), Just("torus one_way=true")];
        (kind, order, option::of(vec(0..routers, 1..=12))).prop_map(move |(kind, order, placed)| {
            let placed =
                placed.map_or(String::new(), |at| format!("endpoint_routers={}", list(&at)));
            let text =
                format!("{kind} size={} dimension_order={} {placed}", list(&sides), list(&order));
            (sides.clone(), order, text)
        })
    })
}

/// A network that cannot deadlock, with any router settings.
fn network() -> impl Strategy<Value = String> {
    let vcs = option::of(prop_oneof![4 => 2..=5, 1 => 6..=16]);
    let width = prop_oneof![1..=9, 28..=70];
    let form = prop::sample::select(&[
        "",
        "buffer_memory='registers'",
        "buffer_memory='block-ram'",
        "fpga='ice40'",
        "fpga='gowin'",
    ]);
    (grid(12), vcs, 1..=9, width, any::<bool>(), form).prop_map(
        |((.., grid), vcs, depth, width, in_order, form)| {
            let vcs = vcs.map_or(String::new(), |vcs| format!("virtual_channels={vcs}"));
            format!(
                "{grid} {vcs} {form} buffer_depth={depth} data_width={width} in_order={in_order}"
            )
        },
    )
}

fn lints_and_passes(description: &str, seed: u8) {
    let project = Project::new(description);
    assert_lints_clean(&project);
    let stressed = format!("--seed {seed} --cycles 1500 --load 0.9 --reset-at 700");
    assert!(number(&project.passes(&stressed)["packets_delivered"]) > 0.0);
    project.passes(&format!(
        "--seed {seed} --cycles 1500 --packet-flits 1..2 --sink-stall 0 --source-stall 0"
    ));
    project.passes(&format!("--seed {seed} --cycles 500 --load 1 --check promises"));
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn a_few_random_networks_lint_and_pass(description in network(), seed: u8) {
        lints_and_passes(&description, seed);
    }
}

proptest! {
    #![proptest_config(Config { max_shrink_iters: 0, rng_seed: RngSeed::Fixed(2), ..seeded(Config::default().cases) })]

    #[test]
    #[ignore = "takes minutes; `make test-wide` runs it"]
    fn many_random_networks_lint_and_pass(description in network(), seed: u8) {
        lints_and_passes(&description, seed);
    }
}
