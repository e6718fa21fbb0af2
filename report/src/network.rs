//! The reports of `analyze` and `route`.

use std::fmt::{Display, Formatter, Result};

use flitwise_model::Estimate;
use flitwise_network::{EndpointId, RouterId, config::Settings, topology::Figures};
use serde::Serialize;

use crate::{
    Report,
    text::{self, row},
};

/// Why a network cannot deadlock.
#[derive(Clone, Debug, Serialize)]
pub struct Proof {
    /// The classes of channels that carry packets.
    pub nodes: usize,
    /// The dependencies between them, which have no cycle.
    pub dependencies: usize,
    /// What the proof takes for granted of the endpoints.
    pub assumptions: Vec<&'static str>,
}

/// What some traffic will do, without a run.
#[derive(Clone, Debug, Serialize)]
pub struct TrafficAnalysis {
    /// The pattern, or `flows`.
    pub traffic: String,
    /// The shortest and the longest packet.
    pub packet_flits: (u32, u32),
    /// Its idle latency, and the most load that can be carried.
    #[serde(flatten)]
    pub estimate: Estimate,
}

impl Display for TrafficAnalysis {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let (Estimate { zero_load_latency, channel_load_bound, bottleneck, .. }, own) =
            (&self.estimate, &self.estimate);
        writeln!(f, "{} traffic, {} flits", self.traffic, text::lengths(self.packet_flits))?;
        row(f, "mean routers", format!("{:.3}", own.mean_routers))?;
        row(f, "idle latency", format!("{zero_load_latency:.2} cycles"))?;
        for (name, cycles) in own.latency_parts.named().into_iter().filter(|part| part.1 > 1e-9) {
            row(f, &format!("  {name}"), format!("{cycles:.2}"))?;
        }
        row(f, "channel-load bound", format!("{channel_load_bound:.4}, set by {bottleneck}"))
    }
}

/// A network's figures and its proof.
#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
    /// The network in one line.
    pub network: String,
    /// The graph's figures.
    #[serde(flatten)]
    pub figures: Figures,
    /// VCs on each link.
    pub virtual_channels: u8,
    /// Flits in each VC.
    pub buffer_depth: u32,
    /// The different router modules.
    pub router_shapes: usize,
    /// Routers that no packet visits, and that are not built.
    pub unused_routers: usize,
    /// Always true: any other network is refused.
    pub deadlock_free: bool,
    /// The proof.
    pub proof: Proof,
    /// The default promises that these settings give up.
    pub gives_up: Vec<String>,
    /// With `--traffic` or `--flows`.
    #[serde(flatten)]
    pub traffic: Option<TrafficAnalysis>,
    /// The config as resolved.
    pub settings: Settings,
}

impl Report for Analysis {}

impl Display for Analysis {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let figures = &self.figures;
        writeln!(f, "{}", self.network)?;
        row(f, "routers", figures.routers)?;
        if self.unused_routers > 0 {
            row(f, "routers no packet visits", format!("{} (not built)", self.unused_routers))?;
        }
        row(f, "router shapes", self.router_shapes)?;
        row(f, "endpoints", figures.endpoints)?;
        row(f, "channels", figures.channels)?;
        row(f, "max degree", figures.max_degree)?;
        row(f, "diameter", figures.diameter)?;
        row(f, "mean distance", format!("{:.4}", figures.mean_distance))?;
        self.traffic.iter().try_for_each(|traffic| traffic.fmt(f))?;
        text::settings(f, &self.settings)?;
        let Proof { nodes, dependencies, assumptions } = &self.proof;
        writeln!(
            f,
            "deadlock-free: no cycle in the channel dependency graph ({nodes} nodes, {dependencies} edges)"
        )?;
        assumptions.iter().try_for_each(|assumption| writeln!(f, "  assumes that {assumption}"))?;
        self.gives_up.iter().try_for_each(|promise| writeln!(f, "gives up {promise}"))
    }
}

/// One router on a packet's way.
#[derive(Clone, Debug, Serialize)]
pub struct RouteHop {
    /// The router.
    pub router: RouterId,
    /// The port that the packet leaves by.
    pub port: String,
    /// The VCs that it may take there.
    pub vcs: Vec<u8>,
}

/// The path of one packet.
#[derive(Clone, Debug, Serialize)]
pub struct Route {
    /// Its sender.
    pub source: EndpointId,
    /// Its receiver.
    pub destination: EndpointId,
    /// The routers that it visits, both ends included.
    pub path: Vec<RouterId>,
    /// The same with ports and VCs.
    pub hops: Vec<RouteHop>,
    /// The cycles that one flit takes straight after reset.
    pub latency: u64,
    /// The config as resolved.
    pub settings: Settings,
}

impl Report for Route {}

impl Display for Route {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let path = text::joined(&self.path, " -> ");
        writeln!(f, "endpoint {} to endpoint {}: routers {path}", self.source, self.destination)?;
        for RouteHop { router, port, vcs } in &self.hops {
            row(
                f,
                &format!("router {router}"),
                format!("{port}, VC {}", text::joined(vcs, " or ")),
            )?;
        }
        writeln!(f, "latency: {} cycles for one flit in an idle network", self.latency)
    }
}
