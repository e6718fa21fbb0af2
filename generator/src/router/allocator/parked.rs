//! The allocator in which a grant stays parked with its input VC.

use askama::Template;

use super::wiring::{Candidates, Output, Wiring};
use crate::verilog::{Instance, Instances, filters, name, sizes};

#[derive(Template)]
#[template(path = "router/allocator/parked.v")]
pub struct Parked<'a> {
    router: &'a str,
    wiring: Wiring,
    /// For each output, the arbiter of each set of candidates.
    arbiters: Vec<Vec<Instance>>,
}

impl<'a> Parked<'a> {
    pub fn new(router: &'a str, wiring: Wiring, parts: &mut Instances) -> Self {
        let mut arbiter = |candidates: &Candidates| {
            let (name, inputs) = (name!(candidates.name, "arbiter"), candidates.turns.len());
            match candidates.vcs {
                1 => parts.block("arbiter", name, sizes![LANES = inputs]),
                vcs => parts.block("pool_arbiter", name, sizes![LANES = inputs, VCS = vcs]),
            }
        };
        let arbiters = wiring
            .outputs
            .iter()
            .map(|output: &Output| output.candidates.iter().map(&mut arbiter).collect())
            .collect();
        Parked { router, wiring, arbiters }
    }
}
