//! The routing rules and the proof. Lockstep cannot see a wrong rule, since both sides share it,
//! so these are checked against textbook answers and brute force.

use flitwise_network::{EndpointId, Error, Network, Port, RouterId, StreamId, proof::Safety};
use proptest::prelude::*;
use serde_json::json;

use crate::{
    brute_force::{self, pairs},
    random::{grid, seeded},
    support::{MESH_4X4, Project, config, network},
};

#[test]
fn routes_are_the_textbook_ones() {
    for (description, ends, path) in [
        (MESH_4X4, "2 15", json!([2, 3, 7, 11, 15])),
        ("mesh size=[4,4] dimension_order=[1,0]", "2 15", json!([2, 6, 10, 14, 15])),
        ("hypercube dimensions=4", "6 13", json!([6, 7, 5, 13])),
        ("hypercube dimensions=3 dimension_order=[2,1,0]", "0 5", json!([0, 4, 5])),
        ("ring nodes=8", "1 7", json!([1, 0, 7])),
        ("ring nodes=4 one_way=true", "1 0", json!([1, 2, 3, 0])),
        ("mesh size=[4,4] endpoint_routers=[0,0,5]", "1 2", json!([0, 1, 5])),
        (MESH_4X4, "9 9", json!([9])),
    ] {
        assert_eq!(
            Project::new(description).report("route", ends, 0)["path"],
            path,
            "{description}"
        );
    }
}

#[test]
fn ties_round_a_ring_are_split_evenly() {
    let ring = network("ring nodes=8");
    let first_port =
        |from: u16| ring.plane().path(StreamId(from), EndpointId((from + 4) % 8))[0].1.port;
    assert_eq!((0..8).filter(|&from| first_port(from) == first_port(0)).count(), 4);
}

#[test]
fn like_routers_share_a_shape() {
    for (description, variants) in [
        ("mesh size=[3,3]", 9),
        ("mesh size=[40,17] virtual_channels=3", 9),
        ("torus size=[9,8]", 1),
        ("hypercube dimensions=7", 1),
    ] {
        assert_eq!(network(description).plane().variants.len(), variants, "{description}");
    }
}

#[test]
fn turns_and_fields_that_never_occur_are_pruned() {
    let mesh = network(MESH_4X4);
    let interior = mesh
        .plane()
        .variants
        .iter()
        .find(|variant| variant.routers.contains(&RouterId(5)))
        .unwrap();
    let crossbar = interior.outputs.iter().map(|output| output.inputs.len());
    assert_eq!(Vec::from_iter(crossbar), [2, 2, 4, 4, 5]);
    let north = interior.outputs[2].port.direction().unwrap();
    let fields = mesh.plane().link_type(north).fields.iter().map(|field| field.name.clone());
    assert_eq!(Vec::from_iter(fields), ["data", "source", "dest_y", "last", "mark", "valid"]);
}

#[test]
fn the_largest_networks_are_proved() {
    for description in
        ["torus size=[128,128]", "ring nodes=16384 one_way=true", "hypercube dimensions=14"]
    {
        assert!(matches!(
            network(description).plane().safety,
            Safety::Acyclic { dependencies: 16384.., .. }
        ));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn routes_are_shortest_and_in_dimension_order((sides, order, description) in grid(40)) {
        let network = network(&description);
        let router = |endpoint: EndpointId| network.topology().attachments[endpoint.index()].entry.router;
        let coordinate = |at: RouterId, d: usize| u32::from(at.0) / sides[..d].iter().product::<u32>() % sides[d];
        let mut distances = Vec::new();
        for (from, to) in pairs(&network) {
            let path = network.plane().path(StreamId(from.0), to);
            let (last, exit) = path.last().unwrap();
            prop_assert_eq!(path[0].0, router(from));
            let Port::Local(rank, _) = exit.port else { panic!("a path ends at an endpoint") };
            prop_assert_eq!(network.topology().endpoints_at(*last)[usize::from(rank)], to);
            prop_assert_eq!(path.len() - 1, brute_force::distance(network.topology(), router(from), router(to)).unwrap());
            let moved = |step: &[(RouterId, _)]| order.iter().position(|&d| coordinate(step[0].0, d) != coordinate(step[1].0, d));
            prop_assert!(path.windows(2).map(moved).is_sorted());
            if from != to { distances.push(path.len() - 1); }
        }
        let figures = network.topology().figures();
        prop_assert_eq!(figures.diameter as usize, distances.iter().copied().max().unwrap_or(0));
        let mean = distances.iter().sum::<usize>() as f64 / distances.len().max(1) as f64;
        prop_assert!((figures.mean_distance - mean).abs() < 1e-9);
    }

    #[test]
    fn the_proof_agrees_with_brute_force((.., description) in grid(40), vcs in 2..=5, in_order: bool) {
        let one_vc = format!("{description} virtual_channels=1");
        let watched = Network::for_simulation(&config(&format!("{one_vc} deadlock='allow'"))).unwrap();
        let can_deadlock = brute_force::has_cycle(&watched);
        prop_assert_eq!(matches!(Network::new(&config(&one_vc)), Err(Error::Deadlock(_))), can_deadlock);
        prop_assert_eq!(network(&description).plane().vcs, 1 + u8::from(can_deadlock));
        let mended = network(&format!("{description} virtual_channels={vcs} in_order={in_order}"));
        prop_assert!(!brute_force::has_cycle(&mended));
    }

    #[test]
    fn routers_have_just_the_turns_that_occur((.., description) in grid(40), vcs in 2..=5, in_order: bool) {
        let network = network(&format!("{description} virtual_channels={vcs} in_order={in_order}"));
        brute_force::check_turns(&network);
    }
}
