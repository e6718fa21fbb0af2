//! A shape's allocator: which lanes each arbiter serves.

use askama::Template;
use flitwise_network::{
    Network, Port, Vc,
    mechanisms::Arbiter,
    shape::{Output, Shape},
};

use crate::{filters, names};

pub struct AllocatorInput {
    pub name: String,
    pub is_link: bool,
    pub lanes: usize,
    pub requests: usize,
    /// For each lane, its bit of each arbiter's offers.
    pub offers: Vec<Vec<String>>,
    pub has_idle_requests: bool,
    /// For each lane and request, the pool that it is for.
    pub asks: Vec<Vec<Option<Ask>>>,
}

/// A lane's place in a pool.
#[derive(Clone)]
pub struct Ask {
    pub pool: String,
    pub bit: usize,
    /// The pool's output, unless that is an endpoint's.
    pub link: Option<String>,
    pub is_reserve: bool,
}

pub struct PoolTurn {
    pub input: String,
    pub is_link: bool,
    pub lane: usize,
    pub request_bit: usize,
    /// Its place among all lanes of the router.
    pub place: usize,
}

pub struct AllocatorPool {
    pub name: String,
    pub first: usize,
    pub vcs: usize,
    pub is_reserve: bool,
    pub arbiter: Arbiter,
    /// The pool's part of a vector that has a bit for each VC.
    pub slice: String,
    pub turns: Vec<PoolTurn>,
}

impl AllocatorPool {
    pub fn each(&self, wire: impl Fn(&PoolTurn) -> String) -> Vec<String> {
        self.turns.iter().map(wire).collect()
    }

    fn requests(&self) -> Vec<String> {
        self.each(|turn| format!("from_{}_request_i[{}]", turn.input, turn.request_bit))
    }

    /// An endpoint's flit makes itself known only once it is taken.
    fn wants(&self) -> Vec<String> {
        self.each(|turn| {
            let signal = if turn.is_link { "wants" } else { "request" };
            format!("from_{}_{signal}_i[{}]", turn.input, turn.request_bit)
        })
    }

    pub fn lasts(&self) -> Vec<String> {
        self.each(|turn| format!("from_{}_last_i[{}]", turn.input, turn.lane))
    }

    /// An endpoint's only lane always has the turn.
    pub fn lane_turns(&self) -> Vec<String> {
        self.each(|turn| match turn.is_link {
            true => format!("from_{}_turn_o[{}]", turn.input, turn.lane),
            false => "1'b1".into(),
        })
    }
}

pub struct AllocatorOutput {
    pub name: String,
    pub is_link: bool,
    pub vcs: u8,
    pub pools: Vec<AllocatorPool>,
    pub idle_vcs: Vec<u8>,
    /// For each input of the crossbar column, its name and its bits of the arbiters' connections.
    pub selects: Vec<(String, Vec<String>)>,
}

#[derive(Template)]
#[template(path = "allocator.v")]
pub struct Allocator<'a> {
    prefix: &'a str,
    router: &'a str,
    /// The VCs of each traffic class, where the higher class goes first.
    pub priority: Option<u8>,
    pub inputs: Vec<AllocatorInput>,
    pub outputs: Vec<AllocatorOutput>,
}

impl<'a> Allocator<'a> {
    pub fn new(network: &'a Network, shape: &Shape, router: &'a str) -> Self {
        let inputs = shape.inputs.iter().map(|input| {
            let lanes = usize::from(network.policy().vcs(input.port));
            AllocatorInput {
                name: network.topology().input_name(input.port),
                is_link: matches!(input.port, Port::Link(_)),
                lanes,
                requests: input.requests.len(),
                offers: vec![Vec::new(); lanes],
                has_idle_requests: false,
                asks: vec![vec![None; input.requests.len()]; lanes],
            }
        });
        let mut inputs: Vec<_> = inputs.collect();
        let outputs =
            shape.outputs.iter().map(|output| wire(network, output, &mut inputs)).collect();
        for input in &mut inputs {
            input.has_idle_requests =
                input.offers.iter().any(|offers| offers.len() < input.requests);
        }
        let priority = network.has_priority().then(|| network.policy().vcs_per_class());
        Allocator { prefix: network.name(), router, priority, inputs, outputs }
    }
}

/// Lays out an output's arbiters, and adds their offers to the inputs.
fn wire(network: &Network, output: &Output, inputs: &mut [AllocatorInput]) -> AllocatorOutput {
    let port = network.topology().output_name(output.port);
    let vcs = network.policy().vcs(output.port);
    let mut selects: Vec<_> =
        output.inputs.iter().map(|&input| (inputs[input].name.clone(), Vec::new())).collect();
    let mut pools = Vec::new();
    for pool in &output.pools {
        let (first, count) = (pool.vcs.start, pool.vcs.len());
        let name = names::pool(&port, vcs, first);
        let is_reserve = network.policy().is_reserve(output.port, Vc(first));
        let mut turns = Vec::new();
        for (bit, turn) in pool.turns.iter().enumerate() {
            let before: usize = inputs[..turn.input].iter().map(|own| own.lanes).sum();
            let (input, lane) = (&mut inputs[turn.input], turn.lane.index());
            let link = output.port.direction().map(|_| port.clone());
            input.asks[lane][turn.request] =
                Some(Ask { pool: name.clone(), bit, link, is_reserve });
            input.offers[lane].push(format!("{name}_offer[{bit}]"));
            let column = output.inputs.partition_point(|&other| other < turn.input);
            selects[column].1.push(format!("{name}_connect[{bit}]"));
            let request_bit = turn.request_bit(input.requests);
            turns.push(PoolTurn {
                input: input.name.clone(),
                is_link: input.is_link,
                lane,
                request_bit,
                place: before + lane,
            });
        }
        let slice = if count == 1 { format!("[{first}]") } else { format!("[{first}+:{count}]") };
        pools.push(AllocatorPool {
            name,
            first: first.into(),
            vcs: count,
            is_reserve,
            arbiter: network.arbiter_of(output.port, Vc(first)),
            slice,
            turns,
        });
    }
    let is_idle = |vc: &u8| !output.pools.iter().any(|pool| pool.vcs.contains(vc));
    AllocatorOutput {
        name: port,
        is_link: matches!(output.port, Port::Link(_)),
        vcs,
        pools,
        idle_vcs: (0..vcs).filter(is_idle).collect(),
        selects,
    }
}
