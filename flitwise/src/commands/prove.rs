use std::time::Duration;

use clap::{
    builder::{PossibleValuesParser, TypedValueParser},
    value_parser,
};
use flitwise_formal::{Limits, Property, Prover, Subject};
use flitwise_generator::Verilog;
use flitwise_host::Progress;
use flitwise_network::{Config, Network, config::keys, router::RouterFamily, routing::Algorithm};
use flitwise_report::Proofs;
use rayon::{ThreadPoolBuilder, prelude::*};

use crate::{
    Error,
    inputs::{BlockUse, ConfigArgs, JobArgs, VerilogArgs, noted, seconds},
};

const LIMITS: Limits = Limits { packet_flits: 4, gap: 2, credit_delay: 4 };
const TIME_LIMIT: Duration = Duration::from_secs(900);

/// Prove the blocks, one router of each variant, and a 2x2 mesh
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Prove {
    /// The network.
    #[command(flatten)]
    pub config: ConfigArgs,
    /// The user's own Verilog.
    #[command(flatten)]
    pub verilog: VerilogArgs,
    /// Take only the subjects that have this in their names, such as arbiter, router or mesh
    #[arg(long, value_name = "TEXT")]
    pub filter: Option<String>,
    /// Report this property alone, and look for a failure of no other
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = property())]
    pub property: Option<Property>,
    /// For the bound on a wait: the longest packet [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=256))]
    pub packet_flits: Option<u64>,
    /// For that bound: the most cycles in which a packet's next flit has not come [default: 2]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=256))]
    pub gap: Option<u64>,
    /// For that bound: the most cycles without a credit between two flits [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=256))]
    pub credit_delay: Option<u64>,
    /// The solver's seconds for each subject [default: 900]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// How many subjects are proved at once.
    #[command(flatten)]
    pub jobs: JobArgs,
}

fn property() -> impl TypedValueParser<Value = Property> {
    PossibleValuesParser::new(Property::ALL.iter().map(|property| property.name)).try_map(|word| {
        let is_named = |property: &&Property| property.name.eq_ignore_ascii_case(&word);
        Property::ALL.iter().find(is_named).copied().ok_or("no such property")
    })
}

impl Prove {
    /// Runs the command.
    pub fn run(&self) -> Result<Proofs, Error> {
        let config = self.verilog.settle(self.config.read()?, None)?;
        let network = noted(Network::new, &config)?;
        if network.plane().family != RouterFamily::PLAIN {
            let cause = "the properties are those of the wormhole router with round-robin arbiters, fixed routes and no groups";
            let help = "`analyze` proves this network's routes, and `cosim` checks its hardware";
            return Err(Error::Argument(format!("{cause}\nhelp: {help}")));
        }
        let own = self.verilog.load(&mut Vec::new())?;
        let design = own.design(&network)?;
        let replaced_blocks = own.replaced(BlockUse::of(&design))?;
        let limits = Limits {
            packet_flits: self.packet_flits.unwrap_or(LIMITS.packet_flits),
            gap: self.gap.unwrap_or(LIMITS.gap),
            credit_delay: self.credit_delay.unwrap_or(LIMITS.credit_delay),
        };
        let mut subjects = Subject::parts(&design, &network, &limits)?;
        subjects.push(self.mesh(&config, &network, &design, &limits)?);
        let names = Vec::from_iter(subjects.iter().map(|subject| &*subject.name)).join(", ");
        subjects.retain(|subject| subject.name.contains(self.filter.as_deref().unwrap_or("")));

        let prover = Prover::new(self.time_limit.unwrap_or(TIME_LIMIT), self.property)?;
        let progress = Progress::leading("proving, subject", subjects.len() as u64);
        let prove = |(place, subject): (usize, &Subject)| {
            Ok((place, prover.prove(subject).inspect(|_| progress.advance(1))?))
        };
        // The mesh and the routers take longest, so they start first.
        let queue = subjects.iter().enumerate().rev().par_bridge();
        let pool = ThreadPoolBuilder::new().num_threads(self.jobs.threads(subjects.len())).build();
        let mut findings: Vec<_> =
            pool?.install(|| queue.map(prove).collect::<Result<_, Error>>())?;
        findings.sort_by_key(|(place, _)| *place);
        let properties: Vec<_> = findings.into_iter().flat_map(|(_, found)| found).collect();
        if properties.is_empty() {
            let cause = "--filter and --property leave nothing to prove";
            return Err(Error::Argument(format!("{cause}\nhelp: the subjects are {names}")));
        }
        Ok(Proofs {
            network: network.summary(),
            properties,
            limits,
            rtl_hash: design.hash(),
            replaced_blocks,
            tools: prover.tools.to_vec(),
            settings: network.settings().clone(),
        })
    }

    /// The network itself if it is a 2x2 mesh, and else one with its settings and its blocks.
    fn mesh(
        &self,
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
}
