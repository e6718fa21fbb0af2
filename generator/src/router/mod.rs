//! The module of a router variant: input buffers, route unit, allocator, crossbar and outputs.

mod address;
mod admission;
mod allocator;
mod crossbar;
mod deflecting;
mod input;
mod output;
mod ports;
mod route_unit;
mod ties;
mod turns;

use askama::Template;
use flitwise_network::{Plane, plane::RouterVariant, router::Forwarding};

pub use self::route_unit::{Signal, tied};
pub(crate) use self::{
    address::Address, allocator::Allocator, deflecting::Deflecting, ports::central_wires,
    route_unit::RouteUnit, ties::all as ties,
};
use self::{
    input::{InputPort, InputUnit},
    output::{OutputUnit, Room},
    ports::Joined,
};
use crate::verilog::{Expr, Instance, Instances, Parameter, concat, filters, name, sizes, wire};

/// The sizes of a block that passes tails on, whose `last` has a second bit where they have marks.
fn with_marks(plane: &Plane, mut sizes: Vec<Parameter>) -> Vec<Parameter> {
    if plane.family.has_marks() {
        sizes.extend(sizes![TAIL_BITS = 2u8]);
    }
    sizes
}

/// An endpoint's port on a router.
struct Local {
    name: String,
    sends: bool,
    receives: bool,
}

/// What the modules of all families have: ports, inputs and a route unit.
struct Common<'a> {
    plane: &'a Plane,
    module: &'a str,
    /// The inputs that are tied to constants, and those of them that the route unit reads.
    constants: Vec<Signal>,
    routed_by: Vec<Signal>,
    /// The ports that its mechanisms add.
    more_ports: Vec<Joined>,
    inputs: Vec<InputPort>,
    locals: Vec<Local>,
    /// The bits of a sender's path, where it has one.
    path_width: Option<u32>,
    is_restricted: bool,
    route_unit: Instance,
}

impl<'a> Common<'a> {
    fn new(
        plane: &'a Plane,
        variant: &RouterVariant,
        module: &'a str,
        address: &Address,
        parts: &mut Instances,
    ) -> Self {
        let routed_by = tied(plane, variant);
        let ties = ties(plane, variant, variant.routers[0])
            .into_iter()
            .map(|tie| Signal { name: tie.name, width: tie.width });
        let local = |(port, sends, receives)| Local {
            name: plane.topology.output_name(port),
            sends,
            receives,
        };
        Common {
            plane,
            module,
            constants: routed_by.iter().cloned().chain(ties).collect(),
            routed_by,
            more_ports: ports::of_router(plane, variant),
            inputs: variant
                .inputs
                .iter()
                .map(|input| InputPort::new(plane, input, address, parts))
                .collect(),
            locals: variant.local_ports().map(local).collect(),
            path_width: address.path_width(),
            is_restricted: plane.is_restricted(),
            route_unit: parts.generated(name!(module, "route"), "route_unit".into()),
        }
    }

    /// Whether a sender's `tdest` leads anywhere.
    fn known(&self, port: &str) -> Expr {
        let is_endpoint = wire!(port, "tdest_known");
        if self.is_restricted { is_endpoint.and(wire!(port, "allowed_i")) } else { is_endpoint }
    }
}

#[derive(Template)]
#[template(path = "router/router.v")]
pub(crate) struct Router<'a> {
    common: Common<'a>,
    /// Whether the address depends on the sender.
    reads_sender: bool,
    input_units: Vec<InputUnit>,
    allocator: Instance,
    /// The ports that its mechanisms add to the allocator.
    allocator_ports: Vec<Joined>,
    outputs: Vec<OutputUnit>,
}

impl<'a> Router<'a> {
    pub fn new(
        plane: &'a Plane,
        variant: &RouterVariant,
        module: &'a str,
        address: &Address,
        parts: &mut Instances,
    ) -> Self {
        let common = Common::new(plane, variant, module, address, parts);
        let inputs = variant.inputs.iter().zip(&common.inputs);
        Router {
            reads_sender: address.reads_sender,
            input_units: inputs
                .map(|(input, port)| InputUnit::new(plane, input, port, parts))
                .collect(),
            allocator: parts.generated(name!(module, "allocator"), "allocator".into()),
            allocator_ports: ports::of_allocator(plane, variant),
            outputs: variant
                .outputs
                .iter()
                .map(|output| OutputUnit::new(plane, variant, output, parts))
                .collect(),
            common,
        }
    }

    fn kind(&self) -> &'static str {
        match self.common.plane.family.forwarding() {
            _ if self.common.plane.family.sets_up_circuits() => "circuit",
            Forwarding::Wormhole => "wormhole",
            Forwarding::CutThrough => "cut-through",
            Forwarding::StoreAndForward => "store-and-forward",
        }
    }

    /// A wire that tells of tails, and above it their marks, where they have any.
    fn tail_wires(&self, stage: &str, port: &str, last: &str) -> Expr {
        let last = wire!(stage, port, last);
        match self.common.plane.family.has_marks() {
            true => concat([last, wire!(stage, port, "mark")]),
            false => last,
        }
    }

    /// Whether the allocator is told of room for a packet, in place of credits.
    fn credits_packets(&self) -> bool {
        let family = self.common.plane.family;
        family.packet_room().is_some() && !family.allocates_per_packet()
    }
}
