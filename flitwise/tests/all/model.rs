//! The model against docs/timing.md, and the traffic and statistics round it.

use serde_json::json;

use crate::{
    json::Json,
    support::{MESH_4X4, Project, number},
};

/// The cycle in which each packet of a trace is delivered.
fn deliveries(project: &Project, trace: impl IntoIterator<Item = [u64; 4]>) -> Vec<u64> {
    project.write_trace(trace);
    project.report("simulate", "--replay trace.csv --log log.csv", 0);
    project.read_log().iter().map(|row| row[4]).collect()
}

#[test]
fn idle_latency_follows_the_timing_page() {
    // 2R + L - 1 + G. Of routers 0, 1, 2, 3, 7, 11 and 15, the first serves only its endpoint
    // eastward, and the last three start out granted to their west input, not their south.
    let mesh = Project::new(MESH_4X4);
    let packets = [[0, 0, 15, 1], [100, 0, 15, 1], [200, 0, 15, 5]];
    assert_eq!(deliveries(&mesh, packets), [14 + 3, 100 + 14, 200 + 14 + 4]);
    assert_eq!(mesh.report("route", "0 15", 0)["latency"], 17);
    // With two VCs only the first router can add a cycle.
    let two_vcs = Project::new("mesh size=[4,4] virtual_channels=2");
    assert_eq!(deliveries(&two_vcs, [[0, 0, 15, 1], [100, 5, 15, 1]]), [14, 100 + 10 + 1]);
}

#[test]
fn one_flow_moves_a_flit_in_every_cycle() {
    for settings in ["", "virtual_channels=2", "virtual_channels=3 in_order=false"] {
        for (kind, to) in [("mesh", 24), ("torus", 18), ("mesh", 0)] {
            let project = Project::new(&format!("{kind} size=[5,5] {settings}"));
            for flits in [1, 3] {
                let times = deliveries(&project, (0..200).map(|_| [0, 0, to, flits]));
                assert!(
                    times.windows(2).all(|pair| pair[1] - pair[0] == flits),
                    "{kind} {settings}"
                );
            }
        }
    }
}

#[test]
fn shallow_buffers_carry_their_share_of_four_cycles() {
    for depth in 1..=3 {
        let project = Project::new(&format!("line nodes=3 buffer_depth={depth}"));
        let times = deliveries(&project, (0..200).map(|_| [0, 0, 2, 1]));
        assert_eq!(times[150] - times[150 - 12 * depth], 48);
        assert!(
            project.report("analyze", "", 0)["gives_up"][0]
                .as_str()
                .unwrap()
                .starts_with("full rate")
        );
    }
}

#[test]
fn the_mesh_meets_its_throughput_targets() {
    for (vcs, target) in [(1, 0.48), (2, 0.55)] {
        let report = Project::new(&format!("{MESH_4X4} virtual_channels={vcs}"))
            .report("simulate", "--load 1", 0);
        assert!(number(&report["accepted_load"]) >= target, "{report}");
        assert_eq!(
            json!([report["saturated"], report["mean_latency"], report["p99_latency"]]),
            json!([true, null, null])
        );
    }
}

/// The fewest packets that any sender gets through in the second half of the injection.
pub fn poorest_sender(log: &[[u64; 5]], senders: u64, cycles: u64) -> usize {
    let late = |from| {
        log.iter().filter(|row| row[1] == from && (cycles / 2..cycles).contains(&row[4])).count()
    };
    (0..senders).map(late).min().unwrap()
}

#[test]
fn every_sender_makes_progress_at_full_load() {
    for kind in ["mesh", "torus"] {
        for settings in
            ["", "virtual_channels=2", "virtual_channels=4", "virtual_channels=4 in_order=false"]
        {
            let project = Project::new(&format!("{kind} size=[8,8] {settings}"));
            for traffic in ["transpose", "bitcomp", "tornado"] {
                project.report(
                    "simulate",
                    &format!("--traffic {traffic} --load 1 --warmup 0 --log log.csv"),
                    0,
                );
                let fewest = poorest_sender(&project.read_log(), 64, 10_000);
                assert!(fewest >= 5, "{kind} {settings} {traffic}: {fewest}");
            }
        }
    }
}

#[test]
fn patterns_send_where_they_should() {
    let destinations = |description: &str, traffic: &str, from: u64| {
        let project = Project::new(description);
        project.report("simulate", &format!("--traffic {traffic} --log log.csv"), 0);
        Vec::from_iter(project.read_log().iter().filter(|row| row[1] == from).map(|row| row[2]))
    };
    for (description, traffic, from, to) in [
        (MESH_4X4, "transpose", 12, 3),
        ("mesh size=[3,3]", "Transpose", 5, 7),
        (MESH_4X4, "bitcomp", 12, 3),
        ("torus size=[8,8]", "tornado", 7, 2 + 3 * 8),
        ("ring nodes=5", "tornado", 4, 1),
        (MESH_4X4, "hotspot:6:1", 1, 6),
    ] {
        let mut sent = destinations(description, traffic, from);
        sent.dedup();
        assert_eq!(sent, [to], "{traffic}");
    }
    let uniform = destinations(MESH_4X4, "uniform", 3);
    assert!((0..16).all(|to| uniform.contains(&to)));
    let hot = destinations(MESH_4X4, "hotspot", 3);
    let share = hot.iter().filter(|&&to| to == 0).count() as f64 / hot.len() as f64;
    assert!((0.17..0.33).contains(&share), "{share}");
}

#[test]
fn a_head_leaves_a_full_vc_for_an_idle_one() {
    // Endpoint 2 is busy for 400 cycles, so the three packets for it fill three VCs of the two links.
    let trace = [[0, 2, 2, 400], [5, 0, 2, 4], [5, 0, 2, 4], [5, 0, 2, 4], [5, 0, 1, 1]];
    let last = |vcs| {
        deliveries(
            &Project::new(&format!(
                "line nodes=3 in_order=false buffer_depth=4 virtual_channels={vcs}"
            )),
            trace,
        )[4]
    };
    assert!(last(2) < 40 && last(1) > 400);
}

#[test]
fn saturation_is_growth_and_not_high_latency() {
    let saturated = |description: &str, flags: &str| -> Json {
        Project::new(description).report("simulate", flags, 0)["saturated"].clone()
    };
    assert_eq!(saturated(MESH_4X4, "--load 0.6"), false);
    assert_eq!(saturated(MESH_4X4, "--load 0.68"), true);
    assert_eq!(saturated(MESH_4X4, "--load 0.3 --packet-flits 500 --cycles 100000"), false);
    assert_eq!(saturated("line nodes=300", "--load 0.004"), false);
    let deep = "mesh size=[4,4] buffer_depth=1024";
    assert_eq!(saturated(deep, "--traffic hotspot:0:1 --load 0.08"), true);
    assert_eq!(saturated(deep, "--traffic hotspot:0:1 --load 0.055"), false);
    assert_eq!(saturated("mesh size=[40,40]", "--load 0.03 --cycles 300 --warmup 0"), false);
    assert_eq!(
        saturated(
            MESH_4X4,
            "--load 0.2 --packet-flits 100 --sink-stall 0.4 --warmup 5000 --cycles 60"
        ),
        false
    );
    // Only the few senders behind the busiest channel fall behind.
    assert_eq!(saturated("mesh size=[8,8]", "--traffic transpose --load 0.16"), true);
    assert_eq!(saturated("mesh size=[8,8]", "--traffic transpose --load 0.12"), false);
}

#[test]
fn a_seed_gives_the_same_run_everywhere() {
    let project = Project::new("line nodes=3");
    let log = |seed: u32| {
        let flags =
            "--cycles 40 --load 0.4 --packet-flits 1..5 --sink-stall 0.3 --source-stall 0.3";
        project.report("simulate", &format!("{flags} --seed {seed} --log log.csv"), 0);
        project.read("log.csv")
    };
    insta::assert_snapshot!(log(7));
    assert_ne!(log(7), log(8));
}

#[test]
fn a_log_replays_to_the_same_deliveries() {
    let project = Project::new("torus size=[5,3]");
    project.report("simulate", "--load 0.4 --packet-flits 1..9 --cycles 2000 --log trace.csv", 0);
    project.report("simulate", "--replay trace.csv --log log.csv", 0);
    assert_eq!(project.read("log.csv"), project.read("trace.csv"));
}

#[test]
fn a_trace_may_be_unsorted_and_have_long_gaps() {
    let times =
        deliveries(&Project::new("line nodes=1"), [[1 << 39, 0, 0, 1], [5, 0, 0, 2], [5, 0, 0, 1]]);
    assert_eq!(times, [8, 9, (1 << 39) + 2]);
}

#[test]
fn periodic_resets_are_those_of_a_list_and_bad_destinations_have_their_share() {
    let project = Project::new("line nodes=3");
    let run = |flags: &str| {
        let report = project.report(
            "simulate",
            &format!("--cycles 1000 --warmup 0 {flags} --log log.csv"),
            0,
        );
        (project.read("log.csv"), report)
    };
    let (periodic, report) = run("--load 0.6 --reset-every 300 --reset-at 301");
    assert!(number(&report["packets_discarded"]) > 0.0);
    assert_eq!(
        periodic,
        run("--load 0.6 --reset-at 300 --reset-at 301 --reset-at 600 --reset-at 900").0
    );

    let (_, report) = run("--load 0.4 --packet-flits 1 --misaddress 0.25");
    let (lost, kept) = (number(&report["packets_discarded"]), number(&report["packets_sent"]));
    assert!((lost / (lost + kept) - 0.25).abs() < 0.04, "{report}");
}
