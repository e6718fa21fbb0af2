use flitwise_network::{Network, proof::Safety};
use flitwise_report::{Analysis, Proof};

use crate::{Error, inputs::ConfigArgs};

const ASSUMPTIONS: [&str; 2] = [
    "receivers keep taking packets, and senders finish the ones that they start",
    "no receiver waits to send before it will receive: request and reply need two virtual networks",
];

/// Give a network's figures, and prove it free of deadlock
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Analyze {
    /// The network.
    #[command(flatten)]
    pub config: ConfigArgs,
}

impl Analyze {
    /// Runs the command.
    pub fn run(&self) -> Result<Analysis, Error> {
        let network = Network::new(&self.config.read()?)?;
        let (nodes, dependencies) = match network.safety() {
            Safety::Acyclic { nodes, dependencies } => (*nodes, *dependencies),
            Safety::Cyclic(cycle) => {
                return Err(flitwise_network::Error::Deadlock(cycle.clone()).into());
            }
        };
        let figures = network.topology().figures();
        Ok(Analysis {
            network: network.summary(),
            virtual_channels: network.vcs(),
            buffer_depth: network.buffer_depth(),
            router_shapes: network.shapes().len(),
            unused_routers: figures.routers - network.built_routers().count(),
            figures,
            deadlock_free: true,
            proof: Proof { nodes, dependencies, assumptions: ASSUMPTIONS.into() },
            gives_up: network.gives_up(),
            settings: network.settings().clone(),
        })
    }
}
