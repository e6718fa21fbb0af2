//! The cache, interrupts, broken tools, long stimuli and full disks.

use std::{
    fmt::Write,
    fs::{self, File},
    path::Path,
    process::{Command, Stdio},
};

use flitwise_host::tools::NEXTPNR_ICE40;
use rustix::process::{Pid, Signal, kill_process};

use crate::{
    json::Json,
    support::{MESH_2X2, Outcome, Project, TINY, number},
};

/// The report of a command that has a cache of its own.
fn with_cache(project: &Project, arguments: &str, limit_gib: &str) -> Json {
    let mut command = project.command(&format!("{arguments} --json"));
    command.env("FLITWISE_CACHE", project.path("cache")).env("FLITWISE_CACHE_GIB", limit_gib);
    Outcome::of(&mut command).exits(0).json()
}

#[test]
fn a_damaged_build_is_made_again_and_the_cache_keeps_to_its_limit() {
    let project = Project::new("line nodes=1 data_width=1");
    project.write("cache/notes/mine.txt", "mine");
    let cosim = |flags: &str, limit| {
        with_cache(&project, &format!("cosim noc.toml --cycles 50 {flags}"), limit)
    };
    let first = cosim("", "");
    let library = Path::new(first["build"].as_str().unwrap()).join("design.so");
    File::options().write(true).open(&library).unwrap().set_len(4096).unwrap();
    assert_eq!([&cosim("", "")["cached"], &cosim("", "")["cached"]], [false, true]);

    // There is room for one more design. The one that was used longest ago goes.
    let size = || number(&with_cache(&project, "cache", "")["bytes"]);
    let with_one = size();
    let second = cosim("--set name=b", "");
    let limit = ((2.0 * size() - with_one - 20_000.0) / f64::from(1 << 30)).to_string();
    cosim("", "");
    cosim("--set name=c", &limit);
    assert!(library.exists() && !Path::new(second["build"].as_str().unwrap()).exists());

    let cleared = with_cache(&project, "cache --clear", "");
    assert!(cleared["entries"] == 0 && number(&cleared["freed_bytes"]) > with_one);
    assert!(!library.exists() && project.read("cache/notes/mine.txt") == "mine");
    assert!(
        Outcome::of(project.command("cache").env("FLITWISE_CACHE_GIB", "lots"))
            .exits(2)
            .stderr
            .contains("`lots`")
    );
}

#[test]
fn what_a_run_is_using_is_never_evicted() {
    let project = Project::new(TINY);
    // With no room at all, each step would otherwise lose the result of the one before.
    let report = with_cache(&project, "synth noc.toml --family ice40 --seeds 2", "0");
    assert!(number(&report["fmax_mhz"]) > 0.0);
    assert!(number(&with_cache(&project, "cache", "0")["entries"]) < 4.0);
}

#[test]
fn an_interrupt_leaves_no_folder_that_seems_edited() {
    // Nearly each router has files of its own, so putting them in place takes a while.
    let links = Vec::from_iter(
        (1..120)
            .flat_map(|router| [[router, router * 7 % router.max(2) / 2], [router, router - 1]]),
    );
    let links = std::collections::BTreeSet::from_iter(links.into_iter().filter(|[a, b]| a != b));
    let project =
        Project::new(&format!("custom links={}", crate::random::list(&Vec::from_iter(links))));
    for width in 8..12 {
        project.report("generate", "-o rtl --set name=a", 0);
        let mut command =
            project.command(&format!("generate noc.toml -o rtl --set router.data_width={width}"));
        let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while !project.path("rtl/noc_arbiter.v").exists() && run.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        if run.try_wait().unwrap().is_none() {
            kill_process(Pid::from_child(&run), Signal::INT).unwrap();
        }
        run.wait().unwrap();
        project.report("generate", "-o rtl --set router.data_width=5", 0);
        assert!(
            project
                .list("rtl")
                .iter()
                .all(|name| !name.starts_with('.') && !name.starts_with("a_"))
        );
    }
}

#[test]
fn a_stimulus_takes_a_few_times_its_size_in_memory() {
    let project = Project::new(MESH_2X2);
    let mut text = "format = 1\nsink_stalls = [\n".to_owned();
    for n in 0..60_000 {
        writeln!(text, "{{ endpoint = 1, from = {}, cycles = 1 }},", 3 * n).unwrap();
    }
    text += "]\n";
    for cycle in 0..60_000 {
        writeln!(text, "[[packets]]\ncycle = {cycle}\nsource = 0\ndestination = 1\ndata = ['0x1']")
            .unwrap();
    }
    text += &format!(
        "[[packets]]\ncycle = 0\nsource = 2\ndestination = 3\ndata = [{}]",
        "'0x1',".repeat(600_000)
    );
    project.write("stimulus.toml", &text);
    let (report, mebibytes) = project.report_with_memory("simulate", "--stimulus stimulus.toml");
    assert_eq!(report["packets_delivered"], 60_001);
    assert!(mebibytes < 12.0 + 6.0 * text.len() as f64 / f64::from(1 << 20), "{mebibytes}");
}

#[test]
fn a_stimulus_is_read_as_toml_has_it() {
    let project = Project::new(MESH_2X2);
    let run = |text: &str, status| {
        project.write("stimulus.toml", text);
        project.report("simulate", "--stimulus stimulus.toml", status)
    };
    let clean = run(
        "format = 1\nreset_at = [40]\n[[packets]]\ncycle = 16\nsource = 0\ndestination = 3\ndata = ['0x1', '0x2']\n",
        0,
    );
    for text in [
        "\u{feff}\"format\"=1 # [[packets]]\r\nreset_at = 40\r\n\r\n[[ packets ]] # one\r\ncycle = 0x10\r\nsource = 0\r\ndestination = 3\r\ndata = [\r\n  \"0x1\", # a, b]\r\n  '0x2',\r\n]",
        "reset_at = [4_0]\nformat = 1\npackets = [{ cycle = 16, source = 0, destination = 3, data = ['0x1', '0x2'] }]",
    ] {
        assert_eq!(run(text, 0), clean, "{text}");
    }
    for (text, cause) in [
        ("format = 1\nseed = 1\nseed = 2", "duplicate key"),
        ("format = 1\nreset_at = [1 2]", "not valid TOML"),
        ("format = 1\nreset_at = [1,,2]", "not valid TOML"),
        ("format = 1\nreset_at = [1,\nseed = 2", "not closed"),
        ("format = 1\nreset_at = [[1]]", "whole numbers"),
        ("format = 1\n[[packet]]\ncycle = 0", "did you mean `packets`"),
        ("format = 1\n[[seed]]\ncycle = 0", "seed"),
        ("format = 1\nseed", "expected `key = value`"),
        ("new_key = 1\nformat = 2", "a newer one is needed"),
    ] {
        assert!(run(text, 2)["error"].mentions(cause), "{text}");
    }
}

/// A command whose nextpnr runs `script` first.
fn with_placer(project: &Project, script: &str, arguments: &str) -> Command {
    let real = shlex::try_quote(NEXTPNR_ICE40.find().unwrap().path.to_str().unwrap())
        .unwrap()
        .into_owned();
    project.write_tool(
        "nextpnr-ice40",
        &format!("case \"$*\" in {script};; esac\nexec {real} \"$@\""),
    );
    let mut command = project.command(&format!("{arguments} --json"));
    command.env("FLITWISE_TOOLS", project.path("tools"));
    command
}

#[test]
#[ignore = "slow"]
fn one_seeds_failure_does_not_fail_the_others() {
    let project = Project::new("line nodes=1 data_width=1");
    let run = |arguments| {
        Outcome::of(&mut with_placer(&project, "*'--seed 1'*) echo boom; exit 3", arguments))
            .exits(0)
            .json()
    };
    let measured = run("synth noc.toml --family ice40 --seeds 2");
    assert!(
        measured["fmax_by_seed"][0].is_null()
            && measured["fmax_by_seed"][1] == measured["fmax_mhz"]
    );
    let built = run("bitstream noc.toml --board ice40-hx8k -o out --seeds 2");
    assert_eq!(built["placement_seed"], 2);
    assert!(
        [measured, built].iter().all(|report| report["notes"].mentions("seed 1 gave no placement")
            && report["notes"].mentions("boom"))
    );
}

#[test]
#[ignore = "slow"]
fn nextpnr_shows_its_progress_and_is_stopped_at_its_limit() {
    let project = Project::new("line nodes=1 data_width=1");
    let stuck = "*--seed*) echo 'Info:       2000 |      193       1806 |  193   806 |      1317|       0.32       0.32|'; sleep 600";
    let outcome = Outcome::of(&mut with_placer(
        &project,
        stuck,
        "synth noc.toml --family ice40 --time-limit 8",
    ))
    .exits(1);
    assert!(
        outcome.stderr.contains("nextpnr-ice40: routing, with 1317 arcs left ("),
        "{}",
        outcome.stderr
    );
    assert!(outcome.json()["error"].mentions("had not finished after 8 s; it was routing"));

    // The ECP5's static placer has its own way to count.
    let stuck = "*--seed*) echo 'Info: iter=364 steplen=1.2 a=184.3'; sleep 600";
    let mut command = with_placer(&project, stuck, "synth noc.toml --family ice40 --time-limit 3");
    assert!(
        Outcome::of(&mut command).exits(1).json()["error"].mentions("placing, in iteration 364")
    );
}

#[test]
fn a_tool_that_starts_and_fails_is_reported_in_its_own_words() {
    let project = Project::new(TINY);
    project.write_tool(
        "verilator",
        "echo 'libfoo.so.3: cannot open shared object file' >&2; exit 127",
    );
    let mut command = project.command("cosim noc.toml");
    let error =
        Outcome::of(command.env("PATH", project.path("tools")).env_remove("FLITWISE_TOOLS"))
            .exits(2)
            .stderr;
    assert!(error.contains("libfoo.so.3: cannot open") && !error.contains("not found"), "{error}");
}

#[test]
fn a_run_whose_file_cannot_be_written_still_gives_its_figures() {
    let project = Project::new(TINY);
    project.write("suite.toml", "configs = 'noc.toml'\ntraffic.cycles = 100");
    for (command, figure) in [
        ("simulate noc.toml --log /dev/full", "accepted load"),
        ("simulate noc.toml --report /dev/full", "accepted load"),
        ("cosim noc.toml --cycles 200 --report /dev/full", "verdict: pass"),
        ("sweep noc.toml --loads 0.1 --csv /dev/full --svg chart.svg", "idle latency"),
        ("regress suite.toml --junit /dev/full", "1 passed"),
        ("embed noc.toml noc.toml -o /dev/full", "dilation"),
    ] {
        let outcome = project.run(command).exits(2);
        assert!(
            outcome.stdout.contains(figure) && outcome.stderr.contains("cannot write `/dev/full`"),
            "{outcome:?}"
        );
    }
    assert!(fs::metadata(project.path("chart.svg")).is_ok());
    std::os::unix::fs::symlink("/dev/full", project.path("full.vcd")).unwrap();
    let traced = project.report("cosim", "--wave full.vcd", 2);
    assert!(traced["verdict"] == "pass" && traced["error"].mentions("No space left"), "{traced}");
    let report = project.report("simulate", "--log /dev/full", 2);
    assert!(number(&report["mean_latency"]) > 0.0 && report["error"].mentions("/dev/full"));
}
