//! The module that turns `tdest` into a header.

use std::collections::BTreeMap;

use askama::Template;
use flitwise_network::{EndpointId, Network, Port, index_width, shape::Fields};

use crate::filters;

/// The header field that picks a packet's VC at its first router.
pub const PLANE: &str = "plane";

pub enum Lookup {
    /// The field is these bits of the endpoint's number.
    Slice(u32),
    /// The endpoints that have each value but zero.
    Table(BTreeMap<u32, Vec<u32>>),
    /// It is these bits of the sender's path.
    Path(u32),
}

pub struct AddressField {
    pub name: String,
    pub width: u32,
    lookup: Lookup,
}

#[derive(Template)]
#[template(path = "address.v")]
pub struct Address<'a> {
    prefix: &'a str,
    endpoints: u32,
    id_width: u32,
    /// Whether the plane is the sender's, as it is where there are groups, and the bits of its number.
    pub reads_sender: bool,
    sender_width: u32,
    /// Lowest bits first.
    pub fields: Vec<AddressField>,
    /// The steps of a path that are among them, each with its place and its bits.
    pub steps: Vec<(usize, u32)>,
}

impl<'a> Address<'a> {
    pub fn new(network: &'a Network) -> Self {
        let routing = network.routing();
        let inputs = network.shapes().iter().flat_map(|shape| &shape.inputs);
        let senders: Vec<_> =
            inputs.filter(|input| matches!(input.port, Port::Local(..))).collect();
        let mut used: Fields =
            senders.iter().flat_map(|input| input.tested.union(&input.kept)).copied().collect();
        used.extend(routing.group_field);
        if used.is_empty() {
            // A lone endpoint needs no header, but Verilog has no vector of no bits.
            used.insert(0);
        }
        let field = |name: &str, width, values: Vec<u32>| AddressField {
            name: name.into(),
            width,
            lookup: lookup(&values, width, index_width(values.len())),
        };
        let (mut fields, mut steps, mut offset) = (Vec::new(), Vec::new(), 0);
        for number in used {
            let own = &routing.fields[number];
            fields.push(match network.paths().filter(|paths| paths.fields.contains(&number)) {
                Some(paths) => {
                    steps.push((number - paths.fields.start, own.width));
                    offset += own.width;
                    AddressField {
                        name: own.name.clone(),
                        width: own.width,
                        lookup: Lookup::Path(offset - own.width),
                    }
                }
                None => field(
                    &own.name,
                    own.width,
                    routing.addresses.iter().map(|&a| own.of(a)).collect(),
                ),
            });
        }
        if senders.iter().flat_map(|input| &input.requests).any(|request| request.planes.is_some())
        {
            let planes = EndpointId::all(network.endpoints()).map(|to| network.policy().plane(to));
            let values = planes.map(|plane| plane.0.into()).collect();
            fields.push(field(PLANE, index_width(network.policy().vcs_per_class().into()), values));
        }
        Address {
            prefix: network.name(),
            endpoints: routing.addresses.len() as u32,
            id_width: network.dest_width(),
            reads_sender: routing.group_field.is_some()
                && fields.iter().any(|own| own.name == PLANE),
            sender_width: network.id_width(),
            fields,
            steps,
        }
    }

    /// The port that a field is looked up by, and its bits.
    fn number_of(&self, field: &AddressField) -> (&str, u32) {
        match self.reads_sender && field.name == PLANE {
            true => ("sender_i", self.sender_width),
            false => ("endpoint_i", self.id_width),
        }
    }

    pub fn path_width(&self) -> Option<u32> {
        self.steps.iter().map(|step| step.1).reduce(|sum, width| sum + width)
    }

    /// Whether some bit of the endpoint's number is not read.
    fn has_unused_bits(&self) -> bool {
        let of_tdest = self.fields.iter().filter(|own| !(self.reads_sender && own.name == PLANE));
        let masks = of_tdest.map(|own| match own.lookup {
            Lookup::Slice(offset) => ((1 << own.width) - 1) << offset,
            Lookup::Table(_) => self.endpoints - 1,
            Lookup::Path(_) => 0,
        });
        self.endpoints == 1 << self.id_width
            && masks.fold(0, |all, own| all | own) != self.endpoints - 1
    }

    pub fn width(&self) -> u32 {
        self.fields.iter().map(|field| field.width).sum()
    }
}

fn lookup(values: &[u32], width: u32, id_width: u32) -> Lookup {
    let numbered = || (0..).zip(values.iter().copied());
    let is_slice =
        |offset: &u32| numbered().all(|(n, value)| n >> offset & ((1 << width) - 1) == value);
    if let Some(offset) = (0..(id_width + 1).saturating_sub(width)).find(is_slice) {
        return Lookup::Slice(offset);
    }
    let mut rows = BTreeMap::<u32, Vec<u32>>::new();
    for (endpoint, value) in numbered().filter(|(_, value)| *value != 0) {
        rows.entry(value).or_default().push(endpoint);
    }
    Lookup::Table(rows)
}
