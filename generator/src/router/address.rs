//! The module that turns `tdest` into a header.

use std::collections::BTreeMap;

use askama::Template;
use flitwise_network::{EndpointId, Plane, Port, index_width, plane::Fields};

use crate::verilog::filters;

/// The header field that picks a packet's VC at its first router.
pub const STATIC_VC: &str = "static_vc";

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
#[template(path = "router/address.v")]
pub struct Address<'a> {
    prefix: &'a str,
    endpoints: u32,
    id_width: u32,
    /// Whether the static VC is the sender's, as it is where there are groups, and the bits of its number.
    pub reads_sender: bool,
    sender_width: u32,
    /// Lowest bits first.
    pub fields: Vec<AddressField>,
    /// The steps of a path that are among them, each with its place and its bits.
    pub steps: Vec<(usize, u32)>,
}

impl<'a> Address<'a> {
    pub fn new(prefix: &'a str, plane: &Plane) -> Self {
        let routing = &plane.routing;
        let inputs = plane.variants.iter().flat_map(|variant| &variant.inputs);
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
            let header = &routing.fields[number];
            fields.push(
                match plane.paths.as_ref().filter(|paths| paths.fields.contains(&number)) {
                    Some(paths) => {
                        steps.push((number - paths.fields.start, header.width));
                        offset += header.width;
                        AddressField {
                            name: header.name.clone(),
                            width: header.width,
                            lookup: Lookup::Path(offset - header.width),
                        }
                    }
                    None => field(
                        &header.name,
                        header.width,
                        routing.addresses.iter().map(|&a| header.of(a)).collect(),
                    ),
                },
            );
        }
        if senders
            .iter()
            .flat_map(|input| &input.requests)
            .any(|request| request.static_vcs.is_some())
        {
            let static_vcs =
                EndpointId::all(plane.topology.endpoints()).map(|to| plane.policy.static_vc(to));
            let values = static_vcs.map(|vc| vc.0.into()).collect();
            fields.push(field(STATIC_VC, index_width(plane.policy.vcs_per_class().into()), values));
        }
        Address {
            prefix,
            endpoints: routing.addresses.len() as u32,
            id_width: plane.flit.dest_width,
            reads_sender: routing.group_field.is_some()
                && fields.iter().any(|field| field.name == STATIC_VC),
            sender_width: plane.flit.source_width,
            fields,
            steps,
        }
    }

    /// The port that a field is looked up by, and its bits.
    fn number_of(&self, field: &AddressField) -> (&str, u32) {
        match self.reads_sender && field.name == STATIC_VC {
            true => ("sender_i", self.sender_width),
            false => ("endpoint_i", self.id_width),
        }
    }

    pub fn path_width(&self) -> Option<u32> {
        self.steps.iter().map(|&(_, width)| width).reduce(|sum, width| sum + width)
    }

    /// Whether some bit of the endpoint's number is not read.
    fn has_unused_bits(&self) -> bool {
        let of_tdest =
            self.fields.iter().filter(|field| !(self.reads_sender && field.name == STATIC_VC));
        let masks = of_tdest.map(|field| match field.lookup {
            Lookup::Slice(offset) => ((1 << field.width) - 1) << offset,
            Lookup::Table(_) => self.endpoints - 1,
            Lookup::Path(_) => 0,
        });
        self.endpoints == 1 << self.id_width
            && masks.fold(0, |all, mask| all | mask) != self.endpoints - 1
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
