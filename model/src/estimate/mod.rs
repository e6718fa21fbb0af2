//! What random traffic will do, without a run of it.

mod after_reset;
mod bound;
mod flow;
mod formula;
mod lone_packets;
mod outlets;

use flitwise_network::Network;
use serde::Serialize;

pub use self::formula::LatencyParts;
use self::outlets::Outlets;
use crate::{
    estimate::flow::Flow,
    traffic::{Random, Rate},
};

/// The two limits of a curve of latency against load.
#[derive(Clone, Debug, Serialize)]
pub struct Estimate {
    /// Routers crossed by a packet for one endpoint.
    pub mean_routers: f64,
    /// The mean latency as the load goes to nothing; none if it would take too long to find.
    pub zero_load_latency: Option<f64>,
    /// The same in parts, where the timing page's terms add up to it. Elsewhere it is measured.
    pub latency_parts: Option<LatencyParts>,
    /// The load at which the busiest channel is full, be it a link or an endpoint's stream.
    pub channel_load_bound: f64,
    /// That channel.
    pub bottleneck: String,
}

impl Estimate {
    /// None if no stream sends. `rates` are the endpoints' clocks, and `progress` hears of each
    /// destination that is done.
    pub fn new(
        network: &Network,
        packets: &Random,
        rates: &[Rate],
        progress: &dyn Fn(u64),
    ) -> Option<Self> {
        let mut flow = Flow::new(network.plane());
        packets.demands(network, |to, senders| {
            flow.add(to, senders);
            progress(1);
        });
        let total =
            Some(packets.shares(network).iter().sum::<f64>()).filter(|&total| total > 0.0)?;
        let mut outlets = Outlets::new(network, &flow);
        let parts = LatencyParts::new(network, packets, &flow, &outlets);
        let latency_parts = formula::is_exact(network, packets, rates, &outlets).then_some(parts);
        let zero_load_latency = match latency_parts {
            Some(_) => Some(parts.sum()),
            None => lone_packets::mean_latency(network, packets, rates, parts.sum()),
        };

        if packets.multicast > 0.0 || packets.misaddressed > 0.0 {
            outlets = Outlets::of_mixture(network, packets);
        }
        let (bottleneck, used) = bound::bottleneck(network, packets, rates, &outlets)?;
        Some(Estimate {
            mean_routers: tidy(flow.turns().map(|(_, _, flits)| flits).sum::<f64>() / total),
            zero_load_latency: zero_load_latency.map(tidy),
            latency_parts,
            channel_load_bound: tidy(1.0 / used),
            bottleneck,
        })
    }
}

/// Without the noise of a long sum.
fn tidy(number: f64) -> f64 {
    (number * 1e10).round() / 1e10
}
