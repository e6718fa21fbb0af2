//! The channel that fills first as the load rises.

use flitwise_network::{Network, StreamId};

use super::{outlets::Outlets, tidy};
use crate::traffic::{Random, Rate};

/// Its name, and the share of its cycles that each unit of load takes.
pub fn bottleneck(
    network: &Network,
    packets: &Random,
    rates: &[Rate],
    outlets: &Outlets,
) -> Option<(String, f64)> {
    // A stream moves a beat in each cycle of the slower of its two clocks.
    let with_clock = |(stream, flits): (StreamId, f64)| {
        let rate = network
            .domain(network.domain_of(stream))
            .clock
            .index()
            .checked_sub(1)
            .and_then(|clock| rates.get(clock));
        let period =
            rate.map_or(1.0, |rate| f64::from(rate.period) / f64::from(Rate::NETWORK.period));
        (stream, flits * period.max(1.0))
    };
    let named = |way: &str, (stream, used): (StreamId, f64)| {
        (format!("the stream {way} endpoint {}", network.owner(stream).0), used)
    };
    let senders = packets.streams(network).map(|(stream, _, share)| (stream, share));
    let candidates = [
        busiest_link(network, outlets),
        busiest(outlets.receivers().map(with_clock)).map(|receiver| named("to", receiver)),
        busiest(senders.map(with_clock)).map(|sender| named("from", sender)),
    ];
    busiest(candidates.into_iter().flatten())
}

fn busiest_link(network: &Network, outlets: &Outlets) -> Option<(String, f64)> {
    let plane = network.plane();
    let rate = |channel| {
        let link = plane.link(channel);
        let slots = link.buffer.map_or(u32::MAX, |buffer| u32::from(plane.vcs) * buffer.depth);
        (f64::from(slots) / f64::from(link.credit_loop())).min(1.0)
    };
    let (channel, used) =
        busiest(outlets.links().map(|(channel, flits)| (channel, flits / rate(channel))))?;
    if plane.family.is_adaptive() {
        // No choice of shortest routes can do better than to load all links alike.
        let flits: f64 = outlets.links().map(|(_, flits)| flits).sum();
        let capacity: f64 = outlets.links().map(|(channel, _)| rate(channel)).sum();
        return Some(("all links together".into(), flits / capacity));
    }
    let (from, port) =
        (network.topology().channel(channel).from, network.topology().port_name(channel));
    Some((format!("the link from router {from}, {port}"), used))
}

/// The first of those with the highest use.
fn busiest<T>(all: impl Iterator<Item = (T, f64)>) -> Option<(T, f64)> {
    all.reduce(|best, next| if tidy(next.1) > tidy(best.1) { next } else { best })
}
