//! A router's route unit: the routing rules, printed as named wires.

use askama::Template;
use flitwise_network::{
    Plane, index_width,
    plane::{Decision, Input, Request, RouterVariant},
    routing::{self, Comparison, Guard, Table},
};

use super::address::STATIC_VC;
use crate::verilog::{Expr, filters, name, wire};

/// A named vector.
#[derive(Clone)]
pub struct Signal {
    /// Its name, without `_i` or `_o`.
    pub name: String,
    /// Its bits.
    pub width: u32,
}

/// The inputs of a variant's module that are tied to what differs from router to router.
pub fn tied(plane: &Plane, variant: &RouterVariant) -> Vec<Signal> {
    let routing = &plane.routing;
    let constants =
        variant.constants(routing).into_iter().map(|constant| (&constant.name, constant.width));
    let tables = variant
        .tables(routing)
        .into_iter()
        .map(|table| (&table.name, table.entry_width << routing.fields[0].width));
    constants.chain(tables).map(|(name, width)| Signal { name: name.clone(), width }).collect()
}

/// Some of the header's fields.
pub fn header_signals<'a>(
    plane: &Plane,
    fields: impl IntoIterator<Item = &'a usize>,
) -> Vec<Signal> {
    let fields = fields.into_iter().map(|&number| &plane.routing.fields[number]);
    fields.map(|field| Signal { name: field.name.clone(), width: field.width }).collect()
}

/// The header fields that the route unit reads for an input.
pub fn tested(plane: &Plane, input: &Input) -> Vec<Signal> {
    let mut signals = header_signals(plane, &input.tested);
    if reads_static_vc(input) {
        signals.push(Signal {
            name: STATIC_VC.into(),
            width: index_width(plane.policy.vcs_per_class().into()),
        });
    }
    signals
}

fn reads_static_vc(input: &Input) -> bool {
    input.requests.iter().any(|request| request.static_vcs.is_some())
}

struct Test {
    /// The end of its wire's name.
    subject: String,
    operator: &'static str,
    operand: Expr,
}

impl Test {
    fn new(plane: &Plane, guard: Guard) -> Self {
        let field = &plane.routing.fields[guard.field];
        let (subject, width) = match guard.comparison {
            Comparison::Entry => ("entry".into(), plane.routing.tables[0].entry_width),
            _ => (name!(field.name, "i"), field.width),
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
                wire!(plane.routing.constants[n].name, "i")
            }
            routing::Operand::Literal(value) => Expr::decimal(width, value),
        };
        Test { subject, operator, operand }
    }
}

struct Step<'a> {
    name: &'a str,
    tests: Vec<Test>,
    one_hot: Expr,
}

struct RoutedInput<'a> {
    name: String,
    tested: Vec<Signal>,
    table: Option<&'a Table>,
    steps: Vec<Step<'a>>,
    options: Vec<Step<'a>>,
    routes: usize,
    requests: usize,
    /// Empty when the requests are just the routes.
    by_static_vc: &'a [Request],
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
#[template(path = "router/route.v")]
pub struct RouteUnit<'a> {
    router: &'a str,
    constants: Vec<Signal>,
    /// The field that tables are looked into by.
    index: &'a str,
    inputs: Vec<RoutedInput<'a>>,
    static_vc_width: u32,
}

impl<'a> RouteUnit<'a> {
    pub fn new(plane: &'a Plane, variant: &'a RouterVariant, router: &'a str) -> Self {
        let routed = |input: &'a Input| {
            let routes = input.routes.len();
            let step = |decision: &'a Decision| Step {
                name: &decision.name,
                tests: decision.guards.iter().map(|&guard| Test::new(plane, guard)).collect(),
                one_hot: Expr::binary((0..routes).map(|route| route == decision.route)),
            };
            RoutedInput {
                name: plane.topology.input_name(input.port),
                tested: tested(plane, input),
                table: input.table(&plane.routing).map(|table| &plane.routing.tables[table]),
                steps: input.decisions.iter().map(step).collect(),
                options: input.options.iter().map(step).collect(),
                routes,
                requests: input.requests.len(),
                by_static_vc: if reads_static_vc(input) { &input.requests } else { &[] },
            }
        };
        RouteUnit {
            router,
            constants: tied(plane, variant),
            index: &plane.routing.fields[0].name,
            inputs: variant.inputs.iter().map(routed).collect(),
            static_vc_width: index_width(plane.policy.vcs_per_class().into()),
        }
    }
}
