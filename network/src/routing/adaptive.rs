//! Adaptive routing on a grid. Each algorithm is dimension order, and options beside it.

use super::{
    Algorithm,
    Comparison::{AtLeast, AtMost, Greater, Less, Unequal},
    Guard, Operand, Routing, Rule, VcClass,
    dimension_order::{self, AxisRules, directions},
};
use crate::{
    Direction, Port,
    topology::{Axis, Topology, Wrap},
};

/// Dimension order for packets that can come from any side. The rings in `cyclic` have a dateline.
fn from_any_side(topology: &Topology, axes: &[Axis], cyclic: &[Direction]) -> Routing {
    let mut routing = dimension_order::routing(topology, axes, cyclic);
    let of_senders = routing.rules[topology.directions()].clone();
    routing.rules.fill(of_senders);
    routing
}

/// Every shortest route. With `escapes`, those take a class of their own, above dimension order's.
pub(crate) fn minimal(
    topology: &Topology,
    axes: &[Axis],
    escapes: Option<&[Direction]>,
) -> Routing {
    let mut routing = from_any_side(topology, axes, escapes.unwrap_or_default());
    routing.has_escape_vcs = escapes.is_some();
    for classes in &mut routing.classes {
        *classes += u8::from(escapes.is_some());
    }
    for (field, axis) in axes.iter().enumerate() {
        let options = AxisRules::new(topology, axis, field, &mut routing).closer();
        routing.options.extend(options);
    }
    routing
}

/// `west-first` or `double-y`, on the two axes of a mesh. Packets that are bound east are free to
/// turn. With `double-y` the others are too, and a second class on the y links keeps the two apart.
pub(crate) fn by_heading(
    topology: &Topology,
    axes: &[Axis],
    algorithm: Algorithm,
    has_two_classes: bool,
) -> Routing {
    let mut routing = from_any_side(topology, axes, &[]);
    let here = AxisRules::new(topology, &axes[0], 0, &mut routing).here();
    let turns = AxisRules::new(topology, &axes[1], 1, &mut routing).closer();
    let headings = [("east", Greater, has_two_classes), ("west", Less, false)];
    let free = 1 + usize::from(algorithm == Algorithm::DoubleY);
    for (heading, comparison, is_apart) in headings.into_iter().take(free) {
        routing.options.extend(turns.iter().cloned().map(|mut rule| {
            rule.name += &format!("_bound_{heading}");
            rule.guards.push(Guard { field: 0, comparison, operand: here });
            rule.route.class = VcClass::Fixed(is_apart.into());
            rule
        }));
    }
    for way in directions(&axes[1]) {
        routing.classes[way.index()] += u8::from(has_two_classes);
    }
    routing
}

impl AxisRules<'_> {
    /// An option, in the highest class, for each step along this axis that brings a packet closer.
    fn closer(&mut self) -> Vec<Rule> {
        let (axis, here) = (self.axis, self.here());
        let class = VcClass::Fixed(self.routing.classes[axis.forward.index()] - 1);
        let (forward, backward, last, half) =
            (axis.forward, axis.backward(), axis.side - 1, axis.side / 2);
        let tests: Vec<(&str, Direction, Vec<(_, Operand)>)> = match axis.wrap {
            Wrap::OneWay => vec![("may_go", forward, vec![(Unequal, here)])],
            Wrap::None => vec![
                ("may_go", forward, vec![(Greater, here)]),
                ("may_go", backward, vec![(Less, here)]),
            ],
            Wrap::TwoWay => {
                let ahead = self.constant("half_ahead", |at| last.min(at + half));
                let behind = self.constant("half_behind", |at| at.saturating_sub(half));
                let below = self.constant("round_below", |at| (at + half).saturating_sub(last));
                let above = self.constant("round_above", |at| last.min(last + at - half));
                vec![
                    ("may_go", forward, vec![(Greater, here), (AtMost, ahead)]),
                    ("may_go", backward, vec![(Less, here), (AtLeast, behind)]),
                    ("may_wrap", forward, vec![(Less, below)]),
                    ("may_wrap", backward, vec![(Greater, above)]),
                ]
            }
        };
        let option = |(verb, direction, tests): (_, _, Vec<_>)| {
            self.rule_of(verb, &tests, Port::Link(direction), class)
        };
        tests.into_iter().map(option).collect()
    }
}
