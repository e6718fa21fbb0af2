//! A shape's module where routers deflect: a stop on each axis, and no buffers.

use askama::Template;
use flitwise_network::{
    Direction, LinkFieldKind, Network, Port,
    shape::{Input, Shape},
};

use crate::{
    filters,
    router::{Router, RouterInput},
};

struct Ring {
    input: String,
    output: String,
    /// The parts of its flit that go on the link, and their bits.
    fields: Vec<String>,
    width: u32,
}

struct Stop {
    rings: Vec<Ring>,
    /// For each ring, whether its flit is bound for a later axis, and whether the carried one is bound for it.
    leaves: Vec<String>,
    enters: Vec<String>,
}

impl Stop {
    fn valids(&self) -> Vec<String> {
        self.rings.iter().map(|ring| format!("in_{}_valid", ring.input)).collect()
    }

    fn flits(&self) -> Vec<String> {
        self.rings.iter().map(|ring| format!("flit_{}", ring.input)).collect()
    }
}

#[derive(Template)]
#[template(path = "deflecting.v")]
pub struct Deflecting<'a> {
    router: Router<'a>,
    /// The endpoint's port.
    local: String,
    /// The bits of a flit inside the router, and each input's parts of one.
    width: u32,
    flits: Vec<Vec<String>>,
    stops: Vec<Stop>,
}

impl<'a> Deflecting<'a> {
    pub fn new(network: &'a Network, shape: &Shape, router: Router<'a>) -> Self {
        let (topology, sender) = (network.topology(), &router.inputs[router.inputs.len() - 1]);
        let first_header = router.data_width + router.id_width;
        let first_exit = first_header + sender.width;
        let width = first_exit + shape.outputs.len() as u32;
        let exit = |way: Direction| {
            first_exit as usize + shape.outputs.partition_point(|own| own.port < Port::Link(way))
        };
        let flit = |(input, named): (&Input, &RouterInput)| {
            let wire = |name: &str| format!("in_{}_{name}", named.name);
            let header = sender.fields.iter().map(|field| {
                let is_there = named.fields.iter().any(|own| own.name == field.name);
                if is_there { wire(&field.name) } else { format!("{}'d0", field.width) }
            });
            let exits = shape.outputs.iter().map(|output| {
                let place = input.exits.iter().position(|own| own.port == output.port);
                place.map_or("1'b0".into(), |place| wire(&format!("exit[{place}]")))
            });
            Vec::from_iter([wire("data"), wire("source")].into_iter().chain(header).chain(exits))
        };
        let axes = network.rings(shape.routers[0]);
        let stop = |(k, rings): (usize, &Vec<(Direction, Direction)>)| {
            let ring = |(place, &(from, to)): (usize, &(Direction, Direction))| {
                let part =
                    |offset, bits| format!("flits_{k}[{}+:{bits}]", place as u32 * width + offset);
                let header = network.link_fields(to).into_iter().filter_map(|field| {
                    let is_header = matches!(field.kind, LinkFieldKind::Header(_));
                    let own =
                        sender.fields.iter().find(|own| is_header && own.name == field.name)?;
                    Some(part(first_header + own.offset, own.width))
                });
                Ring {
                    input: topology.input_name(Port::Link(from)),
                    output: topology.output_name(Port::Link(to)),
                    fields: [part(0, first_header)].into_iter().chain(header).collect(),
                    width: network.link_width(to) - 1,
                }
            };
            let own = Vec::from_iter(rings.iter().enumerate().map(ring));
            let mut enters =
                Vec::from_iter(rings.iter().map(|own| format!("carried_{k}[{}]", exit(own.1))));
            let first = exit(rings[0].1);
            let leaves = |ring: &Ring| format!("!(|flit_{}[{first}+:{}])", ring.input, rings.len());
            if k + 1 < axes.len() {
                return Stop { leaves: own.iter().map(leaves).collect(), enters, rings: own };
            }
            // A flit for this router is put on a ring too, and stays there if the endpoint has no room.
            enters[0] += &format!(" || carried_{k}[{}]", width - 1);
            Stop { leaves: vec![format!("{}'d0", rings.len())], enters, rings: own }
        };
        Deflecting {
            local: sender.name.clone(),
            width,
            flits: shape.inputs.iter().zip(&router.inputs).map(flit).collect(),
            stops: axes.iter().enumerate().map(stop).collect(),
            router,
        }
    }

    fn beat_width(&self) -> u32 {
        self.router.data_width + self.router.id_width
    }

    /// The same bits of each flit that leaves the last stop.
    fn of_last_rings(&self, offset: u32, bits: u32) -> Vec<String> {
        let last = self.stops.len() - 1;
        let part = |ring: u32| format!("flits_{last}[{}+:{bits}]", ring * self.width + offset);
        (0..self.stops[last].rings.len() as u32).map(part).collect()
    }

    fn valids(&self) -> Vec<String> {
        let rings = self.stops.iter().flat_map(|stop| &stop.rings);
        rings.map(|ring| format!("{}_valid_q", ring.output)).collect()
    }
}
