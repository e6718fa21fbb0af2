//! What `generate` writes beside a network, and a router alone.

use flitwise_host::tools::{VERILATOR, YOSYS};

use crate::{
    support::{MESH_3X3, MESH_4X4, Project},
    verilog::lints_clean_with,
};

#[test]
fn the_testbench_passes_right_networks() {
    for (description, packets) in [
        ("line nodes=1 data_width=1", 1),
        (MESH_3X3, 81),
        ("ring nodes=5 virtual_channels=4 in_order=false data_width=65", 25),
        ("mesh size=[7,5] data_width=8 buffer_depth=1", 35 * 16),
    ] {
        let printed = Project::new(description).run_testbench("").exits(0).stdout;
        assert!(printed.starts_with(&format!("PASS: {packets} packets")), "{printed}");
    }
}

#[test]
fn the_testbench_fails_wrong_ones() {
    for (block, old, new, cause) in [
        ("egress", "skid_q      <= beat_o;", "skid_q <= beat_o | 1 << 31;", "a wrong beat"),
        ("input_buffer", "assign credit_o = credit_q;", "assign credit_o = 0;", "never arrived"),
        ("arbiter", "(send_o && owner_yields)", "send_o", "mixed"),
    ] {
        let project = Project::new(MESH_3X3);
        project.edit_block(block, old, new);
        let printed = project.run_testbench("--blocks blocks").exits(1).stdout;
        assert!(printed.starts_with("FAIL") && printed.contains(cause), "{printed}");
    }
}

#[test]
fn verilator_reads_the_testbench_too() {
    let project = Project::new(MESH_3X3);
    project.report("generate", "-o rtl", 0);
    let printed =
        project.tool(&VERILATOR, "rtl", &["--lint-only", "--timing", "-f", "files.f", "noc_tb.v"]);
    assert!(!printed.contains('%'), "{printed}");
}

#[test]
fn the_wrapper_gives_each_endpoint_its_own_slice() {
    let project = Project::new("line nodes=6 data_width=3 endpoint_names=['cpu','Ram_0']");
    project.report("generate", "-o rtl", 0);
    lints_clean_with(&project, "noc_ports", &["noc_ports.v"]);
    let files = project.read("rtl/files.f").replace('\n', " ");
    let script =
        format!("read_verilog -lib {files}; read_verilog noc_ports.v; write_json ports.json");
    project.tool(&YOSYS, "rtl", &["-q", "-p", &script]);
    let design: serde_json::Value = serde_json::from_str(&project.read("rtl/ports.json")).unwrap();
    let wrapper = &design["modules"]["noc_ports"];
    for (packed, bits) in wrapper["cells"]["network"]["connections"].as_object().unwrap() {
        let (side, signal) = match packed.as_str() {
            "clk" | "rst" => continue,
            "bad_dest" => ("s", "bad_dest"),
            other => other.split_once('_').unwrap(),
        };
        let ports_of = |end| {
            wrapper["ports"][format!("{side}{end}_{signal}")]["bits"].as_array().unwrap().clone()
        };
        assert_eq!(
            bits.as_array().unwrap(),
            &["_cpu", "_Ram_0", "02", "03", "04", "05"].map(ports_of).concat()
        );
    }
    assert_eq!(wrapper["ports"].as_object().unwrap().len(), 2 + 6 * 11);
    insta::assert_snapshot!(project.read("rtl/noc_endpoints.vh") + &project.read("rtl/noc.md"));
}

#[test]
fn names_that_cannot_be_ports_are_refused() {
    for (names, cause) in [
        ("['a','A']", "twice"),
        ("['a','b','c']", "3 names for 2 endpoints"),
        ("['a);']", "no Verilog identifier"),
        ("['01']", "no digit first"),
        ("'a'", "a list of names"),
    ] {
        let project = Project::new(&format!("line nodes=2 endpoint_names={names}"));
        let error = project.run("generate noc.toml -o rtl").exits(2).stderr;
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_router_alone_has_only_what_it_needs() {
    let project = Project::new(MESH_4X4);
    project.report("generate", "-o rtl", 0);
    let whole = project.read("rtl/noc_router_interior.v");
    assert_eq!(project.report("generate", "-o rtl --router 5", 0)["top"], "noc_only_5");
    lints_clean_with(&project, "noc_only_5", &[]);
    let mut names = project.list("rtl");
    names.retain(|name| name.starts_with("noc_router") || name.starts_with("noc."));
    assert_eq!(
        names,
        ["noc_router_interior.v", "noc_router_interior_allocator.v", "noc_router_interior_route.v"]
    );
    assert_eq!(project.read("rtl/noc_router_interior.v"), whole);
    assert!(project.run("cosim noc.toml --rtl rtl").exits(2).stderr.contains("one router"));
    assert!(
        project.run("generate noc.toml -o rtl --router 16").exits(2).stderr.contains("0 to 15")
    );
}
