//! An output of a router: its column of the crossbar, and its link driver or its egress.

use flitwise_network::{
    Plane, Port, Vc,
    link::{LinkField, LinkFieldKind},
    plane::{Output, RouterVariant},
    router::Technology,
};

use super::turns;
use crate::{
    names,
    verilog::{Expr, Instance, Instances, Named, name, numbered, sizes, wire},
};

/// A part of an output's crossbar column.
pub struct Column {
    pub instance: Instance,
    pub offset: u32,
    pub width: u32,
    /// What it takes from each input.
    pub wires: Vec<Vec<Expr>>,
}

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
                    sizes![VCS = vcs, DEPTH = output.depth, WIDTH = width],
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

fn columns(
    plane: &Plane,
    variant: &RouterVariant,
    output: &Output,
    parts: &mut Instances,
) -> Vec<Column> {
    let mut fields = plane.output_fields(output.port);
    fields.retain(|field| !matches!(field.kind, LinkFieldKind::Last | LinkFieldKind::Valid));
    let mut column = |role: &str, legs: usize, fields: &[LinkField]| {
        let (name, inputs) =
            (name!(plane.topology.output_name(output.port), role), output.inputs.len());
        let width: u32 = fields.iter().map(|field| field.width).sum();
        let wires = |&input: &usize| {
            fields
                .iter()
                .map(|field| names::crossbar_input(plane, &variant.inputs[input], field))
                .collect()
        };
        Column {
            instance: match plane.technology.splits_columns {
                true => parts.block(
                    "crossbar_column",
                    name,
                    sizes![INPUTS = inputs, LEGS = legs, WIDTH = width],
                ),
                false => parts.block("mux_column", name, sizes![INPUTS = inputs, WIDTH = width]),
            },
            offset: fields[0].offset,
            width,
            wires: output.inputs.iter().map(wires).collect(),
        }
    };
    let is_payload =
        |field: &LinkField| matches!(field.kind, LinkFieldKind::Data | LinkFieldKind::Source);
    let (payload, header) = fields.split_at(fields.partition_point(is_payload));
    match legs(output, plane.technology) {
        legs if legs == 1 || header.is_empty() => vec![column("column", legs, &fields)],
        // The next router routes on the header, and has no time for an OR of legs.
        legs => vec![column("column", legs, payload), column("header_column", 1, header)],
    }
}

/// The registers that a column's payload is split into, where they save the most LUTs. With legs
/// everywhere there are more flip-flops with different resets than an ECP5 places well.
fn legs(output: &Output, technology: Technology) -> usize {
    match (output.port, output.inputs.len()) {
        _ if !technology.splits_columns => 1,
        (Port::Link(_), ..=3) => 1,
        (Port::Link(_), _) => 4,
        // The skid multiplexer has room for the OR of two legs in its LUT, and of five with one more.
        (Port::Local(..), 3) => 2,
        (Port::Local(..), inputs) => inputs.min(5),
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
