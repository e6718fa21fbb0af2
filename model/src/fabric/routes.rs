//! Where the routing rules send a head.

use flitwise_network::EndpointId;

use super::{Fabric, LaneId, NO_LANE, layout::Layout};

/// Routes are remembered while a table of all lanes and destinations has at most this many entries.
const MOST_REMEMBERED: usize = 1 << 20;

pub(super) struct Routes {
    /// By destination and lane, the pool that the rules gave; empty in a large network.
    known: Vec<LaneId>,
    lanes: usize,
}

impl Routes {
    pub fn new(layout: &Layout) -> Self {
        let lanes = layout.input_lanes();
        let entries =
            Some(lanes * layout.network.endpoints()).filter(|&all| all <= MOST_REMEMBERED);
        Routes { known: vec![NO_LANE; entries.unwrap_or(0)], lanes }
    }

    /// The pool that a packet asks for, by its first VC.
    #[inline]
    pub fn pool(&mut self, lane: LaneId, to: EndpointId, layout: &Layout) -> LaneId {
        match self.known.get_mut(to.index() * self.lanes + lane as usize) {
            Some(&mut pool) if pool != NO_LANE => pool,
            Some(entry) => {
                *entry = by_rules(lane, to, layout);
                *entry
            }
            None => by_rules(lane, to, layout),
        }
    }
}

#[inline(never)]
pub(super) fn by_rules(lane: LaneId, to: EndpointId, layout: &Layout) -> LaneId {
    let (router, port) = layout.input_of(lane);
    let hop = layout.network.hop(router, port, layout.vc(lane), to);
    layout.output(router, hop.port) + LaneId::from(hop.vcs.start)
}

impl Fabric<'_> {
    /// The pool that the packet at the front of a lane asks for.
    #[inline]
    pub(super) fn wanted(&mut self, lane: LaneId) -> LaneId {
        let to = self.packets.front(&self.lanes[lane as usize]).head.destination;
        self.routes.pool(lane, to, &self.layout)
    }
}
