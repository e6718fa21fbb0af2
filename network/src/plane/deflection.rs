//! The rings of a plane whose routers deflect.

use super::Plane;
use crate::{
    Direction, Port, RouterId,
    proof::{Firing, Trace},
    routing::{Routing, dimension_order::directions},
    topology::{Axis, Topology},
};

/// Has each link's input take all of its rules that its router's sender takes.
pub(super) fn add_detours(topology: &Topology, routing: &Routing, trace: &mut Trace) {
    for (router, firings) in RouterId::all(topology.routers()).zip(&mut trace.firings) {
        firings.retain(|firing| firing.input.direction().is_none());
        let sent = firings.clone();
        for &channel in topology.arrivals(router) {
            let input = Port::Link(topology.channel(channel).input);
            let earlier = (routing.rules(sent[0].input).len() - routing.rules(input).len()) as u16;
            let on_ring = |firing: &Firing| {
                Some(Firing { input, rule: firing.rule.checked_sub(earlier)?, ..*firing })
            };
            firings.extend(sent.iter().filter_map(on_ring));
        }
        firings.sort_unstable();
    }
}

impl Plane {
    /// For each axis, in the order in which flits take them, the rings that pass a router: the
    /// direction in which each arrives, and the one in which it leaves.
    pub fn rings(&self, router: RouterId) -> Vec<Vec<(Direction, Direction)>> {
        let of_axis = |axis: &Axis| {
            let arrives = |way: &Direction| self.topology.arriving(router, *way).is_some();
            let ring = |out| Some(([out].into_iter().chain(directions(axis)).find(arrives)?, out));
            let outputs =
                directions(axis).filter(|&way| self.topology.leaving(router, way).is_some());
            outputs.filter_map(ring).collect()
        };
        self.axes.iter().map(of_axis).collect()
    }

    /// The cycles that a deflecting plane may be busy before its senders wait for it to empty.
    pub fn drain_period(&self) -> u32 {
        (16 * self.topology.routers() as u32).next_power_of_two().max(1024)
    }
}
