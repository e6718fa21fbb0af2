//! The properties that join the blocks of one variant of router.

use askama::Template;
use flitwise_generator::{Expr, names, tied};
use flitwise_network::{
    Network,
    link::{LinkField, LinkFieldKind},
    plane,
    plane::RouterVariant,
    router::BufferMemory,
};

use crate::{
    Limits,
    bounds::Wait,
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
    /// What passes the crossbar, highest bits first.
    fronts: Vec<Expr>,
}

struct Candidates {
    name: String,
    first: u8,
    vcs: usize,
    turns: Vec<Turn>,
    wait: Wait,
}

struct Output {
    name: String,
    is_link: bool,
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
                fronts: fronts.collect(),
            }
        };
        let output = |output: &plane::Output| {
            let (name, vcs) = (topology.output_name(output.port), policy.vcs(output.port));
            let mut fields = network.plane().output_fields(output.port);
            fields
                .retain(|field| !matches!(field.kind, LinkFieldKind::Last | LinkFieldKind::Valid));
            let candidates = |candidates: &plane::CandidateVcs| Candidates {
                name: names::candidates(&name, vcs, candidates.vcs.start),
                first: candidates.vcs.start,
                vcs: candidates.vcs.len(),
                turns: candidates.turns.iter().map(|way| turn(way, &fields)).collect(),
                wait: limits.wait(network, output.port, candidates),
            };
            Output {
                candidates: output.candidates.iter().map(candidates).collect(),
                is_link: output.port.direction().is_some(),
                width: fields.iter().map(|field| field.width).sum(),
                name,
                vcs,
            }
        };
        Router {
            constants: tied(network.plane(), variant)
                .into_iter()
                .map(|signal| signal.name)
                .collect(),
            joins: joins(network, variant),
            input_wait: limits.input_wait(network),
            outputs: variant.outputs.iter().map(output).collect(),
            inputs,
        }
    }
}
