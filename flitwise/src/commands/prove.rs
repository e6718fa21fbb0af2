use std::time::Duration;

use clap::{
    builder::{PossibleValuesParser, TypedValueParser},
    value_parser,
};
use flitwise_formal::{Limits, Property};
use flitwise_network::Network;
use flitwise_report::Proofs;

use crate::{
    Error, ProofOptions,
    inputs::{BlockUse, ConfigArgs, JobArgs, VerilogArgs, noted, seconds},
    prove,
};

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
    /// For that bound: the most packets at an input up to a mark or a pause [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=16384))]
    pub round_packets: Option<u64>,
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
        let given = self.verilog.load(&mut Vec::new())?;
        let design = given.design(&network)?;
        let replaced_blocks = given.replaced(BlockUse::of(&design))?;
        let usual = ProofOptions::default();
        let options = ProofOptions {
            limits: Limits {
                packet_flits: self.packet_flits.unwrap_or(usual.limits.packet_flits),
                round_packets: self.round_packets.unwrap_or(usual.limits.round_packets),
                gap: self.gap.unwrap_or(usual.limits.gap),
                credit_delay: self.credit_delay.unwrap_or(usual.limits.credit_delay),
            },
            filter: self.filter.clone().unwrap_or_default(),
            property: self.property,
            time_limit: self.time_limit.unwrap_or(usual.time_limit),
        };
        let proofs = self.jobs.pool()?.install(|| prove(&config, &network, &design, &options))?;
        Ok(Proofs { replaced_blocks, ..proofs })
    }
}
