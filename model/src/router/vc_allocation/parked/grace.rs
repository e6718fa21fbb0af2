//! The output VCs that wait for the rest of their owner's round.

use flitwise_network::plane::{GRACE_CYCLES, Grace};

use crate::router::{
    numbering::{ByVc, Numbering, VcId},
    vcs::Vcs,
};

struct Wait {
    output: VcId,
    /// The place of its route.
    place: u32,
    last_cycle: u64,
}

pub struct Waits {
    grace: Option<Grace>,
    all: Vec<Wait>,
    pub is_kept: ByVc<bool>,
}

impl Waits {
    pub fn new(numbering: &Numbering) -> Self {
        Waits {
            grace: numbering.plane.grace(),
            all: Vec::new(),
            is_kept: numbering.table(|_| false),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Notes a tail that has not freed its VC.
    pub fn start(&mut self, output: VcId, place: u32, now: u64) {
        if self.grace.is_some() {
            self.is_kept[output] = true;
            self.all.push(Wait { output, place, last_cycle: now + GRACE_CYCLES });
        }
    }

    /// Ends those that are over in this cycle, and tells `ended` of their routes. `route` gives the first
    /// candidate of an input VC's oldest packet.
    #[inline(never)]
    pub fn end(
        &mut self,
        vcs: &Vcs,
        now: u64,
        mut route: impl FnMut(VcId) -> VcId,
        mut ended: impl FnMut(u32),
    ) {
        self.all.retain(|&Wait { output, place, last_cycle }| {
            let owner = vcs.outputs[output].owner;
            let (input, packet) = (&vcs.inputs[owner], vcs.oldest(owner));
            let departs = input.flits != 0
                && !input.awaits_head
                && (self.grace == Some(Grace::UntilRequest)
                    || (input.sent + 1 == packet.flits && packet.is_marked)
                    || vcs.numbering.is_link(route(owner)));
            let goes_on = now <= last_cycle && !departs && !vcs.outputs[output].is_allocated;
            if !goes_on {
                self.is_kept[output] = false;
                ended(place);
            }
            goes_on
        });
    }
}
