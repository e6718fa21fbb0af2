use std::path::{Path, PathBuf};

use flitwise_cosim::{Check, Extras, Toolchain, WaveFormat};
use flitwise_fpga::Family;
use flitwise_host::{IoContext, Progress, ReportFile, folder};
use flitwise_network::Network;
use flitwise_report::Cosimulation;

use super::recording::Recording;
use crate::{
    Error,
    failure::{Failure, Smallest},
    inputs::{
        BlockUse, COSIM_TRAFFIC, ConfigArgs, TrafficArgs, VerilogArgs, check, family, noted,
        this_program,
    },
    operations::{Rtl, Trial},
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

impl Cosim {
    fn check(&self) -> Result<Check, Error> {
        match (self.check, self.netlist) {
            (Some(Check::Links), Some(_)) => {
                let cause = "a netlist keeps no link's name, so `--check links` cannot be used";
                Err(Error::Argument(format!("--netlist: {cause}; `--check ports` can")))
            }
            (None, Some(_)) => Ok(Check::Ports),
            (check, _) => Ok(check.unwrap_or_default()),
        }
    }

    /// Runs the command.
    pub fn run(&self) -> Result<Cosimulation, Error> {
        let check = self.check()?;
        let config = self.verilog.settle(self.config.read()?, self.netlist)?;
        let network = noted(Network::for_simulation, &config)?;
        let mut inputs = config.files.clone();
        let given = self.verilog.load(&mut inputs)?;
        let (design, check) = (given.design(&network)?, given.possible_check(check, &network));
        given.replaced(BlockUse::of(&design))?;
        let workload = self.traffic.workload(&network, &COSIM_TRAFFIC, &mut inputs)?;
        let format = self.wave.as_deref().map(wave_format).transpose()?;
        let outputs =
            [("--log", &self.traffic.log), ("--wave", &self.wave), ("--report", &self.report)];
        let [log, wave, page] =
            ReportFile::for_flags(outputs.map(|(flag, path)| (flag, path.as_deref())), &inputs)?;
        self.shrink.as_deref().map(folder::check_new).transpose()?;

        let (netlist, yosys) =
            self.netlist.map(|family| flitwise_fpga::mapped(&design, family)).transpose()?.unzip();
        let toolchain = Toolchain::find()?;
        let build = |wave| {
            Rtl::build_with(
                &toolchain,
                &network,
                netlist.as_ref().unwrap_or(&design),
                Extras { wave, coverage: false },
            )
        };
        let rtl = build(format)?;
        let mut used = BlockUse::default();
        used.add(&design.edits, &rtl.build.without_instances);
        let replaced_blocks = given.replaced(used)?;

        let mut wave_written = Ok(());
        let recording = Recording { log, page, title: &self.config.config };
        let (report, mut unwritten) = recording.run(&network, &workload, |watch| {
            let observed;
            (observed, wave_written) = rtl.run_watched(
                &network,
                &workload,
                check,
                wave.as_ref().map(ReportFile::path),
                watch,
            )?;
            Ok(observed)
        })?;
        if let Some(file) = wave {
            unwritten.keep(file.write(|_| wave_written));
        }

        let mut saved = None;
        if let (Some(folder), Some(cause)) = (&self.shrink, report.outcome.failure())
            && report.outcome.verdict.can_shrink()
        {
            let (plain, traced) = (build(None)?, build(Some(WaveFormat::Vcd))?);
            let scratch = tempfile::tempdir().doing("write", &std::env::temp_dir())?;
            let progress = Progress::step("shrinking the failure");
            let trial = Trial { code: &plain.code, network: &network, check };
            let smallest = Smallest::find(&trial, &workload, &traced.code, scratch.path())?;
            drop(progress);
            let failure = Failure {
                config: &network.settings().text(),
                verilog: Some(&given),
                program: &this_program()?,
                check,
                netlist: self.netlist,
                smallest: smallest.as_ref().map(|smallest| (smallest, scratch.path())),
                traffic: &self.traffic,
                cause: &cause,
            };
            saved = unwritten.keep(failure.save(folder));
        }
        unwritten.finish(Cosimulation {
            repeat: saved.as_ref().map(|saved| saved.repeat.clone()).or(self.repeat.clone()),
            saved,
            netlist: self.netlist.map(|family| family.name),
            rtl_hash: design.hash(),
            replaced_blocks,
            tools: yosys.into_iter().chain(toolchain.tools()).collect(),
            ..report
        })
    }
}
