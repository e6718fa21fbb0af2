use flitwise_model::Model;
use flitwise_network::Network;
use flitwise_report::{self as report, RouteHop};

use crate::{Error, inputs::ConfigArgs};

/// Show the path of one packet
#[derive(Clone, Debug, Default, clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Route {
    /// The network.
    #[command(flatten)]
    pub config: ConfigArgs,
    /// The sending endpoint, by its number or its name
    #[arg(value_name = "SRC")]
    pub source: String,
    /// The receiving endpoint, by its number or its name
    #[arg(value_name = "DST")]
    pub destination: String,
}

impl Route {
    /// Runs the command.
    pub fn run(&self) -> Result<report::Route, Error> {
        let network = Network::new(&self.config.read()?)?;
        let endpoint = |word: &str| network.endpoint_called(word).map_err(Error::Argument);
        let (source, destination) = (endpoint(&self.source)?, endpoint(&self.destination)?);
        let sender = network.sender(source, destination).map_err(Error::Argument)?;
        let hops = network.path(sender, destination).into_iter().map(|(router, hop)| RouteHop {
            router,
            port: network.topology().output_name(hop.port),
            vcs: hop.vcs.collect(),
        });
        let hops: Vec<_> = hops.collect();
        Ok(report::Route {
            source,
            destination,
            path: hops.iter().map(|hop| hop.router).collect(),
            hops,
            latency: Model::idle_latency(&network, sender, destination),
            settings: network.settings().clone(),
        })
    }
}
