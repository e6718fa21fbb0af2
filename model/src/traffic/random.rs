//! Packets that are drawn: how many each stream makes, and where they go.

use std::borrow::Cow;

use flitwise_network::{EndpointId, Network, Reach, StreamId, TrafficClass};
use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};

use super::{
    Burst, Packet, Pattern, Traffic, below,
    bursts::{Geometric, Switch},
    mix,
    pattern::answerers,
    threshold,
};

/// Each stream creates a packet with the same chance in each cycle in which it is on.
#[derive(Clone, Debug)]
pub struct Random {
    /// Where they go.
    pub pattern: Pattern,
    /// Flits for each endpoint and cycle, from 0 to [`Random::highest_load`].
    pub load: f64,
    /// The shortest and the longest; each length between is as likely.
    pub flits: (u32, u32),
    /// If not given, senders are always on.
    pub burst: Option<Burst>,
    /// The share that gets a `tdest` that its sender cannot reach instead, where there is one.
    pub misaddressed: f64,
    /// The share that goes to a group instead, where its sender has any.
    pub multicast: f64,
    /// If given, each packet is a request that gets a reply, and an endpoint waits for a reply
    /// once it has this many requests under way.
    pub outstanding: Option<u32>,
}

impl Random {
    /// The flits of a packet, on average.
    pub fn mean_flits(&self) -> f64 {
        f64::from(self.flits.0 + self.flits.1) / 2.0
    }

    /// Classes share an endpoint's load, but all requests are in the first.
    fn classes(&self, network: &Network) -> u8 {
        if self.outstanding.is_some() { 1 } else { network.classes() }
    }

    fn reach<'a>(
        &self,
        stream: StreamId,
        network: &'a Network,
        is_restricted: bool,
    ) -> Cow<'a, Reach> {
        match network.owner(stream) {
            (id, class)
                if network.endpoint(id).bridge.is_some() || class.0 >= self.classes(network) =>
            {
                Cow::default()
            }
            (id, _) if self.outstanding.is_some() && is_restricted => {
                Cow::Owned(answerers(network, id))
            }
            _ => Cow::Borrowed(network.reach(stream)),
        }
    }

    /// For each stream, where it may send, and the flits that it offers for each unit of load.
    pub(crate) fn streams<'a>(
        &self,
        network: &'a Network,
    ) -> impl Iterator<Item = (StreamId, Cow<'a, Reach>, f64)> {
        let is_restricted = !network.plane().talks.is_all_to_all();
        StreamId::all(network.streams()).map(move |stream| {
            let reach = self.reach(stream, network, is_restricted);
            let share = match &self.pattern {
                _ if reach.is_empty() => 0.0,
                Pattern::Flows(flows) => flows.share(stream),
                _ => 1.0 / f64::from(self.classes(network)),
            };
            (stream, reach, share)
        })
    }

    /// The flits that each endpoint offers for each unit of load.
    pub fn shares(&self, network: &Network) -> Vec<f64> {
        let mut shares = vec![0.0; network.endpoints()];
        for (stream, _, share) in self.streams(network) {
            shares[network.owner(stream).0.index()] += share;
        }
        shares
    }

    /// The load at which some stream offers a flit in every cycle, or a packet in every cycle in
    /// which it is on. It is 1 at most.
    pub fn highest_load(&self, network: &Network) -> f64 {
        let most = self.streams(network).map(|(_, _, share)| share).fold(0.0, f64::max);
        let duty = self.burst.map_or(1.0, |burst| Switch::new(burst, 1.0).duty());
        ((duty * self.mean_flits()).min(1.0) / most).min(1.0)
    }

    /// Visits each destination with its senders, and the flits that each offers it for each unit of load.
    pub(crate) fn demands(
        &self,
        network: &Network,
        mut visit: impl FnMut(EndpointId, &[(StreamId, f64)]),
    ) {
        let (mut spread, mut aimed) = (Vec::new(), vec![Vec::new(); network.endpoints()]);
        for (stream, reach, share) in self.streams(network).filter(|(_, _, share)| *share > 0.0) {
            let (each, beyond) = self.pattern.chances((stream, network.owner(stream).0), &reach);
            for (to, part) in beyond {
                aimed[to.index()].push((stream, part * share));
            }
            if each > 0.0 {
                spread.push((stream, reach, each * share));
            }
        }
        for (to, mut senders) in EndpointId::all(aimed.len()).zip(aimed) {
            senders.extend(
                spread
                    .iter()
                    .filter(|(_, reach, _)| reach.has(to))
                    .map(|(stream, _, share)| (*stream, *share)),
            );
            visit(to, &senders);
        }
    }
}

/// What one stream has drawn so far.
#[derive(Clone)]
pub(crate) struct Source {
    random: Xoshiro256PlusPlus,
    gap: Geometric,
    switch: Option<Switch>,
    /// The first cycle that has not been drawn for.
    cycle: u64,
    pub created: u64,
    /// How much more than for a steady sender their count varies.
    pub dispersion: f64,
    /// Its number, and whose it is.
    stream: (StreamId, EndpointId, TrafficClass),
}

pub(crate) struct Drawer<'a> {
    packets: &'a Random,
    /// Where each stream sends to.
    reaches: Vec<Cow<'a, Reach>>,
    network: &'a Network,
    /// The chance of a `tdest` that the sender cannot reach.
    misaddressed: u64,
    multicast: u64,
    end: u64,
}

impl<'a> Drawer<'a> {
    pub fn new(
        packets: &'a Random,
        traffic: &Traffic,
        network: &'a Network,
    ) -> (Self, Vec<Source>) {
        let source = |(stream, reach, share): (StreamId, Cow<'a, Reach>, f64)| {
            let seed = mix(mix(traffic.seed) ^ (u64::from(stream.0) + 1) << 8);
            let (mut random, load) =
                (Xoshiro256PlusPlus::seed_from_u64(seed), packets.load * share);
            let mut switch =
                packets.burst.filter(|_| load > 0.0).map(|burst| Switch::new(burst, load));
            if let Some(switch) = &mut switch {
                switch.start(|| random.next_u64());
            }
            let chance = load / packets.mean_flits() / switch.as_ref().map_or(1.0, Switch::duty);
            let (id, class) = network.owner(stream);
            let source = Source {
                random,
                gap: Geometric::new(chance),
                dispersion: switch.as_ref().map_or(1.0, |switch| switch.dispersion(chance)),
                switch,
                cycle: if chance > 0.0 { 0 } else { u64::MAX },
                created: 0,
                stream: (stream, id, class),
            };
            (reach, source)
        };
        let (reaches, sources) = packets.streams(network).map(source).unzip();
        let (misaddressed, end) =
            (threshold(packets.misaddressed), traffic.warmup + traffic.cycles);
        let multicast = threshold(packets.multicast);
        (Drawer { packets, reaches, network, misaddressed, multicast, end }, sources)
    }

    #[inline]
    pub fn draw(&self, state: &mut Source) -> Option<Packet> {
        let gap = state.gap.draw(state.random.next_u64());
        let cycle = match &mut state.switch {
            None => state.cycle.saturating_add(gap),
            Some(switch) => switch.after(state.cycle, gap, self.end, || state.random.next_u64()),
        };
        state.cycle = cycle.saturating_add(1);
        if cycle >= self.end {
            return None;
        }
        let ((stream, source, class), made) = (state.stream, state.created);
        let number = made * self.reaches.len() as u64 + u64::from(stream.0);
        state.created += 1;
        let wrong = (self.misaddressed > 0).then(|| self.misaddress(state)).flatten();
        let group = || (self.multicast > 0).then(|| self.group(state)).flatten();
        let destination = wrong.or_else(group).unwrap_or_else(|| {
            let reach = &self.reaches[stream.index()];
            self.packets
                .pattern
                .destination((stream, source), made, reach, || state.random.next_u64())
        });
        let (shortest, longest) = self.packets.flits;
        let flits = shortest + below(longest - shortest + 1, state.random.next_u64());
        Some(Packet { number, cycle, source, destination, flits, class })
    }

    fn group(&self, state: &mut Source) -> Option<EndpointId> {
        let groups = self.network.plane().talks.groups_of(state.stream.0);
        let is_drawn = !groups.is_empty() && state.random.next_u64() <= self.multicast;
        is_drawn.then(|| groups[below(groups.len() as u32, state.random.next_u64()) as usize])
    }

    fn misaddress(&self, state: &mut Source) -> Option<EndpointId> {
        let reach = self.network.accepted(state.stream.0);
        let unknown = (1 << self.network.dest_width()) - reach.endpoints().len() as u32;
        let is_wrong = unknown > 0 && state.random.next_u64() <= self.misaddressed;
        is_wrong.then(|| reach.outside(below(unknown, state.random.next_u64()) as usize))
    }
}
