//! Packets that a lane sends more than once: to each branch of a tree, or again after a drop.
//! As such a packet's tail goes, a copy is put behind it, so all else sees just the next packet.

use flitwise_network::Hop;

use super::{Fabric, LaneId, layout::Layout};
use crate::Beat;

pub(super) struct Replays {
    /// For each lane, the flits at its front that are a copy's, and take no place in its buffer.
    pub left: Vec<u16>,
    /// For each lane, the branches that its front packet has gone to.
    served: Vec<u16>,
    /// The places of this cycle's moves that give no credit, since they come from a copy.
    pub unpaid: Vec<usize>,
}

impl Replays {
    pub fn new(layout: &Layout) -> Self {
        let lanes = layout.input_lanes();
        Replays { left: vec![0; lanes], served: vec![0; lanes], unpaid: Vec::new() }
    }

    fn branches<'a>(lane: LaneId, head: &Beat, layout: &Layout<'a>) -> &'a [Hop] {
        let (router, input) = layout.input_of(lane);
        layout.network.branches((router, input, layout.vc(lane)), head.source, head.destination)
    }

    /// Where the packet at a lane's front goes next, if it is for a group.
    pub fn branch<'a>(&self, lane: LaneId, head: &Beat, layout: &Layout<'a>) -> Option<&'a Hop> {
        layout.network.group(head.destination)?;
        Some(&Self::branches(lane, head, layout)[usize::from(self.served[lane as usize])])
    }
}

impl Fabric<'_> {
    /// Before a packet whose tail has gone leaves a lane: keeps a copy if another branch needs one.
    pub(super) fn fork(&mut self, id: LaneId) {
        let head = self.packets.front(&self.lanes[id as usize]).head;
        let is_for_group = self.layout.network.group(head.destination).is_some();
        let Some(replays) = self.replays.as_mut().filter(|_| is_for_group) else { return };
        let served = &mut replays.served[id as usize];
        *served = (*served + 1) % Replays::branches(id, &head, &self.layout).len() as u16;
        if *served > 0 {
            self.events.copies += 1;
            self.keep_copy(id);
        }
    }

    pub(super) fn keep_copy(&mut self, id: LaneId) {
        let lane = &mut self.lanes[id as usize];
        self.packets.copy_front(lane);
        lane.flits += lane.sent as u16;
        self.replays.iter_mut().for_each(|own| own.left[id as usize] = lane.sent as u16);
    }
}
