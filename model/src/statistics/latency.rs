//! The latencies of a run, in memory that does not grow with it.

/// A latency is counted by this many of its highest bits.
const LATENCY_BITS: u32 = 14;
/// The stretches of time that a run is cut into. Packets that are close in time have like
/// latencies, so it is the stretches that count as independent.
const BATCHES: usize = 20;
/// Student's t for 95%, at one degree of freedom less than that.
const T_95: f64 = 2.093;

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

/// Some numbers, by their count and their sum.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mean {
    count: u64,
    sum: u128,
}

impl Mean {
    #[inline]
    pub fn add(&mut self, number: u64) {
        self.count += 1;
        self.sum += u128::from(number);
    }

    pub fn get(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum as f64 / self.count as f64)
    }
}

/// The latencies of the packets that were created in some span of cycles.
#[derive(Clone, Debug, Default)]
pub struct Latencies {
    first_cycle: u64,
    batches_a_cycle: f64,
    batches: [Mean; BATCHES],
    buckets: Vec<u64>,
    worst: u64,
}

impl Latencies {
    pub(crate) fn new(first_cycle: u64, end: u64) -> Self {
        let batches_a_cycle = BATCHES as f64 / end.saturating_sub(first_cycle).max(1) as f64;
        Latencies { first_cycle, batches_a_cycle, ..Latencies::default() }
    }

    #[inline]
    pub(crate) fn add(&mut self, created: u64, latency: u64) {
        let batch = ((created - self.first_cycle) as i64 as f64 * self.batches_a_cycle) as u32;
        self.batches[(batch as usize).min(BATCHES - 1)].add(latency);
        self.worst = self.worst.max(latency);
        let bucket = bucket(latency);
        if bucket >= self.buckets.len() {
            self.buckets.resize(bucket + 1, 0);
        }
        self.buckets[bucket] += 1;
    }

    fn all(&self) -> Mean {
        let add = |a: Mean, b: &Mean| Mean { count: a.count + b.count, sum: a.sum + b.sum };
        self.batches.iter().fold(Mean::default(), add)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.buckets.is_empty()
    }

    /// Their mean.
    pub fn mean(&self) -> f64 {
        self.all().get().unwrap_or(0.0)
    }

    /// The highest.
    pub fn worst(&self) -> u64 {
        self.worst
    }

    /// The lowest that `percent` of the packets stay within.
    pub fn percentile(&self, percent: u64) -> u64 {
        let (wanted, mut seen) = (self.all().count * percent, 0);
        let mut counts = self.counts();
        let reached = counts.find(|(_, count)| {
            seen += count;
            seen * 100 >= wanted
        });
        reached.map_or(self.worst, |(latency, _)| latency)
    }

    /// Each that occurred, the lowest first, with its packets.
    pub fn counts(&self) -> impl Iterator<Item = (u64, u64)> {
        let filled = (0..).zip(&self.buckets).filter(|(_, count)| **count > 0);
        filled.map(|(bucket, &count)| (ceiling(bucket).min(self.worst), count))
    }

    /// The 95% confidence interval of the mean; none unless every batch has a packet.
    pub fn interval(&self) -> Option<[f64; 2]> {
        let (mean, batches) = (self.mean(), BATCHES as f64);
        // Batches differ in size, so the mean is a ratio of two sums, and this is a ratio's error.
        let deviation = |batch: &Mean| (batch.sum as f64 - mean * batch.count as f64).powi(2);
        let variance = self.batches.iter().map(deviation).sum::<f64>() / (batches - 1.0);
        let margin = T_95 * (variance * batches).sqrt() / self.all().count as f64;
        let is_filled = self.batches.iter().all(|batch| batch.count > 0);
        is_filled.then_some([(mean - margin).max(0.0), mean + margin])
    }

    /// The middle cycle and the mean of each batch that has a packet.
    pub fn over_time(&self) -> impl Iterator<Item = (f64, f64)> {
        let middle =
            |batch: u32| self.first_cycle as f64 + (f64::from(batch) + 0.5) / self.batches_a_cycle;
        (0..)
            .zip(&self.batches)
            .filter_map(move |(place, batch)| Some((middle(place), batch.get()?)))
    }
}
