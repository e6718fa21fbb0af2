//! The reports of `doctor` and `cache`.

use std::fmt::{Display, Formatter, Result};

use flitwise_host::cache::Usage;
use flitwise_network::counted;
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
                    let state = if tool.passed_over.is_empty() { "missing" } else { "unusable" };
                    writeln!(f, "{:<19} {state:<8} needed by {}", tool.name, tool.needed_by)?;
                    for line in tool.passed_over.iter().flat_map(|reason| reason.lines()) {
                        writeln!(f, "{:<28} {line}", "")?;
                    }
                }
            }
        }
        let cache = self.cache.as_deref().unwrap_or("none; name a folder in FLITWISE_CACHE");
        writeln!(f, "{:<28} {cache}", "build cache")?;
        if !self.install.is_empty() {
            writeln!(f, "\nTo install what is missing (the packages are Debian's and Ubuntu's):")?;
        }
        for command in &self.install {
            writeln!(f, "  {command}")?;
        }
        Ok(())
    }
}

/// The build cache.
#[derive(Clone, Debug, Serialize)]
pub struct Cache {
    /// How full it is.
    #[serde(flatten)]
    pub usage: Usage,
    /// What `--clear` freed.
    pub freed_bytes: Option<u64>,
}

impl Report for Cache {}

impl Display for Cache {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let Usage { folder, entries, bytes, limit_bytes } = &self.usage;
        let mebibytes = |bytes: u64| bytes.div_ceil(1 << 20);
        if let Some(freed) = self.freed_bytes {
            writeln!(f, "freed {} MiB", mebibytes(freed))?;
        }
        let (builds, used, limit) =
            (counted(entries, "build"), mebibytes(*bytes), mebibytes(*limit_bytes));
        writeln!(f, "{}: {builds} in {used} MiB, of a limit of {limit} MiB", folder.display())
    }
}
