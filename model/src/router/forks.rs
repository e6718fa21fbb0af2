//! Multicast: an input VC sends a group's packet to one branch of its tree after another.

use flitwise_network::routing::Hop;

use super::{numbering::VcId, vcs::Vcs};

/// The branches of the oldest packet of an input VC. There are none unless it is for a group.
fn branches<'a>(vcs: &Vcs<'a>, input: VcId) -> &'a [Hop] {
    let (plane, head) = (vcs.numbering.plane, &vcs.oldest(input).head);
    if plane.talks.group(head.destination).is_none() {
        return &[];
    }
    let (router, port) = vcs.numbering.input_of(input);
    plane.branches((router, port, vcs.numbering.vc(input)), head.source, head.destination)
}

/// The one that it goes to next.
pub fn branch(vcs: &Vcs, input: VcId) -> Option<Hop> {
    branches(vcs, input).get(usize::from(vcs.inputs[input].branches_served)).cloned()
}

/// Once a packet's tail has gone: keeps a copy if another branch needs one, and says whether it did.
pub fn note_tail(vcs: &mut Vcs, input: VcId) -> bool {
    let served = vcs.inputs[input].branches_served + 1;
    let is_repeated = usize::from(served) < branches(vcs, input).len();
    vcs.inputs[input].branches_served = if is_repeated { served } else { 0 };
    if is_repeated {
        vcs.keep_copy(input);
    }
    is_repeated
}
