//! The report of `simulate`, and the parts that `cosim` shares with it.

use std::fmt::{Display, Formatter, Result};

use flitwise_network::config::Settings;
use serde::Serialize;

use crate::{
    Extras, Lockup, Measured, Report, Verdict, digits,
    text::{lengths, row},
};

/// The traffic flags as resolved.
#[derive(Clone, Debug, Default, Serialize)]
pub struct TrafficSettings {
    /// The pattern, or `flows`, `replay` or `stimulus`.
    pub pattern: String,
    /// Offered flits for each endpoint and cycle.
    pub load: Option<f64>,
    /// The shortest and the longest packet.
    pub packet_flits: Option<(u32, u32)>,
    /// The mean cycles for which a sender is on and off, as `--burst` takes them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub burst: Option<String>,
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
    /// The share that is for a group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub multicast: Option<f64>,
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
        // That of flows is a sum, with more digits than anybody typed.
        if let Some(load) = self.load {
            write!(
                f,
                " at load {}",
                if self.pattern == "flows" { digits::rounded(load, 4) } else { load }
            )?;
        }
        if let Some(flits) = self.packet_flits.map(lengths) {
            write!(f, ", {flits} flits, {} + {} cycles", self.warmup, self.cycles)?;
        }
        if self.packet_flits.is_none() && self.warmup > 0 {
            write!(f, " with a warm-up of {} cycles", self.warmup)?;
        }
        if let Some(burst) = &self.burst {
            write!(f, ", bursts {burst}")?;
        }
        if let Some(requests) = &self.outstanding {
            write!(f, ", {requests} outstanding")?;
        }
        if self.misaddress > 0.0 {
            write!(f, ", {} misaddressed", self.misaddress)?;
        }
        if let Some(share) = &self.multicast {
            write!(f, ", {share} to groups")?;
        }
        if self.pattern != "stimulus" {
            write!(f, ", stalls {} and {}", self.source_stall, self.sink_stall)?;
        }
        write!(f, ", seed {}", self.seed)?;
        for clock in &self.clocks {
            write!(f, ", clock {clock}")?;
        }
        for held in &self.hold_reset {
            write!(f, ", reset {held}")?;
        }
        if let Some(cycles) = &self.reset_every {
            write!(f, ", reset every {cycles}")?;
        }
        for cycle in &self.reset_at {
            write!(f, ", reset at {cycle}")?;
        }
        Ok(())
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
    /// Packets that entered, less the discarded ones.
    pub packets_sent: u64,
    /// Packets that arrived whole.
    pub packets_delivered: u64,
    /// Packets that `bad_dest` or a reset discarded.
    pub packets_discarded: u64,
    /// Latency, load, and the use of each link.
    #[serde(flatten)]
    pub measured: Measured,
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
        if self.packets_sent + self.packets_discarded > 0 || self.extras.requests_answered.is_none()
        {
            self.packet_rows(f)?;
        }
        self.extras.fmt(f)?;
        self.failure().map_or(Ok(()), |failure| writeln!(f, "{failure}"))
    }
}

impl Simulation {
    /// The figures of the streams, which a run of buses alone does without.
    fn packet_rows(&self, f: &mut Formatter) -> Result {
        row(
            f,
            "packets",
            packet_counts(self.packets_sent, self.packets_delivered, self.packets_discarded),
        )?;
        self.measured.fmt(f)
    }
}
