//! Runs Yosys through the cache, and reads what it made.

use std::collections::{BTreeMap, HashSet};

use flitwise_generator::{File, Verilog};
use flitwise_host::{
    Progress,
    cache::{self, Entry},
    files,
    tools::Found,
};
use serde::{Deserialize, Serialize};

use crate::{Error, Family, Part};

pub(crate) const SCRIPT: &str = "synthesize.ys";
pub(crate) const LOG: &str = "yosys.log";
pub(crate) const NETLIST: &str = "netlist.json";
pub(crate) const STATISTICS: &str = "cells.json";

/// What some logic takes of a part.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Area {
    /// LUTs, those of LUT RAM and carry chains included.
    pub luts: u64,
    /// Flip-flops.
    pub flip_flops: u64,
    /// Block RAMs.
    pub block_rams: u64,
}

#[derive(Deserialize)]
pub(crate) struct Statistics {
    pub modules: BTreeMap<String, Cells>,
    pub design: Cells,
}

#[derive(Deserialize)]
pub(crate) struct Cells {
    pub num_cells_by_type: BTreeMap<String, u64>,
}

impl Cells {
    pub fn area(&self, family: &Family) -> Area {
        let count = |start: &&str| -> u64 {
            let cells = self.num_cells_by_type.iter().filter(|(cell, _)| cell.starts_with(start));
            cells.map(|(_, count)| count).sum()
        };
        Area {
            luts: family.luts.iter().map(|(cell, luts)| count(cell) * luts).sum(),
            flip_flops: family.flip_flops.iter().map(count).sum(),
            block_rams: family.block_rams.iter().map(count).sum(),
        }
    }
}

/// A mapped design in the cache.
pub(crate) struct Netlist {
    pub entry: Entry,
    pub top: String,
    pub area: Area,
}

impl Netlist {
    /// The warnings in the log, each once. ABC's own say nothing about the design.
    pub fn warnings(&self) -> Result<Vec<String>, Error> {
        let log = files::read_output(&self.entry.path.join(LOG))?;
        let mut seen = HashSet::new();
        let warnings =
            log.lines().filter(|line| line.contains("Warning: ") && !line.starts_with("ABC"));
        Ok(warnings.filter(|line| seen.insert(*line)).map(String::from).collect())
    }
}

/// Whether a design's ports are a board's pins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Alone,
    OnBoard,
}

/// The script that maps a design to one flat netlist.
pub(crate) fn script(design: &Verilog, part: &Part, setting: Setting) -> String {
    let [flags, more] = if setting == Setting::OnBoard { part.family.on_board } else { ["", ""] };
    format!(
        "{}{}{flags} -top {}\nsetattr -unset keep_hierarchy\nsetattr -mod -unset keep_hierarchy\n\
         flatten\n{more}tee -q -o {STATISTICS} stat -json\nwrite_json {NETLIST}\n",
        design.yosys_reads(""),
        part.synthesis,
        design.top
    )
}

/// Runs a script beside `inputs`, and gives the entry of the cache that it ran in.
pub(crate) fn run(
    yosys: &Found,
    inputs: &[File],
    script: &str,
    label: &str,
) -> Result<Entry, Error> {
    let identity = yosys.identity();
    let contents = inputs.iter().flat_map(|file| [&*file.name, &file.text]);
    let ingredients = Vec::from_iter([&identity, script].into_iter().chain(contents));
    let entry = cache::entry("yosys", &ingredients, |folder| {
        let _progress = Progress::step(format!("{label} with Yosys"));
        for file in inputs {
            files::write(&folder.join(&file.name), &file.text)?;
        }
        files::write(&folder.join(SCRIPT), script)?;
        // The WebAssembly build prints nothing once it has run ABC, errors included.
        yosys.run(folder, LOG, ["-qq", "-L", LOG, "-s", SCRIPT]).map(drop)
    })?;
    Ok(entry)
}

pub(crate) fn synthesize(
    design: &Verilog,
    part: &Part,
    setting: Setting,
    yosys: &Found,
    label: &str,
) -> Result<Netlist, Error> {
    let entry = run(yosys, &design.files, &script(design, part, setting), label)?;
    let statistics: Statistics = files::read_json(&entry.path.join(STATISTICS))?;
    Ok(Netlist { entry, top: design.top.clone(), area: statistics.design.area(part.family) })
}
