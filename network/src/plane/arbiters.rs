//! How each output is shared out: its arbiter, and what `sender-fair` needs to know of the routes.

use super::{CandidateVcs, Plane, RouterVariant, Turn};
use crate::{Port, Vc, router::Arbiter};

/// The most cycles for which an output VC waits for the rest of a round.
pub const GRACE_CYCLES: u64 = 16;

/// What ends that wait early, beside a marked tail at the front of the owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grace {
    /// Any request of the owner.
    UntilRequest,
    /// A request for a link. In a ring, the gap that a delivered packet leaves would otherwise end the round.
    UntilLinkRequest,
}

impl Plane {
    /// The arbiter of an output's VC. A rescued head asks for the recovery lane alone and for one
    /// cycle, so it must not have to wait for a slot there.
    pub fn arbiter_of(&self, output: Port, vc: Vc) -> Arbiter {
        match self.family.recovery().is_some() && self.policy.is_escape(output, vc) {
            true => Arbiter::FixedPriority,
            false => self.family.arbiter(),
        }
    }

    /// Where the packets for one receiver can take several VCs of a link, those leave gaps in each
    /// other's rounds. So a parked grant then waits a while for its round to go on.
    pub fn grace(&self) -> Option<Grace> {
        let shares_links = self.routing.vcs_needed() > 1 || self.policy.allows_overtaking();
        let is_needed =
            shares_links && self.family.has_marks() && !self.family.allocates_per_packet();
        let is_ring = self.axes.len() == 1;
        is_needed.then_some(if is_ring { Grace::UntilLinkRequest } else { Grace::UntilRequest })
    }

    /// The sizes of the *feeds* of some candidates, in the order of their turns. A feed is the input VCs
    /// that one arbiter of the router before gives out, or an endpoint's.
    pub fn feeds(&self, variant: &RouterVariant, candidates: &CandidateVcs) -> Vec<usize> {
        let feed = |turn: &Turn| {
            (turn.input, self.policy.first_candidate(variant.inputs[turn.input].port, turn.vc))
        };
        candidates.turns.chunk_by(|a, b| feed(a) == feed(b)).map(<[Turn]>::len).collect()
    }
}
