//! Dimension order for routers without buffers.
//!
//! The links along an axis form rings: a flit that cannot leave its ring goes straight on, and at
//! the edge of a mesh it turns back. So a flit can be anywhere on a ring, bound anywhere from there.

use super::{Routing, dimension_order, dimension_order::directions};
use crate::{
    Direction, Network, Port, RouterId,
    proof::{Firing, Trace},
    topology::{Axis, Topology},
};

/// Flits on a ring are routed as a sender's are, from that ring's axis on.
pub(super) fn routing(topology: &Topology, axes: &[Axis]) -> Routing {
    let mut routing = dimension_order::routing(topology, axes, &[]);
    let of_senders = routing.rules[topology.directions()].clone();
    for (field, axis) in axes.iter().enumerate() {
        let earlier = of_senders.iter().take_while(|rule| rule.guards[0].field < field).count();
        directions(axis).for_each(|way| routing.rules[way.index()] = of_senders[earlier..].into());
    }
    routing
}

/// Has each link's input take all of its rules that its router's sender takes.
pub(super) fn add_detours(topology: &Topology, routing: &Routing, trace: &mut Trace) {
    for (router, firings) in RouterId::all(topology.routers()).zip(&mut trace.firings) {
        firings.retain(|own| own.input.direction().is_none());
        for &channel in topology.arrivals(router) {
            let input = Port::Link(topology.channel(channel).input);
            let sent = Vec::from_iter(firings.iter().filter(|own| own.input.direction().is_none()));
            let earlier = (routing.rules(sent[0].input).len() - routing.rules(input).len()) as u16;
            let own =
                |at: &Firing| Some(Firing { input, rule: at.rule.checked_sub(earlier)?, ..*at });
            let own = Vec::from_iter(sent.into_iter().filter_map(own));
            firings.extend(own);
        }
        firings.sort_unstable();
    }
}

impl Network {
    /// For each axis, in the order in which flits take them, the rings that pass a router: the
    /// direction in which each arrives, and the one in which it leaves.
    pub fn rings(&self, router: RouterId) -> Vec<Vec<(Direction, Direction)>> {
        let topology = self.topology();
        let of_axis = |axis: &Axis| {
            let arrives = |way: &Direction| topology.arriving(router, *way).is_some();
            let ring = |out| Some(([out].into_iter().chain(directions(axis)).find(arrives)?, out));
            let outputs = directions(axis).filter(|&way| topology.leaving(router, way).is_some());
            outputs.filter_map(ring).collect()
        };
        self.axes.iter().map(of_axis).collect()
    }

    /// The cycles that a deflecting network may be busy before its senders wait for it to empty.
    pub fn drain_period(&self) -> u32 {
        (16 * self.topology().routers() as u32).next_power_of_two().max(1024)
    }
}
