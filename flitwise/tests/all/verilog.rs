//! The generated Verilog, as other tools and people read it.

use std::collections::BTreeSet;

use flitwise_generator::Verilog;
use flitwise_host::tools::{ICARUS, VERILATOR, YOSYS};
use insta::assert_snapshot;

use crate::{
    cosim::DESIGNS,
    support::{MESH_4X4, Project, network, repository},
};

fn yosys(project: &Project, folder: &str, more: &[&str], top: &str, commands: &str) -> String {
    let files = project.read(&format!("{folder}/files.f")).replace('\n', " ") + &more.join(" ");
    let script =
        format!("read_verilog {files}; hierarchy -check -top {top}; proc; flatten; {commands}");
    project.tool(&YOSYS, folder, &["-q", "-p", &script])
}

/// Has each of the three tools read the design in `rtl/`, with `more` files, without a word.
pub fn lints_clean_with(project: &Project, top: &str, more: &[&str]) {
    let network = project.read("noc.toml");
    let verilator = [&["--lint-only", "-Wall", "-f", "files.f"], more].concat();
    let verilator = project.tool(&VERILATOR, "rtl", &verilator);
    assert!(!verilator.contains('%'), "{network}: {verilator}");
    let icarus = [&["-g2005", "-Wall", "-o", "lint.vvp", "-c", "files.f"], more].concat();
    assert_eq!(project.tool(&ICARUS, "rtl", &icarus), "", "{network}");
    assert_eq!(yosys(project, "rtl", more, top, "check -assert"), "", "{network}");
}

pub fn assert_lints_clean(project: &Project) {
    let report = project.report("generate", "-o rtl", 0);
    lints_clean_with(project, report["top"].as_str().unwrap(), &[]);
}

/// The design and its wrapper lint clean, and its testbench passes. Gives what that printed.
pub fn lint_and_run_testbench(project: &Project) -> String {
    let printed = project.run_testbench("").exits(0).stdout;
    assert!(printed.starts_with("PASS"), "{printed}");
    let wrapper = project.list("rtl").into_iter().find(|name| name.ends_with("_ports.v")).unwrap();
    lints_clean_with(project, wrapper.trim_end_matches(".v"), &[&wrapper]);
    printed
}

#[test]
#[ignore = "slow"]
fn every_design_lints_clean() {
    for description in DESIGNS {
        assert_lints_clean(&Project::new(description));
    }
}

#[test]
#[ignore = "slow"]
fn any_legal_name_lints_clean_and_runs() {
    for name in [
        "_",
        "A__b_",
        "flitwise",
        "flitwise_front",
        "router_0",
        "grant",
        "Vtop",
        "delete",
        "link_layer",
    ] {
        assert_lints_clean(&Project::new(&format!("line nodes=2 name='{name}'")));
    }
    for name in ["A__b_", "Vtop", "router_a"] {
        Project::new(&format!("line nodes=2 name='{name}'")).passes("--cycles 100");
    }
}

#[test]
fn two_networks_live_in_one_design() {
    let project = Project::new("line nodes=2");
    project.report("generate", "-o both/a --set name=left", 0);
    project.report("generate", "-o both/b --set name=right --set router.buffer_depth=7", 0);
    let listed = |folder: &str| {
        let list = project.read(&format!("both/{folder}/files.f"));
        list.lines().map(|file| format!("{folder}/{file}\n")).collect::<String>()
    };
    project.write("both/files.f", listed("a") + &listed("b") + "pair.v\n");
    project.write("both/pair.v", "module pair; left a (); right b (); endmodule\n");
    assert_eq!(project.tool(&ICARUS, "both", &["-g2005", "-o", "pair.vvp", "-c", "files.f"]), "");
    assert_eq!(yosys(&project, "both", &[], "pair", ""), "");
}

#[test]
fn no_input_but_reset_reaches_an_output_without_a_register() {
    let project = Project::new("mesh size=[2,3] endpoint_routers=[0,0,3,3,4] virtual_channels=2");
    project.report("generate", "-o rtl", 0);
    let outputs_reached = |inputs: &str| format!("{inputs} %co*:-$dff,$memwr_v2 o:* %i");
    let checks = format!(
        "opt_clean; select -assert-none {}; select -assert-count 3 {}",
        outputs_reached("i:?_axis_*"),
        outputs_reached("i:rst")
    );
    assert_eq!(yosys(&project, "rtl", &[], "noc", &checks), "");
}

fn four_state_verdict(project: &Project, flags: &str) -> String {
    let report = project.report("generate", &format!("-o rtl {flags}"), 0);
    let endpoints = format!("-Pfour_state_tb.E={}", project.report("analyze", "", 0)["endpoints"]);
    let in_order = format!(
        "-Pfour_state_tb.IN_ORDER={}",
        u8::from(report["settings"]["routing.in_order"] == true)
    );
    let bench = repository().join("testbenches/four_state_tb.v");
    let flags = ["-g2005", &endpoints, &in_order, "-c", "files.f"];
    let run = project.simulate("rtl", &flags, &[bench.display().to_string()]);
    run.exits(0).stdout.lines().next().unwrap_or_default().into()
}

#[test]
fn unknown_inputs_and_late_receivers_do_no_harm() {
    for description in [
        "line nodes=1",
        "mesh size=[3,3]",
        "mesh size=[3,2] virtual_channels=2 buffer_depth=3",
        "ring nodes=5 virtual_channels=4 in_order=false",
        "line nodes=2 endpoint_routers=[0,0,1] buffer_depth=1",
        "mesh size=[3,3] fpga='ice40'",
        "line nodes=3 buffer_memory='registers' virtual_channels=4 buffer_depth=7",
        "line nodes=3 buffer_memory='block-ram'",
        "line nodes=3 buffer_memory='block-ram' virtual_channels=2 buffer_depth=6",
    ] {
        assert_eq!(four_state_verdict(&Project::new(description), ""), "PASS", "{description}");
    }
}

#[test]
fn an_unknown_that_gets_into_the_control_is_found() {
    let project = Project::new("line nodes=3");
    project.edit_block("ingress", "exit_i & {EXITS{valid}}", "exit_i");
    assert!(four_state_verdict(&project, "--blocks blocks").starts_with("FAIL"));
}

#[test]
fn the_verilog_reads_as_it_did() {
    let project = Project::new("line nodes=3 virtual_channels=2 data_width=8");
    project.report("generate", "-o rtl", 0);
    for file in [
        "noc.v",
        "noc_address.v",
        "noc_router_interior.v",
        "noc_router_interior_route.v",
        "noc_router_interior_allocator.v",
        "files.f",
    ] {
        assert_snapshot!(file, project.read(&format!("rtl/{file}")));
    }
}

#[test]
fn the_same_config_gives_the_same_bytes_under_the_licence() {
    let project = Project::new(MESH_4X4);
    let report = project.report("generate", "-o first", 0);
    project.report("generate", "-o some/where/else", 0);
    for name in project.list("first") {
        let text = project.read(&format!("first/{name}"));
        assert_eq!(text, project.read(&format!("some/where/else/{name}")));
        assert!(name == "files.f" || text.contains("MIT OR Apache-2.0"), "{name}");
    }
    assert_eq!(
        report["files"],
        serde_json::json!(Vec::from_iter(project.read("first/files.f").lines()))
    );
}

#[test]
fn blocks_may_be_copies_from_a_generated_folder_and_bring_helpers() {
    let project = Project::new("line nodes=2");
    project.report("generate", "-o rtl", 0);
    project.write("blocks/noc_arbiter.v", project.read("rtl/noc_arbiter.v"));
    project.edit("blocks/noc_arbiter.v", "endmodule", "helper help ();\nendmodule");
    project.write("blocks/helper.v", "module helper;\n`include \"note.vh\"\nendmodule\n");
    project.write("blocks/note.vh", "// a header\n");
    project.report("generate", "-o rtl --blocks blocks", 0);
    assert!(project.read("rtl/noc_arbiter.v").contains("noc_helper help ();"));
    assert_eq!(project.tool(&ICARUS, "rtl", &["-g2005", "-o", "lint.vvp", "-c", "files.f"]), "");

    let refusal = |file: &str| {
        project.write(file, "");
        let folder = file.split('/').next().unwrap();
        project.run(&format!("generate noc.toml -o rtl --blocks {folder}")).exits(2).stderr
    };
    let files = [
        "blocks/flitwise_arbitter.v",
        "blocks/flitwise_arbiter.v",
        "unused/flitwise_pool_arbiter.v",
    ];
    assert_snapshot!(files.map(refusal).concat());
}

#[test]
fn auto_keeps_a_users_buffer_in_use() {
    let project = Project::new("line nodes=2 buffer_depth=64");
    project.edit_block("arbiter", "endmodule", "// mine\nendmodule");
    let memory = || {
        project.report("generate", "-o rtl --blocks blocks", 0)["settings"]["router.buffer_memory"]
            .clone()
    };
    assert_eq!(memory(), "block-ram");
    project.edit_block("input_buffer", "endmodule", "// mine\nendmodule");
    assert_eq!(memory(), "lut-ram");
    assert!(project.read("rtl/noc_input_buffer.v").contains("// mine"));
}

#[test]
fn the_instances_that_the_generator_lists_are_those_that_yosys_finds() {
    for description in [
        "mesh size=[2,2] virtual_channels=2 link_stages=1 counter_bits=8 fpga='ice40'",
        "mesh size=[2,2] deadlock='recover' detector='fuzzy'",
        "line nodes=2 contention='drop' max_packet_flits=2 endpoint=[{name='a',clock='far'},{name='b',reset='near'}]",
    ] {
        let (project, design) =
            (Project::new(description), Verilog::generate(&network(description)));
        project.report("generate", "-o rtl", 0);
        let files =
            Vec::from_iter(design.modules.iter().map(|module| format!("{}.v", module.name)));
        project.tool(
            &YOSYS,
            "rtl",
            &[
                "-q",
                "-p",
                &format!("read_verilog {}; proc; write_json found.json", files.join(" ")),
            ],
        );
        let found: serde_json::Value =
            serde_json::from_str(&project.read("rtl/found.json")).unwrap();
        for module in &design.modules {
            let cells = found["modules"][&module.name]["cells"].as_object().unwrap();
            let cells =
                cells.iter().map(|(name, cell)| (name.as_str(), cell["type"].as_str().unwrap()));
            let listed = BTreeSet::from_iter(
                module.instances.iter().map(|instance| (&*instance.name, &*instance.module)),
            );
            assert_eq!(
                BTreeSet::from_iter(cells.filter(|(_, kind)| !kind.starts_with('$'))),
                listed,
                "{}",
                module.name
            );
        }
    }
}
