//! Measures a 4x4 mesh of 32 data bits and its router 5. Prints a Markdown table, and fails if a
//! target is missed.

mod support;

use std::process::ExitCode;

use support::Scratch;

/// The most LUTs and flip-flops, the least MHz, and the least throughput.
type Target = Option<(f64, f64, f64)>;

/// What the default mesh must give, in Mbit/s.
const LEAST_PER_LUT: f64 = 6.0;

const ROUTER: &str = "--router 5";
const TWO_VCS: &str = "--set router.virtual_channels=2";
const SHALLOW: &str = "--set router.arbiter=round-robin --set router.buffer_depth=4";
const DEPTH_256: &str = "--set router.buffer_depth=256";
const DEPTH_512: &str = "--set router.buffer_depth=512";
const REGISTERS: &str = "--set router.buffer_memory=registers";

const DESIGNS: &[(&str, &str, &str, &str, Target)] = &[
    ("router, 1 VC", "ecp5", ROUTER, "", Some((880.0, 180.0, 0.0))),
    ("router, 1 VC, round-robin, depth 4", "ecp5", ROUTER, SHALLOW, Some((850.0, 180.0, 0.0))),
    ("router, 2 VCs", "ecp5", ROUTER, TWO_VCS, Some((1350.0, 135.0, 0.55))),
    ("router, 1 VC, registers", "ecp5", ROUTER, REGISTERS, None),
    ("router, 1 VC, depth 512", "ecp5", ROUTER, DEPTH_512, None),
    ("router, 1 VC", "ice40", ROUTER, "", Some((1136.0, 0.0, 0.0))),
    ("router, 2 VCs", "ice40", ROUTER, TWO_VCS, None),
    ("router, 1 VC, depth 256", "ice40", ROUTER, DEPTH_256, None),
    ("router, 1 VC", "gowin", ROUTER, "", None),
    ("router, 1 VC", "xilinx", ROUTER, "", None),
    ("mesh, 1 VC", "ecp5", "", "", Some((10_800.0, 155.0, 0.48))),
    ("mesh, 2 VCs", "ecp5", "", TWO_VCS, None),
];

fn main() -> ExitCode {
    let scratch = Scratch::new();
    scratch.describe("mesh", "size = [4, 4]");
    let mut status = ExitCode::SUCCESS;
    println!(
        "| | family | LUTs | flip-flops | logic cells | block RAMs | MHz | throughput | Mbit/s per LUT |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- | --- | --- |");
    for &(name, family, part, settings, target) in DESIGNS {
        let area = scratch.report(&[], "synth", &format!("--family {family} {part} {settings}"));
        let flags = format!("--load 1 --cycles 100000 --set router.fpga={family} {settings}");
        let run = scratch.report(&[], "simulate", &flags);
        let [luts, flip_flops, throughput] =
            [&area["luts"], &area["flip_flops"], &run["accepted_load"]]
                .map(|figure| figure.as_f64().expect("a number"));
        let mhz = area["fmax_mhz"].as_f64().unwrap_or(0.0);
        let per_lut = throughput * 16.0 * 32.0 * mhz / luts;
        if part.is_empty() && settings.is_empty() && per_lut < LEAST_PER_LUT {
            eprintln!("{name} misses {LEAST_PER_LUT} Mbit/s per LUT");
            status = ExitCode::FAILURE;
        }
        let per_lut = if part == ROUTER { String::new() } else { format!("{per_lut:.2}") };
        let whole = |figure: &str| {
            area[figure].as_f64().map_or(String::new(), |number| format!("{number:.0}"))
        };
        let figures =
            ["luts", "flip_flops", "logic_cells", "block_rams", "fmax_mhz"].map(whole).join(" | ");
        println!("| {name} | {family} | {figures} | {throughput:.3} | {per_lut} |");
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
