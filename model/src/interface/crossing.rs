//! The clock crossing: a FIFO each way between an endpoint's clock and the network's.

use flitwise_network::DomainId;

use super::{
    domain::Synchronised,
    stage::{Effects, FromNetwork, FromPorts, Instant, Stage},
};
use crate::Beat;

const DEPTH: usize = 8;

/// One end of a FIFO: the beats that it has moved, and those that it knows the other end to have.
#[derive(Clone, Copy, Default)]
struct End {
    moved: usize,
    other: Synchronised<usize>,
}

/// What an edge of its clock does to an end.
#[derive(Clone, Copy)]
struct Edge {
    is_reset: bool,
    moves: bool,
}

impl End {
    fn step(&mut self, edge: Option<Edge>, other: usize) {
        match edge {
            None => {}
            Some(Edge { is_reset: true, .. }) => *self = End::default(),
            Some(Edge { moves, .. }) => {
                self.moved += usize::from(moves);
                self.other.sample(other);
            }
        }
    }
}

#[derive(Default)]
struct Fifo {
    beats: [Beat; DEPTH],
    writer: End,
    reader: End,
}

impl Fifo {
    fn has_room(&self, is_reset: bool) -> bool {
        !is_reset && self.writer.moved < self.writer.other.now() + DEPTH
    }

    fn oldest(&self, is_reset: bool) -> Option<Beat> {
        let is_there = !is_reset && self.reader.moved < self.reader.other.now();
        is_there.then(|| self.beats[self.reader.moved % DEPTH])
    }

    /// `resets` says for the writer and for the reader whether it is in reset, if its clock rises.
    fn step(&mut self, [writer, reader]: [Option<bool>; 2], offer: Option<Beat>, is_ready: bool) {
        let write = writer
            .map(|is_reset| Edge { is_reset, moves: offer.is_some() && self.has_room(is_reset) });
        let read = reader
            .map(|is_reset| Edge { is_reset, moves: is_ready && self.oldest(is_reset).is_some() });
        let (written, taken) = (self.writer.moved, self.reader.moved);
        if let (Some(Edge { moves: true, .. }), Some(beat)) = (write, offer) {
            self.beats[written % DEPTH] = beat;
        }
        self.writer.step(write, taken);
        self.reader.step(read, written);
    }
}

#[derive(Default)]
pub struct Crossing {
    inward: Fifo,
    outward: Fifo,
}

impl Stage for Crossing {
    fn forward(&self, now: &Instant, _: FromPorts) -> FromPorts {
        let is_reset = now.domain.holds_near_ends();
        FromPorts { offer: self.inward.oldest(is_reset), is_ready: self.outward.has_room(is_reset) }
    }

    fn step(
        &mut self,
        now: &Instant,
        outer: FromPorts,
        inner: FromNetwork,
        effects: &mut Effects,
    ) -> FromNetwork {
        let flushes = now.resets.flushes;
        let shown = FromNetwork {
            has_room: self.inward.has_room(flushes),
            arriving: self.outward.oldest(flushes),
        };
        if now.rises && flushes {
            // The last beats that were written include all that never reached the network.
            effects
                .outputs
                .discarded
                .extend(self.inward.beats.iter().take(self.inward.writer.moved));
        }
        let far = now.rises.then_some(flushes);
        let near = now.inputs.ticks.has(DomainId::NETWORK).then(|| now.domain.holds_near_ends());
        self.inward.step([far, near], outer.offer, inner.has_room);
        self.outward.step([near, far], inner.arriving, outer.is_ready);
        shown
    }

    fn spans_clocks(&self) -> bool {
        true
    }

    fn surviving_beats(&self) -> &[Beat] {
        &self.outward.beats
    }
}
