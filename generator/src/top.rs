//! The fabric's top module: routers and the wires between them.

use std::borrow::Cow;

use askama::Template;
use flitwise_network::{
    ChannelId, ClockId, EndpointId, Network, Pin, RouterId, StreamId,
    routing::{Constant, Table},
    shape::Shape,
};

use crate::{address::Address, filters, literal, names, ports::Central, reach::Reaches, ties};

struct Link {
    name: String,
    width: u32,
    stages: u8,
}

impl Link {
    fn new(network: &Network, channel: ChannelId) -> Self {
        let direction = network.topology().channel(channel).output;
        let (name, width) = (names::link(network, channel), network.link_width(direction));
        Link { name, width, stages: network.stages(channel) }
    }
}

/// A sender's path to each endpoint.
struct Paths {
    name: String,
    /// The bits of one, and of all.
    width: u32,
    total_width: u32,
    literal: String,
}

impl Paths {
    fn new(network: &Network, address: &Address, sender: StreamId) -> Option<Self> {
        let (width, last) = (address.path_width()?, address.steps.last()?.0);
        let stride = width.next_power_of_two().max(4);
        let path = |to| {
            let steps = Vec::from_iter(
                network
                    .reach(sender)
                    .has(to)
                    .then(|| network.steps_from(sender, to).take(last + 1))
                    .into_iter()
                    .flatten(),
            );
            let parts = address
                .steps
                .iter()
                .map(move |&(place, width)| (steps.get(place).copied().unwrap_or(0), width));
            parts.chain([(0, stride - width)])
        };
        let (total_width, parts) =
            (stride << network.id_width(), EndpointId::all(network.endpoints()).flat_map(path));
        Some(Paths {
            name: format!("PATHS_{sender}"),
            width,
            total_width,
            literal: literal::hex(parts, total_width),
        })
    }
}

/// The streams at one of a router's ports.
struct Local {
    port: String,
    id: EndpointId,
    slice: usize,
    sends: bool,
    receives: bool,
    /// The constant that its `tdest` is looked up in, unless that is done before the fabric.
    reach: Option<String>,
    paths: Option<Paths>,
}

struct Instance<'a> {
    module: String,
    name: String,
    /// Each port that is tied, with its value.
    constants: Vec<(Cow<'a, str>, String)>,
    /// The name of each link port, with its link.
    inputs: Vec<(String, Link)>,
    outputs: Vec<(String, Link)>,
    locals: Vec<Local>,
}

/// The channels that a router's shape uses, each with its port: those that arrive, and those
/// that leave.
fn channels(network: &Network, router: RouterId, shape: usize) -> [Vec<(String, ChannelId)>; 2] {
    let (topology, shape) = (network.topology(), &network.shapes()[shape]);
    let arriving = shape.inputs.iter().filter_map(|input| {
        Some((topology.input_name(input.port), topology.arriving(router, input.port.direction()?)?))
    });
    let leaving = shape.outputs.iter().filter_map(|output| {
        Some((
            topology.output_name(output.port),
            topology.leaving(router, output.port.direction()?)?,
        ))
    });
    [arriving.collect(), leaving.collect()]
}

/// What the routers of a shape have their own values of.
type Ties<'a> = (Vec<&'a Constant>, Vec<&'a Table>);

fn ties<'a>(network: &'a Network, shape: &Shape) -> Ties<'a> {
    (shape.constants(network.routing()), shape.tables(network.routing()))
}

#[derive(Template)]
#[template(path = "top.v")]
pub struct Top<'a> {
    network: &'a Network,
    pub module: String,
    summary: String,
    streams: u32,
    is_restricted: bool,
    is_whole: bool,
    reaches: Reaches<'a>,
    counter_pins: Option<[Pin; 2]>,
    /// The wires that run back along each link, with their bits.
    backs: Vec<(&'static str, u32)>,
    central: Central,
    entering: Vec<Link>,
    leaving: Vec<Link>,
    inside: Vec<Link>,
    routers: Vec<Instance<'a>>,
    /// The slices that no router sends from, and those that none delivers to.
    mute: Vec<usize>,
    deaf: Vec<usize>,
}

impl<'a> Top<'a> {
    pub fn whole(network: &'a Network, address: &Address) -> Self {
        let mut top = Top::new(network, names::fabric(network), network.summary());
        let ties = Vec::from_iter(network.shapes().iter().map(|shape| ties(network, shape)));
        for (router, shape) in network.built_routers() {
            top.add(router, shape, &ties[shape], address);
        }
        top.inside = network.built_channels().map(|id| Link::new(network, id)).collect();
        top.counter_pins = network.counter_pins();
        Top { is_whole: true, ..top }.with_slices(network.streams())
    }

    pub fn one_router(network: &'a Network, router: RouterId) -> Option<Self> {
        let (_, shape) = network.built_routers().find(|(built, _)| *built == router)?;
        let summary = format!("router {router} alone, of the {}", network.summary());
        let mut top = Top::new(network, format!("{}_only_{router}", network.name()), summary);
        top.add(router, shape, &ties(network, &network.shapes()[shape]), &Address::new(network));
        let locals = &mut top.routers[0].locals;
        locals.iter_mut().enumerate().for_each(|(slice, local)| local.slice = slice);
        let slices = locals.len();
        [top.entering, top.leaving] = channels(network, router, shape)
            .map(|ports| ports.into_iter().map(|(_, id)| Link::new(network, id)).collect());
        Some(top.with_slices(slices))
    }

    fn new(network: &'a Network, module: String, summary: String) -> Self {
        Top {
            network,
            module,
            summary,
            streams: 0,
            is_restricted: network.is_restricted(),
            is_whole: false,
            reaches: Reaches::new(network),
            counter_pins: None,
            backs: (["credit", "answer"].into_iter().zip(network.back_widths()))
                .filter(|own| own.1 > 0)
                .collect(),
            central: Central::new(network),
            entering: Vec::new(),
            leaving: Vec::new(),
            inside: Vec::new(),
            routers: Vec::new(),
            mute: Vec::new(),
            deaf: Vec::new(),
        }
    }

    fn add(
        &mut self,
        router: RouterId,
        shape: usize,
        (constants, tables): &Ties<'a>,
        address: &Address,
    ) {
        let (network, topology) = (self.network, self.network.topology());
        let [inputs, outputs] = channels(network, router, shape).map(|ports| {
            ports.into_iter().map(|(port, id)| (port, Link::new(network, id))).collect()
        });
        let constants = constants
            .iter()
            .map(|own| (&*own.name, format!("{}'d{}", own.width, own.values[router.index()])));
        let tables = tables.iter().map(|own| {
            let entries =
                own.rows[router.index()].iter().map(|&entry| (entry.into(), own.entry_width));
            (
                &*own.name,
                literal::hex(entries, own.entry_width << network.routing().fields[0].width),
            )
        });
        let local = |(port, sends, receives)| {
            let stream: StreamId = topology.stream_at(router, port)?;
            let id = network.owner(stream).0;
            let own = network.endpoint(id);
            let is_direct = own.clock == ClockId::NETWORK && own.bridge.is_none();
            let reach = (self.is_restricted && sends && is_direct).then(|| self.reaches.of(stream));
            let port = topology.output_name(port);
            let paths = sends.then(|| Paths::new(network, address, stream)).flatten();
            Some(Local { port, id, slice: stream.index(), sends, receives, reach, paths })
        };
        let locals = network.shapes()[shape].local_ports().filter_map(local).collect();
        let more = ties::all(network, &network.shapes()[shape], router).into_iter();
        let more = more.map(|own| (own.name.into(), own.value));
        self.routers.push(Instance {
            module: names::router_module(network, shape),
            name: names::router_instance(router),
            constants: (constants.chain(tables).map(|(name, value)| (name.into(), value)))
                .chain(more)
                .collect(),
            inputs,
            outputs,
            locals,
        });
    }

    fn with_slices(self, slices: usize) -> Self {
        let mut uses = vec![(false, false); slices];
        for local in self.routers.iter().flat_map(|router| &router.locals) {
            uses[local.slice].0 |= local.sends;
            uses[local.slice].1 |= local.receives;
        }
        Top {
            streams: slices as u32,
            mute: (0..slices).filter(|&slice| !uses[slice].0).collect(),
            deaf: (0..slices).filter(|&slice| !uses[slice].1).collect(),
            ..self
        }
    }

    /// What the names of a link's wires start with at its receiving router.
    fn far(&self, link: &Link) -> &str {
        if self.is_whole && link.stages > 0 { "far_" } else { "" }
    }
}
