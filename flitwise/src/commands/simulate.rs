use std::path::PathBuf;

use flitwise_host::ReportFile;
use flitwise_network::Network;
use flitwise_report::Simulation;

use super::recording::Recording;
use crate::{
    Error,
    inputs::{ConfigArgs, SIMULATE_TRAFFIC, TrafficArgs, noted},
    operations::simulate_watched,
};

/// Run traffic through the model alone
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Simulate {
    /// The network.
    #[command(flatten)]
    pub config: ConfigArgs,
    /// Write a page with the latencies, the links' use, and the flits cycle by cycle
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// The traffic.
    #[command(flatten)]
    pub traffic: TrafficArgs,
}

impl Simulate {
    /// Runs the command.
    pub fn run(&self) -> Result<Simulation, Error> {
        let config = self.config.read()?;
        let (network, mut inputs) = (noted(Network::for_simulation, &config)?, config.files);
        let workload = self.traffic.workload(&network, &SIMULATE_TRAFFIC, &mut inputs)?;
        let [log, page] = ReportFile::for_flags(
            [("--log", self.traffic.log.as_deref()), ("--report", self.report.as_deref())],
            &inputs,
        )?;
        let recording = Recording { log, page, title: &self.config.config };
        let (report, unwritten) = recording
            .run(&network, &workload, |watch| simulate_watched(&network, &workload, watch))?;
        unwritten.finish(report)
    }
}
