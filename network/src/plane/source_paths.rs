//! Source routing: the sender looks the whole path up, and the header carries it.
//!
//! A path is a step for each router, which is the number of one of its input's routes. The first router reads
//! `first_step`. Each later one reads `step0`, and passes the rest on, one place lower.

use std::ops::Range;

use super::{Decision, Fields, Input, Plane, RouterVariant};
use crate::{
    ConfigError, Direction, EndpointId, Port, RouterId, StreamId,
    config::{
        Resolver,
        keys::{self, MAX_PATH_BITS},
    },
    index_width,
    routing::{Field, Guard, Operand, Routing, Survey},
    topology::Topology,
};

/// The header of a network with source routing.
#[derive(Clone, Debug)]
pub struct Paths {
    /// The steps among [`Routing::fields`], in order.
    pub fields: Range<usize>,
    /// Their bits.
    pub width: u32,
}

impl Paths {
    /// Adds the steps to the header, and has the variants decide by them. Also gives the fields of each direction's links.
    pub(crate) fn new(
        topology: &Topology,
        survey: &Survey,
        routing: &mut Routing,
        variants: &mut [RouterVariant],
        resolver: &Resolver,
    ) -> Result<(Self, Vec<Fields>), ConfigError> {
        let [first_width, step_width] = [false, true].map(|of_links| {
            let inputs = variants.iter().flat_map(|variant| &variant.inputs);
            let inputs = inputs.filter(|input| input.port.direction().is_some() == of_links);
            index_width(inputs.map(|input| input.routes.len()).max().unwrap_or(1))
        });
        let (first, steps) = (routing.fields.len(), survey.lengths.longest_route);
        let width = first_width + steps * step_width;
        resolver.within(keys::ALGORITHM, Some(width), MAX_PATH_BITS[0], "bits in a path")?;
        let endpoints = topology.attachments.len() as u32;
        let in_all = [
            endpoints * u32::from(topology.classes),
            endpoints.next_power_of_two(),
            width.next_power_of_two(),
        ];
        let in_all = in_all.into_iter().try_fold(1, u32::checked_mul);
        resolver.within(
            keys::ALGORITHM,
            in_all,
            MAX_PATH_BITS[1],
            "bits in the paths of all senders",
        )?;
        routing.fields.push(Field::of_path("first_step".into(), first_width));
        routing
            .fields
            .extend((0..steps).map(|step| Field::of_path(format!("step{step}"), step_width)));

        let directions = Direction::all(topology.directions());
        let of_bundle = |direction: Direction| {
            let alike = directions
                .clone()
                .filter(|&other| topology.link_type(other) == topology.link_type(direction));
            let ahead = alike.map(|other| survey.ahead[other.index()]).max().unwrap_or(0);
            Fields::from_iter(first + 1..first + 1 + ahead as usize)
        };
        let carried = Vec::from_iter(directions.clone().map(of_bundle));
        for input in variants.iter_mut().flat_map(|variant| &mut variant.inputs) {
            decide_by_step(input, first, &carried, topology);
        }
        Ok((Paths { fields: first..routing.fields.len(), width }, carried))
    }
}

fn decide_by_step(input: &mut Input, first: usize, carried: &[Fields], topology: &Topology) {
    let arrived = input.port.direction().map(|direction| &carried[direction.index()]);
    let (shift, routes) = (usize::from(arrived.is_some()), input.routes.len());
    let decision = |route: usize| {
        let guard = Guard::equal(first + shift, Operand::Literal(route as u32));
        let name = format!("route{route}_{}", topology.output_name(input.routes[route].port));
        Decision { name, guards: Vec::from_iter((route + 1 < routes).then_some(guard)), route }
    };
    input.decisions = (0..routes).map(decision).collect();
    input.tested = Fields::from_iter((routes > 1).then_some(first + shift));
    let onward = input.routes.iter().filter_map(|route| route.port.direction());
    let needed =
        onward.flat_map(|direction| &carried[direction.index()]).map(|field| field + shift);
    input.kept =
        needed.filter(|field| arrived.is_none_or(|fields| fields.contains(field))).collect();
}

impl Plane {
    /// The steps of a packet from a router's input on. Zeros follow the last.
    fn steps(&self, start: (RouterId, Port), to: EndpointId) -> impl Iterator<Item = u32> {
        let mut place = Some(start);
        std::iter::repeat_with(move || {
            let Some((router, port)) = place else { return 0 };
            let route = self.routing.route(router, port, self.routing.addresses[to.index()]);
            place = self.topology.behind(router, route.port).map(|(_, next, input)| (next, input));
            let inputs = &self.variant_of(router).expect("packets visit it").inputs;
            let input = &inputs[inputs.partition_point(|input| input.port < port)];
            input.routes.partition_point(|other| *other < route) as u32
        })
    }

    /// Those that a sender writes, for an endpoint that it can reach.
    pub fn steps_from(&self, sender: StreamId, to: EndpointId) -> impl Iterator<Item = u32> {
        self.steps(self.topology.port_of(sender), to)
    }

    /// A field of the header of a flit for an endpoint, as it arrives at a router by a link.
    #[inline]
    pub fn header(&self, field: usize, arrival: (RouterId, Port), to: EndpointId) -> u32 {
        match &self.paths {
            Some(paths) => self.steps(arrival, to).nth(field - paths.fields.start - 1).unwrap_or(0),
            None => self.routing.fields[field].of(self.routing.addresses[to.index()]),
        }
    }

    /// The field of an input's flit that leaves on a link as `field`. None leaves as zero.
    pub fn origin(&self, input: &Input, field: usize) -> Option<usize> {
        let is_shifted = self.paths.is_some() && input.port.direction().is_some();
        Some(field + usize::from(is_shifted)).filter(|field| input.kept.contains(field))
    }
}
