//! Times the model and checked co-simulation, beside the BookSim 2 binary that `BOOKSIM` names.
//! Prints a Markdown table, and fails if a target is missed.

#[allow(dead_code, reason = "the benchmarks share it")]
mod support;

use std::{
    env, fs,
    path::{self, Path},
    process::{Command, ExitCode},
};

use support::Scratch;

/// Each side's figure is that of its fastest run. The two take turns.
const ROUNDS: usize = 3;
/// Where a setting comes twice, the last counts.
const BASE: &str = "topology = mesh; k = 8; n = 2; routing_function = dim_order; channel_width = 32; num_vcs = 2; vc_buf_size = 4;
    router = iq; routing_delay = 0; vc_alloc_delay = 1; sw_alloc_delay = 1; speculative = 1; st_final_delay = 1;
    credit_delay = 0; vc_allocator = separable_input_first; sw_allocator = separable_input_first;
    arb_type = round_robin; wait_for_tail_credit = 0; use_noc_latency = 0; traffic = uniform; packet_size = 4;
    injection_rate_uses_flits = 1; injection_rate = 0.25; sim_type = latency; warmup_periods = 1;
    sample_period = 3000; max_samples = 4; stopping_thres = 0.0; acc_stopping_thres = 0.0; latency_thres = 5000.0;";
const TIMED: [&str; 4] = ["time", "--format=%U %S", "--quiet", "--output=seconds"];

struct Case {
    name: &'static str,
    /// What BookSim's config has beyond [`BASE`], and our flags beyond those that it is imported with.
    theirs: &'static str,
    ours: &'static str,
    /// The cycles of the model and of co-simulation, which is left out at 0, and the targets for the two.
    cycles: [u64; 2],
    targets: [f64; 2],
}

const PLAIN: Case =
    Case { name: "", theirs: "", ours: "", cycles: [400_000, 30_000], targets: [0.0; 2] };
const CASES: &[Case] = &[
    Case {
        name: "8x8 mesh, 2 VCs, load 0.02",
        theirs: "injection_rate = 0.02; sample_period = 10000;",
        cycles: [4_000_000, 30_000],
        targets: [50.0, 0.0],
        ..PLAIN
    },
    Case { name: "the same at 0.25", targets: [50.0, 3.0], ..PLAIN },
    Case { name: "in any order", ours: "--set routing.in_order=false", ..PLAIN },
    Case { name: "1 VC, at 0.15", theirs: "num_vcs = 1; injection_rate = 0.15;", ..PLAIN },
    Case { name: "8 VCs", theirs: "num_vcs = 8;", ..PLAIN },
    Case {
        name: "8 VCs in any order",
        theirs: "num_vcs = 8;",
        ours: "--set routing.in_order=false",
        cycles: [400_000, 0],
        ..PLAIN
    },
    Case { name: "torus", theirs: "topology = torus;", ..PLAIN },
    Case { name: "6-cube, at 0.5", theirs: "k = 2; n = 6; injection_rate = 0.5;", ..PLAIN },
    Case { name: "512 bits", ours: "--set router.data_width=512", ..PLAIN },
    Case {
        name: "packets of 64, at 0.15",
        theirs: "packet_size = 64; injection_rate = 0.15;",
        ..PLAIN
    },
    Case { name: "packets of 1", theirs: "packet_size = 1;", ..PLAIN },
    Case {
        name: "stalls of 0.2, at 0.2",
        theirs: "injection_rate = 0.2;",
        ours: "--source-stall 0.2 --sink-stall 0.2",
        ..PLAIN
    },
    Case {
        name: "32x32 mesh, at 0.05",
        theirs: "k = 32; injection_rate = 0.05; sample_period = 300;",
        cycles: [20_000, 0],
        ..PLAIN
    },
];

fn cpu_seconds(scratch: &Scratch) -> f64 {
    let text = fs::read_to_string(scratch.path("seconds")).expect("the output of time");
    text.split_whitespace().map(|part| part.parse::<f64>().expect("seconds")).sum()
}

/// Its cycles in a second of processor time. It exits with 255 when all went well.
fn booksim_rate(scratch: &Scratch, binary: &Path) -> f64 {
    let mut command = Command::new(TIMED[0]);
    command.args(&TIMED[1..]).arg(binary).arg("booksim.cfg").current_dir(scratch.path(""));
    let printed = String::from_utf8_lossy(&command.output().expect("GNU time").stdout).into_owned();
    let cycles = printed
        .lines()
        .find_map(|line| line.strip_prefix("Time taken is ")?.split(' ').next()?.parse().ok());
    let cycles: f64 =
        cycles.unwrap_or_else(|| panic!("{} did not finish a run:\n{printed}", binary.display()));
    cycles / cpu_seconds(scratch)
}

/// Ours, and the hops of a flit in a cycle.
fn our_rate(scratch: &Scratch, command: &str, flags: &str) -> (f64, f64) {
    let report = scratch.report(&TIMED, command, flags);
    let figure = |name: &str| report[name].as_f64().expect("a number");
    let endpoints = report["senders"].as_array().expect("a list").len() as f64;
    (
        figure("cycles") / cpu_seconds(scratch),
        endpoints * figure("accepted_load") * figure("mean_routers"),
    )
}

/// Imports a case, and gives its flags, with the promises of our default config.
fn prepare(scratch: &Scratch, case: &Case) -> String {
    scratch.write("booksim.cfg", &format!("{BASE} {}\n", case.theirs));
    let imported = scratch.report(&[], "import", "");
    scratch.write("noc.toml", imported["config"].as_str().expect("a config"));
    let flags =
        imported["flags"].as_array().expect("a list").iter().filter_map(|flag| flag.as_str());
    let flags = Vec::from_iter(flags.filter(|flag| !flag.starts_with("--cycles"))).join(" ");
    let stalls = if case.ours.contains("stall") { "" } else { "--source-stall 0 --sink-stall 0" };
    format!("{flags} {stalls} --set routing.in_order=true {}", case.ours)
}

fn main() -> ExitCode {
    let booksim = env::var_os("BOOKSIM").filter(|name| !name.is_empty());
    let booksim = booksim.map(|name| path::absolute(name).expect("a working folder"));
    if booksim.is_none() {
        eprintln!("BOOKSIM names no binary, so there is nothing to compare with");
    }
    let (scratch, mut status) = (Scratch::new(), ExitCode::SUCCESS);
    println!(
        "| | BookSim | model | ns a flit-hop | times BookSim | co-simulation | times BookSim |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for case in CASES {
        let flags = prepare(&scratch, case);
        let run =
            |command, cycles| our_rate(&scratch, command, &format!("{flags} --cycles {cycles}"));
        let has_cosim = case.cycles[1] > 0;
        // The build is not timed.
        has_cosim.then(|| scratch.report(&[], "cosim", &format!("{flags} --cycles 100")));
        let (mut theirs, mut ours, mut hops) = (0.0, [0.0; 2], 0.0);
        for _ in 0..ROUNDS {
            theirs =
                booksim.iter().map(|binary| booksim_rate(&scratch, binary)).fold(theirs, f64::max);
            let model = run("simulate", case.cycles[0]);
            let cosim = if has_cosim { run("cosim", case.cycles[1]).0 } else { 0.0 };
            (ours, hops) = ([model.0.max(ours[0]), cosim.max(ours[1])], model.1);
        }
        let cell = |figure: f64, decimals: usize| {
            if figure.is_normal() { format!("{figure:.decimals$}") } else { String::new() }
        };
        let cells = [
            (theirs, 0),
            (ours[0], 0),
            (1e9 / ours[0] / hops, 0),
            (ours[0] / theirs, 0),
            (ours[1], 0),
            (ours[1] / theirs, 1),
        ];
        println!(
            "| {} | {} |",
            case.name,
            cells.map(|(figure, decimals)| cell(figure, decimals)).join(" | ")
        );
        if ours.iter().zip(case.targets).any(|(ours, target)| *ours < target * theirs) {
            eprintln!("{} misses {:?} times BookSim's speed", case.name, case.targets);
            status = ExitCode::FAILURE;
        }
    }
    status
}
