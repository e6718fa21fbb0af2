//! What each block's ports must be joined to, for its properties to be the router's.

use flitwise_generator::names;
use flitwise_network::{
    Network, Port,
    link::{LinkField, LinkFieldKind},
    plane::{Input, Output, RouterVariant},
};

/// A port of an instance, which must equal some of the router's ports and wires.
pub(crate) struct Join {
    /// The stem of the property that rests on it.
    pub property: &'static str,
    pub instance: String,
    pub port: &'static str,
    pub outer: String,
}

/// Rows of property, port and outer signals, in which `@` is the name of the router's port.
type Rows = &'static [(&'static str, &'static str, &'static str)];

const ANY_INPUT: Rows = &[
    ("no_overflow", "rst", "rst"),
    ("no_overflow", "pop_i", "from_@_pop"),
    ("in_order", "request_o", "from_@_request"),
];
const BUFFER: Rows = &[
    ("credits_conserved", "credit_o", "@_credit_o"),
    ("in_order", "turn_i", "from_@_switch_grant"),
];
const INGRESS: Rows = &[
    ("axi_stream", "tvalid_i", "@_tvalid_i"),
    ("axi_stream", "tready_o", "@_tready_o"),
    ("axi_stream", "bad_dest_o", "@_bad_dest_o"),
    ("in_order", "tlast_i", "@_tlast_i"),
    ("in_order", "last_o", "from_@_last"),
    ("in_order", "tdata_i", "@_tdata_i"),
    ("in_order", "data_o", "front_@_data"),
];
const SENDER: Rows = &[
    ("no_overflow", "rst", "rst"),
    ("no_overflow", "send_i", "to_@_send"),
    ("credits_conserved", "credit_o", "to_@_credit"),
];
const DRIVER: Rows =
    &[("credits_conserved", "refund_i", "@_credit_i"), ("in_order", "link_o", "@_link_o")];
const EGRESS: Rows = &[
    ("axi_stream", "tvalid_o", "@_tvalid_o"),
    ("axi_stream", "tready_i", "@_tready_i"),
    ("in_order", "last_i", "to_@_idle"),
    ("in_order", "flit_i", "out_@_flit"),
    ("in_order", "tlast_o", "@_tlast_o"),
    ("in_order", "beat_o", "@_tid_o, @_tdata_o"),
];

fn instance<'a>(
    name: &'a str,
    block: &'a str,
) -> impl Fn(&(&'static str, &'static str, &str)) -> Join {
    move |&(property, port, outer)| Join {
        property,
        instance: format!("{name}_{block}"),
        port,
        outer: outer.replace('@', name),
    }
}

fn of_input(network: &Network, input: &Input) -> Vec<Join> {
    let name = network.topology().input_name(input.port);
    let Port::Link(direction) = input.port else {
        let allowed = if network.plane().is_restricted() { " && @_allowed_i" } else { "" };
        let known = format!("@_tdest_i < {}{allowed}", network.endpoints());
        let known = [("axi_stream", "known_i", &*known)];
        return ANY_INPUT
            .iter()
            .chain(INGRESS)
            .chain(&known)
            .map(instance(&name, "ingress"))
            .collect();
    };
    let fields = &network.plane().link_type(direction).fields;
    let list = |is_wanted: &dyn Fn(LinkFieldKind) -> bool, wire: fn(&LinkField) -> String| {
        Vec::from_iter(fields.iter().rev().filter(|field| is_wanted(field.kind)).map(wire))
            .join(", ")
    };
    let is_stored = |kind| match kind {
        LinkFieldKind::Data | LinkFieldKind::Source => true,
        LinkFieldKind::Header(field) => input.kept.contains(&field),
        _ => false,
    };
    let is_tail = |kind| matches!(kind, LinkFieldKind::Last | LinkFieldKind::Mark);
    let slice = |field: &LinkField| format!("@_link_i[{}+:{}]", field.offset, field.width);
    let flits = [
        ("valid_i", list(&|kind| kind == LinkFieldKind::Valid, slice)),
        ("last_i", list(&is_tail, slice)),
        ("last_o", list(&is_tail, |field| format!("from_@_{}", field.name))),
        ("flit_i", list(&is_stored, slice)),
        ("flit_o", list(&is_stored, |field| format!("front_@_{}", field.name))),
    ];
    let flits = flits.each_ref().map(|(port, outer)| ("in_order", *port, &**outer));
    ANY_INPUT.iter().chain(BUFFER).chain(&flits).map(instance(&name, "buffer")).collect()
}

fn of_output(network: &Network, output: &Output) -> Vec<Join> {
    let (name, vcs) =
        (network.topology().output_name(output.port), network.plane().policy.vcs(output.port));
    let (block, rows) =
        if output.port.direction().is_some() { ("driver", DRIVER) } else { ("egress", EGRESS) };
    let arbiters = output.candidates.iter().map(|candidates| {
        let stem = format!("allocator.{}", names::candidates(&name, vcs, candidates.vcs.start));
        instance(&stem, "arbiter")(&("unmixed", "rst", "rst"))
    });
    let has_marks = network.plane().family.has_marks() && output.port.direction().is_some();
    let marks = has_marks.then_some(&("served", "closed_i", "to_@_mark, to_@_idle"));
    SENDER.iter().chain(rows).chain(marks).map(instance(&name, block)).chain(arbiters).collect()
}

pub(crate) fn joins(network: &Network, variant: &RouterVariant) -> Vec<Join> {
    let inputs = variant.inputs.iter().flat_map(|input| of_input(network, input));
    inputs.chain(variant.outputs.iter().flat_map(|output| of_output(network, output))).collect()
}
