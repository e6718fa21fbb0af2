//! Routing as data: header fields, constants for each router, and ordered rules.
//!
//! The proof, the pruning and the model evaluate the rules, and the generator prints them, so an
//! algorithm is written once.

pub(crate) mod adaptive;
pub(crate) mod deflection;
pub(crate) mod dimension_order;
mod runs;
mod survey;
pub(crate) mod table;
mod vc_policy;

pub use survey::Lengths;
pub(crate) use survey::Survey;
pub use vc_policy::{Hop, VcChoice, VcPolicy};

pub use crate::rules::{Comparison, Constant, Guard, Operand, Route, Rule, VcClass};
use crate::{
    Port, RouterId, index_width,
    rules::{Column, delivery_rules},
    topology::{Staged, Tags, Topology, ranks},
};

/// How routes are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// One dimension of a grid after another.
    DimensionOrder,
    /// Each stage of an indirect network reads a digit of the header.
    DestinationTag,
    /// Each router looks the destination up.
    Table,
    /// Any shortest route of a mesh that has no turn into the west.
    WestFirst,
    /// Any shortest route of a mesh, with packets that are bound east on y channels of their own.
    DoubleY,
    /// Any shortest route of a grid.
    Adaptive,
}

impl Algorithm {
    /// As a config has it.
    pub fn name(self) -> &'static str {
        match self {
            Algorithm::DimensionOrder => "dimension-order",
            Algorithm::DestinationTag => "destination-tag",
            Algorithm::Table => "table",
            Algorithm::WestFirst => "west-first",
            Algorithm::DoubleY => "double-y",
            Algorithm::Adaptive => "adaptive",
        }
    }
}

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
    /// A field that no address has, since it is a step of a path.
    pub(crate) fn of_path(name: String, width: u32) -> Self {
        Field { name, width, shift: 0 }
    }

    /// This field of an address.
    pub fn of(&self, address: Address) -> u32 {
        (address.0 >> self.shift) as u32 & ((1 << self.width) - 1)
    }
}

/// A number for each router and each value of a field. It is that of the first rule to try.
#[derive(Clone, Debug)]
pub struct Table {
    /// Its name in the Verilog.
    pub name: String,
    /// The bits of an entry there, which are whole hexadecimal digits.
    pub entry_width: u32,
    /// Each router's entries. A router that never reads it has none.
    pub rows: Vec<Box<[u16]>>,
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
    /// None, or one for all inputs, or one beside each list of rules. The first field indexes them.
    pub tables: Vec<Table>,
    /// The rules for flits that arrive in each direction, and last for those from endpoints.
    rules: Vec<Vec<Rule>>,
    /// Rules that each give a packet one more route to choose, at any input.
    options: Vec<Rule>,
    /// The classes of VCs on the links of each direction.
    pub(crate) classes: Vec<u8>,
    /// Whether those of the rules are one escape VC each, and the options have the rest.
    pub(crate) has_escape_vcs: bool,
    /// Whether the escape VC is a recovery lane, which no packet leaves and no sender enters.
    pub(crate) recovers: bool,
    /// The field that is 0 in a packet for one endpoint, and counts the groups from 1.
    pub group_field: Option<usize>,
}

impl Routing {
    /// Lays out the header. There are no rules yet, and one class.
    fn new(topology: &Topology, columns: &[Column]) -> Self {
        let mut shift = columns.iter().map(|column| index_width(column.1)).sum();
        let place = |(name, count, _): &Column| {
            let width = index_width(*count);
            shift -= width;
            Field { name: name.clone(), width, shift }
        };
        let fields = Vec::from_iter(columns.iter().map(place));
        let address = |endpoint: usize| {
            let parts = columns.iter().zip(&fields);
            Address(parts.map(|(column, field)| u64::from(column.2[endpoint]) << field.shift).sum())
        };
        Routing {
            addresses: (0..topology.attachments.len()).map(address).collect(),
            fields,
            constants: Vec::new(),
            tables: Vec::new(),
            rules: vec![Vec::new(); topology.directions() + 1],
            options: Vec::new(),
            classes: vec![1; topology.directions()],
            has_escape_vcs: false,
            recovers: false,
            group_field: None,
        }
    }

    /// Destination-tag routing, as the kind of an indirect network writes it.
    pub(crate) fn by_tags(
        topology: &Topology,
        staged: &Staged,
        permutation: Option<&[u32]>,
    ) -> Self {
        let tags = Tags::write(topology, staged, permutation);
        let header = Routing::new(topology, &tags.columns.borrow());
        Routing { rules: tags.rules_by_input(), constants: tags.constants.into_inner(), ..header }
    }

    #[inline]
    fn list_of(&self, input: Port) -> usize {
        input.direction().map_or(self.rules.len() - 1, |direction| direction.index())
    }

    /// The rules for flits that come in by a port, in order.
    #[inline]
    pub fn rules(&self, input: Port) -> &[Rule] {
        &self.rules[self.list_of(input)]
    }

    /// One of those, or of the options, which are numbered after them.
    pub(crate) fn rule(&self, input: Port, number: usize) -> &Rule {
        let rules = self.rules(input);
        rules.get(number).unwrap_or_else(|| &self.options[number - rules.len()])
    }

    /// Adds the field of the groups. In the others, a group's address is that of the endpoint with
    /// the same low bits, so that they stay slices of `tdest`.
    pub(crate) fn add_groups(&mut self, groups: usize) {
        let (endpoints, shift) =
            (self.addresses.len(), self.fields[0].shift + self.fields[0].width);
        for group in 0..groups {
            let alike = self.addresses[(endpoints + group) % endpoints];
            self.addresses.push(Address(alike.0 | (group as u64 + 1) << shift));
        }
        self.group_field = Some(self.fields.len());
        self.fields.push(Field { name: "group".into(), width: index_width(groups + 1), shift });
    }

    /// Which of [`Routing::tables`] they read.
    #[inline]
    pub fn table_of(&self, input: Port) -> Option<usize> {
        Some(self.list_of(input).min(self.tables.len().checked_sub(1)?))
    }

    /// The fewest VCs that can carry this routing.
    pub fn vcs_needed(&self) -> u8 {
        self.classes.iter().copied().max().unwrap_or(1)
    }

    #[inline]
    fn operand(&self, guard: &Guard, router: RouterId) -> u32 {
        match guard.operand {
            Operand::Constant(constant) => self.constants[constant].values[router.index()],
            Operand::Literal(value) => value,
        }
    }

    /// The first rule that a flit can pass.
    #[inline]
    fn entry(&self, router: RouterId, input: Port, address: Address) -> usize {
        let row = self.table_of(input).map(|table| &self.tables[table].rows[router.index()]);
        row.map_or(0, |row| row[self.fields[0].of(address) as usize].into())
    }

    /// Whether a flit passes a guard of the rule at its entry, or of a later one.
    #[inline]
    fn passes(&self, guard: &Guard, router: RouterId, address: Address) -> bool {
        let order = self.fields[guard.field].of(address).cmp(&self.operand(guard, router));
        match guard.comparison {
            Comparison::Less => order.is_lt(),
            Comparison::Greater => order.is_gt(),
            Comparison::AtMost => order.is_le(),
            Comparison::AtLeast => order.is_ge(),
            Comparison::Equal => order.is_eq(),
            Comparison::Unequal => order.is_ne(),
            Comparison::Entry => true,
        }
    }

    /// Which of [`Routing::rules`] takes a flit.
    #[inline]
    pub(crate) fn decide(&self, router: RouterId, input: Port, address: Address) -> usize {
        let first = self.entry(router, input, address);
        let takes =
            |rule: &Rule| rule.guards.iter().all(|guard| self.passes(guard, router, address));
        first + self.rules(input)[first..].iter().position(takes).expect("the rules leave no gap")
    }

    /// Where that rule sends it.
    #[inline]
    pub(crate) fn route(&self, router: RouterId, input: Port, address: Address) -> Route {
        self.rules(input)[self.decide(router, input, address)].route
    }

    /// The routes of the options that a flit passes.
    pub(crate) fn open_options(
        &self,
        router: RouterId,
        address: Address,
    ) -> impl Iterator<Item = Route> {
        let passes = move |guard: &Guard| self.passes(guard, router, address);
        self.options
            .iter()
            .filter(move |rule| rule.guards.iter().all(passes))
            .map(|rule| rule.route)
    }

    /// Whether the packets in a class of an input have the options.
    pub(crate) fn has_options(&self, input: Port, class: u8) -> bool {
        !(self.recovers && class == 0 && input.direction().is_some())
    }
}
