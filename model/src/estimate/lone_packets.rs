//! The idle latency as the model has it: packets of the traffic are sent one at a time.

use flitwise_network::{Network, StreamId, mix};

use crate::{
    Model, Watch, drive,
    traffic::{Feed, MAX_CYCLES, Packet, Packets, Random, Rate, Traffic, below, trace::Listed},
};

/// So many packets put the mean within about 1%.
const PACKETS: [u64; 2] = [500, 8000];
/// The most cycles that are spent on it.
const CYCLES: f64 = 2e7;

/// None if too few packets fit into the time. `guess` is a rough value.
pub fn mean_latency(
    network: &Network,
    packets: &Random,
    rates: &[Rate],
    guess: f64,
) -> Option<f64> {
    let mut gap = 4.0 * guess + 64.0;
    loop {
        let count =
            Some((CYCLES / gap) as u64).filter(|&count| count >= PACKETS[0])?.min(PACKETS[1]);
        let trace = spaced(sample(network, packets, count), gap as u32);
        let traffic = Traffic { rates: rates.into(), ..Traffic::of(trace) };
        let run = drive(&mut Model::new(network), network, &traffic, Watch::default());
        let latencies = run.statistics.latencies()?;
        // Then each has left, and so have its credits and its acknowledgement, before the next comes.
        if 2.0 * (latencies.worst() as f64) < gap {
            return Some(latencies.mean());
        }
        gap *= 2.0;
    }
}

/// About `count` packets as the traffic draws them, in the order of their creation.
fn sample(network: &Network, packets: &Random, count: u64) -> Vec<Packet> {
    let total: f64 = packets.shares(network).iter().sum();
    let load = count as f64 * packets.mean_flits() / total / MAX_CYCLES as f64;
    let random = Random { load, burst: None, misaddressed: 0.0, ..packets.clone() };
    let traffic = Traffic {
        packets: Packets::Random(random),
        cycles: MAX_CYCLES,
        ..Traffic::of(Listed::from_iter([]))
    };
    let (mut feed, mut drawn) = (Feed::new(&traffic, network), Vec::new());
    for stream in StreamId::all(network.streams()) {
        drawn.extend(std::iter::from_fn(|| feed.next(stream)));
    }
    drawn.sort_by_key(|packet| packet.cycle);
    drawn
}

/// The same a `gap` or more apart. The rest is random, so that they meet slots and clocks in any phase.
fn spaced(packets: Vec<Packet>, gap: u32) -> Listed {
    let mut cycle = 0;
    let delayed = |packet: Packet| {
        cycle += u64::from(gap + below(gap / 2, mix(packet.number)));
        Packet { cycle, ..packet }
    };
    packets.into_iter().map(delayed).collect()
}
