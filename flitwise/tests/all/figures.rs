//! Each figure of `analyze` against the model, on random configs.

use std::collections::HashSet;

use flitwise_model::{
    Model, Watch, drive,
    traffic::{Packet, Traffic, mix, trace::Listed},
};
use flitwise_network::{ChannelId, EndpointId, Network, StreamId};

use crate::{
    json::Json,
    random::{drawn, setting},
    support::{MESH_4X4, Project, number},
};

/// Runs a check on the random configs that have streams. `CASES` and `SEED` choose others.
fn for_random_configs(check: impl Fn(&Project, &Network, u64)) {
    for case in 1..=setting("CASES", 40) {
        let (project, config) = (Project::empty(), drawn(setting("SEED", 1), case));
        let network = Network::new(&config).unwrap();
        project.write("noc.toml", config.text());
        println!("case {case}: {}", config.label());
        if pairs(&network).next().is_some() {
            check(&project, &network, mix(case));
        }
    }
}

/// Each stream that is no bus's, with each endpoint that it can send to.
fn pairs(network: &Network) -> impl Iterator<Item = (StreamId, EndpointId)> {
    network
        .open_streams()
        .flat_map(|from| network.reach(from).endpoints().iter().map(move |&to| (from, to)))
}

/// Flags that `analyze` and `simulate` both take.
fn traffic(network: &Network, word: u64) -> String {
    let pick =
        |choices: &[&'static str], shift: u32| choices[(word >> shift) as usize % choices.len()];
    let pattern = pick(&["uniform", "uniform", "tornado", "hotspot:0:0.5"], 0);
    let clock =
        if network.clocks() > 1 { pick(&["", "--clock 2", "--clock 0.6@0.2"], 8) } else { "" };
    format!("--traffic {pattern} --packet-flits {} {clock}", pick(&["1", "4", "1..9", "13"], 16))
}

#[track_caller]
fn assert_near(figure: &Json, measured: f64, tolerance: f64, what: &str) {
    assert!(
        (number(figure) / measured - 1.0).abs() < tolerance,
        "{what}: {figure}, but the model has {measured}"
    );
}

#[test]
fn the_idle_latency_and_the_mean_routers_are_the_models() {
    // Buses have traffic of their own, whatever the flags are.
    for_random_configs(|project, network, word| {
        if network.has_buses() {
            return;
        }
        let flags = traffic(network, word);
        let analysis = project.report("analyze", &flags, 0);
        let (flits, idle) = (&analysis["packet_flits"], number(&analysis["zero_load_latency"]));
        // A packet is under way for about a hundredth of the time.
        let gap = 100.0 * idle;
        let senders =
            HashSet::<_>::from_iter(pairs(network).map(|(from, _)| network.owner(from).0));
        let load = (number(&flits[0]) + number(&flits[1])) / 2.0 / gap / senders.len() as f64;
        let run = project.report(
            "simulate",
            &format!("{flags} --load {load} --cycles {:.0} --seed 7", 3000.0 * gap),
            0,
        );
        assert_near(&analysis["zero_load_latency"], number(&run["mean_latency"]), 0.04, &flags);
        assert_near(&analysis["mean_routers"], number(&run["mean_routers"]), 0.04, &flags);
        if let Some(parts) = analysis["latency_parts"].as_object() {
            assert!((parts.values().map(number).sum::<f64>() - idle).abs() < 1e-9);
        }
    });
}

#[test]
fn no_load_above_the_bound_is_carried_and_a_link_that_sets_it_is_the_busiest() {
    for_random_configs(|project, network, word| {
        let flags = traffic(network, word);
        let analysis = project.report("analyze", &flags, 0);
        let bound = number(&analysis["channel_load_bound"]);
        let run = |load: f64, cycles: u32| {
            project.report("simulate", &format!("{flags} --load {load} --cycles {cycles}"), 0)
        };
        if bound < 0.85 {
            assert_eq!(
                run(1.15 * bound, (20_000.0 / bound) as u32)["saturated"],
                true,
                "{flags}: {bound}"
            );
        }
        let is_plain = network.plane().family.is_plain()
            && network.plane().shallowest_link().is_none()
            && !network.has_buses();
        if is_plain && analysis["bottleneck"].mentions("the link") {
            let light = run(0.1 * bound, 400_000);
            assert!(
                (number(&light["max_link_utilization"]) / 0.1 - 1.0).abs() < 0.06,
                "{flags}: {light}"
            );
        }
    });
}

/// The flits in a cycle that one flow moves, in packets of some length.
fn rate_alone(network: &Network, (from, destination): (StreamId, EndpointId), flits: u32) -> f64 {
    let (source, class) = network.owner(from);
    let cycles = |packets: u64| {
        let packet = |number| Packet { number, cycle: 0, source, destination, flits, class };
        let traffic = Traffic::of(Listed::from_iter((0..packets).map(packet)));
        drive(&mut Model::new(network), network, &traffic, Watch::default()).cycles
    };
    let packets = 3000 / u64::from(flits);
    (packets * u64::from(flits)) as f64 / (cycles(2 * packets) - cycles(packets)) as f64
}

#[test]
fn a_network_that_loses_rate_says_so() {
    for_random_configs(|project, network, _| {
        let is_given_up = project.report("analyze", "", 0)["gives_up"].mentions("full rate");
        let length = |&(from, to): &_| {
            let channels = network.plane().channels_of(from, to);
            (channels.iter().map(|&link| network.plane().link(link).stages).max(), channels.len())
        };
        let worst = pairs(network).max_by_key(length).unwrap();
        let longest = network.plane().family.max_flits().unwrap_or(8).min(100);
        let rates = [1, longest, 2 * longest + 1].map(|flits| rate_alone(network, worst, flits));
        assert!(is_given_up || rates.iter().all(|&rate| rate > 0.999), "{rates:?}");
        // Only a group's copies, a bus's route or a longer run might show the rest.
        let mechanisms = network.plane().family;
        if is_given_up
            && !(mechanisms.multicasts()
                || mechanisms.deflects()
                || network.plane().shallowest_link().is_some())
        {
            assert!(rates.iter().any(|&rate| rate < 0.999), "{rates:?}");
        }
    });
    let circuits = Project::new(&format!("{MESH_4X4} switching='circuit'"));
    assert!(circuits.report("analyze", "", 0)["gives_up"].mentions("full rate"));
}

#[test]
fn the_longest_route_and_the_data_sheet_are_of_what_is_built() {
    for_random_configs(|project, network, _| {
        let streams = StreamId::all(network.streams());
        let routes = streams.flat_map(|from| {
            network
                .reach(from)
                .endpoints()
                .iter()
                .map(move |&to| network.plane().channels_of(from, to))
        });
        let routes = Vec::from_iter(routes);
        let longest = routes.iter().map(Vec::len).max().unwrap();
        assert_eq!(project.report("analyze", "", 0)["longest_route"], longest);

        project.report("generate", "-o rtl", 0);
        let sheet = project.read(&format!("rtl/{}.md", network.name()));
        let top = project.read(&format!("rtl/{}.v", flitwise_generator::names::fabric(network)));
        let is_wired = |link: &ChannelId| {
            top.contains(&format!(
                "(link_{})",
                flitwise_generator::names::link(network.plane(), *link)
            ))
        };
        let channels = ChannelId::all(network.topology().channels.len()).filter(is_wired).count();
        let instances =
            top.lines().filter_map(|line| line.strip_suffix(" (")?.rsplit_once(" router_"));
        let routers = instances.filter(|(_, number)| number.parse::<u16>().is_ok()).count();
        for row in [
            format!("| routers | {routers} |"),
            format!("them | {channels} |"),
            format!("route | {longest} at most"),
        ] {
            assert!(sheet.contains(&row), "{row}\n{sheet}");
        }
    });
}

#[test]
fn a_load_that_is_carried_is_fair() {
    let project = Project::with_endpoints(
        "line nodes=3",
        &["name = 'a'", "name = 'b', clock = 'mem'", "name = 'uart'"],
    );
    project.write("flows.csv", "source,destination,rate\na,b,0.14\nb,a,0.4\nuart,a,0.0001\n");
    for seed in 1..=5 {
        let flags = format!("--flows flows.csv --packet-flits 64 --cycles 200000 --seed {seed}");
        let report = project.report("simulate", &flags, 0);
        assert!(number(&report["fairness"]) > 0.999, "{report}");
    }
    let printed = project.run("simulate noc.toml --flows flows.csv").exits(0).stdout;
    assert!(printed.contains("flows at load 0.18, "), "{printed}");

    let bound = |flags| {
        number(
            &project.report("analyze", &format!("--flows flows.csv {flags}"), 0)["channel_load_bound"],
        )
    };
    assert!((bound("") / bound("--clock mem=2") - 2.0).abs() < 0.001);
    let swept = project.report("sweep", "--flows flows.csv --clock mem=2", 0);
    assert_eq!(swept["designs"][0]["channel_load_bound"], bound("--clock mem=2"));
}

#[test]
fn a_latency_that_takes_too_long_to_measure_is_absent() {
    let project = Project::new("line nodes=2 arbiter='time-slot'");
    assert!(project.report("analyze", "--packet-flits 1000000", 0)["zero_load_latency"].is_null());
}
