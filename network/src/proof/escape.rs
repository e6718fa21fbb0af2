//! The proof for adaptive routing with an escape (Duato).
//!
//! The escape channels reach every destination, and a blocked head can always ask for one. So there is no
//! deadlock if no cycle leads from escape channel to escape channel, directly or by way of adaptive ones.

use crate::{
    ChannelId, Port, RouterId, TrafficClass,
    proof::Trace,
    routing::{Address, Route, Routing},
    search::cycle,
    topology::{Channel, Topology},
};

/// The extended dependency graph. Its first nodes are the classes of the channels; each of the
/// others is a packet at a router, for one address.
struct Extended<'a> {
    topology: &'a Topology,
    routing: &'a Routing,
    trace: &'a Trace,
    sorted: Vec<Address>,
    classes: usize,
    escapes: usize,
}

impl Extended<'_> {
    fn packet(&self, router: RouterId, address: usize) -> usize {
        self.escapes + router.index() * self.sorted.len() + address
    }

    fn successors(&self, node: usize) -> Vec<usize> {
        let Some(packet) = node.checked_sub(self.escapes) else {
            let (channel, class) = (ChannelId((node / self.classes) as u32), node % self.classes);
            let to = self.topology.channel(channel).to;
            let carried = self.trace.carried_in(channel, class);
            return carried.map(|address| self.packet(to, address)).collect();
        };
        let (router, place) =
            (RouterId((packet / self.sorted.len()) as u16), packet % self.sorted.len());
        let (input, address) = (Port::Local(0, TrafficClass(0)), self.sorted[place]);
        let behind = |route: Route| self.topology.behind(router, route.port);
        let route = self.routing.route(router, input, address);
        let escape = behind(route).map(|(channel, _, _)| {
            channel.index() * self.classes + usize::from(route.class.after(0))
        });
        let onward = self.routing.open_options(router, address).filter_map(behind);
        escape.into_iter().chain(onward.map(|(_, router, _)| self.packet(router, place))).collect()
    }
}

/// The escape channels that carry packets, and the edges of their extended graph; or a cycle in it.
pub(crate) fn prove(
    topology: &Topology,
    routing: &Routing,
    trace: &Trace,
) -> Result<(usize, usize), Vec<Channel>> {
    let (mut sorted, classes) = (routing.addresses.clone(), usize::from(routing.vcs_needed()));
    sorted.sort_unstable();
    let escapes = topology.channels.len() * classes;
    let mut is_done = vec![false; escapes + topology.routers() * sorted.len()];
    let graph = Extended { topology, routing, trace, sorted, classes, escapes };
    let is_escape = |node: &usize| {
        let direction = topology.channels[node / classes].output;
        node % classes + 1 < routing.classes[direction.index()].into()
    };
    let (mut nodes, mut edges) = (0, 0);
    let successors = |node| {
        let all = graph.successors(node);
        (nodes, edges) =
            (nodes + usize::from(node < escapes && !all.is_empty()), edges + all.len());
        all.into_iter()
    };
    match cycle((0..escapes).filter(is_escape), successors, &mut is_done) {
        None => Ok((nodes, edges)),
        Some(found) => {
            let channels = found.into_iter().filter(|&node| node < escapes);
            Err(channels.map(|node| topology.channels[node / classes]).collect())
        }
    }
}
