//! Where packets go: from one router, and all the way.

use std::{collections::HashSet, iter::successors};

use super::{Output, Plane};
use crate::{ChannelId, EndpointId, Port, RouterId, StreamId, Vc, routing::Hop};

/// A way through one router.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Passage {
    /// The router.
    pub router: RouterId,
    /// The way in.
    pub input: Port,
    /// The first of the candidate VCs that the packet came on.
    pub vc: Vc,
    /// The way out.
    pub hop: Hop,
}

impl Plane {
    /// Where a packet goes that came into a router by a port and a VC.
    #[inline]
    pub fn hop(&self, router: RouterId, input: Port, vc: Vc, destination: EndpointId) -> Hop {
        let route = self.routing.route(router, input, self.routing.addresses[destination.index()]);
        let arrived = match input {
            Port::Link(_) => vc,
            // A group's copies share their sender's static VC, and so their links.
            Port::Local(rank, class) if self.family.multicasts() => {
                let source = self.topology.endpoints_at(router)[usize::from(rank)];
                self.policy.vc(class, self.policy.static_vc(source).0)
            }
            Port::Local(_, class) => self.policy.vc(class, self.policy.static_vc(destination).0),
        };
        self.policy.hop(route, arrived)
    }

    /// All that it may choose among: the escape VCs last, and otherwise by port and VC.
    pub fn choices(&self, router: RouterId, input: Port, vc: Vc, to: EndpointId) -> Vec<Hop> {
        let (class, arrived) = match input {
            Port::Link(direction) => (self.policy.class_of(direction, vc), vc),
            Port::Local(_, traffic) => (0, self.policy.vc(traffic, 0)),
        };
        let options = self.routing.open_options(router, self.routing.addresses[to.index()]);
        let options = options.filter(|_| self.routing.has_options(input, class));
        let mut hops = Vec::from_iter(options.map(|route| self.policy.hop(route, arrived)));
        if !(self.routing.recovers && input.direction().is_none()) || hops.is_empty() {
            hops.push(self.hop(router, input, vc, to));
        }
        hops.sort_by_key(|hop| {
            (self.policy.is_escape(hop.port, Vc(hop.vcs.start)), hop.port, hop.vcs.start)
        });
        hops.dedup();
        hops
    }

    /// The credits that a link's VC needs before the per-packet allocator gives it to a head; none
    /// if the head has no choice. One that packets choose beside an escape VC must be empty, since
    /// a head behind another packet's tail could not ask for the escape VC.
    pub fn room(&self, output: &Output, vc: Vc) -> u32 {
        if self.routing.has_escape_vcs && !self.policy.is_escape(output.port, vc) {
            return output.depth;
        }
        self.family.packet_room().unwrap_or((!self.keeps_order()).into())
    }

    /// A packet's way through each router in an idle plane, both ends included.
    pub(crate) fn walk(&self, sender: StreamId, to: EndpointId) -> impl Iterator<Item = Passage> {
        let passage = move |(router, input), vc| {
            let hop = match self.family.is_adaptive() {
                true => self.choices(router, input, vc, to).swap_remove(0),
                false => self.hop(router, input, vc, to),
            };
            Passage { router, input, vc, hop }
        };
        successors(
            Some(passage(self.topology.port_of(sender), Vc(0))),
            move |Passage { router, hop, .. }| {
                let (_, next, input) = self.topology.behind(*router, hop.port)?;
                Some(passage((next, input), Vc(hop.vcs.start)))
            },
        )
    }

    /// Those routers, each with the way out of it.
    pub fn path(&self, source: StreamId, destination: EndpointId) -> Vec<(RouterId, Hop)> {
        self.walk(source, destination).map(|passage| (passage.router, passage.hop)).collect()
    }

    /// The channels of that path.
    pub fn channels_of(&self, source: StreamId, destination: EndpointId) -> Vec<ChannelId> {
        self.walk(source, destination).filter_map(|passage| self.channel_into(&passage)).collect()
    }

    /// The channel that a passage comes by, unless it is a packet's first.
    pub(crate) fn channel_into(&self, passage: &Passage) -> Option<ChannelId> {
        self.topology.arriving(passage.router, passage.input.direction()?)
    }

    /// Every passage that a packet from one of `senders` takes, in order.
    pub fn passages(&self, senders: &[StreamId]) -> Vec<Passage> {
        let (mut passages, vcs) = (HashSet::new(), usize::from(self.vcs));
        let mut visited_for = vec![None; self.topology.channels.len() * vcs];
        for to in EndpointId::all(self.topology.endpoints()) {
            for &sender in senders.iter().filter(|&&from| self.talks.reach(from).has(to)) {
                passages.extend(self.walk(sender, to).take_while(|passage| {
                    let input_vc = self
                        .channel_into(passage)
                        .map(|channel| channel.index() * vcs + passage.vc.index());
                    input_vc.is_none_or(|input_vc| visited_for[input_vc].replace(to) != Some(to))
                }));
            }
        }
        let mut passages = Vec::from_iter(passages);
        passages
            .sort_by_key(|way| (way.router, way.input, way.vc, way.hop.port, way.hop.vcs.start));
        passages
    }
}
