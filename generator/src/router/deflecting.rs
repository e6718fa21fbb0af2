//! The module of a router that deflects: a stop on each axis, and no buffers.

use askama::Template;
use flitwise_network::{
    Direction, Plane, Port,
    link::LinkFieldKind,
    plane::{Input, RouterVariant},
};

use super::{Address, Common, Local, input::InputPort};
use crate::verilog::{Expr, Instance, Instances, any_of, filters, name, sizes, wire};

struct Ring {
    input: String,
    output: String,
    /// The parts of its flit that go on the link, and their bits.
    fields: Vec<Expr>,
    width: u32,
}

struct Stop {
    instance: Instance,
    rings: Vec<Ring>,
    /// For each ring, whether its flit is bound for a later axis, and whether the carried one is bound for it.
    leaves: Vec<Expr>,
    enters: Vec<Expr>,
}

impl Stop {
    fn valids(&self) -> Vec<Expr> {
        self.rings.iter().map(|ring| wire!("in", ring.input, "valid")).collect()
    }

    fn flits(&self) -> Vec<Expr> {
        self.rings.iter().map(|ring| wire!("flit", ring.input)).collect()
    }
}

/// A flit inside the router: its data and source, the header as its sender made it, and a bit for each output.
struct Layout<'a> {
    plane: &'a Plane,
    variant: &'a RouterVariant,
    sender: &'a InputPort,
    first_header: u32,
    width: u32,
}

impl Layout<'_> {
    fn output_bit(&self, direction: Direction) -> u32 {
        let place =
            self.variant.outputs.partition_point(|output| output.port < Port::Link(direction));
        self.first_header + self.sender.width + place as u32
    }

    /// The parts of the flit of one input.
    fn flit(&self, input: &Input, port: &InputPort) -> Vec<Expr> {
        let mut parts = vec![wire!("in", port.name, "data"), wire!("in", port.name, "source")];
        for field in &self.sender.fields {
            let is_there = port.fields.iter().any(|arrived| arrived.name == field.name);
            parts.push(if is_there {
                wire!("in", port.name, field.name)
            } else {
                Expr::zero(field.width)
            });
        }
        for output in &self.variant.outputs {
            let place = input.routes.iter().position(|route| route.port == output.port);
            parts.push(
                place.map_or(Expr::low(), |place| wire!("in", port.name, "route").bit(place)),
            );
        }
        parts
    }

    /// The `place`-th ring of an axis.
    fn ring(&self, axis: usize, place: u32, (from, to): (Direction, Direction)) -> Ring {
        let part = |offset: u32, bits: u32| {
            wire!("flits", axis).slice(place * self.width + offset, bits as usize)
        };
        let (link, mut fields) = (self.plane.link_type(to), vec![part(0, self.first_header)]);
        for field in
            link.fields.iter().filter(|field| matches!(field.kind, LinkFieldKind::Header(_)))
        {
            let sent = self.sender.fields.iter().find(|sent| sent.name == field.name);
            fields.extend(sent.map(|sent| part(self.first_header + sent.offset, sent.width)));
        }
        Ring {
            input: self.plane.topology.input_name(Port::Link(from)),
            output: self.plane.topology.output_name(Port::Link(to)),
            fields,
            width: link.width() - 1,
        }
    }

    fn stop(
        &self,
        axis: usize,
        ways: &[(Direction, Direction)],
        is_last: bool,
        parts: &mut Instances,
    ) -> Stop {
        let rings =
            Vec::from_iter((0..).zip(ways).map(|(place, &way)| self.ring(axis, place, way)));
        let mut enters = Vec::from_iter(
            ways.iter().map(|&(_, to)| wire!("carried", axis).bit(self.output_bit(to))),
        );
        let leaves = if is_last {
            // A flit for this router is put on a ring too, and stays there if the endpoint has no room.
            enters[0] = any_of([enters[0].clone(), wire!("carried", axis).bit(self.width - 1)]);
            vec![Expr::zero(ways.len() as u32)]
        } else {
            let stays = |ring: &Ring| {
                wire!("flit", ring.input).slice(self.output_bit(ways[0].1), ways.len()).after("|")
            };
            rings.iter().map(|ring| stays(ring).grouped().after("!")).collect()
        };
        let instance = parts.block(
            "ring_stop",
            name!("stop", axis),
            sizes![RINGS = ways.len(), WIDTH = self.width],
        );
        Stop { instance, rings, leaves, enters }
    }
}

#[derive(Template)]
#[template(path = "router/deflecting.v")]
pub struct Deflecting<'a> {
    common: Common<'a>,
    /// The endpoint's port.
    local: String,
    /// The bits of a flit inside the router, and of what its receiver gets; and each input's parts of one.
    width: u32,
    beat_width: u32,
    flits: Vec<Vec<Expr>>,
    discard: Instance,
    stops: Vec<Stop>,
    ring_exit: Instance,
    /// Each output to a link, with the bits of that.
    link_outputs: Vec<(String, u32)>,
}

impl<'a> Deflecting<'a> {
    pub fn new(
        plane: &'a Plane,
        variant: &RouterVariant,
        module: &'a str,
        address: &Address,
        parts: &mut Instances,
    ) -> Self {
        let common = Common::new(plane, variant, module, address, parts);
        let sender = &common.inputs[common.inputs.len() - 1];
        let beat_width = plane.flit.data_width() + plane.flit.source_width;
        let width = beat_width + sender.width + variant.outputs.len() as u32;
        let layout = Layout { plane, variant, sender, first_header: beat_width, width };
        let axes = plane.rings(variant.routers[0]);
        let link_output = |direction| {
            (plane.topology.output_name(Port::Link(direction)), plane.link_type(direction).width())
        };
        let last_rings = axes[axes.len() - 1].len();
        Deflecting {
            local: sender.name.clone(),
            width,
            beat_width,
            flits: variant
                .inputs
                .iter()
                .zip(&common.inputs)
                .map(|(input, port)| layout.flit(input, port))
                .collect(),
            discard: parts.block("discard", name!(sender.name, "discard"), Vec::new()),
            stops: axes
                .iter()
                .enumerate()
                .map(|(axis, ways)| layout.stop(axis, ways, axis + 1 == axes.len(), parts))
                .collect(),
            ring_exit: parts.block(
                "ring_exit",
                name!(sender.name, "exit"),
                sizes![RINGS = last_rings, WIDTH = beat_width],
            ),
            link_outputs: variant
                .outputs
                .iter()
                .filter_map(|output| output.port.direction())
                .map(link_output)
                .collect(),
            common,
        }
    }

    /// The same bits of each flit that leaves the last stop.
    fn of_last_rings(&self, offset: u32, bits: u32) -> Vec<Expr> {
        let last = self.stops.len() - 1;
        let part =
            |ring: u32| wire!("flits", last).slice(ring * self.width + offset, bits as usize);
        (0..self.stops[last].rings.len() as u32).map(part).collect()
    }

    fn valids(&self) -> Vec<Expr> {
        self.stops
            .iter()
            .flat_map(|stop| &stop.rings)
            .map(|ring| wire!(ring.output, "valid_q"))
            .collect()
    }
}
