//! The wires of a link. This one list drives the templates, the probes and the comparison.

use super::FlitFormat;
use crate::router::RouterFamily;

/// What a field of a link carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkFieldKind {
    /// All of [`FlitFormat::data_width`].
    Data,
    /// The sending endpoint's number.
    Source,
    /// Set in a packet that has been dropped so often that it now waits.
    Waits,
    /// One of [`Routing::fields`](crate::routing::Routing::fields).
    Header(usize),
    /// Set on a packet's last flit.
    Last,
    /// Set on a last flit that also ends a round of the arbiter that sent it.
    Mark,
    /// One bit for each VC, set for the VC of the flit on the link.
    Valid,
}

impl LinkFieldKind {
    /// Whether the allocator makes it. All else passes the crossbar.
    pub fn is_control(self) -> bool {
        matches!(self, LinkFieldKind::Last | LinkFieldKind::Mark | LinkFieldKind::Valid)
    }
}

/// A slice of the vector that runs forward along a link.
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

/// The wires that the links of one direction have.
#[derive(Clone, Debug)]
pub struct LinkType {
    /// Those that run forward, lowest bits first. The first two go all the way to the receiver.
    pub fields: Vec<LinkField>,
    /// The credits that run back: one for each VC.
    pub credit_width: u32,
    /// The acknowledgements that run back.
    pub ack_width: u32,
}

impl LinkType {
    /// `header` has the number, the name and the bits of each header field that later routers read.
    pub(crate) fn new<'a>(
        flit: &FlitFormat,
        family: RouterFamily,
        vcs: u8,
        header: impl Iterator<Item = (usize, &'a str, u32)>,
    ) -> Self {
        let mut fields = delivered_fields(flit);
        if family.drops() {
            push(&mut fields, LinkFieldKind::Waits, "waits", 1);
        }
        for (number, name, width) in header {
            push(&mut fields, LinkFieldKind::Header(number), name, width);
        }
        if !family.deflects() {
            push(&mut fields, LinkFieldKind::Last, "last", 1);
        }
        if family.has_marks() {
            push(&mut fields, LinkFieldKind::Mark, "mark", 1);
        }
        push(&mut fields, LinkFieldKind::Valid, "valid", vcs.into());
        let credit_width = if family.deflects() { 0 } else { vcs.into() };
        LinkType { fields, credit_width, ack_width: credit_width * family.ack_bits() }
    }

    /// The bits of all that runs forward.
    pub fn width(&self) -> u32 {
        self.fields.iter().map(|field| field.width).sum()
    }
}

/// The fields that an endpoint gets.
pub(crate) fn delivered_fields(flit: &FlitFormat) -> Vec<LinkField> {
    let mut fields = Vec::new();
    push(&mut fields, LinkFieldKind::Data, "data", flit.data_width());
    push(&mut fields, LinkFieldKind::Source, "source", flit.source_width);
    fields
}

fn push(fields: &mut Vec<LinkField>, kind: LinkFieldKind, name: &str, width: u32) {
    let offset = fields.last().map_or(0, |last| last.offset + last.width);
    fields.push(LinkField { kind, name: name.into(), offset, width });
}
