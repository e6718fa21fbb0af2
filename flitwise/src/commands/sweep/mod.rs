mod design;
mod search;
mod vary;

use std::path::PathBuf;

use clap::ValueEnum;
use flitwise_cosim::{Check, Compiled, Extras, Toolchain};
use flitwise_fpga::Family;
use flitwise_host::{Progress, ReportFile};
use flitwise_report as report;
use rayon::{ThreadPoolBuilder, prelude::*};

use self::design::Design;
use crate::{
    Error,
    inputs::{BlockUse, JobArgs, PlacingArgs, TrafficArgs, VerilogArgs, family, load},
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

impl Sweep {
    /// Runs the command.
    pub fn run(&self) -> Result<report::Sweep, Error> {
        let mut inputs = Vec::new();
        let own = self.verilog.load(&mut inputs)?;
        let has_own = self.verilog.rtl.is_some() || self.verilog.blocks.blocks.is_some();
        if has_own && self.engine == EngineKind::Model && self.family.is_none() {
            let cause =
                "the model reads no Verilog, so --rtl and --blocks need --engine rtl or --family";
            return Err(Error::Argument(cause.into()));
        }
        let variants = vary::variants(self)?;
        let designs = variants.iter().map(|variant| Design::new(self, variant, &mut inputs));
        let mut designs = designs.collect::<Result<Vec<_>, _>>()?;
        let flags = [
            ("--csv", &self.csv),
            ("--svg", &self.svg),
            ("--save-json", &self.save_json),
            ("--report", &self.report),
        ];
        let [csv, svg, json, page] =
            ReportFile::for_flags(flags.map(|(flag, path)| (flag, path.as_deref())), &inputs, &[])?;

        let pool = ThreadPoolBuilder::new().num_threads(self.jobs.threads(usize::MAX)).build()?;
        let toolchain = (self.engine == EngineKind::Rtl).then(Toolchain::find).transpose()?;
        let mut used = BlockUse::default();
        for design in designs.iter_mut().filter(|_| has_own || toolchain.is_some()) {
            let (network, verilog) = (&design.network, own.design(&design.network)?);
            let Some(toolchain) = &toolchain else {
                used.add(&verilog.edits, &[]);
                continue;
            };
            let build = pool.install(|| toolchain.build(&verilog, network, Extras::default()))?;
            used.add(&verilog.edits, &build.without_instances);
            design.rtl =
                Some((Compiled::load(&build.folder)?, own.possible_check(Check::Links, network)));
        }
        let replaced_blocks = own.replaced(used)?;
        if let Some(family) = self.family {
            let measure =
                |design: &mut Design| design.synthesize(&own, family, self.placing.effort(1));
            pool.install(|| designs.par_iter_mut().try_for_each(measure))?;
        }
        let progress = Progress::leading("sweeping, design", designs.len() as u64);
        let run = |design: &Design| {
            design.sweep(&self.loads, page.is_some()).inspect(|_| progress.advance(1))
        };
        let outcomes =
            pool.install(|| designs.par_iter().map(run).collect::<Result<Vec<_>, _>>())?;
        drop(progress);

        let (curves, kept): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
        let engine = if self.engine == EngineKind::Rtl { "rtl" } else { "model" };
        let sweep = report::Sweep { engine, replaced_blocks, designs: curves };
        let mut unwritten = Unwritten::default();
        csv.map(|file| unwritten.keep(file.write(|file| sweep.write_csv(file))));
        svg.map(|file| unwritten.keep(file.write_text(&sweep.svg())));
        json.map(|file| {
            unwritten.keep(file.write_text(&format!("{:#}\n", serde_json::json!(sweep))))
        });
        if let Some(page) = page {
            let all = designs.iter().zip(&sweep.designs).zip(kept.iter().flatten());
            let exhibits = all.map(|((design, curve), kept)| kept.exhibit(curve, &design.network));
            unwritten.keep(page.write_text(&sweep.page(&Vec::from_iter(exhibits))));
        }
        unwritten.finish(sweep)
    }
}
