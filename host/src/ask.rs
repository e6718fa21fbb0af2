//! Asks a program a short question, such as its version.

use std::{
    path::Path,
    process::{Command, Stdio},
};

const EXCERPT_LINES: usize = 12;

/// What a program prints on both streams. The error says how it failed, in its own words.
pub(crate) fn ask(program: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output();
    let output = output.map_err(|error| format!("cannot be started: {error}"))?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    match output.status.success() {
        true => Ok(text),
        false => Err(format!("failed ({}):\n{}", output.status, excerpt(&text))),
    }
}

/// The lines of a tool's output from its first error on, or else its last ones.
pub(crate) fn excerpt(text: &str) -> String {
    let mut lines: Vec<_> = text.lines().collect();
    lines.dedup();
    let is_error = |line: &&str| ["%Error", "ERROR", "error:"].iter().any(|e| line.contains(e));
    let start =
        lines.iter().position(is_error).unwrap_or(lines.len().saturating_sub(EXCERPT_LINES));
    let excerpt = lines[start..].iter().take(EXCERPT_LINES).map(|line| format!("  {line}"));
    match excerpt.collect::<Vec<_>>() {
        lines if lines.is_empty() => "  (it printed nothing)".into(),
        lines => lines.join("\n"),
    }
}
