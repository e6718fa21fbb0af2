//! Destination-tag routing: each stage of an indirect network reads its own field of the header.

use std::cell::RefCell;

use super::{Attachment, Staged, Topology, colouring};
use crate::{
    Direction, Port, index_width,
    rules::{Column, Constant, Guard, Operand, Route, Rule, VcClass, delivery_rules},
};

/// The field of an endpoint's rank at the router that it leaves by.
pub(crate) fn ranks(topology: &Topology) -> Column {
    let ranks = Vec::from_iter(topology.attachments.iter().map(|at| u32::from(at.exit.rank)));
    ("dest_local".into(), ranks.iter().max().map_or(1, |last| *last as usize + 1), ranks)
}

/// What a kind writes its rules with. A *link type* is the channels from one stage to another.
pub(crate) struct Tags<'a> {
    topology: &'a Topology,
    staged: &'a Staged,
    /// Each sender's destination in the permutation that the routes are to suit.
    permutation: Option<&'a [u32]>,
    pub columns: RefCell<Vec<Column>>,
    pub constants: RefCell<Vec<Constant>>,
    /// For the flits that come by a link type, or else from an endpoint.
    rules: Vec<(Option<usize>, Vec<Rule>)>,
}

impl<'a> Tags<'a> {
    pub fn write(
        topology: &'a Topology,
        staged: &'a Staged,
        permutation: Option<&'a [u32]>,
    ) -> Self {
        let (columns, constants) = Default::default();
        let mut tags =
            Tags { topology, staged, permutation, columns, constants, rules: Vec::new() };
        staged.steering.write(&mut tags);
        tags
    }

    /// The rules for flits that arrive in each direction, and last for those from endpoints.
    pub fn rules_by_input(&self) -> Vec<Vec<Rule>> {
        let link_types = Direction::all(self.topology.directions())
            .map(|way| Some(self.topology.link_type(way)));
        let of_input = |input| {
            let lists = self.rules.iter().filter(|(link_type, _)| *link_type == input);
            lists.flat_map(|(_, rules)| rules.clone()).collect()
        };
        link_types.chain([None]).map(of_input).collect()
    }

    pub fn for_each_endpoint(&self, value: impl Fn(u32) -> u32) -> Vec<u32> {
        (0..self.topology.attachments.len() as u32).map(value).collect()
    }

    /// A field of `count` values, given each endpoint's. One that the header already has is not added again.
    pub fn field(&self, name: String, count: u32, values: Vec<u32>) -> usize {
        let mut columns = self.columns.borrow_mut();
        let known = columns.iter().position(|(_, known_count, known_values)| {
            *known_count == count as usize && *known_values == values
        });
        known.unwrap_or_else(|| {
            columns.push((name, count as usize, values));
            columns.len() - 1
        })
    }

    /// A number to compare a field with, from a switch's place in its stage.
    pub fn constant(&self, name: String, field: usize, of_switch: impl Fn(u32) -> u32) -> Operand {
        let switches = self.staged.stages.iter().flat_map(|stage| 0..stage.len() as u32);
        let (width, mut constants) =
            (index_width(self.columns.borrow()[field].1), self.constants.borrow_mut());
        constants.push(Constant { name, width, values: switches.map(of_switch).collect() });
        Operand::Constant(constants.len() - 1)
    }

    fn first_direction(&self, link_type: usize) -> u8 {
        let mut all = Direction::all(self.topology.directions());
        all.find(|&direction| self.topology.link_type(direction) == link_type)
            .expect("the kind made the link type")
            .0
    }

    /// Sends the flits whose fields equal some operands to a port of a link type.
    pub fn rule(&self, link_type: usize, port: u32, equal: &[(usize, Operand)]) -> Rule {
        let port = Port::Link(Direction(self.first_direction(link_type) + port as u8));
        Rule {
            name: format!("go_{}", self.topology.output_name(port)),
            guards: equal.iter().map(|&(field, operand)| Guard::equal(field, operand)).collect(),
            route: Route { port, class: VcClass::Fixed(0) },
        }
    }

    /// The rules that hand a flit to its endpoint.
    pub fn delivery(&self) -> Vec<Rule> {
        let (name, count, values) = ranks(self.topology);
        delivery_rules(self.field(name, count as u32, values), count)
    }

    /// Gives the rules for the flits that come by a link type, or else from an endpoint.
    pub fn set(&mut self, link_type: Option<usize>, rules: Vec<Rule>) {
        self.rules.push((link_type, rules));
    }

    /// The same for a stage of a one-way network, whose outputs are the link type of its number.
    pub fn set_stage(&mut self, stage: usize, rules: Vec<Rule>) {
        self.set(stage.checked_sub(1), rules);
    }

    /// Has a stage send each endpoint's packets to a port.
    pub fn steer(&mut self, stage: usize, ports: Vec<u32>) {
        let count = ports.iter().max().map_or(1, |last| last + 1);
        let field = self.field(format!("tag{stage}"), count, ports);
        let rule = |port| self.rule(stage, port, &[(field, Operand::Literal(port))]);
        self.set_stage(stage, (0..count).map(rule).collect());
    }

    /// Steers a stage and all later ones, in which a destination lies behind the same port of every switch that leads to it.
    pub fn follow_from(&mut self, first: usize) {
        let (topology, last) = (self.topology, self.staged.stages.len() - 1);
        for stage in first..last {
            let port = |at: &Attachment| {
                let back = |router| topology.channel(topology.arrivals(router)[0]);
                let channel =
                    (stage + 1..last).fold(back(at.exit.router), |channel, _| back(channel.from));
                u32::from(channel.output.0 - self.first_direction(stage))
            };
            let ports =
                topology.attachments.iter().map(|at| if at.can_receive { port(at) } else { 0 });
            self.steer(stage, ports.collect());
        }
        self.set_stage(last, self.delivery());
    }

    /// Whether the routes are to suit a permutation.
    pub fn is_rearranged(&self) -> bool {
        self.permutation.is_some()
    }

    /// For each of `levels`, which of `arity` inner networks the packets for each endpoint take. The endpoints
    /// share their first switch in groups of `arity`, and so do the switches of each level. Without a
    /// permutation, the choices are the destination's digits.
    pub fn spread(&self, arity: u32, levels: usize) -> Vec<Vec<u32>> {
        let weights = (0..levels as u32).map(|level| arity.pow(level));
        let Some(permutation) = self.permutation else {
            return weights
                .map(|weight| self.for_each_endpoint(|to| to / weight % arity))
                .collect();
        };
        // By sender, the inner network that it has reached.
        let mut inner = vec![0; permutation.len()];
        let level = |weight: u32| {
            let switch = |from: u32, end: u32| end / weight / arity * weight + inner[from as usize];
            let edges = Vec::from_iter(
                (0..).zip(permutation).map(|(from, &to)| [switch(from, from), switch(from, to)]),
            );
            let colours = colouring::colour(&edges, edges.len() + weight as usize, arity as usize);
            let mut choices = vec![0; edges.len()];
            for ((inner, colour), &to) in inner.iter_mut().zip(colours).zip(permutation) {
                (*inner, choices[to as usize]) = (*inner * arity + colour, colour);
            }
            choices
        };
        weights.map(level).collect()
    }
}
