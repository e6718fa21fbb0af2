//! Area and clock of a design on an FPGA, from Yosys and nextpnr.

mod family;
mod harness;
mod placement;
mod synthesis;

pub use family::{FAMILIES, Family};
use flitwise_generator::Verilog;
use flitwise_host::{Progress, tools::Found};
pub use placement::PathStep;
use rayon::prelude::*;
use serde::Serialize;

/// Why there are no figures.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    Host(#[from] flitwise_host::Error),

    #[error(
        "the design does not fit the {part}: it needs {needed} of its {available} {resource}\n\
         help: measure one router with --router, or lower router.data_width"
    )]
    NoFit { part: &'static str, resource: String, needed: u64, available: u64 },

    #[error("the output of {tool} is not as expected: {cause}")]
    Unreadable { tool: &'static str, cause: String },
}

/// A design's area and clock.
#[derive(Clone, Debug, Serialize)]
pub struct Measurement {
    /// The FPGA family.
    pub family: &'static str,
    /// The part that the design was placed on.
    pub part: &'static str,
    /// LUTs, those of LUT RAM and carry chains included.
    pub luts: u64,
    /// Flip-flops, without those that were added to time the ports.
    pub flip_flops: u64,
    /// Block RAMs.
    pub block_rams: u64,
    /// The median of the seeds' clocks; with an even number of them, the lower middle one.
    pub fmax_mhz: f64,
    /// The clock for each placement seed, from 1 up.
    pub fmax_by_seed: Vec<f64>,
    /// The slowest path of the median placement.
    pub critical_path: Vec<PathStep>,
    /// The tools that gave these figures.
    pub tools: Vec<Found>,
}

/// Synthesizes a design, and places and routes it with seeds 1 to `seeds`, at least one.
pub fn measure(
    design: &Verilog,
    family: &'static Family,
    seeds: u32,
) -> Result<Measurement, Error> {
    let (yosys, nextpnr) = (flitwise_host::tools::YOSYS.find()?, family.placer.find()?);
    let netlist = synthesis::synthesize(design, family, &yosys)?;
    let _progress = Progress::step(format!("placing and routing with {}", nextpnr.name));
    let placements = (1..=seeds.max(1)).into_par_iter();
    let placements = placements.map(|seed| placement::place(&netlist, family, &nextpnr, seed));
    let mut placements = placements.collect::<Result<Vec<_>, _>>()?;
    let fmax_by_seed = placements.iter().map(|placement| placement.fmax_mhz).collect();
    placements.sort_by(|a, b| a.fmax_mhz.total_cmp(&b.fmax_mhz));
    let median = placements.swap_remove((placements.len() - 1) / 2);
    Ok(Measurement {
        family: family.name,
        part: family.part,
        luts: match family.luts {
            family::LutCount::Packed(resource) => median.used(resource),
            family::LutCount::Mapped(cell) => netlist.count(cell),
        },
        flip_flops: netlist.count(family.flip_flop.cell),
        block_rams: netlist.count(family.block_ram),
        fmax_mhz: median.fmax_mhz,
        fmax_by_seed,
        critical_path: median.critical_path,
        tools: vec![yosys, nextpnr],
    })
}
