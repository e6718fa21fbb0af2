//! The formal proofs of a network's Verilog.

use std::time::Duration;

use flitwise_formal::{Limits, Property, Prover, Subject};
use flitwise_generator::Verilog;
use flitwise_host::Progress;
use flitwise_network::{
    Config, Network,
    config::keys,
    router::{Arbiter, RouterFamily},
    routing::Algorithm,
};
use flitwise_report::Proofs;
use rayon::prelude::*;

use crate::Error;

/// What is proved, and for how long.
#[derive(Clone, Debug)]
pub struct ProofOptions {
    /// What traffic keeps to, where a wait is bounded.
    pub limits: Limits,
    /// Only the subjects that have this in their names are taken.
    pub filter: String,
    /// If given, no other is reported.
    pub property: Option<Property>,
    /// The solver's time for each subject.
    pub time_limit: Duration,
}

impl Default for ProofOptions {
    fn default() -> Self {
        let limits = Limits { packet_flits: 4, round_packets: 4, gap: 2, credit_delay: 4 };
        ProofOptions {
            limits,
            filter: String::new(),
            property: None,
            time_limit: Duration::from_secs(900),
        }
    }
}

/// Proves the blocks of `design`, one router of each variant, and a 2x2 mesh with the keys of the network's `config`.
pub fn prove(
    config: &Config,
    network: &Network,
    design: &Verilog,
    options: &ProofOptions,
) -> Result<Proofs, Error> {
    if !is_provable(network.plane().family) {
        let cause = "the properties are those of the wormhole router with sender-fair or round-robin arbiters, fixed routes and no groups";
        let help = "`analyze` proves this network's routes, and `cosim` checks its hardware";
        return Err(Error::Argument(format!("{cause}\nhelp: {help}")));
    }
    let limits = &options.limits;
    let mut subjects = Subject::parts(design, network, limits)?;
    subjects.push(mesh(config, network, design, limits)?);
    let names = Vec::from_iter(subjects.iter().map(|subject| &*subject.name)).join(", ");
    subjects.retain(|subject| subject.name.contains(&options.filter));

    let prover = Prover::new(options.time_limit, options.property)?;
    let progress = Progress::leading("proving, subject", subjects.len() as u64);
    let prove = |(place, subject): (usize, &Subject)| {
        Ok((place, prover.prove(subject).inspect(|_| progress.advance(1))?))
    };
    // The mesh and the routers take longest, so they start first.
    let queue = subjects.iter().enumerate().rev().par_bridge();
    let mut findings: Vec<_> = queue.map(prove).collect::<Result<_, Error>>()?;
    findings.sort_by_key(|(place, _)| *place);
    let properties: Vec<_> = findings.into_iter().flat_map(|(_, found)| found).collect();
    if properties.is_empty() {
        let cause = "--filter and --property leave nothing to prove";
        return Err(Error::Argument(format!("{cause}\nhelp: the subjects are {names}")));
    }
    Ok(Proofs {
        network: network.summary(),
        properties,
        limits: *limits,
        rtl_hash: design.hash(),
        replaced_blocks: Vec::new(),
        tools: prover.tools.to_vec(),
        settings: network.settings().clone(),
    })
}

/// The network itself if it is a 2x2 mesh, and else one with its settings and its blocks.
fn mesh(
    config: &Config,
    network: &Network,
    design: &Verilog,
    limits: &Limits,
) -> Result<Subject, Error> {
    let is_square = network.topology().grid().is_some_and(|grid| grid.sides == [2, 2]);
    let is_plain = network.topology().has_default_endpoints() && config.is_plain();
    if is_square
        && is_plain
        && network.plane().algorithm == Algorithm::DimensionOrder
        && network.plane().paths.is_none()
    {
        return Ok(Subject::mesh(design, network, limits));
    }
    let mut config = config.on_2x2_mesh();
    config.put(keys::VIRTUAL_CHANNELS, u32::from(network.plane().policy.vcs_per_class()))?;
    let mesh = Network::new(&config)?;
    Ok(Subject::mesh(&Verilog::generate(&mesh).with_blocks_of(design), &mesh, limits))
}

fn is_provable(family: RouterFamily) -> bool {
    family.is_plain() && matches!(family.arbiter(), Arbiter::SenderFair | Arbiter::RoundRobin)
}
