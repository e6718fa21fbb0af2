//! The six arbiters.

use crate::support::{MESH_4X4, Project, number};

/// Each sender's part of a hot spot's flits, where 1 is its fair share.
fn shares(arbiter: &str, flags: &str) -> Vec<f64> {
    let project = Project::new(&format!("{MESH_4X4} arbiter='{arbiter}'"));
    let report = project.report("simulate", &format!("--load 1 --cycles 40000 {flags}"), 0);
    let loads = Vec::from_iter(
        report["senders"].as_array().unwrap().iter().map(|sender| number(&sender["accepted_load"])),
    );
    loads.iter().map(|load| load * 16.0 / loads.iter().sum::<f64>()).collect()
}

fn least(arbiter: &str, flags: &str) -> f64 {
    shares(arbiter, flags).into_iter().fold(f64::MAX, f64::min)
}

#[test]
fn sender_fair_gives_the_farthest_its_share() {
    assert!((0.12..0.14).contains(&least("round-robin", "--traffic hotspot:5:1")));
    for hot in [0, 5, 15] {
        for flits in ["1", "4", "16", "1..8"] {
            let least =
                least("sender-fair", &format!("--traffic hotspot:{hot}:1 --packet-flits {flits}"));
            assert!(least >= 0.9, "{hot} {flits}: {least}");
        }
    }
}

#[test]
fn only_fixed_priority_starves_a_sender() {
    for arbiter in ["time-slot", "least-recent", "first-come"] {
        assert!(least(arbiter, "--traffic hotspot:5:1") > 0.1, "{arbiter}");
    }
    assert_eq!(least("fixed-priority", "--traffic hotspot:5:1"), 0.0);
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
fn sender_fair_equals_the_model() {
    // The other arbiters go with the tests of the other mechanisms.
    Project::new(
        "line nodes=4 data_width=8 arbiter='sender-fair' classes=2 class_arbiter='priority'",
    )
    .passes_all();
}
