//! The report of `prove`.

use std::fmt::{Display, Formatter, Result};

use flitwise_formal::{Finding, Limits, Property, Status};
use flitwise_host::tools::Found;
use flitwise_network::{config::Settings, counted};
use serde::Serialize;

use crate::{
    Report,
    text::{self, row},
};

/// The proofs of a network.
#[derive(Clone, Debug, Serialize)]
pub struct Proofs {
    /// The network in one line.
    pub network: String,
    /// Each property of each subject.
    pub properties: Vec<Finding>,
    /// What traffic keeps to, where a wait is bounded.
    pub limits: Limits,
    /// The hash of the Verilog.
    pub rtl_hash: String,
    /// The files that `--blocks` put in place of ours, or beside them.
    pub replaced_blocks: Vec<String>,
    /// The tools.
    pub tools: Vec<Found>,
    /// The config as resolved.
    pub settings: Settings,
}

impl Proofs {
    fn count(&self, status: Status) -> usize {
        self.properties.iter().filter(|finding| finding.status == status).count()
    }
}

fn outcome(finding: &Finding) -> String {
    let depth = counted(finding.depth.unwrap_or(0), "cycle");
    let cause = finding.cause.as_deref().unwrap_or("");
    match (finding.status, finding.depth) {
        (Status::Proved, None) => "proved, unbounded".into(),
        (Status::Proved, Some(_)) => format!("proved for {depth} from power-on"),
        (Status::Failed, _) => format!("FAILED ({cause})"),
        (Status::Unfinished, None | Some(0)) => format!("unfinished ({cause})"),
        (Status::Unfinished, Some(_)) => format!("unfinished ({cause}), holds for {depth}"),
    }
}

impl Report for Proofs {
    fn failure(&self) -> Option<String> {
        let first = |status| self.properties.iter().find(|finding| finding.status == status);
        let finding = first(Status::Failed).or_else(|| first(Status::Unfinished))?;
        Some(format!("{} of {}: {}", finding.name, finding.subject, outcome(finding)))
    }
}

impl Display for Proofs {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(f, "{}", self.network)?;
        text::replaced(f, &self.replaced_blocks)?;
        row(f, "RTL hash", format!("{} ({})", self.rtl_hash, text::tools(&self.tools)))?;
        let is_tried = |property: &&Property| {
            self.properties.iter().any(|finding| finding.name == property.name)
        };
        for property in Property::ALL.iter().filter(is_tried) {
            row(f, property.name, property.meaning)?;
        }
        let Limits { packet_flits, round_packets, gap, credit_delay } = self.limits;
        let limits = format!(
            "packets of {packet_flits}, rounds of {round_packets}, gaps of {gap}, credit delay {credit_delay}"
        );
        row(f, "limits for the bound", limits)?;
        for findings in self.properties.chunk_by(|a, b| a.subject == b.subject) {
            writeln!(
                f,
                "{}: {} reached",
                findings[0].subject,
                counted(findings[0].covers, "cover")
            )?;
            for alike in findings.chunk_by(|a, b| outcome(a) == outcome(b)) {
                let name = |finding: &Finding| match finding.bound {
                    Some(bound) => format!("{} within {}", finding.name, counted(bound, "cycle")),
                    None => finding.name.clone(),
                };
                writeln!(
                    f,
                    "  {}: {}",
                    outcome(&alike[0]),
                    text::joined(alike.iter().map(name), ", ")
                )?;
                if let Some(path) = &alike[0].waveform {
                    writeln!(f, "  waveform: {path}")?;
                }
            }
        }
        let unbounded = self.properties.iter().filter(|finding| finding.unbounded).count();
        let [proved, failed, unfinished] =
            [Status::Proved, Status::Failed, Status::Unfinished].map(|status| self.count(status));
        writeln!(
            f,
            "{proved} proved ({unbounded} unbounded), {failed} failed, {unfinished} unfinished"
        )
    }
}
