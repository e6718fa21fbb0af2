//! Bus bridges, in lockstep with the model.

use std::{fs, process::Command};

use crate::{
    support::{Outcome, Project, number, repository},
    verilog::lint_and_run_testbench,
};

const PROTOCOLS: [&str; 3] = ["axi4-lite", "wishbone", "wishbone-pipelined"];

/// Each protocol on each side, with `more` in every table.
fn all_protocols(description: &str, more: &str) -> Project {
    let ranges = [
        "base = 0, size = 0x1000",
        "base = 0x1008, size = 0x38",
        "base = 0xffff_ff00, size = 0x100",
    ];
    let tables = (0..3).flat_map(|n| {
        let common = format!("router = {n}, bus = '{}' {more}", PROTOCOLS[n]);
        [
            format!("name = 'i{n}', role = 'initiator', {common}"),
            format!("name = 't{n}_', role = 'target', {}, {common}", ranges[n]),
        ]
    });
    let tables = Vec::from_iter(tables);
    Project::with_endpoints(description, &Vec::from_iter(tables.iter().map(String::as_str)))
}

#[track_caller]
fn answers(project: &Project, flags: &str) {
    assert!(
        number(&project.passes(&format!("--cycles 3000 {flags}"))["requests_answered"]) > 30.0,
        "{flags}"
    );
}

#[test]
fn every_initiator_reaches_every_target() {
    let project = all_protocols("line nodes=3", "");
    assert!(lint_and_run_testbench(&project).contains("60 bus requests"));
    for flags in [
        "--misaddress 0.2",
        "--load 1 --source-stall 0 --sink-stall 0",
        "--load 1 --sink-stall 0.9",
        "--source-stall 0.9 --reset-every 301",
        "--load 1 --sink-stall 0.5 --misaddress 0.1 --check promises",
    ] {
        answers(&project, flags);
    }
}

#[test]
fn wide_buses_on_narrow_flits_and_their_own_clock_survive_resets() {
    let project = all_protocols(
        "ring nodes=3 one_way=true width=64 data_width=13 keep=true",
        ", clock = 'bus'",
    );
    project.edit("noc.toml", "name = 't0_'", "outstanding = 3, name = 't0_'");
    project.edit(
        "noc.toml",
        "size = 0x1000, router = 0, bus = 'axi4-lite' , clock = 'bus'",
        "size = 0x1000, router = 0, bus = 'axi4-lite', clock = 'ram'",
    );
    project.edit("noc.toml", "name = 'i2'", "talks_to = ['t0_'], name = 'i2'");
    lint_and_run_testbench(&project);
    let held: String = (1..20)
        .map(|n| {
            format!("--hold-reset {}={}..{} ", ["bus", "ram"][n % 2], n * 151, n * 151 + n % 4 * 20)
        })
        .collect();
    for flags in [
        "--seed 1",
        "--seed 2 --reset-every 499",
        "--seed 3 --check promises --reset-at 1000",
        "--clock bus=0.3 --clock ram=4",
    ] {
        answers(&project, &format!("{held} {flags} --misaddress 0.1"));
    }
}

#[test]
#[ignore = "slow"]
fn broken_bridges_are_caught_from_the_buses_alone() {
    for (block, old, new, verdict, cause) in [
        (
            "axil_initiator",
            "write_turn_q ? wstrb_i :",
            "write_turn_q ? wstrb_i | 1 :",
            "violation",
            "never made",
        ),
        (
            "initiator_bridge",
            "(is_idle || target_q == asked_q)",
            "1'b1",
            "violation",
            "a wrong reply",
        ),
        // One queue for both kinds of reply, in effect.
        (
            "axil_initiator",
            "!rst && !no_read_reply",
            "!rst && !no_read_reply && no_write_reply",
            "violation",
            "rvalid changed",
        ),
        (
            "axil_initiator",
            "!write_turn_q && !all_reads",
            "!write_turn_q && !all_reads && !(awvalid_i && !wvalid_i)",
            "deadlock",
            "the buses of endpoints 0",
        ),
    ] {
        let project = all_protocols("line nodes=3", "");
        project.edit_block(block, old, new);
        let report = project.report(
            "cosim",
            "--blocks blocks --check promises --load 1 --sink-stall 0.6",
            1,
        );
        assert!(
            report["verdict"] == verdict && report["error"].as_str().unwrap().contains(cause),
            "{new}: {report}"
        );
    }
}

#[test]
fn a_round_trip_takes_what_the_timing_page_says_and_more_requests_overlap() {
    let endpoints = [
        "name = 'cpu', role = 'initiator', bus = 'wishbone-pipelined'",
        "name = 'ram', router = 2, role = 'target', bus = 'wishbone-pipelined', base = 0, size = 64, outstanding = 32",
    ];
    let project = Project::with_endpoints("line nodes=3 data_width=64", &endpoints);
    // 4R + 5 for one flit each way across R routers, with a target that answers in the next cycle.
    assert_eq!(
        project.report("simulate", "--load 0.0005 --cycles 20000", 0)["mean_round_trip"],
        17.0
    );
    let answered = |outstanding| {
        let flags = format!("--load 1 --warmup 0 --set endpoint.cpu.outstanding={outstanding}");
        number(&project.report("simulate", &flags, 0)["requests_answered"])
    };
    assert!((3.9..4.1).contains(&(answered(4) / answered(1))));
    assert!(answered(16) > 4000.0);
}

#[test]
fn the_c_header_has_the_address_map() {
    let project = all_protocols("line nodes=3", "");
    project.report("generate", "-o rtl", 0);
    let check = "#include \"noc.h\"\nstatic_assert(NOC_BASE_T1_ == 0x1008 && NOC_SIZE_T1_ == 56 && NOC_BASE_T2_ == 0xffffff00u && NOC_INITIATORS == 3);\n";
    project.write("rtl/check.cpp", check);
    Outcome::of(project.inside(Command::new("g++").args([
        "-std=c++17",
        "-fsyntax-only",
        "rtl/check.cpp",
    ])))
    .exits(0);
}

#[test]
fn the_network_of_the_example_soc_answers_its_buses() {
    let project = Project::empty();
    project.write("noc.toml", fs::read(repository().join("examples/soc/noc.toml")).unwrap());
    assert!(
        project
            .run_testbench("")
            .exits(0)
            .stdout
            .starts_with("PASS: 0 packets and 112 bus requests")
    );
    assert!(
        number(&project.report("simulate", "--load 1 --sink-stall 0.3", 0)["requests_answered"])
            > 1000.0
    );
}

#[test]
fn a_request_may_reach_its_target_just_after_the_networks_reset() {
    let endpoints = [
        "name = 'cpu', role = 'initiator', bus = 'wishbone-pipelined'",
        "name = 'ram', role = 'target', bus = 'axi4-lite', base = 0, size = 256, clock = 'q'",
    ];
    let project = Project::with_endpoints("line nodes=2", &endpoints);
    for cycle in (370..440).step_by(3) {
        project.report(
            "simulate",
            &format!("--load 1 --clock 17 --cycles 1000 --hold-reset 367..372 --reset-at {cycle}"),
            0,
        );
    }
}

#[test]
fn a_suite_varies_the_keys_of_an_endpoint() {
    let project = all_protocols("line nodes=3", "");
    project.write("suite.toml", "configs = 'noc.toml'\nsettings.endpoint.i0.outstanding = [1, 2]\nsettings.endpoint.i0.talks_to = ['t1_']");
    let listed = project.run("regress suite.toml --list").exits(0).stdout;
    assert!(listed.contains("outstanding=1") && listed.contains("outstanding=2"), "{listed}");
    project.edit("suite.toml", "i0.talks_to", "i9.talks_to");
    assert!(project.run("regress suite.toml --list").exits(2).stderr.contains("has the name `i9`"));
    project.report("generate", "-o rtl", 0);
    let error = project.run("cosim noc.toml --rtl rtl --set endpoint.t1_.size=8").exits(2).stderr;
    assert!(
        error.contains("`endpoint[3].size` is 8 in the config, but 56 in the manifest"),
        "{error}"
    );
}
