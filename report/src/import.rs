//! The report of `import`.

use std::fmt::{Display, Formatter, Result};

use flitwise_network::config::Settings;
use serde::Serialize;

use crate::Report;

/// A setting of another tool that flitwise cannot follow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Unmatched {
    /// Its name.
    pub setting: String,
    /// Its value.
    pub value: String,
    /// What flitwise does instead.
    pub reason: String,
}

impl Display for Unmatched {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{} = {}: {}", self.setting, self.value, self.reason)
    }
}

/// Another tool's config as ours.
#[derive(Clone, Debug, Serialize)]
pub struct Imported {
    /// The TOML, whose comments have the rest.
    pub config: String,
    /// Where it was written, if not to standard output.
    pub file: Option<String>,
    /// The flags of `simulate` that give the same traffic.
    pub flags: Vec<String>,
    /// The settings that have no equivalent.
    pub no_equivalent: Vec<Unmatched>,
    /// The config as resolved.
    pub settings: Settings,
}

impl Report for Imported {}

impl Display for Imported {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let Some(file) = &self.file else { return f.write_str(&self.config) };
        for setting in &self.no_equivalent {
            writeln!(f, "no equivalent: {setting}")?;
        }
        let file = flitwise_host::install::quoted(file.as_ref());
        writeln!(
            f,
            "wrote {file}; for the same traffic:\n  flitwise simulate {file} {}",
            self.flags.join(" ")
        )
    }
}
