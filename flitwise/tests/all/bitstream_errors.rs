//! Wrong boards and designs, and tools that are missing, crash or are interrupted.

use std::{
    fs,
    os::unix::process::ExitStatusExt,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use crate::{
    bitstream::copy_board,
    json::Json,
    support::{Outcome, Project, TINY},
};

#[test]
fn mistakes_are_named() {
    let project = Project::new(TINY);
    copy_board(&project, "icebreaker", "pcf");
    let description = project.read("boards/icebreaker.toml");
    let refusal = |flags: &str| {
        let report = project.report("bitstream", &format!("-o out {flags}"), 2);
        format!("{flags}\n{}\n\n", report["error"].as_str().unwrap())
    };
    let mut messages = String::new();
    for (old, new) in [
        ("leds = 2", "led = 2"),
        ("leds = 2", ""),
        ("leds = 2", "leds = 2 3"),
        ("iCE40UP5K", "iCE40UP6K"),
        ("iCE40UP5K", "GW1NR-LV9QN88PC6/I5"),
        ("\"SG48\"", "\"--help\""),
        ("\"ice40_generic\"", "\"a; b\""),
        ("clock_mhz = 12", "clock_mhz = 12000000"),
        ("leds_active = \"low\"", "leds_active = \"0\""),
        ("\"icebreaker.pcf\"", "\"lost.pcf\""),
    ] {
        project.write("boards/icebreaker.toml", description.replace(old, new));
        messages += &refusal("--board boards/icebreaker.toml");
    }
    project.write(
        "top.v",
        "module mine (input clk, output rst); endmodule\nmodule idle (input a); endmodule",
    );
    for flags in [
        "--board icebraker",
        "--board icebreaker --mhz 300",
        "--board tang-nano-20k --mhz 50",
        "--board icebreaker --set router.buffer_memory=lut-ram",
        "--board icebreaker --top mime --source top.v",
        "--board icebreaker --top mine --source top.v",
        "--board icebreaker --top idle --source top.v",
        "--board icebreaker --top a;b --source top.v",
        "--board icebreaker --top mine --source noc.toml",
    ] {
        messages += &refusal(flags);
    }
    insta::assert_snapshot!(messages);
    assert!(!project.path("out").exists());
}

/// The file that a message quotes last.
fn log_of(message: &str) -> String {
    fs::read_to_string(message.rsplit('`').nth(1).unwrap()).unwrap()
}

#[test]
fn a_wrong_pin_is_found_before_the_design_is_synthesized() {
    for (wrong, named) in
        [("uart_tx 99", "'99'"), ("uart_tx 37", "already bound"), ("tx 9", "'uart_tx'")]
    {
        let project = Project::new(TINY);
        copy_board(&project, "icebreaker", "pcf");
        project.edit("boards/icebreaker.pcf", "uart_tx 9", wrong);
        let error =
            project.run("bitstream noc.toml --board boards/icebreaker.toml -o out").exits(2).stderr;
        assert!(
            error.contains("the pins in `boards/icebreaker.pcf`") && error.contains(named),
            "{error}"
        );
        assert!(log_of(&error).contains("ERROR") && !error.contains("synthesizing"));
    }
}

#[test]
fn a_board_saved_on_windows_is_the_same_board() {
    let project = Project::new(TINY);
    let clean = project.report("bitstream", "--board ICE40_HX8K -o clean", 0);
    copy_board(&project, "ice40-hx8k", "pcf");
    for file in ["boards/ice40-hx8k.toml", "boards/ice40-hx8k.pcf"] {
        let text = project.read(file).replace('\n', "\r\n").replace("\"high\"", "\"High\"");
        project.write(file, format!("\u{feff}{}", text.replace("iCE40HX8K", "ice40hx8k")));
    }
    let copied = project.report("bitstream", "--board boards/ice40-hx8k.toml -o own", 0);
    let bytes = |report: &Json| fs::read(report["bitstream"].as_str().unwrap()).unwrap();
    assert_eq!(bytes(&copied), bytes(&clean));
}

/// A `bitstream` command with a script in place of one tool. Asked for a version, it gives one.
fn with_stand_in(project: &Project, tool: &str, script: &str) -> Command {
    let version = "case $1 in -V | --version) echo 'Yosys 0.69 (Version 0.11)'; exit;; esac";
    project.write_tool(tool, &format!("{version}\n{script}"));
    let mut command = project.command("bitstream noc.toml --board ice40-hx8k -o out");
    command.env("FLITWISE_TOOLS", project.path("tools"));
    command
}

#[test]
fn a_tool_that_crashes_or_makes_nothing_leaves_its_log_and_no_bitstream() {
    for (tool, script, cause) in [
        ("yosys", "echo last words; kill -SEGV $$", "yosys failed (signal: 11"),
        ("nextpnr-ice40", "echo last words; exit 3", "nextpnr-ice40 failed (exit status: 3)"),
        ("icepack", "echo last words; echo half >noc.bin; exit 1", "icepack failed"),
        ("icepack", "echo last words", "no bitstream"),
    ] {
        let project = Project::new(TINY);
        let error = Outcome::of(&mut with_stand_in(&project, tool, script)).exits(2).stderr;
        assert!(error.contains(cause) && log_of(&error) == "last words\n", "{error}");
        assert!(!project.path("out").exists());
    }
}

fn is_running(process: &str) -> bool {
    let status = fs::read_to_string(Path::new("/proc").join(process).join("status"));
    status.is_ok_and(|status| !status.contains("zombie"))
}

#[test]
fn an_interrupt_stops_the_tool_and_all_that_it_started() {
    for (signal, number) in [("INT", 2), ("TERM", 15)] {
        let project = Project::new(TINY);
        let script = "trap '' INT TERM; echo last words; sleep 600 & echo $$ $! >\"$0.new\"; mv \"$0.new\" \"$0.ids\"; wait";
        let mut command = with_stand_in(&project, "nextpnr-ice40", script);
        let mut run = command.stderr(Stdio::piped()).spawn().unwrap();
        while !project.path("tools/nextpnr-ice40.ids").exists() && run.try_wait().unwrap().is_none()
        {
            thread::sleep(Duration::from_millis(10));
        }
        let processes = project.read("tools/nextpnr-ice40.ids");
        assert!(processes.split_whitespace().all(is_running));
        Outcome::of(Command::new("sh").args(["-c", &format!("kill -{signal} {}", run.id())]))
            .exits(0);
        let output = run.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(number));
        let error = Outcome::from(output).stderr;
        assert!(error.contains("interrupted") && log_of(&error) == "last words\n", "{error}");
        // A killed process takes a moment to go; one that was missed stays for ten minutes.
        let is_gone = |_| {
            !processes.split_whitespace().any(is_running) || {
                thread::sleep(Duration::from_millis(100));
                false
            }
        };
        assert!((0..600).any(is_gone));
        assert!(!project.path("out").exists());
    }
}

#[test]
fn yosys_gives_its_error_once_and_its_log_whole() {
    let project = Project::new(TINY);
    project.write("top.v", "module top (input clk, output led); absent one (led); endmodule");
    let flags = "--board ice40-hx8k -o out --top top --source top.v";
    let error = project.run(&format!("bitstream noc.toml {flags}")).exits(2).stderr;
    assert_eq!(error.matches("absent' referenced").count(), 1, "{error}");

    project.report("bitstream", "--board ice40-hx8k -o out", 0);
    assert!(project.read("out/yosys.log").contains("End of script"));
}

#[test]
#[ignore = "slow"]
fn a_board_is_held_to_its_description() {
    let project = Project::new("line nodes=1 data_width=1");
    copy_board(&project, "ice40-hx8k", "pcf");
    let run = |status| {
        project.run("bitstream noc.toml --board boards/ice40-hx8k.toml -o out").exits(status)
    };
    project.edit("boards/ice40-hx8k.toml", "leds = 8", "leds = 0\nuart = false");
    assert!(run(2).stderr.contains("neither an LED nor a UART"));
    project.edit("boards/ice40-hx8k.toml", "leds = 0", "leds = 1");
    let printed = run(0).stdout;
    assert!(printed.contains("LED blinks") && !printed.contains("UART"), "{printed}");

    // Timed for the pin file's clock, this would pass, and then fail on the board.
    project.edit("boards/ice40-hx8k.toml", "clock_mhz = 12", "clock_mhz = 390");
    project.edit("boards/ice40-hx8k.pcf", "set_io clk", "set_frequency clk 12\nset_io clk");
    assert!(run(2).stderr.contains("a clock of 12 MHz, but the board's description makes it 390"));
}
