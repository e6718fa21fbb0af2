mod vary;

use std::path::PathBuf;

use clap::ValueEnum;
use flitwise_cosim::{Check, Extras, Toolchain};
use flitwise_fpga::Family;
use flitwise_host::{Progress, ReportFile};
use flitwise_network::Network;
use flitwise_report as report;
use rayon::prelude::*;

use self::vary::Variant;
use crate::{
    Error,
    inputs::{
        BlockUse, JobArgs, OwnVerilog, PlacingArgs, SIMULATE_TRAFFIC, TrafficArgs, VerilogArgs,
        family, load, noted,
    },
    operations::{Design, Rtl},
    synthesize,
    unwritten::Unwritten,
};

/// The flags of a single run, which a sweep has no use for.
const NOT_SWEPT: [&str; 5] = ["load", "outstanding", "replay", "stimulus", "log"];

/// What runs the points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum EngineKind {
    /// The model alone
    #[default]
    Model,
    /// The Verilog under Verilator, with every link and port checked against the model
    Rtl,
}

/// Measure latency against load, and find where each design saturates
#[derive(Clone, Debug, Default, clap::Args)]
#[command(mut_args = hide_unused)]
pub struct Sweep {
    /// The networks' TOML files
    #[arg(value_name = "CONFIG", required = true)]
    pub configs: Vec<PathBuf>,
    /// Override a key in all of them, as in router.buffer_depth=8; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// A design for each value of a key or a traffic flag, as in router.buffer_depth=2,4,8; may be repeated
    #[arg(long, value_name = "KEY=A,B,...")]
    pub vary: Vec<String>,
    /// Run just these loads, with no search
    #[arg(long, value_name = "F,F,...", value_delimiter = ',', value_parser = load)]
    pub loads: Vec<f64>,
    /// What runs the points
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    pub engine: EngineKind,
    /// Add each design's area and clock on this FPGA family
    #[arg(long, ignore_case = true, value_parser = family(|_| true))]
    pub family: Option<&'static Family>,
    /// How long each placement may take.
    #[command(flatten)]
    pub placing: PlacingArgs,
    /// The user's own Verilog, for that engine and that family.
    #[command(flatten)]
    pub verilog: VerilogArgs,
    /// How many points run at once.
    #[command(flatten)]
    pub jobs: JobArgs,
    /// Write a row for each point
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Write the chart of latency against load
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Write the object that --json prints
    #[arg(long, value_name = "FILE")]
    pub save_json: Option<PathBuf>,
    /// Write a page with the curves, the latencies, the links' use, and the flits cycle by cycle
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// The traffic, whose defaults are those of `simulate`.
    #[command(flatten)]
    pub traffic: TrafficArgs,
}

fn hide_unused(flag: clap::Arg) -> clap::Arg {
    let is_unused = NOT_SWEPT.contains(&flag.get_id().as_str());
    flag.hide(is_unused)
}

/// Names the design that an error is of.
fn of_design<T>(name: &str, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    work().map_err(|error| Error::OfDesign(name.into(), Box::new(error)))
}

impl Sweep {
    /// The paths of the files that are read are added to `inputs`.
    fn design(
        &self,
        Variant { name, config, traffic }: Variant,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Design, Error> {
        of_design(&name, || {
            let config = self.verilog.settle(config.read()?, self.family)?;
            let network = noted(Network::new, &config)?;
            inputs.extend(config.files);
            let workload = TrafficArgs { load: Some(0.0), ..traffic }.workload(
                &network,
                &SIMULATE_TRAFFIC,
                inputs,
            )?;
            Design::new(name.clone(), network, &workload, &self.loads)
        })
    }

    fn synthesize(
        &self,
        design: &mut Design,
        given: &OwnVerilog,
        family: &'static Family,
    ) -> Result<(), Error> {
        let (network, effort) = (&design.network, self.placing.effort(1));
        let synthesis = of_design(&design.name, || {
            synthesize(network, &given.design(network)?, family, effort)
        })?;
        design.measurement = Some(synthesis.measurement);
        Ok(())
    }

    /// Runs the command.
    pub fn run(&self) -> Result<report::Sweep, Error> {
        let mut inputs = Vec::new();
        let given = self.verilog.load(&mut inputs)?;
        let has_verilog = self.verilog.rtl.is_some() || self.verilog.blocks.blocks.is_some();
        if has_verilog && self.engine == EngineKind::Model && self.family.is_none() {
            let cause =
                "the model reads no Verilog, so --rtl and --blocks need --engine rtl or --family";
            return Err(Error::Argument(cause.into()));
        }
        let variants = vary::variants(self)?;
        let designs = variants.into_iter().map(|variant| self.design(variant, &mut inputs));
        let mut designs = designs.collect::<Result<Vec<_>, _>>()?;
        let flags = [
            ("--csv", &self.csv),
            ("--svg", &self.svg),
            ("--save-json", &self.save_json),
            ("--report", &self.report),
        ];
        let [csv, svg, json, page] =
            ReportFile::for_flags(flags.map(|(flag, path)| (flag, path.as_deref())), &inputs)?;

        let pool = self.jobs.pool()?;
        let toolchain = (self.engine == EngineKind::Rtl).then(Toolchain::find).transpose()?;
        let mut used = BlockUse::default();
        for design in &mut designs {
            let network = &design.network;
            if let Some(toolchain) = &toolchain {
                let verilog = given.design(network)?;
                let rtl = pool
                    .install(|| Rtl::build_with(toolchain, network, &verilog, Extras::default()))?;
                used.add(&verilog.edits, &rtl.build.without_instances);
                design.rtl = Some((rtl, given.possible_check(Check::Links, network)));
            } else if has_verilog {
                used.add(&given.design(network)?.edits, &[]);
            }
        }
        let replaced_blocks = given.replaced(used)?;
        if let Some(family) = self.family {
            let measure = |design: &mut Design| self.synthesize(design, &given, family);
            pool.install(|| designs.par_iter_mut().try_for_each(measure))?;
        }
        let progress = Progress::leading("sweeping, design", designs.len() as u64);
        let run = |design: &Design| design.sweep(page.is_some()).inspect(|_| progress.advance(1));
        let outcomes =
            pool.install(|| designs.par_iter().map(run).collect::<Result<Vec<_>, _>>())?;
        drop(progress);

        let (curves, kept): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
        let engine = if self.engine == EngineKind::Rtl { "rtl" } else { "model" };
        let sweep = report::Sweep { engine, replaced_blocks, designs: curves };
        let mut unwritten = Unwritten::default();
        if let Some(file) = csv {
            unwritten.keep(file.write(|file| sweep.write_csv(file)));
        }
        if let Some(file) = svg {
            unwritten.keep(file.write_text(&sweep.svg()));
        }
        if let Some(file) = json {
            unwritten.keep(file.write_text(&format!("{:#}\n", serde_json::json!(sweep))));
        }
        if let Some(page) = page {
            let all = designs.iter().zip(&sweep.designs).zip(kept.iter().flatten());
            let exhibits = all.map(|((design, curve), kept)| kept.exhibit(curve, &design.network));
            unwritten.keep(page.write_text(&sweep.page(&Vec::from_iter(exhibits))));
        }
        unwritten.finish(sweep)
    }
}
