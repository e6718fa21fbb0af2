//! The top module of a network that has more than plain streams: the fabric, and round it each
//! endpoint's interface, stage by stage.

mod address_map;
mod bridge;
mod crossing;
mod domain;
mod guard;
mod packetiser;
mod stage;
mod streams;

use askama::Template;
use flitwise_network::{
    DomainId, Network, StreamId,
    interface::{self, InterfaceStage},
};

pub use self::{
    address_map::{AddressMap, Target},
    packetiser::Packetiser,
    stage::Stage,
};
use self::{
    bridge::Bridge,
    crossing::Crossing,
    domain::{Domain, Resets},
    guard::Guard,
    stage::Site,
    streams::Streams,
};
use crate::{
    names,
    reach::Reaches,
    verilog::{Instance, Instances, filters},
};

struct Interface<'a> {
    description: &'a interface::Interface,
    stages: Vec<Box<dyn Stage + 'a>>,
    /// What the last of them joins to the fabric.
    inner: Streams,
    /// Whether a stage drives `bad_dest`. Otherwise the fabric does.
    is_checked: bool,
}

impl<'a> Interface<'a> {
    fn new(
        network: &'a Network,
        description: &'a interface::Interface,
        receives: bool,
        reaches: &mut Reaches<'a>,
        parts: &mut Instances,
    ) -> Self {
        let mut outer = Streams::of_ports(network, description.sends, description.receives);
        if !receives {
            outer.outward = None;
        }
        let domain = Domain::new(network, description.domain);
        let mut site = Site {
            network,
            interface: description,
            domain,
            outer,
            is_checked: false,
            reaches,
            parts,
        };
        let mut stages = Vec::new();
        for stage in &description.stages {
            let stage: Box<dyn Stage> = match stage {
                InterfaceStage::Bridge(settings) => Box::new(Bridge::new(&mut site, settings)),
                InterfaceStage::Guard(arrivals) => Box::new(Guard::new(&mut site, *arrivals)),
                InterfaceStage::Packetiser(settings) => {
                    Box::new(Packetiser::new(&mut site, *settings))
                }
                InterfaceStage::Crossing => Box::new(Crossing::new(&mut site)),
            };
            site.outer = stage.inner().clone();
            stages.push(stage);
        }
        Interface { description, stages, inner: site.outer, is_checked: site.is_checked }
    }
}

/// The ways of one slice that nothing uses.
struct Unused {
    ports: Streams,
    /// At the top module's ports, and at the fabric's.
    sender: bool,
    receiver: bool,
    into_fabric: bool,
    out_of_fabric: bool,
}

#[derive(Template)]
#[template(path = "interface/top.v")]
pub struct Top<'a> {
    network: &'a Network,
    fabric: Instance,
    reaches: Reaches<'a>,
    resets: Vec<Resets>,
    interfaces: Vec<Interface<'a>>,
    unused: Vec<Unused>,
}

impl<'a> Top<'a> {
    pub fn new(network: &'a Network, parts: &mut Instances) -> Self {
        let fabric = parts.generated(names::fabric(network), "fabric".into());
        let resets = DomainId::all(network.domains())
            .skip(1)
            .map(|id| Resets::new(network, id, parts))
            .collect();
        let (mut reaches, receivers) =
            (Reaches::new(network.plane()), network.plane().talks.receivers());
        let interface = |description: &'a interface::Interface| {
            let receives =
                description.bridge().is_some() || receivers[description.receives.index()];
            Interface::new(network, description, receives, &mut reaches, parts)
        };
        let interfaces = Vec::from_iter(network.interfaces().iter().map(interface));
        Top { network, fabric, reaches, resets, unused: unused(network, &interfaces), interfaces }
    }
}

fn unused(network: &Network, interfaces: &[Interface]) -> Vec<Unused> {
    let has_ports = !network.stream_pins().is_empty();
    let slice = |stream| Unused {
        ports: Streams::of_ports(network, stream, stream),
        sender: has_ports,
        receiver: has_ports,
        into_fabric: true,
        out_of_fabric: true,
    };
    let mut slices = Vec::from_iter(StreamId::all(network.streams()).map(slice));
    for Interface { description, inner, .. } in interfaces {
        let (is_bus, receives) = (description.bridge().is_some(), inner.outward.is_some());
        let sending = &mut slices[description.sends.index()];
        (sending.into_fabric, sending.sender) = (false, sending.sender && is_bus);
        let receiving = &mut slices[description.receives.index()];
        (receiving.out_of_fabric, receiving.receiver) =
            (!receives, receiving.receiver && (is_bus || !receives));
    }
    slices
        .retain(|slice| slice.sender || slice.receiver || slice.into_fabric || slice.out_of_fabric);
    slices
}
