//! What a page's script needs to draw a network, its links' use and its flits.

use std::collections::HashMap;

use flitwise_model::{Frame, Place};
use flitwise_network::Network;
use serde_json::{Value, json};

use super::Exhibit;
use crate::drawing::places;

fn rounded(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}

pub fn describe(Exhibit { network, runs, flit_trace, .. }: &Exhibit) -> Value {
    let (plane, topology) = (network.plane(), network.topology());
    let link = |channel: flitwise_network::ChannelId| {
        let ends = topology.channels[channel.index()];
        json!([
            ends.from,
            ends.to,
            topology.port_name(channel),
            plane.link(channel).stages,
            plane.link(channel).depth()
        ])
    };
    let uses = runs.iter().map(|(_, run)| {
        let loads = network
            .plane()
            .built_channels()
            .filter_map(|channel| run.link_loads.get(channel.index()));
        Vec::from_iter(loads.copied().map(rounded))
    });
    let (packets, frames) = frames(network, flit_trace);
    json!({
        "routers": Vec::from_iter(places::routers(topology).iter().map(|place| place.map(rounded))),
        "endpoints": Vec::from_iter(topology.attachments.iter().map(|at| [at.entry, at.exit].map(|seat| (seat.router, seat.rank)))),
        "failed": topology.failed,
        "links": Vec::from_iter(network.plane().built_channels().map(link)),
        "vcs": network.plane().vcs,
        "uses": Vec::from_iter(uses),
        "packets": packets,
        "frames": frames,
    })
}

/// The packets, each with its number, source and destination; and the frames, each with its cycle
/// and its flits. A flit is its packet's place, its index, and where it is.
fn frames(network: &Network, flit_trace: &[Frame]) -> (Vec<Value>, Vec<Value>) {
    let links: HashMap<_, _> = network.plane().built_channels().zip(0u32..).collect();
    let (mut packets, mut place_of) = (Vec::new(), HashMap::new());
    let mut frames = Vec::new();
    for Frame { cycle, flits } in flit_trace {
        let flits = flits.iter().map(|(place, beat)| {
            let packet = *place_of.entry(beat.packet).or_insert_with(|| {
                // A script's numbers are too short for some.
                packets.push(json!([beat.packet.to_string(), beat.source, beat.destination]));
                packets.len() - 1
            });
            match place {
                Place::Sender(at) => json!([packet, beat.index, "s", at]),
                Place::Receiver(at) => json!([packet, beat.index, "r", at]),
                Place::Link(at, vc, stages) => {
                    json!([packet, beat.index, "l", links[at], vc, stages])
                }
                Place::Buffer(at, vc, ahead) => {
                    json!([packet, beat.index, "b", links[at], vc, ahead])
                }
            }
        });
        frames.push(json!([cycle, Vec::from_iter(flits)]));
    }
    (packets, frames)
}
