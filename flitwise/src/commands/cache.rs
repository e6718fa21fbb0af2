use flitwise_host::cache;
use flitwise_report as report;

use crate::Error;

/// Show where builds are kept and how much room they take, or delete them
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Cache {
    /// Delete every build that no run is using
    #[arg(long)]
    pub clear: bool,
}

impl Cache {
    /// Runs the command.
    pub fn run(&self) -> Result<report::Cache, Error> {
        let before = cache::usage()?;
        if !self.clear {
            return Ok(report::Cache { usage: before, freed_bytes: None });
        }
        cache::clear()?;
        let usage = cache::usage()?;
        Ok(report::Cache { freed_bytes: Some(before.bytes.saturating_sub(usage.bytes)), usage })
    }
}
