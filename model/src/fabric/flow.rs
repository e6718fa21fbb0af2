//! The steady flow of flits through each turn of each router, with no simulation.

use flitwise_network::{ChannelId, EndpointId, Network, StreamId};

use super::{LaneId, layout::Layout, routes::by_rules};

/// An output of a router.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlet {
    /// A link.
    Link(ChannelId),
    /// The stream of a receiver.
    Receiver(StreamId),
}

pub(crate) struct Flow<'a> {
    layout: Layout<'a>,
    /// For each lane, the pools that it sends to, each with the flits that do in a cycle.
    turns: Vec<Vec<(LaneId, f64)>>,
    /// For each lane, the last destination that reached it, and what came in for that one.
    reached: Vec<(Option<EndpointId>, f64)>,
    /// The lanes that one destination's flits pass, each with its pool, and each after that pool.
    tree: Vec<(LaneId, LaneId)>,
}

impl<'a> Flow<'a> {
    pub fn new(network: &'a Network) -> Self {
        let layout = Layout::new(network);
        let (turns, reached) =
            (vec![Vec::new(); layout.input_lanes()], vec![(None, 0.0); layout.lanes()]);
        Flow { layout, turns, reached, tree: Vec::new() }
    }

    /// Adds all that is sent to one endpoint. Routes that have met go on together, so each lane is
    /// visited once.
    pub fn add(&mut self, to: EndpointId, senders: &[(StreamId, f64)]) {
        for &(sender, flits) in senders {
            let (first, branch) = (self.layout.ingress(sender), self.tree.len());
            let mut lane = first;
            while !self.layout.is_egress(lane) && self.reached[lane as usize].0 != Some(to) {
                let pool = by_rules(lane, to, &self.layout);
                self.reached[lane as usize] = (Some(to), 0.0);
                self.tree.push((lane, pool));
                lane = pool;
            }
            self.tree[branch..].reverse();
            self.reached[first as usize].1 += flits;
        }
        while let Some((lane, pool)) = self.tree.pop() {
            let (flits, turns) = (self.reached[lane as usize].1, &mut self.turns[lane as usize]);
            self.reached[pool as usize].1 += flits;
            match turns.iter_mut().find(|turn| turn.0 == pool) {
                Some(turn) => turn.1 += flits,
                None => turns.push((pool, flits)),
            }
        }
    }

    /// For each way from a lane to a pool: whether the lane is a sender's, the pool's output, and its flits.
    pub fn turns(&self) -> impl Iterator<Item = (bool, Outlet, f64)> {
        let layout = &self.layout;
        let outlet = |pool| match layout.is_link(pool) {
            true => Outlet::Link(layout.channel(pool)),
            false => Outlet::Receiver(layout.receiver(pool)),
        };
        (0..).zip(&self.turns).flat_map(move |(lane, turns)| {
            turns.iter().map(move |&(pool, flits)| (!layout.is_link(lane), outlet(pool), flits))
        })
    }
}
