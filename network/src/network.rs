//! The checked description that the generator and the model share.

use std::ops::Range;

use crate::{
    ChannelId, ClockId, Config, ConfigError, Endpoint, EndpointId, Form, PayloadField, Port,
    RouterId, StreamId, Vc,
    config::{
        Resolver, Settings, Value,
        keys::{self, FULL_RATE_DEPTH, MAX_BUFFER_BITS, MAX_VCS},
    },
    counted,
    endpoints::{self, Endpoints},
    index_width,
    proof::{CycleStep, Deadlock, Safety, Trace},
    routing::{Routing, VcPolicy, dimension_order},
    shape::{self, Fields, Shape},
    stages,
    topology::{Channel, Grid, Topology},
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
    vcs: u8,
    has_priority: bool,
    counter_bits: u32,
    /// The extra registers on each channel.
    stages: Vec<u8>,
    pub(crate) endpoints: Endpoints,
    topology: Topology,
    routing: Routing,
    policy: VcPolicy,
    shapes: Vec<Shape>,
    shape_of: Vec<Option<u32>>,
    /// The header fields on the links of each direction.
    pub(crate) carried: Vec<Fields>,
    safety: Safety,
}

impl Network {
    /// Checks a config and proves it free of deadlock.
    pub fn new(config: &Config) -> Result<Self, Error> {
        let network = Self::for_simulation(config)?;
        match network.safety {
            Safety::Cyclic(deadlock) => Err(Error::Deadlock(deadlock)),
            _ if allows_deadlock(config) => {
                let cause = "only `simulate` and `cosim` accept `routing.deadlock = \"allow\"`";
                let hint = "this network cannot deadlock, so leave the key out";
                Err(config.error(keys::DEADLOCK, cause, Some(hint)).into())
            }
            _ => Ok(network),
        }
    }

    /// The same, but `routing.deadlock = "allow"` lets a cycle pass, to watch it lock up.
    pub fn for_simulation(config: &Config) -> Result<Self, Error> {
        let mut resolver = Resolver { config, settings: Settings::default() };
        let grid = Topology::read_grid(&mut resolver)?;
        let name = resolver.text(keys::NAME, Some("noc".into()))?;
        let data_width = resolver.number(keys::DATA_WIDTH, Some(32))?;
        let classes = endpoints::read_classes(&mut resolver)?;
        let in_order = resolver.flag(keys::IN_ORDER, Some(true))?;
        resolver.text(keys::SWITCHING, Some("wormhole".into()))?;
        resolver.text(keys::ARBITER, Some("round-robin".into()))?;
        resolver.text(keys::ALGORITHM, Some("dimension-order".into()))?;
        resolver.text(keys::DEADLOCK, Some("avoid".into()))?;
        let given = |key, least| match config.get(key) {
            Some(Value::Number(number)) => *number,
            _ => least,
        };
        let least_flits =
            given(keys::BUFFER_DEPTH, FULL_RATE_DEPTH) * given(keys::VIRTUAL_CHANNELS, 1);
        check_buffer_bits(config, &grid, u64::from(data_width * least_flits))?;

        let axes = dimension_order::read_order(&grid, &mut resolver)?;
        let topology = Topology::new(grid, classes, &mut resolver)?;
        let endpoints = Endpoints::read(&mut resolver, topology.attachments.len(), classes)?;
        let payload = read_payload(&mut resolver, data_width, &endpoints);
        let fair = Value::Text("fair".into());
        let has_priority =
            resolver.option(keys::CLASS_ARBITER, fair.clone()) != fair && classes > 1;
        let counter_bits = resolver.count(keys::COUNTER_BITS, 0);

        let route = |cyclic: &[_]| dimension_order::routing(&topology, &axes, cyclic);
        let mut routing = route(&[]);
        let mut trace = Trace::new(&topology, &routing, &endpoints.talks);
        let stages = stages::read(&mut resolver, &topology, |channel| trace.uses(channel))?;
        let buffer_depth = resolver.number(keys::BUFFER_DEPTH, Some(full_rate_depth(&stages)))?;
        let form = Form::read(&mut resolver, buffer_depth)?;
        let mut cycles = trace.cycles(&topology);
        let mended = route(&Vec::from_iter(cycles.iter().map(|cycle| cycle[0].direction)));
        let needed = mended.vcs_needed();
        let vcs = resolver.number(keys::VIRTUAL_CHANNELS, Some(needed.into()))? as u8;
        let link_vcs = u32::from(vcs) * u32::from(classes);
        if link_vcs > MAX_VCS {
            let cause = format!(
                "{classes} classes of {vcs} VCs are past the limit of {MAX_VCS} VCs on a link"
            );
            let key = if config.get(keys::CLASSES).is_some() {
                keys::CLASSES
            } else {
                keys::VIRTUAL_CHANNELS
            };
            return Err(config.error(key, &cause, None).into());
        }
        let payload_width: u32 = payload.iter().map(|field| field.width).sum();
        check_buffer_bits(
            config,
            &topology.grid,
            u64::from(payload_width * buffer_depth * link_vcs),
        )?;

        if !cycles.is_empty() && vcs >= needed {
            routing = mended;
            trace = Trace::new(&topology, &routing, &endpoints.talks);
            cycles = trace.cycles(&topology);
        }
        let safety = match cycles.first() {
            None => trace.acyclic(),
            Some(cycle) => {
                let deadlock = Box::new(Deadlock {
                    figures: topology.figures(),
                    virtual_channels: vcs,
                    buffer_depth,
                    cycle: cycle.iter().map(|channel| cycle_step(&topology, channel)).collect(),
                    mend: format!("{}={needed}", keys::VIRTUAL_CHANNELS.name),
                });
                if !allows_deadlock(config) {
                    return Err(Error::Deadlock(deadlock));
                }
                Safety::Cyclic(deadlock)
            }
        };

        let policy = VcPolicy::new(&topology, &routing, vcs, in_order);
        if policy.allows_overtaking() && endpoints.each.iter().any(|own| own.bridge.is_some()) {
            let cause = "buses need their requests and replies to keep their order";
            return Err(config.error(keys::IN_ORDER, cause, Some("leave the key out")).into());
        }
        let mut shapes = shape::shapes(&routing, &policy, &trace.firings);
        let carried = shape::prune_fields(&mut shapes, topology.directions());
        let mut shape_of = vec![None; topology.routers()];
        for (number, shape) in (0..).zip(&shapes) {
            shape.routers.iter().for_each(|router| shape_of[router.index()] = Some(number));
        }
        let has_links = shapes.iter().any(|shape| shape.outputs[0].port.direction().is_some());
        let network = Network {
            settings: resolver.settings,
            name,
            payload,
            buffer_depth,
            form,
            vcs: link_vcs as u8,
            has_priority,
            counter_bits: if has_links { counter_bits } else { 0 },
            stages,
            endpoints,
            topology,
            routing,
            policy,
            shapes,
            shape_of,
            carried,
            safety,
        };
        if !config.is_plain() && network.has_signal(&network.name) {
            let cause = "`name` is kept for a signal of the top module";
            return Err(config.error(keys::NAME, cause, None).into());
        }
        Ok(network)
    }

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
        format!(
            "{}, {}, {}, {classes}{} of {}",
            self.topology.grid.title(),
            counted(self.endpoints(), "endpoint"),
            counted(self.data_width(), "data bit"),
            counted(self.policy.vcs_per_class(), "VC"),
            counted(self.buffer_depth, "flit")
        )
    }

    /// The top module's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The default promises that the settings give up, each with its cause.
    pub fn gives_up(&self) -> Vec<String> {
        let mut given_up = Vec::new();
        if self.policy.allows_overtaking() {
            let cause = "with routing.in_order = false, packets between two endpoints can overtake each other";
            given_up.push(format!("order: {cause}"));
        }
        if self.has_priority {
            let cause =
                "with router.class_arbiter = \"priority\", a higher class can starve a lower";
            given_up.push(format!("fairness: {cause}"));
        }
        let (depth, needed) = (self.buffer_depth, full_rate_depth(&self.stages));
        if depth < needed && self.built_channels().next().is_some() {
            given_up.push(format!(
                "full rate: with router.buffer_depth = {depth}, a VC carries a flit in {depth} of \
                 every {needed} cycles"
            ));
        }
        given_up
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

    /// Flits in each VC of each link.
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

    /// The number of endpoints.
    pub fn endpoints(&self) -> usize {
        self.topology.attachments.len()
    }

    /// The bits of `tdest` and `tid`.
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
        let rule = self.routing.decide(router, input, self.routing.addresses[destination.index()]);
        let exit = self.routing.rules(input)[rule].exit;
        let arrived = match input {
            Port::Link(_) => vc,
            Port::Local(_, class) => self.policy.vc(class, self.policy.plane(destination).0),
        };
        self.policy.hop(exit, arrived)
    }

    /// The routers that a packet visits, both ends included, each with the way out of it.
    pub fn path(&self, source: StreamId, destination: EndpointId) -> Vec<(RouterId, Hop)> {
        let ((mut router, mut input), mut vc) = (self.port_of(source), Vc(0));
        let mut path = Vec::new();
        loop {
            let hop = self.hop(router, input, vc, destination);
            (input, vc) = (hop.port, Vc(hop.vcs.start));
            path.push((router, hop));
            let Port::Link(direction) = input else { return path };
            let channel = self.topology.leaving(router, direction).expect("rules follow channels");
            router = self.topology.channels[channel.index()].to;
        }
    }
}

/// A stage adds a cycle to a flit's way, and another to its credit's.
fn full_rate_depth(stages: &[u8]) -> u32 {
    FULL_RATE_DEPTH + 2 * u32::from(stages.iter().copied().max().unwrap_or(0))
}

fn allows_deadlock(config: &Config) -> bool {
    config.chosen(keys::DEADLOCK) == Some("allow")
}

fn read_payload(resolver: &mut Resolver, data: u32, endpoints: &Endpoints) -> Vec<PayloadField> {
    let has_keep = resolver.option(keys::KEEP, Value::Flag(false)) == Value::Flag(true);
    let can_be_cut = |own: &Endpoint| own.bridge.is_none() && own.clock != ClockId::NETWORK;
    PayloadField::pack([
        ("tdata", data),
        ("tkeep", if has_keep { data.div_ceil(8) } else { 0 }),
        ("tuser", resolver.count(keys::USER_WIDTH, 0)),
        ("abort", endpoints.each.iter().any(can_be_cut).into()),
    ])
}

fn cycle_step(topology: &Topology, channel: &Channel) -> CycleStep {
    let port = topology.output_name(Port::Link(channel.direction));
    CycleStep { from: channel.from, to: channel.to, port, vc: Vc(0) }
}

fn check_buffer_bits(config: &Config, grid: &Grid, per_channel: u64) -> Result<(), ConfigError> {
    let bits = grid.channel_count() * per_channel;
    if bits <= MAX_BUFFER_BITS {
        return Ok(());
    }
    let factors = [keys::BUFFER_DEPTH, keys::DATA_WIDTH, keys::VIRTUAL_CHANNELS];
    let key = factors.into_iter().find(|key| config.get(key).is_some()).unwrap_or(grid.size_key);
    let cause = format!("{bits} bits of buffers in all are past the limit of 2^32");
    let hint = "that is channels x virtual_channels x buffer_depth x data_width";
    Err(config.error(key, &cause, Some(hint)))
}
