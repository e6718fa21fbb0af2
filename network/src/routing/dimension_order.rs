//! Dimension-order routing on a grid (XY, XYZ, e-cube), with datelines on the rings that need one.

use super::{
    Comparison,
    Comparison::{Greater, Less, Unequal},
    Constant, Guard, Operand, Route, Routing, Rule, VcClass, delivery_rules, ranks,
};
use crate::{
    ConfigError, Direction, Port, RouterId,
    config::{Resolver, keys},
    index_width,
    routing::VcChoice,
    topology::{Axis, Grid, Topology, Wrap},
};

/// Reads `routing.dimension_order`, and gives the axes in that order.
pub(crate) fn read_order(
    grid: &Grid,
    vc_choice: VcChoice,
    resolver: &mut Resolver,
) -> Result<Vec<Axis>, ConfigError> {
    let dimensions = grid.sides.len();
    let lowest_first = Vec::from_iter(0..dimensions as u32);
    let order = resolver.numbers(keys::DIMENSION_ORDER, Some(lowest_first.clone()))?;
    let mut sorted = order.clone();
    sorted.sort_unstable();
    if sorted != lowest_first {
        let cause = format!(
            "`routing.dimension_order` must name each of the {dimensions} dimensions once, \
             counting from 0"
        );
        return Err(resolver.config.error(keys::DIMENSION_ORDER, &cause, None));
    }
    let mut axes = grid.axes.clone();
    axes.sort_by_cached_key(|axis| order.iter().position(|&d| d as usize == axis.dimension));
    // Under traffic that mirrors the axes, a packet that ties in both then stays with the packets
    // that it came with, and does not cross those that came the other way.
    for axis in axes.iter_mut().skip(1).step_by(2) {
        axis.swaps_ties = vc_choice == VcChoice::Any;
    }
    Ok(axes)
}

/// The rules that correct `axes` in order. An axis has a dateline when one of its directions
/// is in `cyclic`.
pub(crate) fn routing(topology: &Topology, axes: &[Axis], cyclic: &[Direction]) -> Routing {
    let column = |axis: &Axis| {
        let coordinates = topology.attachments.iter().map(|at| axis.coordinate(at.exit.router));
        (format!("dest_{}", axis.name), axis.side as usize, coordinates.collect())
    };
    let columns = Vec::from_iter(axes.iter().map(column).chain([ranks(topology)]));
    let mut routing = Routing::new(topology, &columns);
    // Built from the last step back, since each list ends with the rules of the later axes.
    let mut rest = delivery_rules(axes.len(), columns[axes.len()].1);
    for (field, axis) in axes.iter().enumerate().rev() {
        let has_dateline = directions(axis).any(|direction| cyclic.contains(&direction));
        let mut writer = AxisRules::new(topology, axis, field, &mut routing);
        let here = writer.here();
        let entering = writer.entering(here, has_dateline);
        for direction in directions(axis) {
            let mut rules = match axis.wrap {
                _ if axis.side == 2 => Vec::new(),
                Wrap::OneWay => entering.clone(),
                _ => vec![writer.rule("go", Unequal, here, direction, VcClass::Kept)],
            };
            rules.extend_from_slice(&rest);
            writer.routing.rules[direction.index()] = rules;
            writer.routing.classes[direction.index()] = 1 + u8::from(has_dateline);
        }
        rest.splice(0..0, entering);
    }
    routing.rules[topology.directions()] = rest;
    routing
}

pub(crate) fn directions(axis: &Axis) -> impl Iterator<Item = Direction> {
    [axis.forward, axis.backward()].into_iter().take(if axis.wrap == Wrap::OneWay { 1 } else { 2 })
}

/// Writes the rules and constants of one axis.
pub(super) struct AxisRules<'a> {
    topology: &'a Topology,
    pub axis: &'a Axis,
    field: usize,
    pub routing: &'a mut Routing,
}

impl<'a> AxisRules<'a> {
    pub fn new(
        topology: &'a Topology,
        axis: &'a Axis,
        field: usize,
        routing: &'a mut Routing,
    ) -> Self {
        AxisRules { topology, axis, field, routing }
    }

    /// The router's own coordinate.
    pub fn here(&mut self) -> Operand {
        self.constant("here", |here| here)
    }

    /// The rules for a flit that has not yet moved along this axis.
    fn entering(&mut self, here: Operand, has_dateline: bool) -> Vec<Rule> {
        let axis = self.axis;
        let (forward, backward) = (axis.forward, axis.backward());
        let (plain, crossing) = (VcClass::Fixed(0), VcClass::Fixed(has_dateline.into()));
        match axis.wrap {
            Wrap::None => vec![
                self.rule("go", Greater, here, forward, plain),
                self.rule("go", Less, here, backward, plain),
            ],
            // A minimal route keeps one class all the way: no route that crosses the dateline
            // passes the router opposite it, so that class has no cycle either.
            Wrap::TwoWay => {
                let last = axis.side - 1;
                let below =
                    self.constant("wrap_below", |at| (at + axis.reach(at).0).saturating_sub(last));
                let above =
                    self.constant("wrap_above", |at| last.min(last + at - axis.reach(at).1));
                vec![
                    self.rule("wrap", Less, below, forward, crossing),
                    self.rule("wrap", Greater, above, backward, crossing),
                    self.rule("go", Greater, here, forward, plain),
                    self.rule("go", Less, here, backward, plain),
                ]
            }
            // Routes may go nearly all the way round, so they change class at the dateline.
            Wrap::OneWay if has_dateline => vec![
                self.rule("wrap", Less, here, forward, crossing),
                self.rule("go", Greater, here, forward, plain),
            ],
            Wrap::OneWay => vec![self.rule("go", Unequal, here, forward, plain)],
        }
    }

    /// The constant of a name, which is added if it is new.
    pub fn constant(&mut self, stem: &str, of_coordinate: impl Fn(u32) -> u32) -> Operand {
        let name = format!("{stem}_{}", self.axis.name);
        if let Some(known) =
            self.routing.constants.iter().position(|constant| constant.name == name)
        {
            return Operand::Constant(known);
        }
        let routers = RouterId::all(self.topology.routers());
        self.routing.constants.push(Constant {
            name,
            width: index_width(self.axis.side as usize),
            values: routers.map(|router| of_coordinate(self.axis.coordinate(router))).collect(),
        });
        Operand::Constant(self.routing.constants.len() - 1)
    }

    fn rule(
        &self,
        verb: &str,
        comparison: Comparison,
        operand: Operand,
        direction: Direction,
        class: VcClass,
    ) -> Rule {
        self.rule_of(verb, &[(comparison, operand)], Port::Link(direction), class)
    }

    pub fn rule_of(
        &self,
        verb: &str,
        tests: &[(Comparison, Operand)],
        port: Port,
        class: VcClass,
    ) -> Rule {
        let guard = |&(comparison, operand)| Guard { field: self.field, comparison, operand };
        Rule {
            name: format!("{verb}_{}", self.topology.output_name(port)),
            guards: tests.iter().map(guard).collect(),
            route: Route { port, class },
        }
    }
}
