//! Follows every packet through the rules, to find the turns that occur and to search their
//! channel dependency graph for a cycle (Dally and Seitz).

use std::{collections::VecDeque, fmt, ops::Range};

use serde::Serialize;

use crate::{
    ChannelId, Port, RouterId, Vc,
    routing::Routing,
    topology::{Channel, Figures, Topology},
};

/// Why a network cannot deadlock, or how it can.
#[derive(Clone, Debug)]
pub enum Safety {
    /// The channel dependency graph has no cycle.
    Acyclic {
        /// Its nodes: the classes of channels that carry packets.
        nodes: usize,
        /// Its edges.
        dependencies: usize,
    },
    /// It has a cycle, which `routing.deadlock = "allow"` let pass.
    Cyclic(Box<Deadlock>),
}

/// One channel of a cycle of dependencies.
#[derive(Clone, Debug, Serialize)]
pub struct CycleStep {
    /// The sending router.
    pub from: RouterId,
    /// The receiving router.
    pub to: RouterId,
    /// The sending router's port.
    pub port: String,
    /// The VC.
    pub vc: Vc,
}

/// A way in which a network can deadlock.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
pub struct Deadlock {
    /// The graph's figures, which hold all the same.
    #[serde(flatten)]
    pub figures: Figures,
    /// The VCs that the config gave.
    pub virtual_channels: u8,
    /// The depth that the config gave.
    pub buffer_depth: u32,
    /// A packet on each of these channels can wait for the next, and the last for the first.
    pub cycle: Vec<CycleStep>,
    /// The smallest change that mends the config, as `--set` takes it.
    pub mend: String,
}

impl fmt::Display for Deadlock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            f,
            "this network can deadlock: a packet on each of these {} channels can wait for the \
             next, round a cycle",
            self.cycle.len()
        )?;
        for CycleStep { from, to, port, vc } in &self.cycle {
            writeln!(f, "  router {from} -> router {to} ({port}, VC {vc})")?;
        }
        write!(
            f,
            "help: set {}, so that a dateline can break the cycle",
            self.mend.replace('=', " = ")
        )
    }
}

/// A rule that takes some packet at some router.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Firing {
    /// `Local(0)` stands for all of a router's endpoints, which route alike.
    pub input: Port,
    pub class: u8,
    pub rule: u8,
}

/// All that the packets between a network's endpoints can do.
pub(crate) struct Trace {
    /// For each router, sorted.
    pub firings: Vec<Vec<Firing>>,
    /// For each class of each channel, the ones that it can wait for.
    successors: Vec<Vec<usize>>,
    /// For each, the destinations that it carries, as ranges of the sorted addresses.
    carried: Vec<Vec<Range<usize>>>,
    classes: usize,
}

impl Trace {
    pub fn new(topology: &Topology, routing: &Routing) -> Self {
        let classes = usize::from(routing.vcs_needed());
        let nodes = topology.channels.len() * classes;
        let mut trace = Trace {
            firings: vec![Vec::new(); topology.routers()],
            successors: vec![Vec::new(); nodes],
            carried: vec![Vec::new(); nodes],
            classes,
        };
        let mut sorted = routing.addresses.clone();
        sorted.sort_unstable();

        // Senders go first. What then comes from further away is mostly carried already, so each
        // channel is visited a few times, however long its ring.
        let senders = RouterId::all(topology.routers())
            .filter(|&router| !topology.endpoints_at(router).is_empty());
        let mut work: VecDeque<_> = senders.map(|router| (router, None, 0..sorted.len())).collect();
        while let Some((router, node, destinations)) = work.pop_front() {
            let (input, class) = node.map_or((Port::Local(0), 0), |node| {
                let (channel, class) = trace.channel_class(node);
                (Port::Link(topology.channels[channel.index()].direction), class)
            });
            routing.decide_all(router, input, &sorted, destinations, |rule, run| {
                trace.firings[router.index()].push(Firing { input, class, rule: rule as u8 });
                let exit = routing.rules(input)[rule].exit;
                let Port::Link(direction) = exit.port else { return };
                let channel = topology.leaving(router, direction).expect("rules follow channels");
                let next = channel.index() * classes + usize::from(exit.class.after(class));
                if let Some(node) = node.filter(|&node| !trace.successors[node].contains(&next)) {
                    trace.successors[node].push(next);
                }
                let to = topology.channels[channel.index()].to;
                cover(&mut trace.carried[next], run, |new| work.push_back((to, Some(next), new)));
            });
        }
        for firings in &mut trace.firings {
            firings.sort_unstable();
            firings.dedup();
        }
        trace
    }

    fn channel_class(&self, node: usize) -> (ChannelId, u8) {
        (ChannelId((node / self.classes) as u32), (node % self.classes) as u8)
    }

    /// The proof, for a trace that has no cycle.
    pub fn acyclic(&self) -> Safety {
        Safety::Acyclic {
            nodes: self.carried.iter().filter(|ranges| !ranges.is_empty()).count(),
            dependencies: self.successors.iter().map(Vec::len).sum(),
        }
    }

    /// A cycle of dependencies for each direction in which one starts.
    pub fn cycles(&self, topology: &Topology) -> Vec<Vec<Channel>> {
        let channel = |node| topology.channels[self.channel_class(node).0.index()];
        let mut is_done = vec![false; self.successors.len()];
        let mut cycles = Vec::new();
        while let Some(nodes) = self.cycle(&mut is_done) {
            let direction = channel(nodes[0]).direction;
            for (node, is_done) in is_done.iter_mut().enumerate() {
                *is_done |= channel(node).direction == direction;
            }
            cycles.push(nodes.into_iter().map(channel).collect());
        }
        cycles
    }

    /// Searches the nodes that are not yet done, depth first.
    fn cycle(&self, is_done: &mut [bool]) -> Option<Vec<usize>> {
        let mut is_entered = vec![false; self.successors.len()];
        for start in 0..self.successors.len() {
            let mut path = vec![(start, self.successors[start].iter())];
            while let Some((node, untried)) = path.last_mut() {
                is_entered[*node] = true;
                match untried.find(|&&next| !is_done[next]) {
                    Some(&next) if is_entered[next] => {
                        let nodes = path.iter().map(|step| step.0);
                        return Some(nodes.skip_while(|&at| at != next).collect());
                    }
                    Some(&next) => path.push((next, self.successors[next].iter())),
                    None => {
                        is_done[*node] = true;
                        path.pop();
                    }
                }
            }
        }
        None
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
