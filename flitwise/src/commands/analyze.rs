use std::path::PathBuf;

use flitwise_model::traffic::Rate;
use flitwise_network::{Network, proof::Safety, router::Allocator};
use flitwise_report::{Analysis, Comparison, Method, Proof, TrafficAnalysis, TrafficSettings};
use flitwise_studies::metrics::Metrics;

use crate::{
    Error,
    inputs::{ConfigArgs, ForClock, SIMULATE_TRAFFIC, TrafficArgs, estimate, noted, packet_flits},
};

/// What the proof takes for granted of the endpoints.
fn assumptions(network: &Network) -> Vec<&'static str> {
    let (has_streams, has_buses) = (network.open_streams().next().is_some(), network.has_buses());
    let waits = match network.classes() {
        1 => {
            "no receiver waits to send before it will receive: request and reply need two virtual networks"
        }
        _ => "a receiver that waits to send before it will receive sends in a higher class",
    };
    let all = [
        (has_streams, "receivers keep taking packets, and senders finish the ones that they start"),
        (has_streams, waits),
        (has_buses, "each bus target answers a request without waiting for a later one"),
        (has_streams && has_buses, "no receiver of a stream waits for a bus"),
        (
            network.domains() > 1,
            "every clock runs, in reset too, and each endpoint leaves its first reset",
        ),
    ];
    all.into_iter().filter_map(|(holds, assumption)| holds.then_some(assumption)).collect()
}

/// Give a network's figures, and prove it free of deadlock
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Analyze {
    /// The network.
    #[command(flatten)]
    pub config: ConfigArgs,
    /// More of them, for a table that compares all
    #[arg(value_name = "CONFIG")]
    pub others: Vec<PathBuf>,
    /// Add the idle latency and the channel-load bound of a pattern, as `simulate` names it
    #[arg(long, value_name = "NAME")]
    pub traffic: Option<String>,
    /// The same for a file of flows
    #[arg(long, value_name = "FILE", conflicts_with = "traffic")]
    pub flows: Option<PathBuf>,
    /// Place the nodes of those flows on endpoints, from a CSV file: guest,host
    #[arg(long, value_name = "FILE", requires = "flows")]
    pub mapping: Option<PathBuf>,
    /// Flits in a packet of that traffic: N, or A..B inclusive [default: 4]
    #[arg(long, value_name = "N|A..B", value_parser = packet_flits)]
    pub packet_flits: Option<(u32, u32)>,
    /// An endpoint's clock, in the network's cycles; without a name, all [default: 1]
    #[arg(long, value_name = "[NAME=]PERIOD[@PHASE]")]
    pub clock: Vec<ForClock<Rate>>,
    /// The seed of a random permutation [default: 1]
    #[arg(long, value_name = "N", requires = "traffic")]
    pub seed: Option<u64>,
}

impl Analyze {
    fn traffic(&self, network: &Network) -> Result<Option<TrafficAnalysis>, Error> {
        let Analyze { traffic, flows, mapping, packet_flits, clock, seed, .. } = self.clone();
        if traffic.is_none() && flows.is_none() && packet_flits.is_none() && clock.is_empty() {
            return Ok(None);
        }
        let flags = TrafficArgs {
            traffic,
            flows,
            mapping,
            packet_flits,
            clock,
            seed,
            load: Some(0.0),
            ..TrafficArgs::default()
        };
        let prepared = flags.prepare(network, &SIMULATE_TRAFFIC, &mut Vec::new())?;
        let estimate = estimate(network, &prepared.traffic)?;
        let TrafficSettings { pattern, packet_flits, .. } = prepared.settings;
        Ok(packet_flits.map(|packet_flits| TrafficAnalysis {
            traffic: pattern,
            packet_flits,
            estimate,
        }))
    }

    /// Runs the command on all the configs.
    pub fn compare(&self) -> Result<Comparison, Error> {
        let paths = [&self.config.config].into_iter().chain(&self.others);
        let analyze = |path: &PathBuf| {
            let config = ConfigArgs { config: path.clone(), ..self.config.clone() };
            let named = |error| Error::OfDesign(path.display().to_string(), Box::new(error));
            Analyze { config, ..self.clone() }.run().map_err(named)
        };
        let configs = paths.clone().map(|path| path.display().to_string()).collect();
        Ok(Comparison { configs, designs: paths.map(analyze).collect::<Result<_, _>>()? })
    }

    /// Runs it on the first.
    pub fn run(&self) -> Result<Analysis, Error> {
        let network = noted(Network::new, &self.config.read()?)?;
        let (method, nodes, dependencies) = match network.plane().safety {
            Safety::Acyclic { nodes, dependencies } => (Method::Acyclic, nodes, dependencies),
            Safety::Escape { nodes, dependencies } => (Method::Escape, nodes, dependencies),
            Safety::Recovery => (Method::Recovery, 0, 0),
            Safety::Deflection => (Method::Deflection, 0, 0),
            Safety::Cyclic(ref cycle) => {
                return Err(flitwise_network::Error::Deadlock(cycle.clone()).into());
            }
        };
        let figures = network.topology().figures().clone();
        Ok(Analysis {
            network: network.summary(),
            virtual_channels: network.plane().virtual_channels(),
            buffer_depth: *network.plane().depths().end(),
            least_buffer_depth: *network.plane().depths().start(),
            allocator: network.plane().family.allocator().map(Allocator::name),
            router_shapes: network.plane().variants.len(),
            unused_routers: figures.routers - network.plane().built_routers().count(),
            figures,
            metrics: Metrics::new(network.topology()),
            algorithm: network
                .plane()
                .paths
                .as_ref()
                .map_or(network.plane().algorithm.name(), |_| "source"),
            vc_classes: network.plane().routing.vcs_needed()
                - u8::from(network.plane().family.recovery().is_some()),
            lengths: network.plane().exact_lengths(),
            deadlock_free: method != Method::Recovery,
            proof: Proof { method, nodes, dependencies, assumptions: assumptions(&network) },
            gives_up: network.gives_up(),
            traffic: self.traffic(&network)?,
            settings: network.settings().clone(),
        })
    }
}
