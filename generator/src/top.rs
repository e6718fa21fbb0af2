//! The top module: routers and the wires between them, with no logic of its own.

use askama::Template;
use flitwise_network::{ChannelId, EndpointId, Network, Port, RouterId, routing::Constant};

use crate::{filters, names};

struct Link {
    name: String,
    width: u32,
}

impl Link {
    fn new(network: &Network, channel: ChannelId) -> Self {
        let direction = network.topology().channels[channel.index()].direction;
        Link { name: names::link(network, channel), width: network.link_width(direction) }
    }
}

struct TiedConstant<'a> {
    name: &'a str,
    width: u32,
    value: u32,
}

struct Endpoint {
    port: String,
    id: EndpointId,
    slice: usize,
}

struct Instance<'a> {
    module: String,
    name: String,
    constants: Vec<TiedConstant<'a>>,
    /// The name of each link port, with its link's.
    inputs: Vec<(String, String)>,
    outputs: Vec<(String, String)>,
    endpoints: Vec<Endpoint>,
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

impl<'a> Instance<'a> {
    fn new(network: &Network, router: RouterId, shape: usize, constants: &[&'a Constant]) -> Self {
        let topology = network.topology();
        let [inputs, outputs] = channels(network, router, shape).map(|ports| {
            ports.into_iter().map(|(port, id)| (port, names::link(network, id))).collect()
        });
        let tie = |constant: &&'a Constant| TiedConstant {
            name: &constant.name,
            width: constant.width,
            value: constant.values[router.index()],
        };
        let endpoints = (0..).zip(topology.endpoints_at(router)).map(|(rank, &id)| Endpoint {
            port: topology.output_name(Port::Local(rank)),
            id,
            slice: id.index(),
        });
        Instance {
            module: names::router_module(network, shape),
            name: names::router_instance(router),
            constants: constants.iter().map(tie).collect(),
            inputs,
            outputs,
            endpoints: endpoints.collect(),
        }
    }
}

#[derive(Default, Template)]
#[template(path = "top.v")]
pub struct Top<'a> {
    pub module: String,
    summary: String,
    endpoints: u32,
    data_width: u32,
    id_width: u32,
    vcs: u8,
    entering: Vec<Link>,
    leaving: Vec<Link>,
    inside: Vec<Link>,
    routers: Vec<Instance<'a>>,
}

impl<'a> Top<'a> {
    fn empty(network: &Network) -> Self {
        let (data_width, id_width) = (network.data_width(), network.id_width());
        Top { data_width, id_width, vcs: network.vcs(), ..Top::default() }
    }

    pub fn whole(network: &'a Network) -> Self {
        let constants: Vec<_> =
            network.shapes().iter().map(|shape| shape.constants(network.routing())).collect();
        let routers = (network.built_routers())
            .map(|(router, shape)| Instance::new(network, router, shape, &constants[shape]));
        Top {
            module: network.name().into(),
            summary: network.summary(),
            endpoints: network.endpoints() as u32,
            inside: network.built_channels().map(|id| Link::new(network, id)).collect(),
            routers: routers.collect(),
            ..Top::empty(network)
        }
    }

    pub fn one_router(network: &'a Network, router: RouterId) -> Option<Self> {
        let (_, shape) = network.built_routers().find(|(built, _)| *built == router)?;
        let constants = network.shapes()[shape].constants(network.routing());
        let mut instance = Instance::new(network, router, shape, &constants);
        instance.endpoints.iter_mut().enumerate().for_each(|(slice, end)| end.slice = slice);
        let [entering, leaving] = channels(network, router, shape)
            .map(|ports| ports.into_iter().map(|(_, id)| Link::new(network, id)).collect());
        Some(Top {
            module: format!("{}_only_{router}", network.name()),
            summary: format!("router {router} alone, of a {}", network.summary()),
            endpoints: instance.endpoints.len() as u32,
            entering,
            leaving,
            routers: vec![instance],
            ..Top::empty(network)
        })
    }
}
