//! Follows every packet through the rules, to find the turns that occur and to search their
//! channel dependency graph for a cycle (Dally and Seitz).

use std::{
    collections::{HashMap, VecDeque},
    ops::Range,
};

use super::Safety;
use crate::{
    ChannelId, EndpointId, Port, Reach, RouterId, TrafficClass,
    routing::{Address, Routing},
    search::cycle,
    talks::Talks,
    topology::{Channel, Topology},
};

/// A rule that takes some packet at some router.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Firing {
    pub input: Port,
    pub traffic: TrafficClass,
    pub class: u8,
    pub rule: u16,
}

/// All that the packets between a network's endpoints can do.
pub(crate) struct Trace {
    /// For each router, sorted.
    pub firings: Vec<Vec<Firing>>,
    /// For each class of each traffic class of each channel, the ones that it can wait for.
    successors: Vec<Vec<usize>>,
    /// For each, the destinations that it carries, as ranges of the sorted addresses.
    carried: Vec<Vec<Range<usize>>>,
    /// The nodes of one traffic class of a channel, and of all.
    classes: usize,
    per_channel: usize,
}

/// Packets that are yet to be followed from a router's input.
struct Flow {
    router: RouterId,
    input: Port,
    traffic: TrafficClass,
    /// The node that they came on, unless an endpoint sends them.
    node: Option<usize>,
    destinations: Range<usize>,
}

fn sort_out(firings: &mut Vec<Firing>) {
    firings.sort_unstable();
    firings.dedup();
}

/// Each reach as ranges of the sorted addresses.
fn ranges(talks: &Talks, addresses: &[Address], sorted: &[Address]) -> Vec<Vec<Range<usize>>> {
    let place = |to: &EndpointId| sorted.partition_point(|other| *other < addresses[to.index()]);
    let of_reach = |reach: &Reach| {
        let mut places = Vec::from_iter(reach.endpoints().iter().map(place));
        places.sort_unstable();
        places.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect()
    };
    talks.reaches.iter().map(of_reach).collect()
}

impl Trace {
    pub fn new(topology: &Topology, routing: &Routing, talks: &Talks) -> Self {
        let classes = usize::from(routing.vcs_needed());
        let per_channel = classes * usize::from(topology.classes);
        let nodes = topology.channels.len() * per_channel;
        let mut trace = Trace {
            firings: vec![Vec::new(); topology.routers()],
            successors: vec![Vec::new(); nodes],
            carried: vec![Vec::new(); nodes],
            classes,
            per_channel,
        };
        let mut sorted = routing.addresses.clone();
        sorted.sort_unstable();
        let ranges = ranges(talks, &routing.addresses, &sorted);

        // Senders go first. What then comes from further away is mostly carried already, so each
        // channel is visited a few times, however long its ring.
        let (mut work, mut followed, mut twins) = (VecDeque::new(), HashMap::new(), Vec::new());
        let classes_of_all = TrafficClass::all(topology.classes.into())
            .flat_map(|traffic| topology.attachments.iter().map(move |at| (traffic, at)));
        for ((traffic, at), &reach) in classes_of_all.zip(&talks.of_stream) {
            let (router, input) = (at.entry.router, Port::Local(at.entry.rank, traffic));
            // A router's endpoints of the same reach route alike, so one is followed for all.
            match *followed.entry((router, traffic, reach)).or_insert(input) {
                first if first != input => twins.push((router, first, input)),
                _ => work.extend(ranges[reach as usize].iter().map(|destinations| Flow {
                    router,
                    input,
                    traffic,
                    node: None,
                    destinations: destinations.clone(),
                })),
            }
        }
        while let Some(Flow { router, input, traffic, node, destinations }) = work.pop_front() {
            let class = node.map_or(0, |node| (node % classes) as u8);
            let mut follow = |rule: usize, run| {
                let (firing, firings) = (
                    Firing { input, traffic, class, rule: rule as u16 },
                    &mut trace.firings[router.index()],
                );
                // Sorting out the repeats whenever the list is full keeps it short.
                if firings.len() == firings.capacity() && firings.len() >= 256 {
                    sort_out(firings);
                    firings.reserve(firings.len());
                }
                firings.push(firing);
                let route = routing.rule(input, rule).route;
                let Some((channel, router, input)) = topology.behind(router, route.port) else {
                    return;
                };
                let next = channel.index() * per_channel
                    + traffic.index() * classes
                    + usize::from(route.class.after(class));
                if let Some(node) = node.filter(|&node| !trace.successors[node].contains(&next)) {
                    trace.successors[node].push(next);
                }
                cover(&mut trace.carried[next], run, |destinations| {
                    work.push_back(Flow { router, input, traffic, node: Some(next), destinations })
                });
            };
            routing.decide_all(router, input, &sorted, destinations.clone(), &mut follow);
            if routing.has_options(input, class) {
                routing.offer_all((router, input), &sorted, destinations, follow);
            }
        }
        trace.firings.iter_mut().for_each(sort_out);
        let copies = Vec::from_iter(twins.into_iter().map(|(router, first, input)| {
            let all = &trace.firings[router.index()];
            let rest = &all[all.partition_point(|firing| firing.input < first)..];
            let firings = rest.iter().take_while(|firing| firing.input == first);
            (router, Vec::from_iter(firings.map(|firing| Firing { input, ..*firing })))
        }));
        for (router, copied) in copies {
            trace.firings[router.index()].extend(copied);
        }
        trace.firings.iter_mut().for_each(sort_out);
        trace
    }

    /// Whether any packet takes a channel.
    pub fn uses(&self, channel: ChannelId) -> bool {
        self.carried[channel.index() * self.per_channel..][..self.per_channel]
            .iter()
            .any(|fired| !fired.is_empty())
    }

    /// The places among the sorted addresses that a class of a channel carries, in any traffic class.
    pub fn carried_in(&self, channel: ChannelId, class: usize) -> impl Iterator<Item = usize> {
        let nodes = &self.carried[channel.index() * self.per_channel..][..self.per_channel];
        nodes.iter().skip(class).step_by(self.classes).flatten().flat_map(Range::clone)
    }

    /// The proof, for a trace that has no cycle.
    pub fn acyclic(&self) -> Safety {
        Safety::Acyclic {
            nodes: self.carried.iter().filter(|ranges| !ranges.is_empty()).count(),
            dependencies: self.successors.iter().map(Vec::len).sum(),
        }
    }

    /// A cycle of dependencies for each direction in which one starts.
    pub fn cycles(&self, topology: &Topology) -> impl Iterator<Item = Vec<Channel>> {
        let channel = |node: usize| topology.channels[node / self.per_channel];
        let mut is_done = vec![false; self.successors.len()];
        std::iter::from_fn(move || {
            let nodes = cycle(
                0..is_done.len(),
                |node| self.successors[node].iter().copied(),
                &mut is_done,
            )?;
            let direction = channel(nodes[0]).output;
            for (node, is_done) in is_done.iter_mut().enumerate() {
                *is_done |= channel(node).output == direction;
            }
            Some(nodes.into_iter().map(channel).collect())
        })
    }
}

/// Adds `range` to sorted, disjoint ranges, and reports the parts of it that are new.
fn cover(ranges: &mut Vec<Range<usize>>, range: Range<usize>, mut new: impl FnMut(Range<usize>)) {
    let first = ranges.partition_point(|known| known.end < range.start);
    let end = ranges.partition_point(|known| known.start <= range.end);
    let mut merged = range.clone();
    let mut from = range.start;
    for known in &ranges[first..end] {
        if from < known.start {
            new(from..known.start);
        }
        from = from.max(known.end);
        merged = merged.start.min(known.start)..merged.end.max(known.end);
    }
    if from < range.end {
        new(from..range.end);
    }
    ranges.splice(first..end, [merged]);
}
