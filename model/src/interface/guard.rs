//! The guard of an endpoint that has its own reset. No receiver gets the end of a message without its
//! start, and a message that a reset cuts short is closed with an abort.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::replace,
};

use flitwise_network::{EndpointId, Network, Reach, StreamId, interface::Arrivals};

use super::stage::{Effects, FromNetwork, FromPorts, Instant, Stage};
use crate::Beat;

/// The resets on the two sides of one way through the guard.
#[derive(Clone, Copy)]
struct Sides {
    is_sender_reset: bool,
    is_receiver_reset: bool,
    /// The receiver's reset has whole messages dropped.
    discards: bool,
}

/// One way through the guard. Messages are known by their senders.
struct Way {
    arrivals: Arrivals,
    /// The messages of which it has taken a part.
    begun: BTreeSet<EndpointId>,
    /// Those of which the receiver has a part, each with its latest beat.
    passing: BTreeMap<EndpointId, Beat>,
    /// Their senders are gone, so they are being closed, the lowest first.
    is_closing: bool,
}

impl Way {
    fn new(arrivals: Arrivals) -> Self {
        Way { arrivals, begun: BTreeSet::new(), passing: BTreeMap::new(), is_closing: false }
    }

    /// Whether the receiver lacks the start of a sender's message.
    fn is_headless(&self, sender: &EndpointId) -> bool {
        self.begun.contains(sender) && !self.passing.contains_key(sender)
    }

    /// Where messages are continuous, it knows that the next beat is dropped before it sees it.
    fn is_ready(&self, sides: Sides, has_room: bool) -> bool {
        let drops_next = self.arrivals == Arrivals::Continuous
            && self.begun.iter().any(|sender| self.is_headless(sender));
        let can_pass = has_room && !sides.is_receiver_reset && !self.is_closing;
        !sides.is_sender_reset && (sides.discards || drops_next || can_pass)
    }

    /// What it shows the receiver.
    fn offer(&self, sides: Sides, beat: Option<Beat>) -> Option<Beat> {
        if sides.is_receiver_reset {
            None
        } else if self.is_closing {
            self.passing.values().next().map(|latest| latest.aborted())
        } else {
            beat.filter(|beat| !sides.is_sender_reset && !self.is_headless(&beat.source))
        }
    }

    /// Ends an edge at which it took a beat, or passed one on, or both.
    fn step(
        &mut self,
        sides: Sides,
        taken: Option<Beat>,
        passed: Option<Beat>,
        discarded: &mut Vec<Beat>,
    ) {
        if let Some(beat) = taken {
            if sides.discards || self.is_headless(&beat.source) {
                discarded.push(beat);
            }
            _ = if beat.last {
                self.begun.remove(&beat.source)
            } else {
                self.begun.insert(beat.source)
            };
        }
        if let Some(beat) = passed {
            _ = if beat.last {
                self.passing.remove(&beat.source)
            } else {
                self.passing.insert(beat.source, beat)
            };
        }
        if sides.is_sender_reset {
            self.begun.clear();
        }
        if sides.is_receiver_reset {
            self.passing.clear();
        }
        self.is_closing = !self.passing.is_empty() && (self.is_closing || sides.is_sender_reset);
    }
}

pub struct Guard<'a> {
    stream: StreamId,
    accepted: &'a Reach,
    inward: Way,
    outward: Way,
    /// `bad_dest` at the next edge.
    bad_dest: bool,
    /// The register at the receiver's ports, which holds a beat still whatever the network does.
    presented: Option<Beat>,
}

impl<'a> Guard<'a> {
    pub fn new(network: &'a Network, stream: StreamId, arrivals: Arrivals) -> Self {
        let (inward, outward) = (Way::new(Arrivals::Continuous), Way::new(arrivals));
        Guard {
            stream,
            accepted: network.accepted(stream),
            inward,
            outward,
            bad_dest: false,
            presented: None,
        }
    }

    /// Those of the inward way, and of the outward one.
    fn sides(Instant { resets, .. }: &Instant) -> [Sides; 2] {
        [
            Sides {
                is_sender_reset: resets.is_own,
                is_receiver_reset: resets.flushes,
                discards: false,
            },
            Sides {
                is_sender_reset: resets.flushes,
                is_receiver_reset: resets.is_own,
                discards: resets.discards,
            },
        ]
    }

    fn is_known(&self, beat: &Beat) -> bool {
        self.accepted.has(beat.destination)
    }
}

impl Stage for Guard<'_> {
    fn forward(&self, now: &Instant, outer: FromPorts) -> FromPorts {
        let [inward, outward] = Self::sides(now);
        FromPorts {
            offer: self.inward.offer(inward, outer.offer.filter(|beat| self.is_known(beat))),
            is_ready: self.outward.is_ready(outward, self.presented.is_none() || outer.is_ready),
        }
    }

    fn step(
        &mut self,
        now: &Instant,
        outer: FromPorts,
        inner: FromNetwork,
        effects: &mut Effects,
    ) -> FromNetwork {
        let ([inward, outward], shown) = (Self::sides(now), self.forward(now, outer));
        let outputs = &mut *effects.outputs;

        let has_room = self.inward.is_ready(inward, inner.has_room);
        let taken = outer.offer.filter(|_| has_room);
        self.inward.step(
            inward,
            taken,
            shown.offer.filter(|_| inner.has_room),
            &mut outputs.discarded,
        );
        let is_refused = taken.is_some_and(|beat| beat.last && !self.is_known(&beat));
        if replace(&mut self.bad_dest, is_refused) && !now.resets.is_own {
            outputs.bad_dest.push(self.stream);
        }

        if now.resets.is_own {
            outputs.discarded.extend(self.presented.take());
        }
        let arriving = self.presented;
        let mut passed = None;
        if arriving.is_none() || outer.is_ready {
            passed = self.outward.offer(outward, inner.arriving);
            self.presented = passed;
        }
        self.outward.step(
            outward,
            inner.arriving.filter(|_| shown.is_ready),
            passed,
            &mut outputs.discarded,
        );
        FromNetwork { has_room, arriving }
    }
}
