//! A shape's module: input buffers, route unit, allocator, crossbar and outputs.

use askama::Template;
use flitwise_network::{
    LinkFieldKind, Network, Port,
    routing::Constant,
    shape::{Input, Output, Shape},
};

use crate::{
    address::Address,
    filters,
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
            Port::Local(_) => {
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

    fn stored_wires(&self, stage: &str) -> Vec<String> {
        self.stored().map(|field| format!("{stage}_{}_{}", self.name, field.name)).collect()
    }
}

/// What one input gives a column of the crossbar.
struct Feed {
    input: String,
    wires: Vec<String>,
}

struct RouterOutput {
    name: String,
    is_link: bool,
    vcs: u8,
    /// Of what passes the crossbar.
    width: u32,
    link_width: u32,
    feeds: Vec<Feed>,
}

impl RouterOutput {
    /// The registers of the crossbar column. An endpoint's skid multiplexer has room for the OR
    /// of two legs in its own LUT, and of five with one more. Legs on links too would save LUTs,
    /// but leave more flip-flops with different resets than an ECP5 places well.
    fn legs(&self) -> usize {
        match self.feeds.len() {
            _ if self.is_link => 1,
            inputs @ 0..=2 => inputs,
            3 => 2,
            inputs => inputs.min(5),
        }
    }

    fn new(network: &Network, output: &Output, inputs: &[RouterInput]) -> Self {
        let (fields, link_width) = match output.port {
            Port::Link(direction) => {
                let all = network.link_fields(direction).into_iter();
                let switched =
                    all.filter(|f| !matches!(f.kind, LinkFieldKind::Last | LinkFieldKind::Valid));
                (switched.map(|f| (f.name, f.width)).collect(), network.link_width(direction))
            }
            Port::Local(_) => (
                vec![("data".into(), network.data_width()), ("source".into(), network.id_width())],
                0,
            ),
        };
        let fields: Vec<(String, u32)> = fields;
        let feed = |&input: &usize| {
            let input = inputs[input].name.clone();
            let wires = fields.iter().map(|(field, _)| format!("front_{input}_{field}")).collect();
            Feed { input, wires }
        };
        RouterOutput {
            name: network.topology().output_name(output.port),
            is_link: matches!(output.port, Port::Link(_)),
            vcs: network.policy().vcs(output.port),
            width: fields.iter().map(|(_, width)| width).sum(),
            link_width,
            feeds: output.inputs.iter().map(feed).collect(),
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
    constants: Vec<&'a Constant>,
    inputs: Vec<RouterInput>,
    outputs: Vec<RouterOutput>,
}

impl<'a> Router<'a> {
    pub fn new(network: &'a Network, shape: &Shape, module: &'a str, address: &Address) -> Self {
        let inputs: Vec<_> =
            shape.inputs.iter().map(|input| RouterInput::new(network, input, address)).collect();
        Router {
            prefix: network.name(),
            module,
            data_width: network.data_width(),
            id_width: network.id_width(),
            vcs: network.vcs(),
            depth: network.buffer_depth(),
            constants: route::constants(network, shape),
            outputs: shape
                .outputs
                .iter()
                .map(|to| RouterOutput::new(network, to, &inputs))
                .collect(),
            inputs,
        }
    }
}
