//! Measures a 4x4 mesh of 32 data bits and its router 5. Prints a Markdown table, and fails if a
//! target is missed.

mod support;

use std::process::ExitCode;

use support::Scratch;

/// The most LUTs and flip-flops, the least MHz, and the least throughput.
type Target = Option<(f64, f64, f64)>;

const ROUTER: &str = "--router 5";
const TWO_VCS: &str = "--set router.virtual_channels=2";
const DEPTH_8: &str = "--set router.buffer_depth=8";
const DEPTH_16: &str = "--set router.buffer_depth=16";

const DESIGNS: &[(&str, &str, &str, &str, Target)] = &[
    ("router, 1 VC", "ecp5", ROUTER, "", Some((850.0, 180.0, 0.0))),
    ("router, 2 VCs", "ecp5", ROUTER, TWO_VCS, Some((1350.0, 135.0, 0.55))),
    ("router, 1 VC", "ice40", ROUTER, "", None),
    ("router, 2 VCs", "ice40", ROUTER, TWO_VCS, None),
    ("mesh, 1 VC", "ecp5", "", "", Some((10_800.0, 155.0, 0.48))),
    ("mesh, 1 VC, depth 8", "ecp5", "", DEPTH_8, None),
    ("mesh, 1 VC, depth 16", "ecp5", "", DEPTH_16, None),
    ("mesh, 2 VCs", "ecp5", "", TWO_VCS, None),
];

fn main() -> ExitCode {
    let scratch = Scratch::new();
    scratch.describe("mesh", "size = [4, 4]");
    let mut status = ExitCode::SUCCESS;
    println!("| | family | LUTs | flip-flops | MHz | throughput | Mbit/s per LUT |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for &(name, family, part, settings, target) in DESIGNS {
        let area = scratch.report(&[], "synth", &format!("--family {family} {part} {settings}"));
        let run = scratch.report(&[], "simulate", &format!("--load 1 --cycles 100000 {settings}"));
        let [luts, flip_flops, mhz, throughput] =
            [&area["luts"], &area["flip_flops"], &area["fmax_mhz"], &run["accepted_load"]]
                .map(|figure| figure.as_f64().expect("a number"));
        let per_lut = match part {
            ROUTER => String::new(),
            _ => format!("{:.2}", throughput * 16.0 * 32.0 * mhz / luts),
        };
        println!(
            "| {name} | {family} | {luts} | {flip_flops} | {mhz:.0} | {throughput:.3} | {per_lut} |"
        );
        if let Some((cells, least_mhz, least_throughput)) = target
            && (luts.max(flip_flops) > cells || mhz < least_mhz || throughput < least_throughput)
        {
            eprintln!(
                "{name} misses {cells} cells, {least_mhz} MHz or a throughput of {least_throughput}"
            );
            status = ExitCode::FAILURE;
        }
    }
    status
}
