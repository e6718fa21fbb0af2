//! Sweeps, and the files that they write.

use insta::assert_snapshot;
use serde_json::json;

use crate::{
    json::Json,
    support::{MESH_2X2, MESH_3X3, MESH_4X4, Project, TINY, number, toml},
};

fn list(value: &Json) -> &[Json] {
    value.as_array().unwrap()
}

#[test]
fn the_search_closes_in_on_the_knee_with_the_points_of_simulate() {
    let project = Project::new(MESH_4X4);
    let report = project.report("sweep", "", 0);
    assert_eq!(report, project.report("sweep", "--jobs 1", 0));
    let design = &report["designs"][0];
    let (points, idle) = (list(&design["points"]), number(&design["zero_load_latency"]));
    let knee = points.iter().position(|point| point["load"] == design["saturation_load"]).unwrap();
    let keeps_up =
        |point: &Json| point["mean_latency"].as_f64().is_some_and(|mean| mean < 3.0 * idle);
    assert!(points[..=knee].iter().all(keeps_up) && !keeps_up(&points[knee + 1]));
    assert!(number(&points[knee + 1]["load"]) < 1.021 * number(&points[knee]["load"]));
    assert!((0.57..0.63).contains(&number(&design["saturation_load"])));
    assert!((0.63..0.67).contains(&number(&design["peak_load"])));
    assert_eq!(design["throughput"], project.report("simulate", "--load 1", 0)["accepted_load"]);
    let alone = project.report("simulate", &format!("--load {}", points[knee]["load"]), 0);
    for (figure, value) in
        points[knee].as_object().unwrap().iter().filter(|(key, _)| *key != "load")
    {
        assert_eq!(&alone[figure.as_str()], value, "{figure}");
    }
}

#[test]
fn the_search_finds_a_knee_far_below_the_bound_or_none_at_all() {
    let knee = |description: &str, flags: &str| {
        number(
            &Project::new(description).report("sweep", flags, 0)["designs"][0]["saturation_load"],
        )
    };
    assert!((0.003..0.02).contains(&knee(MESH_2X2, "--sink-stall 0.98 --cycles 200000")));
    assert_eq!(knee(MESH_2X2, "--traffic identity --packet-flits 1"), 1.0);
}

#[test]
fn every_combination_of_configs_and_values_is_a_design() {
    let project = Project::new(MESH_2X2);
    project.write("=torus.toml", toml("torus size=[5,5]"));
    let flags = "--vary topology.size=[2,2],[3,2] --vary router.buffer_depth=1,4 --vary packet-flits=1..3,8";
    let command = format!("sweep noc.toml =torus.toml {flags} --loads 1,0.05 --cycles 2000 --json");
    let report = project
        .run(&format!("{command} --csv a.csv --svg a.svg --save-json a.json"))
        .exits(0)
        .json();
    let designs = list(&report["designs"]);
    assert_eq!(designs.len(), 16);
    let design = &designs[5];
    assert_eq!(design["name"], "noc.toml size=[3,2] buffer_depth=1 packet-flits=8");
    assert_eq!(
        json!([
            design["settings"]["topology.size"],
            design["settings"]["router.buffer_depth"],
            design["traffic"]["packet_flits"]
        ]),
        json!([[3, 2], 1, [8, 8]])
    );
    assert_eq!(serde_json::from_str::<Json>(&project.read("a.json")).unwrap(), report);

    let mut reader = csv::Reader::from_path(project.path("a.csv")).unwrap();
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 32);
    assert_eq!(rows[10]["mean_latency"], design["points"][0]["mean_latency"].to_string());
    assert_eq!([&rows[11]["saturated"], &rows[11]["mean_latency"]], ["true", ""]);
    assert!(rows[31]["design"].starts_with("'=torus.toml"));
    let svg = project.read("a.svg");
    assert!(
        svg.starts_with("<svg")
            && designs.iter().all(|design| svg.contains(design["name"].as_str().unwrap()))
    );
}

#[test]
fn the_rtl_gives_the_same_numbers_and_a_fault_fails_the_sweep() {
    let project = Project::new(MESH_3X3);
    let flags = "--cycles 1500 --vary traffic=uniform,tornado";
    let rtl = project.report("sweep", &format!("{flags} --engine rtl"), 0);
    assert_eq!(rtl["engine"], "rtl");
    assert_eq!(rtl["designs"], project.report("sweep", flags, 0)["designs"]);

    let project = Project::new(TINY);
    project.edit_block("link_driver", "{valid_q, last, flit_i}", "{valid_q, last, ~flit_i}");
    let report = project.report("sweep", "--engine rtl --blocks blocks --loads 0.1", 1);
    let design = &report["designs"][0];
    assert_eq!(
        json!([
            design["points"][0]["verdict"],
            design["points"][0]["mean_latency"],
            design["saturation_load"]
        ]),
        json!(["mismatch", null, null])
    );
}

#[test]
fn a_family_adds_area_clock_and_what_follows_from_them() {
    let project = Project::new(TINY);
    let (design, part) = (
        &project.report("sweep", "--family ice40", 0)["designs"][0],
        project.report("synth", "--family ice40", 0),
    );
    assert_eq!([&design["luts"], &design["fmax_mhz"]], [&part["luts"], &part["fmax_mhz"]]);
    let (mhz, first) = (number(&part["fmax_mhz"]), &design["points"][0]);
    let per_lut = number(&design["throughput"]) * 2.0 * 4.0 * mhz / number(&part["luts"]);
    assert!((number(&design["mbit_per_s_per_lut"]) - per_lut).abs() < 1e-9);
    assert!(
        (number(&first["mean_latency_ns"]) * mhz / 1e3 - number(&first["mean_latency"])).abs()
            < 1e-9
    );
}

#[test]
fn wrong_sweeps_are_refused_before_anything_runs() {
    let project = Project::new("torus size=[5,5]");
    let many = Vec::from_iter((1..=300).map(|depth| depth.to_string())).join(",");
    let errors = [
        "--vary router.buffer_depth",
        "--vary router.bufer_depth=2,4",
        "--vary router.buffer_depth=2,,4",
        "--vary router.buffer_depth=2,0",
        "--vary seed=1,2 --vary seed=3",
        "--vary traffic=uniform,shuffle",
        &format!("--vary router.buffer_depth={many}"),
        "--load 0.1",
        "--log log.csv",
        "--traffic request-reply",
        "--blocks .",
        "--csv noc.toml",
        "--csv out --svg ./out",
    ]
    .map(|flags| {
        project.run(&format!("sweep noc.toml {flags}")).exits(2).stderr.replace(&many, "MANY")
    });
    assert_snapshot!(errors.concat());
    assert_eq!(
        project.report("sweep", "--vary router.virtual_channels=2,1 --csv a.csv", 1)["deadlock_free"],
        false
    );
    assert_eq!(project.list(""), ["noc.toml"]);
}

#[test]
fn loads_that_stay_below_the_knee_give_no_saturation_load() {
    let project = Project::new("mesh size=[4,4]");
    let knee = |loads| {
        project.report("sweep", &format!("--loads {loads} --cycles 2000"), 0)["designs"][0]["saturation_load"].clone()
    };
    assert_eq!([knee("0.05,0.1"), knee("0.1,0.9")], [json!(null), json!(0.1)]);
}
