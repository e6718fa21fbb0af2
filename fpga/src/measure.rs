//! Area and clock of a design by itself, with no board round it.

use flitwise_generator::Verilog;
use flitwise_host::{cache, files, tools::Found};
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    Area, BlockArea, Effort, Error, Family, Part, PathStep, breakdown,
    family::Pins,
    harness,
    nextpnr::{self, Placer, Report, hundredths},
    yosys::{self, Netlist, Setting},
};

/// A design's area and clock.
#[derive(Clone, Debug, Serialize)]
pub struct Measurement {
    /// The FPGA family.
    pub family: &'static str,
    /// The part that the design was placed on.
    pub part: String,
    /// Without the flip-flops that were added to time the ports.
    #[serde(flatten)]
    pub area: Area,
    /// On an iCE40, the cells that each hold a LUT, a flip-flop or both.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub logic_cells: Option<u64>,
    /// The area of each kind of block, which adds up to the whole.
    pub blocks: Vec<BlockArea>,
    /// The median of the seeds' clocks; with an even number of them, the lower middle one.
    /// There is none for a family that cannot be placed.
    pub fmax_mhz: Option<f64>,
    /// The clock for each placement seed, from 1 up; none for one that failed.
    pub fmax_by_seed: Vec<Option<f64>>,
    /// The slowest path of the median placement.
    pub critical_path: Vec<PathStep>,
    /// The tools that gave these figures.
    pub tools: Vec<Found>,
}

pub(crate) fn synthesize(design: &Verilog, part: &Part, tool: &Found) -> Result<Netlist, Error> {
    let label = format!("synthesizing {}", design.top);
    yosys::synthesize(design, part, Setting::Alone, tool, &label)
}

/// Synthesizes a design whose modules start with `prefix`, and places and routes it with at least
/// one seed.
pub fn measure(
    design: &Verilog,
    prefix: &str,
    family: &'static Family,
    effort: Effort,
) -> Result<Measurement, Error> {
    let part = Part::for_measuring(family);
    let yosys = family.yosys.find()?;
    let nextpnr = family.flow.as_ref().map(|flow| flow.placer.find()).transpose()?;
    let seeds = 1..=effort.seeds.max(1);
    let whole = || -> Result<_, Error> {
        let netlist = synthesize(design, &part, &yosys)?;
        let Some(nextpnr) = &nextpnr else { return Ok((netlist.area, Vec::new())) };
        let placer = Placer { tool: nextpnr, time_limit: effort.time_limit };
        let outcomes =
            seeds.clone().into_par_iter().map(|seed| (seed, place(&netlist, &part, placer, seed)));
        Ok((netlist.area, nextpnr::survivors(outcomes.collect())?))
    };
    let (whole, blocks) = rayon::join(whole, || breakdown::by_block(design, prefix, &part, &yosys));
    let (area, mut placements) = whole.map_err(|mut error| {
        if let Error::NoFit(shortage) = &mut error {
            shortage.help = "measure one router with --router, or lower router.data_width".into();
        }
        error
    })?;
    let fmax_of =
        |seed| placements.iter().find(|placed| placed.0 == seed).map(|placed| placed.1.fmax_mhz);
    let fmax_by_seed = seeds.filter(|_| nextpnr.is_some()).map(fmax_of).collect();
    placements.sort_by(|(_, a), (_, b)| a.fmax_mhz.total_cmp(&b.fmax_mhz));
    let median = placements.get(placements.len().saturating_sub(1) / 2).map(|(_, median)| median);
    let area = median.map_or(area, |median| median.report.packed(area));
    let logic_cells = median.and_then(|median| {
        Some(
            median
                .report
                .utilization
                .get("ICESTORM_LC")?
                .used
                .saturating_sub(median.added_flip_flops),
        )
    });
    Ok(Measurement {
        family: family.name,
        area,
        logic_cells,
        blocks: breakdown::with_remainder(blocks?, area),
        fmax_mhz: median.map(|median| median.fmax_mhz),
        fmax_by_seed,
        critical_path: median.map(|median| median.report.critical_path()).unwrap_or_default(),
        tools: [yosys].into_iter().chain(nextpnr).collect(),
        part: part.name,
    })
}

struct Placement {
    fmax_mhz: f64,
    report: Report,
    added_flip_flops: u64,
}

fn place(netlist: &Netlist, part: &Part, placer: Placer, seed: u32) -> Result<Placement, Error> {
    let (flow, tool) = (part.flow(), placer.tool);
    let mut arguments = part.placer_arguments.clone();
    let placing = format!("--freq 200 --timing-allow-fail --seed {seed} --json timed.json");
    let pins: &[_] = match flow.measuring_pins {
        Pins::OutOfContext => &["--out-of-context"],
        Pins::Any => &[],
        Pins::Buffered { .. } => &flow.pin_arguments,
    };
    arguments.extend(pins.iter().copied().chain(placing.split(' ')).map(String::from));
    let (identity, source) = (tool.identity(), netlist.entry.path.to_string_lossy());
    let ingredients = [&identity, &*source, &arguments.join(" "), include_str!("harness.rs")];
    let entry = cache::entry("nextpnr", &ingredients, |folder| {
        let mut json: serde_json::Value =
            files::read_json(&netlist.entry.path.join(yosys::NETLIST))?;
        let added = harness::register_ports(&mut json["modules"][&netlist.top], flow)
            .ok_or(Error::Unreadable { tool: "yosys", cause: "no top module with `clk`".into() })?;
        files::write(&folder.join("timed.json"), json.to_string())?;
        files::write(&folder.join("added.json"), added.to_string())?;
        drop(json);
        if let Pins::Buffered { file, .. } = flow.measuring_pins {
            files::write(&folder.join(flow.pin_file), file)?;
        }
        let label = format!("placing and routing, seed {seed}, with {}", tool.name);
        nextpnr::run(placer, part, folder, &arguments, &label)
    })?;
    let report = Report::read(&entry.path)?;
    let no_clock = Error::Unreadable { tool: tool.name, cause: "no clock".into() };
    Ok(Placement {
        fmax_mhz: hundredths(report.worst_clock().ok_or(no_clock)?.1.achieved),
        added_flip_flops: files::read_json(&entry.path.join("added.json"))?,
        report,
    })
}
