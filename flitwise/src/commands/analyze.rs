use std::path::PathBuf;

use flitwise_model::traffic::Rate;
use flitwise_network::Network;
use flitwise_report::{Analysis, Comparison};

use crate::{
    Error, Workload, analyze,
    inputs::{ConfigArgs, ForClock, SIMULATE_TRAFFIC, TrafficArgs, noted, packet_flits},
};

/// Give a network's figures, and prove it free of deadlock
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Analyze {
    /// The network.
    #[command(flatten)]
    pub config: ConfigArgs,
    /// More of them, for a table that compares all
    #[arg(value_name = "CONFIG")]
    pub others: Vec<PathBuf>,
    /// Add the idle latency and the channel-load bound of a pattern, as `simulate` names it
    #[arg(long, value_name = "NAME")]
    pub traffic: Option<String>,
    /// The same for a file of flows
    #[arg(long, value_name = "FILE", conflicts_with = "traffic")]
    pub flows: Option<PathBuf>,
    /// Place the nodes of those flows on endpoints, from a CSV file: guest,host
    #[arg(long, value_name = "FILE", requires = "flows")]
    pub mapping: Option<PathBuf>,
    /// Flits in a packet of that traffic: N, or A..B inclusive [default: 4]
    #[arg(long, value_name = "N|A..B", value_parser = packet_flits)]
    pub packet_flits: Option<(u32, u32)>,
    /// An endpoint's clock, in the network's cycles; without a name, all [default: 1]
    #[arg(long, value_name = "[NAME=]PERIOD[@PHASE]")]
    pub clock: Vec<ForClock<Rate>>,
    /// The seed of a random permutation [default: 1]
    #[arg(long, value_name = "N", requires = "traffic")]
    pub seed: Option<u64>,
}

impl Analyze {
    fn workload(&self, network: &Network) -> Result<Option<Workload>, Error> {
        let Analyze { traffic, flows, mapping, packet_flits, clock, seed, .. } = self.clone();
        if traffic.is_none() && flows.is_none() && packet_flits.is_none() && clock.is_empty() {
            return Ok(None);
        }
        let flags = TrafficArgs {
            traffic,
            flows,
            mapping,
            packet_flits,
            clock,
            seed,
            load: Some(0.0),
            ..TrafficArgs::default()
        };
        flags.workload(network, &SIMULATE_TRAFFIC, &mut Vec::new()).map(Some)
    }

    /// Runs the command on all the configs.
    pub fn compare(&self) -> Result<Comparison, Error> {
        let paths = [&self.config.config].into_iter().chain(&self.others);
        let of_path = |path: &PathBuf| {
            let config = ConfigArgs { config: path.clone(), ..self.config.clone() };
            let named = |error| Error::OfDesign(path.display().to_string(), Box::new(error));
            Analyze { config, ..self.clone() }.run().map_err(named)
        };
        let configs = paths.clone().map(|path| path.display().to_string()).collect();
        Ok(Comparison { configs, designs: paths.map(of_path).collect::<Result<_, _>>()? })
    }

    /// Runs it on the first.
    pub fn run(&self) -> Result<Analysis, Error> {
        let network = noted(Network::new, &self.config.read()?)?;
        analyze(&network, self.workload(&network)?.as_ref())
    }
}
