//! One case, in a process of its own, so that a crash or a hang takes no other with it.

use std::path::{Path, PathBuf};

use flitwise_cosim::{Check, Compiled, Setup};
use flitwise_host::files;
use flitwise_model::Watch;
use flitwise_network::{Config, Network};
use flitwise_report::{Outcome, Verdict};
use serde::{Deserialize, Serialize};

use super::coverage::Sample;
use crate::{
    Error,
    failure::Smallest,
    inputs::{COSIM_TRAFFIC, TrafficArgs},
    operations::{Checked, Trial},
};

/// The files of a worker's folder.
pub const JOB: &str = "job.json";
pub const ANSWER: &str = "answer.json";
pub const LINES: &str = "coverage.dat";

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub config: String,
    pub traffic: TrafficArgs,
    pub check: Check,
    pub build: PathBuf,
    pub task: Task,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Task {
    /// Answers with a [`Ran`].
    Run { coverage: bool },
    /// Answers with an `Option<Smallest>`, and writes its waveform.
    Shrink { wave_build: PathBuf },
}

#[derive(Serialize, Deserialize)]
pub struct Ran {
    pub verdict: Verdict,
    pub cause: Option<String>,
    pub cycles: u64,
    pub packets: u64,
    pub coverage: Vec<Sample>,
}

/// Run the case of `regress` that is described in the current folder
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Worker {}

impl Worker {
    /// Runs the command.
    pub fn run(&self) -> Result<(), Error> {
        let Job { config, traffic, check, build, task } = files::read_json(Path::new(JOB))?;
        let network = Network::for_simulation(&Config::parse("the case's config", &config)?)?;
        let workload = traffic.workload(&network, &COSIM_TRAFFIC, &mut Vec::new())?;
        let trial = Trial { code: &Compiled::load(&build)?, network: &network, check };
        let answer = match task {
            Task::Run { coverage } => {
                let setup =
                    Setup { coverage: coverage.then_some(Path::new(LINES)), ..Setup::default() };
                let Checked { outcome, points, .. } =
                    trial.run(&workload, setup, Watch::default())?;
                let sample = |(point, is_hit): (flitwise_model::coverage::Point, bool)| {
                    let (kind, place) = point.name(&network);
                    (kind.into(), place, is_hit)
                };
                let Outcome { verdict, cycles, packets_delivered: packets, .. } = outcome;
                let coverage = points.into_iter().map(sample).collect();
                serde_json::json!(Ran {
                    verdict,
                    cause: outcome.failure(),
                    cycles,
                    packets,
                    coverage
                })
            }
            Task::Shrink { wave_build } => {
                serde_json::json!(Smallest::find(
                    &trial,
                    &workload,
                    &Compiled::load(&wave_build)?,
                    Path::new(".")
                )?)
            }
        };
        Ok(files::write(Path::new(ANSWER), answer.to_string())?)
    }
}
