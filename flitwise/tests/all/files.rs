//! Files as people save them are read, and none is ever lost.

use std::{fs::File, process::Command};

use serde_json::json;

use crate::support::{MESH_3X3, MESH_4X4, Outcome, Project};

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn configs_saved_on_windows_are_read() {
    let project = Project::new("ring nodes=5 one_way=true");
    let clean = project.report("analyze", "", 0);
    let text = "[topology]\r\nkind = 'Ring' # f\u{fc}nf\r\nnodes = 5\r\none_way = true\r\n[router]\r\narbiter = 'Sender_Fair'";
    let latin1 = text.chars().map(|c| c as u8).collect();
    for bytes in [text.into(), format!("\u{feff}{text}").into(), utf16(text), latin1] {
        project.write("noc.toml", bytes);
        assert_eq!(project.report("analyze", "", 0), clean);
    }
}

#[test]
fn traces_saved_by_spreadsheets_are_read() {
    let project = Project::new(MESH_4X4);
    for bytes in [
        "cycle,source,destination,flits\n3,1,1,2\n".into(),
        "\u{feff}Cycle;Source;Destination;Flits\r\n3;1;1;2,00\r\n;;;\r\n".into(),
        "sep=,\nMy trace,,\n\n\"flits\", note ,cycle , destination,source,\n 2,\"a, b\",3.0E+00,1,1,"
            .into(),
        utf16("cycle\tsource\tdestination\tflits\r\n# one packet\r\n3\t1\t1\t2\r\n"),
    ] {
        project.write("trace.csv", bytes);
        project.report("simulate", "--replay trace.csv --log log.csv", 0);
        assert_eq!(project.read_log(), [[3, 1, 1, 2, 7]]);
    }
}

#[test]
fn set_takes_any_key_and_the_last_one_wins() {
    let flags = "--set topology.kind=Torus --set topology.size=[5,2] --set name=true \
                 --set router.buffer_depth=3 --set router.buffer_depth=0x10";
    let settings = &Project::new(MESH_3X3).report("analyze", flags, 0)["settings"];
    let values = [
        "topology.kind",
        "topology.size",
        "name",
        "router.buffer_depth",
        "router.virtual_channels",
    ];
    assert_eq!(json!(values.map(|key| &settings[key])), json!(["torus", [5, 2], "true", 16, 2]));
}

#[test]
fn init_writes_a_working_config_and_keeps_an_edited_one() {
    let project = Project::empty();
    for kind in flitwise_network::topology::KINDS.iter().map(|kind| kind.name).chain(["mesh"]) {
        project.run(&format!("init {kind}")).exits(0);
        assert_eq!(project.report("analyze", "", 0)["settings"]["topology.kind"], kind);
        // Every commented key works too.
        let text = project.read("noc.toml");
        project.write("all.toml", text.replace("\n# ", "\n"));
        project.run("analyze all.toml").exits(0);
    }
    insta::assert_snapshot!(project.read("noc.toml"));
    project.edit("noc.toml", "[4, 4]", "[2, 9]");
    project.run("init").exits(2);
    assert!(project.read("noc.toml").contains("[2, 9]"));
    project.run("init --force").exits(0);
    assert!(project.read("noc.toml").contains("[4, 4]"));
}

#[test]
fn generate_replaces_its_own_files_and_keeps_the_rest() {
    let project = Project::new(MESH_3X3);
    project.write("out/notes.txt", "mine");
    project.report("generate", "-o out", 0);
    let smaller = project.report("generate", "-o out --set topology.size=[2]", 0);
    let mut expected: Vec<String> =
        serde_json::from_value(serde_json::json!(smaller["files"])).unwrap();
    expected.extend(["noc_ports.v", "noc_endpoints.vh", "noc_tb.v", "noc.md"].map(String::from));
    expected.extend(
        ["noc.core", "noc_litex.py", "files.f", "manifest.json", "notes.txt"].map(String::from),
    );
    expected.sort();
    assert_eq!(project.list("out"), expected);
    assert_eq!(project.read("out/notes.txt"), "mine");
}

#[test]
fn generate_loses_no_edit_without_force() {
    // One that would be replaced, one that would be deleted, and the two lists.
    for edited in ["noc.v", "noc_router_north_east.v", "files.f", "manifest.json"] {
        let project = Project::new(MESH_3X3);
        project.report("generate", "-o out", 0);
        let path = format!("out/{edited}");
        project.write(&path, project.read(&path) + "\n");
        let contents = || {
            project
                .list("out")
                .iter()
                .map(|name| project.read(&format!("out/{name}")))
                .collect::<Vec<_>>()
        };
        let before = contents();
        let refusal = project.report("generate", "-o out --set topology.size=[2]", 2);
        assert!(refusal["error"].as_str().unwrap().contains(edited));
        assert_eq!(contents(), before);
        project.report("generate", "-o out --set topology.size=[2] --force", 0);
        assert!(!project.path("out/noc_router_north_east.v").exists());
    }
}

#[test]
fn generate_takes_over_no_foreign_file() {
    let project = Project::new(MESH_3X3);
    project.write("out/noc.v", "module mine; endmodule");
    project.report("generate", "-o out", 2);
    assert_eq!(project.list("out"), ["noc.v"]);

    // Not even when a manifest points outside its folder.
    project.report("generate", "-o out --force", 0);
    project.edit("out/manifest.json", "\"noc_router_north_east.v\"", "\"../noc.toml\"");
    project.report("generate", "-o out --force", 0);
    assert!(project.path("noc.toml").exists());
}

#[test]
fn a_log_replaces_any_file_but_an_input() {
    let project = Project::new(MESH_3X3);
    project.write("log.csv", "old");
    project.report("simulate", "--cycles 100 --log log.csv", 0);
    let log = project.read("log.csv");
    assert!(log.starts_with("cycle,source,destination,flits,delivered\n"));
    std::os::unix::fs::symlink("log.csv", project.path("link.csv")).unwrap();
    project.report("simulate", "--replay log.csv --log link.csv", 2);
    assert_eq!(project.read("log.csv"), log);
}

#[test]
fn a_log_to_standard_output_keeps_what_is_there() {
    let project = Project::new("line nodes=1");
    project.write_trace([[0, 0, 0, 1]]);
    project.write("out.txt", "precious\n");
    let out = File::options().append(true).open(project.path("out.txt")).unwrap();
    Outcome::of(
        project.command("simulate noc.toml --replay trace.csv --log /dev/stdout").stdout(out),
    )
    .exits(0);
    let text = project.read("out.txt");
    assert!(
        text.starts_with("precious\ncycle,")
            && text.contains("0,0,0,1,2\n")
            && text.contains("latency")
    );
}

#[test]
fn an_interrupted_run_leaves_no_draft() {
    let project = Project::new(MESH_3X3);
    let mut run = project
        .command("simulate noc.toml --cycles 1000000000 --load 0.001 --log log.csv")
        .spawn()
        .unwrap();
    while project.list(".").len() == 1 && run.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    Outcome::of(Command::new("sh").args(["-c", &format!("kill -TERM {}", run.id())])).exits(0);
    assert!(!run.wait().unwrap().success());
    assert_eq!(project.list("."), ["noc.toml"]);
}
