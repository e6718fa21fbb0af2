//! Safe routes for any graph, failures, and source routing.

use std::collections::{BTreeSet, VecDeque};

use flitwise_model::traffic::mix;
use flitwise_network::{Error, Network, RouterId, proof::Safety};
use insta::assert_snapshot;
use proptest::prelude::*;
use serde_json::json;

use crate::{
    bad_input::config_errors,
    brute_force,
    random::{graph, list, seeded},
    support::{MESH_4X4, Project, config, network, number, toml},
};

/// The channels of all shortest routes that never go up after going down, with router 0 as the root.
fn up_down_total(network: &Network) -> usize {
    let topology = network.topology();
    let rank = |router: RouterId| (brute_force::distance(topology, RouterId(0), router), router);
    let from = |start: RouterId| {
        let (mut queue, mut seen, mut reached) =
            (VecDeque::from([(start, false, 0)]), BTreeSet::new(), BTreeSet::new());
        let mut total = 0;
        while let Some((at, has_descended, length)) = queue.pop_front() {
            total += if reached.insert(at) { length } else { 0 };
            for to in topology
                .channels
                .iter()
                .filter(|channel| channel.from == at)
                .map(|channel| channel.to)
            {
                let descends = rank(to) > rank(at);
                if (descends || !has_descended) && seen.insert((to, descends)) {
                    queue.push_back((to, descends, length + 1));
                }
            }
        }
        total
    };
    RouterId::all(topology.routers()).map(from).sum()
}

/// Checks the routes and the stretch that is reported, and gives the channels of all routes.
fn check(network: &Network) -> usize {
    let [routes, shortest] = brute_force::lengths(network);
    assert!(!brute_force::has_cycle(network));
    assert!((network.plane().lengths().stretch - routes as f64 / shortest as f64).abs() < 1e-9);
    assert_eq!(
        network.gives_up().iter().any(|promise| promise.starts_with("shortest routes")),
        routes > shortest
    );
    brute_force::check_turns(network);
    routes
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn routes_are_shortest_and_safe(description in prop_oneof![graph(24, false), graph(24, true)], more in 0..3u8, in_order: bool) {
        let plain = network(&description);
        check(&plain);
        prop_assert!(plain.plane().lengths().stretch == 1.0 && plain.plane().vcs <= 4);
        check(&network(&format!("{description} virtual_channels={} in_order={in_order}", plain.plane().vcs + more)));
    }

    #[test]
    fn with_one_vc_they_are_no_longer_than_up_and_down(description in graph(24, false)) {
        let network = network(&format!("{description} virtual_channels=1"));
        prop_assert!(check(&network) <= up_down_total(&network));
    }

    #[test]
    fn one_way_links_get_safe_routes_or_a_mend_that_works(description in graph(16, true)) {
        match Network::new(&config(&format!("{description} virtual_channels=1"))) {
            Ok(network) => _ = check(&network),
            Err(Error::Deadlock(deadlock)) => prop_assert_eq!(deadlock.fix.as_deref(), Some("router.virtual_channels=2")),
            Err(error) => panic!("{error}"),
        }
        check(&network(&format!("{description} virtual_channels=2")));
    }
}

#[test]
fn graphs_that_have_shortest_routes_in_one_class_get_them() {
    for description in [
        "mesh size=[7,6]",
        "hypercube dimensions=6",
        "torus size=[4,4]",
        "hex-mesh side=6",
        "tree arity=3 levels=5",
    ] {
        let links = network(description).topology().links();
        // With scrambled numbers, so that nothing is known of the graph.
        let mut numbers = Vec::from_iter(0..=links.iter().map(|link| link[1].0).max().unwrap());
        numbers.sort_by_key(|&router| mix(router.into()));
        let links = Vec::from_iter(links.iter().map(|link| link.map(|end| numbers[end.index()])));
        let custom = network(&format!("custom links={}", list(&links)));
        assert_eq!(
            (custom.plane().vcs, custom.plane().lengths().stretch),
            (1, 1.0),
            "{description}"
        );
    }
}

#[test]
fn one_way_kinds_do_with_one_vc_where_they_can() {
    for description in [
        "manhattan size=[4,4]",
        "manhattan size=[6,6]",
        "torus size=[4,4] one_way=true algorithm='table'",
        "kautz radix=2 digits=3",
        "de-bruijn radix=3 digits=3",
    ] {
        check(&network(&format!("{description} virtual_channels=1")));
    }
    let ring = Project::new("custom one_way_links=[[0,1],[1,2],[2,3],[3,0]] virtual_channels=1");
    assert_eq!(ring.report("generate", "-o rtl", 1)["cycle"].as_array().unwrap().len(), 4);
    assert_eq!(ring.list("."), ["noc.toml"]);
    assert_eq!(
        ring.report("simulate", "--set routing.deadlock=allow --load 1 --packet-flits 20", 1)["verdict"],
        "deadlock"
    );
}

#[test]
fn a_thousand_routers_are_routed_and_proved() {
    let tree = (1..1024).map(|router| [mix(router) % router, router]);
    let more = (0..1024).map(|n| [mix(!n) % 1024, mix(n << 20) % 1024]);
    let links = Vec::from_iter(BTreeSet::from_iter(
        tree.chain(more.map(|[a, b]| [a.min(b), a.max(b)]).filter(|[a, b]| a != b)),
    ));
    let network = network(&format!("custom links={}", list(&links)));
    assert!(matches!(network.plane().safety, Safety::Acyclic { nodes: 4000.., .. }));
    assert!(network.plane().vcs <= 4 && network.plane().lengths().stretch == 1.0);
}

#[test]
fn routes_go_round_what_has_failed() {
    let project = Project::new("mesh size=[4,4] failed_routers=[5] failed_links=[[11,10]]");
    let report = project.report("analyze", "", 0);
    let figures =
        ["routers", "endpoints", "channels", "unused_routers", "stretch"].map(|name| &report[name]);
    assert_eq!(json!(figures), json!([16, 16, 38, 1, 1.0]));
    assert_eq!(project.report("route", "4 6", 0)["path"].as_array().unwrap().len(), 5);
    assert_eq!(project.report("route", "10 11", 0)["path"].as_array().unwrap().len(), 4);
    assert!(
        project.report("route", "0 5", 2)["error"]
            .as_str()
            .unwrap()
            .ends_with("router 5 has failed")
    );
    project.report("simulate", "--traffic hotspot:5", 2);
    project.write_trace([[0, 5, 0, 2], [0, 0, 5, 2], [0, 4, 6, 2]]);
    let run = project.report("simulate", "--replay trace.csv", 0);
    assert_eq!(json!([run["packets_delivered"], run["packets_discarded"]]), json!([1, 2]));

    for description in [
        "benes endpoints=8 failed_routers=[9]",
        "clos n=2 m=2 r=3 failed_links=[[0,3]]",
        "fat-tree arity=2 levels=3 failed_routers=[0,8]",
        "torus size=[5,5] failed_links=[[0,1]]",
    ] {
        let network = network(description);
        check(&network);
        assert_eq!(
            brute_force::pairs(&network).count(),
            (network.endpoints() - 2 * usize::from(description.starts_with("fat"))).pow(2)
        );
    }
}

#[test]
fn tables_spread_the_endpoints_of_a_router_over_parallel_paths() {
    let spine = Vec::from_iter((0..16).map(|n| [n / 4, 4 + n % 4]));
    let leaves = Vec::from_iter((0..16).map(|n| n / 4));
    // A link less leaves 7/8 or 3/4, if a destination could be split.
    for (description, least) in [
        (format!("custom links={} endpoint_routers={}", list(&spine), list(&leaves)), 1.0),
        ("clos n=8 m=8 r=8 algorithm='table'".into(), 1.0),
        ("clos n=8 m=8 r=8 failed_links=[[0,8]]".into(), 0.7),
        ("fat-tree arity=4 levels=3 failed_links=[[0,16]]".into(), 0.55),
    ] {
        let bound = number(
            &Project::new(&description).report("analyze", "--traffic uniform", 0)["channel_load_bound"],
        );
        assert!(bound > least - 1e-9, "{description}: {bound}");
    }
}

#[test]
fn concentration_puts_neighbouring_numbers_on_a_router() {
    let project = Project::new("mesh size=[3,2] concentration=4");
    assert_eq!(project.report("route", "3 22", 0)["path"], json!([0, 1, 2, 5]));
    assert_eq!(project.report("analyze", "", 0)["endpoints"], 24);
}

#[test]
fn source_routing_takes_the_same_routes_and_routers_read_only_the_path() {
    let project = Project::new(MESH_4X4);
    let latency = |flags| number(&project.report("simulate", flags, 0)["mean_latency"]);
    assert_eq!(latency("--set routing.algorithm=source"), latency(""));
    assert_eq!(
        project.report("analyze", "--set routing.algorithm=source", 0)["algorithm"],
        "source"
    );
    project.report("generate", "-o rtl --set routing.algorithm=source", 0);
    let units = project.list("rtl").into_iter().filter(|name| name.ends_with("_route.v"));
    assert!(
        units
            .map(|name| project.read(&format!("rtl/{name}")))
            .all(|text| text.contains("step") && !text.contains("dest_"))
    );

    // A wrong path is caught on the first link, before it can misroute.
    let ring = Project::new("ring nodes=5 algorithm='source' data_width=8");
    ring.report("generate", "-o rtl", 0);
    ring.edit("rtl/noc.v", "(PATHS_0[", "(PATHS_0[5'd8+:5] ^ PATHS_0[");
    assert_eq!(ring.report("cosim", "--rtl rtl", 1)["verdict"], "mismatch");
}

#[test]
fn graphs_and_tables_that_cannot_work_are_refused() {
    let configs = [
        "custom links=[[0,1],[2,3]]",
        "custom links=[[0,1]] one_way_links=[[1,2]]",
        "custom links=[[0,1],[1,3]]",
        "custom links=[[0,1],[1,2],[1,0]]",
        "custom links=[[0,1]] one_way_links=[[1,0]]",
        "custom links=[[0,1],[1,1]]",
        "custom links=[[0,1,2]]",
        "custom links=[0,1]",
        "custom links=[[0,4]] nodes=3",
        "custom",
        "circulant nodes=8 steps=[2]",
        "line nodes=4 failed_links=[[1,2]]",
        "line nodes=4 failed_links=[[0,2]]",
        "line nodes=4 failed_routers=[4]",
        "line nodes=2 failed_routers=[0,1]",
        "omega endpoints=8 failed_routers=[5]",
        "mesh size=[3,3] failed_routers=[4] algorithm='dimension-order'",
        "line nodes=3 next=[[0,1,1],[0,1,1],[1,1,2]]",
        "line nodes=3 next=[[0,1,1],[0,1,0],[1,1,2]]",
        "line nodes=3 next=[[0,1,2],[0,1,2],[1,1,2]]",
        "line nodes=2 next=[[0,1,1],[0,1,2]]",
    ]
    .map(toml);
    assert_snapshot!(config_errors(&configs.each_ref().map(String::as_str)));
}
