//! The names by which other tools find things in the generated hierarchy.

use std::collections::HashMap;

use flitwise_network::{
    ChannelId, Network, Plane, Port, RouterId,
    link::{LinkField, LinkFieldKind},
    plane::{Input, RouterVariant},
    topology::{Grid, Topology, Wrap},
};

use crate::verilog::{Expr, name, numbered, wire};

/// The module of each of a plane's router variants, such as `noc_router_interior`. Where several have
/// the same place, each also has the number of its first router. A lone one is `noc_router`.
pub fn router_modules(prefix: &str, plane: &Plane) -> Vec<String> {
    if plane.variants.len() == 1 {
        return vec![name!(prefix, "router")];
    }
    let places =
        Vec::from_iter(plane.variants.iter().map(|variant| place(&plane.topology, variant)));
    let mut uses = HashMap::<_, usize>::new();
    for place in &places {
        *uses.entry(place).or_default() += 1;
    }
    let module = |(variant, place): (&RouterVariant, &String)| match uses[place] {
        1 => name!(prefix, "router", place),
        _ => name!(prefix, "router", place, numbered("at", variant.routers[0])),
    };
    plane.variants.iter().zip(&places).map(module).collect()
}

/// Where a variant's routers all are, in a grid or among stages. Otherwise, its inputs and outputs.
fn place(topology: &Topology, variant: &RouterVariant) -> String {
    let of_router = |&router: &RouterId| match (topology.grid(), topology.staged()) {
        (Some(grid), _) => place_in_grid(topology, grid, router),
        (_, Some(staged)) => {
            let stage = staged.stages.iter().position(|routers| routers.contains(&router.0))?;
            Some(numbered(if staged.is_folded { "level" } else { "stage" }, stage))
        }
        _ => None,
    };
    let first = of_router(&variant.routers[0]);
    let common = first.filter(|first| {
        variant.routers.iter().all(|router| of_router(router).as_ref() == Some(first))
    });
    common.unwrap_or_else(|| {
        [variant.inputs.len(), variant.outputs.len()].map(|ports| ports.to_string()).join("x")
    })
}

/// `interior`, or the edges that a router is on, such as `south_west`.
fn place_in_grid(topology: &Topology, grid: &Grid, router: RouterId) -> Option<String> {
    let mut edges = Vec::new();
    for axis in grid.axes.iter().rev().filter(|axis| axis.wrap == Wrap::None) {
        match axis.coordinate(router) {
            0 => edges.push(axis.backward()),
            coordinate if coordinate == axis.side - 1 => edges.push(axis.forward),
            _ => {}
        }
    }
    let names =
        Vec::from_iter(edges.into_iter().map(|edge| topology.output_name(Port::Link(edge))));
    match names.len() {
        0 if grid.axes.iter().all(|axis| axis.side == 2) => Some("corner".into()),
        0 if grid.axes.iter().any(|axis| axis.side == 2) => Some("middle".into()),
        0 => Some("interior".into()),
        1..=3 => Some(names.join("_")),
        _ => None,
    }
}

/// Whether a module is that of a router variant of the network `name`.
pub fn is_router(module: &str, name: &str) -> bool {
    module.starts_with(&name!(name, "router"))
        && !module.ends_with("_route")
        && !module.ends_with("_allocator")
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
        ["", "_address", "_address_map", "_fabric", "_router"].contains(&rest)
            || rest.starts_with("_router_")
    };
    module.strip_prefix(name).is_some_and(is_generated)
}
