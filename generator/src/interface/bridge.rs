//! The bridge of an endpoint with a bus, behind the port of its protocol.

use askama::Template;
use flitwise_network::{
    Network,
    interface::bus::{self, Protocol, Signal},
};

use super::{
    domain::Domain,
    stage::{Site, Stage},
    streams::Streams,
};
use crate::verilog::{Expr, Instance, filters, name, sizes, wire};

#[derive(Template)]
#[template(path = "interface/bridge.v")]
pub struct Bridge<'a> {
    network: &'a Network,
    settings: &'a bus::Bridge,
    /// What the names of its wires start with.
    stem: String,
    domain: Domain,
    inner: Streams,
    port: Instance,
    /// The port block's port for each signal, and what is joined to it.
    joins: Vec<(String, Expr)>,
    /// An initiator's address map, with the constant of its targets unless it has all of them.
    map: Option<Instance>,
    reach: Option<Expr>,
    bridge: Instance,
}

impl<'a> Bridge<'a> {
    pub fn new(site: &mut Site<'_, 'a, '_>, settings: &'a bus::Bridge) -> Self {
        let (network, endpoint) = (site.network, site.interface.endpoint);
        let (stem, buses, protocol) =
            (name!("bus", endpoint), network.buses(), settings.protocol.stem());
        // An AXI4-Lite initiator has as many reads under way as writes.
        let kinds =
            if settings.protocol == Protocol::Axi4Lite && !settings.is_target() { 2 } else { 1 };
        let mut port_sizes = sizes![BUS_WIDTH = buses.width];
        let mut sizes = sizes![
            WIDTH = network.data_width(),
            ID_WIDTH = network.id_width(),
            BUS_WIDTH = buses.width,
            ADDRESS_BITS = buses.address_bits,
            OUTSTANDING = kinds * settings.outstanding,
        ];
        let (role, mut map, mut reach) =
            (if settings.is_target() { "target" } else { "initiator" }, None, None);
        if let Some(addresses) = &settings.addresses {
            sizes
                .splice(0..0, sizes![BASE = Expr::hex([(*addresses.start(), 32)].into_iter(), 32)]);
        } else {
            port_sizes.extend(sizes![OUTSTANDING = settings.outstanding]);
            map = Some(site.parts.block("address_map", name!(stem, "map"), Vec::new()));
            let targets = network.bridges().filter(|(_, bridge)| bridge.is_target()).count();
            reach = (network.address_map(endpoint).count() < targets)
                .then(|| site.reaches.of(site.interface.sends));
        }
        site.is_checked = true;
        Bridge {
            network,
            settings,
            domain: site.domain.clone(),
            inner: site.outer.behind("message"),
            port: site.parts.block(&name!(protocol, role), name!(stem, "port"), port_sizes),
            joins: joins(site, settings, &stem),
            map,
            reach,
            bridge: site.parts.block(&name!(role, "bridge"), name!(stem, "bridge"), sizes).tall(),
            stem,
        }
    }
}

/// The Wishbone ports are pipelined ones, so a classic bus is joined to them with some gates.
fn joins(site: &Site, settings: &bus::Bridge, stem: &str) -> Vec<(String, Expr)> {
    let (pins, is_classic) =
        (site.network.bus_pins(site.interface.endpoint), settings.protocol == Protocol::Wishbone);
    let pin = |wanted| {
        pins.iter()
            .find(|(signal, _)| *signal == wanted)
            .map_or(Expr::low(), |(_, pin)| wire!(pin.name))
    };
    let mut joins = Vec::new();
    for (signal, port) in &pins {
        let is_gated = is_classic && !settings.is_target() && *signal == Signal::Cyc;
        let wire = if is_gated { pin(Signal::Cyc).and(pin(Signal::Stb)) } else { pin(*signal) };
        joins.push((name!(signal.name(), if port.is_input { "i" } else { "o" }), wire));
    }
    if is_classic {
        joins.push(match settings.is_target() {
            true => {
                ("stall_i".into(), pin(Signal::Ack).after("!").and(pin(Signal::Err).after("!")))
            }
            false => ("stall_o".into(), wire!("unused", stem, "stall")),
        });
    }
    joins
}

impl Stage for Bridge<'_> {
    fn inner(&self) -> &Streams {
        &self.inner
    }
}
