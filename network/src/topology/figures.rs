//! The size and reach of a graph.

use serde::Serialize;

use super::{Channel, Topology, grid_distance};
use crate::{RouterId, search::UNREACHABLE};

/// Distances count channels, over the pairs of different endpoints that a path joins.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// The number of routers.
    pub routers: usize,
    /// The number of endpoints.
    pub endpoints: usize,
    /// One-way channels between routers.
    pub channels: usize,
    /// The most channels that leave one router.
    pub max_degree: usize,
    /// The longest distance.
    pub diameter: u32,
    /// The mean distance.
    pub mean_distance: f64,
}

/// The pairs of routers that some channels join, in order, and each with the lower first.
pub(super) fn links<'a>(channels: impl Iterator<Item = &'a Channel>) -> Vec<[RouterId; 2]> {
    let mut links = Vec::from_iter(
        channels.map(|channel| [channel.from.min(channel.to), channel.from.max(channel.to)]),
    );
    links.sort_unstable();
    links.dedup();
    links
}

impl Topology {
    /// The pairs of routers that are joined, one way or both; in order, and each with the lower first.
    pub fn links(&self) -> Vec<[RouterId; 2]> {
        links(self.channels.iter())
    }

    /// For each router, the endpoints that can send there, and those that can receive there.
    pub fn populations(&self) -> [Vec<u32>; 2] {
        let mut counts = [vec![0; self.routers()], vec![0; self.routers()]];
        for at in &self.attachments {
            counts[0][at.entry.router.index()] += u32::from(at.can_send);
            counts[1][at.exit.router.index()] += u32::from(at.can_receive);
        }
        counts
    }

    /// The graph's size and reach.
    pub fn figures(&self) -> &Figures {
        self.figures.get_or_init(|| {
            let (diameter, total, pairs) = self.distances();
            let degrees = RouterId::all(self.routers()).map(|router| self.departures(router).len());
            Figures {
                routers: self.routers(),
                endpoints: self.attachments.len(),
                channels: self.channels.len(),
                max_degree: degrees.max().unwrap_or(0),
                diameter,
                mean_distance: total as f64 / pairs.max(1) as f64,
            }
        })
    }

    /// The longest, their sum, and their number.
    fn distances(&self) -> (u32, u64, u64) {
        let [senders, receivers] = self.populations();
        if let Some(grid) = self.whole_grid() {
            let population = Vec::from_iter(senders.into_iter().map(i64::from));
            let endpoints = self.attachments.len() as u64;
            let total = grid_distance::total(grid, &population) as u64;
            return (grid_distance::longest(grid, &population), total, endpoints * (endpoints - 1));
        }
        let (mut longest, mut total, mut pairs) = (0, 0, 0);
        for to in RouterId::all(self.routers()).filter(|to| receivers[to.index()] > 0) {
            let mut counts =
                Vec::from_iter(senders.iter().map(|count| count * receivers[to.index()]));
            for at in
                self.endpoints_at(to).iter().map(|endpoint| self.attachments[endpoint.index()])
            {
                counts[at.entry.router.index()] -= u32::from(at.can_send && at.can_receive);
            }
            for (distance, count) in self.distances_to(to).into_iter().zip(counts) {
                if count > 0 && distance != UNREACHABLE {
                    longest = longest.max(distance);
                    total += u64::from(distance) * u64::from(count);
                    pairs += u64::from(count);
                }
            }
        }
        (longest.into(), total, pairs)
    }
}
