//! Measures each mechanism on a 4x4 mesh of 32 data bits and its router 5, and the whole of the
//! smallest network. Prints Markdown tables.

mod support;

use support::Scratch;

const LIMIT: &str = "router.max_packet_flits=4";
const ANY_ORDER: &str = "routing.in_order=false";
const ONE_WAY: &str = "topology.kind=torus topology.one_way=true router.contention=deflect";

const DESIGNS: &[(&str, &[&str])] = &[
    ("the default", &[]),
    ("`cut-through`", &["router.switching=cut-through", LIMIT]),
    ("`store-and-forward`", &["router.switching=store-and-forward", LIMIT]),
    ("`circuit`", &["router.switching=circuit"]),
    ("`round-robin`", &["router.arbiter=round-robin"]),
    ("`fixed-priority`", &["router.arbiter=fixed-priority"]),
    ("`time-slot`", &["router.arbiter=time-slot"]),
    ("`least-recent`", &["router.arbiter=least-recent"]),
    ("`first-come`", &["router.arbiter=first-come"]),
    ("`west-first`", &["routing.algorithm=west-first", ANY_ORDER]),
    ("`double-y`", &["routing.algorithm=double-y", ANY_ORDER]),
    ("`adaptive`", &["routing.algorithm=adaptive", ANY_ORDER]),
    ("`recover`, `timeout`", &["routing.deadlock=recover"]),
    ("`recover`, `fuzzy`", &["routing.deadlock=recover routing.detector=fuzzy"]),
    ("`recover`, `fuzzy-outputs`", &["routing.deadlock=recover routing.detector=fuzzy-outputs"]),
    ("a broadcast group", &["group=[{name='all'}]", LIMIT]),
    ("`drop`", &["router.contention=drop", LIMIT]),
    ("`deflect`", &["router.contention=deflect"]),
    ("`deflect`, one-way torus", &[ONE_WAY]),
];

fn main() {
    let scratch = Scratch::new();
    scratch.describe("mesh", "size = [4, 4]");
    let figure = |report: &serde_json::Value, name: &str| report[name].as_f64().expect("a number");
    let measure = |settings: &[&str], part: &str| {
        let settings = settings
            .iter()
            .flat_map(|line| line.split(' '))
            .map(|assignment| format!(" --set {assignment}"));
        let settings = String::from_iter(settings);
        let area = scratch.report(&[], "synth", &format!("--family ecp5 {part} {settings}"));
        let run = |load| {
            scratch.report(&[], "simulate", &format!("--load {load} --cycles 100000 {settings}"))
        };
        let [luts, flip_flops, mhz] =
            ["luts", "flip_flops", "fmax_mhz"].map(|name| figure(&area, name));
        let analysis = scratch.report(&[], "analyze", &format!("--traffic uniform {settings}"));
        let [vcs, depth, idle] = ["virtual_channels", "buffer_depth", "zero_load_latency"]
            .map(|name| figure(&analysis, name));
        let throughput = figure(&run(1.0), "accepted_load");
        let cells = format!(
            "{vcs} x {depth} | {luts} | {flip_flops} | {mhz:.0} | {idle:.1} | {throughput:.3}"
        );
        (cells, throughput * 16.0 * 32.0 * mhz / luts)
    };
    println!("| | VCs x depth | LUTs | flip-flops | MHz | idle latency | throughput |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (name, settings) in DESIGNS {
        println!("| {name} | {} |", measure(settings, "--router 5").0);
    }
    let (cells, per_lut) = measure(&[ONE_WAY], "");
    println!("| all 16 of those | {cells} |\n\nThe last row has {per_lut:.1} Mbit/s per LUT.");
}
