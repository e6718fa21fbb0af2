//! The address map, against a table that is filled word by word. The Verilog, the model and the bus
//! agents all take the map from the network, so a fault in it would pass them all.

use std::collections::BTreeMap;

use flitwise_network::{EndpointId, Network};
use proptest::{collection::vec, prelude::*};

use crate::{random::seeded, support::Project};

const WORD: u32 = 4;
/// The ranges lie among this many words, at the bottom of the address space or at its top.
const WORDS: u32 = 96;
const ORIGINS: [u32; 2] = [0, 0u32.wrapping_sub(WORD * WORDS)];

/// Endpoint 0 talks to all targets, which follow endpoint 1. That talks to every other one.
fn config(ranges: &[(u32, u32)]) -> String {
    let listed = Vec::from_iter((0..ranges.len()).step_by(2).map(|target| format!("t{target}")));
    let mut text = format!(
        "topology = {{ kind = 'crossbar', endpoints = {} }}\n\
         [[endpoint]]\nname = 'all'\nrole = 'initiator'\nbus = 'wishbone'\n\
         [[endpoint]]\nname = 'some'\nrole = 'initiator'\nbus = 'wishbone'\ntalks_to = {listed:?}\n",
        ranges.len() + 2
    );
    for (target, (base, size)) in ranges.iter().enumerate() {
        text += &format!(
            "[[endpoint]]\nname = 't{target}'\nrole = 'target'\nbus = 'wishbone'\nbase = {base}\nsize = {size}\n"
        );
    }
    text
}

/// The endpoint of each byte, unless two have one.
fn owners(ranges: &[(u32, u32)]) -> Option<BTreeMap<u32, u16>> {
    let mut owners = BTreeMap::new();
    for (endpoint, &(base, size)) in (2..).zip(ranges) {
        for offset in 0..size {
            if owners.insert(base.checked_add(offset)?, endpoint).is_some() {
                return None;
            }
        }
    }
    Some(owners)
}

fn addresses() -> impl Iterator<Item = u32> {
    ORIGINS.into_iter().flat_map(|origin| (0..WORD * WORDS).map(move |offset| origin + offset))
}

fn check(network: &Network, owners: &BTreeMap<u32, u16>) {
    let travelling = ((1u64 << network.buses().address_bits) - 1) as u32;
    for address in addresses() {
        let found = |initiator| {
            Vec::from_iter(
                network
                    .address_map(EndpointId(initiator))
                    .filter(|&(_, first, last)| (first..=last).contains(&address)),
            )
        };
        let targets =
            |initiator| Vec::from_iter(found(initiator).into_iter().map(|(target, ..)| target.0));
        let owner = owners.get(&address).copied();
        assert_eq!(targets(0), Vec::from_iter(owner));
        assert_eq!(targets(1), Vec::from_iter(owner.filter(|endpoint| endpoint % 2 == 0)));
        // A target's bridge puts the bits that do not travel back from its base.
        for (_, base, _) in found(0) {
            assert_eq!(base & !travelling | address & travelling, address);
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn each_address_belongs_to_the_target_that_the_config_gives_it(drawn in vec((0..2usize, 0..WORDS, 1..20u32), 1..5)) {
        let ranges = Vec::from_iter(drawn.iter().map(|&(half, first, words)| (ORIGINS[half] + WORD * first, WORD * words)));
        match (flitwise::network(&config(&ranges)), owners(&ranges)) {
            (Ok(network), Some(owners)) => check(&network, &owners),
            (Err(error), None) => prop_assert!(["overlaps", "ends past"].iter().any(|cause| error.to_string().contains(cause)), "{error}"),
            (network, owners) => prop_assert!(false, "{:?} {:?}", network.err(), owners.is_some()),
        }
    }
}

#[test]
fn the_verilog_decodes_each_address_to_that_target() {
    let ranges = [
        (0, 12),
        (16, 16),
        (32, 4),
        (72, 32),
        (128, 128),
        (256, 100),
        (ORIGINS[1] + 4, 64),
        (u32::MAX - 19, 20),
    ];
    let project = Project::empty();
    project.write("noc.toml", config(&ranges));
    project.report("generate", "-o rtl", 0);
    let tries: String = addresses()
        .map(|address| {
            format!(
                "address = 32'd{address}; #1 if (mapped) $display(\"%0d %0d\", address, target);\n"
            )
        })
        .collect();
    project.write(
        "rtl/sweep.v",
        format!("module sweep; reg [31:0] address; wire mapped; wire [3:0] target;\nnoc_address_map map (address, mapped, target);\ninitial begin\n{tries}end\nendmodule\n"),
    );
    let printed = project
        .simulate("rtl", &[], &["sweep.v".into(), "noc_address_map.v".into()])
        .exits(0)
        .stdout;
    let expected: String = owners(&ranges)
        .unwrap()
        .iter()
        .map(|(address, target)| format!("{address} {target}\n"))
        .collect();
    assert_eq!(printed, expected);
}
