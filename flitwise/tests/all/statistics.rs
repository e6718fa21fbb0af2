//! The figures of a run, against its log and against what `analyze` works out.

use serde_json::json;

use crate::{
    json::Json,
    support::{MESH_4X4, Project, number},
};

#[test]
fn statistics_are_those_of_the_log() {
    let project = Project::new(MESH_4X4);
    let report = project.report(
        "simulate",
        "--load 0.3 --packet-flits 2..6 --sink-stall 0.1 --log log.csv",
        0,
    );
    let log = project.read_log();
    let latencies = |is_counted: &dyn Fn(u64) -> bool| {
        let measured = log.iter().filter(|row| row[0] >= 1000 && is_counted(row[1]));
        let mut all = Vec::from_iter(measured.map(|row| row[4] - row[0]));
        all.sort_unstable();
        (all.iter().sum::<u64>() as f64 / all.len() as f64, all)
    };
    let (mean, all) = latencies(&|_| true);
    assert!((number(&report["mean_latency"]) - mean).abs() < 1e-9);
    for (figure, percent) in [("median_latency", 50), ("p99_latency", 99), ("max_latency", 100)] {
        assert_eq!(report[figure], all[(all.len() * percent).div_ceil(100) - 1], "{figure}");
    }
    assert!(
        (number(&report["senders"][7]["mean_latency"]) - latencies(&|from| from == 7).0).abs()
            < 1e-9
    );
    assert!((number(&report["accepted_load"]) - 0.3).abs() < 0.01);
    assert!((number(&report["mean_routers"]) - 3.5).abs() < 0.05);
    let lengths = || log.iter().map(|row| row[3]);
    assert_eq!((lengths().min(), lengths().max()), (Some(2), Some(6)));
}

#[test]
fn the_confidence_interval_holds_the_long_run_mean_about_as_often_as_it_says() {
    let project = Project::new(MESH_4X4);
    let truth = number(
        &project.report("simulate", "--load 0.35 --cycles 2000000 --seed 0", 0)["mean_latency"],
    );
    let holds = |seed: &u32| {
        let ends = &project.report("simulate", &format!("--load 0.35 --seed {seed}"), 0)["mean_latency_interval"];
        (number(&ends[0])..number(&ends[1])).contains(&truth)
    };
    let held = (1..=200).filter(holds).count();
    assert!((178..=198).contains(&held), "{held}");
    assert_eq!(
        project.report("simulate", "--cycles 30", 0)["mean_latency_interval"],
        serde_json::json!(null)
    );
}

#[test]
fn each_link_has_the_flits_that_crossed_it_through_resets_too() {
    let project = Project::new("line nodes=3 virtual_channels=2");
    project.write_trace([[0, 0, 2, 30], [100, 1, 2, 10], [200, 2, 1, 1]]);
    let report = project.report("simulate", "--replay trace.csv --reset-at 90", 0);
    let link = |entry: &Json| {
        json!([
            entry["from"],
            entry["to"],
            (number(&entry["utilization"]) * number(&report["cycles"])).round()
        ])
    };
    let links = serde_json::Value::from_iter(report["links"].as_array().unwrap().iter().map(link));
    assert_eq!(links, json!([[0, 1, 30.0], [1, 2, 40.0], [1, 0, 0.0], [2, 1, 1.0]]));
}

#[test]
fn fairness_shows_the_senders_that_lose_out() {
    // Each router takes turns between its own sender and all those behind it.
    let report = Project::new("line nodes=4 arbiter='round-robin'").report(
        "simulate",
        "--traffic hotspot:3:1 --load 1",
        0,
    );
    for (sender, share) in [0.125, 0.125, 0.25, 0.5].into_iter().enumerate() {
        assert!(
            (number(&report["senders"][sender]["accepted_load"]) - share).abs() < 0.01,
            "{report}"
        );
    }
    assert!((number(&report["fairness"]) - 8.0 / 11.0).abs() < 0.01);
    let latencies =
        ["mean_latency", "mean_latency_interval", "median_latency", "p99_latency", "max_latency"];
    assert!(
        latencies.iter().all(|figure| report[*figure].is_null()) && report["saturated"] == true
    );
    assert!(report["senders"][0]["mean_latency"].is_null() && report.get("verdict").is_none());
}

#[test]
fn channel_load_bounds_are_the_textbooks() {
    for (description, traffic, bound) in [
        ("mesh size=[8,8]", "uniform", 0.5),
        ("mesh size=[8,8]", "transpose", 1.0 / 7.0),
        ("mesh size=[8,8]", "bitcomp", 0.25),
        ("mesh size=[8,8]", "tornado", 1.0 / 3.0),
        ("mesh size=[8,8]", "hotspot:9:1", 1.0 / 64.0),
        ("mesh size=[8,8]", "all-to-all", 63.0 / 128.0),
        ("mesh size=[8,8] buffer_depth=1", "uniform", 0.125),
        ("torus size=[8,8]", "uniform", 1.0),
        ("torus size=[8,8]", "tornado", 1.0 / 3.0),
        ("hypercube dimensions=6", "bitrev", 0.25),
    ] {
        let report =
            Project::new(description).report("analyze", &format!("--traffic {traffic}"), 0);
        assert!(
            (number(&report["channel_load_bound"]) - bound).abs() < 1e-9,
            "{description} {traffic}: {report}"
        );
    }
}

#[test]
fn the_simulation_agrees_with_the_idle_latency_and_the_bound() {
    let slow = [
        "name = 'a', clock = 'slow'",
        "name = 'b'",
        "name = 'c', clock = 'slow', talks_to = ['b']",
    ];
    for (project, traffic) in [
        (Project::new("mesh size=[5,3]"), "--traffic uniform"),
        (
            Project::new("mesh size=[4,4] virtual_channels=3"),
            "--traffic hotspot:5:0.5 --packet-flits 1..9",
        ),
        (Project::new("torus size=[6,5] virtual_channels=4 in_order=false"), "--traffic tornado"),
        (Project::new("mesh size=[4,2,2] classes=2"), "--traffic all-to-all"),
        (Project::new("ring nodes=7 link_stages=2"), "--traffic random-permutation"),
        (Project::new("mesh size=[3,3] buffer_depth=2 link_stages=1"), "--packet-flits 7"),
        (Project::new("line nodes=3"), "--flows flows.csv"),
        (Project::with_endpoints("line nodes=3", &slow), "--traffic uniform"),
    ] {
        project.write("flows.csv", "0,1,3\n0,0,2\n1,0,0\n");
        let analysis = project.report("analyze", traffic, 0);
        let (idle, bound) =
            (number(&analysis["zero_load_latency"]), number(&analysis["channel_load_bound"]));
        let parts: f64 = analysis["latency_parts"].as_object().unwrap().values().map(number).sum();
        assert!((parts - idle).abs() < 1e-9);
        let run = |part: f64, cycles: u32| {
            project.report(
                "simulate",
                &format!("{traffic} --load {} --cycles {cycles}", part * bound),
                0,
            )
        };
        let light = run(0.004, 3_000_000);
        assert!((number(&light["mean_latency"]) / idle - 1.0).abs() < 0.015, "{analysis}\n{light}");
        assert!(
            (number(&light["mean_routers"]) / number(&analysis["mean_routers"]) - 1.0).abs()
                < 0.015
        );
        assert!(
            run(1.0, 50_000)["mean_latency"].as_f64().is_none_or(|mean| mean > 3.0 * idle),
            "{analysis}"
        );
    }
    let quarter =
        Project::new("mesh size=[8,8]").report("simulate", "--load 0.125 --cycles 100000", 0);
    assert!((number(&quarter["max_link_utilization"]) - 0.25).abs() < 0.01);
}
