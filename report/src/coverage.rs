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
    /// The percentage that each of the two must reach.
    pub threshold: Option<f64>,
    /// What was not reached.
    pub holes: Vec<Hole>,
}

impl Coverage {
    /// Which of the two is below the threshold.
    pub fn shortfall(&self) -> Option<String> {
        let threshold = self.threshold?;
        let is_short = |(_, tally): &(&str, Tally)| {
            (100.0 * tally.reached as f64) < threshold * tally.total as f64
        };
        let (name, tally) =
            [("functional", self.functional), ("line", self.lines)].into_iter().find(is_short)?;
        Some(format!("{name} coverage is {tally}, below the threshold of {threshold}%"))
    }
}

impl Display for Coverage {
    fn fmt(&self, f: &mut Formatter) -> Result {
        row(f, "functional coverage", self.functional)?;
        self.kinds.iter().try_for_each(|(kind, tally)| row(f, &format!("  {kind}"), tally))?;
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
