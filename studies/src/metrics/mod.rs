//! What textbooks compare networks by. None of it is needed to build one.

mod bisection;
mod survival;
mod symmetry;

use flitwise_network::{RouterId, topology::Topology};
use serde::Serialize;

/// A *link* is a pair of routers that are joined, one way or both. What has failed does not count.
#[derive(Clone, Debug, Serialize)]
pub struct Metrics {
    /// The number of links.
    pub links: usize,
    /// The same for each router.
    pub links_per_router: f64,
    /// The fewest channels that leave one router.
    pub min_degree: usize,
    /// The senders times the mean distance, for each link.
    pub link_load: f64,
    /// Whether the graph looks the same from every router; none if that was not found out.
    pub symmetric: Option<bool>,
    /// The links between the best two halves that were found.
    pub bisection: u32,
    /// No two halves have fewer than this.
    pub bisection_at_least: u32,
    /// Whether the two are the same.
    pub bisection_exact: bool,
    /// Any this many links may fail, and every endpoint still reaches every other; none if that was not found out.
    pub survives_link_failures: Option<u32>,
    /// The same for routers, and the endpoints that are left.
    pub survives_router_failures: Option<u32>,
}

impl Metrics {
    /// Works them out. Each search has a limit in steps, so every machine gives the same.
    pub fn new(topology: &Topology) -> Self {
        let (links, [senders, receivers]) = (topology.links(), topology.populations());
        let working = Vec::from_iter(
            RouterId::all(topology.routers()).filter(|&router| !topology.has_failed(router)),
        );
        let is_used = |router: &RouterId| senders[router.index()] + receivers[router.index()] > 0;
        let used = Vec::from_iter(working.iter().copied().filter(is_used));
        let [bisection_at_least, bisection] = bisection::bounds(topology, &links, &used);
        let [survives_link_failures, survives_router_failures] =
            survival::failures(topology, links.len(), &used);
        let traffic = f64::from(senders.iter().sum::<u32>()) * topology.figures().mean_distance;
        Metrics {
            links: links.len(),
            links_per_router: links.len() as f64 / working.len() as f64,
            min_degree: working
                .iter()
                .map(|&router| topology.departures(router).len())
                .min()
                .unwrap_or(0),
            link_load: traffic / links.len().max(1) as f64,
            symmetric: symmetry::is_symmetric(topology, &working),
            bisection,
            bisection_at_least,
            bisection_exact: bisection == bisection_at_least,
            survives_link_failures,
            survives_router_failures,
        }
    }
}
