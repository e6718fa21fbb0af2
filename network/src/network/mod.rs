//! The checked description that the generator and the model share.

mod build;
mod streams;

use std::ops::Range;

use crate::{
    ChannelId, ConfigError, EndpointId, Form, PayloadField, Port, RouterId, StreamId, Vc,
    config::{Settings, keys::FULL_RATE_DEPTH},
    counted,
    endpoints::Endpoints,
    index_width,
    mechanisms::{Arbiter, Mechanisms, Weights},
    multicast::Multicast,
    paths::Paths,
    proof::{Deadlock, Safety},
    routing::{Algorithm, Lengths, Routing, VcPolicy},
    shape::{Fields, Shape},
    topology::{Axis, Topology},
};

/// Why a config gives no network.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The config is wrong.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The network can deadlock.
    #[error(transparent)]
    Deadlock(Box<Deadlock>),
}

/// Where a packet goes from a router.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hop {
    /// The output port.
    pub port: Port,
    /// The VCs of that port that it may take.
    pub vcs: Range<u8>,
}

/// A network that has passed its checks. Nothing downstream validates it again.
#[derive(Clone, Debug)]
pub struct Network {
    settings: Settings,
    name: String,
    payload: Vec<PayloadField>,
    buffer_depth: u32,
    form: Form,
    mechanisms: Mechanisms,
    pub(crate) multicast: Multicast,
    pub(crate) weights: Weights,
    /// Those of a grid, in the order in which routes take them.
    pub(crate) axes: Vec<Axis>,
    vcs: u8,
    has_priority: bool,
    counter_bits: u32,
    /// The extra registers on each channel.
    stages: Vec<u8>,
    endpoints: Endpoints,
    topology: Topology,
    routing: Routing,
    algorithm: Algorithm,
    /// None where the routes are shortest by their making.
    lengths: Option<Lengths>,
    pub(crate) paths: Option<Paths>,
    policy: VcPolicy,
    shapes: Vec<Shape>,
    shape_of: Vec<Option<u32>>,
    /// The header fields on the links of each direction.
    pub(crate) carried: Vec<Fields>,
    safety: Safety,
}

impl Network {
    /// Every setting as resolved.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The network in one line, such as `4x4 mesh, 16 endpoints, 32 data bits, 1 VC of 4 flits`.
    pub fn summary(&self) -> String {
        let classes = match self.classes() {
            1 => String::new(),
            classes => format!("{classes} classes of "),
        };
        let (vcs, depth) =
            (counted(self.virtual_channels(), "VC"), counted(self.buffer_depth, "flit"));
        let buffers = match self.mechanisms.deflects() {
            true => "no buffers".into(),
            false => format!("{classes}{vcs} of {depth}"),
        };
        format!(
            "{}, {}, {}, {buffers}",
            self.topology.title(),
            counted(self.endpoints(), "endpoint"),
            counted(self.data_width(), "data bit"),
        )
    }

    /// The top module's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The default promises that the settings give up, each with its cause.
    pub fn gives_up(&self) -> Vec<String> {
        let mut given_up = Vec::new();
        if !self.keeps_order() {
            let cause = "with routing.in_order = false, packets between two endpoints can overtake each other";
            given_up.push(format!("order: {cause}"));
        }
        if let Some(limit) = self.mechanisms.packet_limit {
            let (limit, how) = match self.mechanisms.in_order {
                true => (counted(limit, "flit"), "those of other senders can come between them"),
                false => (counted(limit, "flit"), "each ends with tlast, while too_long pulses"),
            };
            given_up.push(format!(
                "whole messages: one of more than {limit} is cut into packets, and {how}"
            ));
        }
        if self.mechanisms.arbiter == Arbiter::FixedPriority {
            let cause =
                "with router.arbiter = \"fixed-priority\", an earlier input can starve a later";
            given_up.push(format!("fairness: {cause}"));
        }
        if self.mechanisms.deflects() {
            given_up.push("shortest routes: a flit that is deflected goes round its ring".into());
        }
        if self.has_priority {
            let cause =
                "with router.class_arbiter = \"priority\", a higher class can starve a lower";
            given_up.push(format!("fairness: {cause}"));
        }
        if let Some(lengths) = self.lengths.filter(|own| own.stretch > 1.0) {
            given_up.push(format!(
                "shortest routes: they are {:.3} times as long on average, and {:.2} times at worst",
                lengths.stretch, lengths.max_stretch
            ));
        }
        let (depth, needed) = (self.buffer_depth, full_rate_depth(&self.stages));
        if (1..needed).contains(&depth) && self.built_channels().next().is_some() {
            given_up.push(format!(
                "full rate: with router.buffer_depth = {depth}, a VC carries a flit in {depth} of \
                 every {needed} cycles"
            ));
        }
        given_up
    }

    /// Whether the packets between two endpoints keep their order.
    pub fn keeps_order(&self) -> bool {
        let Mechanisms { is_adaptive, .. } = self.mechanisms;
        !(self.policy.allows_overtaking() || is_adaptive || self.mechanisms.deflects())
    }

    /// How its routers switch and arbitrate.
    #[inline]
    pub fn mechanisms(&self) -> &Mechanisms {
        &self.mechanisms
    }

    /// The credits that a link's VC needs before a head claims it; none if the head has no choice. One that packets choose beside a
    /// reserve must be empty: a head behind another packet's tail could not ask for the reserve.
    pub fn room(&self, port: Port, vc: Vc) -> u32 {
        match self.mechanisms.packet_limit.filter(|_| self.mechanisms.needs_room()) {
            _ if self.routing.has_reserves && !self.policy.is_reserve(port, vc) => {
                self.buffer_depth
            }
            limit => limit.unwrap_or((!self.keeps_order()).into()),
        }
    }

    /// The bits of `tdata`.
    pub fn data_width(&self) -> u32 {
        self.payload[0].width
    }

    /// What a flit carries for its sender, lowest bits first.
    pub fn payload(&self) -> &[PayloadField] {
        &self.payload
    }

    /// The bits of all of that.
    pub fn payload_width(&self) -> u32 {
        self.payload.iter().map(|field| field.width).sum()
    }

    /// Whether a higher traffic class goes before a lower one.
    pub fn has_priority(&self) -> bool {
        self.has_priority
    }

    /// The width of the links' counters; 0 if there are none.
    pub fn counter_bits(&self) -> u32 {
        self.counter_bits
    }

    /// The extra registers on a channel, and as many on its credits' way back.
    #[inline]
    pub fn stages(&self, channel: ChannelId) -> u8 {
        self.stages[channel.index()]
    }

    /// The most that any channel has.
    pub fn most_stages(&self) -> u8 {
        self.stages.iter().copied().max().unwrap_or(0)
    }

    /// Flits in each VC of each link; none where routers deflect.
    pub fn buffer_depth(&self) -> u32 {
        self.buffer_depth
    }

    /// What the hardware is built from.
    pub fn form(&self) -> Form {
        self.form
    }

    /// VCs on each link, those of all traffic classes together.
    pub fn vcs(&self) -> u8 {
        self.vcs
    }

    /// `router.virtual_channels`: those of one traffic class, without a recovery lane.
    pub fn virtual_channels(&self) -> u8 {
        self.policy.vcs_per_class() - u8::from(self.routing.recovers)
    }

    /// The number of endpoints.
    pub fn endpoints(&self) -> usize {
        self.topology.attachments.len()
    }

    /// The bits of `tdest`.
    pub fn dest_width(&self) -> u32 {
        index_width(self.routing.addresses.len())
    }

    /// The bits of `tid`.
    pub fn id_width(&self) -> u32 {
        index_width(self.endpoints())
    }

    /// The graph.
    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    /// The routing rules.
    pub fn routing(&self) -> &Routing {
        &self.routing
    }

    /// How they were found.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// How long the routes are.
    pub fn lengths(&self) -> Lengths {
        self.lengths.unwrap_or_else(|| Lengths::shortest(&self.topology))
    }

    /// How VCs are chosen.
    pub fn policy(&self) -> &VcPolicy {
        &self.policy
    }

    /// The outcome of the deadlock proof.
    pub fn safety(&self) -> &Safety {
        &self.safety
    }

    /// The different kinds of router.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// A router's, if some packet visits it.
    pub fn shape_of(&self, router: RouterId) -> Option<&Shape> {
        Some(&self.shapes[self.shape_of[router.index()]? as usize])
    }

    /// Each router that some packet visits, with its place in [`Network::shapes`].
    pub fn built_routers(&self) -> impl Iterator<Item = (RouterId, usize)> {
        let numbered = RouterId::all(self.shape_of.len()).zip(&self.shape_of);
        numbered.filter_map(|(router, shape)| Some((router, (*shape)? as usize)))
    }

    /// The channels that carry packets, in order of their sending router.
    pub fn built_channels(&self) -> impl Iterator<Item = ChannelId> {
        self.built_routers().flat_map(move |(router, shape)| {
            let outputs = self.shapes[shape].outputs.iter();
            outputs
                .filter_map(move |output| self.topology.leaving(router, output.port.direction()?))
        })
    }

    /// Where a packet goes that came into a router by a port and a VC.
    #[inline]
    pub fn hop(&self, router: RouterId, input: Port, vc: Vc, destination: EndpointId) -> Hop {
        let exit = self.routing.exit(router, input, self.routing.addresses[destination.index()]);
        let arrived = match input {
            Port::Link(_) => vc,
            // A group's copies share their sender's plane, and so their links.
            Port::Local(rank, class) if self.mechanisms.has_groups => {
                let source = self.topology.endpoints_at(router)[usize::from(rank)];
                self.policy.vc(class, self.policy.plane(source).0)
            }
            Port::Local(_, class) => self.policy.vc(class, self.policy.plane(destination).0),
        };
        self.policy.hop(exit, arrived)
    }

    /// All that it may choose among: the reserves last, and otherwise by port and VC.
    pub fn choices(&self, router: RouterId, input: Port, vc: Vc, to: EndpointId) -> Vec<Hop> {
        let (class, arrived) = match input {
            Port::Link(direction) => (self.policy.class_of(direction, vc), vc),
            Port::Local(_, traffic) => (0, self.policy.vc(traffic, 0)),
        };
        let options = self.routing.open_options(router, self.routing.addresses[to.index()]);
        let options = options.filter(|_| self.routing.has_options(input, class));
        let mut hops = Vec::from_iter(options.map(|exit| self.policy.hop(exit, arrived)));
        if !(self.routing.recovers && input.direction().is_none()) || hops.is_empty() {
            hops.push(self.hop(router, input, vc, to));
        }
        hops.sort_by_key(|own| {
            (self.policy.is_reserve(own.port, Vc(own.vcs.start)), own.port, own.vcs.start)
        });
        hops.dedup();
        hops
    }

    /// The routers that a packet visits in an idle network, both ends included, each with the way out of it.
    pub fn path(&self, source: StreamId, destination: EndpointId) -> Vec<(RouterId, Hop)> {
        let ((mut router, mut input), mut vc) = (self.port_of(source), Vc(0));
        let mut path = Vec::new();
        loop {
            let hop = self.choices(router, input, vc, destination).swap_remove(0);
            path.push((router, hop.clone()));
            let Some((_, next, port)) = self.topology.behind(router, hop.port) else { return path };
            (router, input, vc) = (next, port, Vc(hop.vcs.start));
        }
    }

    /// The channels of that path.
    pub fn channels_of(&self, source: StreamId, destination: EndpointId) -> Vec<ChannelId> {
        let path = self.path(source, destination).into_iter();
        path.filter_map(|(router, hop)| Some(self.topology.behind(router, hop.port)?.0)).collect()
    }
}

/// A stage adds a cycle to a flit's way, and another to its credit's.
fn full_rate_depth(stages: &[u8]) -> u32 {
    FULL_RATE_DEPTH + 2 * u32::from(stages.iter().copied().max().unwrap_or(0))
}
