//! Maps a design to a family's cells with Yosys.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use flitwise_generator::Verilog;
use flitwise_host::{Progress, cache, files, tools::Found};
use serde::{Deserialize, de::DeserializeOwned};

use crate::{Error, Family};

/// A mapped design in the cache.
pub(crate) struct Netlist {
    pub path: PathBuf,
    pub top: String,
    cells: BTreeMap<String, u64>,
}

impl Netlist {
    /// The cells whose type starts with `prefix`.
    pub fn count(&self, prefix: &str) -> u64 {
        self.cells.iter().filter(|(cell, _)| cell.starts_with(prefix)).map(|(_, count)| count).sum()
    }
}

#[derive(Deserialize)]
struct Statistics {
    design: DesignStatistics,
}

#[derive(Deserialize)]
struct DesignStatistics {
    num_cells_by_type: BTreeMap<String, u64>,
}

pub(crate) fn synthesize(
    design: &Verilog,
    family: &Family,
    yosys: &Found,
) -> Result<Netlist, Error> {
    let sources: Vec<_> = design.sources().collect();
    let script = format!(
        "read_verilog {}\n{} -top {}\ntee -q -o cells.json stat -json\nwrite_json netlist.json\n",
        sources.join(" "),
        family.synthesis,
        design.top
    );
    let entry = cache::entry("yosys", &[&yosys.identity(), &script, &design.hash()], |folder| {
        let _progress = Progress::step(format!("synthesizing {} with Yosys", design.top));
        for file in &design.files {
            files::write(&folder.join(&file.name), &file.text)?;
        }
        files::write(&folder.join("synthesize.ys"), &script)?;
        yosys.run(folder, "yosys.log", ["-s", "synthesize.ys"]).map(drop)
    })?;
    let statistics: Statistics = read_json(yosys.name, &entry.path.join("cells.json"))?;
    let cells = statistics.design.num_cells_by_type;
    Ok(Netlist { path: entry.path.join("netlist.json"), top: design.top.clone(), cells })
}

/// Reads a JSON file that a tool wrote.
pub(crate) fn read_json<T: DeserializeOwned>(tool: &'static str, path: &Path) -> Result<T, Error> {
    serde_json::from_str(&files::read_text(path, u32::MAX.into())?)
        .map_err(|error| Error::Unreadable { tool, cause: error.to_string() })
}
