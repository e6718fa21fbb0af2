//! The idle latency by the terms of `docs/timing.md`, over the routes that the traffic takes.

use flitwise_network::{
    DomainId, Network,
    link::Link,
    router::{Arbiter, Forwarding, RouterFamily},
};
use serde::Serialize;

use super::outlets::Outlets;
use crate::{
    estimate::flow::{Flow, Outlet},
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
    /// Its waits for an output that last served another input.
    pub grants: f64,
    /// The waits for a stored packet's tail, or for a probe's acknowledgement.
    pub switching: f64,
    /// The stages of long links.
    pub link_stages: f64,
    /// The crossings of endpoints that have their own clock, were it as fast as the network's.
    pub clock_crossings: f64,
    /// The register of a receiver that has its own reset, on the network's clock.
    pub own_resets: f64,
    /// The flits behind the head.
    pub serialization: f64,
    /// Their waits for credits, in buffers too shallow for full rate.
    pub credits: f64,
}

impl LatencyParts {
    /// Each, with its name.
    pub fn named(&self) -> [(&'static str, f64); 8] {
        [
            ("routers", self.routers),
            ("grants", self.grants),
            ("switching", self.switching),
            ("link stages", self.link_stages),
            ("clock crossings", self.clock_crossings),
            ("own resets", self.own_resets),
            ("serialization", self.serialization),
            ("credits", self.credits),
        ]
    }

    pub(super) fn sum(&self) -> f64 {
        self.named().iter().map(|(_, cycles)| cycles).sum()
    }

    pub(super) fn new(network: &Network, packets: &Random, flow: &Flow, outlets: &Outlets) -> Self {
        let (plane, family) = (network.plane(), network.plane().family);
        let (mut routers, mut grants, mut leaving) = (0.0, 0.0, 0.0);
        for (is_first, outlet, flits) in flow.turns().filter(|(_, _, flits)| *flits > 0.0) {
            routers += flits;
            if family.allocates_per_packet() {
                grants += flits;
            } else if (is_first || plane.vcs == 1) && !family.deflects() {
                // A packet waits a cycle when its output last served another input.
                grants += flits * (1.0 - flits / outlets.of(outlet));
            }
            if is_first && matches!(outlet, Outlet::Link(_)) {
                leaving += flits;
            }
        }
        let senders = || packets.streams(network).map(|(stream, _, share)| (stream, share));
        let total: f64 = senders().map(|(_, flits)| flits).sum();
        let (mut crossings, mut guards) = (0.0, 0.0);
        for (stream, flits) in senders() {
            if network.crosses_clocks(network.domain_of(stream)) {
                crossings += CROSSING_CYCLES[0] * flits;
            }
        }
        for (stream, flits) in outlets.receivers() {
            let domain = network.domain_of(stream);
            if network.crosses_clocks(domain) {
                crossings += CROSSING_CYCLES[1] * flits;
            } else if domain != DomainId::NETWORK {
                guards += flits;
            }
        }
        let stages = outlets
            .links()
            .fold(0.0, |sum, (link, flits)| sum + flits * f64::from(plane.link(link).stages));
        let longest = used_links(network, outlets).max_by_key(|link| link.stages);
        LatencyParts {
            routers: if family.deflects() { 1.0 } else { CYCLES_A_ROUTER } * routers / total,
            grants: grants / total,
            switching: switching(family, packets, routers / total, stages / total),
            link_stages: stages / total,
            clock_crossings: crossings / total,
            own_resets: guards / total,
            serialization: packets.mean_flits() - 1.0,
            credits: leaving / total * longest.map_or(0.0, |link| credit_waits(link, packets)),
        }
    }
}

/// The links that the traffic takes.
fn used_links(network: &Network, outlets: &Outlets) -> impl Iterator<Item = Link> {
    outlets
        .links()
        .filter(|(_, flits)| *flits > 0.0)
        .map(|(channel, _)| network.plane().link(channel))
}

/// Whether the terms add up to the model's latency. They do where no wait can hide another.
pub fn is_exact(network: &Network, packets: &Random, rates: &[Rate], outlets: &Outlets) -> bool {
    let (plane, (_, longest)) = (network.plane(), packets.flits);
    let is_cut = plane.family.max_flits().is_some_and(|limit| longest > limit);
    let first = used_links(network, outlets).next();
    let are_links_alike = used_links(network, outlets).all(|link| Some(link) == first);
    let has_simple_credits = plane.family.is_plain() && are_links_alike && plane.vcs == 1;
    let waits_for_credits = plane.shallowest_link().is_some() && !has_simple_credits;
    !(is_cut
        || waits_for_credits
        || plane.family.arbiter() == Arbiter::TimeSlot
        || packets.multicast > 0.0
        || rates.iter().any(|rate| *rate != Rate::NETWORK))
}

/// What the way of switching adds, given the routers and the link stages of the mean route.
fn switching(family: RouterFamily, packets: &Random, routers: f64, stages: f64) -> f64 {
    if family.sets_up_circuits() {
        // The probe's way there, less the allocations that the data is spared, and the way back.
        3.0 * routers - 1.0 + 2.0 * stages
    } else if family.forwarding() == Forwarding::StoreAndForward {
        let longest = family.max_flits().map_or(f64::MAX, f64::from);
        (routers - 1.0) * (packets.mean_flits().min(longest) - 1.0)
    } else {
        0.0
    }
}

/// A VC passes a buffer's depth of flits, and then waits for the first credit to come round.
fn credit_waits(link: Link, packets: &Random) -> f64 {
    let (depth, (shortest, longest)) = (link.depth(), packets.flits);
    let waits: u64 = (shortest..=longest)
        .map(|flits| u64::from((flits - 1).checked_div(depth).unwrap_or(0)))
        .sum();
    waits as f64 / f64::from(longest - shortest + 1)
        * f64::from(link.credit_loop().saturating_sub(depth))
}
