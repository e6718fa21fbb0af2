//! The figures of a run.

use crate::traffic::Packet;

/// A latency is counted by this many of its highest bits, so that the counts of a saturated run
/// do not grow with its length.
const LATENCY_BITS: u32 = 14;

#[inline]
fn bucket(latency: u64) -> usize {
    let dropped = (u64::BITS - latency.leading_zeros()).saturating_sub(LATENCY_BITS);
    ((u64::from(dropped) << (LATENCY_BITS - 1)) + (latency >> dropped)) as usize
}

/// The highest latency in a bucket.
fn ceiling(bucket: u64) -> u64 {
    let dropped = (bucket >> (LATENCY_BITS - 1)).saturating_sub(1);
    ((bucket - (dropped << (LATENCY_BITS - 1)) + 1) << dropped) - 1
}

/// A packet that entered the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LogRow {
    /// The packet.
    pub packet: Packet,
    /// The cycle in which its last flit was taken; none if it was discarded, or is stuck.
    pub delivered: Option<u64>,
}

/// What was sent and what arrived.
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
    /// Flits taken for each endpoint and cycle, after the warm-up and before the drain.
    pub accepted_load: f64,
    /// Whether the senders' queues grow without bound.
    pub saturated: bool,
    measured: u64,
    latency_sum: u128,
    routers_sum: u64,
    buckets: Vec<u64>,
    round_trips: u64,
    round_trip_sum: u128,
}

impl Statistics {
    /// Counts a packet that was created after the warm-up.
    #[inline]
    pub(crate) fn measure(&mut self, latency: u64, routers: u16) {
        self.measured += 1;
        self.latency_sum += u128::from(latency);
        self.routers_sum += u64::from(routers);
        let bucket = bucket(latency);
        if bucket >= self.buckets.len() {
            self.buckets.resize(bucket + 1, 0);
        }
        self.buckets[bucket] += 1;
    }

    /// Counts a reply, with its round trip if its request was made after the warm-up.
    pub(crate) fn answer(&mut self, round_trip: Option<u64>) {
        self.requests_answered += 1;
        self.round_trips += u64::from(round_trip.is_some());
        self.round_trip_sum += u128::from(round_trip.unwrap_or(0));
    }

    /// The mean cycles from making a request to taking its reply.
    pub fn mean_round_trip(&self) -> Option<f64> {
        (self.round_trips > 0).then(|| self.round_trip_sum as f64 / self.round_trips as f64)
    }

    fn mean(&self, sum: f64) -> Option<f64> {
        (self.measured > 0).then(|| sum / self.measured as f64)
    }

    /// The mean latency; none when saturated, or when nothing was measured.
    pub fn mean_latency(&self) -> Option<f64> {
        self.mean(self.latency_sum as f64).filter(|_| !self.saturated)
    }

    /// The lowest latency that `percent` of the packets stay within; none when the mean is none.
    pub fn latency_percentile(&self, percent: u64) -> Option<u64> {
        self.mean_latency()?;
        let mut seen = 0;
        let reached = (0..).zip(&self.buckets).find(|(_, count)| {
            seen += *count;
            seen * 100 >= self.measured * percent
        });
        reached.map(|(bucket, _)| ceiling(bucket))
    }

    /// The mean number of routers that a packet crossed.
    pub fn mean_routers(&self) -> Option<f64> {
        self.mean(self.routers_sum as f64)
    }
}

/// Whether queues grow without bound, given each sender's packets created and still queued, at
/// the start and the end of the measurement.
///
/// A queue that keeps up, however long it is, changes by no more than chance: about the square
/// root of the packets created. One that does not grows in proportion to them.
pub(crate) fn queues_grow(before: &[(u64, u64)], after: &[(u64, u64)]) -> bool {
    let changes =
        before.iter().zip(after).map(|(a, b)| ((b.0 - a.0) as f64, b.1 as f64 - a.1 as f64));
    let is_beyond = |deviations: f64, (created, growth): (f64, f64)| {
        growth > deviations * (created + 1.0).sqrt()
    };
    let total = changes.clone().fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    is_beyond(2.0, total) || changes.into_iter().any(|one| is_beyond(4.0, one))
}
