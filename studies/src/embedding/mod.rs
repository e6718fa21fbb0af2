//! Maps the routers of a *guest* graph onto the endpoints of a *host* network.

mod cube;
mod search;

use std::collections::HashMap;

use flitwise_network::{EndpointId, Network, RouterId, topology::Topology};
use serde::Serialize;

/// A mapping, and how good it is.
#[derive(Clone, Debug, Serialize)]
pub struct Embedding {
    /// Where it comes from.
    pub method: &'static str,
    /// For each of the guest's routers, its endpoint of the host.
    pub mapping: Vec<EndpointId>,
    /// The longest of the host's routes for a link of the guest.
    pub dilation: usize,
    /// Their mean.
    pub mean_dilation: f64,
    /// The most links of the guest that cross one of the host.
    pub congestion: u32,
    /// The most routers of the guest on one endpoint.
    pub node_load: u32,
    /// The host's endpoints for each router of the guest.
    pub expansion: f64,
}

impl Embedding {
    /// The textbook's where there is one, and else the best that a search finds.
    pub fn find(guest: &Topology, host: &Network) -> Result<Self, String> {
        let (method, mapping) = cube::mapping(guest, host.topology())
            .unwrap_or_else(|| search::mapping(guest, host.topology()));
        Self::score(
            guest,
            host,
            method,
            mapping.into_iter().map(|endpoint| EndpointId(endpoint as u16)).collect(),
        )
    }

    /// Follows the host's routes. `mapping` has one of its endpoints for each router of the guest.
    pub fn score(
        guest: &Topology,
        host: &Network,
        method: &'static str,
        mapping: Vec<EndpointId>,
    ) -> Result<Self, String> {
        let link = |a: RouterId, b: RouterId| (a.min(b), a.max(b));
        let (mut lengths, mut crossings) = (Vec::new(), HashMap::<_, u32>::new());
        for channel in &guest.channels {
            let [from, to] = [channel.from, channel.to].map(|router| mapping[router.index()]);
            let unjoined = |cause| {
                format!(
                    "the guest joins {} to {}, but in the host {cause}",
                    channel.from, channel.to
                )
            };
            let route = match from == to {
                true => Vec::new(),
                false => host.plane().channels_of(host.sender(from, to).map_err(unjoined)?, to),
            };
            lengths.push(route.len());
            // A link that runs both ways counts once, by the route from its lower end.
            if channel.from < channel.to || guest.between(channel.to, channel.from).is_none() {
                for ends in route.into_iter().map(|channel| host.topology().channel(channel)) {
                    *crossings.entry(link(ends.from, ends.to)).or_default() += 1;
                }
            }
        }
        let mut loads = vec![0; host.endpoints()];
        for endpoint in &mapping {
            loads[endpoint.index()] += 1;
        }
        Ok(Embedding {
            method,
            dilation: lengths.iter().copied().max().unwrap_or(0),
            mean_dilation: lengths.iter().sum::<usize>() as f64 / lengths.len().max(1) as f64,
            congestion: crossings.into_values().max().unwrap_or(0),
            node_load: loads.into_iter().max().unwrap_or(0),
            expansion: host.endpoints() as f64 / mapping.len() as f64,
            mapping,
        })
    }
}
