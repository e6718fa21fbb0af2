//! The six ways to pick one of the lanes that want a pool. A lane is known by its place in the pool.

use flitwise_network::mechanisms::Arbiter;

/// The cycles behind a tail in which `sender-fair` waits for a lane that has a share.
const PATIENCE: u64 = 2;

/// A lane that wants a pool.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub place: usize,
    /// The first cycle in which it did.
    pub since: u64,
}

/// The first of some places after `last`, going round.
pub(super) fn next_round(places: impl Iterator<Item = usize>, last: usize) -> Option<usize> {
    places.min_by_key(|&place| (place <= last, place))
}

pub(super) struct Order {
    arbiter: Arbiter,
    lanes: usize,
    last: usize,
    /// The cycles for which the time slots have stood still.
    paused: u64,
    /// For each lane, the cycle after its last grant, or what is left of its share.
    marks: Vec<u64>,
    weights: Vec<u32>,
    /// The first cycle in which a new round may begin while a lane has some of its share left.
    patient_until: u64,
}

impl Order {
    pub fn new(arbiter: Arbiter, weights: impl ExactSizeIterator<Item = u32>) -> Self {
        let lanes = weights.len();
        let is_fair = arbiter == Arbiter::SenderFair;
        let marks = vec![0; if is_fair || arbiter == Arbiter::LeastRecent { lanes } else { 0 }];
        let weights = weights.take(if is_fair { lanes } else { 0 }).collect();
        Order { arbiter, lanes, last: 0, paused: 0, marks, weights, patient_until: 0 }
    }

    pub fn pick(&self, candidates: &[Candidate], now: u64) -> Option<usize> {
        let mut places = candidates.iter().map(|own| own.place);
        match self.arbiter {
            Arbiter::RoundRobin => next_round(places, self.last),
            Arbiter::FixedPriority => places.min(),
            Arbiter::TimeSlot => {
                places.find(|&own| own as u64 == (now - self.paused) % self.lanes as u64)
            }
            Arbiter::LeastRecent => places.min_by_key(|&own| (self.marks[own], own)),
            Arbiter::FirstCome => {
                candidates.iter().min_by_key(|own| (own.since, own.place)).map(|own| own.place)
            }
            Arbiter::SenderFair => {
                let with_share = places.clone().filter(|&own| self.marks[own] > 0);
                let waits = now < self.patient_until && self.marks.iter().any(|&share| share > 0);
                next_round(with_share, self.last)
                    .or_else(|| next_round(places.filter(|_| !waits), self.last))
            }
        }
    }

    /// Ends a cycle in which its pool sent a last flit.
    pub fn note_tail(&mut self, now: u64) {
        self.patient_until = now + 1 + PATIENCE;
    }

    /// Ends a cycle in which it picked a lane.
    pub fn note(&mut self, pick: usize, is_granted: bool, now: u64) {
        if !is_granted {
            self.paused += 1;
            return;
        }
        self.last = pick;
        match self.arbiter {
            Arbiter::LeastRecent => self.marks[pick] = now + 1,
            Arbiter::SenderFair => {
                if self.marks[pick] == 0 {
                    self.marks
                        .iter_mut()
                        .zip(&self.weights)
                        .for_each(|own| *own.0 = (*own.1).into());
                }
                self.marks[pick] -= 1;
            }
            _ => {}
        }
    }
}
