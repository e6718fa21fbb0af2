//! How fast the endpoints' clocks run, and when resets are held.

use std::{
    fmt,
    fmt::{Display, Formatter},
    ops::Range,
    str::FromStr,
};

use flitwise_network::{ClockId, DomainId};

use super::{below, mix};

/// A clock against the network's, in thousandths of its cycle. It reads and displays as
/// `PERIOD@PHASE`, in cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Rate {
    /// From one edge to the next.
    pub period: u32,
    /// From the edge that ends the network's cycle 0 to its own first.
    pub phase: u32,
}

impl Rate {
    /// The network's own.
    pub const NETWORK: Rate = Rate { period: 1000, phase: 0 };

    /// A rate from a third of the network's to three times it, at any phase.
    pub fn drawn(seed: u64, clock: ClockId) -> Self {
        let word = mix(mix(seed) ^ u64::from(clock.0) << 56);
        let ratio = 1000 + below(2000, word);
        let period = if word.is_multiple_of(2) { ratio } else { 1_000_000 / ratio };
        Rate { period, phase: below(period, mix(word)) }
    }
}

impl FromStr for Rate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (period, phase) = text.split_once('@').unwrap_or((text, "0"));
        let thousandths = |text: &str, least: f64| {
            let cycles = text.trim().parse().ok().filter(|cycles| (least..=100.0).contains(cycles));
            cycles.map(|cycles: f64| (cycles * 1000.0).round() as u32)
        };
        let rate = thousandths(period, 0.01).zip(thousandths(phase, 0.0));
        rate.map(|(period, phase)| Rate { period, phase }).ok_or(
            "a clock is PERIOD or PERIOD@PHASE, in cycles of the network: from 0.01, and from 0, to 100",
        )
    }
}

impl Display for Rate {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}@{}", f64::from(self.period) / 1000.0, f64::from(self.phase) / 1000.0)
    }
}

/// A reset that is high for some of the network's cycles, and for one edge of its clock at least.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeldReset {
    /// Which reset.
    pub domain: DomainId,
    /// The cycles.
    pub cycles: Range<u64>,
}
