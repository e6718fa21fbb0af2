//! Runs a tool, with its output in a log.

use std::{
    ffi::OsStr,
    fs::File,
    io,
    os::unix::process::CommandExt,
    path::Path,
    process::{Command, ExitStatus, Stdio},
};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::{
    Error, IoContext, files,
    interrupt::{Running, unfinished},
    tools::Found,
};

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
        // Appending lets the tool write to the same log by name.
        let output = File::create(&log).and_then(|_| File::options().append(true).open(&log));
        let output = output.doing("write", &log)?;
        let mut command = Command::new(&self.path);
        command
            .args(arguments)
            .current_dir(folder)
            .stdin(Stdio::null())
            .stdout(output.try_clone().doing("write", &log)?)
            .stderr(output);
        let status = self.supervise(&mut command, &log).doing("run", &self.path)?;
        let text = files::read_output(&log)?;
        if status.success() {
            return Ok(text);
        }
        let mut lines: Vec<_> = text.lines().collect();
        lines.dedup();
        let is_error = |line: &&str| ["%Error", "ERROR", "error:"].iter().any(|e| line.contains(e));
        let start =
            lines.iter().position(is_error).unwrap_or(lines.len().saturating_sub(EXCERPT_LINES));
        let excerpt = lines[start..].iter().take(EXCERPT_LINES).map(|line| format!("  {line}"));
        let excerpt = match excerpt.collect::<Vec<_>>() {
            lines if lines.is_empty() => "  (it printed nothing)".into(),
            lines => lines.join("\n"),
        };
        Err(Error::ToolFailed { name: self.name, status: status.to_string(), excerpt, log })
    }

    /// Waits for the tool, and then ends whatever it started and left behind.
    fn supervise(&self, command: &mut Command, log: &Path) -> io::Result<ExitStatus> {
        end_with_this_process(command);
        let mut child = {
            let mut unfinished = unfinished();
            let child = command.process_group(0).spawn()?;
            let group = Pid::from_child(&child);
            unfinished.tools.push(Running { group, name: self.name, log: log.into() });
            child
        };
        let (group, status) = (Pid::from_child(&child), child.wait());
        let mut unfinished = unfinished();
        unfinished.tools.retain(|tool| tool.group != group);
        let _ = kill_process_group(group, Signal::KILL);
        status
    }
}

/// Covers the signals that cannot be handled, or are not.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "only the child itself can ask for this")]
fn end_with_this_process(command: &mut Command) {
    let request = || Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?);
    // SAFETY: the closure makes one system call, and allocates nothing.
    unsafe { command.pre_exec(request) };
}

#[cfg(not(target_os = "linux"))]
fn end_with_this_process(_: &mut Command) {}

/// What a program prints on both streams, if it runs and succeeds.
pub(crate) fn ask(program: &Path, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output().ok()?;
    let bytes = [output.stdout, output.stderr].concat();
    output.status.success().then(|| String::from_utf8_lossy(&bytes).into_owned())
}
