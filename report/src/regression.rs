//! The reports of `regress`.

use std::{
    fmt::{Display, Formatter, Result},
    path::Path,
};

use flitwise_cosim::Check;
use flitwise_host::{install::quoted, tools::Found};
use flitwise_network::counted;
use serde::{Deserialize, Serialize};

use crate::{
    Coverage, Report, Verdict,
    text::{self, LONGEST_LIST, row},
};

/// A failure that was saved as a folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    /// The folder.
    pub folder: String,
    /// The command that repeats it.
    pub repeat: String,
    /// The packets that it was shrunk to; none if it is as it came.
    pub packets: Option<usize>,
    /// The cycles, likewise.
    pub cycles: Option<u64>,
}

impl Saved {
    /// The file that repeats it.
    pub const SCRIPT: &str = "repeat.sh";

    /// A folder, with the packets and cycles that are left if it was shrunk.
    pub fn new(folder: &Path, smallest: Option<(usize, u64)>) -> Self {
        let (packets, cycles) = smallest.unzip();
        let script = folder.join(Self::SCRIPT);
        let script = if script.to_string_lossy().starts_with('-') {
            Path::new(".").join(script)
        } else {
            script
        };
        Saved {
            folder: folder.display().to_string(),
            repeat: format!("sh {}", quoted(&script)),
            packets,
            cycles,
        }
    }

    /// Has its path start from `home`.
    pub fn move_into(&mut self, home: &Path) {
        *self = Saved::new(&home.join(&self.folder), self.packets.zip(self.cycles));
    }
}

impl Display for Saved {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self.packets.zip(self.cycles) {
            Some((packets, cycles)) => write!(
                f,
                "shrunk to {} and {}",
                counted(packets, "packet"),
                counted(cycles, "cycle")
            )?,
            None => write!(f, "saved as it came")?,
        }
        write!(f, "; repeat with: {}", self.repeat)
    }
}

/// How one case came out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    /// Its name.
    pub name: String,
    /// Its verdict.
    pub verdict: Verdict,
    /// Why it did not pass.
    pub cause: Option<String>,
    /// The cycles that it ran.
    pub cycles: u64,
    /// The packets that arrived.
    pub packets: u64,
    /// The time that it took, without its build and its shrinking.
    pub seconds: f64,
    /// Its failure.
    pub saved: Option<Saved>,
}

impl CaseResult {
    /// The result of a case whose simulation gave none.
    pub fn without_run(name: &str, verdict: Verdict, cause: String) -> Self {
        CaseResult {
            name: name.into(),
            verdict,
            cause: Some(cause),
            cycles: 0,
            packets: 0,
            seconds: 0.0,
            saved: None,
        }
    }

    /// Whether it fails the run.
    pub fn has_failed(&self) -> bool {
        !matches!(self.verdict, Verdict::Pass | Verdict::Skipped)
    }

    /// The cause, and how to see it again.
    pub(crate) fn story(&self) -> String {
        text::joined(
            self.cause.iter().cloned().chain(self.saved.iter().map(Saved::to_string)),
            "\n",
        )
    }
}

/// A run of many cases.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Regression {
    /// What was run.
    pub suite: String,
    /// The cases that passed.
    pub passed: usize,
    /// Those that failed, or have no result.
    pub failed: usize,
    /// Those that `--fail-fast` left.
    pub skipped: usize,
    /// Of all these, the ones whose results `--resume` kept.
    pub reused: usize,
    /// The different networks.
    pub designs: usize,
    /// Of these, the ones that were built here, and not found in the cache.
    pub built: usize,
    /// With `--blocks`, the cases whose designs use none of them.
    pub without_blocks: Option<usize>,
    /// The files that it put in place of ours, or beside them.
    pub replaced_blocks: Vec<String>,
    /// The time that it all took.
    pub seconds: f64,
    /// What was compared.
    pub check: Check,
    /// What the passing cases reached, if that was measured.
    pub coverage: Option<Coverage>,
    /// The HTML page.
    pub summary: String,
    /// The tools that built the designs here.
    pub tools: Vec<Found>,
    /// Every case.
    pub cases: Vec<CaseResult>,
}

impl Regression {
    /// The cases with their counts, and nothing else.
    pub fn of(cases: Vec<CaseResult>) -> Self {
        let count = |verdict| cases.iter().filter(|case| case.verdict == verdict).count();
        let (passed, skipped) = (count(Verdict::Pass), count(Verdict::Skipped));
        Regression {
            passed,
            skipped,
            failed: cases.len() - passed - skipped,
            cases,
            ..Regression::default()
        }
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.has_failed())
    }

    pub(crate) fn counts(&self) -> String {
        let skipped =
            if self.skipped > 0 { format!(", {} skipped", self.skipped) } else { String::new() };
        format!("{} passed, {} failed{skipped}", self.passed, self.failed)
    }
}

impl Report for Regression {
    fn failure(&self) -> Option<String> {
        let failed = || format!("{} of {} failed", self.failed, counted(self.cases.len(), "case"));
        (self.failed > 0).then(failed).or_else(|| self.coverage.as_ref()?.shortfall())
    }
}

impl Display for Regression {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(f, "{}", self.suite)?;
        row(f, "cases", format!("{}, with {} from an earlier run", self.cases.len(), self.reused))?;
        row(f, "designs", format!("{}, with {} built here", self.designs, self.built))?;
        crate::text::replaced(f, &self.replaced_blocks)?;
        if let Some(cases) = &self.without_blocks {
            row(f, "cases without your blocks", cases)?;
        }
        row(f, "time", format!("{:.1} s", self.seconds))?;
        row(f, "summary", &self.summary)?;
        if let Some(coverage) = &self.coverage {
            coverage.fmt(f)?;
        }
        for case in self.failures().take(LONGEST_LIST) {
            writeln!(
                f,
                "{}: {}\n  {}",
                case.verdict,
                case.name,
                case.story().replace('\n', "\n  ")
            )?;
        }
        if self.failed > LONGEST_LIST {
            writeln!(f, "and {} more, which the summary has", self.failed - LONGEST_LIST)?;
        }
        let shortfall = self.coverage.as_ref().and_then(Coverage::shortfall);
        writeln!(f, "{}", text::joined([self.counts()].into_iter().chain(shortfall), "; "))
    }
}

/// The cases that a run would have.
#[derive(Clone, Debug, Serialize)]
pub struct CaseList {
    /// Their names.
    pub cases: Vec<String>,
}

impl Report for CaseList {}

impl Display for CaseList {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for name in &self.cases {
            writeln!(f, "{name}")?;
        }
        Ok(())
    }
}
