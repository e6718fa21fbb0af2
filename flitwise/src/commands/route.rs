use flitwise_model::Model;
use flitwise_network::{Group, Hop, Network, RouterId, StreamId, TrafficClass};
use flitwise_report::{self as report, Delivery, GroupCosts, RouteHop};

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
    /// The receiving endpoint or group, by its number or its name
    #[arg(value_name = "DST")]
    pub destination: String,
}

impl Route {
    /// Runs the command.
    pub fn run(&self) -> Result<report::Route, Error> {
        let network = Network::new(&self.config.read()?)?;
        let endpoint = |word: &str| network.endpoint_called(word).map_err(Error::Argument);
        let source = endpoint(&self.source)?;
        let (destination, steps, latency, group) = match network.group_called(&self.destination) {
            Some(group) => {
                let mut streams = TrafficClass::all(network.classes().into())
                    .map(|own| network.stream(source, own));
                let sender = streams
                    .find(|&own| network.accepted(own).has(group.number))
                    .ok_or_else(|| {
                        Error::Argument(format!(
                            "endpoint {source} does not talk to all members of `{}`",
                            group.name
                        ))
                    })?;
                let (tree, latency) = (
                    network.tree(sender, group),
                    Model::last_arrival(&network, sender, &[group.number], 1),
                );
                let costs = costs(&network, sender, group, &tree);
                (group.number, tree, latency, Some(costs))
            }
            None => {
                let destination = endpoint(&self.destination)?;
                let sender = network.sender(source, destination).map_err(Error::Argument)?;
                let latency = Model::idle_latency(&network, sender, destination);
                (destination, network.path(sender, destination), latency, None)
            }
        };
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

fn costs(
    network: &Network,
    sender: StreamId,
    group: &Group,
    tree: &[(RouterId, Hop)],
) -> GroupCosts {
    let (members, packet_flits) =
        (group.members.endpoints(), network.mechanisms().packet_limit.unwrap_or(1));
    let cost = |channels, to: &[_]| Delivery {
        channels,
        last_copy: Model::last_arrival(network, sender, to, packet_flits),
    };
    GroupCosts {
        members: members.into(),
        packet_flits,
        multicast: cost(
            tree.iter().filter(|own| own.1.port.direction().is_some()).count(),
            &[group.number],
        ),
        unicast: cost(
            members.iter().map(|&to| network.channels_of(sender, to).len()).sum(),
            members,
        ),
    }
}
