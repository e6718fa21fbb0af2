//! Tells the user, on standard error, that long work is going on.

use std::{
    io::{Write, stderr},
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};

const LINE_EVERY: Duration = Duration::from_secs(5);

/// The [`Progress::leading`] that are alive.
static LEADERS: AtomicUsize = AtomicUsize::new(0);

#[derive(PartialEq, Eq)]
enum Role {
    Plain,
    Leading,
    Silent,
}

/// A live line on a terminal; elsewhere, a plain line now and then.
pub struct Progress {
    bar: ProgressBar,
    last_line: Mutex<Instant>,
    role: Role,
}

impl Progress {
    /// Work that is known to take a while, and is announced at once.
    pub fn step(label: impl Into<String>) -> Self {
        let progress = Progress::new(label.into(), None, "{spinner} {msg} ({elapsed})");
        if progress.prints_lines() {
            let _ = writeln!(stderr(), "{}", progress.bar.message());
        }
        progress.bar.enable_steady_tick(Duration::from_millis(200));
        progress
    }

    /// Does work that is nearly always over at once, and announces it if it is not.
    pub fn if_slow<T>(label: String, work: impl FnOnce() -> T) -> T {
        let (_working, done) = mpsc::channel::<()>();
        thread::spawn(move || {
            if done.recv_timeout(LINE_EVERY) == Err(RecvTimeoutError::Timeout) {
                let _progress = Progress::step(label);
                let _ = done.recv();
            }
        });
        work()
    }

    /// Does long work. Once a second, `stage` is asked how far it has come.
    pub fn following<T>(
        label: &str,
        mut stage: impl FnMut() -> Option<String> + Send,
        work: impl FnOnce() -> T,
    ) -> T {
        let (progress, (working, done)) = (Progress::step(label), mpsc::channel::<()>());
        thread::scope(|scope| {
            scope.spawn(move || {
                while done.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                    let message = stage().map_or(label.into(), |stage| format!("{label}: {stage}"));
                    progress.bar.set_message(message.clone());
                    let seconds = progress.bar.elapsed().as_secs();
                    progress.now_and_then(|| format!("{message} ({seconds} s)"));
                }
            });
            let _working = working;
            work()
        })
    }

    /// Work that is counted towards `total`, and may well be over at once.
    pub fn counted(label: impl Into<String>, total: u64) -> Self {
        Progress::new(label.into(), Some(total), "{msg} {pos}/{len} {wide_bar} ({elapsed})")
    }

    /// The same for work of many parts, whose own progress is then not shown.
    pub fn leading(label: impl Into<String>, total: u64) -> Self {
        let mut progress = Progress::counted(label, total);
        LEADERS.fetch_add(1, Relaxed);
        progress.role = Role::Leading;
        progress.bar.enable_steady_tick(Duration::from_millis(500));
        progress
    }

    fn prints_lines(&self) -> bool {
        self.bar.is_hidden() && self.role != Role::Silent
    }

    /// Prints a line that stays.
    pub fn note(&self, line: &str) {
        self.bar.suspend(|| _ = writeln!(stderr(), "{line}"));
    }

    fn new(label: String, total: Option<u64>, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates are fixed");
        let (bar, role) = match LEADERS.load(Relaxed) {
            0 => (total.map_or_else(ProgressBar::no_length, ProgressBar::new), Role::Plain),
            _ => (ProgressBar::hidden(), Role::Silent),
        };
        let bar = bar.with_style(style).with_message(label);
        Progress { bar, last_line: Mutex::new(Instant::now()), role }
    }

    /// Notes that `more` of the total is done.
    pub fn advance(&self, more: u64) {
        self.bar.inc(more);
        self.now_and_then(|| {
            let (done, total) = (self.bar.position(), self.bar.length().unwrap_or(0));
            format!("{} {done}/{total}", self.bar.message())
        });
    }

    /// Prints a line where there is no live one, unless the last is recent.
    fn now_and_then(&self, line: impl FnOnce() -> String) {
        if let Ok(mut last_line) = self.last_line.try_lock()
            && self.prints_lines()
            && last_line.elapsed() >= LINE_EVERY
        {
            *last_line = Instant::now();
            let _ = writeln!(stderr(), "{}", line());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        LEADERS.fetch_sub(usize::from(self.role == Role::Leading), Relaxed);
    }
}
