//! What differs among the routers of a variant, beside what their route units compare with: the trees of the groups.

use flitwise_network::{
    EndpointId, Plane, RouterId, index_width,
    plane::{Input, RouterVariant},
};

use crate::verilog::{Expr, name};

/// An input of a router, with its value at one.
pub struct Tie {
    pub name: String,
    pub width: u32,
    pub value: Expr,
}

fn tie(name: String, parts: Vec<(u32, u32)>) -> Tie {
    let width = parts.iter().map(|(_, width)| width).sum();
    Tie { name, width, value: Expr::hex(parts.into_iter(), width) }
}

pub fn all(plane: &Plane, variant: &RouterVariant, router: RouterId) -> Vec<Tie> {
    (0..variant.inputs.len()).filter_map(|input| trees(plane, variant, input, router)).collect()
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
    pub fn new(plane: &Plane, input: &Input) -> Option<Self> {
        let routing = &plane.routing;
        let by_source = plane.has_trees_by_source() && input.port.direction().is_some();
        let source_bits = if by_source { plane.flit.source_width } else { 0 };
        let entry = usize::from(plane.policy.vcs(input.port)) * input.requests.len();
        let index_bits = routing.fields[routing.group_field?].width + source_bits;
        Some(Trees { by_source, index_bits, stride_bits: index_width(entry) })
    }
}

/// For each sender and group, the requests that each VC of an input makes.
fn trees(plane: &Plane, variant: &RouterVariant, input: usize, router: RouterId) -> Option<Tie> {
    let Trees { by_source, index_bits, stride_bits } = Trees::new(plane, &variant.inputs[input])?;
    let (port, requests) = (variant.inputs[input].port, variant.inputs[input].requests.len());
    let sender =
        plane.topology.stream_at(router, port).map(|stream| plane.topology.owner(stream).0);
    let group_bits = index_width(plane.talks.groups().len() + 1);
    let mut bits = vec![(0, 1); 1 << (index_bits + stride_bits)];
    let sources = EndpointId::all(if by_source { plane.topology.endpoints() } else { 1 });
    for (output, candidates) in variant.candidate_vcs() {
        for turn in candidates.turns.iter().filter(|turn| turn.input == input) {
            let input_vc = (router, port, turn.vc);
            for (number, group) in (1..).zip(plane.talks.groups()) {
                let is_branch = |source: &EndpointId| {
                    let mut hops =
                        plane.branches(input_vc, sender.unwrap_or(*source), group.number).iter();
                    hops.any(|hop| hop.port == output.port && hop.vcs == candidates.vcs)
                };
                for source in sources.clone().filter(is_branch) {
                    let entry = (source.index() << group_bits | number) << stride_bits;
                    bits[entry + turn.request_bit(requests)].0 = 1;
                }
            }
        }
    }
    Some(tie(name!(plane.topology.input_name(port), "trees"), bits))
}
