//! The report of `analyze`.

use std::fmt::{Display, Formatter, Result};

use flitwise_model::Estimate;
use flitwise_network::{config::Settings, routing::Lengths, topology::Figures};
use flitwise_studies::metrics::Metrics;
use serde::Serialize;

use crate::{Report, text, text::row};

/// Why a network does not stay locked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Its channel dependency graph has no cycle.
    Acyclic,
    /// The extended graph of its escape channels has none.
    Escape,
    /// It undoes its deadlocks.
    Recovery,
    /// None of its flits waits.
    Deflection,
}

/// That reason, in detail.
#[derive(Clone, Debug, Serialize)]
pub struct Proof {
    /// The kind of argument.
    pub method: Method,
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
        let Estimate { mean_routers, latency_parts, channel_load_bound, bottleneck, .. } =
            &self.estimate;
        writeln!(f, "{} traffic, {} flits", self.traffic, text::lengths(self.packet_flits))?;
        row(f, "mean routers", format!("{mean_routers:.3}"))?;
        let latency = match (self.estimate.zero_load_latency, latency_parts) {
            (None, _) => "not found out: packets this long take too long to try".into(),
            (Some(cycles), None) => format!("{cycles:.1} cycles, measured on the model"),
            (Some(cycles), Some(_)) => format!("{cycles:.2} cycles"),
        };
        row(f, "idle latency", latency)?;
        for (name, cycles) in
            latency_parts.iter().flat_map(|parts| parts.named()).filter(|part| part.1 > 1e-9)
        {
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
    /// Those that compare it with other graphs.
    #[serde(flatten)]
    pub metrics: Metrics,
    /// As `routing.algorithm` has it.
    pub algorithm: &'static str,
    /// The classes of VCs that they take.
    pub vc_classes: u8,
    /// Their lengths.
    #[serde(flatten)]
    pub lengths: Lengths,
    /// VCs on each link.
    pub virtual_channels: u8,
    /// Flits in each VC of the deepest link, and of the shallowest.
    pub buffer_depth: u32,
    #[allow(missing_docs, reason = "it is said above")]
    pub least_buffer_depth: u32,
    /// How heads get their VCs; none where routers deflect.
    pub allocator: Option<&'static str>,
    /// The different router modules.
    pub router_shapes: usize,
    /// Routers that no packet visits, and that are not built.
    pub unused_routers: usize,
    /// False where deadlocks are recovered from. Any other network that can have one is refused.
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

impl Analysis {
    /// The name and the value of each figure of the graph and its routes.
    fn rows(&self) -> Vec<(&'static str, String)> {
        let (figures, metrics, lengths) = (&self.figures, &self.metrics, &self.lengths);
        let known = |value: Option<String>| value.unwrap_or("not found out".into());
        let bisection = match metrics.bisection_exact {
            true => format!("{} (exact)", metrics.bisection),
            false => format!("{} to {} (bounds)", metrics.bisection_at_least, metrics.bisection),
        };
        vec![
            ("routers", figures.routers.to_string()),
            ("router variants", self.router_shapes.to_string()),
            ("allocator", self.allocator.unwrap_or("none").into()),
            ("endpoints", figures.endpoints.to_string()),
            ("channels", figures.channels.to_string()),
            ("links", metrics.links.to_string()),
            ("links a router", format!("{:.4}", metrics.links_per_router)),
            ("min degree", metrics.min_degree.to_string()),
            ("max degree", figures.max_degree.to_string()),
            ("diameter", figures.diameter.to_string()),
            ("mean distance", format!("{:.4}", figures.mean_distance)),
            ("link load", format!("{:.4}", metrics.link_load)),
            (
                "symmetric",
                known(
                    metrics
                        .symmetric
                        .map(|is_symmetric| if is_symmetric { "yes" } else { "no" }.into()),
                ),
            ),
            ("bisection, in links", bisection),
            (
                "link failures survived",
                known(metrics.survives_link_failures.map(|count| count.to_string())),
            ),
            (
                "router failures survived",
                known(metrics.survives_router_failures.map(|count| count.to_string())),
            ),
            ("routing", self.algorithm.into()),
            ("VC classes", self.vc_classes.to_string()),
            ("longest route", lengths.longest_route.to_string()),
            ("stretch", format!("{:.4}", lengths.stretch)),
        ]
    }
}

/// Several networks, side by side.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// Their configs' paths.
    pub configs: Vec<String>,
    /// What `analyze` gives for each.
    pub designs: Vec<Analysis>,
}

impl Report for Comparison {}

impl Display for Comparison {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let column = |(config, design): (&String, &Analysis)| {
            let mut rows = vec![("", config.clone())];
            rows.extend(design.rows());
            rows.push(("virtual channels", design.virtual_channels.to_string()));
            if let Some(TrafficAnalysis { estimate, .. }) = &design.traffic {
                rows.push((
                    "idle latency",
                    estimate.zero_load_latency.map_or("-".into(), |cycles| format!("{cycles:.2}")),
                ));
                rows.push(("channel-load bound", format!("{:.4}", estimate.channel_load_bound)));
            }
            (rows.iter().map(|row| row.1.chars().count()).max().unwrap_or(0), rows)
        };
        let columns = Vec::from_iter(self.configs.iter().zip(&self.designs).map(column));
        for (line, (name, _)) in columns.iter().take(1).flat_map(|first| &first.1).enumerate() {
            let cells = columns.iter().map(|(width, rows)| format!("{:>width$}", rows[line].1));
            writeln!(f, "{name:<24}  {}", text::joined(cells, "  "))?;
        }
        for (config, design) in self.configs.iter().zip(&self.designs) {
            let safety =
                if design.deadlock_free { "deadlock-free" } else { "recovers from deadlock" };
            writeln!(f, "{config}: {}; {safety}", design.network)?;
            for promise in &design.gives_up {
                writeln!(f, "  gives up {promise}")?;
            }
        }
        Ok(())
    }
}

impl Display for Analysis {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(f, "{}", self.network)?;
        for (name, value) in self.rows() {
            row(f, name, value)?;
        }
        if self.unused_routers > 0 {
            row(f, "routers no packet visits", format!("{} (not built)", self.unused_routers))?;
        }
        if let Some(traffic) = &self.traffic {
            traffic.fmt(f)?;
        }
        text::settings(f, &self.settings)?;
        let Proof { method, nodes, dependencies, assumptions } = &self.proof;
        let size = format!("({nodes} nodes, {dependencies} edges)");
        match method {
            Method::Acyclic => {
                writeln!(f, "deadlock-free: no cycle in the channel dependency graph {size}")
            }
            Method::Escape => writeln!(
                f,
                "deadlock-free: no cycle in the extended graph of the escape channels {size}"
            ),
            Method::Recovery => writeln!(
                f,
                "recovers from deadlock: a lane of its own takes one packet at a time to its receiver"
            ),
            Method::Deflection => writeln!(
                f,
                "deadlock-free: no flit waits, and the network is emptied if it stays busy"
            ),
        }?;
        for assumption in assumptions {
            writeln!(f, "  assumes that {assumption}")?;
        }
        for promise in &self.gives_up {
            writeln!(f, "gives up {promise}")?;
        }
        Ok(())
    }
}
