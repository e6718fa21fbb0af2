//! The columns of a router's crossbar, in the blocks that suit its technology.

use flitwise_network::{
    Plane, Port,
    link::{LinkField, LinkFieldKind},
    plane::{Input, Output, RouterVariant},
    router::Crossbar,
};

use crate::{
    names,
    verilog::{Expr, Instance, Instances, concat, name, sizes, wire},
};

/// A part of an output's crossbar column.
pub struct Column {
    pub instance: Instance,
    /// Whether it reads its inputs a cycle late, and so has no register to hold.
    pub is_late: bool,
    pub offset: u32,
    pub width: u32,
    pub select: Expr,
    /// What it takes for each bit of that.
    pub wires: Vec<Vec<Expr>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    Multiplexer,
    /// So many registers, which are joined by an OR.
    Legs(usize),
    Late,
    Quad,
}

impl Block {
    fn of_payload(output: &Output, crossbar: Crossbar) -> Self {
        match (crossbar, output.port, output.inputs.len()) {
            (Crossbar::Multiplexers, ..) => Block::Multiplexer,
            (Crossbar::InputRegisters, Port::Link(_), _) => Block::Late,
            // A receiver that stalls holds its column, which therefore cannot share registers.
            (Crossbar::InputRegisters, Port::Local(..), _) => Block::Quad,
            (Crossbar::Crosspoints, Port::Link(_), ..=3) => Block::Legs(1),
            (Crossbar::Crosspoints, Port::Link(_), _) => Block::Legs(4),
            // The skid multiplexer has room for the OR of two legs in its LUT, and of five with one more.
            (Crossbar::Crosspoints, Port::Local(..), 3) => Block::Legs(2),
            (Crossbar::Crosspoints, Port::Local(..), inputs) => Block::Legs(inputs.min(5)),
        }
    }
}

/// Whether the crossbar reads an endpoint's beats straight from the two registers of a late ingress.
pub fn reads_ingress(plane: &Plane, input: &Input) -> bool {
    let repeats_flits = plane.family.multicasts() || plane.family.drops();
    plane.technology.crossbar == Crossbar::InputRegisters
        && input.buffer.is_none()
        && !repeats_flits
}

/// Whether an input needs a register for late columns to read.
pub fn has_input_register(plane: &Plane, input: &Input) -> bool {
    plane.technology.crossbar == Crossbar::InputRegisters
        && !reads_ingress(plane, input)
        && input.routes.iter().any(|route| route.port.direction().is_some())
}

pub fn columns(
    plane: &Plane,
    variant: &RouterVariant,
    output: &Output,
    parts: &mut Instances,
) -> Vec<Column> {
    let mut fields = plane.output_fields(output.port);
    fields.retain(|field| !field.kind.is_control());
    let is_payload =
        |field: &LinkField| matches!(field.kind, LinkFieldKind::Data | LinkFieldKind::Source);
    let (payload, header) = fields.split_at(fields.partition_point(is_payload));
    let mut column =
        |role, block, fields| Column::new(plane, variant, output, (role, block), fields, parts);
    match Block::of_payload(output, plane.technology.crossbar) {
        // The next router routes on the header, and has no time for logic behind the register.
        Block::Late if !header.is_empty() => {
            vec![
                column("column", Block::Late, payload),
                column("header_column", Block::Multiplexer, header),
            ]
        }
        block @ Block::Legs(2..) if !header.is_empty() => {
            vec![column("column", block, payload), column("header_column", Block::Legs(1), header)]
        }
        block => vec![column("column", block, &fields)],
    }
}

impl Column {
    fn new(
        plane: &Plane,
        variant: &RouterVariant,
        output: &Output,
        (role, block): (&str, Block),
        fields: &[LinkField],
        parts: &mut Instances,
    ) -> Self {
        let port = plane.topology.output_name(output.port);
        let (mut select, inputs) = (
            wire!("to", port, "select"),
            output.inputs.iter().map(|&input| &variant.inputs[input]),
        );
        let front = |input| {
            Vec::from_iter(fields.iter().map(|field| names::crossbar_input(plane, input, field)))
        };
        let mut wires = Vec::from_iter(inputs.clone().map(front));
        if block == Block::Late {
            wires = inputs.map(|input| late_payload(plane, input)).collect();
        } else if block == Block::Quad
            && let Some(sender) = lone_sender(plane, variant, output)
        {
            // Its two registers are inputs of their own, which spares the multiplexer that joins them.
            // They come first, where there is most time.
            let (last, source) = (wires.len() - 1, wire!("front", sender, "source"));
            let (is_chosen, is_new) = (select.clone().bit(last), wire!(sender, "is_new"));
            let own = [is_chosen.clone().and(is_new.clone()), is_chosen.and(is_new.after("!"))];
            select = concat(own.into_iter().chain((last > 0).then(|| select.slice(0usize, last))));
            wires.truncate(last);
            wires.splice(
                0..0,
                ["offered", "late"].map(|stage| vec![wire!(stage, sender, "data"), source.clone()]),
            );
        }
        let width: u32 = fields.iter().map(|field| field.width).sum();
        let (name, sizes) = (name!(port, role), sizes![INPUTS = wires.len(), WIDTH = width]);
        let instance = match block {
            Block::Multiplexer => parts.block("mux_column", name, sizes),
            Block::Late => parts.block("late_column", name, sizes),
            Block::Quad => parts.block("quad_column", name, sizes),
            Block::Legs(legs) => parts.block(
                "crossbar_column",
                name,
                sizes![INPUTS = wires.len(), LEGS = legs, WIDTH = width],
            ),
        };
        Column {
            instance,
            is_late: block == Block::Late,
            offset: fields[0].offset,
            width,
            select,
            wires,
        }
    }
}

/// The payload that was an input's front in the last cycle. An endpoint's number never changes.
fn late_payload(plane: &Plane, input: &Input) -> Vec<Expr> {
    let port = plane.topology.input_name(input.port);
    let source = if input.buffer.is_some() { "late" } else { "front" };
    vec![wire!("late", port, "data"), wire!(source, port, "source")]
}

/// The name of the last input of a receiver's column, if that is a late ingress that feeds no other receiver.
fn lone_sender(plane: &Plane, variant: &RouterVariant, output: &Output) -> Option<String> {
    let last = *output.inputs.last()?;
    let receivers = variant
        .outputs
        .iter()
        .filter(|other| other.port.direction().is_none() && other.inputs.contains(&last));
    (reads_ingress(plane, &variant.inputs[last]) && receivers.count() == 1)
        .then(|| plane.topology.input_name(variant.inputs[last].port))
}
