//! When senders hold back and receivers are not ready.

use std::ops::Range;

use flitwise_network::StreamId;

use super::{mix, threshold};

/// A stretch of cycles in which one stream stalls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stall {
    /// The stream.
    pub stream: StreamId,
    /// The cycles.
    pub cycles: Range<u64>,
}

/// The stalls of all senders, or of all receivers.
#[derive(Clone, Debug)]
pub enum Stalls {
    /// In each cycle with this chance, which is below 1.
    Random(f64),
    /// Exactly these.
    Listed(Vec<Stall>),
}

impl Stalls {
    /// The chance of a random stall.
    pub fn chance(&self) -> f64 {
        if let Stalls::Random(chance) = self { *chance } else { 0.0 }
    }
}

/// Stalls as a function of stream and cycle, so that idle streams cost nothing.
pub(crate) struct Staller {
    key: u64,
    threshold: u64,
    /// For each stream, sorted by their starts; each ends no earlier than the one before.
    listed: Vec<Vec<Range<u64>>>,
}

impl Staller {
    /// `side` tells the senders' stalls from the receivers'.
    pub fn new(stalls: &Stalls, seed: u64, side: u64) -> Self {
        let mut staller = Staller { key: mix(mix(seed) ^ side), threshold: 0, listed: Vec::new() };
        match stalls {
            Stalls::Random(chance) => staller.threshold = threshold(*chance),
            Stalls::Listed(stalls) => {
                let mut sorted = Vec::from_iter(stalls);
                sorted.sort_by_key(|stall| (stall.stream, stall.cycles.start));
                for Stall { stream, cycles } in sorted {
                    staller.listed.resize(stream.index() + 1, Vec::new());
                    let stretches = &mut staller.listed[stream.index()];
                    stretches.push(
                        cycles.start..stretches.last().map_or(0, |last| last.end).max(cycles.end),
                    );
                }
            }
        }
        staller
    }

    #[inline]
    pub fn is_never(&self) -> bool {
        self.threshold == 0 && self.listed.is_empty()
    }

    #[inline]
    pub fn at(&self, stream: StreamId, cycle: u64) -> bool {
        if self.threshold > 0 {
            return mix(self.key ^ (cycle << 16 | u64::from(stream.0))) < self.threshold;
        }
        self.listed.get(stream.index()).is_some_and(|stretches| {
            let begun = &stretches[..stretches.partition_point(|cycles| cycles.start <= cycle)];
            begun.last().is_some_and(|cycles| cycle < cycles.end)
        })
    }
}
