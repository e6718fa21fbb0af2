use clap::value_parser;
use flitwise_fpga::Family;
use flitwise_network::{Network, RouterId};
use flitwise_report::Synthesis;

use crate::{
    Error,
    inputs::{BlockUse, ConfigArgs, PlacingArgs, VerilogArgs, family, noted, with_one_router},
    synthesize,
};

/// Measure area and clock on an FPGA
#[derive(Clone, Debug, clap::Args)]
pub struct Synth {
    /// The network.
    #[command(flatten)]
    pub config: ConfigArgs,
    /// The FPGA family; xilinx gives the area alone
    #[arg(long, ignore_case = true, value_parser = family(|_| true))]
    pub family: &'static Family,
    /// Measure this router alone, with its route logic, link registers and endpoint stages
    #[arg(long, value_name = "N")]
    pub router: Option<u64>,
    /// Place with seeds 1 to N, and take the median clock [default: 3 for a router, else 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100))]
    pub seeds: Option<u32>,
    /// How long each placement may take.
    #[command(flatten)]
    pub placing: PlacingArgs,
    /// The user's own Verilog.
    #[command(flatten)]
    pub verilog: VerilogArgs,
}

impl Synth {
    /// Runs the command.
    pub fn run(&self) -> Result<Synthesis, Error> {
        let config = self.verilog.settle(self.config.read()?, Some(self.family))?;
        let network = noted(Network::new, &config)?;
        let given = self.verilog.load(&mut Vec::new())?;
        let mut design = given.design(&network)?;
        let rtl_hash = design.hash();
        if let Some(number) = self.router {
            design = with_one_router(design, &network, number)?;
        }
        let replaced_blocks = given.replaced(BlockUse::of(&design.clone().pruned()))?;
        let seeds = self.seeds.unwrap_or(if self.router.is_some() { 3 } else { 1 });
        let router = self.router.map(|number| RouterId(number as u16));
        Ok(Synthesis {
            router,
            rtl_hash,
            replaced_blocks,
            ..synthesize(&network, &design, self.family, self.placing.effort(seeds))?
        })
    }
}
