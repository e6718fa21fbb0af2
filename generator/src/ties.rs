//! What differs among the routers of a shape, beside what their route units compare with: the
//! weights of their arbiters, and the trees of the groups.

use flitwise_network::{
    EndpointId, Network, RouterId, Vc, index_width,
    mechanisms::Arbiter,
    shape::{Output, Pool, Shape},
};

use crate::{literal, names};

/// An input of a router, with its value at one.
pub struct Tie {
    pub name: String,
    pub width: u32,
    pub value: String,
}

fn tie(name: String, parts: Vec<(u32, u32)>) -> Tie {
    let width = parts.iter().map(|part| part.1).sum();
    Tie { name, width, value: literal::hex(parts.into_iter(), width) }
}

pub fn all(network: &Network, shape: &Shape, router: RouterId) -> Vec<Tie> {
    let trees = (0..shape.inputs.len()).filter_map(|input| trees(network, shape, input, router));
    weights(network, shape, router).into_iter().chain(trees).collect()
}

/// The bits of a weight, if the arbiters have any. Synthesis removes those that a router has no use for.
pub fn weight_bits(network: &Network) -> u32 {
    index_width(network.streams().max(network.vcs().into()) + 1)
}

pub fn weights(network: &Network, shape: &Shape, router: RouterId) -> Vec<Tie> {
    let bits = weight_bits(network);
    let is_weighted = |(output, pool): &(&Output, &Pool)| {
        network.arbiter_of(output.port, Vc(pool.vcs.start)) == Arbiter::SenderFair
    };
    let of_pool = |(output, pool): (&Output, &Pool)| {
        let (port, vcs) =
            (network.topology().output_name(output.port), network.policy().vcs(output.port));
        let inputs = pool.turns.iter().map(|turn| shape.inputs[turn.input].port);
        let weights = inputs.map(|input| (network.weight(router, input, output.port), bits));
        tie(format!("{}_weights", names::pool(&port, vcs, pool.vcs.start)), weights.collect())
    };
    shape.pools().filter(is_weighted).map(of_pool).collect()
}

/// The sizes of an input's table of trees.
#[derive(Clone, Copy)]
pub struct Trees {
    /// Whether the sender's number is above the group's in the index.
    pub by_source: bool,
    pub index_bits: u32,
    pub stride_bits: u32,
}

impl Trees {
    pub fn new(network: &Network, shape: &Shape, input: usize) -> Option<Self> {
        let (routing, input) = (network.routing(), &shape.inputs[input]);
        let by_source = network.has_trees_by_source() && input.port.direction().is_some();
        let source_bits = if by_source { network.id_width() } else { 0 };
        let entry = usize::from(network.policy().vcs(input.port)) * input.requests.len();
        let index_bits = routing.fields[routing.group_field?].width + source_bits;
        Some(Trees { by_source, index_bits, stride_bits: index_width(entry) })
    }
}

/// For each sender and group, the requests that each lane of an input makes.
fn trees(network: &Network, shape: &Shape, input: usize, router: RouterId) -> Option<Tie> {
    let Trees { by_source, index_bits, stride_bits } = Trees::new(network, shape, input)?;
    let (port, requests) = (shape.inputs[input].port, shape.inputs[input].requests.len());
    let own = network.topology().stream_at(router, port).map(|stream| network.owner(stream).0);
    let group_bits = index_width(network.groups().len() + 1);
    let mut bits = vec![(0, 1); 1 << (index_bits + stride_bits)];
    let sources = EndpointId::all(if by_source { network.endpoints() } else { 1 });
    for (output, pool) in shape.pools() {
        for turn in pool.turns.iter().filter(|turn| turn.input == input) {
            let lane = (router, port, Vc(turn.lane.0));
            for (number, group) in (1..).zip(network.groups()) {
                let is_branch = |source: &EndpointId| {
                    let mut hops =
                        network.branches(lane, own.unwrap_or(*source), group.number).iter();
                    hops.any(|hop| hop.port == output.port && hop.vcs == pool.vcs)
                };
                for source in sources.clone().filter(is_branch) {
                    let entry = (source.index() << group_bits | number) << stride_bits;
                    bits[entry + turn.request_bit(requests)].0 = 1;
                }
            }
        }
    }
    Some(tie(format!("{}_trees", network.topology().input_name(port)), bits))
}
