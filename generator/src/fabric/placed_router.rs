//! One router of the fabric: its constants, and what its ports are joined to.

use flitwise_network::{
    ChannelId, DomainId, EndpointId, Network, Plane, RouterId, StreamId,
    plane::RouterVariant,
    routing::{Constant, Table},
};

use super::link::Link;
use crate::{
    names,
    reach::Reaches,
    router::{Address, ties},
    verilog::{Expr, Instance, Instances, name},
};

/// A sender's path to each endpoint.
pub struct Paths {
    pub name: String,
    /// The bits of one, and of all.
    pub width: u32,
    pub total_width: u32,
    pub literal: Expr,
}

impl Paths {
    fn new(plane: &Plane, address: &Address, sender: StreamId) -> Option<Self> {
        let (width, &(last_step, _)) = (address.path_width()?, address.steps.last()?);
        let stride = width.next_power_of_two().max(4);
        let path = |to| {
            let is_reached = plane.talks.reach(sender).has(to);
            let steps = if is_reached {
                plane.steps_from(sender, to).take(last_step + 1).collect()
            } else {
                Vec::new()
            };
            let parts = address
                .steps
                .iter()
                .map(move |&(place, width)| (steps.get(place).copied().unwrap_or(0), width));
            parts.chain([(0, stride - width)])
        };
        let total_width = stride << plane.flit.source_width;
        let literal =
            Expr::hex(EndpointId::all(plane.topology.endpoints()).flat_map(path), total_width);
        Some(Paths { name: name!("PATHS", sender), width, total_width, literal })
    }
}

/// The streams at one of a router's ports.
pub struct Local {
    pub port: String,
    pub id: EndpointId,
    pub slice: usize,
    pub sends: bool,
    pub receives: bool,
    /// The constant that its `tdest` is looked up in, unless its interface has done that.
    pub reach: Option<Expr>,
    pub paths: Option<Paths>,
}

/// A variant, with its module and what its routers have their own values of.
pub struct Pattern<'a> {
    variant: &'a RouterVariant,
    module: String,
    constants: Vec<&'a Constant>,
    tables: Vec<&'a Table>,
}

impl<'a> Pattern<'a> {
    pub fn all(network: &'a Network) -> Vec<Self> {
        let (plane, routing) = (network.plane(), &network.plane().routing);
        let pattern = |(variant, module): (&'a RouterVariant, _)| Pattern {
            variant,
            module,
            constants: variant.constants(routing),
            tables: variant.tables(routing),
        };
        plane
            .variants
            .iter()
            .zip(names::router_modules(network.name(), plane))
            .map(pattern)
            .collect()
    }

    /// Each port that is tied, with its value at a router.
    fn ties(&self, plane: &Plane, router: RouterId) -> Vec<(String, Expr)> {
        let mut tied = Vec::new();
        for constant in &self.constants {
            tied.push((
                constant.name.clone(),
                Expr::decimal(constant.width, constant.values[router.index()]),
            ));
        }
        for table in &self.tables {
            let entries =
                table.rows[router.index()].iter().map(|&entry| (entry.into(), table.entry_width));
            tied.push((
                table.name.clone(),
                Expr::hex(entries, table.entry_width << plane.routing.fields[0].width),
            ));
        }
        tied.extend(ties(plane, self.variant, router).into_iter().map(|tie| (tie.name, tie.value)));
        tied
    }
}

pub struct PlacedRouter {
    pub instance: Instance,
    pub constants: Vec<(String, Expr)>,
    /// The name of each link port, with its link.
    pub inputs: Vec<(String, Link)>,
    pub outputs: Vec<(String, Link)>,
    pub locals: Vec<Local>,
}

impl PlacedRouter {
    /// `reaches` gets the constants of its senders, if the routers look into any.
    pub fn new(
        network: &Network,
        router: RouterId,
        pattern: &Pattern,
        (address, mut reaches): (&Address, Option<&mut Reaches>),
        parts: &mut Instances,
    ) -> Self {
        let (plane, topology, variant) = (network.plane(), network.topology(), pattern.variant);
        let linked = |name, channel: Option<ChannelId>| Some((name, Link::new(plane, channel?)));
        let inputs = variant.inputs.iter().filter_map(|input| {
            linked(
                topology.input_name(input.port),
                topology.arriving(router, input.port.direction()?),
            )
        });
        let outputs = variant.outputs.iter().filter_map(|output| {
            linked(
                topology.output_name(output.port),
                topology.leaving(router, output.port.direction()?),
            )
        });
        let local = |(port, sends, receives): (_, bool, _)| {
            let stream = topology.stream_at(router, port)?;
            let (id, _) = topology.owner(stream);
            let endpoint = network.endpoint(id);
            let is_checked_before =
                endpoint.domain != DomainId::NETWORK || endpoint.bridge.is_some();
            let reach = match &mut reaches {
                Some(reaches) if sends && !is_checked_before => Some(reaches.of(stream)),
                _ => None,
            };
            let paths = if sends { Paths::new(plane, address, stream) } else { None };
            Some(Local {
                port: topology.output_name(port),
                id,
                slice: stream.index(),
                sends,
                receives,
                reach,
                paths,
            })
        };
        PlacedRouter {
            instance: parts.generated(pattern.module.clone(), names::router_instance(router)),
            constants: pattern.ties(plane, router),
            inputs: inputs.collect(),
            outputs: outputs.collect(),
            locals: variant.local_ports().filter_map(local).collect(),
        }
    }
}
