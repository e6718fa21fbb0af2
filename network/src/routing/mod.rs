//! Routing as data: header fields, constants for each router, and ordered rules.
//!
//! The proof, the pruning and the model evaluate the rules, and the generator prints them, so an
//! algorithm is written once.

pub(crate) mod dimension_order;
mod vc_policy;

use std::ops::Range;

pub use vc_policy::VcPolicy;

use crate::{Port, RouterId, index_width};

/// A destination's header fields in one word, the first field in the highest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address(pub(crate) u64);

/// A field of a flit's header.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name in the Verilog and in reports.
    pub name: String,
    /// Its bits.
    pub width: u32,
    shift: u32,
}

impl Field {
    /// Lays out fields, given each one's name and number of values.
    fn pack(fields: Vec<(String, usize)>) -> Vec<Field> {
        let mut shift = fields.iter().map(|(_, values)| index_width(*values)).sum();
        let place = |(name, values)| {
            let width = index_width(values);
            shift -= width;
            Field { name, width, shift }
        };
        fields.into_iter().map(place).collect()
    }

    /// This field of an address.
    pub fn of(&self, address: Address) -> u32 {
        (address.0 >> self.shift) as u32 & ((1 << self.width) - 1)
    }
}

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
    /// The two are the same.
    Equal,
    /// The two differ.
    Unequal,
}

/// What a field is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// One of [`Routing::constants`].
    Constant(usize),
    /// The same number at every router.
    Literal(u32),
}

/// The condition of a rule.
#[derive(Clone, Copy, Debug)]
pub struct Guard {
    /// One of [`Routing::fields`].
    pub field: usize,
    /// The test.
    pub comparison: Comparison,
    /// The other side of the test.
    pub operand: Operand,
}

/// The class of VCs that a flit leaves on. Classes break cycles; VCs within one are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// This class.
    Fixed(u8),
    /// The class that it came in on.
    Kept,
}

impl Class {
    /// The class that a flit leaves on, given the one that it came in on.
    pub fn after(self, arrived: u8) -> u8 {
        match self {
            Class::Fixed(class) => class,
            Class::Kept => arrived,
        }
    }
}

/// A way out of a router.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exit {
    /// The output port. An endpoint's stands for those of all its traffic classes.
    pub port: Port,
    /// The class of VCs on it.
    pub class: Class,
}

/// Sends the flits that pass its guard, and no earlier one, to an exit.
#[derive(Clone, Debug)]
pub struct Rule {
    /// Its name in the Verilog.
    pub name: String,
    /// Its condition; the last rule of a list has none.
    pub guard: Option<Guard>,
    /// Where the flit goes.
    pub exit: Exit,
}

/// A routing algorithm, applied to one topology.
#[derive(Clone, Debug)]
pub struct Routing {
    /// The fields of a header.
    pub fields: Vec<Field>,
    /// The header that leads to each endpoint.
    pub addresses: Vec<Address>,
    /// The constants that guards compare with.
    pub constants: Vec<Constant>,
    /// The rules for flits that arrive in each direction, and last for those from endpoints.
    rules: Vec<Vec<Rule>>,
    /// The classes of VCs on the links of each direction.
    pub(crate) classes: Vec<u8>,
}

impl Routing {
    /// The rules for flits that come in by a port, in order.
    pub fn rules(&self, input: Port) -> &[Rule] {
        match input {
            Port::Link(direction) => &self.rules[direction.index()],
            Port::Local(..) => &self.rules[self.rules.len() - 1],
        }
    }

    /// The fewest VCs that can carry this routing.
    pub fn vcs_needed(&self) -> u8 {
        self.classes.iter().copied().max().unwrap_or(1)
    }

    fn operand(&self, guard: &Guard, router: RouterId) -> u32 {
        match guard.operand {
            Operand::Constant(constant) => self.constants[constant].values[router.index()],
            Operand::Literal(value) => value,
        }
    }

    /// Which of [`Routing::rules`] takes a flit.
    #[inline]
    pub(crate) fn decide(&self, router: RouterId, input: Port, address: Address) -> usize {
        let passes = |guard: &Guard| {
            let order = self.fields[guard.field].of(address).cmp(&self.operand(guard, router));
            match guard.comparison {
                Comparison::Less => order.is_lt(),
                Comparison::Greater => order.is_gt(),
                Comparison::Equal => order.is_eq(),
                Comparison::Unequal => order.is_ne(),
            }
        };
        let taken =
            self.rules(input).iter().position(|rule| rule.guard.as_ref().is_none_or(passes));
        taken.expect("the last rule has no guard")
    }

    /// Splits a range of `sorted` addresses into runs that one rule takes, and visits each.
    /// The cost follows the runs, not the addresses: that is what makes the proof fast.
    pub(crate) fn decide_all(
        &self,
        router: RouterId,
        input: Port,
        sorted: &[Address],
        mut range: Range<usize>,
        mut visit: impl FnMut(usize, Range<usize>),
    ) {
        while !range.is_empty() {
            let first = sorted[range.start];
            let rule = self.decide(router, input, first);
            let guards = self.rules(input)[..=rule].iter().filter_map(|rule| rule.guard.as_ref());
            let change = guards.map(|guard| self.next_change(guard, router, first)).min();
            let same = |address: &Address| change.is_none_or(|change| *address < change);
            let end = range.start + sorted[range.clone()].partition_point(same);
            visit(rule, range.start..end);
            range.start = end;
        }
    }

    /// The lowest address above `address` at which a guard's answer may differ.
    fn next_change(&self, guard: &Guard, router: RouterId, address: Address) -> Address {
        let field = &self.fields[guard.field];
        let (value, operand) = (field.of(address), self.operand(guard, router));
        let next_value = match value.cmp(&operand) {
            std::cmp::Ordering::Less => operand,
            std::cmp::Ordering::Equal => operand + 1,
            std::cmp::Ordering::Greater => 1 << field.width,
        };
        Address(((address.0 >> field.shift) + u64::from(next_value - value)) << field.shift)
    }
}
