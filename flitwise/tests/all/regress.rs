//! Running suites: results, failures, resuming, shards and coverage.

use std::{
    fs,
    process::{Command, Stdio},
};

use serde_json::json;

use crate::{
    json::Json,
    support::{Outcome, Project, TINY, repository, toml, wait_until},
};

/// Statements for the egress of the design with 5 data bits.
pub const HANG: &str = "$c(\"for (volatile bool on = true; on;) {}\");";
const CRASH: &str = "$c(\"std::abort();\");";

/// Two seeds on each of two designs, of which the second runs `statement` on its first flit.
pub fn two_widths(statement: Option<&str>) -> Project {
    let project = Project::new(TINY);
    let suite = "configs = 'noc.toml'\nsettings.router.data_width = [4, 5]\ntraffic.cycles = 300\nseeds = [1, 2]\n";
    project.write("suite.toml", suite);
    if let Some(statement) = statement {
        let stray = format!(
            "always @(posedge clk) if (WIDTH == 6 && !rst && send_i) {statement}\nendmodule"
        );
        project.edit_block("egress", "endmodule", &stray);
    }
    project
}

pub fn verdicts(report: &Json) -> Vec<&str> {
    report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["verdict"].as_str().unwrap())
        .collect()
}

#[test]
fn the_smoke_suite_passes_and_reaches_every_point() {
    let project = Project::empty();
    project.write("suite.toml", fs::read(repository().join("testbenches/smoke.toml")).unwrap());
    let report = project.regress("", 0);
    assert_eq!([&report["passed"], &report["failed"], &report["designs"]], [30, 0, 5]);
    let coverage = &report["coverage"];
    assert_eq!([&coverage["lines"]["threshold"], &coverage["holes"]], [&json!(100.0), &json!([])]);
    assert_eq!(coverage["kinds"].as_object().unwrap().len(), 7);
    assert!(coverage["lines"]["total"].as_u64() > Some(100));

    // Under XY, the middle router of a 3x3 mesh has 17 turns, one at an edge 11, and a corner 6.
    let mesh = project.regress("--filter mesh", 0);
    let totals = ["turn", "VC used", "buffer full", "credits at zero"]
        .map(|kind| mesh["coverage"]["kinds"][kind]["total"].clone());
    assert_eq!(totals, [17 + 4 * 11 + 4 * 6, 24, 24, 24 + 9]);
}

#[test]
fn holes_are_named_and_a_threshold_fails_the_run() {
    let project = Project::new("ring nodes=3 data_width=4");
    project.write_trace([[0, 2, 0, 2]]);
    project.write("suite.toml", "configs = 'noc.toml'\ntraffic.replay = 'trace.csv'\n");
    let coverage = project.regress("--coverage", 0)["coverage"].clone();
    let reached =
        |kind: &str| [&coverage["kinds"][kind]["reached"], &coverage["kinds"][kind]["total"]];
    assert_eq!(
        [reached("turn"), reached("wrap link"), reached("VC used")],
        [[2, 15], [1, 2], [1, 6]]
    );
    assert_eq!(
        [reached("contention"), reached("buffer full"), reached("reset in mid-packet")],
        [[0, 9], [0, 6], [0, 3]]
    );
    let holes = coverage["holes"].as_array().unwrap();
    let wrap = json!({ "design": "noc", "kind": "wrap link", "place": "router 0 to router 2" });
    assert!(holes.iter().any(|hole| *hole == wrap));
    assert!(!holes.iter().any(|hole| hole["place"] == "router 2 to router 0"));
    assert!(holes.iter().any(|hole| hole["kind"] == "line"
        && hole["place"].as_str().unwrap().starts_with("input_buffer.v:")));

    project.regress("--min-coverage 5 --min-line-coverage 100", 1);
    project.regress("--min-coverage 5", 0);
    project.regress("--min-coverage 5 --check promises", 1);
    let short = project.regress("--min-coverage 50 --junit junit.xml", 1);
    assert_eq!(short["failed"], 0);
    assert!(short["error"].as_str().unwrap().contains("below the threshold of 50%"));
    assert!(project.read("junit.xml").contains("<failure type=\"coverage\""));
    assert!(project.read("regression/summary.html").contains("router 0 to router 2"));
}

#[test]
#[ignore = "slow"]
fn a_case_that_crashes_or_hangs_fails_alone() {
    let report = two_widths(Some(CRASH)).regress("--blocks blocks", 1);
    assert_eq!(verdicts(&report), ["pass", "pass", "crash", "crash"]);
    // What a scheduler or a lack of memory ends says nothing of the design, so it is not kept.
    let project = two_widths(Some("$system(\"kill -KILL $PPID\");"));
    assert_eq!(verdicts(&project.regress("--blocks blocks", 1)), ["pass", "pass", "lost", "lost"]);
    assert_eq!(project.regress("--blocks blocks --resume", 1)["reused"], 2);
    let project = two_widths(Some(HANG));
    let report = project.regress("--blocks blocks --time-limit 3 --junit junit.xml", 1);
    assert_eq!(verdicts(&report), ["pass", "pass", "timeout", "timeout"]);
    assert!(project.read("junit.xml").contains("failures=\"0\" errors=\"2\""));
    // A longer limit may let them finish, so they run again.
    assert_eq!(project.regress("--blocks blocks --time-limit 3 --resume", 1)["reused"], 4);
    assert_eq!(
        project.regress("--blocks blocks --time-limit 10 --resume --filter data_width=4", 0)["reused"],
        2
    );
    let report = two_widths(Some("no Verilog")).regress("--blocks blocks --fail-fast --jobs 1", 1);
    assert_eq!(verdicts(&report), ["error", "skipped", "skipped", "skipped"]);
}

#[test]
fn a_killed_run_resumes_with_what_is_left() {
    let project = two_widths(Some(HANG));
    project.write("junit.xml", "an earlier run's");
    let mut command =
        project.command("regress suite.toml --blocks blocks --jobs 1 --junit junit.xml");
    let mut run = command.stderr(Stdio::null()).spawn().unwrap();
    let journal = project.path("regression/results.jsonl");
    wait_until(|| fs::read_to_string(&journal).is_ok_and(|text| text.lines().count() == 3));
    assert!(
        project.regress("--blocks blocks", 2)["error"].as_str().unwrap().contains("another run")
    );
    run.kill().unwrap();
    run.wait().unwrap();
    assert!(!project.path("junit.xml").exists());
    project.write(
        "regression/results.jsonl",
        project.read("regression/results.jsonl") + "{\"case\":{\"key\":\"cut sh",
    );

    let report = project.regress("--blocks blocks --resume --time-limit 1", 1);
    assert_eq!(report["reused"], 2);
    assert_eq!(verdicts(&report), ["pass", "pass", "timeout", "timeout"]);
}

#[test]
fn no_result_outlives_what_it_rests_on() {
    let project = two_widths(None);
    let reused =
        |flags: &str| project.regress(&format!("--resume {flags}"), 0)["reused"].as_u64().unwrap();
    assert_eq!([reused(""), reused(""), reused("--check ports")], [0, 4, 0]);
    project.edit("suite.toml", "[1, 2]", "[1, 2, 3]");
    assert_eq!(reused(""), 4);
    project.write("noc.toml", toml(TINY) + "router.buffer_depth = 3\n");
    assert_eq!([reused(""), reused("")], [0, 6]);
    project.edit_block("egress", "endmodule", "// edited\nendmodule");
    assert_eq!(reused("--blocks blocks --filter data_width=4"), 0);

    project.edit(
        "suite.toml",
        "traffic.cycles = 300",
        "traffic = { label = 'own', replay = 'trace.csv' }",
    );
    for flits in [1, 2] {
        project.write_trace([[0, 0, 1, flits]]);
        assert_eq!([reused(""), reused("")], [0, 6]);
    }

    // Another binary may have another model.
    let rebuild =
        "cp \"$0\" other && echo >>other && exec ./other regress suite.toml --resume --json";
    let mut shell = Command::new("sh");
    let report =
        Outcome::of(project.inside(shell.args(["-c", rebuild, env!("CARGO_BIN_EXE_flitwise")])));
    assert_eq!(report.exits(0).json()["reused"], 0);
    assert_eq!(project.regress("", 0)["reused"], 0);
    // Running a few again keeps the results of the rest.
    assert_eq!(project.regress("--filter seed=2", 0)["reused"], 0);
    assert_eq!(reused(""), 6);
}

#[test]
fn shards_merge_and_a_missing_one_fails() {
    let project = two_widths(None);
    let whole = project.regress("--coverage", 0);
    let passed = [1, 2, 3].map(|n| {
        project.regress(&format!("--coverage --shard {n}/3 -o part{n}"), 0)["passed"].clone()
    });
    assert_eq!(passed, [1, 1, 2]);
    let merged = project.regress("--coverage --merge part1 part2 part3 -o all", 0);
    assert_eq!([&merged["passed"], &merged["coverage"]], [&whole["passed"], &whole["coverage"]]);
    let gap = project.regress("--coverage --merge part1 part3 -o all", 1);
    assert_eq!(verdicts(&gap), ["pass", "lost", "pass", "pass"]);
    let other = project.regress("--merge part1 part2 part3 -o all", 1);
    assert!(
        other["failed"] == 4
            && other["cases"][0]["cause"].as_str().unwrap().contains("other Verilog, settings")
    );
    project.regress("--merge part4", 2);
}

#[test]
fn a_failure_is_shrunk_saved_and_reported_as_text() {
    let project = Project::new("line nodes=1");
    project.edit_block("egress", "flowing_q ? flit_i : skid_q", "flit_i");
    project.write(
        "suite.toml",
        "[[group]]\nname = \"<b>$(touch x) & '\\u0007\"\nconfigs = 'noc.toml'\n",
    );
    let report = project.regress("--blocks blocks --junit junit.xml", 1);
    let saved = &report["cases"][0]["saved"];
    assert_eq!(saved["packets"], 1);
    assert_eq!(verdicts(&report), ["mismatch"]);
    let folder = saved["folder"].as_str().unwrap();
    assert_eq!(
        project.list(folder),
        ["blocks", "failure.txt", "noc.toml", "repeat.sh", "stimulus.toml", "wave.vcd"]
    );
    for page in ["junit.xml", "regression/summary.html"].map(|name| project.read(name)) {
        assert!(
            page.contains("&#60;b&#62;$(touch x) &#38; ") && page.contains("m_axis_tdata"),
            "{page}"
        );
    }
    assert!(!project.read("junit.xml").contains('\x07'));

    // The same failure keeps its folder, unless that was edited.
    assert_eq!(&project.regress("--blocks blocks", 1)["cases"][0]["saved"], saved);
    project.write(&format!("{folder}/failure.txt"), "my notes");
    assert_eq!(
        project.regress("--blocks blocks", 1)["cases"][0]["saved"]["folder"],
        format!("{folder}-2")
    );
    let as_it_came = project.regress("--blocks blocks --no-shrink", 1)["cases"][0].clone();
    assert_eq!(project.repeat(&as_it_came["saved"])["error"], as_it_came["cause"]);

    assert_eq!(project.regress("--blocks blocks --resume", 1)["cases"][0]["saved"]["packets"], 1);

    // It needs nothing outside its folder, and serves as a case once the fault is mended.
    fs::remove_dir_all(project.path("blocks")).unwrap();
    assert_eq!(project.repeat(saved)["verdict"], "mismatch");
    project.write(
        "suite.toml",
        format!("configs = '{folder}/noc.toml'\ntraffic.stimulus = '{folder}/stimulus.toml'"),
    );
    assert_eq!(project.regress("", 0)["passed"], 1);
}

#[test]
fn the_results_folder_loses_no_file_of_the_users() {
    let project = two_widths(None);
    for name in ["regression/summary.html", "regression/results.jsonl"] {
        project.write(name, "mine");
        assert!(project.regress("", 2)["error"].as_str().unwrap().contains("--force"));
        assert_eq!(project.read(name), "mine");
        project.regress("--force", 0);
    }
    project.edit("regression/summary.html", "passed", "PASSED");
    project.regress("", 2);
    project.regress("--force --junit suite.toml", 2);
    project.regress("-o new --junit new/junit.xml", 0);
    project.regress("-o new --junit new/results.jsonl", 2);
    project.regress("-o new --filter seed=1", 0);
    assert!(project.read("new/summary.html").contains("4 passed"));
}

#[test]
fn a_run_that_would_use_none_of_the_blocks_is_refused() {
    let project = Project::new(TINY);
    project.edit_block("register_queue", "endmodule", "wire spare;\nendmodule");
    project.write(
        "suite.toml",
        "configs = 'noc.toml'\nsettings.router.buffer_memory = ['registers', 'lut-ram']",
    );
    assert_eq!(project.regress("--blocks blocks", 0)["without_blocks"], 1);
    project.regress("--blocks blocks --filter lut-ram", 2);

    // An iCE40 cannot have this buffer. Its copy is unchanged, so the failure repeats all the same.
    project.edit_block("input_buffer", "endmodule", "endmodule");
    project.edit_block("egress", "flowing_q ? flit_i : skid_q", "flit_i");
    project.write("suite.toml", "configs = 'noc.toml'\nsettings.router.fpga = 'ice40'");
    let report = project.regress("--blocks blocks --no-shrink", 1);
    assert_eq!(project.repeat(&report["cases"][0]["saved"])["verdict"], "mismatch");
}

#[test]
#[ignore = "slow"]
fn memory_does_not_grow_with_a_run() {
    let project = Project::new(TINY);
    let kibibytes = |cycles: u32| {
        let flags = format!("cosim noc.toml --load 1 --sink-stall 0.5 --cycles {cycles}");
        let mut time = Command::new("time");
        time.args(["--format=%M", "--output=memory", env!("CARGO_BIN_EXE_flitwise")]);
        Outcome::of(project.inside(time.args(flags.split(' ')))).exits(0);
        project.read("memory").trim().parse::<u64>().unwrap()
    };
    let [_with_its_build, short, long] = [1000, 1000, 4_000_000].map(kibibytes);
    assert!(long < short + 2048, "{short} KiB, then {long}");
}
