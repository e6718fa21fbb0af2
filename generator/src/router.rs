//! A shape's module: input buffers, route unit, allocator, crossbar and outputs.

use askama::Template;
use flitwise_network::{
    BufferMemory, Form, LinkField, LinkFieldKind, Network, Port, index_width,
    shape::{Input, Output, Shape, Turn},
};

use crate::{
    address::Address,
    filters, names,
    route::{self, Signal},
};

/// A field of what arrives at an input: a link's flit, or an endpoint's header.
struct InputField {
    name: String,
    offset: u32,
    width: u32,
    /// The route unit or the buffer's control reads it.
    is_tested: bool,
    /// It goes on to the crossbar.
    is_stored: bool,
}

impl InputField {
    /// Lint passes over wires with this in their names.
    fn unused(&self) -> &str {
        if self.is_tested || self.is_stored { "" } else { "unused_" }
    }
}

struct RouterInput {
    name: String,
    is_link: bool,
    /// Of all the fields.
    width: u32,
    lanes: usize,
    requests: usize,
    fields: Vec<InputField>,
    tested: Vec<Signal>,
}

impl RouterInput {
    fn new(network: &Network, input: &Input, address: &Address) -> Self {
        let tested = route::tested(network, input);
        let kept = route::header_signals(network, &input.kept);
        let mut end = 0;
        let mut field = |name: &str, width, kind| {
            let is_among = |signals: &[Signal]| signals.iter().any(|signal| signal.name == name);
            let (is_tested, is_stored) = match kind {
                Some(LinkFieldKind::Data | LinkFieldKind::Source) => (false, true),
                Some(LinkFieldKind::Last | LinkFieldKind::Valid) => (true, false),
                Some(LinkFieldKind::Header(_)) | None => (is_among(&tested), is_among(&kept)),
            };
            end += width;
            InputField { name: name.into(), offset: end - width, width, is_tested, is_stored }
        };
        let fields = match input.port {
            Port::Link(direction) => {
                let fields = network.link_fields(direction);
                fields.iter().map(|f| field(&f.name, f.width, Some(f.kind))).collect()
            }
            Port::Local(..) => {
                address.fields.iter().map(|f| field(&f.name, f.width, None)).collect()
            }
        };
        RouterInput {
            name: network.topology().input_name(input.port),
            is_link: matches!(input.port, Port::Link(_)),
            width: end,
            lanes: network.policy().vcs(input.port).into(),
            requests: input.requests.len(),
            fields,
            tested,
        }
    }

    fn tests_all(&self) -> bool {
        self.fields.iter().all(|field| field.is_tested)
    }

    fn stored(&self) -> impl Iterator<Item = &InputField> {
        self.fields.iter().filter(|field| field.is_stored)
    }

    fn stored_width(&self) -> u32 {
        self.stored().map(|field| field.width).sum()
    }

    /// Of a flit in a queue: the stored fields, `last` and its exit's number.
    fn word_width(&self) -> u32 {
        self.stored_width() + 1 + index_width(self.requests)
    }

    fn stored_wires(&self, stage: &str) -> Vec<String> {
        self.stored().map(|field| format!("{stage}_{}_{}", self.name, field.name)).collect()
    }
}

/// A part of an output's crossbar column.
struct Column {
    name: &'static str,
    legs: usize,
    offset: u32,
    width: u32,
    /// What it takes from each input.
    wires: Vec<Vec<String>>,
}

/// The registers that a column's payload is split into, where they save the most LUTs. With legs
/// everywhere there are more flip-flops with different resets than an ECP5 places well.
fn legs(output: &Output, form: Form) -> usize {
    match (output.port, output.inputs.len()) {
        _ if !form.splits_columns => 1,
        (Port::Link(_), ..=3) => 1,
        (Port::Link(_), _) => 4,
        // The skid multiplexer has room for the OR of two legs in its LUT, and of five with one more.
        (Port::Local(..), 3) => 2,
        (Port::Local(..), inputs) => inputs.min(5),
    }
}

struct RouterOutput {
    name: String,
    is_link: bool,
    vcs: u8,
    /// Of what passes the crossbar.
    width: u32,
    link_width: u32,
    inputs: Vec<String>,
    columns: Vec<Column>,
    /// The bits by which lanes ask for it.
    requests: Vec<String>,
}

impl RouterOutput {
    fn new(network: &Network, shape: &Shape, output: &Output, inputs: &[RouterInput]) -> Self {
        let fields = network.output_fields(output.port);
        let of_kind = |is_wanted: fn(LinkFieldKind) -> bool| {
            Vec::from_iter(fields.iter().filter(|field| is_wanted(field.kind)))
        };
        let payload = of_kind(|kind| matches!(kind, LinkFieldKind::Data | LinkFieldKind::Source));
        let header = of_kind(|kind| matches!(kind, LinkFieldKind::Header(_)));
        let column = |name, legs, fields: &[&LinkField]| {
            let wires = |&input: &usize| {
                fields.iter().map(|own| names::front(network, &shape.inputs[input], own)).collect()
            };
            let (offset, width) = (fields[0].offset, fields.iter().map(|field| field.width).sum());
            Column { name, legs, offset, width, wires: output.inputs.iter().map(wires).collect() }
        };
        let columns = match legs(output, network.form()) {
            legs if legs == 1 || header.is_empty() => {
                vec![column("column", legs, &[payload, header].concat())]
            }
            // The next router routes on the header, and has no time for an OR of legs.
            legs => vec![column("column", legs, &payload), column("header_column", 1, &header)],
        };
        let request = |turn: &Turn| {
            let input = &inputs[turn.input];
            format!("from_{}_request[{}]", input.name, turn.request_bit(input.requests))
        };
        RouterOutput {
            requests: output.pools.iter().flat_map(|pool| &pool.turns).map(request).collect(),
            name: network.topology().output_name(output.port),
            is_link: matches!(output.port, Port::Link(_)),
            vcs: network.policy().vcs(output.port),
            width: columns.iter().map(|column| column.width).sum(),
            link_width: fields.iter().map(|field| field.width).sum(),
            inputs: output.inputs.iter().map(|&input| inputs[input].name.clone()).collect(),
            columns,
        }
    }
}

#[derive(Template)]
#[template(path = "router.v")]
pub struct Router<'a> {
    prefix: &'a str,
    module: &'a str,
    data_width: u32,
    id_width: u32,
    vcs: u8,
    depth: u32,
    count_bits: u32,
    form: Form,
    /// The block that keeps the flits behind each lane's front, where the buffer does not.
    queue: Option<&'static str>,
    constants: Vec<Signal>,
    /// The bits of a sender's path, where it has one.
    path_width: Option<u32>,
    inputs: Vec<RouterInput>,
    outputs: Vec<RouterOutput>,
    /// Each endpoint's port, with whether it sends and whether it receives.
    locals: Vec<(String, bool, bool)>,
    is_restricted: bool,
    has_counters: bool,
}

impl<'a> Router<'a> {
    pub fn new(network: &'a Network, shape: &Shape, module: &'a str, address: &Address) -> Self {
        let inputs: Vec<_> =
            shape.inputs.iter().map(|input| RouterInput::new(network, input, address)).collect();
        let local =
            |(port, sends, receives)| (network.topology().output_name(port), sends, receives);
        Router {
            locals: shape.local_ports().map(local).collect(),
            is_restricted: network.is_restricted(),
            has_counters: network.counter_bits() > 0,
            prefix: network.name(),
            module,
            data_width: network.payload_width(),
            id_width: network.id_width(),
            vcs: network.vcs(),
            depth: network.buffer_depth(),
            count_bits: index_width(network.buffer_depth() as usize),
            form: network.form(),
            queue: match network.form().buffer_memory {
                BufferMemory::Registers => Some("register_queue"),
                BufferMemory::LutRam => None,
                BufferMemory::BlockRam => Some("block_ram_queue"),
            },
            constants: route::tied(network, shape),
            path_width: address.path_width(),
            outputs: shape
                .outputs
                .iter()
                .map(|to| RouterOutput::new(network, shape, to, &inputs))
                .collect(),
            inputs,
        }
    }
}
