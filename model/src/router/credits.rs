//! Credits. An output VC has one for each free slot of the buffer at its far end: switch traversal
//! spends it, and it returns once its flit has left that buffer.

use flitwise_network::Plane;

use super::{numbering::VcId, switch_traversal::Move, vcs::Vcs};

/// More flits than are ever on their way to one receiver, whose stalls take its switch grant away instead.
const RECEIVER_CREDITS: i16 = 4;

pub struct Credits {
    /// What a link's VC keeps back between packets. A head can then only go where its whole packet
    /// has room. The per-packet allocator looks for that room itself.
    kept_back: i16,
}

impl Credits {
    /// Gives each VC those that it has after reset.
    pub fn new(plane: &Plane, vcs: &mut Vcs) -> Self {
        let kept_back = match plane.family.packet_room() {
            Some(flits) if !plane.family.allocates_per_packet() => flits as i16 - 1,
            _ => 0,
        };
        for vc in vcs.numbering.all() {
            vcs.outputs[vc].credits = match vcs.numbering.channel(vc) {
                Some(channel) => plane.link(channel).depth() as i16 - kept_back,
                None => RECEIVER_CREDITS,
            };
        }
        Credits { kept_back }
    }

    /// Returns the credit of the slot that each of some flits has left.
    #[inline]
    pub fn give_back(vcs: &mut Vcs, moves: &[Move]) {
        for sent in moves {
            // Nobody reads those of a sender's buffer, so they may overflow.
            let credits = &mut vcs.outputs[sent.from].credits;
            *credits = credits.wrapping_add(1);
        }
    }

    /// Lets the flits behind a head spend what was kept back for them.
    pub fn note_head(&self, vcs: &mut Vcs, output: VcId) {
        if vcs.numbering.is_link(output) {
            vcs.outputs[output].credits += self.kept_back;
        }
    }

    /// Keeps that back again for the next packet.
    pub fn note_tail(&self, vcs: &mut Vcs, output: VcId) {
        if vcs.numbering.is_link(output) {
            vcs.outputs[output].credits -= self.kept_back;
        }
    }
}
