//! The token that lets one router at a time put a packet on the recovery lane.

use flitwise_network::{Plane, RouterId};

use crate::round_robin::next_after;

pub struct Token {
    /// The router that may rescue a head in this cycle.
    pub permit: Option<RouterId>,
    /// The last that could.
    last: usize,
    is_taken: bool,
    /// What the routers tell it in this cycle: who has a suspect, and that the lane is free again.
    alarms: Vec<usize>,
    is_done: bool,
}

impl Token {
    pub fn new(plane: &Plane) -> Self {
        let last = plane.built_routers().next().map_or(0, |(router, _)| router.index());
        Token { permit: None, last, is_taken: false, alarms: Vec::new(), is_done: false }
    }

    pub fn is_at_rest(&self) -> bool {
        self.alarms.is_empty() && !self.is_taken
    }

    /// Ends a cycle in which a head may have entered the lane, or a tail have left it.
    pub fn step(
        &mut self,
        has_entered: bool,
        is_delivered: bool,
        alarms: impl Iterator<Item = RouterId>,
    ) {
        let was_unused = self.permit.take().is_some() && !has_entered;
        if self.is_taken {
            self.is_taken = !self.is_done;
        } else if let Some(router) = next_after(self.alarms.iter().copied(), self.last) {
            (self.permit, self.last, self.is_taken) = (Some(RouterId(router as u16)), router, true);
        }
        self.is_done = was_unused || is_delivered;
        self.alarms.clear();
        self.alarms.extend(alarms.map(RouterId::index));
    }
}
