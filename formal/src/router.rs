//! The properties that join the blocks of one variant of router.

use askama::Template;
use flitwise_generator::{Expr, names, tied};
use flitwise_network::{
    Network, link::LinkField, plane, plane::RouterVariant, router::BufferMemory,
};

use crate::{
    Limits,
    bounds::{Wait, feeds},
    joins::{Join, joins},
};

struct Input {
    name: String,
    is_link: bool,
    vcs: u8,
    /// The depth of its buffers, where a queue holds them.
    queue_depth: Option<u32>,
    /// For each VC, the requests that some arbiter hears.
    request_bits: Vec<Vec<usize>>,
}

struct Turn {
    input: String,
    vc: u8,
    request_bit: usize,
    has_mark: bool,
    /// What passes the crossbar, highest bits first.
    fronts: Vec<Expr>,
}

struct Candidates {
    name: String,
    first: u8,
    vcs: usize,
    turns: Vec<Turn>,
    /// The number of turns in each feed.
    feeds: Vec<usize>,
    wait: Wait,
}

impl Candidates {
    /// The parameters that its rounds and its service begin with.
    fn sizes(&self) -> String {
        let first = |feed| format!("16'd{}", self.feeds[..feed].iter().sum::<usize>());
        let firsts = Vec::from_iter((0..=self.feeds.len()).rev().map(first)).join(", ");
        let (inputs, feeds) = (self.turns.len(), self.feeds.len());
        format!("{inputs}, {}, {feeds}, {{{firsts}}}, {}", self.vcs, self.wait.turn_packets)
    }
}

struct Output {
    name: String,
    is_link: bool,
    has_marks: bool,
    vcs: u8,
    /// Of what passes the crossbar.
    width: u32,
    candidates: Vec<Candidates>,
}

#[derive(Template)]
#[template(path = "router.vh")]
pub(crate) struct Router {
    input_wait: u64,
    constants: Vec<String>,
    joins: Vec<Join>,
    inputs: Vec<Input>,
    outputs: Vec<Output>,
}

impl Router {
    pub fn new(network: &Network, variant: &RouterVariant, limits: &Limits) -> Self {
        let (topology, policy) = (network.topology(), &network.plane().policy);
        let has_marks = network.plane().family.has_marks();
        let input = |input: &plane::Input| Input {
            name: topology.input_name(input.port),
            is_link: input.port.direction().is_some(),
            vcs: policy.vcs(input.port),
            queue_depth: input
                .buffer
                .filter(|buffer| buffer.memory != BufferMemory::LutRam)
                .map(|buffer| buffer.depth),
            request_bits: vec![Vec::new(); policy.vcs(input.port).into()],
        };
        let mut inputs: Vec<_> = variant.inputs.iter().map(input).collect();
        let mut turn = |turn: &plane::Turn, fields: &[LinkField]| {
            let request_bit = turn.request_bit(variant.inputs[turn.input].requests.len());
            inputs[turn.input].request_bits[turn.vc.index()].push(request_bit);
            let fronts = fields.iter().rev().map(|field| {
                names::crossbar_input(network.plane(), &variant.inputs[turn.input], field)
            });
            Turn {
                input: inputs[turn.input].name.clone(),
                vc: turn.vc.0,
                request_bit,
                has_mark: has_marks && inputs[turn.input].is_link,
                fronts: fronts.collect(),
            }
        };
        let output = |output: &plane::Output| {
            let (name, vcs) = (topology.output_name(output.port), policy.vcs(output.port));
            let mut fields = network.plane().output_fields(output.port);
            fields.retain(|field| !field.kind.is_control());
            let candidates = |candidates: &plane::CandidateVcs| Candidates {
                name: names::candidates(&name, vcs, candidates.vcs.start),
                first: candidates.vcs.start,
                vcs: candidates.vcs.len(),
                turns: candidates.turns.iter().map(|way| turn(way, &fields)).collect(),
                feeds: feeds(network, variant, candidates),
                wait: limits.wait(network, variant, output.port, candidates),
            };
            Output {
                candidates: output.candidates.iter().map(candidates).collect(),
                is_link: output.port.direction().is_some(),
                has_marks: has_marks && output.port.direction().is_some(),
                width: fields.iter().map(|field| field.width).sum(),
                name,
                vcs,
            }
        };
        let outputs = variant.outputs.iter().map(output).collect();
        let position = tied(network.plane(), variant).into_iter().map(|signal| signal.name);
        let numbers =
            inputs.iter().filter(|input| !input.is_link).map(|input| format!("{}_id", input.name));
        Router {
            constants: position.chain(numbers).collect(),
            joins: joins(network, variant),
            input_wait: limits.input_wait(network),
            outputs,
            inputs,
        }
    }
}
