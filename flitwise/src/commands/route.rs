use flitwise_model::Model;
use flitwise_network::{Group, Network, StreamId};
use flitwise_report::{self as report, Delivery, GroupCosts, RouteHop};

use crate::{
    Error,
    inputs::{ConfigArgs, noted},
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
        let group =
            network.plane().talks.group(destination).map(|group| costs(&network, sender, group));
        let latency = match group {
            Some(_) => Model::last_arrival(&network, sender, &[destination], 1),
            None => Model::idle_latency(&network, sender, destination),
        };
        let steps = network.plane().tree(sender, destination);
        let hops = Vec::from_iter(steps.into_iter().map(|(router, hop)| RouteHop {
            router,
            port: network.topology().output_name(hop.port),
            vcs: hop.vcs.collect(),
        }));
        let mut path = Vec::from_iter(hops.iter().map(|hop| hop.router));
        path.dedup();
        Ok(report::Route {
            source,
            destination,
            path,
            hops,
            latency,
            group,
            settings: network.settings().clone(),
        })
    }
}

fn costs(network: &Network, sender: StreamId, group: &Group) -> GroupCosts {
    let (members, packet_flits) =
        (group.members.endpoints(), network.plane().family.max_flits().unwrap_or(1));
    let cost = |to: &[_]| Delivery {
        channels: to.iter().map(|&to| network.plane().tree_channels(sender, to).len()).sum(),
        last_copy: Model::last_arrival(network, sender, to, packet_flits),
    };
    GroupCosts {
        members: members.into(),
        packet_flits,
        multicast: cost(&[group.number]),
        unicast: cost(members),
    }
}
