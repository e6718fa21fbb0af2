//! Deadlocks that are let happen, found and undone.

use crate::support::{Project, number};

const RING: &str = "ring nodes=6 data_width=8 deadlock='recover' buffer_depth=4";

/// Packets that each hold a link of the ring, and need the next.
fn lock_up(project: &Project) {
    project.write_trace((0..6).map(|from| [0, from, (from + 2) % 6, 30]));
}

#[test]
fn one_deadlock_is_found_after_the_timeout_and_one_packet_breaks_it() {
    let project = Project::new(RING);
    lock_up(&project);
    for timeout in [16.0, 100.0] {
        let report = project.report(
            "simulate",
            &format!("--replay trace.csv --set routing.timeout={timeout}"),
            0,
        );
        let recovery = &report["recovery"];
        assert_eq!(
            [&report["packets_delivered"], &recovery["deadlocks"], &recovery["suspects"]],
            [6, 1, 6]
        );
        assert_eq!(recovery["reports_per_deadlock"], 1.0, "{recovery}");
        assert!(
            (timeout..timeout + 8.0).contains(&number(&recovery["mean_time_to_detect"])),
            "{recovery}"
        );
    }
    let allowed = "--replay trace.csv --set routing.deadlock=allow --set router.virtual_channels=1";
    assert_eq!(project.report("simulate", allowed, 1)["verdict"], "deadlock");
    let analysis = project.report("analyze", "", 0);
    assert_eq!(
        [&analysis["deadlock_free"], &analysis["virtual_channels"]],
        [&false.into(), &serde_json::json!(1)]
    );
}

#[test]
fn congestion_alone_gives_false_alarms_and_the_fuzzy_detector_fewer() {
    // No cycle can form on a line.
    let project = Project::new("line nodes=8 deadlock='recover' timeout=8");
    let alarms = |detector: &str| {
        let flags = format!("--load 1 --packet-flits 8 --set routing.detector={detector}");
        let recovery = &project.report("simulate", &flags, 0)["recovery"];
        assert_eq!(recovery["deadlocks"], 0);
        assert_eq!(recovery["false_alarms"], recovery["reports"]);
        number(&recovery["false_alarms"])
    };
    let plain = alarms("timeout");
    assert!(plain > 50.0 && alarms("fuzzy") < plain && alarms("fuzzy-outputs") < plain);
}

#[test]
fn a_torus_with_one_vc_delivers_packets_of_any_length() {
    let project = Project::new("torus size=[6,6] deadlock='recover'");
    // Few of the longest packets are under way at once, and deadlock surely only on one-way rings.
    for flits in ["1", "3", "4", "5", "1..40", "300 --set topology.one_way=true"] {
        let run = project.report(
            "simulate",
            &format!("--load 1 --cycles 30000 --sink-stall 0.3 --packet-flits {flits}"),
            0,
        );
        assert_eq!(run["packets_sent"], run["packets_delivered"]);
        assert!(number(&run["recovery"]["deadlocks"]) > 0.0, "{flits}");
    }
}

#[test]
fn no_arbiter_keeps_a_rescued_head_from_the_lane() {
    let project = Project::new("torus size=[3,3] one_way=true deadlock='recover'");
    for arbiter in ["time-slot", "sender-fair", "fixed-priority", "least-recent", "first-come"] {
        let flags = format!("--load 0.3 --cycles 20000 --set router.arbiter={arbiter}");
        let run = project.report("simulate", &flags, 0);
        assert_eq!(run["packets_sent"], run["packets_delivered"]);
        assert!(number(&run["recovery"]["deadlocks"]) > 0.0, "{arbiter}");
    }
}

#[test]
fn the_hardware_recovers_as_the_model_does() {
    let project =
        Project::new(&format!("{RING} detector='fuzzy' timeout=6 arbiter='least-recent'"));
    assert!(number(&project.passes_all()["recovery"]["deadlocks"]) > 0.0);
    lock_up(&project);
    assert_eq!(project.passes("--replay trace.csv")["recovery"]["deadlocks"], 1);
    // The threshold is in lockstep too: other rules would report at other times.
    project.edit_block("fuzzy_threshold", "{2'd0, more, 3'd0}", "{3'd0, more, 2'd0}");
    assert_eq!(project.report("cosim", "--blocks blocks --load 0.9", 1)["verdict"], "mismatch");
}
