//! A plane: one physical network of routers and links, with plain streams at its ends.

mod arbiters;
mod build;
mod deflection;
mod hops;
mod multicast;
mod planner;
mod source_paths;
mod variants;

use std::ops::RangeInclusive;

pub use arbiters::{GRACE_CYCLES, Grace};
pub(crate) use build::{Brief, Purpose};
pub use hops::Passage;
pub use source_paths::Paths;
pub use variants::{CandidateVcs, Decision, Fields, Input, Output, Request, RouterVariant, Turn};

use self::multicast::Trees;
use crate::{
    ChannelId, Direction, Port, RouterId,
    link::{FlitFormat, Link, LinkField, LinkType, Links, delivered_fields},
    proof::Safety,
    router::{RouterFamily, Technology},
    routing::{Algorithm, Lengths, Routing, Survey, VcChoice, VcPolicy},
    talks::Talks,
    topology::{Axis, Topology},
};

/// Routers and links that have passed their checks.
#[derive(Clone, Debug)]
pub struct Plane {
    /// The graph.
    pub topology: Topology,
    /// Where each stream can send to.
    pub talks: Talks,
    /// What its flits carry.
    pub flit: FlitFormat,
    /// How its routers switch and allocate.
    pub family: RouterFamily,
    /// What they are built from.
    pub technology: Technology,
    /// The routing rules.
    pub routing: Routing,
    /// How they were found.
    pub algorithm: Algorithm,
    /// The header of its paths, if the senders route.
    pub paths: Option<Paths>,
    /// How VCs are chosen.
    pub policy: VcPolicy,
    /// The outcome of the deadlock proof.
    pub safety: Safety,
    /// The different kinds of router.
    pub variants: Vec<RouterVariant>,
    /// VCs on each link, those of all traffic classes together.
    pub vcs: u8,
    /// Whether a higher traffic class goes before a lower one.
    pub has_priority: bool,
    /// The width of the links' counters; 0 if there are none.
    pub counter_bits: u32,
    /// Those of a grid, in the order in which routes take them.
    pub(crate) axes: Vec<Axis>,
    links: Links,
    /// By direction.
    link_types: Vec<LinkType>,
    variant_of: Vec<Option<u32>>,
    /// None where the routes are shortest by their making.
    lengths: Option<Lengths>,
    trees: Trees,
}

impl Plane {
    /// A channel's stages and buffers.
    #[inline]
    pub fn link(&self, channel: ChannelId) -> Link {
        self.links.each[channel.index()]
    }

    /// The wires of the links of one direction.
    pub fn link_type(&self, direction: Direction) -> &LinkType {
        &self.link_types[direction.index()]
    }

    /// The fields that leave a router by a port.
    pub fn output_fields(&self, port: Port) -> Vec<LinkField> {
        match port {
            Port::Link(direction) => self.link_type(direction).fields.clone(),
            Port::Local(..) => delivered_fields(&self.flit),
        }
    }

    /// From the depth of its shallowest buffers to that of its deepest; 0 where routers deflect.
    pub fn depths(&self) -> RangeInclusive<u32> {
        self.links.depths.clone()
    }

    /// The most stages that a link has.
    pub fn most_stages(&self) -> u8 {
        self.links.each.iter().map(|link| link.stages).max().unwrap_or(0)
    }

    /// Of the links whose buffers are too shallow for a flit in every cycle, the slowest.
    pub fn shallowest_link(&self) -> Option<Link> {
        let share =
            |link: &Link| f64::from(link.depth()) / f64::from(link.full_rate_depth(self.family));
        let links = self.built_channels().map(|channel| self.link(channel));
        links
            .filter(|link| link.buffer.is_some() && share(link) < 1.0)
            .min_by(|a, b| share(a).total_cmp(&share(b)))
    }

    /// `router.virtual_channels`: those of one traffic class, without a recovery lane.
    pub fn virtual_channels(&self) -> u8 {
        self.policy.vcs_per_class() - u8::from(self.routing.recovers)
    }

    /// Whether the packets between two endpoints keep their order.
    pub fn keeps_order(&self) -> bool {
        // Where order is free, a group's copies may leave the routes of their members' own packets.
        let has_free_trees = self.family.multicasts() && self.policy.choice == VcChoice::Any;
        !(self.policy.allows_overtaking()
            || self.family.is_adaptive()
            || self.family.deflects()
            || has_free_trees)
    }

    /// Whether a router must be told which endpoints its senders may address.
    pub fn is_restricted(&self) -> bool {
        // A deflecting router has a way in even for a stream that talks to nobody.
        if self.family.deflects() {
            !self.talks.is_all_to_all()
        } else {
            self.talks.has_partial_reach()
        }
    }

    /// How long the routes between the pairs that talk are. It may walk them all.
    pub fn exact_lengths(&self) -> Lengths {
        match self.lengths {
            None if !self.talks.is_all_to_all() => {
                Survey::new(&self.topology, &self.routing, &self.talks).lengths
            }
            _ => self.lengths(),
        }
    }

    /// The same at once, but the longest route may be one of a pair that does not talk.
    pub fn lengths(&self) -> Lengths {
        self.lengths.unwrap_or_else(|| Lengths::shortest(&self.topology))
    }

    /// The same, if some routes are longer than they could be.
    pub(crate) fn detours(&self) -> Option<Lengths> {
        self.lengths.filter(|lengths| lengths.stretch > 1.0)
    }

    /// The sets of candidate VCs of all variants.
    pub fn candidate_vcs(&self) -> impl Iterator<Item = &CandidateVcs> {
        self.variants
            .iter()
            .flat_map(|variant| variant.candidate_vcs().map(|(_, candidates)| candidates))
    }

    /// A router's variant, if some packet visits it.
    pub fn variant_of(&self, router: RouterId) -> Option<&RouterVariant> {
        Some(&self.variants[self.variant_of[router.index()]? as usize])
    }

    /// Each router that some packet visits, with its place in [`Plane::variants`].
    pub fn built_routers(&self) -> impl Iterator<Item = (RouterId, usize)> {
        let numbered = RouterId::all(self.variant_of.len()).zip(&self.variant_of);
        numbered.filter_map(|(router, variant)| Some((router, (*variant)? as usize)))
    }

    /// The channels that carry packets, in order of their sending router.
    pub fn built_channels(&self) -> impl Iterator<Item = ChannelId> {
        self.built_routers().flat_map(move |(router, variant)| {
            let outputs = self.variants[variant].outputs.iter();
            outputs
                .filter_map(move |output| self.topology.leaving(router, output.port.direction()?))
        })
    }
}
