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
    /// How to get it.
    pub install: &'static str,
}

/// The outside tools.
#[derive(Clone, Debug, Serialize)]
pub struct Doctor {
    /// Each tool.
    pub tools: Vec<ToolStatus>,
    /// Where builds are kept.
    pub cache: Option<String>,
}

impl Report for Doctor {}

impl Display for Doctor {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for tool in &self.tools {
            match (&tool.version, &tool.path) {
                (Some(version), Some(path)) => {
                    writeln!(f, "{:<14} {version:<8} {path}", tool.name)?
                }
                _ => {
                    writeln!(f, "{:<14} missing  needed by {}", tool.name, tool.needed_by)?;
                    for line in tool.passed_over.iter().map(String::as_str).chain([tool.install]) {
                        writeln!(f, "{:<23} {line}", "")?;
                    }
                }
            }
        }
        let cache = self.cache.as_deref().unwrap_or("none; name a folder in FLITWISE_CACHE");
        writeln!(f, "{:<23} {cache}", "build cache")
    }
}
