//! The six arbiters.

use crate::support::{MESH_4X4, Project, number};

/// The flits of the worst-served sender at full load, over the mean.
fn least(description: &str, flags: &str) -> f64 {
    let flags = format!("--load 1 --warmup 10000 --cycles 40000 {flags}");
    let report = Project::new(description).report("simulate", &flags, 0);
    let loads = Vec::from_iter(
        report["senders"].as_array().unwrap().iter().map(|sender| number(&sender["accepted_load"])),
    );
    loads.iter().copied().fold(f64::MAX, f64::min) * loads.len() as f64 / loads.iter().sum::<f64>()
}

#[test]
fn each_sender_gets_its_share_of_a_hot_spot() {
    for (description, share) in [
        ("mesh size=[8,8]", 0.9),
        ("mesh size=[8,8] fpga='ice40'", 0.9),
        ("mesh size=[3,3] concentration=3", 0.9),
        ("hypercube dimensions=5", 0.9),
        ("tree arity=2 levels=4", 0.9),
        ("fat-tree arity=4 levels=2", 0.9),
        ("omega endpoints=32", 0.9),
        ("mesh size=[5,4] failed_links=[[6,7],[7,12],[2,3]] virtual_channels=1", 0.9),
        ("mesh size=[8,8] virtual_channels=2", 0.9),
        ("torus size=[8,8]", 0.9),
        ("ring nodes=32 one_way=true", 0.9),
        ("mesh size=[8,8] virtual_channels=2 in_order=false", 0.5),
    ] {
        for (hot, flits) in [(0, "1"), (0, "16"), (11, "1"), (11, "4"), (5, "7")] {
            let least =
                least(description, &format!("--traffic hotspot:{hot}:1 --packet-flits {flits}"));
            assert!(least >= share, "{description}, to {hot} in {flits}: {least}");
        }
    }
}

#[test]
fn no_sender_starves_under_other_overloads() {
    assert!(least("ring nodes=32 one_way=true", "") >= 0.5);
    for pattern in
        ["uniform", "transpose", "bitcomp", "bitrev", "shuffle", "tornado", "hotspot:27:0.1"]
    {
        let least = least("mesh size=[8,8]", &format!("--traffic {pattern}"));
        assert!(least > 0.25, "{pattern}: {least}");
    }
}

#[test]
fn the_report_names_the_worst_served_sender() {
    // Each router halves the share of those behind it, and the last has two links and its own sender.
    let project = Project::new("line nodes=5 arbiter='round-robin'");
    let report = project.report("simulate", "--traffic hotspot:1:1 --load 1 --cycles 100000", 0);
    assert!([3.0, 4.0].contains(&number(&report["worst_sender"]["endpoint"])), "{report}");
    assert!((number(&report["worst_sender"]["share"]) - 5.0 / 12.0).abs() < 0.02, "{report}");
}

#[test]
fn every_arbiter_but_time_slot_runs_a_flow_at_full_rate() {
    for arbiter in ["sender-fair", "round-robin", "fixed-priority", "least-recent", "first-come"] {
        let project = Project::new(&format!("line nodes=4 arbiter='{arbiter}'"));
        project.write_trace((0..100).map(|cycle| [cycle, 0, 3, 1]).chain([[200, 0, 3, 1]]));
        project.report("simulate", "--replay trace.csv --log log.csv", 0);
        let arrivals = Vec::from_iter(project.read_log().iter().map(|row| row[4]));
        assert_eq!([arrivals[99] - arrivals[0], arrivals[100]], [99, 200 + 2 * 4], "{arbiter}");
    }
}

#[test]
fn only_fixed_priority_starves_a_sender() {
    let share =
        |arbiter| least(&format!("{MESH_4X4} arbiter='{arbiter}'"), "--traffic hotspot:5:1");
    assert!((0.12..0.14).contains(&share("round-robin")));
    for arbiter in ["time-slot", "least-recent", "first-come"] {
        assert!(share(arbiter) > 0.1, "{arbiter}");
    }
    assert_eq!(share("fixed-priority"), 0.0);
    let analysis = Project::new("line nodes=2 arbiter='fixed-priority'").report("analyze", "", 0);
    assert!(analysis["gives_up"][0].to_string().contains("starve"));
}

#[test]
fn each_serves_waiting_lanes_in_its_own_order() {
    // Sender 1 is served, and then 2 for long, while 4, 1, 3 and 0 come to wait in that order.
    // No two arbiters give the same order.
    for (arbiter, order) in [
        ("round-robin", [3, 4, 0, 1]),
        ("fixed-priority", [0, 1, 3, 4]),
        ("least-recent", [0, 3, 4, 1]),
        ("first-come", [4, 1, 3, 0]),
        // The slot stands still at the first that it finds waiting, and then goes round.
        ("time-slot", [4, 0, 1, 3]),
    ] {
        let project = Project::new(&format!("crossbar endpoints=5 arbiter='{arbiter}'"));
        project.write_trace([
            [0, 1, 0, 1],
            [10, 2, 0, 60],
            [20, 4, 0, 2],
            [30, 1, 0, 2],
            [40, 3, 0, 2],
            [50, 0, 0, 2],
        ]);
        project.report("simulate", "--replay trace.csv --log log.csv", 0);
        let mut rows = project.read_log();
        rows.sort_by_key(|row| row[4]);
        assert_eq!(Vec::from_iter(rows[2..].iter().map(|row| row[1])), order, "{arbiter}");
    }
}

#[test]
fn round_robin_equals_the_model() {
    // The other arbiters go with the tests of the other mechanisms.
    Project::new(
        "line nodes=4 data_width=8 arbiter='round-robin' classes=2 class_arbiter='priority'",
    )
    .passes_all();
}
