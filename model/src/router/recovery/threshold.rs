//! The threshold of a router's deadlock detector.

use flitwise_network::router::Recovery;

const PERIOD: u64 = 64;
/// The cycle of a period that its sum ends with, and the first that has the threshold from it.
const LAST_PHASE: u64 = 62;
const NEW_PHASE: u64 = 3;
/// The peak of each triangular set of the change in traffic, and the offset that its rule gives.
const RULES: [(i64, i64); 5] = [(-128, -32), (-64, -8), (0, 0), (64, 8), (128, 32)];
const SET_WIDTH: i64 = 64;

pub struct Threshold {
    pub cycles: u32,
    /// In busy VCs times cycles.
    sum: i64,
    traffic: i64,
    offset: i64,
}

/// The centre of gravity of the rules' offsets, each weighted by the degree to which it applies.
fn offset(change: i64) -> i64 {
    let change = change.clamp(RULES[0].0, RULES[RULES.len() - 1].0);
    let degrees = RULES.map(|(peak, offset)| ((SET_WIDTH - (change - peak).abs()).max(0), offset));
    degrees.iter().map(|(degree, offset)| degree * offset).sum::<i64>()
        / degrees.iter().map(|(degree, _)| degree).sum::<i64>()
}

impl Threshold {
    pub fn new(recovery: Recovery) -> Self {
        Threshold { cycles: recovery.timeout, sum: 0, traffic: 0, offset: 0 }
    }

    pub fn is_at_rest(&self) -> bool {
        (self.sum, self.traffic, self.offset) == (0, 0, 0)
    }

    /// Begins a cycle in which some VCs are busy.
    pub fn follow(&mut self, busy: usize, now: u64, recovery: Recovery) {
        self.sum += busy as i64;
        if now % PERIOD == LAST_PHASE {
            let traffic = (self.traffic + self.sum) / 2;
            (self.offset, self.traffic, self.sum) = (offset(traffic - self.traffic), traffic, 0);
        } else if now % PERIOD == NEW_PHASE {
            let moved = i64::from(self.cycles) + std::mem::take(&mut self.offset);
            self.cycles = moved.clamp(recovery.timeout.into(), recovery.ceiling().into()) as u32;
        }
    }
}
