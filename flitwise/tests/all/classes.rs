//! Traffic classes, and the closed loop of requests and replies.

use flitwise::Bench;

use crate::{
    support::{MESH_4X4, Project, network, number},
    verilog::lint_and_run_testbench,
};

const CLOSED_LOOP: &str = "--traffic request-reply --outstanding 4 --cycles 3000";

#[test]
#[ignore = "slow"]
fn requests_and_replies_deadlock_in_one_class_and_complete_in_two() {
    let project = Project::new(MESH_4X4);
    for command in ["simulate", "cosim"] {
        let report = project.report(command, CLOSED_LOOP, 1);
        assert_eq!(report["verdict"], "deadlock");
        assert!(report["error"].as_str().unwrap().contains("router.classes = 2"), "{report}");
        assert!(!report["deadlock"]["repliers"].as_array().unwrap().is_empty());
    }
    let report = project.passes(&format!("{CLOSED_LOOP} --set router.classes=2"));
    assert_eq!(number(&report["packets_delivered"]), 2.0 * number(&report["requests_answered"]));
    project
        .passes(&format!("{CLOSED_LOOP} --set router.classes=2 --reset-every 97 --check promises"));
    assert!(
        project.run("simulate noc.toml --outstanding 2").exits(2).stderr.contains("request-reply")
    );
}

#[test]
fn a_closed_loop_keeps_to_littles_law() {
    let project = Project::new(&format!("{MESH_4X4} classes=2"));
    for outstanding in [1, 3] {
        let flags = format!(
            "--traffic request-reply --outstanding {outstanding} --packet-flits 1 --warmup 0"
        );
        let report = project.report("simulate", &flags, 0);
        // A slot is free again in the cycle after its reply.
        let busy =
            number(&report["requests_answered"]) * (number(&report["mean_round_trip"]) + 1.0);
        let share = busy / (16.0 * 10_000.0 * f64::from(outstanding));
        assert!((0.95..1.01).contains(&share), "{share}");
    }
}

#[test]
#[ignore = "slow"]
fn classes_work_with_datelines_pools_and_priority() {
    for description in [
        "ring nodes=5 classes=2 class_arbiter='priority'",
        "line nodes=3 classes=3 virtual_channels=2 in_order=false class_arbiter='priority' data_width=8",
    ] {
        let project = Project::new(description);
        lint_and_run_testbench(&project);
        project.passes("--cycles 3000 --reset-at 1000");
        project
            .passes("--cycles 2000 --load 1 --packet-flits 1..2 --source-stall 0 --sink-stall 0");
        project.passes("--cycles 2000 --load 1 --packet-flits 1..30 --sink-stall 0.6");
    }
}

/// When each class's last packet arrives, with 50 packets of 4 flits of each across a line.
fn last_arrivals(keys: &str, stall: u64) -> [u64; 2] {
    let network = network(&format!("line nodes=3 classes=2 buffer_depth=4 {keys}"));
    let mut bench = Bench::model(&network);
    for class in [0, 1] {
        bench.use_class(class).unwrap();
        for _ in 0..50 {
            bench.send(0, 2, &[1, 2, 3, 4]).unwrap();
        }
    }
    bench.stall(2, 0..stall).unwrap();
    let arrived = bench.run().unwrap();
    [0, 1].map(|class| arrived.iter().rfind(|packet| packet.class == class).unwrap().cycle)
}

#[test]
fn a_link_is_shared_fairly_or_by_priority_and_a_blocked_class_stops_no_other() {
    let ([low, high], [after, first]) =
        (last_arrivals("", 0), last_arrivals("class_arbiter='priority'", 0));
    assert!(low.abs_diff(high) <= 8 && (400..420).contains(&high), "{low} {high}");
    assert!((200..212).contains(&first) && (400..420).contains(&after), "{first} {after}");
    for keys in ["", "class_arbiter='priority'"] {
        let [low, blocked] = last_arrivals(keys, 1000);
        // The blocked VC gets its input's switch grant for one cycle after each tail. Its buffers
        // take 11 flits, and the last packet needs 9 cycles.
        assert!(low <= 50 * 5 + 11 + 9 && blocked > 1000, "{keys}: {low} {blocked}");
    }
}

#[test]
fn a_log_keeps_its_classes_when_it_is_replayed() {
    let project = Project::new("line nodes=3 classes=3");
    project.report("simulate", "--cycles 300 --load 0.5 --warmup 0 --log first.csv", 0);
    project.report("simulate", "--replay first.csv --log second.csv", 0);
    let log = project.read("first.csv");
    assert!(
        log.starts_with("cycle,source,destination,flits,delivered,class\n") && log.contains(",2\n")
    );
    assert_eq!(project.read("second.csv"), log);
    project.write("trace.csv", "cycle,source,destination,flits,class\n0,0,1,1,3\n");
    assert!(
        project
            .run("simulate noc.toml --replay trace.csv")
            .exits(2)
            .stderr
            .contains("`class` must be")
    );
}

#[test]
fn the_priority_turn_is_proved() {
    let project =
        Project::new("line nodes=2 classes=3 virtual_channels=2 class_arbiter='priority'");
    assert_eq!(
        project.report("prove", "--filter priority", 0)["properties"].as_array().unwrap().len(),
        2
    );
    project.edit_block("priority_turn", "|(preferred & above) || ", "");
    let report = project.report("prove", "--filter priority --blocks blocks", 1);
    assert!(report["error"].as_str().unwrap().contains("served"), "{report}");
}
