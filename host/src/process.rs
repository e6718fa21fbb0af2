//! Runs a tool, with its output in a log.

use std::{
    env,
    ffi::OsStr,
    fs::File,
    io,
    os::unix::process::{CommandExt, ExitStatusExt},
    path::{Path, PathBuf},
    process::{Command, ExitStatus, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::{
    Error, IoContext,
    ask::excerpt,
    files,
    interrupt::{Running, unfinished},
    tools::Found,
};

/// How a tool is run, beyond its arguments.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms<'a> {
    /// When it is ended, with all that it started.
    pub time_limit: Option<Duration>,
    /// A tool that it looks for on the PATH.
    pub helper: Option<&'a Found>,
    /// A command that undoes what it began elsewhere, to be run if flitwise is interrupted.
    pub undo: Option<(&'a Found, &'a str)>,
}

/// A tool that has ended, well or not.
#[derive(Clone, Debug)]
pub struct Ended {
    /// None if it reached its time limit.
    pub status: Option<ExitStatus>,
    /// What it printed.
    pub text: String,
    name: &'static str,
    log: PathBuf,
}

impl Ended {
    /// What it printed, if it succeeded.
    pub fn success(self) -> Result<String, Error> {
        if self.status.is_some_and(|status| status.success()) {
            return Ok(self.text);
        }
        let status = self.status.map_or("time limit".into(), |status| status.to_string());
        Err(Error::ToolFailed { name: self.name, status, excerpt: self.excerpt(), log: self.log })
    }

    /// Whether a user, a scheduler or a lack of memory ended it, and no fault of its own.
    pub fn was_ended_from_outside(&self) -> bool {
        let signal = self.status.and_then(|status| status.signal());
        [Signal::HUP, Signal::INT, Signal::KILL, Signal::TERM]
            .iter()
            .any(|ending| Some(ending.as_raw()) == signal)
    }

    /// The lines from its first error on, or else its last ones.
    pub fn excerpt(&self) -> String {
        excerpt(&self.text)
    }
}

impl Found {
    /// Runs the tool in `folder`, and returns what it printed, which is also kept there in `log`.
    /// No shell sees the arguments.
    pub fn run<A: AsRef<OsStr>>(
        &self,
        folder: &Path,
        log: &str,
        arguments: impl IntoIterator<Item = A>,
    ) -> Result<String, Error> {
        self.attempt(folder, log, arguments, Terms::default())?.success()
    }

    /// The same, for a tool whose failure is an answer.
    pub fn attempt<A: AsRef<OsStr>>(
        &self,
        folder: &Path,
        log: &str,
        arguments: impl IntoIterator<Item = A>,
        terms: Terms,
    ) -> Result<Ended, Error> {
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
        if let Some(home) = terms.helper.and_then(|helper| helper.path.parent()) {
            let rest = env::var_os("PATH").unwrap_or_default();
            command.env("PATH", [home.as_os_str(), &rest].join(OsStr::new(":")));
        }
        let status = self.supervise(&mut command, &log, terms).doing("run", &self.path)?;
        Ok(Ended { status, text: files::read_output(&log)?, name: self.name, log })
    }

    /// Waits for the tool, and then ends whatever it started and left behind.
    fn supervise(
        &self,
        command: &mut Command,
        log: &Path,
        terms: Terms,
    ) -> io::Result<Option<ExitStatus>> {
        end_with_this_process(command);
        let mut child = {
            let mut unfinished = unfinished();
            let child = command.process_group(0).spawn()?;
            let group = Pid::from_child(&child);
            let undo = terms.undo.map(|(tool, argument)| (tool.path.clone(), argument.into()));
            unfinished.tools.push(Running { group, name: self.name, log: log.into(), undo });
            child
        };
        let group = Pid::from_child(&child);
        let (running, ended) = mpsc::channel::<()>();
        let watchdog = terms.time_limit.map(|limit| {
            thread::spawn(move || {
                ended.recv_timeout(limit) == Err(RecvTimeoutError::Timeout)
                    && kill_process_group(group, Signal::KILL).is_ok()
            })
        });
        let status = child.wait();
        drop(running);
        let was_ended = watchdog.is_some_and(|watchdog| watchdog.join().unwrap_or(false));
        let mut unfinished = unfinished();
        unfinished.tools.retain(|tool| tool.group != group);
        let _ = kill_process_group(group, Signal::KILL);
        status.map(|status| (!was_ended).then_some(status))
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
