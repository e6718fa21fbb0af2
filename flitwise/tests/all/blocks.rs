//! Every Verilog file in the folder of `--blocks` that differs from ours is used, or is an error.

use std::fs;

use serde_json::json;

use crate::support::{Project, TINY, repository};

const FAULT: [&str; 2] = ["skid_q      <= beat_o;", "skid_q <= beat_o | 4;"];

/// A project whose `blocks/` is a copy of `rtl/`, with a harmless edit to the egress.
fn with_all_blocks(description: &str) -> Project {
    let project = Project::new(description);
    for folder in ["", "board"] {
        let folder_path = repository().join("rtl").join(folder);
        for name in flitwise_host::files::list(&folder_path)
            .unwrap()
            .iter()
            .filter(|name| name.ends_with(".v"))
        {
            project.write(
                &format!("blocks/{folder}/{name}"),
                fs::read(folder_path.join(name)).unwrap(),
            );
        }
    }
    project.edit_block("egress", "endmodule", "// mine\nendmodule");
    project
}

#[test]
fn unedited_copies_may_stay_and_the_report_lists_the_rest() {
    let project = with_all_blocks(TINY);
    project.write(
        "blocks/flitwise_fork.v",
        project.read("blocks/flitwise_fork.v").replace('\n', "\r\n"),
    );
    assert_eq!(
        project.passes("--blocks blocks --cycles 200")["replaced_blocks"],
        ["flitwise_egress.v"]
    );
    let printed = project.run("cosim noc.toml --blocks blocks --cycles 200").exits(0).stdout;
    assert!(
        printed
            .lines()
            .any(|line| line.contains("replaced blocks") && line.ends_with(" flitwise_egress.v"))
    );

    project.report("generate", "-o copy", 0);
    project.edit("copy/noc_egress.v", "endmodule", "// mine\nendmodule");
    assert_eq!(
        project.report("generate", "-o rtl --blocks copy", 0)["replaced_blocks"],
        ["noc_egress.v"]
    );
    project.edit("copy/noc_router_a.v", "endmodule", "// mine\nendmodule");
    assert!(project.report("generate", "-o rtl --blocks copy", 2)["error"].mentions("--rtl takes"));
}

#[test]
fn a_file_that_would_be_ignored_is_an_error_for_every_command() {
    let unused = fs::read_to_string(repository().join("rtl/flitwise_pool_arbiter.v")).unwrap();
    for (name, text) in [
        ("flitwise_pool_arbiter.v", &*unused.replace("endmodule", "oops endmodule")),
        ("broken.sv", "module broken; oops"),
        ("BROKEN.V", "oops"),
        ("flitwise_arbiter.SV", "module flitwise_arbiter; endmodule"),
        ("defines.svh", "`define A 1"),
        ("mentioned.v", "module mine; endmodule"),
        ("more/flitwise_egress.v", "module flitwise_egress; endmodule"),
    ] {
        let project = with_all_blocks(TINY);
        project.write(&format!("blocks/{name}"), text);
        project.write("suite.toml", "configs = 'noc.toml'");
        for command in [
            "cosim noc.toml",
            "generate noc.toml -o rtl",
            "prove noc.toml",
            "synth noc.toml --family ecp5",
            "bitstream noc.toml --board ulx3s-85f -o out",
            "sweep noc.toml --family ecp5",
            "regress suite.toml",
        ] {
            let error = project.run(&format!("{command} --blocks blocks")).exits(2).stderr;
            assert!(error.contains(name), "{command}: {error}");
        }
    }
}

#[test]
fn a_block_that_only_a_branch_not_taken_names_is_an_error() {
    let project = Project::new(TINY);
    project.edit_block(
        "egress",
        "endmodule",
        "generate if (0) begin : off helper h (); end endgenerate\nendmodule",
    );
    project.write("blocks/helper.v", "module helper; initial $stop; endmodule\n");
    project.write("suite.toml", "configs = 'noc.toml'\ntraffic.cycles = 100");
    for command in ["cosim noc.toml", "sweep noc.toml --engine rtl", "regress suite.toml"] {
        let error = project.run(&format!("{command} --blocks blocks")).exits(2).stderr;
        assert!(error.contains("nothing that is built uses them: `helper.v`"), "{error}");
    }
}

#[test]
fn system_verilog_and_its_packages_are_used_in_any_letter_case() {
    let project = Project::new(TINY);
    let egress = fs::read_to_string(repository().join("rtl/flitwise_egress.v")).unwrap();
    project.write(
        "blocks/Flitwise_Egress.SV",
        egress.replace(FAULT[0], "skid_q <= beat_o | a_masks::STUCK;"),
    );
    project.write(
        "blocks/masks.sv",
        "package a_masks;\n  localparam int STUCK = z_bits::BIT;\nendpackage\n",
    );
    project.write("blocks/z_bits.sv", "package z_bits;\n`include \"Bit.SVH\"\nendpackage\n");
    project.write("blocks/Bit.SVH", "localparam int BIT = 0;\n");
    let report = project.passes("--blocks blocks --cycles 500");
    assert_eq!(
        report["replaced_blocks"],
        json!(["Bit.SVH", "Flitwise_Egress.SV", "masks.sv", "z_bits.sv"])
    );
    project.report("generate", "-o rtl --blocks blocks", 0);
    assert!(project.read("rtl/files.f").starts_with("noc_z_bits.sv\nnoc_a_masks.sv\n"));

    project.write("blocks/Bit.SVH", "localparam int BIT = 4;\n");
    assert_eq!(project.report("cosim", "--blocks blocks", 1)["verdict"], "mismatch");

    // In Yosys one package cannot read another.
    fs::remove_file(project.path("blocks/z_bits.sv")).unwrap();
    project.edit(
        "blocks/masks.sv",
        "localparam int STUCK = z_bits::BIT;",
        "`include \"Bit.SVH\"\nlocalparam int STUCK = BIT;",
    );
    assert_eq!(
        project.report("synth", "--family xilinx --blocks blocks", 0)["replaced_blocks"],
        json!(["Bit.SVH", "Flitwise_Egress.SV", "masks.sv"])
    );
}

#[test]
fn a_file_of_a_folder_that_is_not_listed_is_named() {
    let project = Project::new(TINY);
    project.report("generate", "-o rtl", 0);
    assert!(project.passes("--rtl rtl --cycles 200").get("notes").is_none());
    project
        .write("rtl/noc_egress.sv", project.read("rtl/noc_egress.v").replace(FAULT[0], FAULT[1]));
    assert!(project.passes("--rtl rtl --cycles 200")["notes"].mentions("`noc_egress.sv`"));
}
