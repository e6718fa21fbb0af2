//! The names by which other tools find things in the generated hierarchy.

use flitwise_network::{ChannelId, LinkField, LinkFieldKind, Network, RouterId, shape::Input};

/// The module of the routers of one of [`Network::shapes`]: `noc_router_a`, and so on.
pub fn router_module(network: &Network, shape: usize) -> String {
    let mut letters = String::new();
    let mut rest = shape + 1;
    while rest > 0 {
        letters.insert(0, char::from(b'a' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    format!("{}_router_{letters}", network.name())
}

/// Whether the routers are in a module of their own, inside one that has the endpoints' stages.
pub fn has_shell(network: &Network) -> bool {
    network.has_edge() || network.payload().len() > 1
}

/// The module that holds the routers.
pub fn fabric(network: &Network) -> String {
    format!("{}{}", network.name(), if has_shell(network) { "_fabric" } else { "" })
}

/// A router's instance, from the top module down.
pub fn router_path(network: &Network, router: RouterId) -> String {
    let fabric = if has_shell(network) { ".fabric" } else { "" };
    format!("{}{fabric}.{}", network.name(), router_instance(router))
}

/// A router's instance in the module that holds the routers.
pub fn router_instance(router: RouterId) -> String {
    format!("router_{router}")
}

/// What follows `link_` and `credit_` in the names of a channel's wires in the top module.
pub fn link(network: &Network, channel: ChannelId) -> String {
    format!(
        "{}_{}",
        network.topology().channel(channel).from,
        network.topology().port_name(channel)
    )
}

/// What the crossbar takes from an input for a field of an output.
pub fn front(network: &Network, input: &Input, field: &LinkField) -> String {
    let name = match field.kind {
        LinkFieldKind::Header(own) => {
            network.origin(input, own).map(|own| &network.routing().fields[own].name)
        }
        _ => Some(&field.name),
    };
    let port = network.topology().input_name(input.port);
    name.map_or(format!("{}'d0", field.width), |name| format!("front_{port}_{name}"))
}

/// The input of a router's module on which the flits of a port arrive.
pub fn link_input(port: &str) -> String {
    format!("{port}_link_i")
}

/// The inputs of a router's module on which the credits and the answers of a port come back.
pub fn back_inputs(port: &str) -> [String; 2] {
    [format!("{port}_credit_i"), format!("{port}_answer_i")]
}

/// The stem of the wires and the arbiter of a pool of an output that has `vcs` VCs.
pub fn pool(port: &str, vcs: u8, first_vc: u8) -> String {
    if vcs == 1 { port.into() } else { format!("{port}_vc{first_vc}") }
}

/// Whether a module is made for the network `name` alone, where a block is the same in all.
pub fn is_templated(module: &str, name: &str) -> bool {
    let is_own = |rest: &str| {
        ["", "_address", "_address_map", "_fabric"].contains(&rest) || rest.starts_with("_router_")
    };
    module.strip_prefix(name).is_some_and(is_own)
}
