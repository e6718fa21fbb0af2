//! Every Verilog file in the folder of `--blocks` that differs from ours is used, or is an error.

use std::fs;

use serde_json::json;

use crate::support::{Project, TINY, built_in_block, repository};

const FAULT: [&str; 2] = ["skid_q      <= beat_o;", "skid_q <= beat_o | 4;"];

/// A project whose `blocks/` is a copy of `rtl/`, with a harmless edit to the egress.
fn with_all_blocks(description: &str) -> Project {
    let project = Project::new(description);
    for folder in flitwise_generator::BLOCK_FOLDERS.iter().chain(&["board"]) {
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
    project.edit("blocks/router/flitwise_egress.v", "endmodule", "// mine\nendmodule");
    project
}

#[test]
fn unedited_copies_may_stay_and_the_report_lists_the_rest() {
    let project = with_all_blocks(TINY);
    project.write(
        "blocks/router/flitwise_arbiter.v",
        project.read("blocks/router/flitwise_arbiter.v").replace('\n', "\r\n"),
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
    project.edit("copy/noc_router.v", "endmodule", "// mine\nendmodule");
    assert!(project.report("generate", "-o rtl --blocks copy", 2)["error"].mentions("--rtl takes"));
}

#[test]
fn a_file_that_would_be_ignored_is_an_error_for_every_command() {
    let unused = built_in_block("pool_arbiter");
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
    project.edit_block(
        "egress",
        "generate if",
        "`ifdef NEVER\n`include \"fix.vh\"\n`endif\ngenerate if",
    );
    project.write("blocks/fix.vh", "oops");
    for command in [
        "cosim noc.toml",
        "sweep noc.toml --engine rtl",
        "regress suite.toml --fail-fast",
        "regress suite.toml --resume",
        "regress suite.toml --filter noc",
        "regress suite.toml --shard 1/1 -o part",
        "regress suite.toml --merge part",
    ] {
        let error = project.run(&format!("{command} --blocks blocks")).exits(2).stderr;
        assert!(error.contains("nothing that is built uses them: `fix.vh`, `helper.v`"), "{error}");
    }
}

#[test]
fn a_part_of_a_suite_lists_only_the_blocks_that_it_ran() {
    let project = with_all_blocks(TINY);
    project.edit("blocks/link/flitwise_link_stages.v", "endmodule", "oops endmodule");
    project.write(
        "suite.toml",
        "configs = 'noc.toml'\nsettings.router.link_stages = [0, 1]\ntraffic.cycles = 100",
    );
    let report = project.regress("--blocks blocks --filter link_stages=0", 0);
    assert_eq!(report["replaced_blocks"], ["flitwise_egress.v"]);
    assert!(report["notes"].mentions("no case of this run uses `flitwise_link_stages.v`"));
}

#[test]
fn a_line_break_or_a_directive_is_an_edit() {
    for [old, new] in [
        [
            "way to go.\n`default_nettype none\n/* verilator lint_off TIMESCALEMOD */\n",
            "way to go. ",
        ],
        ["nettype none", "nettype nonsense"],
    ] {
        let project = Project::new(TINY);
        project.edit_block("egress", old, new);
        project.write("suite.toml", "configs = 'noc.toml'");
        let outcome = project.run("regress suite.toml --blocks blocks");
        assert!(outcome.status != Some(0) && !outcome.stdout.contains("1 passed"), "{outcome:?}");
    }
}

#[test]
fn verilog_behind_a_link_or_in_an_edited_folder_within_is_an_error() {
    let project = with_all_blocks(TINY);
    project.report("generate", "-o blocks/generated", 0);
    std::os::unix::fs::symlink(".", project.path("blocks/circle")).unwrap();
    project.report("generate", "-o rtl --blocks blocks", 0);

    project.write("elsewhere/mine.v", "oops");
    std::os::unix::fs::symlink("../elsewhere", project.path("blocks/more")).unwrap();
    let refusal = || project.report("generate", "-o rtl --blocks blocks", 2)["error"].clone();
    assert!(refusal().mentions("more/mine.v"));
    fs::remove_file(project.path("blocks/more")).unwrap();
    project.edit("blocks/generated/noc_egress.v", FAULT[0], FAULT[1]);
    assert!(refusal().mentions("generated/noc_egress.v"));
}

#[test]
fn a_package_may_be_included() {
    let project = Project::new(TINY);
    let egress = built_in_block("egress");
    let egress = egress.replace(FAULT[0], "skid_q <= beat_o | masks::STUCK;");
    project.write("blocks/flitwise_egress.sv", format!("`include \"masks.sv\"\n{egress}"));
    project.write("blocks/masks.sv", "package masks;\n  localparam int STUCK = 0;\nendpackage\n");
    let report = project.passes("--blocks blocks --cycles 200");
    assert_eq!(report["replaced_blocks"], ["flitwise_egress.sv", "masks.sv"]);

    project.report("generate", "-o rtl --blocks blocks", 0);
    project.passes("--rtl rtl --cycles 200");
    assert!(project.read("rtl/noc.md").contains("iverilog -g2012 "));
    let run = project.simulate("rtl", &["-g2012", "-c", "files.f"], &["noc_tb.v".into()]);
    assert!(run.exits(0).stdout.contains("PASS"));
}

#[test]
fn system_verilog_and_its_packages_are_used_in_any_letter_case() {
    let project = Project::new(TINY);
    let egress = built_in_block("egress");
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
    project.write("rtl/mine/noc_egress.v", "oops");
    project.write("rtl/defs.vh", "oops");
    let report = project.passes("--rtl rtl --cycles 200");
    assert!(
        report["notes"].mentions("`defs.vh`, `noc_egress.sv`, `mine/noc_egress.v`"),
        "{report}"
    );
}
