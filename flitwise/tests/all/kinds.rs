//! Every kind of topology, against the textbook's figures. `make nightly` co-simulates them all.

use std::collections::BTreeMap;

use flitwise_network::{EndpointId, Network, RouterId, StreamId, routing::Hop, topology::KINDS};
use insta::assert_snapshot;
use serde_json::json;

use crate::{
    bad_input::config_errors,
    brute_force,
    support::{MESH_4X4, Project, network, number, toml},
    verilog::lint_and_run_testbench,
};

/// Routers, channels, degree and diameter; the mean distance; and the VCs of the shortest safe routes.
const DIRECT: [(&str, [u32; 4], f64, u8); 32] = [
    ("line nodes=8", [8, 14, 2, 7], 3.0, 1),
    ("ring nodes=8", [8, 16, 2, 4], 2.2857, 2),
    ("ring nodes=8 one_way=true", [8, 8, 1, 7], 4.0, 2),
    (MESH_4X4, [16, 48, 4, 6], 2.6667, 1),
    ("mesh size=[3,3,3]", [27, 108, 6, 6], 2.7692, 1),
    ("torus size=[4,4]", [16, 64, 4, 4], 2.1333, 1),
    ("torus size=[5,5]", [25, 100, 4, 4], 2.5, 2),
    ("hypercube dimensions=4", [16, 64, 4, 4], 2.1333, 1),
    ("complete nodes=6", [6, 30, 5, 1], 1.0, 1),
    ("star nodes=9", [9, 16, 8, 2], 1.7778, 1),
    ("tree arity=2 levels=4", [15, 28, 3, 6], 3.5048, 1),
    ("chordal-ring nodes=16 chord=5", [16, 48, 3, 4], 2.2667, 2),
    ("circulant nodes=13 steps=[1,5]", [13, 52, 4, 2], 1.6667, 2),
    ("illiac side=8", [64, 256, 4, 7], 4.0, 2),
    ("barrel-shifter nodes=64", [64, 704, 11, 3], 2.1429, 1),
    ("manhattan size=[4,4]", [16, 32, 2, 5], 2.9333, 2),
    ("manhattan size=[6,6]", [36, 72, 2, 6], 3.7143, 2),
    ("manhattan size=[8,8]", [64, 128, 2, 9], 5.0159, 2),
    ("hex-mesh side=3", [19, 84, 6, 4], 2.3158, 1),
    ("hex-mesh side=3 wrapped=true", [19, 114, 6, 2], 1.6667, 2),
    ("star-graph symbols=4", [24, 72, 3, 4], 2.6957, 2),
    ("pancake symbols=4", [24, 72, 3, 4], 2.6087, 2),
    ("cube-connected-cycles dimensions=3", [24, 72, 3, 6], 3.2174, 2),
    ("shuffle-exchange dimensions=3", [8, 20, 3, 5], 2.0714, 1),
    ("shuffle-shift dimensions=4", [16, 54, 4, 4], 2.275, 2),
    ("de-bruijn radix=2 digits=4", [16, 30, 2, 4], 2.8333, 2),
    ("kautz radix=2 digits=3", [12, 24, 2, 3], 2.3182, 2),
    // In a product, degrees add and so do diameters.
    (
        "product factors=[{kind='star',nodes=4},{kind='complete',nodes=3}]",
        [12, 42, 5, 3],
        1.9545,
        1,
    ),
    ("product factors=[{kind='ring',nodes=6},{kind='line',nodes=3}]", [18, 60, 4, 5], 2.5294, 2),
    ("torus size=[2,1]", [2, 2, 1, 1], 1.0, 1),
    ("ring nodes=1", [1, 0, 0, 0], 0.0, 1),
    ("hypercube dimensions=0", [1, 0, 0, 0], 0.0, 1),
];

/// Routers, channels and endpoints; and the routers on the longest route.
const INDIRECT: [(&str, [usize; 3], u32); 16] = [
    ("bus endpoints=5", [2, 1, 5], 2),
    ("crossbar endpoints=7", [1, 0, 7], 1),
    ("omega endpoints=16", [32, 48, 16], 4),
    ("flip endpoints=16", [32, 48, 16], 4),
    ("indirect-cube endpoints=16", [32, 48, 16], 4),
    ("baseline endpoints=16", [32, 48, 16], 4),
    ("omega endpoints=2", [1, 0, 2], 1),
    ("butterfly radix=3 stages=3", [27, 54, 27], 3),
    ("butterfly radix=2 stages=4 random_seed=7 multiplicity=2", [32, 64, 16], 4),
    ("delta radix=4 stages=2 outputs=3", [7, 12, 16], 2),
    ("delta radix=2 stages=3 outputs=3", [19, 30, 27], 3),
    ("gamma endpoints=8", [32, 64, 8], 4),
    ("clos n=3 m=5 r=4", [13, 40, 12], 3),
    ("benes endpoints=16", [56, 96, 16], 7),
    ("fat-tree arity=2 levels=4", [32, 96, 16], 7),
    ("fat-tree arity=3 levels=3", [27, 108, 27], 5),
];

fn check_routes(network: &Network) {
    let [routes, shortest] = brute_force::lengths(network);
    assert!(routes == shortest && !brute_force::has_cycle(network), "{}", network.summary());
    brute_force::check_turns(network);
}

#[test]
fn direct_networks_have_the_textbook_figures_and_shortest_safe_routes() {
    for (description, expected, mean_distance, vcs) in DIRECT {
        let report = Project::new(description).report("analyze", "", 0);
        let figures = ["routers", "channels", "max_degree", "diameter"].map(|name| &report[name]);
        assert_eq!(json!(figures), json!(expected), "{description}");
        assert!(
            (number(&report["mean_distance"]) - mean_distance).abs() < 1e-4,
            "{description}: {report}"
        );
        assert_eq!(report["virtual_channels"], vcs, "{description}");
        assert_eq!(
            json!([report["buffer_depth"], report["deadlock_free"], report["stretch"]]),
            json!([16 / u8::next_power_of_two(vcs).min(4), true, 1.0])
        );
        check_routes(&network(description));
    }
}

#[test]
fn the_textbook_formulas_hold_where_they_should() {
    for side in 3..=8 {
        let (n, root) = (f64::from(side * side), f64::from(side));
        let figures = |kind: &str| {
            network(&format!("{kind} size=[{side},{side}]")).topology().figures().clone()
        };
        assert_eq!(
            (figures("torus").mean_distance - n * root / (2.0 * n - 2.0)).abs() < 1e-9,
            side % 2 == 0
        );
        if side % 2 == 0 {
            let manhattan = figures("manhattan");
            let has_mean =
                (manhattan.mean_distance - (n * root / 2.0 + n - 4.0) / (n - 1.0)).abs() < 1e-9;
            assert_eq!([manhattan.diameter == side + 1, has_mean], [side != 6; 2]);
        }
    }
}

#[test]
fn indirect_networks_have_their_sizes_and_reach_every_output() {
    for (description, sizes, routers) in INDIRECT {
        let network = network(description);
        let figures = network.topology().figures();
        assert_eq!([figures.routers, figures.channels, figures.endpoints], sizes, "{description}");
        assert_eq!(
            (network.plane().lengths().longest_route + 1, network.plane().vcs),
            (routers, 1),
            "{description}"
        );
        assert_eq!(network.plane().built_channels().count(), figures.channels, "{description}");
        check_routes(&network);
    }
    let pairs = |description| brute_force::pairs(&network(description)).count();
    assert_eq!(
        ["delta radix=4 stages=2 outputs=3", "delta radix=2 stages=3 outputs=3"].map(pairs),
        [16 * 9, 8 * 27]
    );
}

/// The lines that a packet is on after each stage of 2x2 switches.
fn lines(description: &str, from: u16, to: u16) -> Vec<u16> {
    let network = network(description);
    let (topology, switches) = (network.topology(), network.endpoints() as u16 / 2);
    let port = |hop: Hop| u16::from(topology.output_name(hop.port).ends_with('1'));
    network
        .plane()
        .path(StreamId(from), EndpointId(to))
        .into_iter()
        .map(|(router, hop)| router.0 % switches * 2 + port(hop))
        .collect()
}

#[test]
fn stages_are_wired_as_defined() {
    assert_eq!(lines("omega endpoints=8", 0b100, 0b011), [0b000, 0b001, 0b011]);
    for (from, to) in (0..8).flat_map(|from| (0..8).map(move |to| (from, to))) {
        let windows = [2, 1, 0].map(|shift| (from << 3 | to) >> shift & 7);
        assert_eq!(lines("omega endpoints=8", from, to), windows);
        let baseline = [from & 6 | to >> 2, to & 4 | from >> 2 << 1 | to >> 1 & 1, to];
        assert_eq!(lines("baseline endpoints=8", from, to), baseline);
        let ports = |kind| Vec::from_iter(lines(kind, from, to).into_iter().map(|line| line & 1));
        assert_eq!(ports("butterfly radix=2 stages=3"), [2, 1, 0].map(|bit| to >> bit & 1));
        assert_eq!(ports("indirect-cube endpoints=8"), [0, 1, 2].map(|bit| to >> bit & 1));
    }
    let gamma = network("gamma endpoints=8");
    let reached = |router| {
        Vec::from_iter(
            gamma
                .topology()
                .departures(RouterId(router))
                .iter()
                .map(|&channel| gamma.topology().channel(channel).to.0),
        )
    };
    assert_eq!(
        [reached(0), reached(9), reached(18)],
        [vec![8, 9, 15], vec![17, 19, 23], vec![26, 30]]
    );
    let wiring = |seed| {
        network(&format!("butterfly radix=2 stages=4 random_seed={seed}"))
            .topology()
            .channels
            .clone()
    };
    assert!(wiring(1) == wiring(1) && wiring(1) != wiring(2));
}

#[test]
fn pairs_are_spread_evenly_over_their_paths() {
    // The most that the pairs on two like links may differ by.
    for (description, slack) in [
        ("benes endpoints=16", 0),
        ("clos n=4 m=4 r=3", 0),
        ("clos n=2 m=3 r=3", 0),
        ("clos n=3 m=5 r=4", 3),
        ("fat-tree arity=3 levels=3", 0),
        ("gamma endpoints=16", 0),
        ("butterfly radix=2 stages=4 random_seed=7 multiplicity=2", 16),
    ] {
        let network = network(description);
        let (topology, mut loads) =
            (network.topology(), vec![0; network.topology().channels.len()]);
        for (from, to) in brute_force::pairs(&network) {
            for channel in &network.plane().channels_of(StreamId(from.0), to) {
                loads[channel.index()] += 1;
            }
        }
        let stage = |router: RouterId| {
            topology.staged().unwrap().stages.iter().position(|stage| stage.contains(&router.0))
        };
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for (channel, load) in topology.channels.iter().zip(loads) {
            // A gamma network has no choice about going straight.
            let is_straight =
                description.starts_with("gamma") && channel.from.0 % 16 == channel.to.0 % 16;
            alike
                .entry((stage(channel.from), stage(channel.to), is_straight))
                .or_default()
                .push(load);
        }
        let spread = |loads: &Vec<u32>| loads.iter().max().unwrap() - loads.iter().min().unwrap();
        assert!(alike.values().all(|loads| spread(loads) <= slack), "{description}: {alike:?}");
        assert!(network.gives_up().is_empty());
    }
}

#[test]
fn every_kind_simulates_at_full_load_and_generates() {
    let project = Project::empty();
    for kind in KINDS {
        project.run(&format!("init {}", kind.name)).exits(0);
        let report = project.report(
            "simulate",
            "--load 1 --packet-flits 1..9 --sink-stall 0.3 --cycles 2000",
            0,
        );
        assert!(
            number(&report["packets_delivered"]) > 300.0
                && report["packets_sent"] == report["packets_delivered"]
        );
        project.report("generate", "-o rtl", 0);
    }
}

#[test]
fn a_bus_carries_one_packet_at_a_time() {
    let project = Project::new("bus endpoints=4");
    project.write_trace([[0, 0, 1, 50], [0, 2, 3, 50]]);
    project.report("simulate", "--replay trace.csv --log log.csv", 0);
    assert_eq!(project.read_log()[0][4].abs_diff(project.read_log()[1][4]), 50);
}

#[test]
#[ignore = "slow"]
fn each_sort_of_routing_lints_and_cosimulates() {
    for description in [
        "delta radix=3 stages=2 outputs=2 data_width=8",
        "fat-tree arity=2 levels=3 data_width=8",
        "kautz radix=2 digits=2 concentration=2 virtual_channels=2 data_width=8",
        "mesh size=[3,3] failed_routers=[4] virtual_channels=1 data_width=8",
        "ring nodes=5 algorithm='source' data_width=8",
    ] {
        let project = Project::new(description);
        lint_and_run_testbench(&project);
        project.passes("--load 0.8 --misaddress 0.05 --reset-at 900 --cycles 2000");
    }
}

#[test]
fn sizes_that_explode_or_do_not_suit_are_refused() {
    let configs = [
        "pancake symbols=20",
        "star-graph symbols=7",
        "tree arity=16384 levels=16384",
        "de-bruijn radix=16384 digits=16384",
        "cube-connected-cycles dimensions=14",
        "complete nodes=2048",
        "complete nodes=129",
        "hex-mesh side=16384",
        "product factors=[{kind='ring',nodes=200},{kind='ring',nodes=200}]",
        "product factors=[{kind='omega'}]",
        "product factors=[{kind='ring',size=[2]}]",
        "butterfly radix=1000 stages=1000",
        "butterfly radix=2 stages=3 multiplicity=2",
        "benes endpoints=16384",
        "crossbar endpoints=129",
        "fat-tree arity=65 levels=2",
        "omega endpoints=12",
        "omega endpoints=8 concentration=2",
        "mesh size=[128,128] concentration=2",
        "mesh size=[64,64] failed_links=[[0,1]]",
        "line nodes=2048 algorithm='source'",
        "chordal-ring nodes=8 chord=2",
        "chordal-ring nodes=8",
        "barrel-shifter nodes=12",
        "manhattan size=[4,3]",
        "star nodes=4 algorithm='dimension-order'",
        "omega endpoints=4 permutation=[1,0,3,2]",
        "benes endpoints=4 permutation=[1,1,3,2]",
    ]
    .map(toml);
    assert_snapshot!(config_errors(&configs.each_ref().map(String::as_str)));
}
