//! The report of `synth`.

use std::fmt::{Display, Formatter, Result};

use flitwise_fpga::Measurement;
use flitwise_network::{RouterId, config::Settings};
use serde::Serialize;

use crate::{
    Report,
    text::{self, row},
};

/// The area and clock of a network, or of one of its routers.
#[derive(Clone, Debug, Serialize)]
pub struct Synthesis {
    /// The network in one line.
    pub network: String,
    /// The router that was measured alone.
    pub router: Option<RouterId>,
    /// The figures.
    #[serde(flatten)]
    pub measurement: Measurement,
    /// The hash of the network's Verilog.
    pub rtl_hash: String,
    /// The config as resolved.
    pub settings: Settings,
}

impl Report for Synthesis {}

impl Display for Synthesis {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let figures = &self.measurement;
        if let Some(router) = self.router {
            write!(f, "router {router} of a ")?;
        }
        writeln!(f, "{}, on {} ({})", self.network, figures.family, figures.part)?;
        row(f, "LUTs", figures.luts)?;
        row(f, "flip-flops", figures.flip_flops)?;
        row(f, "block RAMs", figures.block_rams)?;
        let seeds = text::joined(figures.fmax_by_seed.iter().map(|mhz| format!("{mhz:.1}")), ", ");
        row(f, "clock", format!("{:.1} MHz (by seed: {seeds})", figures.fmax_mhz))?;
        row(f, "tools", text::tools(&figures.tools))?;
        row(f, "RTL hash", &self.rtl_hash)?;
        writeln!(f, "critical path, in ns at the end of each net")?;
        for step in &figures.critical_path {
            writeln!(f, "  {:5.2}  {}", step.arrival_ns, step.net)?;
        }
        text::settings(f, &self.settings)
    }
}
