//! The reports of `init` and `generate`.

use std::fmt::{Display, Formatter, Result};

use flitwise_network::{config::Settings, counted};
use serde::Serialize;

use crate::{Report, text};

/// A config that was written.
#[derive(Clone, Debug, Serialize)]
pub struct Initialised {
    /// Its path.
    pub config: String,
}

impl Report for Initialised {}

impl Display for Initialised {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(f, "wrote {}; try `flitwise analyze` or `flitwise cosim` on it", self.config)
    }
}

/// Verilog that was written.
#[derive(Clone, Debug, Serialize)]
pub struct Generated {
    /// The top module.
    pub top: String,
    /// The network in one line.
    pub network: String,
    /// Where the files are.
    pub folder: String,
    /// The Verilog files, as `files.f` lists them.
    pub files: Vec<String>,
    /// The wrapper, the header, the testbench and the data sheet.
    pub companions: Vec<String>,
    /// Files of an earlier run that this network has no use for.
    pub removed: Vec<String>,
    /// The hash of the Verilog.
    pub rtl_hash: String,
    /// The files that `--blocks` put in place of ours, or beside them.
    pub replaced_blocks: Vec<String>,
    /// The config as resolved.
    pub settings: Settings,
}

impl Report for Generated {}

impl Display for Generated {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(f, "{}: {}", self.top, self.network)?;
        let files = counted(self.files.len(), "Verilog file");
        writeln!(f, "wrote {files}, files.f and manifest.json to {}", self.folder)?;
        if !self.companions.is_empty() {
            writeln!(f, "beside them: {}", text::joined(&self.companions, ", "))?;
        }
        if !self.removed.is_empty() {
            writeln!(f, "removed from an earlier run: {}", text::shortened(&self.removed))?;
        }
        text::replaced(f, &self.replaced_blocks)?;
        text::settings(f, &self.settings)
    }
}
