//! The turns that packets can take in each router. A shape has those of all its routers.

use std::collections::HashSet;

use crate::{EndpointId, Hop, Network, Port, RouterId, StreamId, Vc};

/// A way through one router.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Passage {
    /// The router.
    pub router: RouterId,
    /// The way in.
    pub input: Port,
    /// The first VC of the pool that the packet came on.
    pub vc: Vc,
    /// The way out.
    pub hop: Hop,
}

impl Network {
    /// Every passage that a packet from one of `senders` takes, in order.
    pub fn passages(&self, senders: &[StreamId]) -> Vec<Passage> {
        let (topology, vcs) = (self.topology(), usize::from(self.vcs()));
        let mut passages = HashSet::new();
        let mut visited_for = vec![None; topology.channels.len() * vcs];
        for destination in EndpointId::all(self.endpoints()) {
            for &sender in senders.iter().filter(|&&from| self.reach(from).has(destination)) {
                let ((mut router, mut input), mut vc) = (self.port_of(sender), Vc(0));
                loop {
                    let hop = self.hop(router, input, vc, destination);
                    passages.insert(Passage { router, input, vc, hop: hop.clone() });
                    let Some((channel, next, port)) = topology.behind(router, hop.port) else {
                        break;
                    };
                    (router, input, vc) = (next, port, Vc(hop.vcs.start));
                    let lane = channel.index() * vcs + vc.index();
                    if visited_for[lane].replace(destination) == Some(destination) {
                        break;
                    }
                }
            }
        }
        let mut passages = Vec::from_iter(passages);
        passages
            .sort_by_key(|way| (way.router, way.input, way.vc, way.hop.port, way.hop.vcs.start));
        passages
    }
}
