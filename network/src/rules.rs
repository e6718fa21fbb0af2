//! What routing rules are made of. A kind of topology may write its own.

use crate::{Port, TrafficClass};

/// A number that differs from router to router, such as a coordinate.
#[derive(Clone, Debug)]
pub struct Constant {
    /// Its name in the Verilog.
    pub name: String,
    /// Its bits.
    pub width: u32,
    /// Its value at each router.
    pub values: Vec<u32>,
}

/// How a guard compares its field with its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// The field is smaller.
    Less,
    /// The field is larger.
    Greater,
    /// The field is not larger.
    AtMost,
    /// The field is not smaller.
    AtLeast,
    /// The two are the same.
    Equal,
    /// The two differ.
    Unequal,
    /// The field's entry in the input's table is the operand.
    Entry,
}

/// What a field is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// One of the routing's constants.
    Constant(usize),
    /// The same number at every router.
    Literal(u32),
}

/// A condition of a rule.
#[derive(Clone, Copy, Debug)]
pub struct Guard {
    /// One of the header's fields.
    pub field: usize,
    /// The test.
    pub comparison: Comparison,
    /// The other side of the test.
    pub operand: Operand,
}

impl Guard {
    pub(crate) fn equal(field: usize, operand: Operand) -> Self {
        Guard { field, comparison: Comparison::Equal, operand }
    }
}

/// The class of VCs that a flit leaves on. Classes break cycles; VCs within one are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum VcClass {
    /// This class.
    Fixed(u8),
    /// The class that it came in on.
    Kept,
}

impl VcClass {
    /// The class that a flit leaves on, given the one that it came in on.
    pub fn after(self, arrived: u8) -> u8 {
        match self {
            VcClass::Fixed(class) => class,
            VcClass::Kept => arrived,
        }
    }
}

/// A way out of a router.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route {
    /// The output port. An endpoint's stands for those of all its traffic classes.
    pub port: Port,
    /// The class of VCs on it.
    pub class: VcClass,
}

/// Sends the flits that pass all its guards, and no earlier rule's, to a route.
#[derive(Clone, Debug)]
pub struct Rule {
    /// Its name in the Verilog.
    pub name: String,
    /// Its conditions.
    pub guards: Vec<Guard>,
    /// Where the flit goes.
    pub route: Route,
}

impl Rule {
    /// The same rule, for flits whose fields also equal some operands.
    pub(crate) fn only_if(&self, equal: &[(usize, Operand)]) -> Self {
        let more = equal.iter().map(|&(field, operand)| Guard::equal(field, operand));
        Rule { guards: more.chain(self.guards.iter().copied()).collect(), ..self.clone() }
    }
}

/// A field's name, its number of values, and its value for each endpoint.
pub(crate) type Column = (String, usize, Vec<u32>);

/// The rules that hand a flit to its endpoint, given the field of the ranks and their number.
pub(crate) fn delivery_rules(field: usize, ranks: usize) -> Vec<Rule> {
    let rule = |rank: u8| Rule {
        name: format!("go_local{rank}"),
        guards: vec![Guard::equal(field, Operand::Literal(rank.into()))],
        route: Route { port: Port::Local(rank, TrafficClass(0)), class: VcClass::Fixed(0) },
    };
    (0..ranks as u8).map(rule).collect()
}
