//! The report of `cosim`.

use std::fmt::{Display, Formatter, Result};

use flitwise_cosim::{Check, Fault};
use flitwise_host::tools::Found;
use flitwise_network::config::Settings;
use serde::Serialize;

use crate::{
    Extras, Lockup, Measured, Report, Saved, TrafficSettings, Verdict,
    simulation::packet_counts,
    text::{self, row},
};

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
    /// Latency, load, and the use of each link.
    #[serde(flatten)]
    pub measured: Measured,
    /// Round trips and counters.
    #[serde(flatten)]
    pub extras: Extras,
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
    /// The files that `--blocks` put in place of ours, or beside them.
    pub replaced_blocks: Vec<String>,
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
        if let Some(family) = &self.netlist {
            row(f, "netlist", family)?;
        }
        text::replaced(f, &self.replaced_blocks)?;
        row(f, "RTL hash", format!("{} ({})", self.rtl_hash, text::tools(&self.tools)))?;
        let Outcome { cycles, packets_sent, packets_delivered, packets_discarded, .. } =
            self.outcome;
        row(f, "cycles", cycles)?;
        if packets_sent + packets_discarded > 0 || self.outcome.extras.requests_answered.is_none() {
            row(f, "packets", packet_counts(packets_sent, packets_delivered, packets_discarded))?;
            if self.outcome.verdict == Verdict::Pass {
                self.outcome.measured.fmt(f)?;
            }
        }
        row(f, "flits compared", self.outcome.flits_compared)?;
        self.outcome.extras.fmt(f)?;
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
