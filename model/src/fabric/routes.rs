//! Where the routing rules send a head.

use flitwise_network::EndpointId;

use super::{Fabric, LaneId, NO_LANE, layout::Layout, replays::Replays};
use crate::Beat;

/// Routes are remembered while a table of all lanes and destinations has at most this many entries.
pub(super) const MOST_REMEMBERED: usize = 1 << 20;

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
    #[inline(always)]
    pub fn pool(&mut self, lane: LaneId, head: &Beat, more: (&Layout, &Option<Replays>)) -> LaneId {
        let entry = head.destination.index() * self.lanes + lane as usize;
        match self.known.get(entry) {
            Some(&pool) if pool != NO_LANE => pool,
            _ => self.find(entry, lane, head, more),
        }
    }

    #[inline(never)]
    fn find(
        &mut self,
        entry: usize,
        lane: LaneId,
        head: &Beat,
        (layout, replays): (&Layout, &Option<Replays>),
    ) -> LaneId {
        let pool = asked(lane, head, layout, replays);
        self.known.get_mut(entry).into_iter().for_each(|own| *own = pool);
        pool
    }
}

/// The same without a table. A group's packets have no entry in one.
#[inline]
pub(super) fn asked(
    lane: LaneId,
    head: &Beat,
    layout: &Layout,
    replays: &Option<Replays>,
) -> LaneId {
    match replays.as_ref().and_then(|own| own.branch(lane, head, layout)) {
        Some(hop) => layout.pool(layout.input_of(lane).0, hop),
        None => by_rules(lane, head.destination, layout),
    }
}

#[inline(never)]
pub(super) fn by_rules(lane: LaneId, to: EndpointId, layout: &Layout) -> LaneId {
    let (router, port) = layout.input_of(lane);
    layout.pool(router, &layout.network.hop(router, port, layout.vc(lane), to))
}

impl Fabric<'_> {
    /// The pool that the packet at the front of a lane asks for.
    #[inline(always)]
    pub(super) fn wanted(&mut self, lane: LaneId) -> LaneId {
        let head = &self.packets.front(&self.lanes[lane as usize]).head;
        self.routes.pool(lane, head, (&self.layout, &self.replays))
    }
}
