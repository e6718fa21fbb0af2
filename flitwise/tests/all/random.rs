//! Seeded random networks for property tests.

use std::{env, ops::RangeInclusive};

use flitwise_model::traffic::mix;
use flitwise_studies::random_config;
use proptest::{
    collection::vec,
    option,
    prelude::*,
    test_runner::{Config, RngSeed},
};

use crate::{support::Project, verilog::lint_and_run_testbench};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A number from the environment, as in `make test-random CASES=300`.
pub fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |number| number.parse().unwrap())
}

pub fn list<T: std::fmt::Debug>(items: &[T]) -> String {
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

/// A connected graph of up to `most` routers. With `one_way`, it is a ring of one-way links and chords.
pub fn graph(most: u32, one_way: bool) -> impl Strategy<Value = String> {
    (2..=most).prop_flat_map(move |routers| {
        let chords = vec([0..routers, 0..routers], 0..=routers as usize);
        (vec(any::<u32>(), routers as usize), chords).prop_map(move |(parents, chords)| {
            let spine = |router: u32| {
                if one_way {
                    [router, (router + 1) % routers]
                } else {
                    [parents[router as usize] % router.max(1), router]
                }
            };
            let all =
                (0..routers).map(spine).chain(chords).filter(|[a, b]| a < b || one_way && a != b);
            let links = Vec::from_iter(std::collections::BTreeSet::from_iter(all));
            format!("custom {}links={}", if one_way { "one_way_" } else { "" }, list(&links))
        })
    })
}

/// The config that `regress --random` draws for a case of a seed, and so has in the cache.
pub fn drawn(seed: u64, case: u64) -> flitwise_network::Config {
    let mut state = mix(mix(seed) ^ case);
    random_config(&mut || {
        state = mix(state);
        state
    })
}

/// The configs of `regress --random` lint clean, and pass under traffic of other kinds too.
fn lint_and_pass(draw_seed: u64, cases: RangeInclusive<u64>) {
    for seed in cases {
        let (project, config) = (Project::empty(), drawn(draw_seed, seed));
        project.write("noc.toml", config.text());
        println!("{}", config.label());
        lint_and_run_testbench(&project);
        project.passes(&format!("--seed {seed} --cycles 1500 --load 0.9 --reset-at 700"));
        project.passes(&format!(
            "--seed {seed} --cycles 500 --load 1 --hold-reset clk=200..220 --check promises"
        ));
    }
}

#[test]
#[ignore = "slow"]
fn a_few_random_networks_lint_and_pass() {
    lint_and_pass(2, 1..=3);
    assert_eq!(
        Project::empty().run("regress --random 4 --seed 2 --json").exits(0).json()["passed"],
        4
    );
}

#[test]
#[ignore = "a step of its own in `make test-all`"]
fn many_random_networks_lint_and_pass() {
    lint_and_pass(setting("SEED", 1), 1..=setting("CASES", 100));
}
