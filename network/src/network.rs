//! The checked description that the generator and the model share.

use std::ops::Range;

use crate::{
    ChannelId, Config, ConfigError, EndpointId, Form, Port, RouterId, Vc,
    config::{
        Resolver, Settings, Value,
        keys::{self, FULL_RATE_DEPTH, MAX_BUFFER_BITS},
    },
    counted, index_width,
    proof::{CycleStep, Deadlock, Safety, Trace},
    routing::{Routing, VcPolicy, dimension_order},
    shape::{self, Fields, Shape},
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
    data_width: u32,
    buffer_depth: u32,
    form: Form,
    vcs: u8,
    endpoint_names: Vec<String>,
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
        let buffer_depth = resolver.number(keys::BUFFER_DEPTH, Some(FULL_RATE_DEPTH))?;
        let form = Form::read(&mut resolver, buffer_depth)?;
        let in_order = resolver.flag(keys::IN_ORDER, Some(true))?;
        resolver.text(keys::SWITCHING, Some("wormhole".into()))?;
        resolver.text(keys::ARBITER, Some("round-robin".into()))?;
        resolver.text(keys::ALGORITHM, Some("dimension-order".into()))?;
        resolver.text(keys::DEADLOCK, Some("avoid".into()))?;
        let given_vcs = match config.get(keys::VIRTUAL_CHANNELS) {
            Some(Value::Number(vcs)) => Some(*vcs),
            _ => None,
        };
        let bits_per_vc = u64::from(data_width * buffer_depth);
        check_buffer_bits(config, &grid, bits_per_vc * u64::from(given_vcs.unwrap_or(1)))?;

        let axes = dimension_order::read_order(&grid, &mut resolver)?;
        let topology = Topology::new(grid, &mut resolver)?;
        let endpoint_names = read_endpoint_names(&mut resolver, topology.attachments.len())?;
        let route = |cyclic: &[_]| dimension_order::routing(&topology, &axes, cyclic);
        let mut routing = route(&[]);
        let mut trace = Trace::new(&topology, &routing);
        let mut cycles = trace.cycles(&topology);
        let mended = route(&Vec::from_iter(cycles.iter().map(|cycle| cycle[0].direction)));
        let needed = mended.vcs_needed();
        let vcs = resolver.number(keys::VIRTUAL_CHANNELS, Some(needed.into()))? as u8;
        check_buffer_bits(config, &topology.grid, bits_per_vc * u64::from(vcs))?;

        if !cycles.is_empty() && vcs >= needed {
            routing = mended;
            trace = Trace::new(&topology, &routing);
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
        let mut shapes = shape::shapes(&topology, &routing, &policy, &trace.firings);
        let carried = shape::prune_fields(&mut shapes, topology.directions());
        let mut shape_of = vec![None; topology.routers()];
        for (number, shape) in (0..).zip(&shapes) {
            shape.routers.iter().for_each(|router| shape_of[router.index()] = Some(number));
        }
        Ok(Network {
            settings: resolver.settings,
            name,
            data_width,
            buffer_depth,
            form,
            vcs,
            endpoint_names,
            topology,
            routing,
            policy,
            shapes,
            shape_of,
            carried,
            safety,
        })
    }

    /// Every setting as resolved.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The network in one line, such as `4x4 mesh, 16 endpoints, 32 data bits, 1 VC of 4 flits`.
    pub fn summary(&self) -> String {
        format!(
            "{}, {}, {}, {} of {}",
            self.topology.grid.title(),
            counted(self.endpoints(), "endpoint"),
            counted(self.data_width, "data bit"),
            counted(self.vcs, "VC"),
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
        let depth = self.buffer_depth;
        if depth < FULL_RATE_DEPTH && self.built_channels().next().is_some() {
            given_up.push(format!(
                "full rate: with router.buffer_depth = {depth}, a VC carries a flit in {depth} of \
                 every {FULL_RATE_DEPTH} cycles"
            ));
        }
        given_up
    }

    /// Payload bits in a flit.
    pub fn data_width(&self) -> u32 {
        self.data_width
    }

    /// Flits in each VC of each link.
    pub fn buffer_depth(&self) -> u32 {
        self.buffer_depth
    }

    /// What the hardware is built from.
    pub fn form(&self) -> Form {
        self.form
    }

    /// The name that the config gives an endpoint.
    pub fn endpoint_name(&self, endpoint: EndpointId) -> Option<&str> {
        self.endpoint_names.get(endpoint.index()).map(String::as_str)
    }

    /// VCs on each link.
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
            Port::Local(_) => self.policy.plane(destination),
        };
        Hop { port: exit.port, vcs: self.policy.pool(exit, arrived) }
    }

    /// The routers that a packet visits, both ends included, each with the way out of it.
    pub fn path(&self, source: EndpointId, destination: EndpointId) -> Vec<(RouterId, Hop)> {
        let start = self.topology.attachments[source.index()];
        let (mut router, mut input, mut vc) = (start.router, Port::Local(start.rank), Vc(0));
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

fn allows_deadlock(config: &Config) -> bool {
    config.chosen(keys::DEADLOCK) == Some("allow")
}

fn read_endpoint_names(
    resolver: &mut Resolver,
    endpoints: usize,
) -> Result<Vec<String>, ConfigError> {
    let config = resolver.config;
    let Some(Value::Names(names)) = config.get(keys::ENDPOINT_NAMES) else { return Ok(Vec::new()) };
    if names.len() > endpoints {
        let (names, endpoints) = (counted(names.len(), "name"), counted(endpoints, "endpoint"));
        let cause = format!("`{}` has {names} for {endpoints}", keys::ENDPOINT_NAMES.name);
        return Err(config.error(keys::ENDPOINT_NAMES, &cause, None));
    }
    resolver.note(keys::ENDPOINT_NAMES, Value::Names(names.clone()));
    Ok(names.clone())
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
