//! How long a flit can wait in a router. The proof checks these figures; it does not trust them.

use flitwise_network::{
    Network, Port,
    plane::{CandidateVcs, GRACE_CYCLES, RouterVariant},
};
use serde::Serialize;

/// What traffic keeps to, where a wait is bounded.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Limits {
    /// The longest packet.
    pub packet_flits: u64,
    /// At each input, the most packets up to one with a mark, or up to a pause.
    pub round_packets: u64,
    /// Between two flits of a packet, the most cycles in which the next has not yet come.
    pub gap: u64,
    /// Between two flits on an output VC, the most cycles in which it has no credit.
    pub credit_delay: u64,
}

/// The parameters of `formal_service`. All but the first are in cycles.
pub(crate) struct Wait {
    pub turn_packets: u64,
    pub turns: u64,
    pub credit: u64,
    pub flit: u64,
    pub bound: u64,
    /// No count of packets or of cycles in its proof is larger.
    pub largest_count: u64,
}

/// The most cycles for which an idle VC is kept for the rest of a round.
pub(crate) fn grace(network: &Network) -> u64 {
    network.plane().grace().map_or(0, |_| GRACE_CYCLES)
}

/// The sizes of the groups of input VCs that an arbiter goes round.
pub(crate) fn feeds(
    network: &Network,
    variant: &RouterVariant,
    candidates: &CandidateVcs,
) -> Vec<usize> {
    match network.plane().grace() {
        Some(_) => network.plane().feeds(variant, candidates),
        None => vec![1; candidates.turns.len()],
    }
}

impl Limits {
    /// Without marks, each packet is a round.
    pub(crate) fn round_packets(&self, network: &Network) -> u64 {
        if network.plane().family.has_marks() { self.round_packets } else { 1 }
    }

    /// The most that a ready VC waits for its input's switch grant: a packet of each other VC.
    pub(crate) fn input_wait(&self, network: &Network) -> u64 {
        u64::from(network.plane().vcs - 1) * self.packet_flits
    }

    pub(crate) fn wait(
        &self,
        network: &Network,
        variant: &RouterVariant,
        output: Port,
        candidates: &CandidateVcs,
    ) -> Wait {
        let input = self.input_wait(network);
        let other_vcs = u64::from(network.plane().policy.vcs(output) - 1);
        let turns = other_vcs * self.packet_flits * (input + 1) + input;
        // An endpoint can take its credit back, and then the wait for the switch starts again.
        let credit = if output.direction().is_some() { 1 } else { turns + 1 };
        let flit = self.gap + self.credit_delay * credit + turns + 1;
        let (feeds, vcs, grace) =
            (feeds(network, variant, candidates), candidates.vcs.len(), grace(network));
        // Between two turns, each feed that owns a VC may send all of a round but its last packet.
        let turn_packets = vcs.min(feeds.len()) as u64 * (self.round_packets(network) - 1) + 1;
        let all_turns = feeds.len() * feeds.iter().max().unwrap_or(&1);
        // The input VC that a plain arbiter points at owns the VC, and so has no turn to wait for.
        let packets = (all_turns - usize::from(vcs == 1 && grace == 0)) as u64 * turn_packets;
        // Among several, a head may move to another VC, and wait there once more.
        let own_waits = 1 + u64::from(vcs > 1);
        let (packet, own) = (grace + self.packet_flits * flit, own_waits * flit);
        let largest_count = (packets + turn_packets).max(packet + own);
        Wait { turn_packets, turns, credit, flit, bound: packets * packet + own - 1, largest_count }
    }

    /// Those at all outputs of a variant.
    pub(crate) fn waits(
        &self,
        network: &Network,
        variant: &RouterVariant,
    ) -> impl Iterator<Item = Wait> {
        variant
            .candidate_vcs()
            .map(move |(output, candidates)| self.wait(network, variant, output.port, candidates))
    }
}
