//! Long links, and the links' counters.

use flitwise_generator::{Instance, Verilog};
use flitwise_network::{Network, RouterId};
use serde_json::json;

use crate::{
    support::{MESH_2X2, Project, network, number},
    verilog::lint_and_run_testbench,
};

const MIXED: &str = "mesh size=[3,2] virtual_channels=2 link_stages=1 counter_bits=20 data_width=8 \
                     link=[{routers=[1,0],stages=3},{routers=[2,5],stages=0}]";

#[test]
fn a_stage_costs_one_cycle_and_the_default_depth_keeps_full_rate() {
    // In registers, no word is free.
    let project = Project::new("line nodes=3 buffer_memory='registers'");
    let plain = number(&project.report("route", "0 2", 0)["latency"]);
    let unused = "--set topology.endpoint_routers=[0,1] --set link=[{routers=[1,2],stages=5}]";
    assert_eq!(project.report("analyze", unused, 0)["buffer_depth"], 4);
    project.write_trace([[0, 0, 2, 1000]]);
    for (flags, stages, depth) in
        [("--set router.link_stages=2", 4.0, 8), ("--set link=[{routers=[1,2],stages=5}]", 5.0, 14)]
    {
        assert_eq!(project.report("analyze", flags, 0)["buffer_depth"], depth);
        assert_eq!(
            number(&project.report("route", &format!("0 2 {flags}"), 0)["latency"]),
            plain + stages
        );
        let latency = |more: &str| {
            number(
                &project.report("simulate", &format!("--replay trace.csv {flags} {more}"), 0)["mean_latency"],
            )
        };
        assert_eq!(latency(""), plain + stages + 999.0);
        let shallow = format!("--set router.buffer_depth={}", depth - 1);
        assert!(latency(&shallow) > 1050.0);
        let gives_up =
            project.report("analyze", &format!("{flags} {shallow}"), 0)["gives_up"][0].to_string();
        assert!(
            gives_up.contains(&format!("in {} of every {depth} cycles", depth - 1)),
            "{gives_up}"
        );
    }
}

#[test]
fn links_of_different_lengths_and_their_counters_equal_the_model() {
    let project = Project::new(MIXED);
    lint_and_run_testbench(&project);
    project.passes("--cycles 2000 --load 1 --sink-stall 0.7 --reset-every 211");
    project.passes("--cycles 1000 --load 1 --set router.counter_bits=20 --check promises");
    let flags = "--cycles 2000 --load 0.7 --packet-flits 1..8 --source-stall 0.2 --sink-stall 0.2";
    let counters = &project.passes(flags)["link_counters"];
    assert_eq!(*counters, project.report("simulate", flags, 0)["link_counters"]);
    assert!(
        counters
            .as_array()
            .unwrap()
            .iter()
            .all(|link| number(&link["flits"]) > 0.0 && number(&link["stalls"]) > 0.0)
    );
    project.edit_block("link_counter", "stalled_i && !rst", "stalled_i && !rst && stalls_q != 9");
    let report = project.report("cosim", "--blocks blocks --check ports", 1);
    assert!(report["mismatch"]["field"].as_str().unwrap().starts_with("counter_value"), "{report}");
}

#[test]
fn counters_count_what_they_say_and_wrap_round() {
    let project = Project::new(&format!("{MESH_2X2} counter_bits=8 buffer_depth=1"));
    project.write_trace([[0, 0, 1, 50], [0, 2, 3, 300]]);
    let report = project.report("simulate", "--replay trace.csv", 0);
    let link = |from: u16, to: u16| {
        let mut all = report["link_counters"].as_array().unwrap().iter();
        all.find(|link| link["from"] == from && link["to"] == to)
            .map(|link| json!([link["flits"], link["stalls"]]))
    };
    // At a depth of 1, each flit but the first waits three cycles for its credit.
    assert_eq!(link(0, 1), Some(json!([50, 49 * 3])));
    assert_eq!(link(2, 3), Some(json!([300 % 256, 299 * 3 % 256])));
    assert_eq!(link(1, 0), Some(json!([0, 0])));
}

/// The depth of the buffers at the end of the link from one router to another.
fn depth(network: &Network, from: u16, to: u16) -> u32 {
    network.plane().link(network.topology().between(RouterId(from), RouterId(to)).unwrap()).depth()
}

#[test]
fn a_link_deepens_only_its_own_buffers() {
    let description = "mesh size=[4,4] link=[{routers=[5,6],stages=8},{routers=[0,1],depth=2},{routers=[2,3],stages=1,depth=40}]";
    let mesh = network(description);
    assert_eq!(
        [(5, 6), (6, 5), (0, 1), (3, 2), (6, 7), (9, 5)].map(|(from, to)| depth(&mesh, from, to)),
        [32, 32, 2, 40, 16, 16]
    );
    let modules = Verilog::generate(&mesh).modules;
    let buffers = modules
        .iter()
        .flat_map(|module| &module.instances)
        .filter(|instance| instance.module == "noc_input_buffer");
    let is_deep = |buffer: &&Instance| {
        buffer.parameters.iter().any(|parameter| parameter.to_string() == ".DEPTH(32)")
    };
    assert_eq!(buffers.filter(is_deep).count(), 2);

    let report = Project::new(description).report("analyze", "", 0);
    assert_eq!(
        (number(&report["least_buffer_depth"]), number(&report["buffer_depth"])),
        (2.0, 40.0)
    );
    assert!(
        report["gives_up"]
            .mentions("with link.depth = 2, a VC carries a flit in 2 of every 4 cycles"),
        "{report}"
    );
    // The settings as resolved give the same links.
    let again = flitwise::network(&mesh.settings().text()).unwrap();
    assert_eq!(Verilog::generate(&again).hash(), Verilog::generate(&mesh).hash());
}

#[test]
fn links_of_different_depths_and_memories_equal_the_model() {
    Project::new("line nodes=4 virtual_channels=2 data_width=8 link=[{routers=[0,1],depth=1},{routers=[1,2],depth=40}]").passes_all();
}

#[test]
fn the_default_depth_fills_the_memory_of_the_part() {
    for (keys, expected) in [
        ("", 16),
        ("virtual_channels=2", 8),
        ("classes=2 virtual_channels=2", 4),
        ("virtual_channels=3", 4),
        ("fpga='gowin'", 16),
        ("fpga='xilinx'", 32),
        ("fpga='ice40'", 4),
        ("buffer_memory='block-ram'", 4),
    ] {
        assert_eq!(depth(&network(&format!("line nodes=2 {keys}")), 0, 1), expected, "{keys}");
    }
}
