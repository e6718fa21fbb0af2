//! How long a flit can wait in a router. The proof checks these figures; it does not trust them.

use flitwise_network::{
    Network, Port,
    plane::{CandidateVcs, RouterVariant},
};
use serde::Serialize;

/// What traffic keeps to, where a wait is bounded.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Limits {
    /// The longest packet.
    pub packet_flits: u64,
    /// Between two flits of a packet, the most cycles in which the next has not yet come.
    pub gap: u64,
    /// Between two flits on an output VC, the most cycles in which it has no credit.
    pub credit_delay: u64,
}

/// The parameters of `formal_service`, in cycles.
pub(crate) struct Wait {
    pub turns: u64,
    pub credit: u64,
    pub flit: u64,
    pub bound: u64,
}

impl Limits {
    /// The most that a ready VC waits for its input's switch grant: a packet of each other VC.
    pub(crate) fn input_wait(&self, network: &Network) -> u64 {
        u64::from(network.plane().vcs - 1) * self.packet_flits
    }

    pub(crate) fn wait(&self, network: &Network, output: Port, candidates: &CandidateVcs) -> Wait {
        let input = self.input_wait(network);
        let other_vcs = u64::from(network.plane().policy.vcs(output) - 1);
        let turns = other_vcs * self.packet_flits * (input + 1) + input;
        // An endpoint can take its credit back, and then the wait for the switch starts again.
        let credit = if output.direction().is_some() { 1 } else { turns + 1 };
        let flit = self.gap + self.credit_delay * credit + turns + 1;
        // The input VC that a plain arbiter points at owns the VC, and so has no round to wait for.
        let packets = candidates.turns.len() as u64 - u64::from(candidates.vcs.len() == 1);
        // Among several, a head may move to another VC, and wait there once more.
        let own_waits = 1 + u64::from(candidates.vcs.len() > 1);
        Wait { turns, credit, flit, bound: (packets * self.packet_flits + own_waits) * flit - 1 }
    }

    /// The longest wait at any output of a variant.
    pub(crate) fn bound(&self, network: &Network, variant: &RouterVariant) -> u64 {
        let waits = variant.outputs.iter().flat_map(|output| {
            output
                .candidates
                .iter()
                .map(|candidates| self.wait(network, output.port, candidates).bound)
        });
        waits.max().unwrap_or(0)
    }
}
