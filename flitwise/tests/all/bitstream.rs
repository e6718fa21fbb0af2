//! Bitstreams from the real tools. `make boards` builds the large ones, for all four boards.

use std::{fs, path::Path, process::Command};

use flitwise_fpga::{Board, Pll};
use flitwise_host::tools::{ICEPACK, VERILATOR};

use crate::support::{Outcome, Project, TINY, number, repository};

/// Turns the bitstream in `out/` back into Verilog, and watches that until it has sent a line.
fn watch_the_bitstream(project: &Project) -> Vec<String> {
    project.tool(&ICEPACK, ".", &["-u", "out/noc.bin", "chip.asc"]);
    let mut decompile = Command::new("icebox_vlog");
    decompile.args(["-s", "-c", "-d", "ct256", "-p", "out/pins.pcf", "chip.asc"]);
    project.write("chip.v", Outcome::of(decompile.current_dir(project.path(""))).exits(0).stdout);
    let board = "chip dut (.clk(clk), .led(led), .uart_tx(uart_tx))";
    project.watch_board(".", &["chip.v".into()], board, 12.0, 1)
}

#[test]
fn the_bitstream_itself_passes_and_make_rebuilds_it() {
    let project = Project::new(TINY);
    let report = project.report("bitstream", "--board ice40-hx8k -o out", 0);
    let line = format!(
        "PASS flits={:08} cycles={:08} signature={}",
        number(&report["flits"]),
        number(&report["cycles"]),
        report["signature"].as_str().unwrap()
    );
    assert_eq!(watch_the_bitstream(&project), ["leds 11", &line, "leds 01"]);
    assert_eq!(report["uart_line"], line);

    let path = Path::new(report["bitstream"].as_str().unwrap());
    assert!(path.is_absolute() && path.ends_with("out/noc.bin"));
    let load = shlex::split(report["load"].as_str().unwrap()).unwrap();
    assert_eq!(load, ["openFPGALoader", "-b", "ice40_generic", path.to_str().unwrap()]);
    assert!(number(&report["fmax_mhz"]) > 12.0 && report["clock_mhz"] == 12.0);
    let cells = &report["utilization"]["ICESTORM_LC"];
    assert!(cells["available"] == 7680 && number(&cells["used"]) >= number(&report["luts"]));

    let mut lint = vec!["--lint-only", "-Wall", "--top-module", "noc_board"];
    let sources = project.list("out");
    lint.extend(
        sources
            .iter()
            .map(String::as_str)
            .filter(|name| name.ends_with(".v") && *name != "noc_tb.v"),
    );
    assert!(!project.tool(&VERILATOR, "out", &lint).contains('%'));

    let built = fs::read(path).unwrap();
    fs::remove_file(path).unwrap();
    Outcome::of(Command::new("make").current_dir(project.path("out"))).exits(0);
    assert_eq!(fs::read(path).unwrap(), built);
    // What make leaves there is no obstacle, and the network in the folder can be checked.
    project.report("bitstream", "--board ice40-hx8k -o out", 0);
    assert_eq!(project.passes("--rtl out --cycles 500")["rtl_hash"], report["rtl_hash"]);
}

#[test]
#[ignore = "slow"]
fn the_bitstream_of_a_faulty_network_fails() {
    let project = Project::new(TINY);
    project.edit_block("egress", "skid_q      <= beat_o;", "skid_q <= beat_o | 4;");
    let report = project.report("bitstream", "--board ice40-hx8k -o out --blocks blocks", 0);
    let seen = watch_the_bitstream(&project);
    assert!(seen[1].starts_with("FAIL ") && seen[2] == "leds 10", "{seen:?}");
    assert!(!seen[1].contains(report["signature"].as_str().unwrap()));
}

#[test]
#[ignore = "slow"]
fn a_missed_clock_leaves_no_bitstream_and_its_advice_works() {
    let project = Project::new(TINY);
    project.report("bitstream", "--board icebreaker -o out", 0);
    let miss = project.report("bitstream", "--board icebreaker -o out --mhz 201", 1);
    let error = miss["error"].as_str().unwrap();
    assert!(error.contains(&format!("it reaches {} MHz", number(&miss["fmax_mhz"]))), "{error}");
    assert!(!project.path("out/noc.bin").exists() && project.path("out/nextpnr.log").exists());

    let advice = error.split('`').find(|part| part.starts_with("--mhz")).unwrap();
    let report =
        project.report("bitstream", &format!("--board icebreaker -o out {advice} --seeds 4"), 0);
    assert!(number(&report["clock_mhz"]) > 0.8 * number(&miss["fmax_mhz"]));
}

#[test]
#[ignore = "slow"]
fn a_design_that_does_not_fit_says_by_how_much_and_what_helps() {
    let project = Project::new(TINY);
    project.report("bitstream", "--board ice40-hx8k -o out", 0);
    // Far too large, which is known without synthesis.
    let huge = project
        .run("bitstream noc.toml --board ice40-hx8k -o out --set topology.nodes=9000")
        .exits(1);
    assert!(huge.stderr.contains("needs at least") && !huge.stderr.contains("synthesizing"));
    assert!(!project.path("out/noc.bin").exists());

    // One that someone else built goes too, but only by force.
    project.write("out/noc.bin", "mine");
    let huge = "--board ice40-hx8k -o out --set topology.nodes=900";
    project.report("bitstream", huge, 2);
    project.report("bitstream", &format!("{huge} --force"), 1);
    assert!(!project.path("out/noc.bin").exists());

    let flags =
        "--set topology.nodes=10 --set router.buffer_memory=block-ram --set router.data_width=9";
    let report = project.report("bitstream", &format!("--board ice40-hx8k -o out {flags}"), 1);
    let error = report["error"].as_str().unwrap();
    assert!(
        error.contains("of its 32 ICESTORM_RAM") && error.contains("buffer_memory=registers"),
        "{error}"
    );
    assert!(error.contains(&format!("which is {} (", number(&report["needed"]) - 32.0)), "{error}");
}

/// A copy of a built-in board in `boards/`, as a user would start one.
pub fn copy_board(project: &Project, name: &str, ending: &str) {
    for ending in ["toml", ending] {
        let file = format!("{name}.{ending}");
        project.write(
            &format!("boards/{file}"),
            fs::read(repository().join("constraints").join(&file)).unwrap(),
        );
    }
}

#[test]
#[ignore = "slow"]
fn nextpnr_derives_the_same_clock_from_the_pll() {
    for (board, ending, oscillator, asked, made) in [
        ("ulx3s-85f", "lpf", "FREQUENCY PORT \"clk\" 25 MHZ;", 61.0, 60.94),
        ("ice40-hx8k", "pcf", "set_frequency clk 12", 50.0, 49.5),
    ] {
        let project = Project::new("line nodes=1 data_width=1");
        copy_board(&project, board, ending);
        let pins = format!("boards/{board}.{ending}");
        project.write(&pins, project.read(&pins) + oscillator);
        let report = project.report(
            "bitstream",
            &format!("--board boards/{board}.toml -o out --mhz {asked}"),
            0,
        );
        assert_eq!(report["clock_mhz"], made);
        let (wrapper, makefile) = (project.read("out/noc_board.v"), project.read("out/Makefile"));
        let is_ulx3s = board == "ulx3s-85f";
        assert_eq!(wrapper.contains("assign wifi_gpio0 = 1'b1;"), is_ulx3s);
        let written = if is_ulx3s { "SRAM" } else { "flash" };
        assert!(report["load_target"].mentions(written) && makefile.contains(written));
        let log = project.read("out/nextpnr.log");
        assert!(log.contains(&format!("Derived frequency constraint of {made:.1} MHz")), "{board}");
    }
}

#[test]
#[ignore = "slow"]
fn gowin_puts_buffers_on_the_pins_alone() {
    let project = Project::new(&format!("{TINY} buffer_memory='registers'"));
    let report = project.report("bitstream", "--board tang-nano-20k -o out", 0);
    assert!(report["load"].as_str().unwrap().contains("-b tangnano20k"));
    assert!(project.read("out/noc.fs").len() > 100_000);

    project.write(
        "top.v",
        "module top (input clk, inout uart_io, output reg led);
          assign uart_io = led ? 1'b0 : 1'bz;
          always @(posedge clk) led <= uart_io ^ misspelt;
        endmodule",
    );
    copy_board(&project, "tang-nano-20k", "cst");
    project.edit("boards/tang-nano-20k.cst", "uart_rx", "uart_io");
    let flags = "--board boards/tang-nano-20k.toml -o out --top top --source top.v";
    assert!(project.report("bitstream", flags, 0)["warnings"].to_string().contains("misspelt"));
}

#[test]
fn pll_settings_are_those_of_ecppll_and_icepll() {
    let dividers = |board: &str, mhz| {
        let pll = Pll::new(&Board::find(Path::new(board), &mut Vec::new()).unwrap(), mhz).unwrap();
        [pll.reference, pll.feedback, pll.output]
    };
    assert_eq!(dividers("ulx3s-85f", 125.0), [1, 5, 5]);
    assert_eq!(dividers("ulx3s-85f", 62.5), [2, 5, 10]);
    assert_eq!(dividers("icebreaker", 48.0), [1, 64, 16]);
    assert_eq!(dividers("ice40-hx8k", 100.5), [1, 67, 8]);
}

#[test]
fn the_ecp5s_phase_detector_gets_10_mhz_and_any_clock_is_near() {
    let board = Board::find(Path::new("ulx3s-85f"), &mut Vec::new()).unwrap();
    let all = Pll::all(&board);
    assert!(all.iter().all(|pll| 25.0 / f64::from(pll.reference) >= 10.0));
    for mhz in (10..=250).map(f64::from) {
        assert!(Pll::at_most(&all, mhz).unwrap().mhz > 0.98 * mhz, "{mhz}");
    }
}

fn example(name: &str) -> String {
    fs::read_to_string(repository().join("examples/own_design").join(name)).unwrap()
}

#[test]
#[ignore = "slow"]
fn a_users_design_gets_the_clock_the_leds_and_its_own_pins() {
    let project = Project::empty();
    project.write("noc.toml", example("noc.toml"));
    project
        .write("my logic.v", example("counters.v").replace("received_q[22]", "received_q > 900"));
    project.write(
        "top.sv",
        "module top (input logic clk, rst, output logic [1:0] led, output logic [2:1] pmod);
        counters counters (.*);
        always_ff @(posedge clk) pmod <= led;
        endmodule",
    );
    copy_board(&project, "icebreaker", "pcf");
    let build = |status| {
        let mut command = project
            .command("bitstream noc.toml --board boards/icebreaker.toml -o out --json --top top");
        Outcome::of(command.args(["--source", "top.sv", "my logic.v"])).exits(status).json()
    };
    assert!(build(2)["error"].as_str().unwrap().contains("'pmod["));
    project.edit(
        "boards/icebreaker.pcf",
        "set_io clk",
        "set_io pmod[1] 4\nset_io pmod[2] 2\nset_io clk",
    );
    let report = build(0);
    assert_eq!(report["warnings"], serde_json::json!([]));
    assert!(report["signature"].is_null() && number(&report["luts"]) > 100.0);

    // The LEDs are active low: the first lights once numbers have come, and the second never.
    project.write(
        "out/watch.v",
        "module watch; reg clk = 0; wire [1:0] led; always #1 clk = !clk;
        noc_board dut (.clk(clk), .button(1'b1), .led(led));
        initial begin repeat (2) #2500 $display(\"%b\", led); $finish; end endmodule",
    );
    let mut sources = project.list("out");
    sources.retain(|name| (name.ends_with(".v") || name.ends_with(".sv")) && name != "noc_tb.v");
    assert_eq!(project.simulate("out", &["-g2012"], &sources).exits(0).stdout, "11\n10\n");
}

#[test]
fn no_source_is_lost_to_the_output_folder() {
    let project = Project::empty();
    project.write("noc.toml", example("noc.toml"));
    project.write("counters.v", example("counters.v"));
    let run = |flags: &str| {
        project
            .run(&format!("bitstream noc.toml --board icebreaker --top counters {flags}"))
            .exits(2)
            .stderr
    };
    assert!(run("-o . --source counters.v --force").contains("is also an input"));
    project.write("other/counters.v", "module other; endmodule");
    assert!(run("-o out --source counters.v other/counters.v").contains("called `counters.v`"));
    project.write("noc.v", "module mine; endmodule");
    assert!(run("-o out --source counters.v noc.v").contains("called `noc.v`"));
    project.write("out/Makefile", "mine");
    assert!(run("-o out --source counters.v").contains("Makefile"));
    assert_eq!(project.list("out"), ["Makefile"]);
    // The same contents make a file no less the user's.
    project.write("twin/counters.v", example("counters.v"));
    assert!(run("-o twin --source counters.v").contains("did not write"));
    project.write("rom(1).hex", "00");
    assert!(run("-o new --source counters.v rom(1).hex").contains("rename it"));
    // Nor is an edit to a generated folder's wrapper passed over.
    project.report("generate", "-o rtl", 0);
    project.edit("rtl/noc_ports.v", "endmodule", "edited one ();\nendmodule");
    assert!(run("-o new --source counters.v --rtl rtl").contains("edited' referenced"));
}
