//! The registers of long links, which hold flits and credits back for some cycles.

use std::collections::VecDeque;

use flitwise_network::Network;

use super::{FlitId, LaneId, layout::Layout, list::List};

/// What reaches the end of its link in one cycle.
#[derive(Clone, Default)]
struct Due {
    flits: Vec<(LaneId, FlitId)>,
    credits: Vec<LaneId>,
}

pub(super) struct Stages {
    /// For the next cycle, and for each after it.
    due: VecDeque<Due>,
    /// The lanes that sent in the last cycle.
    pub senders: Vec<LaneId>,
}

impl Stages {
    pub fn new(network: &Network) -> Self {
        let due = vec![Due::default(); usize::from(network.most_stages()) + 1];
        Stages { due: due.into(), senders: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.due.iter().all(|due| due.flits.is_empty() && due.credits.is_empty())
    }

    /// Swaps what has just been put on the links for what comes off them in the next cycle.
    #[inline(never)]
    pub fn delay(
        &mut self,
        arriving: &mut List<(LaneId, FlitId)>,
        refunds: &mut List<LaneId>,
        layout: &Layout,
    ) {
        let stages = |lane| match layout.is_link(lane) {
            true => usize::from(layout.network.stages(layout.channel(lane))),
            false => 0,
        };
        arriving.drain().iter().for_each(|&flit| self.due[stages(flit.0)].flits.push(flit));
        refunds.drain().clone_into(&mut self.senders);
        self.senders.iter().for_each(|&lane| self.due[stages(lane)].credits.push(lane));

        self.due[0].flits.drain(..).for_each(|flit| arriving.push(flit));
        self.due[0].credits.drain(..).for_each(|lane| refunds.push(lane));
        self.due.rotate_left(1);
    }
}
