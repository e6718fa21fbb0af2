//! The path of one packet.

use flitwise_model::Model;
use flitwise_network::{EndpointId, Group, Network, StreamId};
use flitwise_report::{Delivery, GroupCosts, Route, RouteHop};

use crate::Error;

/// The path from a stream to an endpoint, or its tree to a group. [`Network::address`] finds both from names.
pub fn route(network: &Network, sender: StreamId, destination: EndpointId) -> Result<Route, Error> {
    if sender.index() >= network.streams() || !network.accepted(sender).has(destination) {
        return Err(Error::Argument(format!(
            "stream {sender} does not talk to endpoint {destination}"
        )));
    }
    let (source, _) = network.owner(sender);
    let group = network.plane().talks.group(destination).map(|group| costs(network, sender, group));
    let latency = match group {
        Some(_) => Model::last_arrival(network, sender, &[destination], 1),
        None => Model::idle_latency(network, sender, destination),
    };
    let steps = network.plane().tree(sender, destination);
    let hops = Vec::from_iter(steps.into_iter().map(|(router, hop)| RouteHop {
        router,
        port: network.topology().output_name(hop.port),
        vcs: hop.vcs.collect(),
    }));
    let mut path = Vec::from_iter(hops.iter().map(|hop| hop.router));
    path.dedup();
    Ok(Route {
        source,
        destination,
        path,
        hops,
        latency,
        group,
        settings: network.settings().clone(),
    })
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
