//! Measures the deadlock detectors against the wait-for graph, and recovery beside avoidance, on an
//! 8x8 torus. Prints a Markdown table.

mod support;

use support::Scratch;

/// VCs, and the loads to run with them.
const NETWORKS: [(u8, [f64; 4]); 2] = [(1, [0.08, 0.12, 0.16, 0.3]), (3, [0.2, 0.3, 0.35, 0.6])];
const ROUTER: &str = "--set router.arbiter=round-robin --set router.buffer_depth=4";
const TRAFFIC: &str = "--packet-flits 16 --cycles 100000";

fn main() {
    let scratch = Scratch::new();
    scratch.describe("torus", "size = [8, 8]");
    println!(
        "| VCs | load | detector | deadlocks | suspects | false alarms | reports a deadlock | cycles to detect | accepted | with avoidance |"
    );
    println!("|{}", " --- |".repeat(10));
    for (vcs, load) in NETWORKS.into_iter().flat_map(|(vcs, loads)| loads.map(|load| (vcs, load))) {
        let run = |settings: &str| {
            let flags = format!(
                "{TRAFFIC} {ROUTER} --load {load} --set router.virtual_channels={vcs} {settings}"
            );
            scratch.report(&[], "simulate", &flags)
        };
        let cell = |value: &serde_json::Value, decimals: usize| {
            value.as_f64().map_or(String::new(), |figure| format!("{figure:.decimals$}"))
        };
        // The safe routes that the same VCs can carry.
        let algorithm = if vcs == 1 { "table" } else { "adaptive" };
        let avoided =
            run(&format!("--set routing.in_order=false --set routing.algorithm={algorithm}"));
        let mut first = [vcs.to_string(), load.to_string(), cell(&avoided["accepted_load"], 3)];
        for detector in ["timeout", "fuzzy", "fuzzy-outputs"] {
            let report =
                run(&format!("--set routing.deadlock=recover --set routing.detector={detector}"));
            let columns = [
                ("deadlocks", 0),
                ("suspects", 0),
                ("false_alarms", 0),
                ("reports_per_deadlock", 1),
                ("mean_time_to_detect", 0),
            ];
            let cells = columns
                .map(|(name, decimals)| cell(&report["recovery"][name], decimals))
                .join(" | ");
            let ([vcs, load, avoided], accepted) =
                (std::mem::take(&mut first), cell(&report["accepted_load"], 3));
            println!("| {vcs} | {load} | `{detector}` | {cells} | {accepted} | {avoided} |");
        }
    }
}
