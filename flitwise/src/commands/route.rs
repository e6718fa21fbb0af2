use flitwise_network::Network;
use flitwise_report as report;

use crate::{
    Error,
    inputs::{ConfigArgs, noted},
    route,
};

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
    /// The receiving endpoint or group, by its number or its name
    #[arg(value_name = "DST")]
    pub destination: String,
}

impl Route {
    /// Runs the command.
    pub fn run(&self) -> Result<report::Route, Error> {
        let network = noted(Network::new, &self.config.read()?)?;
        let source = network.endpoint_called(&self.source).map_err(Error::Argument)?;
        let (sender, destination) =
            network.address(source, &self.destination).map_err(Error::Argument)?;
        route(&network, sender, destination)
    }
}
