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
    /// The files that `--blocks` put in place of ours, or beside them.
    pub replaced_blocks: Vec<String>,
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
        text::area(f, &figures.area)?;
        if let Some(cells) = &figures.logic_cells {
            row(f, "logic cells", cells)?;
        }
        let of_seed = |mhz: &Option<f64>| mhz.map_or("failed".into(), |mhz| format!("{mhz:.1}"));
        let seeds = text::joined(figures.fmax_by_seed.iter().map(of_seed), ", ");
        let clock = figures.fmax_mhz.map(|mhz| format!("{mhz:.1} MHz (by seed: {seeds})"));
        row(f, "clock", clock.as_deref().unwrap_or("not measured on this family"))?;
        row(f, "tools", text::tools(&figures.tools))?;
        text::replaced(f, &self.replaced_blocks)?;
        row(f, "RTL hash", &self.rtl_hash)?;
        writeln!(
            f,
            "{:<28} {:>7} {:>11} {:>11}",
            "area by block", "LUTs", "flip-flops", "block RAMs"
        )?;
        for of in &figures.blocks {
            row(
                f,
                of.block,
                format!("{:>7} {:>11} {:>11}", of.luts, of.flip_flops, of.block_rams),
            )?;
        }
        if !figures.critical_path.is_empty() {
            writeln!(f, "critical path, in ns at the end of each net")?;
        }
        for step in &figures.critical_path {
            writeln!(f, "  {:5.2}  {}", step.arrival_ns, step.net)?;
        }
        text::settings(f, &self.settings)
    }
}
