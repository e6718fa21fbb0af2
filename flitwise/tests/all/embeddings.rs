//! One graph in another, and traffic that is placed by a mapping.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::{
    bad_input::refusals,
    json::Json,
    support::{Project, number, toml},
};

fn project(guest: &str, host: &str) -> Project {
    let project = Project::new(host);
    project.write("guest.toml", toml(guest));
    project
}

fn embed(project: &Project, flags: &str) -> Json {
    project.run(&format!("embed guest.toml noc.toml {flags} --json")).exits(0).json()
}

fn scores(report: &Json) -> Value {
    json!(["dilation", "congestion", "node_load", "expansion"].map(|name| &report[name]))
}

#[test]
fn grids_and_trees_go_into_cubes_as_the_textbook_has_them() {
    for (guest, dimensions, mapping, expected) in [
        ("ring nodes=8", 3, json!([0, 1, 3, 2, 6, 7, 5, 4]), json!([1, 1, 1, 1.0])),
        ("ring nodes=6", 3, json!([0, 1, 3, 7, 5, 4]), json!([1, 1, 1, 8.0 / 6.0])),
        ("ring nodes=5", 3, json!([0, 1, 3, 7, 5]), json!([2, 2, 1, 1.6])),
        ("line nodes=5", 3, json!([0, 1, 3, 2, 6]), json!([1, 1, 1, 1.6])),
        ("mesh size=[4,2]", 3, json!([0, 1, 3, 2, 4, 5, 7, 6]), json!([1, 1, 1, 1.0])),
        ("tree arity=2 levels=3", 3, json!([3, 1, 5, 0, 2, 4, 6]), json!([2, 2, 1, 8.0 / 7.0])),
        ("tree arity=2 levels=3", 2, json!([0, 0, 1, 0, 2, 1, 3]), json!([1, 1, 3, 4.0 / 7.0])),
    ] {
        let report = embed(&project(guest, &format!("hypercube dimensions={dimensions}")), "");
        assert_eq!((json!(report["mapping"]), scores(&report)), (mapping, expected), "{guest}");
    }
    for (guest, dimensions, expected) in [
        ("torus size=[6,4,2]", 6, [1, 1]),
        ("mesh size=[7,3]", 5, [1, 1]),
        ("tree arity=2 levels=7", 7, [2, 1]),
        ("tree arity=2 levels=7", 6, [1, 7]),
    ] {
        let report = embed(&project(guest, &format!("hypercube dimensions={dimensions}")), "");
        assert_eq!(json!([report["dilation"], report["node_load"]]), json!(expected), "{guest}");
    }
}

#[test]
fn any_pair_is_mapped_and_any_mapping_is_scored() {
    let ring = project("ring nodes=16", "mesh size=[4,4]");
    assert_eq!(scores(&embed(&ring, "")), json!([1, 1, 1, 1.0]));
    assert_eq!(
        scores(&embed(&ring, "--set guest.topology.nodes=4 --mapping 0,3,3,1")),
        json!([3, 2, 2, 4.0])
    );
    let folded = embed(&project("mesh size=[4,4]", "line nodes=4"), "");
    assert_eq!(json!([folded["dilation"], folded["node_load"]]), json!([1, 4]));
    let found = embed(&ring, "-o map.csv");
    assert_eq!(embed(&ring, "--mapping map.csv")["mapping"], found["mapping"]);
}

#[test]
fn a_mapping_places_flows_and_traces() {
    let project = project("ring nodes=16", "hypercube dimensions=4");
    embed(&project, "-o map.csv");
    let flows: String = (0..16).map(|node| format!("{node},{},0.2\n", (node + 1) % 16)).collect();
    project.write("flows.csv", format!("source,destination,rate\n{flows}"));
    project.write_trace((0..16).map(|node| [0, node, (node + 1) % 16, 4]));
    let routers = |command, flags: &str| number(&project.report(command, flags, 0)["mean_routers"]);
    assert_eq!(routers("simulate", "--replay trace.csv"), 2.875);
    for (command, traffic) in [
        ("simulate", "--replay trace.csv"),
        ("simulate", "--flows flows.csv"),
        ("analyze", "--flows flows.csv"),
    ] {
        assert!((routers(command, &format!("{traffic} --mapping map.csv")) - 2.0).abs() < 1e-9);
    }
}

#[test]
fn wrong_mappings_are_refused() {
    let project = project("line nodes=3", "mesh size=[2,2] failed_routers=[3]");
    project.write("gap.csv", "guest,host\n0,0\n2,1\n");
    project.write("twice.csv", "guest,host\n0,0\n0,1\n");
    project.write("map.csv", "guest,host\n0,0\n1,1\n2,2\n");
    project.write_trace([[0, 0, 3, 1]]);
    assert_snapshot!(refusals(
        &project,
        &[
            "embed guest.toml noc.toml --mapping 0,1",
            "embed guest.toml noc.toml --mapping 0,1,4",
            "embed guest.toml noc.toml --mapping 0,1,3",
            "embed guest.toml noc.toml --mapping gap.csv",
            "embed guest.toml noc.toml --mapping twice.csv",
            "embed guest.toml noc.toml -o guest.toml",
            "simulate noc.toml --mapping map.csv",
            "simulate noc.toml --mapping map.csv --replay trace.csv",
        ]
    ));
}
