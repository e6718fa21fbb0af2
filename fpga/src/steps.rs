//! The steps from a netlist to a board's bitstream, each through the cache.

use std::{fs, path::Path};

use flitwise_host::{
    IoContext, Progress,
    cache::{self, Entry},
    files,
    tools::Found,
};
use flitwise_network::Network;

use crate::{
    Board, Effort, Error,
    nextpnr::{self, Placer, Report, hundredths},
    wrapper::Wrapper,
    yosys::{self, Netlist, Setting},
};

pub(crate) fn routing_arguments(board: &Board, tool: &Found, mhz: f64, seed: u32) -> Vec<String> {
    let (mhz, seed) = (mhz.to_string(), seed.to_string());
    let placing = ["--freq", &mhz, "--seed", &seed].into_iter().chain(board.part.flow().routed);
    // A network has many flip-flops with different resets, for which the default placer is slow
    // to find legal places on an ECP5, and finds poor ones.
    let is_static = board.part.family.name == "ecp5" && tool.is_at_least("0.8");
    let placer = if is_static { vec!["--placer", "static"] } else { Vec::new() };
    placing.chain(placer).map(String::from).collect()
}

pub(crate) fn packer_arguments(board: &Board, bitstream: &str) -> Vec<String> {
    board.part.packer_arguments.join(&bitstream.to_owned())
}

fn copy(name: &str, from: &Path, to: &Path) -> Result<(), Error> {
    Ok(fs::copy(from.join(name), to.join(name)).map(drop).doing("copy", &from.join(name))?)
}

pub(crate) fn placer_arguments(board: &Board, more: &[String]) -> Vec<String> {
    let files = ["--json", yosys::NETLIST].into_iter().chain(board.part.flow().pin_arguments);
    [&board.part.placer_arguments, &Vec::from_iter(files.map(String::from)), more].concat()
}

/// Runs nextpnr with the board's pins, and gives its results.
pub(crate) fn place(
    board: &Board,
    placer: Placer,
    netlist: &Netlist,
    more: &[String],
    label: &str,
) -> Result<Entry, Error> {
    let (tool, arguments) = (placer.tool, placer_arguments(board, more));
    let source = netlist.entry.path.to_string_lossy();
    let ingredients = [&tool.identity(), &*source, &arguments.join(" "), &board.pins.text];
    let entry = cache::entry("nextpnr", &ingredients, |folder| {
        copy(yosys::NETLIST, &netlist.entry.path, folder)?;
        files::write(&folder.join(&board.pins.name), &board.pins.text)?;
        nextpnr::run(
            placer,
            &board.part,
            folder,
            &arguments,
            &format!("{label} with {}", tool.name),
        )
    });
    entry.map_err(|error| blame_pins(error, board))
}

/// Points at the board where nextpnr's complaint is about pins or the package.
fn blame_pins(error: Error, board: &Board) -> Error {
    let is_about_pins = |excerpt: &str| {
        let words = [
            "pin",
            "constrain",
            "package",
            "device",
            "pcf",
            "lpf",
            "cst",
            "$sb_io",
            "$tr_io",
            "already taken",
        ];
        excerpt.contains("ERROR") && words.iter().any(|word| excerpt.to_lowercase().contains(word))
    };
    match error {
        Error::Host(flitwise_host::Error::ToolFailed { excerpt, log, .. })
            if is_about_pins(&excerpt) =>
        {
            Error::Pins {
                pins: board.pins_origin.clone(),
                part: board.part.name.clone(),
                excerpt,
                log,
            }
        }
        other => other,
    }
}

/// Packs what nextpnr left in `placed` into the file `bitstream`.
pub(crate) fn pack(
    board: &Board,
    packer: &Found,
    placed: &Path,
    bitstream: &str,
) -> Result<Entry, Error> {
    let arguments = packer_arguments(board, bitstream);
    let ingredients = [&packer.identity(), &*placed.to_string_lossy(), &arguments.join(" ")];
    cache::entry("pack", &ingredients, |folder| {
        let _progress = Progress::step(format!("packing with {}", packer.name));
        copy(board.part.flow().routed[1], placed, folder)?;
        packer.run(folder, "pack.log", &arguments)?;
        if folder.join(bitstream).metadata().is_ok_and(|file| file.len() > 0) {
            return Ok(());
        }
        let cause = format!("no bitstream; the log is `{}`", folder.join("pack.log").display());
        Err(Error::Unreadable { tool: packer.name, cause })
    })
}

/// Builds a wrapper that has no design in it, and gives the report of the empty part.
pub(crate) fn try_board(
    wrapper: &Wrapper,
    network: &Network,
    [yosys, tool, _]: &[Found; 3],
) -> Result<Report, Error> {
    let (board, design) = (wrapper.board, wrapper.around(network, Vec::new()));
    let mhz = board.design_mhz(wrapper.pll.map(|pll| pll.mhz));
    let netlist =
        yosys::synthesize(&design, &board.part, Setting::OnBoard, yosys, "trying the board")?;
    let arguments = ["--freq".into(), mhz.to_string()];
    let placer = Placer { tool, time_limit: Effort::TIME_LIMIT };
    let placed = place(board, placer, &netlist, &arguments, "trying the pins").map_err(
        |error| match error {
            Error::Pins { excerpt, .. }
            | Error::Host(flitwise_host::Error::ToolFailed { excerpt, .. })
                if excerpt.contains("PLL") =>
            {
                let cause = "this part has no PLL, or the board's `clock_is_pll_pad` is wrong";
                Error::Clock { mhz, cause: format!("{cause}. nextpnr says:\n{excerpt}") }
            }
            other => other,
        },
    )?;
    // A frequency in the pin file overrides ours, so the design would be timed for another clock.
    let report = Report::read(&placed.path)?;
    match report.worst_clock() {
        Some((_, clock)) if (clock.constraint / mhz - 1.0).abs() > 0.005 => {
            Err(Error::TwoFrequencies {
                pins: board.pins_origin.clone(),
                constrained: hundredths(clock.constraint),
                described: hundredths(mhz),
            })
        }
        _ => Ok(report),
    }
}
