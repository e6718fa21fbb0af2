//! Area and clock on an FPGA.

use flitwise_fpga::{Effort, Family};
use flitwise_generator::Verilog;
use flitwise_network::Network;
use flitwise_report::Synthesis;

use crate::Error;

/// Maps and places `design`, which is a network's Verilog or [one router](Verilog::with_one_router) of that.
pub fn synthesize(
    network: &Network,
    design: &Verilog,
    family: &'static Family,
    effort: Effort,
) -> Result<Synthesis, Error> {
    Ok(Synthesis {
        network: network.summary(),
        router: None,
        measurement: flitwise_fpga::measure(design, network.name(), family, effort)?,
        rtl_hash: design.hash(),
        replaced_blocks: Vec::new(),
        settings: network.settings().clone(),
    })
}
