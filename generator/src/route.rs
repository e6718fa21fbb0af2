//! A shape's route unit: the routing rules, printed as named wires.

use askama::Template;
use flitwise_network::{
    Network, index_width,
    routing::{self, Comparison, Guard, Table},
    shape::{Decision, Input, Request, Shape},
};

use crate::{address::PLANE, filters};

/// A named vector.
#[derive(Clone)]
pub struct Signal {
    /// Its name, without `_i` or `_o`.
    pub name: String,
    /// Its bits.
    pub width: u32,
}

/// The inputs of a shape's module that are tied to what differs from router to router.
pub fn tied(network: &Network, shape: &Shape) -> Vec<Signal> {
    let routing = network.routing();
    let constants = shape.constants(routing).into_iter().map(|own| (&own.name, own.width));
    let tables = shape
        .tables(routing)
        .into_iter()
        .map(|own| (&own.name, own.entry_width << routing.fields[0].width));
    constants.chain(tables).map(|(name, width)| Signal { name: name.clone(), width }).collect()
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
    /// The end of its wire's name.
    subject: String,
    operator: &'static str,
    operand: Operand<'a>,
}

impl<'a> Test<'a> {
    fn new(network: &'a Network, guard: Guard) -> Self {
        let field = &network.routing().fields[guard.field];
        let (subject, width) = match guard.comparison {
            Comparison::Entry => ("entry".into(), network.routing().tables[0].entry_width),
            _ => (format!("{}_i", field.name), field.width),
        };
        let operator = match guard.comparison {
            Comparison::Less => "<",
            Comparison::Greater => ">",
            Comparison::AtMost => "<=",
            Comparison::AtLeast => ">=",
            Comparison::Equal | Comparison::Entry => "==",
            Comparison::Unequal => "!=",
        };
        let operand = match guard.operand {
            routing::Operand::Constant(n) => {
                Operand::Constant(&network.routing().constants[n].name)
            }
            routing::Operand::Literal(value) => Operand::Literal { width, value },
        };
        Test { subject, operator, operand }
    }
}

struct Step<'a> {
    name: &'a str,
    tests: Vec<Test<'a>>,
    one_hot: String,
}

struct RoutedInput<'a> {
    name: String,
    tested: Vec<Signal>,
    table: Option<&'a Table>,
    steps: Vec<Step<'a>>,
    options: Vec<Step<'a>>,
    exits: usize,
    requests: usize,
    /// Empty when the requests are just the exits.
    by_plane: &'a [Request],
}

impl RoutedInput<'_> {
    fn has_options(&self) -> bool {
        !self.options.is_empty()
    }

    fn has_table(&self) -> bool {
        self.table.is_some()
    }
}

#[derive(Template)]
#[template(path = "route.v")]
pub struct Route<'a> {
    router: &'a str,
    constants: Vec<Signal>,
    /// The field that tables are looked into by.
    index: &'a str,
    inputs: Vec<RoutedInput<'a>>,
    plane_width: u32,
}

impl<'a> Route<'a> {
    pub fn new(network: &'a Network, shape: &'a Shape, router: &'a str) -> Self {
        let routed = |input: &'a Input| {
            let exits = input.exits.len();
            let step = |decision: &'a Decision| Step {
                name: &decision.name,
                tests: decision.guards.iter().map(|&guard| Test::new(network, guard)).collect(),
                one_hot: (0..exits)
                    .rev()
                    .map(|n| if n == decision.exit { '1' } else { '0' })
                    .collect(),
            };
            RoutedInput {
                name: network.topology().input_name(input.port),
                tested: tested(network, input),
                table: input.table(network.routing()).map(|own| &network.routing().tables[own]),
                steps: input.decisions.iter().map(step).collect(),
                options: input.options.iter().map(step).collect(),
                exits,
                requests: input.requests.len(),
                by_plane: if reads_plane(input) { &input.requests } else { &[] },
            }
        };
        Route {
            router,
            constants: tied(network, shape),
            index: &network.routing().fields[0].name,
            inputs: shape.inputs.iter().map(routed).collect(),
            plane_width: index_width(network.policy().vcs_per_class().into()),
        }
    }
}
