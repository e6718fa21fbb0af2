//! Each link's counts of flits and of stalled cycles.

use std::mem::{replace, take};

use flitwise_network::{ChannelId, RouterId};
use serde::Serialize;

use super::{Fabric, LaneId, NO_LANE, NO_PACKET, layout::Layout};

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

pub(super) struct Counters {
    /// For each channel, its flits and its stalls.
    counts: Vec<[u32; 2]>,
    /// The last cycle's events, which are not counted yet, and the channels that have one.
    events: Vec<Event>,
    busy: Vec<ChannelId>,
    /// The lanes that may hold a flit.
    filled: Vec<LaneId>,
    is_listed: Vec<bool>,
}

impl Counters {
    pub fn new(layout: &Layout) -> Self {
        let channels = layout.network.topology().channels.len();
        Counters {
            counts: vec![[0; 2]; channels],
            events: vec![Event::None; channels],
            busy: Vec::new(),
            filled: Vec::new(),
            is_listed: vec![false; layout.lanes()],
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.busy.is_empty()
    }

    #[inline(never)]
    pub fn note_filled(&mut self, lane: LaneId) {
        if !replace(&mut self.is_listed[lane as usize], true) {
            self.filled.push(lane);
        }
    }

    /// The first event of a link in a cycle is the one that counts.
    fn note(&mut self, output: LaneId, event: Event, layout: &Layout) {
        let channel = layout.channel(output);
        if layout.is_link(output) && self.events[channel.index()] == Event::None {
            self.events[channel.index()] = event;
            self.busy.push(channel);
        }
    }

    fn value(&self, channel: ChannelId, event: Event, is_settled: bool, bits: u32) -> u32 {
        let pending = is_settled && self.events[channel.index()] == event;
        let count = self.counts[channel.index()][usize::from(event == Event::Stall)];
        count.wrapping_add(pending.into()) & u32::MAX >> (u32::BITS - bits)
    }
}

impl Fabric<'_> {
    /// Notes this cycle's events, once its flits are sent.
    #[inline(never)]
    pub(super) fn count(&mut self) {
        let Some(mut counters) = self.counters.take() else { return };
        while let Some(channel) = counters.busy.pop() {
            let is_stall = take(&mut counters.events[channel.index()]) == Event::Stall;
            let count = &mut counters.counts[channel.index()][usize::from(is_stall)];
            *count = count.wrapping_add(1);
        }
        for sent in self.moving.iter() {
            counters.note(sent.to, Event::Flit, &self.layout);
        }
        let mut filled = take(&mut counters.filled);
        filled.retain(|&id| {
            let lane = &self.lanes[id as usize];
            let has_front = lane.front != NO_PACKET;
            let asks = lane.next != NO_LANE || !lane.expects_head && self.claims.is_none();
            if lane.flits != 0 && asks {
                let output = if lane.next == NO_LANE { self.wanted(id) } else { lane.next };
                counters.note(output, Event::Stall, &self.layout);
            }
            counters.is_listed[id as usize] = has_front;
            has_front
        });
        counters.filled = filled;
        for own in self.claims.iter() {
            let sought = own.seekers.iter().flat_map(|seeker| seeker.choices.iter());
            sought.for_each(|to| {
                counters.note(own.pools[to.pool].vcs.start, Event::Stall, &self.layout)
            });
        }
        self.arriving().for_each(|lane| counters.note_filled(lane));
        self.counters = Some(counters);
    }

    /// What a link's counter of flits, or of stalls, holds as the next cycle begins.
    pub fn counter(&self, channel: ChannelId, of_stalls: bool) -> u32 {
        let (event, bits) = (
            if of_stalls { Event::Stall } else { Event::Flit },
            self.layout.network.counter_bits(),
        );
        self.counters.as_ref().map_or(0, |own| own.value(channel, event, false, bits))
    }

    /// What all counters come to, with every cycle so far counted.
    pub fn link_counts(&self) -> Vec<LinkCount> {
        let (network, Some(counters)) = (self.layout.network, &self.counters) else {
            return Vec::new();
        };
        let count = |channel: ChannelId| {
            let ends = network.topology().channels[channel.index()];
            let value = |event| counters.value(channel, event, true, network.counter_bits());
            let port = network.topology().port_name(channel);
            LinkCount {
                from: ends.from,
                port,
                to: ends.to,
                flits: value(Event::Flit),
                stalls: value(Event::Stall),
            }
        };
        network.built_channels().map(count).collect()
    }
}
