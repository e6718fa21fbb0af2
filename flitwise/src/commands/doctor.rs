use flitwise_host::{
    cache,
    tools::{self, Tool},
};
use flitwise_report::{self as report, ToolStatus};

use crate::Error;

/// Show which outside tools were found, and how to get the rest
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Doctor {}

impl Doctor {
    /// Runs the command. A missing tool is a finding, not an error.
    pub fn run(&self) -> Result<report::Doctor, Error> {
        let status = |tool: &&Tool| {
            let (found, passed_over) = tool.search();
            ToolStatus {
                name: tool.name,
                needed_by: tool.needed_by,
                found: found.is_some(),
                path: found.as_ref().map(|found| found.path.display().to_string()),
                version: found.map(|found| found.version),
                passed_over,
                install: tool.install,
            }
        };
        Ok(report::Doctor {
            tools: tools::ALL.iter().map(status).collect(),
            cache: cache::root().ok().map(|root| root.display().to_string()),
        })
    }
}
