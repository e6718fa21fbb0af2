//! The report of `doctor`.

use std::fmt::{Display, Formatter, Result};

use serde::Serialize;

use crate::Report;

/// Whether one outside tool is there.
#[derive(Clone, Debug, Serialize)]
pub struct ToolStatus {
    /// The tool.
    pub name: &'static str,
    /// What needs it.
    pub needed_by: &'static str,
    /// Whether one that is new enough was found.
    pub found: bool,
    /// Its version.
    pub version: Option<String>,
    /// Its program.
    pub path: Option<String>,
    /// Programs that would not do, each with the reason.
    pub passed_over: Vec<String>,
    /// The shell command that installs it.
    pub install: String,
}

/// The outside tools.
#[derive(Clone, Debug, Serialize)]
pub struct Doctor {
    /// Each tool.
    pub tools: Vec<ToolStatus>,
    /// The shell commands that install all that are missing.
    pub install: Vec<String>,
    /// Where builds are kept.
    pub cache: Option<String>,
}

impl Report for Doctor {}

impl Display for Doctor {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for tool in &self.tools {
            let version = tool.version.as_deref().unwrap_or("found");
            match &tool.path {
                Some(path) => writeln!(f, "{:<19} {version:<8} {path}", tool.name)?,
                None => {
                    writeln!(f, "{:<19} missing  needed by {}", tool.name, tool.needed_by)?;
                    tool.passed_over
                        .iter()
                        .try_for_each(|line| writeln!(f, "{:<28} {line}", ""))?;
                }
            }
        }
        let cache = self.cache.as_deref().unwrap_or("none; name a folder in FLITWISE_CACHE");
        writeln!(f, "{:<28} {cache}", "build cache")?;
        if !self.install.is_empty() {
            writeln!(f, "\nTo install what is missing (the packages are Debian's and Ubuntu's):")?;
        }
        self.install.iter().try_for_each(|command| writeln!(f, "  {command}"))
    }
}
