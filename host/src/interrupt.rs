//! What must not outlive the process: drafts of files, and running tools.

use std::{
    fs,
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
use signal_hook::{
    consts::{SIGINT, SIGTERM, SIGTSTP},
    iterator::Signals,
    low_level::emulate_default_handler,
};

use crate::ask::ask;

/// How long a tool gets to delete its own temporary files.
const GRACE: Duration = Duration::from_millis(500);

/// A tool, which leads a process group with all that it starts.
pub(crate) struct Running {
    pub group: Pid,
    pub name: &'static str,
    pub log: PathBuf,
    /// A program with its argument, which takes back what the tool began elsewhere.
    pub undo: Option<(PathBuf, String)>,
}

pub(crate) struct Unfinished {
    /// Every draft that was made. The name of one that was moved into place no longer exists.
    pub drafts: Vec<PathBuf>,
    pub tools: Vec<Running>,
}

static UNFINISHED: Mutex<Unfinished> =
    Mutex::new(Unfinished { drafts: Vec::new(), tools: Vec::new() });

/// An interrupt holds this to the end, so nothing new starts and no tool's death is reported.
pub(crate) fn unfinished() -> MutexGuard<'static, Unfinished> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Unfinished {
    fn signal_tools(&self, signal: Signal) {
        for tool in &self.tools {
            _ = kill_process_group(tool.group, signal);
        }
    }

    fn abandon(&self) -> String {
        for path in &self.drafts {
            drop(fs::remove_file(path));
        }
        self.signal_tools(Signal::INT);
        let start = Instant::now();
        let is_alive = |tool: &Running| test_kill_process_group(tool.group).is_ok();
        while self.tools.iter().any(is_alive) && start.elapsed() < GRACE {
            thread::sleep(GRACE / 50);
        }
        self.signal_tools(Signal::KILL);
        for (program, argument) in self.tools.iter().filter_map(|tool| tool.undo.as_ref()) {
            let _ = ask(program, &[argument]);
        }
        let note = |tool: &Running| {
            format!("\nnote: {} was stopped; its log is `{}`", tool.name, tool.log.display())
        };
        "interrupted".to_owned() + &self.tools.iter().map(note).collect::<String>()
    }
}

/// Has Ctrl-C, and a request to terminate, stop the tools, delete the drafts and give `tell` a
/// message, before they end the process. Ctrl-Z suspends the tools too.
pub fn on_interrupt(tell: impl Fn(&str) + Send + 'static) {
    // Without a handler the signals still end the process, so a failure here loses nothing.
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM, SIGTSTP]) else { return };
    thread::spawn(move || {
        for signal in &mut signals {
            let unfinished = unfinished();
            match signal {
                SIGTSTP => unfinished.signal_tools(Signal::STOP),
                _ => tell(&unfinished.abandon()),
            }
            let _ = emulate_default_handler(signal);
            unfinished.signal_tools(Signal::CONT);
        }
    });
}
