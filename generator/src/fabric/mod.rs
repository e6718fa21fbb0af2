//! The module of a plane: routers, and the links between them.

mod link;
mod placed_router;

use std::mem::replace;

use askama::Template;
use flitwise_network::{Network, Pin, RouterId, StreamId};

use self::{
    link::{Link, LinkBlocks},
    placed_router::{Pattern, PlacedRouter},
};
use crate::{
    interface::{Packetiser, Stage},
    names,
    reach::Reaches,
    router::{Address, central_wires},
    verilog::{Expr, Instance, Instances, filters, name, sizes, wire},
};

#[derive(Template)]
#[template(path = "fabric/top.v")]
pub struct Fabric<'a> {
    network: &'a Network,
    module: String,
    /// The router that it holds alone, with its links as ports.
    alone: Option<RouterId>,
    /// Such a router has a packetiser for each slice where the network has them, since it cannot
    /// carry a longer packet.
    packetisers: Vec<Packetiser>,
    is_restricted: bool,
    reaches: Reaches<'a>,
    /// The wires that run back along each link, with their bits.
    backs: Vec<(&'static str, u32)>,
    routers: Vec<PlacedRouter>,
    links: Vec<(Link, LinkBlocks)>,
    /// The one block that has wires to every router, where there is one.
    central: Option<Instance>,
    counter_pins: Option<[Pin; 2]>,
    slices: u32,
    /// The slices that no router sends from, each with what discards its packets; and those that none delivers to.
    mute: Vec<(usize, Instance)>,
    deaf: Vec<usize>,
}

impl<'a> Fabric<'a> {
    pub fn whole(network: &'a Network, address: &Address, parts: &mut Instances) -> Self {
        let plane = network.plane();
        let mut fabric =
            Fabric::new(network, names::fabric(network), plane.built_routers(), address, parts);
        for channel in plane.built_channels() {
            let link = Link::new(plane, channel);
            let blocks = LinkBlocks::new(plane, channel, &link, parts);
            fabric.links.push((link, blocks));
        }
        let (name, routers) = (name!("central_unit"), fabric.routers.len());
        if plane.family.deflects() {
            fabric.central = Some(parts.block(
                "drain",
                name,
                sizes![ROUTERS = routers, PERIOD = plane.drain_period()],
            ));
        } else if plane.family.recovery().is_some() {
            fabric.central = Some(parts.block("recovery_token", name, sizes![ROUTERS = routers]));
        }
        fabric.counter_pins = network.counter_pins();
        fabric.with_slices(network.streams(), parts)
    }

    pub fn one_router(
        network: &'a Network,
        router: RouterId,
        variant: usize,
        parts: &mut Instances,
    ) -> Self {
        let address = Address::new(network.name(), network.plane());
        let mut fabric = Fabric::new(
            network,
            names::one_router(network, router),
            [(router, variant)].into_iter(),
            &address,
            parts,
        );
        let locals = &mut fabric.routers[0].locals;
        for (slice, local) in locals.iter_mut().enumerate() {
            let stream = StreamId(replace(&mut local.slice, slice) as u16);
            if let Some(settings) = network.packetiser() {
                let reach = fabric.reaches.of(stream);
                let slice = StreamId(slice as u16);
                fabric.packetisers.push(Packetiser::alone(network, slice, reach, settings, parts));
            }
        }
        let slices = locals.len();
        Fabric { alone: Some(router), ..fabric }.with_slices(slices, parts)
    }

    fn new(
        network: &'a Network,
        module: String,
        routers: impl Iterator<Item = (RouterId, usize)>,
        address: &Address,
        parts: &mut Instances,
    ) -> Self {
        let (plane, patterns) = (network.plane(), Pattern::all(network));
        let (is_restricted, mut reaches) = (plane.is_restricted(), Reaches::new(plane));
        let place = |(router, variant): (_, usize)| {
            PlacedRouter::new(
                network,
                router,
                &patterns[variant],
                (address, is_restricted.then_some(&mut reaches)),
                parts,
            )
        };
        let credits = if plane.family.deflects() { 0 } else { plane.vcs.into() };
        let backs = [("credit", credits), ("ack", credits * plane.family.ack_bits())];
        Fabric {
            network,
            module,
            alone: None,
            packetisers: Vec::new(),
            routers: routers.map(place).collect(),
            is_restricted,
            reaches,
            backs: backs.into_iter().filter(|&(_, width)| width > 0).collect(),
            links: Vec::new(),
            central: None,
            counter_pins: None,
            slices: 0,
            mute: Vec::new(),
            deaf: Vec::new(),
        }
    }

    fn with_slices(self, slices: usize, parts: &mut Instances) -> Self {
        let (mut sends, mut receives) = (vec![false; slices], vec![false; slices]);
        for local in self.routers.iter().flat_map(|router| &router.locals) {
            sends[local.slice] |= local.sends;
            receives[local.slice] |= local.receives;
        }
        let discard =
            |slice: usize| (slice, parts.block("discard", name!("discard", slice), Vec::new()));
        Fabric {
            slices: slices as u32,
            mute: (0..slices).filter(|&slice| !sends[slice]).map(discard).collect(),
            deaf: (0..slices).filter(|&slice| !receives[slice]).collect(),
            ..self
        }
    }

    /// The bits of a slice of `tdata`.
    fn port_width(&self) -> u32 {
        match self.alone {
            Some(_) => self.network.payload_width(),
            None => self.network.plane().flit.data_width(),
        }
    }

    /// What the names of the routers' streams have before those of the ports.
    fn stream_prefix(&self) -> &str {
        if self.packetisers.is_empty() { "" } else { "fabric_" }
    }

    /// What the names of a link's wires start with at its receiving router.
    fn far(&self, link: &Link) -> &str {
        if self.alone.is_none() && link.has_stages { "far_" } else { "" }
    }

    /// Where routers deflect: for each link with stages, whether those hold a flit.
    fn busy_stages(&self) -> Vec<Expr> {
        let staged = self
            .links
            .iter()
            .filter(|(link, _)| link.has_stages && self.network.plane().family.deflects());
        staged.map(|(link, _)| wire!("stages_busy", link.name)).collect()
    }
}
