//! The checked description that the generator and the model share.

mod build;
mod hints;
mod hops;
mod idle_keys;
mod promises;
mod streams;

pub use hops::{Hop, Passage};

use crate::{
    ChannelId, ConfigError, Form, PayloadField, RouterId,
    config::Settings,
    counted, credit_loop,
    endpoints::Endpoints,
    index_width,
    mechanisms::{Mechanisms, Switching, Weights},
    multicast::Multicast,
    paths::Paths,
    proof::{Deadlock, Safety},
    routing::{Algorithm, Lengths, Routing, Survey, VcPolicy},
    shape::{Fields, Pool, Shape},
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

    /// How its routers switch and arbitrate.
    #[inline]
    pub fn mechanisms(&self) -> &Mechanisms {
        &self.mechanisms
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

    /// How long the routes between the pairs that talk are. It may walk them all.
    pub fn exact_lengths(&self) -> Lengths {
        match self.lengths {
            None if !self.is_all_to_all() => {
                Survey::new(&self.topology, &self.routing, &self.endpoints.talks).lengths
            }
            _ => self.lengths(),
        }
    }

    /// The same at once, but the longest route may be one of a pair that does not talk.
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

    /// Their pools of output VCs.
    pub fn pools(&self) -> impl Iterator<Item = &Pool> {
        self.shapes.iter().flat_map(|shape| shape.pools().map(|own| own.1))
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
}

/// The flits of a buffer with which a VC can take its next packet while the credits of the last are
/// on their way.
fn full_rate_depth(mechanisms: &Mechanisms, stages: &[u8]) -> u32 {
    let credit_loop = credit_loop(stages.iter().copied().max().unwrap_or(0));
    let room = mechanisms.packet_limit.filter(|_| mechanisms.needs_room()).unwrap_or(1);
    let stored = if mechanisms.switching == Switching::StoreAndForward { room - 1 } else { 0 };
    // A head waits a cycle for its claim at each end of the link.
    let claims = 2 * u32::from(mechanisms.needs_room() && mechanisms.claims_vcs());
    credit_loop + room - 1 + stored + claims
}
