//! Wrong input gives exit 2, the place and the cause, and leaves nothing behind.

use std::os::unix::fs::PermissionsExt;

use insta::assert_snapshot;

use crate::support::{MESH_3X3, Outcome, Project};

const MESH: &str = "[topology]\nkind = \"mesh\"\nsize = [4, 4]\n";

/// The messages for some commands, each of which must be refused without writing anything.
pub fn refusals(project: &Project, commands: &[&str]) -> String {
    let refusal = |command: &&str| {
        let before = project.list(".");
        let outcome = project.run(command).exits(2);
        assert_eq!(outcome.stdout, "");
        assert!(project.run(&format!("{command} --json")).exits(2).json()["error"].is_string());
        assert_eq!(project.list("."), before);
        format!("$ {command}\n{}\n", outcome.stderr)
    };
    commands.iter().map(refusal).collect()
}

pub fn config_errors(configs: &[&str]) -> String {
    let project = Project::empty();
    let error = |text: &&str| {
        project.write("noc.toml", text.replace("MESH", MESH));
        refusals(&project, &["generate noc.toml -o out"]).split_once('\n').unwrap().1.to_owned()
    };
    configs.iter().map(error).collect()
}

#[test]
fn misspelt_keys_and_values() {
    assert_snapshot!(config_errors(&[
        "MESH[router]\nbufer_depth = 4",
        "MESH[router]\ndepth = 4",
        "MESH[router]\nzzz = 4",
        "MESH[ruoter]\ndata_width = 4",
        "MESHdata_width = 8",
        "MESHname = \"x\"",
        "MESHnodes = 8",
        "router = 3\nMESH",
        "[topology]\nkind = \"torrus\"",
        "[topology]\nkind = mesh",
        "MESH[router]\nswitching = \"circiut\"",
        "MESH[router]\ndata_width = \"32\"",
        "MESH[routing]\nin_order = 1",
        "MESH[routing]\ndimension_order = [0, 0]",
        "MESHsize = [2]",
        "[topology]\nkind = \"mesh\"\nsize = 4",
        "[topology]\nkind = \"ring\"",
        "",
    ]));
}

#[test]
fn sizes_past_the_limits() {
    let crowd = format!("MESHendpoint_routers = {:?}", [5; 125]);
    assert_snapshot!(config_errors(&[
        "[topology]\nkind = \"mesh\"\nsize = [4, 0]",
        "[topology]\nkind = \"mesh\"\nsize = []",
        "[topology]\nkind = \"mesh\"\nsize = [129, 128]",
        "[topology]\nkind = \"torus\"\nsize = [16384, 16384, 16384, 16384, 16384]",
        "[topology]\nkind = \"line\"\nnodes = 99999999999999999999999999999999999999999",
        "[topology]\nkind = \"hypercube\"\ndimensions = 64",
        "MESHendpoint_routers = [0, 16]",
        &crowd,
        "MESH[router]\nbuffer_depth = -1",
        "MESH[router]\ndata_width = 4097",
        "MESH[router]\nvirtual_channels = 17",
        "[topology]\nkind = \"mesh\"\nsize = [128, 128]\n[router]\nbuffer_depth = 1024\ndata_width = 128",
    ]));
}

#[test]
fn names_that_verilog_cannot_take() {
    let long = format!("name = \"{}\"\nMESH", "n".repeat(65));
    let names = ["4x4", "my noc", "x; endmodule", "", "n\u{f6}c", "wire", "logic", "clk"];
    let configs = names.map(|name| format!("name = \"{name}\"\nMESH"));
    assert_snapshot!(config_errors(&Vec::from_iter(
        configs.iter().chain([&long]).map(String::as_str)
    )));
}

#[test]
fn wrong_arguments() {
    let project = Project::new(MESH_3X3);
    project.write("empty/notes.txt", "");
    project.write("huge.toml", vec![b' '; (16 << 20) + 1]);
    assert_snapshot!(refusals(
        &project,
        &[
            "analyze missing.toml",
            "analyze empty",
            "analyze huge.toml",
            "analyze noc.toml --set router.depth=3",
            "analyze noc.toml --set router.buffer_depth",
            "analyze noc.toml --set router.buffer_depth=",
            "analyze noc.toml --set topology.size=[4,0]",
            "init mash",
            "route noc.toml 0 9",
            "generate noc.toml -o noc.toml/out",
            "generate noc.toml -o out --blocks empty",
            "cosim noc.toml --rtl empty",
            "cosim noc.toml --wave run.txt",
            "cosim noc.toml --wave run.vcd --log ./run.vcd",
            "init -o folder/",
            "synth noc.toml --family ecp5 --router 9",
            "synth noc.toml --family ecp5 --router 8 --set topology.endpoint_routers=[0,1]",
            "simulate noc.toml --traffic unifrom",
            "simulate noc.toml --traffic bitcomp",
            "simulate noc.toml --traffic hotspot:9",
            "simulate noc.toml --load 1.5",
            "simulate noc.toml --load NaN",
            "simulate noc.toml --sink-stall 1",
            "simulate noc.toml --packet-flits 5..2",
            "simulate noc.toml --log no/such/folder.csv",
            "simulate noc.toml --log ./noc.toml",
        ]
    ));
}

#[test]
fn wrong_traces() {
    let project = Project::new(MESH_3X3);
    let traces = [
        "",
        "0,1,2,3",
        "H0,9,1,1",
        "H0,1,16,1",
        "H\r\n\r\n0,1,2,0",
        "H0,1,2",
        "H1,000,1,2,3",
        "H1.000,1,2,3",
        "H#VALUE!,1,2,3",
        "H1.5,1,2,3",
        "H0,0,1,2\r0,0,1,x",
        "H0,0,1,\"2\n0,0,1,2\n",
    ];
    let error = |trace: &str| {
        project.write("trace.csv", trace.replace('H', "cycle,source,destination,flits\n"));
        project.run("simulate noc.toml --replay trace.csv").exits(2).stderr
    };
    assert_snapshot!(traces.map(error).concat());
}

#[test]
fn missing_and_outdated_tools() {
    let project = Project::new(MESH_3X3);
    project.write("old/verilator", "#!/bin/sh\necho Verilator 4.038 2020-07-11\n");
    std::fs::set_permissions(project.path("old/verilator"), PermissionsExt::from_mode(0o755))
        .unwrap();
    // A copy, so that no .tools folder lies above it.
    let copy = std::process::Command::new("cp")
        .arg(env!("CARGO_BIN_EXE_flitwise"))
        .arg(project.path(""))
        .status();
    assert!(copy.unwrap().success());
    let run = |arguments: &str| {
        let mut command = std::process::Command::new(project.path("flitwise"));
        command.args(arguments.split(' ')).current_dir(project.path(""));
        Outcome::of(command.env("PATH", project.path("none")).env("FLITWISE_TOOLS", "old"))
    };
    let error = run("cosim noc.toml").exits(2).stderr;
    assert!(
        error.contains("is version 4.038, older than 5.006")
            && error.contains("apt-get install verilator")
    );
    assert!(run("synth noc.toml --family ice40").exits(2).stderr.contains("yosys was not found"));
    assert!(
        run("doctor --json").exits(0).json()["tools"]
            .as_array()
            .unwrap()
            .iter()
            .all(|tool| tool["found"] == false)
    );
    run("generate noc.toml -o out").exits(0);

    // With a newer one on the PATH, the old one is passed over.
    let doctor =
        Outcome::of(project.command("doctor --json").env("FLITWISE_TOOLS", "old")).exits(0).json();
    assert!(
        doctor["tools"].as_array().unwrap().iter().all(|tool| tool["found"] == true),
        "{doctor}"
    );
    assert_eq!(doctor["tools"][0]["passed_over"].as_array().unwrap().len(), 1);
}
