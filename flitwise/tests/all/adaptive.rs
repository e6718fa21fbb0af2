//! Adaptive routing: its choices, its proof, and what it carries.

use std::collections::BTreeSet;

use flitwise_network::{EndpointId, Network, Port, RouterId, StreamId, Vc};

use crate::support::{Project, network, number};

/// The outputs that a sender's packet may take at its first router, without the reserves.
fn first_steps(network: &Network, from: StreamId, to: EndpointId) -> BTreeSet<RouterId> {
    let (router, input) = network.topology().port_of(from);
    let hops = network.plane().choices(router, input, Vc(0), to).into_iter();
    let hops = hops.filter(|hop| !network.plane().policy.is_escape(hop.port, Vc(hop.vcs.start)));
    hops.filter_map(|hop| Some(network.topology().behind(router, hop.port)?.1)).collect()
}

#[test]
fn the_choices_are_all_the_shortest_routes() {
    for description in [
        "mesh size=[4,3] algorithm='adaptive'",
        "mesh size=[4,3] algorithm='double-y'",
        "mesh size=[4,3] algorithm='west-first'",
        "torus size=[6,5] algorithm='adaptive'",
        "torus size=[4,3,2] deadlock='recover'",
        "torus size=[4,3] one_way=true algorithm='adaptive'",
        "hypercube dimensions=4 algorithm='adaptive'",
    ] {
        let network = network(&format!("{description} in_order=false"));
        let topology = network.topology();
        for to in EndpointId::all(network.endpoints()) {
            let distances = topology.distances_to(RouterId(to.0));
            for from in RouterId::all(topology.routers()) {
                let closer = topology.departures(from).iter().map(|&link| topology.channel(link));
                let mut closer = Vec::from_iter(
                    closer.filter(|link| distances[link.to.index()] < distances[from.index()]),
                );
                let is_west = |output| topology.output_name(Port::Link(output)) == "west";
                if description.contains("west") && closer.iter().any(|link| is_west(link.output)) {
                    closer.retain(|link| is_west(link.output));
                }
                let expected = BTreeSet::from_iter(closer.iter().map(|link| link.to));
                assert_eq!(
                    first_steps(&network, StreamId(from.0), to),
                    expected,
                    "{description} {from} {to}"
                );
            }
        }
    }
}

#[test]
fn the_proof_covers_each_and_fails_with_a_vc_less() {
    for (description, method, vcs) in [
        ("mesh size=[4,4] algorithm='west-first'", "acyclic", 1),
        ("mesh size=[4,4] algorithm='double-y'", "acyclic", 2),
        ("mesh size=[4,4] algorithm='adaptive'", "escape", 2),
        ("hypercube dimensions=4 algorithm='adaptive'", "escape", 2),
        ("torus size=[4,4] algorithm='adaptive'", "escape", 2),
        ("torus size=[6,5] algorithm='adaptive'", "escape", 3),
        ("torus size=[4,4] one_way=true algorithm='adaptive'", "escape", 3),
    ] {
        let project = Project::new(&format!("{description} in_order=false"));
        let report = project.report("analyze", "", 0);
        assert_eq!(report["proof"]["method"], method, "{description}");
        assert_eq!(report["virtual_channels"], vcs, "{description}");
        // A head that went behind another packet's tail would lock up at some of these lengths.
        for flits in ["3", "5", "6", "1..20"] {
            let run = project.report(
                "simulate",
                &format!("--load 1 --cycles 3000 --packet-flits {flits}"),
                0,
            );
            assert_eq!(run["packets_sent"], run["packets_delivered"]);
        }
        if vcs > 1 {
            let fewer = format!("--set router.virtual_channels={}", vcs - 1);
            let error = project.report("analyze", &fewer, 1)["error"].to_string();
            assert!(error.contains(&format!("virtual_channels = {vcs}")), "{description}: {error}");
        }
    }
    let unsafe_mesh = Project::new(
        "mesh size=[4,4] algorithm='adaptive' in_order=false virtual_channels=1 deadlock='allow'",
    );
    let run = unsafe_mesh.report("simulate", "--load 1 --packet-flits 16", 1);
    assert_eq!(run["verdict"], "deadlock");
    assert!(
        Project::new("torus size=[4,4] algorithm='west-first' in_order=false")
            .refusal("")
            .contains("does not suit")
    );
}

#[test]
fn adaptive_carries_twice_the_bound_of_xy_under_transpose() {
    let project = Project::new("mesh size=[8,8] virtual_channels=4 in_order=false");
    assert!(
        number(&project.report("analyze", "--traffic transpose", 0)["channel_load_bound"]) < 0.143
    );
    let run = project.report(
        "simulate",
        "--traffic transpose --load 0.28 --cycles 20000 --set routing.algorithm=adaptive",
        0,
    );
    assert!(number(&run["accepted_load"]) > 0.275 && number(&run["mean_latency"]) < 60.0, "{run}");
}

#[test]
fn adaptive_routers_equal_the_model() {
    for description in [
        "torus size=[5,2] algorithm='adaptive' virtual_channels=4 buffer_depth=2 arbiter='first-come'",
        "mesh size=[2,3] algorithm='double-y' arbiter='fixed-priority' switching='cut-through' max_packet_flits=2",
    ] {
        Project::new(&format!("{description} in_order=false data_width=8")).passes_all();
    }
}
