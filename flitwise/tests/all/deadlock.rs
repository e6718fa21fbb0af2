//! Networks that can deadlock are refused, or shown to lock up.

use insta::assert_snapshot;

use crate::{json::Json, support::Project};

const UNSAFE_RING: &str = "ring nodes=4 one_way=true virtual_channels=1";

#[test]
fn a_cycle_is_refused_with_its_channels_and_its_mend() {
    let project = Project::new("torus size=[3,5] virtual_channels=1");
    assert_snapshot!(project.run("analyze noc.toml").exits(1).stderr);
    for (command, flags) in [
        ("generate", "-o out"),
        ("route", "0 1"),
        ("simulate", ""),
        ("cosim", ""),
        ("synth", "--family ecp5"),
    ] {
        let report = project.report(command, flags, 1);
        assert_eq!(report["deadlock_free"], false);
        assert_eq!(report["cycle"].as_array().unwrap().len(), 5);
    }
    assert_eq!(project.list("."), ["noc.toml"]);

    let mend = project.report("analyze", "", 1)["mend"].as_str().unwrap().to_owned();
    assert_eq!(project.report("analyze", &format!("--set {mend}"), 0)["deadlock_free"], true);
}

#[test]
fn only_simulations_accept_allow() {
    let project = Project::new(&format!("{UNSAFE_RING} deadlock='allow'"));
    project.report("generate", "-o out", 1);
    project.report("generate", "-o out --set router.virtual_channels=2", 2);
    assert_eq!(project.list("."), ["noc.toml"]);
}

fn assert_waits_in_a_circle(report: &Json) {
    assert_eq!(report["verdict"], "deadlock");
    let waiting = report["deadlock"]["waiting"].as_array().unwrap();
    assert!(waiting.len() >= 2, "{report}");
    for (wait, next) in waiting.iter().zip(waiting.iter().cycle().skip(1)) {
        assert_eq!(wait["waits_for"], next["packet"]);
    }
}

#[test]
fn an_allowed_deadlock_names_the_packets_that_wait_for_each_other() {
    let project = Project::new(&format!("{UNSAFE_RING} deadlock='allow'"));
    project.write_trace((0..4).map(|from| [0, from, (from + 3) % 4, 20]));
    assert_snapshot!(project.run("simulate noc.toml --replay trace.csv").exits(1).stdout);
    for command in ["simulate", "cosim"] {
        assert_waits_in_a_circle(&project.report(command, "--replay trace.csv", 1));
        assert_waits_in_a_circle(&project.report(command, "--load 1", 1));
    }
    assert_eq!(project.report("cosim", "--load 1 --check promises", 1)["verdict"], "deadlock");
    project.report("simulate", "--replay trace.csv --set router.virtual_channels=2", 0);
}

#[test]
fn a_slow_drain_is_no_deadlock() {
    let project = Project::new("line nodes=2");
    project.write_trace([[0, 0, 1, 12]]);
    for stall in ["--sink-stall", "--source-stall"] {
        let report = project.passes(&format!("--replay trace.csv {stall} 0.9995"));
        assert!(report["cycles"].as_u64() > Some(5000));
    }
}

#[test]
fn datelines_survive_full_load() {
    for description in [
        "ring nodes=5",
        "ring nodes=8 one_way=true",
        "torus size=[6,7]",
        "torus size=[5,3] one_way=true",
    ] {
        for settings in
            ["", "buffer_depth=1", "virtual_channels=3", "virtual_channels=5 in_order=false"]
        {
            let project = Project::new(&format!("{description} {settings}"));
            for traffic in ["uniform", "tornado"] {
                let flags =
                    format!("--load 1 --packet-flits 1..12 --cycles 3000 --traffic {traffic}");
                let report = project.report("simulate", &flags, 0);
                assert_eq!(report["packets_sent"], report["packets_delivered"]);
            }
        }
    }
}
