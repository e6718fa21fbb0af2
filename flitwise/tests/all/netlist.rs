//! What synthesis made, against the model.

use crate::support::{Project, TINY};

fn passes_as_a_netlist(family: &str) {
    for description in [
        "line nodes=3 data_width=8",
        // The widest and a narrow shape of block RAM, with one VC and with two.
        "line nodes=2 data_width=30 buffer_depth=70",
        "line nodes=2 data_width=3 buffer_depth=1024 virtual_channels=2",
    ] {
        let flags = format!("--netlist {family} --load 1 --sink-stall 0.6 --reset-at 9000");
        let report = Project::new(description).passes(&flags);
        assert_eq!([&report["netlist"], &report["check"]], [family, "ports"]);
    }
}

#[test]
fn on_ecp5() {
    passes_as_a_netlist("ecp5");
}

#[test]
#[ignore = "slow"]
fn on_ice40() {
    passes_as_a_netlist("ice40");
}

#[test]
#[ignore = "slow"]
fn on_gowin() {
    passes_as_a_netlist("gowin");
}

#[test]
fn a_fault_that_only_synthesis_sees_is_found() {
    let project = Project::new(TINY);
    let old = "skid_q      <= beat_o;";
    project.edit_block(
        "egress",
        old,
        &format!("\n`ifdef SYNTHESIS\nskid_q <= flit_i;\n`else\n{old}\n`endif"),
    );
    project.passes("--blocks blocks");
    assert_eq!(
        project.report("cosim", "--blocks blocks --netlist ice40", 1)["verdict"],
        "mismatch"
    );
}

#[test]
fn what_a_netlist_cannot_show_is_refused() {
    let project = Project::new(TINY);
    assert!(
        project
            .run("cosim noc.toml --netlist ecp5 --check links")
            .exits(2)
            .stderr
            .contains("--check ports")
    );
    assert!(
        project
            .run("cosim noc.toml --netlist xilinx")
            .exits(2)
            .stderr
            .contains("ecp5, ice40, gowin")
    );
}
