//! The streams of an endpoint that has its own reset, which keep packets whole.

use std::mem::replace;

use flitwise_network::{Network, Reach, StreamId};

use super::{Faces, Moves, crossing::Resets};
use crate::{Beat, Outputs};

/// Stands between a sender and a receiver that are reset apart.
#[derive(Default)]
struct Guard {
    /// The sender has begun a packet.
    is_open: bool,
    /// The latest beat of the packet that the receiver has begun.
    passing: Option<Beat>,
    /// That packet's sender is gone.
    is_closing: bool,
}

/// A guard's neighbours at one edge.
struct Sides {
    offer: Option<Beat>,
    is_sender_reset: bool,
    has_room: bool,
    is_receiver_reset: bool,
    discards: bool,
}

impl Guard {
    /// Whether it takes a beat, and the one that it passes on. `is_known` is for a head.
    fn step(
        &mut self,
        sides: Sides,
        is_known: bool,
        outputs: &mut Outputs,
    ) -> (bool, Option<Beat>) {
        let has_room = sides.has_room && !sides.is_receiver_reset;
        let drops = sides.discards || self.is_open && self.passing.is_none();
        let is_ready = !sides.is_sender_reset && (drops || has_room && !self.is_closing);
        let taken = sides.offer.filter(|_| is_ready);
        let passed = match self.is_closing {
            true => self.passing.filter(|_| has_room).map(Beat::aborted),
            false => taken.filter(|_| !drops && (self.is_open || is_known)),
        };
        outputs.discarded.extend(taken.filter(|_| drops));

        self.is_open = !sides.is_sender_reset && taken.map_or(self.is_open, |beat| !beat.last);
        passed.inspect(|beat| self.passing = (!beat.last).then_some(*beat));
        self.passing.take_if(|_| sides.is_receiver_reset);
        self.is_closing = self.passing.is_some() && (self.is_closing || sides.is_sender_reset);
        (is_ready, passed)
    }
}

pub struct Guarded<'a> {
    stream: StreamId,
    reach: &'a Reach,
    sending: Guard,
    receiving: Guard,
    /// Whether the packet that is being sent can go where it is addressed to.
    is_known: bool,
    bad_dest: bool,
    presented: Option<Beat>,
    /// `s_axis_tready` at the last edge.
    pub had_room: bool,
}

impl<'a> Guarded<'a> {
    pub fn new(network: &'a Network, stream: StreamId) -> Self {
        Guarded {
            stream,
            reach: network.reach(stream),
            sending: Guard::default(),
            receiving: Guard::default(),
            is_known: false,
            bad_dest: false,
            presented: None,
            had_room: false,
        }
    }

    pub fn step(
        &mut self,
        Resets { flushes, is_own, discards }: Resets,
        faces: Faces,
        (offer, is_ready): (Option<Beat>, bool),
        outputs: &mut Outputs,
    ) -> Moves {
        if !self.sending.is_open {
            self.is_known = offer.is_some_and(|head| self.reach.has(head.destination));
        }
        let inward = Sides {
            offer,
            is_sender_reset: is_own,
            has_room: faces.has_room,
            is_receiver_reset: flushes,
            discards: false,
        };
        let sent;
        (self.had_room, sent) = self.sending.step(inward, self.is_known, outputs);
        let is_refused = self.had_room && !self.is_known && offer.is_some_and(|beat| beat.last);
        if replace(&mut self.bad_dest, is_refused) && !is_own {
            outputs.bad_dest.push(self.stream);
        }

        outputs.discarded.extend(self.presented.take_if(|_| is_own));
        outputs.presented.extend(self.presented.map(|beat| (beat, is_ready)));
        self.presented.take_if(|_| is_ready);
        let outward = Sides {
            offer: faces.arriving.map(|word| word.0),
            is_sender_reset: flushes,
            has_room: self.presented.is_none(),
            is_receiver_reset: is_own,
            discards,
        };
        let (takes, passed) = self.receiving.step(outward, true, outputs);
        self.presented = self.presented.or(passed);
        Moves { sent: sent.map(|beat| (beat, 0)), has_taken: takes && faces.arriving.is_some() }
    }
}
