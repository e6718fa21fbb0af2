//! A shape's module: input buffers, route unit, allocator, crossbar and outputs.

use askama::Template;
use flitwise_network::{
    BufferMemory, Form, LinkField, LinkFieldKind, Network, Port, Vc, index_width,
    mechanisms::{MOST_DROPS, Mechanisms, Switching},
    shape::{Output, Shape, Turn},
};

use crate::{
    address::Address,
    admission::Stages,
    filters, names,
    ports::{self, Joined},
    route::{self, Signal},
    ties::{self, Tie, Trees},
};

/// A field of what arrives at an input: a link's flit, or an endpoint's header.
pub struct InputField {
    pub name: String,
    pub offset: u32,
    pub width: u32,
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

pub struct RouterInput {
    pub name: String,
    pub is_link: bool,
    /// Of all the fields.
    pub width: u32,
    lanes: usize,
    pub requests: usize,
    pub fields: Vec<InputField>,
    pub tested: Vec<Signal>,
    stages: Stages,
    trees: Option<Trees>,
}

impl RouterInput {
    fn new(network: &Network, shape: &Shape, number: usize, address: &Address) -> Self {
        let input = &shape.inputs[number];
        let group = route::header_signals(network, &network.routing().group_field);
        let goes_on = input.exits.iter().any(|exit| exit.port.direction().is_some());
        let tested = route::tested(network, input);
        let kept = route::header_signals(network, &input.kept);
        let mut end = 0;
        let mut field = |name: &str, width, kind| {
            let is_among = |signals: &[Signal]| signals.iter().any(|signal| signal.name == name);
            let (is_tested, is_stored) = match kind {
                Some(LinkFieldKind::Data | LinkFieldKind::Source | LinkFieldKind::More) => {
                    (false, true)
                }
                Some(LinkFieldKind::Waits) => (true, goes_on),
                Some(LinkFieldKind::Last | LinkFieldKind::Valid) => (true, false),
                Some(LinkFieldKind::Header(_)) | None => {
                    (is_among(&tested) || is_among(&group), is_among(&kept))
                }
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
            stages: Stages::new(network.mechanisms(), input.port),
            trees: Trees::new(network, shape, number),
        }
    }

    fn buffer_exits(&self) -> usize {
        if self.stages.has_sets { 1 } else { self.requests }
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
        self.stored_width() + 1 + index_width(self.buffer_exits())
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

pub struct RouterOutput {
    pub name: String,
    pub is_link: bool,
    vcs: u8,
    /// Of what passes the crossbar.
    width: u32,
    pub link_width: u32,
    inputs: Vec<String>,
    columns: Vec<Column>,
    /// The bits by which lanes ask for it.
    requests: Vec<String>,
    /// The credits that each VC needs before it takes a head.
    rooms: Vec<u32>,
}

impl RouterOutput {
    fn new(network: &Network, shape: &Shape, output: &Output, inputs: &[RouterInput]) -> Self {
        let fields = network.output_fields(output.port);
        let of_kind = |is_wanted: fn(LinkFieldKind) -> bool| {
            Vec::from_iter(fields.iter().filter(|field| is_wanted(field.kind)))
        };
        let payload = of_kind(|kind| {
            matches!(kind, LinkFieldKind::Data | LinkFieldKind::Source | LinkFieldKind::More)
        });
        let header =
            of_kind(|kind| matches!(kind, LinkFieldKind::Header(_) | LinkFieldKind::Waits));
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
        let name = network.topology().output_name(output.port);
        RouterOutput {
            requests: match network.mechanisms().claims_vcs() {
                true => vec![format!("to_{name}_asked")],
                false => output.pools.iter().flat_map(|pool| &pool.turns).map(request).collect(),
            },
            rooms: Vc::all(network.vcs().into()).map(|vc| network.room(output.port, vc)).collect(),
            name,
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
    pub prefix: &'a str,
    pub module: &'a str,
    pub mechanisms: &'a Mechanisms,
    address: &'a Address<'a>,
    pub data_width: u32,
    pub id_width: u32,
    pub dest_width: u32,
    vcs: u8,
    depth: u32,
    count_bits: u32,
    form: Form,
    /// The block that keeps the flits behind each lane's front, where the buffer does not.
    queue: Option<&'static str>,
    /// The inputs that are tied to constants, and those of them that the route unit reads.
    constants: Vec<Signal>,
    pub routed_by: Vec<Signal>,
    /// The ports that its mechanisms add, to it and to its allocator.
    pub more_ports: Vec<Joined>,
    allocator_ports: Vec<Joined>,
    /// The bits of a sender's path, where it has one.
    pub path_width: Option<u32>,
    pub inputs: Vec<RouterInput>,
    pub outputs: Vec<RouterOutput>,
    /// Each endpoint's port, with whether it sends and whether it receives.
    pub locals: Vec<(String, bool, bool)>,
    pub is_restricted: bool,
    has_counters: bool,
}

impl<'a> Router<'a> {
    pub fn new(network: &'a Network, shape: &Shape, module: &'a str, address: &'a Address) -> Self {
        let inputs: Vec<_> = (0..shape.inputs.len())
            .map(|input| RouterInput::new(network, shape, input, address))
            .collect();
        let local =
            |(port, sends, receives)| (network.topology().output_name(port), sends, receives);
        let (routed_by, ties) =
            (route::tied(network, shape), ties::all(network, shape, shape.routers[0]));
        let ties = ties.into_iter().map(|Tie { name, width, .. }| Signal { name, width });
        Router {
            locals: shape.local_ports().map(local).collect(),
            is_restricted: network.is_restricted(),
            has_counters: network.counter_bits() > 0,
            prefix: network.name(),
            module,
            mechanisms: network.mechanisms(),
            address,
            dest_width: network.dest_width(),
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
            constants: routed_by.iter().cloned().chain(ties).collect(),
            routed_by,
            more_ports: ports::of_router(network, shape),
            allocator_ports: ports::of_allocator(network, shape),
            path_width: address.path_width(),
            outputs: shape
                .outputs
                .iter()
                .map(|to| RouterOutput::new(network, shape, to, &inputs))
                .collect(),
            inputs,
        }
    }

    /// Whether a sender's `tdest` leads anywhere.
    pub fn known(&self, port: &str) -> String {
        let allowed =
            if self.is_restricted { format!(" && {port}_allowed_i") } else { String::new() };
        format!("{port}_tdest_known{allowed}")
    }

    /// What an ingress keeps of a beat.
    fn beat(&self, port: &str, stage: &str) -> Vec<String> {
        let fields =
            ["data", "more"].into_iter().take(1 + usize::from(self.mechanisms.joins_pieces()));
        fields.map(|field| format!("{stage}_{port}_{field}")).collect()
    }

    fn limit(&self) -> u32 {
        self.mechanisms.packet_limit.unwrap_or(1)
    }

    /// Whether the allocator is told of room for a packet, in place of credits.
    fn credits_packets(&self) -> bool {
        self.mechanisms.needs_room() && !self.mechanisms.claims_vcs()
    }

    fn has_probes(&self) -> bool {
        self.mechanisms.switching == Switching::Circuit
    }
}
