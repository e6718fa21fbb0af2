use clap::{
    builder::{PossibleValuesParser, TypedValueParser},
    value_parser,
};
use flitwise_fpga::{FAMILIES, Family};
use flitwise_network::{Network, RouterId};
use flitwise_report::Synthesis;

use crate::{
    Error,
    inputs::{ConfigArgs, VerilogArgs},
};

/// Measure area and clock on an FPGA
#[derive(Clone, Debug, clap::Args)]
pub struct Synth {
    /// The network.
    #[command(flatten)]
    pub config: ConfigArgs,
    /// The FPGA family
    #[arg(long, ignore_case = true, value_parser = family())]
    pub family: &'static Family,
    /// Measure this router alone, with its route logic, link registers and endpoint stages
    #[arg(long, value_name = "N")]
    pub router: Option<u64>,
    /// Place with seeds 1 to N, and take the median clock [default: 3 for a router, else 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100))]
    pub seeds: Option<u32>,
    /// The user's own Verilog.
    #[command(flatten)]
    pub verilog: VerilogArgs,
}

fn family() -> impl TypedValueParser<Value = &'static Family> {
    PossibleValuesParser::new(FAMILIES.iter().map(|family| family.name)).try_map(|name| {
        FAMILIES
            .iter()
            .find(|family| family.name.eq_ignore_ascii_case(&name))
            .ok_or("unknown family")
    })
}

impl Synth {
    /// Runs the command.
    pub fn run(&self) -> Result<Synthesis, Error> {
        let network = Network::new(&self.config.read()?)?;
        let last = network.topology().routers() as u64 - 1;
        if let Some(number) = self.router.filter(|&number| number > last) {
            return Err(Error::Argument(format!(
                "there is no router {number}; they are 0 to {last}"
            )));
        }
        let router = self.router.map(|number| RouterId(number as u16));
        let mut design = self.verilog.read(&network, &mut Vec::new())?;
        let rtl_hash = design.hash();
        if let Some(router) = router {
            let unused =
                || Error::Argument(format!("no packet visits router {router}, so it is not built"));
            design = design.with_one_router(&network, router).ok_or_else(unused)?;
        }
        let seeds = self.seeds.unwrap_or(if router.is_some() { 3 } else { 1 });
        Ok(Synthesis {
            network: network.summary(),
            router,
            measurement: flitwise_fpga::measure(&design, self.family, seeds)?,
            rtl_hash,
            settings: network.settings().clone(),
        })
    }
}
