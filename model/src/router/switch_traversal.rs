//! Switch traversal: flits cross the crossbars, and tails give up their output VCs.

use std::{hint::select_unpredictable as select, mem::replace};

use super::{
    numbering::{ByVc, Numbering, VcId},
    packets::PacketId,
    vcs::{InputVc, Vcs},
};
use crate::work_list::WorkList;

/// A flit's way through one router.
#[derive(Clone, Copy, Default)]
pub struct Move {
    pub from: VcId,
    pub to: VcId,
}

pub struct Crossbars {
    /// The flits of this cycle.
    pub moves: WorkList<Move>,
    /// The places among the active input VCs of those that have sent a tail.
    tails: WorkList<u32>,
    /// For each output VC, the flits of the packets that it has been sent whole.
    carried: ByVc<u64>,
}

impl Crossbars {
    pub fn new(numbering: &Numbering) -> Self {
        Crossbars {
            moves: WorkList::new(numbering.len()),
            tails: WorkList::new(numbering.len()),
            carried: numbering.table(|_| 0),
        }
    }

    /// Sends a flit from each active input VC that has one, a credit, and both grants of the switch.
    /// `&` stands for `&&`, so that the loop has no branch.
    #[inline(never)]
    pub fn traverse(&mut self, vcs: &mut Vcs) {
        let (mut moves, mut tails) = (self.moves.refill(), self.tails.refill());
        for (place, &from) in vcs.active.iter().enumerate() {
            let input = &mut vcs.inputs[from];
            let output = &mut vcs.outputs[input.output];
            input.can_use_switch =
                (input.flits != 0) & (output.credits > 0) & output.has_switch_grant;
            let sends = input.can_use_switch & input.has_switch_grant;
            output.credits -= i16::from(sends);
            input.flits -= u16::from(sends);
            input.sent += u32::from(sends);
            moves.push_if(Move { from, to: input.output }, sends);
            tails.push_if(place as u32, input.sent == input.length);
        }
    }

    /// How many of this cycle's moves are of tails.
    pub fn tail_count(&self) -> usize {
        self.tails.len()
    }

    /// One of those, until they are released.
    pub fn tail(&self, vcs: &Vcs, number: usize) -> Move {
        let from = vcs.active[self.tails[number] as usize];
        Move { from, to: vcs.inputs[from].output }
    }

    /// Ends the packets of those tails. The input VCs with a next packet go into `heads`, and
    /// `released` hears of each output VC, with its packet.
    #[inline(never)]
    pub fn release(
        &mut self,
        vcs: &mut Vcs,
        heads: &mut WorkList<VcId>,
        mut released: impl FnMut(&mut Vcs, VcId, PacketId),
    ) {
        let mut heads = heads.append();
        for &place in self.tails.iter().rev() {
            let from = vcs.active.swap_remove(place as usize);
            let input = &mut vcs.inputs[from];
            let (to, flits) = (replace(&mut input.output, VcId::NONE), input.sent);
            input.can_use_switch = false;
            heads.push_if(from, input.flits != 0);
            let packet = vcs.pop(from);

            vcs.outputs[to].is_allocated = false;
            // Its head may have gone on from the next router before its length was known.
            let next = &mut vcs.inputs[to];
            next.length = select(next.queue.oldest == packet, flits, next.length);
            self.carried[to] += u64::from(flits);
            released(vcs, to, packet);
        }
    }

    /// The flits that each channel has been sent.
    pub fn carried(&self, vcs: &Vcs) -> Vec<u64> {
        let whole = vcs.numbering.all().map(|vc| (vc, self.carried[vc]));
        let begun = vcs
            .active
            .iter()
            .map(|&vc| &vcs.inputs[vc])
            .map(|&InputVc { output, sent, .. }| (output, sent.into()));
        let mut counts = vec![0; vcs.numbering.plane.topology.channels.len()];
        for (vc, flits) in whole.chain(begun) {
            if let Some(channel) = vcs.numbering.channel(vc) {
                counts[channel.index()] += flits;
            }
        }
        counts
    }
}
