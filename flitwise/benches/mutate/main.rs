//! The mutation score: Yosys draws faults in generated routers, and the nightly suite's traffic
//! is co-simulated with each. Prints a Markdown table, and fails below the target.

mod equivalence;
mod mutants;

use std::{env, fs, path::Path, process::Command};

use flitwise_host::Progress;
use mutants::Mutants;
use rayon::prelude::*;
use serde_json::Value;

const TARGET_PERCENT: f64 = 98.0;
/// Most faults show at once, and most of the rest can be proved to be none. So the whole suite,
/// which is slow on a netlist, comes last.
const FIRST_CASES: &str = "ragged seed=1";

/// A name, a config, the router that is mutated, and its number of faults.
const SUBJECTS: [(&str, &str, u16, usize); 4] = [
    ("3x3 mesh, default router", "topology = { kind = 'mesh', size = [3, 3] }", 4, 200),
    (
        "5-ring, 2 VCs with a dateline",
        "topology = { kind = 'ring', nodes = 5 }\nrouter.data_width = 8",
        0,
        100,
    ),
    // On a shorter line, too few input VCs lead to this router for its links to use every VC.
    (
        "3 VCs in any order, iCE40's blocks",
        "topology = { kind = 'line', nodes = 7 }\nrouting.in_order = false\n\
         router = { data_width = 8, virtual_channels = 3, buffer_depth = 3, fpga = 'ice40' }",
        3,
        100,
    ),
    (
        "block RAM, 3 endpoints on the router",
        "topology = { kind = 'line', nodes = 3, endpoint_routers = [0, 0, 1, 1, 1, 2, 2] }\n\
         router = { data_width = 8, buffer_depth = 5, buffer_memory = 'block-ram' }",
        1,
        100,
    ),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    CaughtAtOnce,
    CaughtLater,
    Equivalent,
    Survived,
}

/// Whether some case fails with a mutant, of which number 0 is the router as it was.
fn is_caught(folder: &Path, mutant: usize, filter: &str) -> bool {
    let output = Command::new(env!("CARGO_BIN_EXE_flitwise"))
        .args("regress suite.toml --rtl rtl --fail-fast --no-shrink --jobs 1 --json".split(' '))
        .args(["--filter", filter, "--output", &format!("results/{mutant}")])
        .env(mutants::SELECT, mutant.to_string())
        .current_dir(folder)
        .output()
        .expect("the binary runs");
    let report: Value = serde_json::from_slice(&output.stdout).expect("a JSON report");
    let cases = report["cases"].as_array().unwrap_or_else(|| panic!("{}", report["error"]));
    cases.iter().any(|case| match case["verdict"].as_str() {
        Some("mismatch" | "violation" | "deadlock") => true,
        Some("pass" | "skipped") => false,
        _ => panic!("no check decided mutant {mutant}: {case}"),
    })
}

/// The nightly suite's traffic and seeds, for one config.
fn suite() -> String {
    let nightly = include_str!("../../../testbenches/nightly.toml");
    let common = nightly.lines().take_while(|line| *line != "[[group]]");
    let common = Vec::from_iter(common.filter(|line| !line.starts_with("min_coverage")));
    common.join("\n") + "\n[[group]]\nconfigs = 'noc.toml'\n"
}

fn judge(folder: &Path, mutants: &Mutants, name: &str) -> Vec<Fate> {
    assert!(!is_caught(folder, 0, FIRST_CASES), "the router fails without a fault");
    let prover = equivalence::Prover::new(folder, mutants);
    let progress = Progress::leading(format!("{name}: mutant"), mutants.faults.len() as u64);
    let fate = |mutant: usize| {
        let fate = match () {
            _ if is_caught(folder, mutant, FIRST_CASES) => Fate::CaughtAtOnce,
            _ if prover.is_equivalent(mutant) => Fate::Equivalent,
            _ if is_caught(folder, mutant, "") => Fate::CaughtLater,
            _ => Fate::Survived,
        };
        if fate == Fate::Survived {
            progress.note(&format!("survivor {mutant}: {}", mutants.faults[mutant - 1]));
        }
        progress.advance(1);
        fate
    };
    let fates: Vec<_> =
        (1..mutants.faults.len() + 1).into_par_iter().with_max_len(1).map(fate).collect();
    // The proof is a check too, and must be able to fail.
    let mut caught = (1..).zip(&fates).filter(|(_, fate)| **fate == Fate::CaughtAtOnce).take(5);
    assert!(
        caught.all(|(mutant, _)| !prover.is_equivalent(mutant)),
        "a fault was proved to be none"
    );
    fates
}

/// Prints a row, and gives its score.
fn row(name: &str, fates: &[Fate]) -> f64 {
    let [at_once, later, equivalent, survived] =
        [Fate::CaughtAtOnce, Fate::CaughtLater, Fate::Equivalent, Fate::Survived]
            .map(|kind| fates.iter().filter(|&&fate| fate == kind).count());
    let (drawn, caught) = (fates.len(), at_once + later);
    let score = 100.0 * caught as f64 / (caught + survived) as f64;
    println!(
        "| {name} | {drawn} | {caught} | {at_once} | {equivalent} | {survived} | {score:.1}% |"
    );
    score
}

fn main() {
    let seed = env::var("SEED").ok().and_then(|seed| seed.parse().ok()).unwrap_or(1);
    let home = Path::new(env!("CARGO_MANIFEST_DIR")).join("../build/mutate");
    println!(
        "| router | drawn | caught | by the first 3 cases | proved equivalent | survived | score |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    let mut all = Vec::new();
    for (number, (name, config, router, count)) in SUBJECTS.into_iter().enumerate() {
        let folder = home.join(number.to_string());
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).expect("a writable build folder");
        fs::write(folder.join("noc.toml"), config).expect("a writable build folder");
        fs::write(folder.join("suite.toml"), suite()).expect("a writable build folder");
        let fates = judge(&folder, &Mutants::draw(&folder, config, router, count, seed), name);
        row(name, &fates);
        all.extend(fates);
    }
    assert!(row("all", &all) >= TARGET_PERCENT, "the score is below {TARGET_PERCENT}%");
}
