//! Each link's counts of flits and of stalled cycles.

use std::mem::take;

use flitwise_network::{ChannelId, Plane, RouterId};
use serde::Serialize;

/// What the two counters of a link show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LinkCount {
    /// The sending router.
    pub from: RouterId,
    /// Its port.
    pub port: String,
    /// The receiving router.
    pub to: RouterId,
    /// The flits that were sent.
    pub flits: u32,
    /// The cycles in which a flit asked for the link, and none was sent.
    pub stalls: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Event {
    #[default]
    None,
    Flit,
    Stall,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    flits: u32,
    stalls: u32,
}

impl Counts {
    fn with(self, event: Event) -> Self {
        Counts {
            flits: self.flits.wrapping_add((event == Event::Flit).into()),
            stalls: self.stalls.wrapping_add((event == Event::Stall).into()),
        }
    }
}

pub struct Counters<'a> {
    plane: &'a Plane,
    counts: Vec<Counts>,
    /// The last cycle's events, which are not counted yet, and the channels that have one.
    events: Vec<Event>,
    busy: Vec<ChannelId>,
}

impl<'a> Counters<'a> {
    pub fn new(plane: &'a Plane) -> Self {
        let channels = plane.topology.channels.len();
        Counters {
            plane,
            counts: vec![Counts::default(); channels],
            events: vec![Event::None; channels],
            busy: Vec::new(),
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.busy.is_empty()
    }

    /// Counts the last cycle's events.
    pub fn begin_cycle(&mut self) {
        while let Some(channel) = self.busy.pop() {
            let counts = &mut self.counts[channel.index()];
            *counts = counts.with(take(&mut self.events[channel.index()]));
        }
    }

    pub fn note_flit(&mut self, channel: ChannelId) {
        self.note(channel, Event::Flit);
    }

    /// Notes that a flit asks for a link. That is a stall unless one has been sent on it in this cycle.
    pub fn note_request(&mut self, channel: ChannelId) {
        self.note(channel, Event::Stall);
    }

    fn note(&mut self, channel: ChannelId, event: Event) {
        if self.events[channel.index()] == Event::None {
            self.events[channel.index()] = event;
            self.busy.push(channel);
        }
    }

    fn wrapped(&self, count: u32) -> u32 {
        count & u32::MAX >> (u32::BITS - self.plane.counter_bits)
    }

    /// What a link's counter of flits, or of stalls, holds as the next cycle begins.
    pub fn value(&self, channel: ChannelId, of_stalls: bool) -> u32 {
        let Counts { flits, stalls } = self.counts[channel.index()];
        self.wrapped(if of_stalls { stalls } else { flits })
    }

    /// What all counters come to, with every cycle so far counted.
    pub fn totals(&self) -> Vec<LinkCount> {
        let topology = &self.plane.topology;
        let total = |channel: ChannelId| {
            let Counts { flits, stalls } =
                self.counts[channel.index()].with(self.events[channel.index()]);
            let (ends, port) = (topology.channel(channel), topology.port_name(channel));
            LinkCount {
                from: ends.from,
                port,
                to: ends.to,
                flits: self.wrapped(flits),
                stalls: self.wrapped(stalls),
            }
        };
        self.plane.built_channels().map(total).collect()
    }
}
