//! A shape's route unit: the routing rules, printed as named wires.

use askama::Template;
use flitwise_network::{
    Network, index_width,
    routing::{self, Comparison, Constant, Guard},
    shape::{Input, Request, Shape},
};

use crate::{address::PLANE, filters};

/// A named vector.
#[derive(Clone)]
pub struct Signal {
    pub name: String,
    pub width: u32,
}

/// Some of the header's fields.
pub fn header_signals<'a>(
    network: &Network,
    fields: impl IntoIterator<Item = &'a usize>,
) -> Vec<Signal> {
    let fields = fields.into_iter().map(|&number| &network.routing().fields[number]);
    fields.map(|field| Signal { name: field.name.clone(), width: field.width }).collect()
}

/// The header fields that the route unit reads for an input.
pub fn tested(network: &Network, input: &Input) -> Vec<Signal> {
    let mut signals = header_signals(network, &input.tested);
    if reads_plane(input) {
        signals.push(Signal {
            name: PLANE.into(),
            width: index_width(network.policy().vcs_per_class().into()),
        });
    }
    signals
}

fn reads_plane(input: &Input) -> bool {
    input.requests.iter().any(|request| request.planes.is_some())
}

enum Operand<'a> {
    Constant(&'a str),
    Literal { width: u32, value: u32 },
}

struct Test<'a> {
    field: &'a str,
    operator: &'static str,
    operand: Operand<'a>,
}

impl<'a> Test<'a> {
    fn new(network: &'a Network, guard: Guard) -> Self {
        let field = &network.routing().fields[guard.field];
        let operator = match guard.comparison {
            Comparison::Less => "<",
            Comparison::Greater => ">",
            Comparison::Equal => "==",
            Comparison::Unequal => "!=",
        };
        let operand = match guard.operand {
            routing::Operand::Constant(n) => {
                Operand::Constant(&network.routing().constants[n].name)
            }
            routing::Operand::Literal(value) => Operand::Literal { width: field.width, value },
        };
        Test { field: &field.name, operator, operand }
    }
}

struct Step<'a> {
    name: &'a str,
    test: Option<Test<'a>>,
    one_hot: String,
}

struct RoutedInput<'a> {
    name: String,
    tested: Vec<Signal>,
    steps: Vec<Step<'a>>,
    exits: usize,
    requests: usize,
    /// Empty when the requests are just the exits.
    by_plane: &'a [Request],
}

#[derive(Template)]
#[template(path = "route.v")]
pub struct Route<'a> {
    router: &'a str,
    constants: Vec<&'a Constant>,
    inputs: Vec<RoutedInput<'a>>,
    plane_width: u32,
}

impl<'a> Route<'a> {
    pub fn new(network: &'a Network, shape: &'a Shape, router: &'a str) -> Self {
        let routed = |input: &'a Input| {
            let exits = input.exits.len();
            let steps = input.decisions.iter().map(|decision| Step {
                name: &decision.name,
                test: decision.guard.map(|guard| Test::new(network, guard)),
                one_hot: (0..exits)
                    .rev()
                    .map(|n| if n == decision.exit { '1' } else { '0' })
                    .collect(),
            });
            RoutedInput {
                name: network.topology().input_name(input.port),
                tested: tested(network, input),
                steps: steps.collect(),
                exits,
                requests: input.requests.len(),
                by_plane: if reads_plane(input) { &input.requests } else { &[] },
            }
        };
        Route {
            router,
            constants: shape.constants(network.routing()),
            inputs: shape.inputs.iter().map(routed).collect(),
            plane_width: index_width(network.policy().vcs_per_class().into()),
        }
    }
}
