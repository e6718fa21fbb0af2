use std::path::PathBuf;

use flitwise_host::ReportFile;
use flitwise_model::{Model, Run};
use flitwise_network::Network;
use flitwise_report::{Extras, Lockup, Measured, Simulation, Verdict};

use crate::{
    Error,
    inputs::{ConfigArgs, SIMULATE_TRAFFIC, TrafficArgs, noted},
    unwritten::Unwritten,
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
        let mut traffic = self.traffic.prepare(&network, &SIMULATE_TRAFFIC, &mut inputs)?;
        let others = [("--log", traffic.log.as_ref())];
        let [page] =
            ReportFile::for_flags([("--report", self.report.as_deref())], &inputs, &others)?;
        traffic.traces_flits = page.is_some();
        let mut model = Model::new(&network);
        let (Run { cycles, statistics, flit_trace, .. }, deadlock) =
            traffic.run_model(&mut model, &network)?;
        let mut unwritten = Unwritten::from(traffic.log_error.take());
        if let Some(page) = page {
            let exhibit = traffic.exhibit(&self.config.config, &network, &statistics, &flit_trace);
            unwritten
                .keep(page.write_text(&exhibit.page(deadlock.as_ref().map(Lockup::to_string))));
        }
        unwritten.finish(Simulation {
            network: network.summary(),
            verdict: deadlock.is_some().then_some(Verdict::Deadlock),
            cycles,
            measured: Measured::new(&statistics, &network),
            packets_sent: statistics.packets_sent,
            packets_delivered: statistics.packets_delivered,
            packets_discarded: statistics.packets_discarded,
            extras: Extras::new(&statistics, &network, model.link_counts()),
            deadlock,
            traffic: traffic.settings,
            settings: network.settings().clone(),
        })
    }
}
