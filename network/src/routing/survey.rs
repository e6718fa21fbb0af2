//! Walks every route, to set its length beside the shortest.

use serde::Serialize;

use super::Routing;
use crate::{EndpointId, Port, RouterId, TrafficClass, talks::Talks, topology::Topology};

/// How long a network's routes are, in channels.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Lengths {
    /// The longest.
    pub longest_route: u32,
    /// Their sum over that of the shortest paths, for the pairs that talk.
    pub stretch: f64,
    /// The same for the worst pair.
    pub max_stretch: f64,
}

impl Lengths {
    /// Those of routes that are shortest by their making.
    pub(crate) fn shortest(topology: &Topology) -> Self {
        // A lone endpoint has no other to be distant from, and still crosses every stage.
        let stages = topology
            .staged()
            .filter(|staged| !staged.is_folded)
            .map_or(1, |staged| staged.stages.len());
        let longest_route = topology.figures().diameter.max(stages as u32 - 1);
        Lengths { longest_route, stretch: 1.0, max_stretch: 1.0 }
    }
}

pub(crate) struct Survey {
    pub lengths: Lengths,
    /// For each direction, the most routers that lie ahead of a flit which arrives in it, that one included.
    pub ahead: Vec<u32>,
}

impl Survey {
    pub fn new(topology: &Topology, routing: &Routing, talks: &Talks) -> Self {
        let senders = talks.senders(topology);
        let mut survey = Survey {
            lengths: Lengths { longest_route: 0, stretch: 1.0, max_stretch: 1.0 },
            ahead: vec![0; topology.directions()],
        };
        // For each channel, the last destination that took it, and the channels from there on.
        let mut known = vec![(None, 0); topology.channels.len()];
        let (mut total, mut shortest_total, mut walked) = (0, 0, Vec::new());
        for stop in RouterId::all(topology.routers()) {
            let is_here = |to: &&EndpointId| topology.attachments[to.index()].exit.router == stop;
            let mut distances = None;
            for &to in topology.endpoints_at(stop).iter().filter(is_here) {
                for group in senders.iter().filter(|group| group.reach.has(to)) {
                    let (mut router, mut input) = (group.router, Port::Local(0, TrafficClass(0)));
                    let mut length = loop {
                        let route = routing.route(router, input, routing.addresses[to.index()]);
                        match topology.behind(router, route.port) {
                            None => break 0,
                            Some((channel, ..)) if known[channel.index()].0 == Some(to) => {
                                break known[channel.index()].1;
                            }
                            Some((channel, next, port)) => {
                                walked.push(channel);
                                (router, input) = (next, port);
                            }
                        }
                    };
                    while let Some(channel) = walked.pop() {
                        length += 1;
                        known[channel.index()] = (Some(to), length);
                        let ahead = &mut survey.ahead[topology.channel(channel).input.index()];
                        *ahead = length.max(*ahead);
                    }
                    let shortest = distances.get_or_insert_with(|| topology.distances_to(stop))
                        [group.router.index()];
                    total += u64::from(length) * u64::from(group.streams);
                    shortest_total += u64::from(shortest) * u64::from(group.streams);
                    let Lengths { longest_route, max_stretch, .. } = &mut survey.lengths;
                    *longest_route = length.max(*longest_route);
                    *max_stretch = max_stretch.max(f64::from(length) / f64::from(shortest.max(1)));
                }
            }
        }
        survey.lengths.stretch = total.max(1) as f64 / shortest_total.max(1) as f64;
        survey
    }
}
