//! The six ways to pick one of the input VCs that ask. Each is known by its place among those that can.

use flitwise_network::router;

use crate::round_robin::next_after;

/// The cycles behind a tail in which `sender-fair` waits for an input VC that has a share left.
const GRACE_CYCLES: u64 = 2;

/// An input VC that asks.
#[derive(Clone, Copy)]
pub struct Requester {
    pub place: usize,
    /// The first cycle in which it did.
    pub since: u64,
}

pub enum Arbiter {
    RoundRobin {
        last: usize,
    },
    FixedPriority,
    /// The slots go round, but for the cycles in which they have `paused`.
    TimeSlot {
        slots: u64,
        paused: u64,
    },
    /// For each input VC, the cycle after its last grant.
    LeastRecent {
        served: Vec<u64>,
    },
    FirstCome,
    /// A new round begins when nobody with a share left asks, but not before `grace_until`.
    SenderFair {
        last: usize,
        weights: Vec<u32>,
        shares: Vec<u32>,
        grace_until: u64,
    },
}

impl Arbiter {
    /// There is a weight for each input VC, which only `sender-fair` reads.
    pub fn new(kind: router::Arbiter, weights: impl ExactSizeIterator<Item = u32>) -> Self {
        let inputs = weights.len();
        match kind {
            router::Arbiter::RoundRobin => Arbiter::RoundRobin { last: 0 },
            router::Arbiter::FixedPriority => Arbiter::FixedPriority,
            router::Arbiter::TimeSlot => Arbiter::TimeSlot { slots: inputs as u64, paused: 0 },
            router::Arbiter::LeastRecent => Arbiter::LeastRecent { served: vec![0; inputs] },
            router::Arbiter::FirstCome => Arbiter::FirstCome,
            router::Arbiter::SenderFair => Arbiter::SenderFair {
                last: 0,
                weights: weights.collect(),
                shares: vec![0; inputs],
                grace_until: 0,
            },
        }
    }

    pub fn pick(&self, requesters: &[Requester], now: u64) -> Option<usize> {
        let mut places = requesters.iter().map(|requester| requester.place);
        match self {
            Arbiter::RoundRobin { last } => next_after(places, *last),
            Arbiter::FixedPriority => places.min(),
            Arbiter::TimeSlot { slots, paused } => {
                places.find(|&place| place as u64 == (now - paused) % slots)
            }
            Arbiter::LeastRecent { served } => places.min_by_key(|&place| (served[place], place)),
            Arbiter::FirstCome => {
                let first =
                    requesters.iter().min_by_key(|requester| (requester.since, requester.place));
                first.map(|requester| requester.place)
            }
            Arbiter::SenderFair { last, shares, grace_until, .. } => {
                let in_round = next_after(places.clone().filter(|&place| shares[place] > 0), *last);
                let waits = now < *grace_until && shares.iter().any(|&share| share > 0);
                if in_round.is_some() || waits { in_round } else { next_after(places, *last) }
            }
        }
    }

    /// Ends a cycle in which the input VC that it picked got an output VC.
    pub fn note_grant(&mut self, pick: usize, now: u64) {
        match self {
            Arbiter::RoundRobin { last } => *last = pick,
            Arbiter::LeastRecent { served } => served[pick] = now + 1,
            Arbiter::SenderFair { last, weights, shares, .. } => {
                if shares[pick] == 0 {
                    shares.copy_from_slice(weights);
                }
                shares[pick] -= 1;
                *last = pick;
            }
            Arbiter::FixedPriority | Arbiter::TimeSlot { .. } | Arbiter::FirstCome => {}
        }
    }

    /// Ends one in which it got none.
    pub fn note_wait(&mut self) {
        if let Arbiter::TimeSlot { paused, .. } = self {
            *paused += 1;
        }
    }

    /// Ends a cycle in which one of its output VCs sent a tail.
    pub fn note_tail(&mut self, now: u64) {
        if let Arbiter::SenderFair { grace_until, .. } = self {
            *grace_until = now + 1 + GRACE_CYCLES;
        }
    }
}
