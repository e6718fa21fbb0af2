//! Sweeps the networks that there are figures of BookSim's for. Prints both sides as a Markdown table.

#[path = "support/booksim_rows.rs"]
mod booksim_rows;
#[allow(dead_code, reason = "the benchmarks share it")]
mod support;

use booksim_rows::Row;
use support::Scratch;

const RUN: &str = "--warmup 10000 --cycles 100000";

fn main() {
    let scratch = Scratch::new();
    println!(
        "| network | VCs × depth | traffic | mean routers | idle latency | saturation load | at full load | our latency at 0.9, and its limit |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- | --- |");
    for row in Row::all() {
        scratch.write("noc.toml", &row.config());
        let traffic = format!("--traffic {} {RUN}", row.traffic);
        let curve = &scratch.report(&[], "sweep", &traffic)["designs"][0];
        let near = scratch.report(
            &[],
            "simulate",
            &format!("{traffic} --load {:.4}", 0.9 * row.saturation_load),
        );
        let both = |figure: &str, theirs: f64, decimals: usize| {
            format!(
                "{:.decimals$} / {theirs:.decimals$}",
                curve[figure].as_f64().expect("a number")
            )
        };
        let size = if row.k == 2 {
            format!("{}-cube", row.n)
        } else {
            format!("{0}x{0} {1}", row.k, row.topology)
        };
        let latency = near["mean_latency"]
            .as_f64()
            .map_or("saturated".into(), |cycles| format!("{cycles:.1}"));
        println!(
            "| {size} | {} × {} | {} | {} | {} | {} | {} | {latency} < {:.1} |",
            row.vcs,
            row.depth,
            row.traffic,
            both("mean_routers", row.mean_routers, 2),
            both("zero_load_latency", row.zero_load_latency, 1),
            both("saturation_load", row.saturation_load, 3),
            both("throughput", row.accepted_at_full_load, 3),
            3.0 * row.zero_load_latency,
        );
    }
}
