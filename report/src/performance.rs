//! What a run of traffic measured, whichever engine ran it.

use std::fmt::{Display, Formatter, Result};

use flitwise_model::{Latencies, Statistics, WorstSender};
use flitwise_network::{EndpointId, Network, RouterId};
use serde::Serialize;

use crate::text::row;

/// The figures of a run. Latencies are in cycles, from a packet's creation until its last flit is
/// taken, and there are none when it is saturated or did not end.
#[derive(Clone, Debug, Serialize)]
pub struct Performance {
    /// Whether the senders' queues grow without bound.
    pub saturated: bool,
    /// The mean.
    pub mean_latency: Option<f64>,
    /// Its 95% confidence interval.
    pub mean_latency_interval: Option<[f64; 2]>,
    /// The latency that half the packets stay within.
    pub median_latency: Option<u64>,
    /// The one that 99 in 100 do.
    pub p99_latency: Option<u64>,
    /// The worst.
    pub max_latency: Option<u64>,
    /// Flits taken for each endpoint and cycle.
    pub accepted_load: f64,
    /// Jain's index over the senders: 1 when all get the same part of what they offer.
    pub fairness: Option<f64>,
    /// The sender that got the least, by the same measure.
    pub worst_sender: Option<WorstSender>,
    /// Routers crossed by a packet.
    pub mean_routers: Option<f64>,
    /// The share of the cycles in which the busiest link carries a flit.
    pub max_link_utilization: Option<f64>,
}

impl Performance {
    /// Those of a run.
    pub fn new(statistics: &Statistics) -> Self {
        let latencies = statistics.latencies();
        Performance {
            saturated: statistics.saturated,
            mean_latency: latencies.map(Latencies::mean),
            mean_latency_interval: latencies.and_then(Latencies::interval),
            median_latency: latencies.map(|all| all.percentile(50)),
            p99_latency: latencies.map(|all| all.percentile(99)),
            max_latency: latencies.map(Latencies::worst),
            accepted_load: statistics.accepted_load,
            fairness: statistics.fairness,
            worst_sender: statistics.worst_sender,
            mean_routers: statistics.mean_routers(),
            max_link_utilization: statistics.link_loads.iter().copied().reduce(f64::max),
        }
    }

    /// Half the width of the interval.
    pub fn margin(&self) -> Option<f64> {
        Some(self.mean_latency_interval?[1] - self.mean_latency?)
    }

    /// Each figure that there is, with its name.
    pub(crate) fn rows(&self) -> Vec<(&'static str, String)> {
        let margin = self.margin().map(|margin| format!(" ± {margin:.2}")).unwrap_or_default();
        let latency = match self.mean_latency {
            Some(mean) => format!("{mean:.2}{margin} cycles on average"),
            None if self.saturated => "saturated: the senders' queues grow without bound".into(),
            None => "not measured".into(),
        };
        let spread = self.median_latency.zip(self.p99_latency).zip(self.max_latency);
        let rows = [
            ("accepted load", Some(format!("{:.4} flits an endpoint a cycle", self.accepted_load))),
            ("latency", Some(latency)),
            (
                "median, p99, worst",
                spread.map(|((half, most), all)| format!("{half}, {most}, {all}")),
            ),
            ("mean routers", self.mean_routers.map(|routers| format!("{routers:.3}"))),
            ("fairness", self.fairness.map(|index| format!("{index:.3}"))),
            (
                "worst-served sender",
                self.worst_sender.map(|WorstSender { endpoint, share }| {
                    format!("endpoint {endpoint}, with {share:.2} of the mean")
                }),
            ),
        ];
        rows.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

/// How one sender fared.
#[derive(Clone, Debug, Serialize)]
pub struct SenderFigures {
    /// The endpoint.
    pub endpoint: EndpointId,
    /// Its flits that were taken in a cycle.
    pub accepted_load: f64,
    /// Of its packets.
    pub mean_latency: Option<f64>,
}

/// How much one link was used.
#[derive(Clone, Debug, Serialize)]
pub struct LinkFigures {
    /// The sending router.
    pub from: RouterId,
    /// Its port.
    pub port: String,
    /// The receiving router.
    pub to: RouterId,
    /// The share of the cycles in which it carries a flit.
    pub utilization: f64,
}

/// The figures of a run, with those of each sender and each link.
#[derive(Clone, Debug, Serialize)]
pub struct Measured {
    /// Those of the whole network.
    #[serde(flatten)]
    pub performance: Performance,
    /// In the order of the endpoints.
    pub senders: Vec<SenderFigures>,
    /// The links that are built; none where no model ran.
    pub links: Vec<LinkFigures>,
}

impl Measured {
    /// Those of a run on `network`.
    pub fn new(statistics: &Statistics, network: &Network) -> Self {
        let sender = |endpoint: EndpointId| SenderFigures {
            endpoint,
            accepted_load: statistics.sender_loads[endpoint.index()],
            mean_latency: statistics.sender_latency(endpoint.index()),
        };
        let links = network.plane().built_channels().filter_map(|channel| {
            let ends = network.topology().channels[channel.index()];
            let utilization = *statistics.link_loads.get(channel.index())?;
            let port = network.topology().port_name(channel);
            Some(LinkFigures { from: ends.from, port, to: ends.to, utilization })
        });
        Measured {
            performance: Performance::new(statistics),
            senders: EndpointId::all(network.endpoints()).map(sender).collect(),
            links: links.collect(),
        }
    }
}

impl Display for Measured {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for (name, value) in &self.performance.rows() {
            row(f, name, value)?;
        }
        let most = self.links.iter().rev().max_by(|a, b| a.utilization.total_cmp(&b.utilization));
        let Some(LinkFigures { from, port, utilization, .. }) = most else { return Ok(()) };
        let mean =
            self.links.iter().map(|link| link.utilization).sum::<f64>() / self.links.len() as f64;
        let [mean, most] = [mean, *utilization].map(|share| share * 100.0);
        row(f, "links in use", format!("{mean:.1}% on average; router {from}, {port}: {most:.1}%"))
    }
}
