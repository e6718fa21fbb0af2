use flitwise_host::{
    cache, install,
    tools::{self, Tool},
};
use flitwise_report::{self as report, ToolStatus};
use rayon::prelude::*;

use crate::Error;

/// Show which outside tools were found, and the commands that install the rest
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Doctor {}

impl Doctor {
    /// Runs the command. A missing tool is a finding, not an error.
    pub fn run(&self) -> Result<report::Doctor, Error> {
        let status = |&tool: &&Tool| {
            let (found, passed_over) = tool.search();
            ToolStatus {
                name: tool.name,
                needed_by: tool.needed_by,
                found: found.is_some(),
                path: found.as_ref().map(|found| found.path.display().to_string()),
                version: found.and_then(|found| found.version),
                passed_over,
                install: install::commands(&[tool]).join(" && "),
            }
        };
        let statuses: Vec<_> = tools::ALL.par_iter().map(status).collect();
        let missing = tools::ALL.iter().zip(&statuses).filter(|(_, status)| !status.found);
        Ok(report::Doctor {
            install: install::commands(&Vec::from_iter(missing.map(|(tool, _)| *tool))),
            tools: statuses,
            cache: cache::root().ok().map(|root| root.display().to_string()),
        })
    }
}
