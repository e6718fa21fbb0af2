//! The reports of `draw`, `permute` and `embed`.

use std::fmt::{Display, Formatter, Result};

use flitwise_network::{EndpointId, RouterId, config::Settings};
use flitwise_studies::{
    embedding::Embedding,
    permutation::{Conflict, Pair, Passing, Switch},
};
use serde::Serialize;

use crate::{
    Outcome, Report, text,
    text::{LONGEST_LIST, row},
};

/// A picture that was written.
#[derive(Clone, Debug, Serialize)]
pub struct Drawn {
    /// The network in a few words.
    pub network: String,
    /// The file.
    pub file: String,
    /// `svg` or `dot`.
    pub format: &'static str,
    /// The routers of the route that stands out.
    pub path: Option<Vec<RouterId>>,
    /// The config as resolved.
    pub settings: Settings,
}

impl Report for Drawn {}

impl Display for Drawn {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(f, "wrote {}: {}", self.file, self.network)?;
        if let Some(path) = &self.path {
            row(f, "route", text::joined(path, " -> "))?;
        }
        Ok(())
    }
}

/// A permutation under co-simulation, with every sender offering a flit in every cycle.
#[derive(Clone, Debug, Serialize)]
pub struct FullRate {
    /// The flits that arrived for each sender and cycle.
    pub accepted_load: f64,
    /// What the checks found.
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// What a multistage network does with a permutation.
#[derive(Clone, Debug, Serialize)]
pub struct Permuted {
    /// The network in one line.
    pub network: String,
    /// Each sender, with its destination.
    pub pairs: Vec<Pair>,
    /// The value of `routing.permutation` whose routes these are, where the network has a choice of them.
    pub rearranged: Option<Vec<EndpointId>>,
    /// The answer.
    #[serde(flatten)]
    pub passing: Passing,
    /// With `--cosim`.
    pub cosim: Option<FullRate>,
    /// The config as resolved.
    pub settings: Settings,
}

impl Report for Permuted {
    fn failure(&self) -> Option<String> {
        self.cosim.as_ref()?.outcome.failure()
    }
}

fn pairs(all: &[Pair]) -> String {
    text::joined(all.iter().map(|[from, to]| format!("{from}>{to}")), " ")
}

fn setting(Switch { router, state, connections }: &Switch) -> String {
    let joined =
        || text::joined(connections.iter().map(|[input, output]| format!("{input}>{output}")), " ");
    format!(
        "{router}: {}",
        state.map_or_else(
            || if connections.is_empty() { "idle".into() } else { joined() },
            String::from
        )
    )
}

impl Display for Permuted {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let Passing { passes, switches, conflicts, split, split_at_least, .. } = &self.passing;
        writeln!(f, "{}", self.network)?;
        writeln!(
            f,
            "{}: {}",
            if *passes { "passes at once" } else { "does not pass at once" },
            pairs(&self.pairs)
        )?;
        for (stage, all) in switches.iter().enumerate() {
            let between =
                if all.iter().all(|switch| switch.state.is_some() || switch.connections.is_empty())
                {
                    ", "
                } else {
                    "\n           "
                };
            writeln!(
                f,
                "  {:<8} {}",
                format!("stage {stage}"),
                text::joined(all.iter().map(setting), between)
            )?;
        }
        if let Some(word) = self.passing.stage_control {
            writeln!(
                f,
                "stage-control word: {word:00$b}, with stage 0 at the right",
                switches.len()
            )?;
        } else if let Some(stages) = &self.passing.partial_stage_control {
            let bits = text::joined(stages.iter().map(|stage| text::joined(stage, "")), " ");
            writeln!(
                f,
                "no stage-control word does it; partial-stage control, from stage 0: {bits}"
            )?;
        }
        for Conflict { stage, router, port, pairs: all } in conflicts.iter().take(LONGEST_LIST) {
            writeln!(f, "  {} meet at stage {stage}, router {router}, {port}", pairs(all))?;
        }
        if conflicts.len() > LONGEST_LIST {
            writeln!(
                f,
                "  and {} more conflicts, which --json has",
                conflicts.len() - LONGEST_LIST
            )?;
        }
        if !passes {
            let bound = if split.len() == *split_at_least {
                "the fewest".into()
            } else {
                format!("no fewer than {split_at_least} can do")
            };
            writeln!(f, "{} passes ({bound}):", split.len())?;
            for (number, pass) in (1..).zip(split) {
                writeln!(f, "  {number}: {}", pairs(pass))?;
            }
        }
        if let Some(permutation) = &self.rearranged {
            writeln!(
                f,
                "to build these routes: --set 'routing.permutation=[{}]'",
                text::joined(permutation, ",")
            )?;
        }
        if let Some(FullRate { accepted_load, outcome }) = &self.cosim {
            writeln!(f, "co-simulation carries {accepted_load:.4} flits a sender a cycle")?;
            writeln!(f, "verdict: {}", outcome.verdict)?;
        }
        Ok(())
    }
}

/// One graph, mapped onto a network.
#[derive(Clone, Debug, Serialize)]
pub struct Embedded {
    /// The guest in a few words.
    pub guest: String,
    /// The same for the host.
    pub host: String,
    /// The mapping and its scores.
    #[serde(flatten)]
    pub embedding: Embedding,
    /// The host's config as resolved.
    pub settings: Settings,
}

impl Report for Embedded {}

impl Display for Embedded {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let embedding = &self.embedding;
        writeln!(f, "{} in {}: {}", self.guest, self.host, embedding.method)?;
        row(f, "mapping", text::shortened(&embedding.mapping))?;
        row(
            f,
            "dilation",
            format!("{}, and {:.3} on average", embedding.dilation, embedding.mean_dilation),
        )?;
        row(f, "congestion", embedding.congestion)?;
        row(f, "node load", embedding.node_load)?;
        row(f, "expansion", format!("{:.3}", embedding.expansion))
    }
}
