//! Dimension order for routers without buffers.
//!
//! The links along an axis form rings: a flit that cannot leave its ring goes straight on, and at
//! the edge of a mesh it turns back. So a flit can be anywhere on a ring, bound anywhere from there.

use super::{Routing, dimension_order, dimension_order::directions};
use crate::topology::{Axis, Topology};

/// Flits on a ring are routed as a sender's are, from that ring's axis on.
pub(crate) fn routing(topology: &Topology, axes: &[Axis]) -> Routing {
    let mut routing = dimension_order::routing(topology, axes, &[]);
    let of_senders = routing.rules[topology.directions()].clone();
    for (field, axis) in axes.iter().enumerate() {
        let earlier = of_senders.iter().take_while(|rule| rule.guards[0].field < field).count();
        for way in directions(axis) {
            routing.rules[way.index()] = of_senders[earlier..].into();
        }
    }
    routing
}
