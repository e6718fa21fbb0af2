use flitwise_model::{Ending, Model, Run};
use flitwise_network::Network;
use flitwise_report::{Extras, Lockup, Simulation, Verdict};

use crate::{
    Error,
    inputs::{ConfigArgs, SIMULATE_TRAFFIC, TrafficArgs},
};

/// Run traffic through the model alone
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Simulate {
    /// The network.
    #[command(flatten)]
    pub config: ConfigArgs,
    /// The traffic.
    #[command(flatten)]
    pub traffic: TrafficArgs,
}

impl Simulate {
    /// Runs the command.
    pub fn run(&self) -> Result<Simulation, Error> {
        let network = Network::for_simulation(&self.config.read()?)?;
        let mut inputs = vec![self.config.config.clone()];
        let mut traffic = self.traffic.prepare(&network, &SIMULATE_TRAFFIC, &mut inputs)?;
        let mut model = Model::new(&network);
        let Run { ending, cycles, statistics, .. } = traffic.run(&mut model, &network)?;
        let deadlock = match ending {
            Ending::Stuck(stuck) => Some(Lockup::new(stuck, model.waiting_cycle())),
            Ending::Bus(violation) => return Err(Error::Model(violation.into())),
            Ending::Drained => None,
        };
        Ok(Simulation {
            network: network.summary(),
            verdict: deadlock.is_some().then_some(Verdict::Deadlock),
            cycles,
            saturated: statistics.saturated,
            mean_latency: statistics.mean_latency().filter(|_| deadlock.is_none()),
            p99_latency: statistics.latency_percentile(99).filter(|_| deadlock.is_none()),
            accepted_load: statistics.accepted_load,
            mean_routers: statistics.mean_routers(),
            packets_sent: statistics.packets_sent,
            packets_delivered: statistics.packets_delivered,
            packets_discarded: statistics.packets_discarded,
            extras: Extras::new(&statistics, model.link_counts()),
            deadlock,
            traffic: traffic.settings,
            settings: network.settings().clone(),
        })
    }
}
