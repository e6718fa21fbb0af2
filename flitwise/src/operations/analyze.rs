//! A network's figures, and what some traffic will do on it, without a run.

use flitwise_host::Progress;
use flitwise_model::{Estimate, traffic::Pattern};
use flitwise_network::{Network, proof::Safety, router::Allocator};
use flitwise_report::{Analysis, Method, Proof, TrafficAnalysis};
use flitwise_studies::metrics::Metrics;

use crate::{Error, Workload};

/// A network's figures and its proof, with the [`estimate`] of a workload if there is one.
pub fn analyze(network: &Network, workload: Option<&Workload>) -> Result<Analysis, Error> {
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
        proof: Proof { method, nodes, dependencies, assumptions: assumptions(network) },
        gives_up: network.gives_up(),
        traffic: workload.map(|workload| analyze_traffic(network, workload)).transpose()?,
        settings: network.settings().clone(),
    })
}

/// The idle latency and the channel-load bound of random traffic.
pub fn estimate(network: &Network, workload: &Workload) -> Result<Estimate, Error> {
    workload.check(network)?;
    let refuse = |cause: &str| Error::Argument(cause.into());
    let packets = workload
        .traffic
        .random()
        .ok_or_else(|| refuse("a trace has no load to study; `simulate` runs one"))?;
    if packets.outstanding.is_some() {
        let cause = "a closed loop sets its own load; `simulate` runs one";
        return Err(Error::Argument(format!("--traffic {}: {cause}", Pattern::CLOSED_LOOP)));
    }
    let progress = Progress::counted("following the routes, endpoint", network.endpoints() as u64);
    let estimate =
        Estimate::new(network, packets, &workload.traffic.rates, &|done| progress.advance(done));
    estimate.ok_or_else(|| {
        refuse("no endpoint has a stream to send by, so there is no traffic to study")
    })
}

fn analyze_traffic(network: &Network, workload: &Workload) -> Result<TrafficAnalysis, Error> {
    Ok(TrafficAnalysis {
        estimate: estimate(network, workload)?,
        traffic: workload.name.clone(),
        packet_flits: workload.traffic.random().map(|packets| packets.flits).unwrap_or_default(),
    })
}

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
