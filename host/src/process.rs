//! Runs a tool, with its output in a log.

use std::{
    ffi::OsStr,
    fs::File,
    path::Path,
    process::{Command, Stdio},
};

use crate::{Error, IoContext, files, tools::Found};

const EXCERPT_LINES: usize = 12;

impl Found {
    /// Runs the tool in `folder`, and returns what it printed, which is also kept there in `log`.
    /// No shell sees the arguments.
    pub fn run<A: AsRef<OsStr>>(
        &self,
        folder: &Path,
        log: &str,
        arguments: impl IntoIterator<Item = A>,
    ) -> Result<String, Error> {
        let log = folder.join(log);
        let output = File::create(&log).doing("write", &log)?;
        let status = Command::new(&self.path)
            .args(arguments)
            .current_dir(folder)
            .stdin(Stdio::null())
            .stdout(output.try_clone().doing("write", &log)?)
            .stderr(output)
            .status()
            .doing("run", &self.path)?;
        let text = files::read_text(&log, u32::MAX.into())?;
        if status.success() {
            return Ok(text);
        }
        let lines: Vec<_> = text.lines().collect();
        let is_error = |line: &&str| ["%Error", "ERROR", "error:"].iter().any(|e| line.contains(e));
        let start =
            lines.iter().position(is_error).unwrap_or(lines.len().saturating_sub(EXCERPT_LINES));
        let excerpt = lines[start..].iter().take(EXCERPT_LINES).map(|line| format!("  {line}"));
        let excerpt = excerpt.collect::<Vec<_>>().join("\n");
        Err(Error::ToolFailed { name: self.name, status: status.to_string(), excerpt, log })
    }
}

/// What a program prints on both streams, if it runs and succeeds.
pub(crate) fn ask(program: &Path, flag: &str) -> Option<String> {
    let output = Command::new(program).arg(flag).stdin(Stdio::null()).output().ok()?;
    let bytes = [output.stdout, output.stderr].concat();
    output.status.success().then(|| String::from_utf8_lossy(&bytes).into_owned())
}
