//! Finds the links that flits ask for, for the counters of stalls.

use std::mem::replace;

use super::{
    numbering::{ByVc, Numbering, VcId},
    switch_traversal::Move,
    vc_allocation::VcAllocator,
    vcs::Vcs,
};
use crate::link::Counters;

pub struct StallWatch {
    /// The input VCs that may hold a flit.
    filled: Vec<VcId>,
    is_listed: ByVc<bool>,
}

impl StallWatch {
    pub fn new(numbering: &Numbering) -> Self {
        StallWatch { filled: Vec::new(), is_listed: numbering.table(|_| false) }
    }

    #[inline(never)]
    pub fn note_filled(&mut self, input: VcId) {
        if !replace(&mut self.is_listed[input], true) {
            self.filled.push(input);
        }
    }

    /// Tells the counters of this cycle's moves and requests, once its flits are sent.
    #[inline(never)]
    pub fn count(
        &mut self,
        vcs: &Vcs,
        allocator: &mut VcAllocator,
        moves: &[Move],
        counters: &mut Counters,
    ) {
        for channel in moves.iter().filter_map(|sent| vcs.numbering.channel(sent.to)) {
            counters.note_flit(channel);
        }
        let mut note_request = |output| {
            if let Some(channel) = vcs.numbering.channel(output) {
                counters.note_request(channel);
            }
        };
        for &vc in &self.filled {
            let input = &vcs.inputs[vc];
            match allocator {
                _ if input.flits == 0 => {}
                _ if input.output != VcId::NONE => note_request(input.output),
                VcAllocator::Parked(allocator) if !input.awaits_head => {
                    note_request(allocator.route(vcs, vc))
                }
                _ => {}
            }
        }
        if let VcAllocator::PerPacket(allocator) = allocator {
            for candidates in
                allocator.requests.iter().flat_map(|request| allocator.asked_by(request))
            {
                note_request(candidates.first);
            }
        }
        self.filled.retain(|&vc| {
            self.is_listed[vc] = !vcs.inputs[vc].queue.is_empty();
            self.is_listed[vc]
        });
    }
}
