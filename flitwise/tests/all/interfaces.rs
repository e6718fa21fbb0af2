//! The stages of an interface together: an endpoint's own clock or reset, with each mechanism.

use crate::{
    support::{Project, number},
    verilog::lint_and_run_testbench,
};

const ENDPOINTS: [&str; 4] = [
    "name = 'a', clock = 'one'",
    "name = 'b'",
    "name = 'c', reset = 'two'",
    "name = 'd', clock = 'one', reset = 'three'",
];

/// Long messages under resets of every kind, against the model and against the promises alone.
fn survives_resets(keys: &str) {
    let project =
        Project::with_endpoints(&format!("mesh size=[2,2] data_width=8 {keys}"), &ENDPOINTS);
    lint_and_run_testbench(&project);
    let quiet =
        project.passes("--cycles 1500 --load 0.6 --packet-flits 1..12 --hold-reset two=0..70");
    assert_eq!(quiet["packets_discarded"], 0, "{keys}");
    let held = |n: usize| {
        format!(
            "--hold-reset {}={}..{} ",
            ["one", "two", "three"][n % 3],
            n * 73,
            n * 73 + n % 5 * n
        )
    };
    let held: String = (1..40).map(held).collect();
    for (seed, flags) in [
        "",
        "--reset-every 101",
        "--reset-every 53 --clock one=0.3",
        "--reset-every 131 --check promises",
    ]
    .iter()
    .enumerate()
    {
        let report = project.passes(&format!("{held} {flags} --seed {seed} --cycles 3000 --load 0.8 --misaddress 0.05 --packet-flits 1..12"));
        assert!(number(&report["packets_aborted"]) > 0.0, "{keys} {flags}");
    }
}

#[test]
fn joined_messages_survive_every_reset() {
    survives_resets("switching='cut-through' max_packet_flits=3");
}

#[test]
fn deflected_messages_survive_every_reset() {
    survives_resets("contention='deflect' link=[{routers=[0,1],stages=2}] counter_bits=12");
}

#[test]
#[ignore = "slow"]
fn every_other_mechanism_survives_every_reset() {
    for keys in [
        "",
        "switching='store-and-forward' max_packet_flits=4 in_order=false virtual_channels=2",
        "switching='circuit'",
        "contention='drop' max_packet_flits=2",
        "group=[{name='all'}] max_packet_flits=1",
        "group=[{name='all'}] max_packet_flits=3 in_order=false",
    ] {
        survives_resets(keys);
    }
}

#[test]
#[ignore = "slow"]
fn the_scoreboard_alone_sees_a_message_that_lacks_its_start() {
    let project = Project::with_endpoints(
        "mesh size=[2,2] data_width=8 switching='cut-through' max_packet_flits=3",
        &ENDPOINTS,
    );
    project.edit_block("message_guard", "!is_headless", "(1'b1 || !is_headless)");
    let held: String = (1..20).map(|n| format!("--hold-reset two={} ", n * 50)).collect();
    let report = project.report(
        "cosim",
        &format!("--blocks blocks --check promises {held} --load 1 --packet-flits 30"),
        1,
    );
    assert_eq!(report["verdict"], "violation");
}

#[test]
fn a_reset_of_its_own_needs_no_clock_and_costs_a_cycle() {
    let project =
        Project::with_endpoints("line nodes=2", &["name = 'a'", "name = 'b', reset = 'dsp'"]);
    project.report("generate", "-o rtl", 0);
    let (top, files) = (project.read("rtl/noc.v"), project.read("rtl/files.f"));
    assert!(
        top.contains("input  wire rst_dsp")
            && top.contains("output wire held_dsp")
            && !top.contains("clk_"),
        "{top}"
    );
    assert!(!files.contains("async_fifo"), "{files}");
    let plain = Project::new("line nodes=2");
    assert_eq!(project.latency([0, 1, 1], ""), plain.latency([0, 1, 1], "") + 1);
    assert_eq!(project.latency([1, 0, 1], ""), plain.latency([1, 0, 1], ""));
}

#[test]
fn a_reset_has_one_clock() {
    let project = Project::with_endpoints(
        "line nodes=2",
        &["name = 'a', reset = 'dsp'", "name = 'b', reset = 'dsp', clock = 'far'"],
    );
    assert!(
        project
            .refusal("")
            .contains("the reset `dsp` is on the clock `clk`, and cannot also be on `far`")
    );
}

#[test]
fn a_router_alone_keeps_its_packetiser() {
    for (keys, has_too_long) in [
        ("in_order=true", false),
        ("in_order=false", true),
        ("endpoint=[{name='a',role='send'},{name='b',role='receive',router=0},{name='c'}]", false),
    ] {
        let project = Project::new(&format!(
            "line nodes=3 switching='cut-through' max_packet_flits=2 {keys}"
        ));
        project.report("generate", "-o rtl --router 0", 0);
        crate::verilog::lints_clean_with(&project, "noc_only_0", &[]);
        let top = project.read("rtl/noc_only_0.v");
        let slices = top.matches("noc_packetiser ").count();
        assert!(top.contains(&format!("wire [{}:0] s_axis_tdata", 32 * slices - 1)), "{top}");
        assert_eq!(top.contains(":0] too_long"), has_too_long, "{top}");
    }
}

#[test]
fn the_networks_reset_is_refused_on_another_clock() {
    let project = Project::new("line nodes=2 endpoint=[{name='a',clock='k',reset='rst'}]");
    assert!(project.refusal("").contains("cannot also be on `k`"));
}

#[test]
fn packets_that_start_alike_are_told_apart_at_the_ports() {
    let keys =
        "data_width=2 switching='cut-through' max_packet_flits=4 in_order=false virtual_channels=2";
    let report = Project::new(&format!("line nodes=3 {keys}"))
        .passes("--check promises --load 0.9 --packet-flits 1..12 --cycles 5000");
    assert_eq!(report["packets_delivered"], report["packets_sent"]);
}
