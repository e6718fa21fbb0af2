//! The allocator in which a grant stays parked with its input VC.

use askama::Template;
use flitwise_network::{Plane, plane::Grace, router::Arbiter};

use super::wiring::{Candidates, Input, Output, Wiring};
use crate::{
    router::with_marks,
    verilog::{Expr, Instance, Instances, any_of, concat, filters, name, sizes, wire},
};

#[derive(Template)]
#[template(path = "router/allocator/parked.v")]
pub struct Parked<'a> {
    router: &'a str,
    wiring: Wiring,
    grace: Option<Grace>,
    /// For each output, the blocks of each set of candidates.
    arbiters: Vec<Vec<CandidateBlocks>>,
}

struct CandidateBlocks {
    arbiter: Instance,
    /// Knows who owns each VC, unless the arbiter does.
    parked_vcs: Option<Instance>,
}

impl<'a> Parked<'a> {
    pub fn new(plane: &Plane, router: &'a str, wiring: Wiring, parts: &mut Instances) -> Self {
        let of_output = |output: &Output| {
            let blocks = |candidates| CandidateBlocks::new(plane, candidates, parts);
            output.candidates.iter().map(blocks).collect()
        };
        let arbiters = wiring.outputs.iter().map(of_output).collect();
        Parked { router, wiring, grace: plane.grace(), arbiters }
    }

    /// Each turn's `last`, and above those their marks, where they have any.
    fn tails(&self, candidates: &Candidates) -> Expr {
        let marks = if self.wiring.has_marks { candidates.marks() } else { Vec::new() };
        concat(candidates.of_vcs("last_i").into_iter().chain(marks))
    }
}

impl CandidateBlocks {
    fn new(plane: &Plane, candidates: &Candidates, parts: &mut Instances) -> Self {
        let (name, inputs, vcs) =
            (name!(candidates.name, "arbiter"), candidates.turns.len(), candidates.vcs);
        let arbiter = match candidates.arbiter {
            Arbiter::SenderFair if plane.grace().is_some() => {
                let sizes = [sizes![LANES = inputs], candidates.feed_sizes()].concat();
                parts.block("fair_pool_arbiter", name, sizes).tall()
            }
            Arbiter::SenderFair | Arbiter::RoundRobin if vcs == 1 => {
                parts.block("arbiter", name, with_marks(plane, sizes![LANES = inputs]))
            }
            Arbiter::RoundRobin => {
                parts.block("pool_arbiter", name, sizes![LANES = inputs, VCS = vcs])
            }
            _ => {
                let sizes = sizes![INPUT_VCS = inputs, VCS = vcs];
                return CandidateBlocks {
                    arbiter: candidates.picker(parts),
                    parked_vcs: Some(parts.block(
                        "parked_vcs",
                        name!(candidates.name, "vcs"),
                        sizes,
                    )),
                };
            }
        };
        CandidateBlocks { arbiter, parked_vcs: None }
    }
}

impl Input {
    /// What ends the wait of an output VC for more of a round from one of its VCs.
    fn departures(&self, vc: &usize, grace: &Grace) -> Vec<Expr> {
        let (mut terms, mut deliveries) = (Vec::new(), Vec::new());
        for turn in self.turns[*vc].iter().flatten() {
            let request = wire!("from", self.name, "request_i").bit(&turn.request);
            match grace {
                Grace::UntilLinkRequest if turn.link.is_none() && self.is_link => {
                    deliveries.push(request)
                }
                _ => terms.push(request),
            }
        }
        if !deliveries.is_empty() {
            let mark = wire!("from", self.name, "mark_i").bit(*vc);
            terms.push(mark.and(any_of(deliveries).grouped()).grouped());
        }
        terms
    }
}
