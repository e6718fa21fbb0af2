//! Which permutations a multistage network passes, and how.

use std::collections::BTreeSet;

use flitwise_model::traffic::mix;
use flitwise_network::{EndpointId, Network, StreamId};
use flitwise_studies::permutation::{Pair, Passing};
use insta::assert_snapshot;
use serde_json::json;

use crate::{
    bad_input::refusals,
    random::list,
    support::{Project, network, number},
};

fn all_permutations(count: u16) -> Vec<Vec<u16>> {
    (0..count).fold(vec![Vec::new()], |shorter, new| {
        let insertions = |shorter: Vec<u16>| {
            (0..=shorter.len()).map(move |at| [&shorter[..at], &[new], &shorter[at..]].concat())
        };
        shorter.into_iter().flat_map(insertions).collect()
    })
}

fn shuffled(count: usize, seed: u64) -> Vec<u16> {
    let mut all = Vec::from_iter(0..count as u16);
    all.sort_by_key(|&endpoint| mix(seed << 16 | u64::from(endpoint)));
    all
}

fn passing(network: &Network, table: &[u16]) -> Passing {
    Passing::new(
        network,
        &Vec::from_iter((0..).zip(table).map(|(from, &to)| [from, to].map(EndpointId))),
    )
    .unwrap()
}

fn share_no_channel(network: &Network, pairs: &[Pair]) -> bool {
    let mut taken = BTreeSet::new();
    pairs
        .iter()
        .flat_map(|[from, to]| network.plane().channels_of(StreamId(from.0), *to))
        .all(|channel| taken.insert(channel))
}

#[test]
fn one_path_networks_pass_4096_of_40320() {
    let all = all_permutations(8);
    for kind in ["omega", "flip", "indirect-cube", "baseline"] {
        let network = network(&format!("{kind} endpoints=8"));
        assert_eq!(
            all.iter().filter(|table| passing(&network, table).passes).count(),
            4096,
            "{kind}"
        );
    }
}

#[test]
fn rearrangeable_networks_pass_all() {
    let passes = |description: &str, table: &[u16]| {
        passing(&network(&format!("{description} permutation={}", list(table))), table).passes
    };
    assert!(all_permutations(8).iter().all(|table| passes("benes endpoints=8", table)));
    for description in
        ["benes endpoints=64", "clos n=5 m=5 r=7", "clos n=3 m=5 r=4", "fat-tree arity=3 levels=3"]
    {
        let endpoints = network(description).endpoints();
        assert!(
            (0..30).all(|seed| passes(description, &shuffled(endpoints, seed))),
            "{description}"
        );
    }
    assert!(!passes("clos n=4 m=3 r=4", &shuffled(16, 1)));
}

#[test]
fn a_split_has_every_pair_once_and_no_conflict() {
    for description in
        ["omega endpoints=64", "gamma endpoints=32", "delta radix=3 stages=3", "bus endpoints=9"]
    {
        let network = network(description);
        let table = shuffled(network.endpoints(), 3);
        let Passing { passes, split, split_at_least, conflicts, .. } = passing(&network, &table);
        assert!(
            !passes && split.iter().all(|pass| share_no_channel(&network, pass)),
            "{description}"
        );
        assert!(conflicts.iter().all(|conflict| !share_no_channel(&network, &conflict.pairs[..2])));
        assert_eq!(
            (BTreeSet::from_iter(split.concat()).len(), split.len()),
            (table.len(), split_at_least)
        );
    }
}

#[test]
fn the_xor_of_the_ends_sets_the_switches() {
    for (kind, bits) in [
        ("flip", [0, 1, 2]),
        ("indirect-cube", [0, 1, 2]),
        ("omega", [2, 1, 0]),
        ("baseline", [2, 1, 0]),
    ] {
        let network = network(&format!("{kind} endpoints=8"));
        let follows_tag = |(from, to): (u16, u16)| {
            let stages = Passing::new(&network, &[[from, to].map(EndpointId)]).unwrap().switches;
            let states = stages.iter().flatten().filter_map(|switch| switch.state);
            states
                .eq(bits
                    .map(|bit| if (from ^ to) >> bit & 1 == 1 { "exchange" } else { "straight" }))
        };
        assert_eq!(
            (0..64).map(|pair| (pair / 8, pair % 8)).all(follows_tag),
            kind != "baseline",
            "{kind}"
        );
    }
}

#[test]
fn a_flip_network_has_stage_control_for_xor_and_partial_control_for_shifts() {
    let flip = network("flip endpoints=8");
    for word in 0..8 {
        assert_eq!(
            passing(&flip, &Vec::from_iter((0..8).map(|from| from ^ word))).stage_control,
            Some(word.into())
        );
    }
    for (steps, control) in [
        (1, json!([[1], [1, 0], [1, 0, 0]])),
        (2, json!([[0], [1, 1], [1, 1, 0]])),
        (4, json!([[0], [0, 0], [1, 1, 1]])),
    ] {
        let shifted = passing(&flip, &Vec::from_iter((0..8).map(|from| (from + steps) % 8)));
        assert_eq!(
            (json!(shifted.partial_stage_control), shifted.stage_control),
            (control, (steps == 4).then_some(4))
        );
    }
}

#[test]
fn what_permute_prints() {
    let runs = [
        ("omega endpoints=8", "5>0,7>1"),
        ("omega endpoints=8", "(0,7,6,4,2)(1,3)"),
        ("omega endpoints=8", "bitrev"),
        ("flip endpoints=8", "cube:1"),
        ("flip endpoints=8", "shift:1"),
        ("clos n=2 m=2 r=3", "4,2,0,5,1,3"),
    ];
    let printed = runs.map(|(description, pattern)| {
        Project::new(description).run(&format!("permute noc.toml {pattern}")).exits(0).stdout
    });
    let wrong =
        ["0,1,2", "0,1,2,2", "0,1,2,4", "0>1,0>2", "0>1>2", "(0,1)(1,2)", "uniform", "suffle"];
    let wrong = wrong.map(|pattern| format!("permute noc.toml {pattern}"));
    let refused =
        refusals(&Project::new("omega endpoints=4"), &wrong.each_ref().map(String::as_str));
    assert_snapshot!(
        printed.join("\n")
            + &refused
            + &refusals(&Project::new("ring nodes=4"), &["permute noc.toml bitrev"])
    );
}

#[test]
fn the_hardware_carries_a_rearranged_permutation_at_full_rate() {
    for (description, pattern) in [
        ("benes endpoints=8 data_width=8", "bitrev"),
        ("clos n=3 m=3 r=2 data_width=8", "0,3,4,1,2,5"),
    ] {
        let project = Project::new(description);
        let report = project.report("permute", &format!("{pattern} --cosim"), 0);
        assert_eq!(
            json!([report["passes"], report["cosim"]["verdict"], report["cosim"]["accepted_load"]]),
            json!([true, "pass", 1.0])
        );
        let table = report["rearranged"].to_string();
        let rate = |flags: &str| {
            let flags = format!("--traffic permutation:{table} --load 1 --packet-flits 1 {flags}");
            number(&project.report("simulate", &flags, 0)["accepted_load"])
        };
        assert!(
            rate("") < 0.9 && rate(&format!("--set routing.permutation={table}")) == 1.0,
            "{description}"
        );
    }
}
