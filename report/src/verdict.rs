//! How a run came out, in a word.

use std::fmt::{Display, Formatter, Result};

use serde::{Deserialize, Serialize};

/// How a run came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Packets moved, and every check held.
    Pass,
    /// The RTL and the model differ.
    Mismatch,
    /// The RTL broke a promise.
    Violation,
    /// Packets are stuck, or lost.
    Deadlock,
    /// No packet arrived, so nothing was checked.
    NoTraffic,
    /// The process of a case of `regress` ended without a result.
    Crash,
    /// It reached its time limit.
    Timeout,
    /// Its design could not be built or loaded.
    Error,
    /// It was ended from outside, or no shard or job left its result.
    Lost,
    /// `--fail-fast` left it.
    Skipped,
}

impl Verdict {
    /// Whether a check found it, so that a smaller run can show it too.
    pub fn can_shrink(self) -> bool {
        matches!(self, Verdict::Mismatch | Verdict::Violation | Verdict::Deadlock)
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter) -> Result {
        self.serialize(f)
    }
}
