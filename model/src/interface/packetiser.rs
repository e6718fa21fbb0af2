//! The packetiser: it cuts a sender's messages into packets, and may join them again for a receiver.

use std::mem::replace;

use flitwise_network::{Network, Reach, StreamId, interface};

use super::stage::{Effects, FromNetwork, FromPorts, Instant, Stage};
use crate::Beat;

pub struct Packetiser<'a> {
    settings: interface::Packetiser,
    stream: StreamId,
    accepted: &'a Reach,
    /// The beats that the packet which is being sent has so far.
    beats: u32,
    /// `too_long` at the next edge.
    too_long: bool,
}

impl<'a> Packetiser<'a> {
    pub fn new(network: &'a Network, stream: StreamId, settings: interface::Packetiser) -> Self {
        Packetiser {
            settings,
            stream,
            accepted: network.accepted(stream),
            beats: 0,
            too_long: false,
        }
    }

    /// A message for no endpoint is left whole, since it is discarded.
    fn cuts_after(&self, beat: &Beat) -> bool {
        self.beats + 1 == self.settings.max_flits
            && !beat.last
            && self.accepted.has(beat.destination)
    }
}

impl Stage for Packetiser<'_> {
    fn forward(&self, _: &Instant, outer: FromPorts) -> FromPorts {
        let cut = |beat: Beat| {
            if self.cuts_after(&beat) { Beat { last: true, more: true, ..beat } } else { beat }
        };
        FromPorts { offer: outer.offer.map(cut), ..outer }
    }

    fn step(
        &mut self,
        now: &Instant,
        outer: FromPorts,
        inner: FromNetwork,
        effects: &mut Effects,
    ) -> FromNetwork {
        if replace(&mut self.too_long, false) && !now.resets.holds() {
            effects.outputs.too_long.push(self.stream);
        }
        if now.resets.flushes {
            self.beats = 0;
        } else if let Some(beat) = outer.offer
            && inner.has_room
        {
            let is_cut = self.cuts_after(&beat);
            self.beats = if is_cut || beat.last { 0 } else { self.beats + 1 };
            self.too_long = is_cut && !self.settings.joins();
            effects.events.cuts += u64::from(is_cut);
        }
        let join =
            |beat: Beat| Beat { last: beat.last && !(beat.more && self.settings.joins()), ..beat };
        FromNetwork { arriving: inner.arriving.map(join), ..inner }
    }

    fn is_busy(&self) -> bool {
        self.too_long
    }
}
