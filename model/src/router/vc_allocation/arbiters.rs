//! The six ways to pick one of the input VCs that ask. Each is known by its place among those that can.

use flitwise_network::router;

use super::rounds::Rounds;
use crate::round_robin::next_after;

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
    SenderFair(Rounds),
}

/// The places of some that ask.
pub fn places(requesters: &[Requester]) -> impl Iterator<Item = usize> + Clone {
    requesters.iter().map(|requester| requester.place)
}

impl Arbiter {
    /// `feeds` has the input VCs of each feed.
    pub fn new(kind: router::Arbiter, feeds: &[usize]) -> Self {
        let inputs = feeds.iter().sum();
        match kind {
            router::Arbiter::RoundRobin => Arbiter::RoundRobin { last: 0 },
            router::Arbiter::FixedPriority => Arbiter::FixedPriority,
            router::Arbiter::TimeSlot => Arbiter::TimeSlot { slots: inputs as u64, paused: 0 },
            router::Arbiter::LeastRecent => Arbiter::LeastRecent { served: vec![0; inputs] },
            router::Arbiter::FirstCome => Arbiter::FirstCome,
            router::Arbiter::SenderFair => Arbiter::SenderFair(Rounds::new(feeds)),
        }
    }

    /// Its rounds, if it has any.
    pub fn rounds(&mut self) -> Option<&mut Rounds> {
        match self {
            Arbiter::SenderFair(rounds) => Some(rounds),
            _ => None,
        }
    }

    pub fn pick(&self, requesters: &[Requester], now: u64) -> Option<usize> {
        let mut places = places(requesters);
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
            Arbiter::SenderFair(rounds) => rounds.pick(places),
        }
    }

    /// Ends a cycle in which the input VC that it picked got an output VC.
    pub fn note_grant(&mut self, pick: usize, now: u64) {
        match self {
            Arbiter::RoundRobin { last } => *last = pick,
            Arbiter::LeastRecent { served } => served[pick] = now + 1,
            Arbiter::SenderFair(rounds) => rounds.note_grant(pick),
            Arbiter::FixedPriority | Arbiter::TimeSlot { .. } | Arbiter::FirstCome => {}
        }
    }

    /// Ends one in which it got none.
    pub fn note_wait(&mut self) {
        if let Arbiter::TimeSlot { paused, .. } = self {
            *paused += 1;
        }
    }
}
