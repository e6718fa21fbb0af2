//! What other tools ask of the files that flitwise writes.

use std::process::Command;

use flitwise_host::tools::{ICARUS, VERILATOR};

use crate::{
    flows::run,
    support::{Outcome, Project, TINY},
};

fn with_two_clocks() -> Project {
    let project =
        Project::with_endpoints("line nodes=2", &["name = 'a'", "name = 'b', clock = 'far'"]);
    project.report("generate", "-o rtl", 0);
    project
}

#[test]
fn our_files_go_with_a_users_in_either_order_with_or_without_a_timescale() {
    let project = with_two_clocks();
    for timescale in ["", "`timescale 1ns / 1ps\n"] {
        // The implicit net needs `default_nettype` to be as it was.
        let module = "module top (input a, output b); assign net = a; assign b = net; noc_ports n (); endmodule\n";
        project.write("rtl/top.v", format!("{timescale}{module}"));
        let ours = ["-f", "files.f", "noc_ports.v"];
        for files in [[&ours[..], &["top.v"]].concat(), [&["top.v"], &ours[..]].concat()] {
            let flags = ["--lint-only", "-Wno-PINMISSING", "-Wno-IMPLICIT", "--top-module", "top"];
            assert!(!project.tool(&VERILATOR, "rtl", &[&flags[..], &files].concat()).contains('%'));
        }
    }
    for name in
        project.list("rtl").iter().filter(|name| name.starts_with("noc") && name.ends_with(".v"))
    {
        let text = project.read(&format!("rtl/{name}"));
        assert!(
            text.contains("\n`default_nettype none\n") && text.ends_with("`default_nettype wire\n"),
            "{name}"
        );
    }
}

#[test]
fn only_quartus_sees_the_style_of_lut_ram() {
    let project = with_two_clocks();
    let has_style = |defines: &[&str]| {
        project.tool(
            &ICARUS,
            "rtl",
            &[defines, &["-E", "-o", "memory.txt", "noc_memory.v"]].concat(),
        );
        project.read("rtl/memory.txt").contains("ramstyle = \"MLAB, no_rw_check\"")
    };
    assert!(has_style(&["-DALTERA_RESERVED_QIS"]) && !has_style(&[]));
}

#[test]
fn fusesoc_reads_the_constraints_after_the_users_own() {
    let project = with_two_clocks();
    for name in ["top.v", "board.xdc", "board.sdc"] {
        project.write(&format!("mine/{name}"), "");
    }
    project.write(
        "mine/top.core",
        "CAPI=2:\nname: '::top:0'\nfilesets:\n  \
           rtl: {files: [top.v], file_type: verilogSource, depend: ['::noc:0']}\n  \
           xdc: {files: [board.xdc], file_type: xdc}\n  sdc: {files: [board.sdc], file_type: SDC}\n\
         targets:\n  \
           flow: {filesets: [rtl, xdc], toplevel: top, flow: vivado, flow_options: {part: xc7a35t}}\n  \
           vivado: {filesets: [rtl, xdc], toplevel: top, default_tool: vivado, tools: {vivado: {part: xc7a35t}}}\n  \
           quartus: {filesets: [rtl, sdc], toplevel: top, default_tool: quartus, tools: {quartus: {family: V, device: d}}}\n",
    );
    for (target, ending, other) in
        [("flow", "xdc", "sdc"), ("vivado", "xdc", "sdc"), ("quartus", "sdc", "xdc")]
    {
        let arguments = [
            "--cores-root",
            "rtl",
            "--cores-root",
            "mine",
            "run",
            "--setup",
            "--work-root",
            target,
            "--target",
            target,
            "top",
        ];
        run(&project, "fusesoc", &arguments).exits(0);
        let script = project.read(&format!("{target}/top_0.tcl"));
        let place = |name: &str| {
            script.find(&format!("{name}.{ending}")).unwrap_or_else(|| panic!("{script}"))
        };
        assert!(
            place("board") < place("noc_clocks") && !script.contains(&format!(".{other}")),
            "{script}"
        );
    }
}

/// Runs constraints in Tcl, after a script that stands in for their tool.
fn constrain(project: &Project, tool: &str, ending: &str) -> Outcome {
    project.write("run.tcl", format!("{tool}\nrun rtl/noc_clocks.{ending}\n"));
    Outcome::of(project.inside(Command::new("tclsh").arg("run.tcl")))
}

#[test]
fn the_xdc_keeps_to_the_commands_that_vivado_allows_there() {
    let vivado = "set xdc [interp create]
        foreach command [$xdc eval info commands] {
            if {$command ni {set list expr}} { interp hide $xdc $command }
        }
        proc answer {value args} { return $value }
        proc limit {args} { puts [lindex $args end] }
        foreach command {get_cells get_clocks get_property} { interp alias $xdc $command {} answer 8.0 }
        interp alias $xdc set_max_delay {} limit
        proc run {file} { $::xdc eval [read [open $file]] }";
    assert_eq!(
        constrain(&with_two_clocks(), vivado, "xdc").exits(0).stdout,
        "4.0\n4.0\n4.0\n8.0\n"
    );
}

#[test]
fn the_sdc_stops_when_there_is_no_clock_yet() {
    let quartus = |periods: &str| {
        format!(
            "proc all_clocks {{}} {{ return {{{periods}}} }}
            foreach command {{get_registers get_keepers set_min_delay}} {{ proc $command {{args}} {{}} }}
            interp alias {{}} foreach_in_collection {{}} foreach
            proc get_clock_info {{flag clock}} {{ return $clock }}
            proc set_max_delay {{args}} {{ puts [lindex $args end] }}
            interp alias {{}} run {{}} source"
        )
    };
    let project = with_two_clocks();
    assert_eq!(
        constrain(&project, &quartus("20.0 8.0"), "sdc").exits(0).stdout,
        "4.0\n4.0\n4.0\n8.0\n"
    );
    assert!(
        constrain(&project, &quartus(""), "sdc").exits(1).stderr.contains("no clock is made yet")
    );
}

#[test]
fn a_yosys_without_the_ecp5s_models_is_passed_over() {
    let project = Project::new(TINY);
    project.write_tool("yosys", "echo 'Yosys 0.58'");
    let doctor = Outcome::of(project.command("doctor --json").env("FLITWISE_TOOLS", "tools"))
        .exits(0)
        .json();
    let passed_over = |name: &str| {
        doctor["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap()["passed_over"].mentions("older than 0.59")
    };
    assert!(passed_over("yosys for netlists") && !passed_over("yosys"));
}
