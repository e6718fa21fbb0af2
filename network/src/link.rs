//! The wires of a link. This one list drives the templates, the probes and the comparison.

use crate::{Direction, Network, Port};

/// What a field of a link carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkFieldKind {
    /// The payload: all of [`Network::payload`].
    Data,
    /// The sending endpoint's number.
    Source,
    /// Set on a packet's last flit if its message goes on in another.
    More,
    /// Set in a packet that has been dropped so often that it now waits.
    Waits,
    /// One of [`Routing::fields`](crate::routing::Routing::fields).
    Header(usize),
    /// Set on a packet's last flit.
    Last,
    /// One bit for each VC, set for the VC of the flit on the link.
    Valid,
}

/// A slice of the vector that runs forward along a link. A credit for each VC runs back.
#[derive(Clone, Debug)]
pub struct LinkField {
    /// What it carries.
    pub kind: LinkFieldKind,
    /// Its name in the Verilog and in reports.
    pub name: String,
    /// Its lowest bit.
    pub offset: u32,
    /// Its bits.
    pub width: u32,
}

impl Network {
    /// The bits of all of [`Network::link_fields`].
    pub fn link_width(&self, direction: Direction) -> u32 {
        self.link_fields(direction).iter().map(|field| field.width).sum()
    }

    /// The wires that run back along a link: its credits, and its answers.
    pub fn back_widths(&self) -> [u32; 2] {
        let vcs = if self.mechanisms().deflects() { 0 } else { self.vcs().into() };
        [vcs, vcs * self.mechanisms().answer_bits()]
    }

    /// The fields that leave by a port. An endpoint gets those that go all the way from the
    /// sender, which are the lowest on every link.
    pub fn output_fields(&self, port: Port) -> Vec<LinkField> {
        port.direction().map_or_else(|| self.fields_with([]), |way| self.link_fields(way))
    }

    /// The fields of the links of one direction, lowest bits first.
    pub fn link_fields(&self, direction: Direction) -> Vec<LinkField> {
        let header = self.carried[direction.index()].iter().map(|&number| {
            let field = &self.routing().fields[number];
            (LinkFieldKind::Header(number), field.name.as_str(), field.width)
        });
        let waits = self.mechanisms().drops().then_some((LinkFieldKind::Waits, "waits", 1));
        let last = (!self.mechanisms().deflects()).then_some((LinkFieldKind::Last, "last", 1));
        let valid = (LinkFieldKind::Valid, "valid", self.vcs().into());
        self.fields_with(waits.into_iter().chain(header).chain(last).chain([valid]))
    }

    fn fields_with<'a>(
        &self,
        more: impl IntoIterator<Item = (LinkFieldKind, &'a str, u32)>,
    ) -> Vec<LinkField> {
        let payload = [
            (LinkFieldKind::Data, "data", self.payload_width()),
            (LinkFieldKind::Source, "source", self.id_width()),
        ];
        let mut end = 0;
        let place = |(kind, name, width): (_, &str, u32)| {
            end += width;
            LinkField { kind, name: name.into(), offset: end - width, width }
        };
        let cut = self.mechanisms().joins_pieces().then_some((LinkFieldKind::More, "more", 1));
        payload.into_iter().chain(cut).chain(more).map(place).collect()
    }
}
