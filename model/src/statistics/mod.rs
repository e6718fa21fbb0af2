//! The figures of a run.

mod fairness;
mod latency;

pub(crate) use self::fairness::Parts;
use self::latency::Mean;
pub use self::{fairness::WorstSender, latency::Latencies};
use crate::{
    Events,
    traffic::{Backlog, Packet},
};

/// What was sent and what arrived. Loads are of the time after the warm-up and before the drain.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    /// Packets that entered the network, less those that `bad_dest` or a reset discarded.
    pub packets_sent: u64,
    /// Packets that arrived whole.
    pub packets_delivered: u64,
    /// Packets that `bad_dest` or a reset discarded.
    pub packets_discarded: u64,
    /// Of those, the ones whose receiver got a last beat with `abort` high.
    pub packets_aborted: u64,
    /// Requests that got their reply, on buses or in a closed loop.
    pub requests_answered: u64,
    /// Flits taken for each endpoint and cycle.
    pub accepted_load: f64,
    /// The flits of each sender that were taken in a cycle.
    pub sender_loads: Vec<f64>,
    /// The flits that each channel was sent in a cycle; empty where no model ran.
    pub link_loads: Vec<f64>,
    /// Jain's index of what the senders got, each against what it offered: 1 when all fare alike,
    /// and 1/n when one of n gets all. A trace has none.
    pub fairness: Option<f64>,
    /// The sender that got the least, by the same measure.
    pub worst_sender: Option<WorstSender>,
    /// Whether the senders' queues grow without bound.
    pub saturated: bool,
    /// What the mechanisms did in the whole run; none where no model ran.
    pub events: Option<Events>,
    latencies: Latencies,
    sender_latencies: Vec<Mean>,
    routers: Mean,
    round_trips: Mean,
}

impl Statistics {
    pub(crate) fn new(endpoints: usize, latencies: Latencies) -> Self {
        let sender_latencies = vec![Mean::default(); endpoints];
        Statistics { latencies, sender_latencies, ..Statistics::default() }
    }

    /// Counts a packet that was created after the warm-up, and has arrived in `cycle`.
    #[inline]
    pub(crate) fn measure(&mut self, packet: &Packet, cycle: u64, routers: u16) {
        self.latencies.add(packet.cycle, cycle - packet.cycle);
        self.sender_latencies[packet.source.index()].add(cycle - packet.cycle);
        self.routers.add(routers.into());
    }

    /// Counts a reply, with its round trip if its request was made after the warm-up.
    pub(crate) fn answer(&mut self, round_trip: Option<u64>) {
        self.requests_answered += 1;
        if let Some(cycles) = round_trip {
            self.round_trips.add(cycles);
        }
    }

    /// A run that did not drain is not saturated, and neither kind has a latency.
    pub(crate) fn conclude(&mut self, has_drained: bool) {
        self.saturated &= has_drained;
        if self.saturated || !has_drained {
            self.latencies = Latencies::default();
        }
    }

    /// The mean cycles from making a request to taking its reply.
    pub fn mean_round_trip(&self) -> Option<f64> {
        self.round_trips.get()
    }

    /// None when the run is saturated or did not end, or when nothing was measured.
    pub fn latencies(&self) -> Option<&Latencies> {
        Some(&self.latencies).filter(|latencies| !latencies.is_empty())
    }

    /// The mean latency of one sender's packets, under the same terms.
    pub fn sender_latency(&self, endpoint: usize) -> Option<f64> {
        self.latencies().and(self.sender_latencies[endpoint].get())
    }

    /// The mean number of routers that a packet crossed.
    pub fn mean_routers(&self) -> Option<f64> {
        self.routers.get()
    }
}

/// Whether queues grow without bound, given them at the start and the end of the measurement.
///
/// A queue that keeps up, however long it is, changes by no more than chance: about the square
/// root of the packets created. One that does not grows in proportion to them.
pub(crate) fn queues_grow(before: &[Backlog], after: &[Backlog]) -> bool {
    let change = |(a, b): (&Backlog, &Backlog)| {
        ((b.created - a.created) as f64 * b.dispersion, b.queued as f64 - a.queued as f64)
    };
    let changes = before.iter().zip(after).map(change);
    let is_beyond = |deviations: f64, (variance, growth): (f64, f64)| {
        growth > deviations * (variance + 1.0).sqrt()
    };
    let total = changes.clone().fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    is_beyond(2.0, total) || changes.into_iter().any(|one| is_beyond(4.0, one))
}
