use std::path::{Path, PathBuf};

use flitwise_cosim::{Build, Check, Compiled, Extras, Setup, Toolchain, WaveFormat};
use flitwise_fpga::Family;
use flitwise_host::{IoContext, Progress, ReportFile, folder};
use flitwise_network::Network;
use flitwise_report::Cosimulation;

use crate::{
    Error,
    checked::{Checked, Trial},
    failure::{Failure, Smallest},
    inputs::{
        BlockUse, COSIM_TRAFFIC, ConfigArgs, Prepared, TrafficArgs, VerilogArgs, check, family,
        noted, this_program,
    },
    unwritten::Unwritten,
};

/// Run the Verilog under Verilator, in lockstep with the model
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Cosim {
    /// The network.
    #[command(flatten)]
    pub config: ConfigArgs,
    /// The user's own Verilog.
    #[command(flatten)]
    pub verilog: VerilogArgs,
    /// Compare every link and port with the model, the ports alone, or only check the promises
    /// [default: links; for a netlist, ports]
    #[arg(long, ignore_case = true, value_parser = check())]
    pub check: Option<Check>,
    /// Run what Yosys maps the Verilog to for this family, in its place
    #[arg(long, value_name = "FAMILY", ignore_case = true, value_parser = family(Family::has_models))]
    pub netlist: Option<&'static Family>,
    /// Write a waveform; the name ends in .fst or .vcd
    #[arg(long, value_name = "FILE")]
    pub wave: Option<PathBuf>,
    /// Cut a failure down to a few packets, and save it in this new folder
    #[arg(long, value_name = "DIR")]
    pub shrink: Option<PathBuf>,
    /// Write a page with the latencies, the links' use, and the flits cycle by cycle
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// The traffic.
    #[command(flatten)]
    pub traffic: TrafficArgs,
    /// The command line, for the report of a failure.
    #[arg(skip)]
    pub repeat: Option<String>,
}

fn wave_format(path: &Path) -> Result<WaveFormat, Error> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("fst") => Ok(WaveFormat::Fst),
        Some("vcd") => Ok(WaveFormat::Vcd),
        _ => Err(Error::Argument(format!(
            "--wave {}: the name must end in .fst or .vcd",
            path.display()
        ))),
    }
}

fn shrink(
    trial: Trial,
    traffic: &Prepared,
    [plain, traced]: [Build; 2],
    scratch: &Path,
) -> Result<Option<Smallest>, Error> {
    let _progress = Progress::step("shrinking the failure");
    let trial = Trial { code: &Compiled::load(&plain.folder)?, ..trial };
    Smallest::find(&trial, traffic, &traced.folder, scratch)
}

impl Cosim {
    /// Runs the command.
    pub fn run(&self) -> Result<Cosimulation, Error> {
        let check = match (self.check, self.netlist) {
            (Some(Check::Links), Some(_)) => {
                let cause = "a netlist keeps no link's name, so `--check links` cannot be used";
                return Err(Error::Argument(format!("--netlist: {cause}; `--check ports` can")));
            }
            (None, Some(_)) => Check::Ports,
            (check, _) => check.unwrap_or_default(),
        };
        let config = self.verilog.settle(self.config.read()?, self.netlist)?;
        let network = noted(Network::for_simulation, &config)?;
        let mut inputs = config.files.clone();
        let own = self.verilog.load(&mut inputs)?;
        let (design, check) = (own.design(&network)?, own.possible_check(check, &network));
        own.replaced(BlockUse::of(&design))?;
        let mut traffic = self.traffic.prepare(&network, &COSIM_TRAFFIC, &mut inputs)?;
        let format = self.wave.as_deref().map(wave_format).transpose()?;
        let [wave, page] = ReportFile::for_flags(
            [("--wave", self.wave.as_deref()), ("--report", self.report.as_deref())],
            &inputs,
            &[("--log", traffic.log.as_ref())],
        )?;
        traffic.traces_flits = page.is_some();
        self.shrink.as_deref().map(folder::check_new).transpose()?;

        let mapped =
            self.netlist.map(|family| flitwise_fpga::mapped(&design, family)).transpose()?;
        let (netlist, yosys) = mapped.unzip();
        let toolchain = Toolchain::find()?;
        let build = |wave| {
            toolchain.build(
                netlist.as_ref().unwrap_or(&design),
                &network,
                Extras { wave, coverage: false },
            )
        };
        let built = build(format)?;
        let mut used = BlockUse::default();
        used.add(&design.edits, &built.without_instances);
        let replaced_blocks = own.replaced(used)?;
        let trial = Trial { code: &Compiled::load(&built.folder)?, network: &network, check };
        let files = Setup { wave: wave.as_ref().map(ReportFile::path), ..Setup::default() };
        let Checked { outcome, statistics, flit_trace, wave: written, .. } =
            trial.run(&mut traffic, files)?;
        let mut unwritten = Unwritten::from(traffic.log_error.take());
        unwritten.keep(wave.map_or(Ok(()), |file| file.write(|_| written)));
        if let Some(page) = page {
            let exhibit = traffic.exhibit(&self.config.config, &network, &statistics, &flit_trace);
            unwritten.keep(page.write_text(&exhibit.page(outcome.failure())));
        }

        let mut saved = None;
        if let (Some(folder), Some(cause)) = (&self.shrink, outcome.failure())
            && outcome.verdict.can_shrink()
        {
            let builds = [build(None)?, build(Some(WaveFormat::Vcd))?];
            let scratch = tempfile::tempdir().doing("write", &std::env::temp_dir())?;
            let smallest = shrink(trial, &traffic, builds, scratch.path())?;
            let netlist = self.netlist.map(|family| format!("--netlist={}", family.name));
            let given = self.traffic.flags();
            let failure = Failure {
                config: &network.settings().text(),
                verilog: Some(&own),
                program: &this_program()?,
                flags: netlist.into_iter().chain([format!("--check={}", check.name())]).collect(),
                smallest: smallest.as_ref().map(|own| (own, scratch.path())).ok_or(&given),
                cause: &cause,
            };
            saved = unwritten.keep(failure.save(folder));
        }

        unwritten.finish(Cosimulation {
            network: network.summary(),
            outcome,
            repeat: saved.as_ref().map(|saved| saved.repeat.clone()).or(self.repeat.clone()),
            saved,
            check,
            netlist: self.netlist.map(|family| family.name),
            rtl_hash: design.hash(),
            replaced_blocks,
            build: built.folder.display().to_string(),
            cached: built.was_cached,
            tools: yosys.into_iter().chain(toolchain.tools()).collect(),
            traffic: traffic.settings,
            settings: network.settings().clone(),
        })
    }
}
