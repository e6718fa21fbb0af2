//! The report of `simulate`, and the parts that `cosim` shares with it.

use std::fmt::{Display, Formatter, Result};

use flitwise_model::{LinkCount, Statistics, Stuck, Wait, traffic::Packet};
use flitwise_network::{EndpointId, config::Settings, counted};
use serde::Serialize;

use crate::{
    Report, Verdict,
    text::{self, row},
};

/// The traffic flags as resolved.
#[derive(Clone, Debug, Default, Serialize)]
pub struct TrafficSettings {
    /// The pattern, or `replay` or `stimulus`.
    pub pattern: String,
    /// Offered flits for each endpoint and cycle.
    pub load: Option<f64>,
    /// The shortest and the longest packet.
    pub packet_flits: Option<(u32, u32)>,
    /// Cycles before the measurement.
    pub warmup: u64,
    /// Cycles of injection after them.
    pub cycles: u64,
    /// The chance that a sender stalls.
    pub source_stall: f64,
    /// The chance that a receiver stalls.
    pub sink_stall: f64,
    /// The share of packets that are for no endpoint.
    pub misaddress: f64,
    /// The cycles of reset.
    pub reset_at: Vec<u64>,
    /// The cycles from one reset to the next.
    pub reset_every: Option<u64>,
    /// In a closed loop, the requests that each endpoint may have under way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outstanding: Option<u32>,
    /// The endpoints' clocks, as `--clock` takes them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clocks: Vec<String>,
    /// The resets that are held, as `--hold-reset` takes them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hold_reset: Vec<String>,
    /// The seed.
    pub seed: u64,
}

impl Display for TrafficSettings {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}", self.pattern)?;
        if let (Some(load), Some((shortest, longest))) = (self.load, self.packet_flits) {
            let from = if shortest == longest { String::new() } else { format!("{shortest}..") };
            write!(
                f,
                " at load {load}, {from}{longest} flits, {} + {} cycles",
                self.warmup, self.cycles
            )?;
        }
        if self.load.is_none() && self.warmup > 0 {
            write!(f, " with a warm-up of {} cycles", self.warmup)?;
        }
        self.outstanding.iter().try_for_each(|requests| write!(f, ", {requests} outstanding"))?;
        if self.misaddress > 0.0 {
            write!(f, ", {} misaddressed", self.misaddress)?;
        }
        if self.pattern != "stimulus" {
            write!(f, ", stalls {} and {}", self.source_stall, self.sink_stall)?;
        }
        write!(f, ", seed {}", self.seed)?;
        self.clocks.iter().try_for_each(|clock| write!(f, ", clock {clock}"))?;
        self.hold_reset.iter().try_for_each(|held| write!(f, ", reset {held}"))?;
        self.reset_every.iter().try_for_each(|cycles| write!(f, ", reset every {cycles}"))?;
        self.reset_at.iter().try_for_each(|cycle| write!(f, ", reset at {cycle}"))
    }
}

/// A network in which nothing moves any more.
#[derive(Clone, Debug, Serialize)]
pub struct Lockup {
    /// The packets that entered and never arrived.
    pub stuck: Vec<Packet>,
    /// Of these, some of which each waits for the next; known only where the model runs.
    pub waiting: Vec<Wait>,
    /// The endpoints that take no packet until they have sent a reply.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub repliers: Vec<EndpointId>,
    /// The bus initiators that wait.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub initiators: Vec<EndpointId>,
}

impl Lockup {
    /// What the driver found stuck, with the waits that the model found.
    pub fn new(Stuck { packets, repliers, initiators }: Stuck, waiting: Vec<Wait>) -> Self {
        Lockup { stuck: packets, waiting, repliers, initiators }
    }
}

/// The figures of a run that only some networks and some traffic have.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Extras {
    /// Of the discarded packets, those whose receiver got a last beat with `abort` high.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub packets_aborted: Option<u64>,
    /// Requests that got their reply, on buses or in a closed loop.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requests_answered: Option<u64>,
    /// The mean cycles from making a request to taking its reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_round_trip: Option<f64>,
    /// What each link's counters show at the end.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub link_counters: Vec<LinkCount>,
}

impl Extras {
    /// Those that a run has.
    pub fn new(statistics: &Statistics, link_counters: Vec<LinkCount>) -> Self {
        let any = |count: u64| (count > 0).then_some(count);
        Extras {
            packets_aborted: any(statistics.packets_aborted),
            requests_answered: any(statistics.requests_answered),
            mean_round_trip: statistics.mean_round_trip(),
            link_counters,
        }
    }
}

impl Display for Extras {
    fn fmt(&self, f: &mut Formatter) -> Result {
        self.packets_aborted.iter().try_for_each(|packets| row(f, "aborted", packets))?;
        if let Some(requests) = self.requests_answered {
            let mean = self.mean_round_trip.map(|mean| format!(", in {mean:.2} cycles on average"));
            row(f, "requests", format!("{requests} answered{}", mean.unwrap_or_default()))?;
        }
        let most_stalled = self.link_counters.iter().max_by_key(|link| (link.stalls, link.flits));
        most_stalled.iter().try_for_each(|LinkCount { from, port, flits, stalls, .. }| {
            row(
                f,
                "most stalled link",
                format!("router {from}, {port}: {flits} flits, {stalls} stalled cycles"),
            )
        })
    }
}

impl Display for Lockup {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let stuck = counted(self.stuck.len(), "packet");
        let list = |ids: &[EndpointId]| {
            text::shortened(&Vec::from_iter(ids.iter().map(ToString::to_string)))
        };
        if !self.repliers.is_empty() && self.waiting.is_empty() {
            return write!(
                f,
                "deadlock: nothing moves, with {stuck} stuck; endpoints {} each wait to send a reply \
                 before they will receive\nhelp: requests and replies need a class each, as with router.classes = 2",
                list(&self.repliers)
            );
        } else if self.stuck.is_empty() && !self.initiators.is_empty() {
            return write!(
                f,
                "deadlock: nothing moves, and the buses of endpoints {} wait",
                list(&self.initiators)
            );
        } else if self.stuck.is_empty() {
            return write!(f, "deadlock: the network takes no beat, though it holds no packet");
        } else if self.waiting.is_empty() {
            let name = |packet: &Packet| {
                format!("{} ({} -> {})", packet.number, packet.source, packet.destination)
            };
            let names: Vec<_> = self.stuck.iter().map(name).collect();
            return write!(
                f,
                "deadlock: nothing moves, with {stuck} stuck or lost: {}",
                text::shortened(&names)
            );
        }
        write!(f, "deadlock: nothing moves, with {stuck} stuck; these wait for each other:")?;
        self.waiting.iter().try_for_each(|Wait { packet, source, destination, router, port, waits_for }| {
            write!(
                f,
                "\n  packet {packet} (endpoint {source} -> {destination}) waits at router {router}, \
                 port {port}, for packet {waits_for}"
            )
        })
    }
}

/// A run of the model alone.
#[derive(Clone, Debug, Serialize)]
pub struct Simulation {
    /// The network in one line.
    pub network: String,
    /// Set only to say that the network locked up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// Warm-up, injection and drain.
    pub cycles: u64,
    /// Whether the senders' queues grow without bound.
    pub saturated: bool,
    /// In cycles, from a packet's creation until its last flit is taken.
    pub mean_latency: Option<f64>,
    /// The latency that 99 packets in 100 stay within.
    pub p99_latency: Option<u64>,
    /// Flits taken for each endpoint and cycle.
    pub accepted_load: f64,
    /// Routers crossed by a packet.
    pub mean_routers: Option<f64>,
    /// Packets that entered, less the discarded ones.
    pub packets_sent: u64,
    /// Packets that arrived whole.
    pub packets_delivered: u64,
    /// Packets that `bad_dest` or a reset discarded.
    pub packets_discarded: u64,
    /// Round trips and counters.
    #[serde(flatten)]
    pub extras: Extras,
    /// What is stuck.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadlock: Option<Lockup>,
    /// The traffic as resolved.
    pub traffic: TrafficSettings,
    /// The config as resolved.
    pub settings: Settings,
}

impl Report for Simulation {
    fn failure(&self) -> Option<String> {
        self.deadlock.as_ref().map(Lockup::to_string)
    }
}

pub(crate) fn packet_counts(sent: u64, delivered: u64, discarded: u64) -> String {
    format!("{sent} sent, {delivered} delivered, {discarded} discarded")
}

impl Display for Simulation {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(f, "{}", self.network)?;
        row(f, "traffic", &self.traffic)?;
        row(f, "cycles", self.cycles)?;
        row(
            f,
            "packets",
            packet_counts(self.packets_sent, self.packets_delivered, self.packets_discarded),
        )?;
        row(f, "accepted load", format!("{:.4} flits an endpoint a cycle", self.accepted_load))?;
        let latency = match self.mean_latency.zip(self.p99_latency) {
            Some((mean, p99)) => {
                format!("{mean:.2} cycles on average, {p99} at the 99th percentile")
            }
            None if self.saturated => "saturated: the senders' queues grow without bound".into(),
            None => "not measured".into(),
        };
        row(f, "latency", latency)?;
        self.mean_routers
            .map_or(Ok(()), |routers| row(f, "mean routers", format!("{routers:.3}")))?;
        self.extras.fmt(f)?;
        self.failure().map_or(Ok(()), |failure| writeln!(f, "{failure}"))
    }
}
