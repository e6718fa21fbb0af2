//! Times each command on small and large networks, as a user runs it. Prints a Markdown table.

mod support;

use std::{collections::BTreeSet, fs, time::Instant};

use flitwise_model::traffic::mix;
use support::Scratch;

const LARGEST: &str = "size = [128, 128]";

/// Times one run, with a cache that starts empty, and prints its row.
/// GNU time gives the memory of its largest process.
fn time(scratch: &Scratch, network: &str, command: &str, flags: &str, note: &str) {
    let wrapper = ["env", "FLITWISE_CACHE=cache", "time", "--format=%M", "--output=memory"];
    let start = Instant::now();
    let report = scratch.report(&wrapper, command, flags);
    let seconds = start.elapsed().as_secs_f64();
    let memory = fs::read_to_string(scratch.path("memory")).expect("the output of time");
    let mebibytes = memory.trim().parse::<f64>().expect("kibibytes") / 1024.0;
    let rate =
        report["cycles"].as_f64().filter(|_| report["cached"] != false && command != "bitstream");
    let rate = rate.map_or(String::new(), |cycles| format!("{:.0} cycles/s", cycles / seconds));
    let command = format!("{command} {flags}");
    println!("| {network} | `{}` | {seconds:.3} | {mebibytes:.0} | {note}{rate} |", command.trim());
}

/// The links of a random tree, and as many more.
fn irregular(routers: u64) -> String {
    let tree = (1..routers).map(|router| [mix(router) % router, router]);
    let more = (0..routers).map(|link| [0, 1].map(|end| mix(!(2 * link + end)) % routers));
    let links = BTreeSet::from_iter(tree.chain(more.map(|[a, b]| [a.min(b), a.max(b)])));
    format!("links = {:?}", Vec::from_iter(links.into_iter().filter(|[a, b]| a != b)))
}

fn main() {
    let scratch = Scratch::new();
    println!("| network | command | seconds | MiB | |\n| --- | --- | --- | --- | --- |");
    for (network, kind, size, last, traffic) in [
        ("8x8 mesh", "mesh", "size = [8, 8]", 63, "--load 0.2 --cycles 200000"),
        ("128x128 mesh", "mesh", LARGEST, 16383, "--load 0.01 --cycles 2000"),
        ("128x128 torus", "torus", LARGEST, 8256, "--load 0.01 --cycles 2000"),
        ("14-cube", "hypercube", "dimensions = 14", 16383, "--load 0.1 --cycles 2000"),
        ("ring of 16384", "ring", "nodes = 16384", 8192, "--load 0.0001 --cycles 2000"),
        ("irregular, 1024 routers", "custom", &irregular(1024), 1023, "--load 0.1 --cycles 2000"),
        (
            "the same with 1 VC",
            "custom",
            &format!("{}\n[router]\nvirtual_channels = 1", irregular(1024)),
            1023,
            "--load 0.01 --cycles 2000",
        ),
        ("omega of 2048", "omega", "endpoints = 2048", 2047, "--load 0.2 --cycles 2000"),
    ] {
        scratch.describe(kind, size);
        time(&scratch, network, "analyze", "", "");
        time(&scratch, network, "analyze", "--traffic uniform", "");
        time(&scratch, network, "route", &format!("0 {last}"), "");
        time(&scratch, network, "generate", "-o rtl", "");
        time(&scratch, network, "simulate", traffic, "");
    }

    let two_vcs = "[router]\nvirtual_channels = 2";
    scratch.describe("mesh", &format!("size = [8, 8]\n{two_vcs}"));
    time(&scratch, "8x8 mesh, 2 VCs", "sweep", "", "");
    time(&scratch, "8x8 mesh, 2 VCs", "sweep", "--report page.html", "");
    let row = |number: u64| format!("{},{},{},4\n", number / 3, number % 64, mix(number) % 64);
    scratch.write(
        "trace.csv",
        &("cycle,source,destination,flits\n".to_owned()
            + &(0..10_000_000).map(row).collect::<String>()),
    );
    for flags in ["--replay trace.csv", "--replay trace.csv --log log.csv"] {
        time(&scratch, "8x8 mesh, 2 VCs", "simulate", flags, "ten million packets, ");
    }

    for (network, size, flags, first) in [
        ("4x4 mesh", "size = [4, 4]".into(), "", "empty cache"),
        ("8x8 mesh, 2 VCs", format!("size = [8, 8]\n{two_vcs}"), "--load 0.25", "with its build"),
        ("32x32 mesh", "size = [32, 32]".into(), "--cycles 2000", "with its build"),
    ] {
        scratch.describe("mesh", &size);
        time(&scratch, network, "cosim", flags, first);
        time(&scratch, network, "cosim", flags, "cached, ");
    }

    scratch.describe("mesh", "size = [4, 4]");
    time(&scratch, "4x4 mesh", "sweep", "--engine rtl", "cached");
    let suite = "configs = 'noc.toml'\nseeds = '1..1000'\ntraffic.cycles = 30";
    scratch.write("suite.toml", suite);
    time(&scratch, "4x4 mesh", "regress", "--jobs 1", "1,000 cases of 30 cycles, cached");
    time(&scratch, "4x4 mesh", "regress", "--jobs 1 --coverage", "the same, with its build");
    time(&scratch, "4x4 mesh", "prove", "", "first");
    time(&scratch, "4x4 mesh", "prove", "", "cached");
    time(&scratch, "4x4 mesh", "synth", "--family ecp5 --router 5", "first");
    time(&scratch, "4x4 mesh", "synth", "--family ecp5 --router 5", "cached");
    time(&scratch, "4x4 mesh", "cosim", "--netlist ecp5", "with its build");
    time(&scratch, "4x4 mesh", "cosim", "--netlist ecp5", "cached, ");

    scratch.describe("mesh", "size = [2, 2]");
    time(&scratch, "2x2 mesh", "bitstream", "--board icebreaker -o out", "first");
    time(&scratch, "2x2 mesh", "bitstream", "--board icebreaker -o out", "cached");
}
