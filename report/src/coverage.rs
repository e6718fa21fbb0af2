//! What a suite has reached.

use std::{
    collections::BTreeMap,
    fmt::{Display, Formatter, Result},
};

use serde::Serialize;

use crate::text::{LONGEST_LIST, row};

/// Some points.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    /// Those that were reached.
    pub reached: usize,
    /// All of them.
    pub total: usize,
    /// The percentage that must be reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
}

impl Tally {
    /// Counts one more.
    pub fn count(&mut self, is_reached: bool) {
        self.reached += usize::from(is_reached);
        self.total += 1;
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut Formatter) -> Result {
        // Rounded down, so that 100% means all.
        match (1000 * self.reached).checked_div(self.total) {
            Some(tenths) => {
                write!(f, "{} of {} ({}.{}%)", self.reached, self.total, tenths / 10, tenths % 10)
            }
            None => write!(f, "not measured"),
        }
    }
}

/// A point that no case reached.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Hole {
    /// A design that has it.
    pub design: String,
    /// Its kind; `line` for Verilator's.
    pub kind: String,
    /// Where it is.
    pub place: String,
}

/// Coverage, merged over the cases that passed.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Coverage {
    /// The functional points of all designs.
    pub functional: Tally,
    /// The same by kind.
    pub kinds: BTreeMap<String, Tally>,
    /// The branches and blocks of the Verilog.
    pub lines: Tally,
    /// What was not reached.
    pub holes: Vec<Hole>,
}

impl Coverage {
    /// Whether the run is judged by it.
    pub(crate) fn has_threshold(&self) -> bool {
        self.functional.threshold.or(self.lines.threshold).is_some()
    }

    /// Which of the two is below its threshold. What was not measured has reached nothing.
    pub fn shortfall(&self) -> Option<String> {
        [("functional", self.functional), ("line", self.lines)].into_iter().find_map(
            |(name, tally)| {
                let is_short = |least: &f64| {
                    100.0 * (tally.reached as f64) < least * tally.total.max(1) as f64
                };
                let least = tally.threshold.filter(is_short)?;
                Some(format!("{name} coverage is {tally}, below the threshold of {least}%"))
            },
        )
    }
}

impl Display for Coverage {
    fn fmt(&self, f: &mut Formatter) -> Result {
        row(f, "functional coverage", self.functional)?;
        for (kind, tally) in &self.kinds {
            row(f, &format!("  {kind}"), tally)?;
        }
        row(f, "line coverage", self.lines)?;
        for Hole { design, kind, place } in self.holes.iter().take(LONGEST_LIST) {
            writeln!(f, "hole in {design}: {kind}: {place}")?;
        }
        match self.holes.len().saturating_sub(LONGEST_LIST) {
            0 => Ok(()),
            more => writeln!(f, "and {more} more holes, which the summary has"),
        }
    }
}
