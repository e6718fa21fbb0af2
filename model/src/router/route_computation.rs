//! Route computation: where the routing rules send a head.

use flitwise_network::{EndpointId, routing::Hop};

use super::{
    forks,
    numbering::{Numbering, VcId},
    vcs::Vcs,
};

/// Routes are remembered while a table of all input VCs and destinations has at most this many entries.
const MOST_REMEMBERED: usize = 1 << 20;

/// What was computed for each input VC and destination. It keeps nothing in a large network, or for a group.
pub struct RouteCache<T> {
    entries: Vec<Option<T>>,
    input_vcs: usize,
}

impl<T: Clone> RouteCache<T> {
    pub fn new(numbering: &Numbering) -> Self {
        let input_vcs = numbering.router_inputs();
        let entries = input_vcs * numbering.plane.topology.endpoints();
        RouteCache {
            entries: vec![None; if entries <= MOST_REMEMBERED { entries } else { 0 }],
            input_vcs,
        }
    }

    /// The entry for the oldest packet of an input VC.
    #[inline(always)]
    pub fn get(&mut self, vcs: &Vcs, input: VcId, compute: impl FnOnce() -> T) -> T {
        let destination = vcs.oldest(input).head.destination;
        match self.entries.get_mut(destination.index() * self.input_vcs + input.index()) {
            Some(entry) => entry.get_or_insert_with(compute).clone(),
            None => compute(),
        }
    }
}

/// The way out of its router for the oldest packet of an input VC, where that has no choice.
pub fn route(vcs: &Vcs, input: VcId) -> Hop {
    let destination = vcs.oldest(input).head.destination;
    forks::branch(vcs, input).unwrap_or_else(|| hop(&vcs.numbering, input, destination))
}

/// The first of the output VCs that it may take there.
#[inline(never)]
pub fn first_candidate(vcs: &Vcs, input: VcId) -> VcId {
    vcs.numbering.first_candidate(input, &route(vcs, input))
}

/// All the ways that it may choose among, the preferred first.
pub fn choices(vcs: &Vcs, input: VcId) -> Vec<Hop> {
    if let Some(branch) = forks::branch(vcs, input) {
        return vec![branch];
    }
    let (numbering, destination) = (&vcs.numbering, vcs.oldest(input).head.destination);
    let (router, port) = numbering.input_of(input);
    numbering.plane.choices(router, port, numbering.vc(input), destination)
}

/// The first output VC that any packet for an endpoint may take from an input VC.
pub fn by_rules(numbering: &Numbering, input: VcId, destination: EndpointId) -> VcId {
    numbering.first_candidate(input, &hop(numbering, input, destination))
}

fn hop(numbering: &Numbering, input: VcId, destination: EndpointId) -> Hop {
    let (router, port) = numbering.input_of(input);
    numbering.plane.hop(router, port, numbering.vc(input), destination)
}
