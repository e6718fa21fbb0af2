//! The properties that join the blocks of one shape of router.

use askama::Template;
use flitwise_generator::{names, tied};
use flitwise_network::{
    BufferMemory, LinkField, LinkFieldKind, Network,
    shape::{self, Shape},
};

use crate::{
    Limits,
    bounds::Wait,
    joins::{Join, joins},
};

struct Input {
    name: String,
    is_link: bool,
    lanes: u8,
    /// For each lane, the requests that some arbiter hears.
    request_bits: Vec<Vec<usize>>,
}

struct Turn {
    input: String,
    lane: u8,
    request_bit: usize,
    /// What passes the crossbar, highest bits first.
    fronts: Vec<String>,
}

struct Pool {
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
    pools: Vec<Pool>,
}

#[derive(Template)]
#[template(path = "router.vh")]
pub(crate) struct Router {
    has_queues: bool,
    input_wait: u64,
    constants: Vec<String>,
    joins: Vec<Join>,
    inputs: Vec<Input>,
    outputs: Vec<Output>,
}

impl Router {
    pub fn new(network: &Network, shape: &Shape, limits: &Limits) -> Self {
        let (topology, policy) = (network.topology(), network.policy());
        let input = |input: &shape::Input| Input {
            name: topology.input_name(input.port),
            is_link: input.port.direction().is_some(),
            lanes: policy.vcs(input.port),
            request_bits: vec![Vec::new(); policy.vcs(input.port).into()],
        };
        let mut inputs: Vec<_> = shape.inputs.iter().map(input).collect();
        let mut turn = |turn: &shape::Turn, fields: &[LinkField]| {
            let request_bit = turn.request_bit(shape.inputs[turn.input].requests.len());
            inputs[turn.input].request_bits[turn.lane.index()].push(request_bit);
            let fronts = fields
                .iter()
                .rev()
                .map(|own| names::front(network, &shape.inputs[turn.input], own));
            Turn {
                input: inputs[turn.input].name.clone(),
                lane: turn.lane.0,
                request_bit,
                fronts: fronts.collect(),
            }
        };
        let output = |output: &shape::Output| {
            let (name, vcs) = (topology.output_name(output.port), policy.vcs(output.port));
            let mut fields = network.output_fields(output.port);
            fields
                .retain(|field| !matches!(field.kind, LinkFieldKind::Last | LinkFieldKind::Valid));
            let pool = |pool: &shape::Pool| Pool {
                name: names::pool(&name, vcs, pool.vcs.start),
                first: pool.vcs.start,
                vcs: pool.vcs.len(),
                turns: pool.turns.iter().map(|own| turn(own, &fields)).collect(),
                wait: limits.wait(network, output.port, pool),
            };
            Output {
                pools: output.pools.iter().map(pool).collect(),
                is_link: output.port.direction().is_some(),
                width: fields.iter().map(|field| field.width).sum(),
                name,
                vcs,
            }
        };
        Router {
            has_queues: network.form().buffer_memory != BufferMemory::LutRam,
            constants: tied(network, shape).into_iter().map(|own| own.name).collect(),
            joins: joins(network, shape),
            input_wait: limits.input_wait(network),
            outputs: shape.outputs.iter().map(output).collect(),
            inputs,
        }
    }
}
