//! BookSim's configs, and its figures.

#[allow(dead_code, reason = "the benchmark reads the rest")]
#[path = "../../benches/support/booksim_rows.rs"]
mod rows;

use insta::assert_snapshot;
use serde_json::json;

use crate::{
    json::Json,
    support::{Project, number},
};

#[test]
fn the_router_holds_up_against_booksims() {
    let project = Project::empty();
    for row in rows::Row::all() {
        project.write("noc.toml", row.config());
        let traffic = format!("--traffic {}", row.traffic);
        let idle = project.report("analyze", &traffic, 0);
        let flags = format!(
            "{traffic} --load {:.4} --warmup 5000 --cycles 30000",
            0.9 * row.saturation_load
        );
        let near = project.report("simulate", &flags, 0);
        let name = format!("{}{flags}", row.config());
        assert!(number(&idle["zero_load_latency"]) < row.zero_load_latency, "{name}");
        assert!((number(&near["mean_routers"]) / row.mean_routers - 1.0).abs() < 0.02, "{name}");
        assert!(
            near["mean_latency"].as_f64().is_some_and(|mean| mean < 3.0 * row.zero_load_latency),
            "{name}"
        );
    }
}

fn import(text: &str) -> Json {
    let project = Project::empty();
    project.write("net.cfg", text);
    project.run("import booksim net.cfg --json").exits(0).json()
}

fn unmatched(report: &Json) -> Vec<&str> {
    report["no_equivalent"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["setting"].as_str().unwrap())
        .collect()
}

const MESH: &str = "// A mesh; k = 99;\ntopology = mesh; k = 3;\nk = 4; n = 3;  // the last counts\n\
    routing_function = dor;\nnum_vcs = 4;\nvc_buf_size = 6;\ntraffic = bitrev;\npacket_size = 5;\n\
    injection_rate = 0.02;\nrouter = iq;\ninput_speedup = 2;\ninternal_speedup = 1.0;\ncredit_delay = 2;\nwatch_out = -;\n";

#[test]
fn an_imported_config_runs_with_its_flags() {
    let project = Project::empty();
    project.write("net.cfg", MESH);
    let printed = project.run("import booksim net.cfg").exits(0).stdout;
    assert_snapshot!(printed);
    let report = project.run("import booksim net.cfg -o noc.toml --json").exits(0).json();
    assert_eq!(project.read("noc.toml"), printed);
    assert_eq!(unmatched(&report), ["input_speedup", "credit_delay", "watch_out"]);
    let flags = Vec::from_iter(report["flags"].as_array().unwrap().iter().filter_map(Json::as_str));
    let run = project.report("simulate", &flags.join(" "), 0);
    assert!((number(&run["accepted_load"]) - 0.1).abs() < 0.005);
    assert_eq!(import(&format!("\u{feff}{}", MESH.replace('\n', "\r\n")))["config"], printed);

    project.write("noc.toml", "mine");
    project.run("import booksim net.cfg -o noc.toml").exits(2);
    project.run("import booksim net.cfg -o net.cfg --force").exits(2);
    assert_eq!([project.read("noc.toml"), project.read("net.cfg")], ["mine", MESH]);
}

#[test]
fn booksims_defaults_and_units_are_followed() {
    let defaults = import("sim_type = latency;");
    let keys = [
        "topology.kind",
        "topology.size",
        "router.virtual_channels",
        "router.buffer_depth",
        "router.link_stages",
    ];
    assert_eq!(
        json!(keys.map(|key| &defaults["settings"][key])),
        json!(["torus", [8, 8], 16, 8, 1])
    );
    assert!(unmatched(&defaults).is_empty());
    for (text, flag, named) in [
        (
            "packet_size = 4; injection_rate = 0.2; injection_rate_uses_flits = 1;",
            "--load=0.2",
            &[][..],
        ),
        ("packet_size = 4; injection_rate = 0.5;", "--load=1", &["injection_rate"]),
        ("packet_size = {2,8}; classes = 2;", "--packet-flits=2", &["packet_size", "classes"]),
        ("traffic = hotspot({5});", "--traffic=hotspot:5:1", &[]),
        ("traffic = randperm; perm_seed = 7;", "--traffic=random-permutation:7", &["traffic"]),
        (
            "traffic = diagonal; routing_function = valiant;",
            "--traffic=uniform",
            &["routing_function", "traffic"],
        ),
        (
            "injection_process = on_off; burst_alpha = 0.01; burst_beta = 0.04;",
            "--burst=25:100",
            &[],
        ),
        ("injection_process = on_off(-1,0.1,0.5);", "--burst=10:40", &[]),
        ("num_vcs = 1; seed = time; sample_period = 50;", "--cycles=350", &["num_vcs", "seed"]),
    ] {
        let report = import(text);
        assert!(report["flags"].as_array().unwrap().iter().any(|given| *given == flag), "{report}");
        assert_eq!(unmatched(&report), named, "{text}");
    }
}

#[test]
fn wrong_booksim_configs() {
    let project = Project::empty();
    let error = |text: &str| {
        project.write("net.cfg", text);
        project.run("import booksim net.cfg").exits(2).stderr
    };
    let texts = [
        "",
        "k = 4\nn = 2;",
        "# a comment\nk = 4;",
        "k = four;",
        "k = 0;",
        "k = 200;",
        "topology = dragonflynew;",
        "injection_rate = 0,1;",
    ];
    assert_snapshot!(texts.map(error).concat());
}

#[test]
fn butterflies_fat_trees_and_anynets_are_imported() {
    let sizes = |text: &str, keys: [&str; 3]| {
        let settings = &import(text)["settings"];
        json!(keys.map(|key| &settings[format!("topology.{key}").as_str()]))
    };
    assert_eq!(
        sizes("topology = fly; k = 4; n = 3;", ["kind", "radix", "stages"]),
        json!(["butterfly", 4, 3])
    );
    assert_eq!(
        sizes("topology = fattree; k = 4; n = 2;", ["kind", "arity", "levels"]),
        json!(["fat-tree", 4, 2])
    );
    assert_eq!(unmatched(&import("TOPOLOGY = fly; k = 4; n = 2; traffic = tornado;")), ["traffic"]);
    let project = Project::empty();
    project.write("theirs/net.cfg", "topology = anynet; network_file = graph; num_vcs = 1;");
    project.write("theirs/graph", "router 0 node 0 node 1 router 1 3\nrouter 1 node 2\n");
    project.run("import booksim theirs/net.cfg -o noc.toml").exits(0);
    let route = project.report("route", "1 2", 0);
    assert_eq!(
        json!([route["path"], route["settings"]["link"]]),
        json!([[0, 1], [{ "routers": [0, 1], "stages": 2 }]])
    );
}

#[test]
fn concentrated_networks_adaptive_routes_and_cut_through_are_imported() {
    let tiles = "k = 4; n = 2; c = 4; x = 4; y = 4; xr = 2; yr = 2;";
    let cmesh = import(&format!("topology = cmesh; routing_function = dor_no_express; {tiles}"));
    let keys = ["topology.kind", "topology.size", "topology.concentration", "router.link_stages"];
    assert_eq!(json!(keys.map(|key| &cmesh["settings"][key])), json!(["mesh", [4, 4], 4, 1]));
    assert!(unmatched(&cmesh).is_empty());
    let express =
        import(&format!("topology = cmesh; routing_function = dor; traffic = bitcomp; {tiles}"));
    assert_eq!(unmatched(&express), ["c", "routing_function"]);

    let flatfly = &import(&format!("topology = flatfly; {tiles}"))["settings"];
    assert_eq!(flatfly["topology.factors"], vec![json!({ "kind": "complete", "nodes": 4 }); 2]);
    assert_eq!(flatfly["topology.concentration"], 4);
    assert_eq!(flatfly["link"][2], json!({ "routers": [0, 3], "stages": 5 }));

    let adaptive = import(
        "topology = torus; routing_function = min_adapt; num_vcs = 2; vct = 1; packet_size = 12; injection_rate = 0.01;",
    );
    let keys = [
        "routing.algorithm",
        "router.virtual_channels",
        "router.switching",
        "router.max_packet_flits",
        "router.buffer_depth",
    ];
    assert_eq!(
        json!(keys.map(|key| &adaptive["settings"][key])),
        json!(["adaptive", 3, "cut-through", 12, 12])
    );
    assert_eq!(unmatched(&adaptive), ["num_vcs", "vc_buf_size"]);
}

#[test]
fn all_that_an_import_changes_is_named() {
    let report = import("warmup_periods = 0;");
    assert_eq!(unmatched(&report), ["warmup_periods"]);
    assert!(report["config"].mentions("data_width = 128  # BookSim's default channel_width"));

    let project = Project::empty();
    project.write("net.cfg", "topology = anynet; network_file = graph;");
    project.write("graph", "router 0 node 0 2 router 1 3\nrouter 1 node 1\n");
    let printed = project.run("import booksim net.cfg -o noc.toml").exits(0).stdout;
    assert!(
        printed.contains("0 to 1 has a latency of 3, and the way back 1")
            && printed.contains("between a node and its router")
    );
}
