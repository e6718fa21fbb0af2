//! Each sender's packets, in order. A queue is never stored: its next packet is drawn when the
//! one before has gone, so a saturated run takes no more memory than an idle one.

use flitwise_network::{EndpointId, index_width};
use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};

use super::{Packet, Packets, Pattern, Traffic, mix, threshold};

/// A random word scaled to `0..count`.
#[inline]
pub(super) fn below(count: u32, word: u64) -> u32 {
    ((u128::from(word) * u128::from(count)) >> 64) as u32
}

#[derive(Clone)]
pub(crate) struct RandomSource {
    random: Xoshiro256PlusPlus,
    /// The first cycle that has not been drawn for.
    cycle: u64,
    created: u64,
}

pub(crate) struct RandomPackets<'a> {
    pattern: &'a Pattern,
    flits: (u32, u32),
    /// The reciprocal of the log of the chance that a cycle creates no packet.
    gap_scale: f64,
    endpoints: u32,
    /// The chance of a `tdest` of no endpoint, and how many there are.
    misaddressed: u64,
    unknown: u32,
    end: u64,
}

impl RandomPackets<'_> {
    #[inline]
    fn draw(&self, source: EndpointId, state: &mut RandomSource) -> Option<Packet> {
        // The gap to the next packet is geometric. libm's logarithm is the same on every machine.
        let unit = ((state.random.next_u64() >> 11) as f64 + 0.5) / (1u64 << 53) as f64;
        let cycle = state.cycle.saturating_add((libm::log(unit) * self.gap_scale) as u64);
        state.cycle = cycle.saturating_add(1);
        if cycle >= self.end {
            return None;
        }
        let number = state.created * u64::from(self.endpoints) + u64::from(source.0);
        state.created += 1;
        let destination = if self.misaddressed > 0 && state.random.next_u64() <= self.misaddressed {
            EndpointId((self.endpoints + below(self.unknown, state.random.next_u64())) as u16)
        } else {
            self.pattern.destination(source, self.endpoints, || state.random.next_u64())
        };
        let (shortest, longest) = self.flits;
        let flits = shortest + below(longest - shortest + 1, state.random.next_u64());
        Some(Packet { number, cycle, source, destination, flits })
    }
}

pub(crate) enum Feed<'a> {
    Random(RandomPackets<'a>, Vec<RandomSource>),
    /// Each sender's packets, the last first.
    Trace(Vec<Vec<&'a Packet>>),
}

impl<'a> Feed<'a> {
    pub fn new(traffic: &'a Traffic, endpoints: usize) -> Self {
        match &traffic.packets {
            Packets::Random { pattern, load, flits, misaddressed } => {
                let unknown = (1 << index_width(endpoints)) - endpoints as u32;
                let chance = load * 2.0 / f64::from(flits.0 + flits.1);
                let packets = RandomPackets {
                    pattern,
                    flits: *flits,
                    gap_scale: 1.0 / libm::log1p(-chance),
                    endpoints: endpoints as u32,
                    misaddressed: if unknown > 0 { threshold(*misaddressed) } else { 0 },
                    unknown,
                    end: if chance > 0.0 { traffic.warmup + traffic.cycles } else { 0 },
                };
                let source = |number: u64| RandomSource {
                    random: Xoshiro256PlusPlus::seed_from_u64(mix(
                        mix(traffic.seed) ^ (number + 1) << 8
                    )),
                    cycle: 0,
                    created: 0,
                };
                Feed::Random(packets, (0..endpoints as u64).map(source).collect())
            }
            Packets::Trace(packets) => {
                let mut queues = vec![Vec::new(); endpoints];
                packets.iter().rev().for_each(|packet| queues[packet.source.index()].push(packet));
                for queue in &mut queues {
                    queue.sort_by_key(|packet| std::cmp::Reverse(packet.cycle));
                }
                Feed::Trace(queues)
            }
        }
    }

    #[inline]
    pub fn next(&mut self, source: EndpointId) -> Option<Packet> {
        match self {
            Feed::Random(packets, sources) => packets.draw(source, &mut sources[source.index()]),
            Feed::Trace(queues) => queues[source.index()].pop().copied(),
        }
    }

    /// For a random sender whose oldest unsent packet is `oldest`: the packets that it has created
    /// before `cycle`, and how many of them are still in its queue.
    pub fn backlog(&self, source: EndpointId, oldest: Option<&Packet>, cycle: u64) -> (u64, u64) {
        let Feed::Random(packets, sources) = self else { return (0, 0) };
        let mut state = sources[source.index()].clone();
        let sent = state.created - u64::from(oldest.is_some());
        let queue = oldest
            .copied()
            .into_iter()
            .chain(std::iter::from_fn(|| packets.draw(source, &mut state)));
        let queued = queue.take_while(|packet| packet.cycle < cycle).count() as u64;
        (sent + queued, queued)
    }
}
