//! What random traffic will do, worked out from the routes and `docs/timing.md`.

use flitwise_network::{
    ChannelId, ClockId, Network, Port, StreamId,
    config::keys::FULL_RATE_DEPTH,
    mechanisms::{Arbiter, Mechanisms, Switching},
};
use serde::Serialize;

use crate::{
    Model,
    fabric::{Flow, Outlet},
    traffic::Random,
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
    /// The waits for a stored packet's tail, or for an answer, and the gaps between a message's pieces.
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
}

/// The two limits of a curve of latency against load.
#[derive(Clone, Debug, Serialize)]
pub struct Estimate {
    /// Routers crossed by a packet.
    pub mean_routers: f64,
    /// The mean latency as the load goes to nothing.
    pub zero_load_latency: f64,
    /// The same in parts, for the packets that go to one endpoint.
    pub latency_parts: LatencyParts,
    /// The load at which the busiest channel is full, be it a link or an endpoint's stream.
    pub channel_load_bound: f64,
    /// That channel.
    pub bottleneck: String,
}

/// The flits that go through each output, for each unit of load.
struct Outlets {
    links: Vec<f64>,
    receivers: Vec<f64>,
}

impl Outlets {
    fn new(network: &Network, flow: &Flow) -> Self {
        let links = vec![0.0; network.topology().channels.len()];
        let mut outlets = Outlets { links, receivers: vec![0.0; network.streams()] };
        flow.turns().for_each(|(_, outlet, flits)| *outlets.of(outlet) += flits);
        outlets
    }

    /// The same where some packets go to groups, with their share of all, and their part of the mean latency.
    fn with_groups(network: &Network, packets: &Random, total: f64) -> (Self, f64, f64) {
        let unicast = |own| 1.0 - packets.multicast * f64::from(!network.groups_of(own).is_empty());
        let mut flow = Flow::new(network);
        packets.demands(network, |to, senders| {
            flow.add(
                to,
                &Vec::from_iter(senders.iter().map(|own| (own.0, own.1 * unicast(own.0)))),
            );
        });
        let (mut outlets, mut part, mut cycles) = (Outlets::new(network, &flow), 0.0, 0.0);
        for (sender, _, share) in packets.streams(network) {
            let groups = network.groups_of(sender);
            for &group in groups {
                let flits = share * packets.multicast / groups.len() as f64;
                for channel in network.tree_channels(sender, group) {
                    outlets.links[channel.index()] += flits;
                }
                for &member in network.members(&group) {
                    outlets.receivers[network.stream(member, network.owner(sender).1).index()] +=
                        flits;
                }
                let length = packets.mean_flits().round() as u32;
                part += flits / total;
                cycles +=
                    flits / total * Model::last_arrival(network, sender, &[group], length) as f64;
            }
        }
        (outlets, part, cycles)
    }

    fn links(&self) -> impl Iterator<Item = (ChannelId, f64)> {
        ChannelId::all(self.links.len()).zip(self.links.iter().copied())
    }

    fn receivers(&self) -> impl Iterator<Item = (StreamId, f64)> {
        StreamId::all(self.receivers.len()).zip(self.receivers.iter().copied())
    }

    fn of(&mut self, outlet: Outlet) -> &mut f64 {
        match outlet {
            Outlet::Link(channel) => &mut self.links[channel.index()],
            Outlet::Receiver(stream) => &mut self.receivers[stream.index()],
        }
    }
}

/// The cycles from spending a credit of a link with some stages to spending it again.
fn credit_loop(stages: u8) -> u32 {
    FULL_RATE_DEPTH + 2 * u32::from(stages)
}

impl Estimate {
    /// None if no stream sends. `progress` hears of each destination that is done.
    pub fn new(network: &Network, packets: &Random, progress: &dyn Fn(u64)) -> Option<Self> {
        let mut flow = Flow::new(network);
        packets.demands(network, |to, senders| {
            flow.add(to, senders);
            progress(1);
        });
        let mut outlets = Outlets::new(network, &flow);
        let shares = packets.shares(network);
        let total = Some(shares.iter().sum::<f64>()).filter(|&total| total > 0.0)?;

        let mechanisms = network.mechanisms();
        // An output last served a given lane as often as its packets are that lane's.
        let (mut routers, mut grants, mut leaving) = (0.0, 0.0, 0.0);
        for (is_first, outlet, flits) in flow.turns().filter(|turn| turn.2 > 0.0) {
            routers += flits;
            if mechanisms.claims_vcs() {
                grants += flits * (1.0 + slot_wait(network, outlet));
            } else if (is_first || network.vcs() == 1) && !mechanisms.deflects() {
                grants += flits * (1.0 - flits / *outlets.of(outlet));
            }
            if is_first && matches!(outlet, Outlet::Link(_)) {
                leaving += flits;
            }
        }
        let senders = StreamId::all(network.endpoints()).zip(shares.iter().copied());
        let crossing = |(own, flits): (StreamId, f64)| {
            if network.clock_of(own) == ClockId::NETWORK { 0.0 } else { flits }
        };
        let crossing =
            [senders.clone().map(crossing).sum::<f64>(), outlets.receivers().map(crossing).sum()];
        let longest =
            outlets.links().filter(|own| own.1 > 0.0).map(|own| network.stages(own.0)).max();
        let stages =
            outlets.links().fold(0.0, |sum, own| sum + own.1 * f64::from(network.stages(own.0)));
        let latency_parts = LatencyParts {
            routers: if mechanisms.deflects() { 1.0 } else { CYCLES_A_ROUTER } * routers / total,
            grants: grants / total,
            switching: switching(mechanisms, packets, [routers, stages].map(|own| own / total)),
            link_stages: stages / total,
            clock_crossings: (crossing[0] * CROSSING_CYCLES[0] + crossing[1] * CROSSING_CYCLES[1])
                / total,
            serialization: packets.mean_flits() - 1.0,
            credits: leaving / total * credit_waits(network, packets, longest.unwrap_or(0)),
        };
        let mut zero_load_latency = latency_parts.named().iter().map(|part| part.1).sum();
        if packets.multicast > 0.0 {
            let (mixed, part, cycles) = Outlets::with_groups(network, packets, total);
            (outlets, zero_load_latency) = (mixed, (1.0 - part) * zero_load_latency + cycles);
        }

        let lanes = match mechanisms.deflects() {
            true => u32::MAX,
            false => u32::from(network.vcs()) * network.buffer_depth(),
        };
        let rate =
            |channel| (f64::from(lanes) / f64::from(credit_loop(network.stages(channel)))).min(1.0);
        let link =
            busiest(outlets.links().map(|(channel, flits)| (channel, flits / rate(channel))));
        let link = link.map(|(channel, used)| match mechanisms.is_adaptive {
            // No choice of shortest routes can do better than to load all links alike.
            true => {
                let (flits, rates) = outlets
                    .links()
                    .fold((0.0, 0.0), |sum, own| (sum.0 + own.1, sum.1 + rate(own.0)));
                ("all links together".into(), flits / rates)
            }
            false => {
                let (from, port) = (
                    network.topology().channel(channel).from,
                    network.topology().port_name(channel),
                );
                (format!("the link from router {from}, {port}"), used)
            }
        });
        let endpoint = |way: &str, (own, used): (StreamId, f64)| {
            (format!("the stream {way} endpoint {}", network.owner(own).0), used)
        };
        let ends = [
            busiest(outlets.receivers()).map(|own| endpoint("to", own)),
            busiest(senders).map(|own| endpoint("from", own)),
        ];
        let (bottleneck, used) = busiest(link.into_iter().chain(ends.into_iter().flatten()))?;
        Some(Estimate {
            mean_routers: tidy(routers / total),
            zero_load_latency: tidy(zero_load_latency),
            latency_parts,
            channel_load_bound: tidy(1.0 / used),
            bottleneck,
        })
    }
}

/// The mean cycles until a lane's time slot comes at an output, where there are any.
fn slot_wait(network: &Network, outlet: Outlet) -> f64 {
    let (router, port) = match outlet {
        _ if network.mechanisms().arbiter != Arbiter::TimeSlot => return 0.0,
        Outlet::Link(id) => {
            (network.topology().channel(id).from, Port::Link(network.topology().channel(id).output))
        }
        Outlet::Receiver(stream) => network.exit_of(stream),
    };
    let outputs = network.shape_of(router).into_iter().flat_map(|shape| &shape.outputs);
    let lanes = outputs.filter(|own| own.port == port).map(|own| own.pools[0].turns.len());
    lanes.map(|lanes| (lanes - 1) as f64 / 2.0).sum()
}

/// What the way of switching adds, given the routers and the link stages of the mean route.
fn switching(mechanisms: &Mechanisms, packets: &Random, [routers, stages]: [f64; 2]) -> f64 {
    let limit = mechanisms.packet_limit.unwrap_or(u32::MAX);
    // From a head's leaving its sender's router until the answer is back there.
    let round_trip = 4.0 * routers - 3.0 + 2.0 * stages;
    let of_length = |flits: u32| {
        let (cuts, piece) = (f64::from((flits - 1) / limit), f64::from(flits.min(limit)));
        let stored = f64::from(mechanisms.switching == Switching::StoreAndForward)
            * (routers - 1.0)
            * (piece - 1.0);
        stored
            + match () {
                _ if mechanisms.switching == Switching::Circuit => round_trip - routers + 2.0,
                _ if mechanisms.drops() => cuts * ((round_trip + stored - piece).max(0.0) + 2.0),
                _ => cuts * f64::from(mechanisms.claims_vcs()),
            }
    };
    let (shortest, longest) = packets.flits;
    (shortest..=longest).map(of_length).sum::<f64>() / f64::from(longest - shortest + 1)
}

/// Without the noise of a long sum.
fn tidy(number: f64) -> f64 {
    (number * 1e10).round() / 1e10
}

/// The first of those with the highest use.
fn busiest<T>(all: impl Iterator<Item = (T, f64)>) -> Option<(T, f64)> {
    all.reduce(|best, own| if tidy(own.1) > tidy(best.1) { own } else { best })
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
