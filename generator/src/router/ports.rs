//! The ports that only some mechanisms give a router and its allocator.

use askama::Template;
use flitwise_network::{Plane, plane::RouterVariant};

use crate::verilog::{filters, name};

/// A port of a module, with what its parent joins to it. It prints as its declaration.
#[derive(Template)]
#[template(
    source = r#"<% if name.ends_with("_i") %>input <% else %>output<% endif %> wire <$ width|bits $> <$ name $>"#,
    ext = "v"
)]
pub struct Joined {
    pub name: String,
    width: u32,
    pub wire: String,
}

impl Joined {
    /// One that its parent has too.
    fn passed(name: String, width: u32) -> Self {
        Joined { name: name.clone(), width, wire: name }
    }
}

/// The wires between each router and the one block that all share, each with whether the router drives it.
pub fn central_wires(plane: &Plane) -> &'static [(&'static str, bool)] {
    if plane.family.deflects() {
        &[("busy", true), ("hold", false)]
    } else if plane.family.recovery().is_some() {
        &[("alarm", true), ("done", true), ("permit", false)]
    } else {
        &[]
    }
}

fn central_ports(plane: &Plane) -> Vec<Joined> {
    let port = |&(wire, is_output): &(&str, bool)| {
        Joined::passed(name!(wire, if is_output { "o" } else { "i" }), 1)
    };
    central_wires(plane).iter().map(port).collect()
}

pub fn of_router(plane: &Plane, variant: &RouterVariant) -> Vec<Joined> {
    let (topology, acks) = (&plane.topology, u32::from(plane.vcs) * plane.family.ack_bits());
    let mut ports = central_ports(plane);
    for input in variant.inputs.iter().filter(|input| input.port.direction().is_some()) {
        ports.push(Joined::passed(name!(topology.input_name(input.port), "ack_o"), acks));
    }
    for output in variant.outputs.iter().filter(|output| output.port.direction().is_some()) {
        ports.push(Joined::passed(name!(topology.output_name(output.port), "ack_i"), acks));
    }
    ports.retain(|port| port.width > 0);
    ports
}

pub fn of_allocator(plane: &Plane, variant: &RouterVariant) -> Vec<Joined> {
    if !plane.family.allocates_per_packet() {
        return Vec::new();
    }
    let mut ports = central_ports(plane);
    let mut add = |name, width, wire| ports.push(Joined { name, width, wire });
    let (vcs, ack, drops) =
        (u32::from(plane.vcs), plane.family.ack_bits(), u32::from(plane.family.drops()));
    for input in &variant.inputs {
        let port = plane.topology.input_name(input.port);
        if input.port.direction().is_none() {
            add(name!("from", port, "ack_o"), ack, name!("from", port, "ack"));
            continue;
        }
        add(name!("from", port, "ack_o"), vcs * ack, name!(port, "ack_o"));
        add(name!("from", port, "valid_i"), vcs * drops, name!("in", port, "valid"));
        add(name!("from", port, "waits_i"), drops, name!("in", port, "waits"));
    }
    for output in variant.outputs.iter().filter(|output| output.port.direction().is_some()) {
        let port = plane.topology.output_name(output.port);
        add(name!("to", port, "room_i"), vcs, name!("to", port, "room"));
        add(name!("to", port, "ack_i"), vcs * ack, name!(port, "ack_i"));
        add(name!("to", port, "asked_o"), plane.counter_bits.min(1), name!("to", port, "asked"));
    }
    ports.retain(|port| port.width > 0);
    ports
}
