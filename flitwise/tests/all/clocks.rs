//! Endpoints on their own clocks and resets.

use std::collections::{BTreeSet, HashMap};

use flitwise_host::tools::YOSYS;
use serde_json::Value;

use crate::{
    faults::caught,
    support::{Project, number, repository},
    verilog::lint_and_run_testbench,
};

fn project() -> Project {
    let endpoints = [
        "name = 'a', clock = 'one'",
        "name = 'b'",
        "name = 'c', clock = 'two'",
        "name = 'd', router = 1, clock = 'two', role = 'receive'",
    ];
    Project::with_endpoints("line nodes=3 data_width=8", &endpoints)
}

#[test]
fn nothing_is_lost_at_any_ratio_and_phase_or_order_of_resets() {
    let project = project();
    lint_and_run_testbench(&project);
    for (one, two) in [
        ("1", "1@0.5"),
        ("1.001@0.999", "0.999"),
        ("0.5", "2@1"),
        ("0.09@0.03", "13.7@5"),
        ("3.141@1", "0.618@0.1"),
    ] {
        // An endpoint that is late out of reset is waited for.
        for order in ["", "--hold-reset 0..90", "--hold-reset one=0..40"] {
            let report = project
                .passes(&format!("--clock one={one} --clock two={two} {order} --cycles 600"));
            assert_eq!(report["packets_discarded"], 0, "{one} {two} {order}");
        }
        let late =
            format!("--clock one={one} --clock two={two} --hold-reset clk=0..90 --cycles 600");
        assert_eq!(project.passes(&late)["packets_discarded"], 0, "{late}");
    }
}

#[test]
fn a_crossing_carries_a_beat_in_each_cycle_of_the_slower_clock() {
    let project = project();
    project.write_trace([[20, 0, 2, 1]]);
    let replayed = project.report("simulate", "--replay trace.csv", 0)["mean_latency"].clone();
    assert_eq!(number(&project.report("route", "a c", 0)["latency"]), number(&replayed));
    project.write_trace([[0, 0, 2, 2000]]);
    for (rate, period) in [("1", 1.0), ("1@0.5", 1.0), ("0.4", 1.0), ("2.5", 2.5)] {
        let latency = number(
            &project.report("simulate", &format!("--replay trace.csv --clock {rate}"), 0)["mean_latency"],
        );
        assert!((0.0..25.0).contains(&(latency / period - 2000.0)), "{rate}: {latency}");
    }
}

#[test]
fn a_reset_in_mid_packet_blocks_nobody() {
    let project = project();
    // The first packet is whole before its sender's reset. The reset lasts until after the last.
    project.write_trace([
        [0, 0, 2, 3],
        [0, 0, 2, 1000],
        [0, 2, 0, 1000],
        [150, 1, 2, 5],
        [150, 2, 0, 500],
        [150, 2, 1, 5],
    ]);
    for check in ["links", "promises"] {
        let report = project.passes(&format!("--replay trace.csv --hold-reset one=100..2500 --clock 1@0.3 --log log.csv --check {check}"));
        assert_eq!(
            (number(&report["packets_aborted"]), number(&report["packets_discarded"])),
            (1.0, 3.0)
        );
        let log = project.read("log.csv");
        let delivered = Vec::from_iter(
            log.lines().skip(1).map(|row| row.rsplit(',').next().unwrap().parse::<u32>().ok()),
        );
        assert!(
            matches!(delivered[..], [Some(..40), None, None, Some(..180), None, Some(..1600)]),
            "{log}"
        );
    }
}

#[test]
fn resets_may_come_at_any_time() {
    let project = project();
    let held = (1..40).map(|n| {
        format!("--hold-reset {}={}..{} ", ["one", "two"][n % 2], n * 73, n * 73 + n % 5 * n)
    });
    let held: String = held.collect();
    for (seed, flags) in [
        (1, ""),
        (2, "--reset-every 101"),
        (3, "--reset-every 53 --clock two=9"),
        (4, "--reset-every 131 --check promises"),
    ] {
        let report = project.passes(&format!("{held} {flags} --seed {seed} --cycles 3000 --load 0.8 --misaddress 0.05 --packet-flits 1..12"));
        assert!(number(&report["packets_aborted"]) > 0.0);
    }
}

#[test]
#[ignore = "slow"]
fn a_packet_that_is_left_open_is_caught_and_shrunk_with_its_reset() {
    let project = project();
    project.edit_block("packet_guard", "from_rst_i && to_open_q", "1'b0");
    caught(
        &project,
        "--hold-reset 200..203 --hold-reset 400 --load 1 --packet-flits 9 --check promises",
        "violation",
    );
    let stimulus = project.read("small/stimulus.toml");
    assert!(stimulus.contains("rate = ") && stimulus.contains("held_resets = [\n"), "{stimulus}");
}

#[test]
fn wrong_clock_flags_are_named() {
    let plain =
        Project::new("line nodes=2").run("simulate noc.toml --hold-reset 3..5").exits(2).stderr;
    assert!(plain.contains("no endpoint has its own clock"), "{plain}");
    let project = project();
    for (flags, cause) in [
        ("--clock onw=2", "did you mean `one`"),
        ("--clock clk=2", "measured against"),
        ("--clock 0", "PERIOD"),
        ("--hold-reset 9..3", "the smaller first"),
    ] {
        assert!(
            project.run(&format!("simulate noc.toml {flags}")).exits(2).stderr.contains(cause),
            "{flags}"
        );
    }
    assert!(
        project
            .run("bitstream noc.toml --board icebreaker -o out")
            .exits(2)
            .stderr
            .contains("--top")
    );
}

/// The registers that another clock's registers reach through logic alone: the names of both ends.
fn crossings(module: &Value) -> BTreeSet<(String, String)> {
    let bits =
        |value: &Value| Vec::from_iter(value.as_array().unwrap().iter().filter_map(Value::as_u64));
    let mut names = HashMap::new();
    for (name, net) in module["netnames"].as_object().unwrap() {
        let leaf = name.rsplit('.').next().unwrap().split('[').next().unwrap();
        let register =
            name.contains("_noc_crossing.").then_some(leaf).filter(|leaf| leaf.ends_with("_q"));
        names.extend(
            register.into_iter().flat_map(|register| {
                bits(&net["bits"]).into_iter().map(move |bit| (bit, register))
            }),
        );
    }
    let cells = module["cells"].as_object().unwrap();
    let pins = |cell: &Value, direction: &str| {
        let ports = cell["connections"].as_object().unwrap().iter();
        let ports =
            ports.filter(|port| cell["port_directions"][port.0] == direction && port.0 != "C");
        Vec::from_iter(ports.flat_map(|port| bits(port.1)))
    };
    let drivers: HashMap<_, _> = cells
        .values()
        .flat_map(|cell| pins(cell, "output").into_iter().map(move |bit| (bit, cell)))
        .collect();
    let name = |cell: &Value| names.get(&pins(cell, "output")[0]).unwrap_or(&"another").to_string();
    let mut found = BTreeSet::new();
    for end in cells.values().filter(|cell| cell["connections"]["C"].is_array()) {
        let (mut wanted, mut seen) = (pins(end, "input"), BTreeSet::new());
        while let Some(bit) = wanted.pop() {
            match drivers
                .get(&bit)
                .filter(|_| seen.insert(bit))
                .map(|cell| (cell, &cell["connections"]["C"]))
            {
                Some((cell, Value::Null)) => wanted.extend(pins(cell, "input")),
                Some((cell, clock)) if *clock != end["connections"]["C"] => {
                    _ = found.insert((name(cell), name(end)))
                }
                _ => {}
            }
        }
    }
    found
}

#[test]
fn only_the_constrained_registers_cross_between_clocks() {
    let project = project();
    project.report("generate", "-o rtl", 0);
    let files = project.read("rtl/files.f").replace('\n', " ");
    let script = format!(
        "read_verilog {files}; hierarchy -top noc; proc; flatten; memory -nordff; techmap; opt_merge -share_all; opt_expr -fine; opt_merge -share_all; opt_clean; write_json flat.json"
    );
    project.tool(&YOSYS, "rtl", &["-q", "-p", &script]);
    let design: Value = serde_json::from_str(&project.read("rtl/flat.json")).unwrap();
    let found = crossings(&design["modules"]["noc"]);
    let controls =
        found.iter().filter(|(from, _)| from != "words_q").map(|(from, to)| format!("{from} {to}"));
    let due = [
        "gray_q gray_meta_q",
        "pending_q near_meta_q",
        "pulse_q flush_meta_q",
        "pulse_q pending_q",
    ];
    assert_eq!(Vec::from_iter(controls), due);
    for file in ["rtl/noc_clocks.xdc", "rtl/noc_clocks.sdc"] {
        let constraints = project.read(file);
        assert!(
            found.iter().all(|(from, _)| constraints.contains(from))
                && constraints.contains("meta_q"),
            "{file}"
        );
    }
}

/// Gives each path of the reset nine tenths of a period, which is what the manual allows.
#[test]
fn a_reset_repeats_no_beat_when_its_wires_are_slow() {
    let project = Project::with_endpoints(
        "line nodes=2",
        &["name = 'a', role = 'send'", "name = 'b', role = 'receive', clock = 'far'"],
    );
    project.report("generate", "-o rtl", 0);
    let late = "reg late_pulse, late_pending;\n\
                always @(pulse_q) late_pulse <= #90 pulse_q;\n\
                always @(pending_q[3]) late_pending <= #90 pending_q[3];\n  wire is_pending";
    for (old, new) in [
        ("wire is_pending = pulse_q || pending_q[3];", &*format!("{late};")),
        ("{near_meta_q, is_pending}", "{near_meta_q, pulse_q || late_pending}"),
        ("{flush_meta_q, is_pending}", "{flush_meta_q, late_pulse || late_pending}"),
        ("posedge pulse_q", "posedge late_pulse"),
        ("if (pulse_q)", "if (late_pulse)"),
    ] {
        project.edit("rtl/noc_reset_crossing.v", old, new);
    }
    let sources = [
        "noc_ports.v".into(),
        repository().join("testbenches/crossing_tb.v").display().to_string(),
    ];
    let run = || project.simulate("rtl", &["-c", "files.f"], &sources).exits(0).stdout;
    assert!(run().starts_with("2200 beats, 0 wrong"), "{}", run());
    project.edit("rtl/noc_reset_crossing.v", "late_pulse || late_pending", "late_pending");
    assert!(!run().contains(" 0 wrong"), "{}", run());
}
