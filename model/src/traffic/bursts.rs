//! Senders that are on and off by turns, each for a time that is drawn anew.

use std::{
    fmt::{self, Display, Formatter},
    str::FromStr,
};

use super::{MAX_CYCLES, unit};

/// The mean cycles for which a sender is on, and off. It reads and displays as `ON:OFF` or `ON`.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Burst {
    /// At least 1.
    pub on: f64,
    /// If not given, as long as lets the sender offer a flit in every cycle while it is on.
    pub off: Option<f64>,
}

impl Burst {
    /// Whether each time is one that a run can have.
    pub fn is_possible(self) -> bool {
        let longest = MAX_CYCLES as f64;
        (1.0..=longest).contains(&self.on)
            && self.off.is_none_or(|off| (0.0..=longest).contains(&off))
    }
}

impl FromStr for Burst {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write ON or ON:OFF, the mean cycles of each; ON is at least 1";
        let cycles = |text: &str| text.trim().parse().map_err(|_| FORM);
        let (on, off) = text.split_once(':').map_or((text, None), |(on, off)| (on, Some(off)));
        let burst = Burst { on: cycles(on)?, off: off.map(cycles).transpose()? };
        if burst.is_possible() { Ok(burst) } else { Err(FORM) }
    }
}

impl Display for Burst {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}", self.on)?;
        if let Some(off) = &self.off {
            write!(f, ":{off}")?;
        }
        Ok(())
    }
}

/// The failures before the first success, of trials that each succeed with the same chance.
#[derive(Clone, Copy)]
pub(super) struct Geometric(f64);

impl Geometric {
    /// libm's logarithms are the same on every machine.
    pub fn new(chance: f64) -> Self {
        Geometric(1.0 / libm::log1p(-chance.min(1.0)))
    }

    #[inline]
    pub fn draw(self, word: u64) -> u64 {
        (libm::log(unit(word)) * self.0) as u64
    }
}

/// One sender's times on and off.
#[derive(Clone)]
pub(super) struct Switch {
    means: [f64; 2],
    /// The cycles for which it stays on.
    left: u64,
}

impl Switch {
    /// The switch of a sender that offers `load` in the long run.
    pub fn new(Burst { on, off }: Burst, load: f64) -> Self {
        Switch { means: [on, off.unwrap_or(on * (1.0 / load - 1.0).max(0.0))], left: 0 }
    }

    /// The share of the time for which it is on.
    pub fn duty(&self) -> f64 {
        self.means[0] / (self.means[0] + self.means[1])
    }

    /// How many times as much as without bursts the count of its packets varies, given the chance
    /// of one in a cycle in which it is on.
    pub fn dispersion(&self, chance: f64) -> f64 {
        1.0 + 2.0 * chance * (1.0 - self.duty()).powi(2) * self.means[0]
    }

    /// Has it be on at the start as often as at any other time.
    pub fn start(&mut self, mut random: impl FnMut() -> u64) {
        if unit(random()) < self.duty() {
            self.left = stretch(self.means[0], random());
        }
    }

    /// The cycle in which it is on for the `gap`-th time from `cycle` on, counting from 0; or one
    /// from `end` on.
    pub fn after(
        &mut self,
        mut cycle: u64,
        mut gap: u64,
        end: u64,
        mut random: impl FnMut() -> u64,
    ) -> u64 {
        while gap >= self.left && cycle < end {
            gap -= self.left;
            cycle =
                cycle.saturating_add(self.left).saturating_add(stretch(self.means[1], random()));
            self.left = stretch(self.means[0], random());
        }
        self.left = self.left.saturating_sub(gap.saturating_add(1));
        cycle.saturating_add(gap)
    }
}

/// A time that is as likely to end in any cycle. It lasts one at least, if its mean allows.
fn stretch(mean: f64, word: u64) -> u64 {
    let least = u8::from(mean >= 1.0);
    Geometric::new(1.0 / (mean + f64::from(1 - least))).draw(word).saturating_add(least.into())
}
