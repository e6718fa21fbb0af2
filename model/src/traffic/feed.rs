//! Each sender's packets, in order. A queue is never stored: its next packet is drawn when the
//! one before has gone, so a saturated run takes no more memory than an idle one.

use std::borrow::Cow;

use flitwise_network::{EndpointId, Network, Reach, StreamId, TrafficClass};
use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};

use super::{Packet, Packets, Pattern, Traffic, mix, pattern::answerers, threshold};

/// A random word scaled to `0..count`.
#[inline]
pub(crate) fn below(count: u32, word: u64) -> u32 {
    ((u128::from(word) * u128::from(count)) >> 64) as u32
}

#[derive(Clone)]
pub(crate) struct RandomSource {
    random: Xoshiro256PlusPlus,
    /// The first cycle that has not been drawn for.
    cycle: u64,
    created: u64,
    /// Its number, and whose it is.
    stream: (StreamId, EndpointId, TrafficClass),
}

pub(crate) struct RandomPackets<'a> {
    pattern: &'a Pattern,
    flits: (u32, u32),
    /// The reciprocal of the log of the chance that a cycle creates no packet.
    gap_scale: f64,
    /// Where each stream sends to.
    reaches: Vec<Cow<'a, Reach>>,
    network: &'a Network,
    /// The chance of a `tdest` that the sender cannot reach.
    misaddressed: u64,
    end: u64,
}

impl RandomPackets<'_> {
    #[inline]
    fn draw(&self, state: &mut RandomSource) -> Option<Packet> {
        // The gap to the next packet is geometric. libm's logarithm is the same on every machine.
        let unit = ((state.random.next_u64() >> 11) as f64 + 0.5) / (1u64 << 53) as f64;
        let cycle = state.cycle.saturating_add((libm::log(unit) * self.gap_scale) as u64);
        state.cycle = cycle.saturating_add(1);
        let (stream, source, class) = state.stream;
        let reach = &self.reaches[stream.index()];
        if cycle >= self.end || reach.is_empty() {
            return None;
        }
        let number = state.created * self.reaches.len() as u64 + u64::from(stream.0);
        state.created += 1;
        let wrong = (self.misaddressed > 0).then(|| self.misaddress(state)).flatten();
        let destination = wrong
            .unwrap_or_else(|| self.pattern.destination(source, reach, || state.random.next_u64()));
        let (shortest, longest) = self.flits;
        let flits = shortest + below(longest - shortest + 1, state.random.next_u64());
        Some(Packet { number, cycle, source, destination, flits, class })
    }

    fn misaddress(&self, state: &mut RandomSource) -> Option<EndpointId> {
        let reach = self.network.reach(state.stream.0);
        let unknown = (1 << self.network.id_width()) - reach.endpoints().len() as u32;
        let is_wrong = unknown > 0 && state.random.next_u64() <= self.misaddressed;
        is_wrong.then(|| reach.outside(below(unknown, state.random.next_u64()) as usize))
    }
}

pub(crate) enum Feed<'a> {
    Random(RandomPackets<'a>, Vec<RandomSource>),
    /// Each sender's packets, the last first.
    Trace(Vec<Vec<&'a Packet>>),
}

impl<'a> Feed<'a> {
    pub fn new(traffic: &'a Traffic, network: &'a Network) -> Self {
        let streams = StreamId::all(network.streams());
        match &traffic.packets {
            Packets::Random { pattern, load, flits, misaddressed, outstanding } => {
                // Classes share an endpoint's load, but all requests are in the first.
                let classes = if outstanding.is_some() { 1 } else { network.classes() };
                let chance = load * 2.0 / f64::from(flits.0 + flits.1) / f64::from(classes);
                let needs_lists = outstanding.is_some() && !network.is_all_to_all();
                let reach = |stream| match network.owner(stream) {
                    (id, class) if network.endpoint(id).bridge.is_some() || class.0 >= classes => {
                        Cow::default()
                    }
                    (id, _) if needs_lists => Cow::Owned(answerers(network, id)),
                    _ => Cow::Borrowed(network.reach(stream)),
                };
                let packets = RandomPackets {
                    pattern,
                    flits: *flits,
                    gap_scale: 1.0 / libm::log1p(-chance),
                    reaches: streams.clone().map(reach).collect(),
                    network,
                    misaddressed: threshold(*misaddressed),
                    end: if chance > 0.0 { traffic.warmup + traffic.cycles } else { 0 },
                };
                let source = |stream: StreamId| {
                    let seed = mix(mix(traffic.seed) ^ (u64::from(stream.0) + 1) << 8);
                    let (random, (id, class)) =
                        (Xoshiro256PlusPlus::seed_from_u64(seed), network.owner(stream));
                    RandomSource { random, cycle: 0, created: 0, stream: (stream, id, class) }
                };
                Feed::Random(packets, streams.map(source).collect())
            }
            Packets::Trace(packets) => {
                let mut queues = vec![Vec::new(); network.streams()];
                for packet in packets.iter().rev() {
                    queues[network.stream(packet.source, packet.class).index()].push(packet);
                }
                for queue in &mut queues {
                    queue.sort_by_key(|packet| std::cmp::Reverse(packet.cycle));
                }
                Feed::Trace(queues)
            }
        }
    }

    #[inline]
    pub fn next(&mut self, stream: StreamId) -> Option<Packet> {
        match self {
            Feed::Random(packets, sources) => packets.draw(&mut sources[stream.index()]),
            Feed::Trace(queues) => queues[stream.index()].pop().copied(),
        }
    }

    /// For a random sender whose oldest unsent packet is `oldest`: the packets that it has created
    /// before `cycle`, and how many of them are still in its queue.
    pub fn backlog(&self, stream: StreamId, oldest: Option<&Packet>, cycle: u64) -> (u64, u64) {
        let Feed::Random(packets, sources) = self else { return (0, 0) };
        let mut state = sources[stream.index()].clone();
        let sent = state.created - u64::from(oldest.is_some());
        let queue =
            oldest.copied().into_iter().chain(std::iter::from_fn(|| packets.draw(&mut state)));
        let queued = queue.take_while(|packet| packet.cycle < cycle).count() as u64;
        (sent + queued, queued)
    }
}
