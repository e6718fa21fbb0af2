//! The reports of `simulate` and `cosim`.

use std::fmt::{Display, Formatter, Result};

use flitwise_cosim::{Check, Fault};
use flitwise_host::tools::Found;
use flitwise_model::{Wait, traffic::Packet};
use flitwise_network::{config::Settings, counted};
use serde::{Deserialize, Serialize};

use crate::{
    Report, Saved,
    text::{self, row},
};

/// How a run came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Packets moved, and every check held.
    Pass,
    /// The RTL and the model differ.
    Mismatch,
    /// The RTL broke a promise.
    Violation,
    /// Packets are stuck, or lost.
    Deadlock,
    /// No packet arrived, so nothing was checked.
    NoTraffic,
    /// The process of a case of `regress` ended without a result.
    Crash,
    /// It reached its time limit.
    Timeout,
    /// Its design could not be built or loaded.
    Error,
    /// It was ended from outside, or no shard or job left its result.
    Lost,
    /// `--fail-fast` left it.
    Skipped,
}

impl Verdict {
    /// Whether a check found it, so that a smaller run can show it too.
    pub fn can_shrink(self) -> bool {
        matches!(self, Verdict::Mismatch | Verdict::Violation | Verdict::Deadlock)
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter) -> Result {
        self.serialize(f)
    }
}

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
        if self.misaddress > 0.0 {
            write!(f, ", {} misaddressed", self.misaddress)?;
        }
        if self.pattern != "stimulus" {
            write!(f, ", stalls {} and {}", self.source_stall, self.sink_stall)?;
        }
        write!(f, ", seed {}", self.seed)?;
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
}

impl Display for Lockup {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let stuck = counted(self.stuck.len(), "packet");
        if self.stuck.is_empty() {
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

fn packet_counts(sent: u64, delivered: u64, discarded: u64) -> String {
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
        self.failure().map_or(Ok(()), |failure| writeln!(f, "{failure}"))
    }
}

/// How a run of the RTL with its checks came out.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    /// In a word.
    pub verdict: Verdict,
    /// Warm-up, injection and drain.
    pub cycles: u64,
    /// Packets that entered, less the discarded ones.
    pub packets_sent: u64,
    /// Packets that arrived whole.
    pub packets_delivered: u64,
    /// Packets that `bad_dest` or a reset discarded.
    pub packets_discarded: u64,
    /// Each flit counts once for every link that was compared, and once at its receiver.
    pub flits_compared: u64,
    /// The first difference or broken promise.
    #[serde(flatten)]
    pub fault: Option<Fault>,
    /// What is stuck.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadlock: Option<Lockup>,
}

/// Such a run, with all that it rests on.
#[derive(Clone, Debug, Serialize)]
pub struct Cosimulation {
    /// The network in one line.
    pub network: String,
    /// How it came out.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// What `--shrink` made of a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved: Option<Saved>,
    /// A command that repeats the run.
    pub repeat: Option<String>,
    /// What was compared.
    pub check: Check,
    /// The family whose mapped netlist ran in place of the Verilog.
    pub netlist: Option<&'static str>,
    /// The hash of the Verilog.
    pub rtl_hash: String,
    /// The build's folder, with Verilator's log and C++.
    pub build: String,
    /// Whether the build was in the cache.
    pub cached: bool,
    /// The tools that built it.
    pub tools: Vec<Found>,
    /// The traffic as resolved.
    pub traffic: TrafficSettings,
    /// The config as resolved.
    pub settings: Settings,
}

impl Report for Cosimulation {
    fn failure(&self) -> Option<String> {
        self.outcome.failure()
    }
}

impl Outcome {
    /// Why the design failed, if it did.
    pub fn failure(&self) -> Option<String> {
        match (&self.fault, &self.deadlock) {
            (Some(fault), _) => Some(fault.to_string()),
            (None, Some(lockup)) => Some(lockup.to_string()),
            (None, None) if self.verdict == Verdict::Pass => None,
            (None, None) => Some("no packet arrived, so nothing was checked".into()),
        }
    }
}

impl Display for Cosimulation {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(f, "{}", self.network)?;
        row(f, "traffic", &self.traffic)?;
        let checked = match self.check {
            Check::Links => "every link and port against the model, and the promises",
            Check::Ports => "every port against the model, and the promises",
            Check::Promises => "the promises alone",
        };
        row(f, "checked", checked)?;
        self.netlist.iter().try_for_each(|family| row(f, "netlist", family))?;
        row(f, "RTL hash", format!("{} ({})", self.rtl_hash, text::tools(&self.tools)))?;
        let Outcome { cycles, packets_sent, packets_delivered, packets_discarded, .. } =
            self.outcome;
        row(f, "cycles", cycles)?;
        row(f, "packets", packet_counts(packets_sent, packets_delivered, packets_discarded))?;
        row(f, "flits compared", self.outcome.flits_compared)?;
        if let Some(failure) = self.failure() {
            writeln!(f, "{failure}")?;
            match (&self.saved, &self.repeat) {
                (Some(saved), _) => writeln!(f, "{saved}")?,
                (None, Some(command)) => writeln!(f, "repeat with: {command}")?,
                (None, None) => {}
            }
        }
        writeln!(f, "verdict: {}", self.outcome.verdict)
    }
}
