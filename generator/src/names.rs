//! The names by which other tools find things in the generated hierarchy.

use flitwise_network::{
    ChannelId, Network, Plane, RouterId,
    link::{LinkField, LinkFieldKind},
    plane::Input,
};

use crate::verilog::{Expr, name, numbered, wire};

/// The module of each of a plane's router variants: `noc_router_a`, and so on.
pub fn router_modules(prefix: &str, plane: &Plane) -> Vec<String> {
    (0..plane.variants.len()).map(|variant| name!(prefix, "router", letters(variant))).collect()
}

/// `a`, `b` and so on, and `aa` after `z`.
fn letters(number: usize) -> String {
    let (mut letters, mut rest) = (String::new(), number + 1);
    while rest > 0 {
        letters.insert(0, char::from(b'a' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    letters
}

/// Whether the routers are in a module of their own, inside one that has the network interfaces.
pub fn has_interfaces(network: &Network) -> bool {
    network.payload().len() > 1
        || network.interfaces().iter().any(|interface| !interface.stages.is_empty())
}

/// The module that holds the routers.
pub fn fabric(network: &Network) -> String {
    if has_interfaces(network) { name!(network.name(), "fabric") } else { network.name().into() }
}

/// The module that holds one router alone.
pub fn one_router(network: &Network, router: RouterId) -> String {
    name!(network.name(), "only", router)
}

/// The instance of the module that holds the routers, from the top module down.
pub fn fabric_path(network: &Network) -> String {
    if has_interfaces(network) {
        [network.name(), "fabric"].join(".")
    } else {
        network.name().into()
    }
}

/// A router's instance in that.
pub fn router_instance(router: RouterId) -> String {
    name!("router", router)
}

/// What follows `link_` and `credit_` in the names of a channel's wires there.
pub fn link(plane: &Plane, channel: ChannelId) -> String {
    name!(plane.topology.channel(channel).from, plane.topology.port_name(channel))
}

/// What the crossbar takes from an input for a field of an output.
pub fn crossbar_input(plane: &Plane, input: &Input, field: &LinkField) -> Expr {
    let name = match field.kind {
        LinkFieldKind::Header(number) => {
            plane.origin(input, number).map(|origin| &plane.routing.fields[origin].name)
        }
        _ => Some(&field.name),
    };
    name.map_or(Expr::zero(field.width), |name| {
        wire!("front", plane.topology.input_name(input.port), name)
    })
}

/// The input of a router's module on which the flits of a port arrive.
pub fn link_input(port: &str) -> String {
    name!(port, "link_i")
}

/// The inputs of a router's module on which the credits and the acknowledgements of a port come back.
pub fn back_inputs(port: &str) -> [String; 2] {
    [name!(port, "credit_i"), name!(port, "ack_i")]
}

/// The stem of the wires and the arbiter of some candidate VCs, at an output that has `vcs` VCs.
pub fn candidates(port: &str, vcs: u8, first_vc: u8) -> String {
    if vcs == 1 { port.into() } else { name!(port, numbered("vc", first_vc)) }
}

/// Whether a module is made for the network `name` alone, where a block is the same in all.
pub fn is_templated(module: &str, name: &str) -> bool {
    let is_generated = |rest: &str| {
        ["", "_address", "_address_map", "_fabric"].contains(&rest) || rest.starts_with("_router_")
    };
    module.strip_prefix(name).is_some_and(is_generated)
}
