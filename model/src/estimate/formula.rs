//! The idle latency by the terms of `docs/timing.md`, over the routes that the traffic takes.

use flitwise_network::{
    ClockId, Network, StreamId, credit_loop,
    mechanisms::{Arbiter, Mechanisms, Switching},
};
use serde::Serialize;

use super::outlets::Outlets;
use crate::{
    fabric::{Flow, Outlet},
    traffic::{Random, Rate},
};

const CYCLES_A_ROUTER: f64 = 2.0;
/// What a crossing adds on the way in, and on the way out, when the two clocks are alike.
const CROSSING_CYCLES: [f64; 2] = [3.0, 4.0];

/// The cycles that a packet takes in an idle network, on average, by their cause.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct LatencyParts {
    /// The head's two cycles for each router, with its link.
    pub routers: f64,
    /// Its waits for an output that last served another lane.
    pub grants: f64,
    /// The waits for a stored packet's tail, or for a probe's answer.
    pub switching: f64,
    /// The stages of long links.
    pub link_stages: f64,
    /// The crossings of endpoints that have their own clock, were it as fast as the network's.
    pub clock_crossings: f64,
    /// The flits behind the head.
    pub serialization: f64,
    /// Their waits for credits, in buffers too shallow for full rate.
    pub credits: f64,
}

impl LatencyParts {
    /// Each, with its name.
    pub fn named(&self) -> [(&'static str, f64); 7] {
        [
            ("routers", self.routers),
            ("grants", self.grants),
            ("switching", self.switching),
            ("link stages", self.link_stages),
            ("clock crossings", self.clock_crossings),
            ("serialization", self.serialization),
            ("credits", self.credits),
        ]
    }

    pub(super) fn sum(&self) -> f64 {
        self.named().iter().map(|(_, cycles)| cycles).sum()
    }

    pub(super) fn new(network: &Network, packets: &Random, flow: &Flow, outlets: &Outlets) -> Self {
        let mechanisms = network.mechanisms();
        let (mut routers, mut grants, mut leaving) = (0.0, 0.0, 0.0);
        for (is_first, outlet, flits) in flow.turns().filter(|(_, _, flits)| *flits > 0.0) {
            routers += flits;
            if mechanisms.claims_vcs() {
                grants += flits;
            } else if (is_first || network.vcs() == 1) && !mechanisms.deflects() {
                // A packet waits a cycle when its output last served another input.
                grants += flits * (1.0 - flits / outlets.of(outlet));
            }
            if is_first && matches!(outlet, Outlet::Link(_)) {
                leaving += flits;
            }
        }
        let senders = || packets.streams(network).map(|(stream, _, share)| (stream, share));
        let total: f64 = senders().map(|(_, flits)| flits).sum();
        let crossing = |(stream, flits): (StreamId, f64)| {
            flits * f64::from(network.clock_of(stream) != ClockId::NETWORK)
        };
        let crossings = CROSSING_CYCLES[0] * senders().map(crossing).sum::<f64>()
            + CROSSING_CYCLES[1] * outlets.receivers().map(crossing).sum::<f64>();
        let stages = outlets
            .links()
            .fold(0.0, |sum, (link, flits)| sum + flits * f64::from(network.stages(link)));
        let longest = used_stages(network, outlets).max().unwrap_or(0);
        LatencyParts {
            routers: if mechanisms.deflects() { 1.0 } else { CYCLES_A_ROUTER } * routers / total,
            grants: grants / total,
            switching: switching(mechanisms, packets, routers / total, stages / total),
            link_stages: stages / total,
            clock_crossings: crossings / total,
            serialization: packets.mean_flits() - 1.0,
            credits: leaving / total * credit_waits(network, packets, longest),
        }
    }
}

/// The stages of each link that the traffic takes.
fn used_stages(network: &Network, outlets: &Outlets) -> impl Iterator<Item = u8> {
    outlets.links().filter(|(_, flits)| *flits > 0.0).map(|(link, _)| network.stages(link))
}

/// Whether the terms add up to the model's latency. They do where no wait can hide another.
pub fn is_exact(network: &Network, packets: &Random, rates: &[Rate], outlets: &Outlets) -> bool {
    let (mechanisms, (_, longest)) = (network.mechanisms(), packets.flits);
    let is_cut = mechanisms.packet_limit.is_some_and(|limit| longest > limit);
    let are_links_alike =
        used_stages(network, outlets).min() == used_stages(network, outlets).max();
    let has_simple_credits = mechanisms.is_plain() && are_links_alike && network.vcs() == 1;
    let waits_for_credits = network.has_shallow_buffers() && !has_simple_credits;
    !(is_cut
        || waits_for_credits
        || mechanisms.arbiter == Arbiter::TimeSlot
        || packets.multicast > 0.0
        || rates.iter().any(|rate| *rate != Rate::NETWORK))
}

/// What the way of switching adds, given the routers and the link stages of the mean route.
fn switching(mechanisms: &Mechanisms, packets: &Random, routers: f64, stages: f64) -> f64 {
    match mechanisms.switching {
        Switching::Wormhole | Switching::CutThrough => 0.0,
        Switching::StoreAndForward => {
            let longest = mechanisms.packet_limit.map_or(f64::MAX, f64::from);
            (routers - 1.0) * (packets.mean_flits().min(longest) - 1.0)
        }
        // The probe's way there, less the claims that the data is spared, and the answer's way back.
        Switching::Circuit => 3.0 * routers - 1.0 + 2.0 * stages,
    }
}

/// A lane passes a buffer's depth of flits, and then waits for the first credit to come round.
fn credit_waits(network: &Network, packets: &Random, stages: u8) -> f64 {
    let (depth, (shortest, longest)) = (network.buffer_depth(), packets.flits);
    let waits: u64 = (shortest..=longest)
        .map(|flits| u64::from((flits - 1).checked_div(depth).unwrap_or(0)))
        .sum();
    waits as f64 / f64::from(longest - shortest + 1)
        * f64::from(credit_loop(stages).saturating_sub(depth))
}
