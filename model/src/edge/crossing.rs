//! What crosses between two clocks: words through a FIFO, and the network's reset.

use flitwise_network::ClockId;

use super::Word;
use crate::{Beat, Inputs};

const DEPTH: usize = 8;
/// The far clock's edges for which a reset is still pending once it has ended.
const PENDING_EDGES: u8 = 4;
/// The edges for which an endpoint's reset outlasts its pin.
const LASTING_EDGES: u8 = 2;

/// A value of another clock, as it is seen two edges later.
#[derive(Clone, Copy, Default)]
struct Seen<T>([T; 2]);

impl<T: Copy> Seen<T> {
    fn now(&self) -> T {
        self.0[1]
    }

    fn sample(&mut self, value: T) {
        self.0 = [value, self.0[0]];
    }
}

/// One end of a FIFO: the words that it has moved, and those that it knows the other end to have.
#[derive(Clone, Copy, Default)]
struct End {
    own: usize,
    other: Seen<usize>,
}

impl End {
    fn step(&mut self, is_reset: bool, moves: bool, other: usize) {
        self.own += usize::from(moves);
        self.other.sample(other);
        if is_reset {
            *self = End::default();
        }
    }
}

#[derive(Default)]
pub struct Fifo {
    words: [Word; DEPTH],
    writer: End,
    reader: End,
}

impl Fifo {
    pub fn has_room(&self, is_reset: bool) -> bool {
        !is_reset && self.writer.own < self.writer.other.now() + DEPTH
    }

    pub fn oldest(&self, is_reset: bool) -> Option<Word> {
        let is_there = !is_reset && self.reader.own < self.reader.other.now();
        is_there.then(|| self.words[self.reader.own % DEPTH])
    }

    /// The last beats that were written, among which are all that it holds.
    pub fn recent(&self) -> impl Iterator<Item = Beat> {
        self.words.iter().take(self.writer.own).map(|word| word.0)
    }

    /// For each end whose clock rises: whether it is reset, and what it moves.
    pub fn step(&mut self, write: Option<(bool, Option<Word>)>, read: Option<(bool, bool)>) {
        let (written, taken) = (self.writer.own, self.reader.own);
        if let Some((is_reset, word)) = write {
            word.inspect(|word| self.words[written % DEPTH] = *word);
            self.writer.step(is_reset, word.is_some(), taken);
        }
        read.inspect(|&(is_reset, takes)| self.reader.step(is_reset, takes, written));
    }
}

/// The resets of a stage, at one edge of its clock.
#[derive(Clone, Copy, Default)]
pub struct Resets {
    /// The network's.
    pub flushes: bool,
    /// The endpoint's own, and whether that has it drop whole packets.
    pub is_own: bool,
    pub discards: bool,
}

impl Resets {
    pub fn holds(self) -> bool {
        self.flushes || self.is_own
    }
}

/// How far the resets have come in one clock's domain.
#[derive(Clone)]
pub struct Domain {
    /// `rst` was high at the network's last edge.
    was_reset: bool,
    pending: u8,
    near: Seen<bool>,
    far: Seen<bool>,
    lasting: u8,
    has_run: bool,
}

impl Default for Domain {
    fn default() -> Self {
        // The far side knows nothing of the reset yet, but its own covers for that.
        let (near, far) = (Seen([true; 2]), Seen([false; 2]));
        Domain {
            was_reset: true,
            pending: PENDING_EDGES,
            near,
            far,
            lasting: LASTING_EDGES,
            has_run: false,
        }
    }
}

impl Domain {
    /// Whether the FIFOs' ends on the network's clock are in reset.
    pub fn holds_near_ends(&self) -> bool {
        self.near.now()
    }

    pub fn resets(&self, clock: ClockId, inputs: &Inputs) -> Resets {
        let is_high = inputs.resets.has(clock);
        match clock {
            ClockId::NETWORK => Resets { flushes: is_high, ..Resets::default() },
            _ => Resets {
                flushes: self.far.now(),
                is_own: is_high || self.lasting > 0,
                discards: is_high && self.has_run,
            },
        }
    }

    pub fn step(&mut self, clock: ClockId, inputs: &Inputs) {
        let (is_pending, resets) = (self.pending > 0, self.resets(clock, inputs));
        if inputs.ticks.has(clock) {
            self.far.sample(is_pending);
            self.pending = self.pending.saturating_sub((!self.was_reset).into());
            self.lasting = if inputs.resets.has(clock) {
                LASTING_EDGES
            } else {
                self.lasting.saturating_sub(1)
            };
            self.has_run = !resets.flushes && (self.has_run || !resets.is_own);
        }
        if inputs.ticks.has(ClockId::NETWORK) {
            self.near.sample(is_pending);
            self.was_reset = inputs.is_reset();
        }
        if inputs.is_reset() {
            (self.near, self.pending) = (Seen([true; 2]), PENDING_EDGES);
        }
    }
}
