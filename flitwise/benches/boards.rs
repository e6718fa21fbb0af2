//! Builds self-testing meshes for each board into `build/boards/`. Prints a Markdown table of
//! their figures, and records it there. It fails if one does not fit, or misses its clock.

mod support;

use std::{env, fs, path::Path};

use support::Scratch;

/// The board, the mesh's sides, and more flags.
type Build = (&'static str, [u32; 2], &'static str);

const NARROW: &str = "--set router.data_width=8";

const BUILDS: &[Build] = &[
    ("ulx3s-85f", [4, 4], "--mhz 125"),
    ("icebreaker", [2, 2], ""),
    ("icebreaker", [4, 2], NARROW),
    ("ice40-hx8k", [3, 2], ""),
    ("ice40-hx8k", [3, 3], NARROW),
    ("tang-nano-20k", [4, 4], ""),
];

/// The largest mesh of the largest part, which takes a quarter of an hour more.
const SLOW_BUILDS: &[Build] = &[("ulx3s-85f", [6, 6], "")];

fn main() {
    let scratch = Scratch::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../build/boards");
    fs::create_dir_all(&folder).expect("a writable build folder");
    std::os::unix::fs::symlink(&folder, scratch.path("boards")).expect("a writable scratch folder");
    let mut table =
        "| board | mesh | bits | use of logic | flip-flops | MHz, run | MHz, reached |\n\
                     | --- | --- | --- | --- | --- | --- | --- |\n"
            .to_owned();
    print!("{table}");
    let slow = if env::var("LARGEST").is_ok_and(|word| word == "1") { SLOW_BUILDS } else { &[] };
    for (board, [x, y], flags) in BUILDS.iter().chain(slow) {
        scratch.describe("mesh", &format!("size = [{x}, {y}]"));
        let flags = format!("--board {board} -o boards/{board}-{x}x{y} {flags}");
        let report = scratch.report(&[], "bitstream", &flags);
        let resources =
            ["TRELLIS_COMB", "ICESTORM_LC", "LUT4"].map(|name| &report["utilization"][name]);
        let logic = resources.into_iter().find(|of| !of.is_null()).expect("a known family");
        let row = format!(
            "| `{board}` | {x}x{y} | {} | {} of {} | {} | {} | {:.0} |\n",
            report["settings"]["router.data_width"],
            logic["used"],
            logic["available"],
            report["flip_flops"],
            report["clock_mhz"].as_f64().expect("a number"),
            report["fmax_mhz"].as_f64().expect("a number"),
        );
        print!("{row}");
        table += &row;
        fs::write(folder.join("figures.md"), &table).expect("a writable build folder");
    }
}
