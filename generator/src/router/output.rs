//! An output of a router: its column of the crossbar, and its link driver or its egress.

use flitwise_network::{
    Plane, Vc,
    plane::{Output, RouterVariant},
};

use super::{
    crossbar::{Column, columns},
    turns, with_marks,
};
use crate::verilog::{Expr, Instance, Instances, Named, name, numbered, sizes, wire};

/// How the allocator learns that an output VC has room for a head.
pub enum Room {
    /// It needs none.
    Always,
    /// One credit is enough.
    Credit,
    /// A block counts the free slots.
    Counted(Instance),
}

pub struct OutputUnit {
    pub name: String,
    pub is_link: bool,
    pub vcs: u8,
    /// Of what passes the crossbar, and of the link.
    pub width: u32,
    pub link_width: u32,
    pub inputs: Vec<String>,
    pub columns: Vec<Column>,
    /// The link driver, or the egress.
    pub driver: Instance,
    /// The bits by which input VCs ask for it.
    pub requests: Vec<Expr>,
    pub request_bits: Vec<Named>,
    /// For each VC of a link, unless credits alone decide.
    pub rooms: Vec<Room>,
}

impl OutputUnit {
    pub fn new(
        plane: &Plane,
        variant: &RouterVariant,
        output: &Output,
        parts: &mut Instances,
    ) -> Self {
        let (name, is_link) =
            (plane.topology.output_name(output.port), output.port.direction().is_some());
        let input_name = |input: usize| plane.topology.input_name(variant.inputs[input].port);
        let columns = columns(plane, variant, output, parts);
        let (vcs, width) =
            (plane.policy.vcs(output.port), columns.iter().map(|column| column.width).sum::<u32>());
        let (mut requests, mut request_bits) = (Vec::new(), Vec::new());
        if plane.family.allocates_per_packet() {
            requests.push(wire!("to", name, "asked"));
        } else {
            for candidates in &output.candidates {
                for (turn, [bit, _]) in
                    candidates.turns.iter().zip(turns::bits(plane, variant, output, candidates))
                {
                    requests.push(wire!("from", input_name(turn.input), "request").bit(&bit));
                    request_bits.push(bit);
                }
            }
        }
        OutputUnit {
            driver: match is_link {
                true => parts.block(
                    "link_driver",
                    name!(name, "driver"),
                    with_marks(plane, sizes![VCS = vcs, DEPTH = output.depth, WIDTH = width]),
                ),
                false => parts.block("egress", name!(name, "egress"), sizes![WIDTH = width]),
            },
            requests,
            request_bits,
            rooms: if is_link { rooms(plane, output, &name, parts) } else { Vec::new() },
            link_width: plane.output_fields(output.port).iter().map(|field| field.width).sum(),
            inputs: output.inputs.iter().map(|&input| input_name(input)).collect(),
            name,
            is_link,
            vcs,
            width,
            columns,
        }
    }
}

fn rooms(plane: &Plane, output: &Output, port: &str, parts: &mut Instances) -> Vec<Room> {
    let is_per_packet = plane.family.allocates_per_packet();
    if !is_per_packet && plane.family.packet_room().is_none() {
        return Vec::new();
    }
    let room = |vc: Vc| match plane.room(output, vc) {
        0 => Room::Always,
        1 if is_per_packet => Room::Credit,
        need => Room::Counted(parts.block(
            "room_counter",
            name!(port, numbered("room", vc)),
            sizes![DEPTH = output.depth, NEED = need],
        )),
    };
    Vc::all(plane.vcs.into()).map(room).collect()
}
