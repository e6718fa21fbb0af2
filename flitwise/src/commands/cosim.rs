use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use flitwise_cosim::{Build, Check, CheckedRtl, Fault, WaveFormat};
use flitwise_fpga::Family;
use flitwise_host::ReportFile;
use flitwise_model::{Ending, Model, Run};
use flitwise_network::Network;
use flitwise_report::{Cosimulation, Lockup, Verdict};

use crate::{
    Error,
    inputs::{COSIM_TRAFFIC, ConfigArgs, TrafficArgs, VerilogArgs, family},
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
    /// The traffic.
    #[command(flatten)]
    pub traffic: TrafficArgs,
    /// The command line, for the report of a failure.
    #[arg(skip)]
    pub repeat: Option<String>,
}

fn check() -> impl TypedValueParser<Value = Check> {
    PossibleValuesParser::new(["links", "ports", "promises"]).map(|word| {
        match &*word.to_lowercase() {
            "links" => Check::Links,
            "ports" => Check::Ports,
            _ => Check::Promises,
        }
    })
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
        let network = Network::for_simulation(&config)?;
        let mut inputs = vec![self.config.config.clone()];
        let design = self.verilog.read(&network, &mut inputs)?;
        let mut traffic = self.traffic.prepare(&network, &COSIM_TRAFFIC, &mut inputs)?;
        let format = self.wave.as_deref().map(wave_format).transpose()?;
        let wave = self.wave.as_ref().map(|path| ReportFile::create(path, &inputs)).transpose()?;
        if wave.as_ref().zip(traffic.log.as_ref()).is_some_and(|(a, b)| a.target() == b.target()) {
            return Err(Error::Argument("--wave and --log name the same file".into()));
        }

        let mapped =
            self.netlist.map(|family| flitwise_fpga::mapped(&design, family)).transpose()?;
        let (netlist, yosys) = mapped.unzip();
        let build = Build::new(netlist.as_ref().unwrap_or(&design), &network, format)?;
        let wave_path = wave.as_ref().map(ReportFile::path);
        let mut rtl = CheckedRtl::open(&build, &network, check, traffic.settings.seed, wave_path)?;
        let Run { ending, cycles, statistics, .. } = traffic.run(&mut rtl, &network)?;
        let (fault, deadlock) = match ending {
            Ending::Drained => (rtl.finish(cycles).err(), None),
            Ending::Fault(fault) => (Some(fault), None),
            Ending::Stuck(stuck) => {
                let waiting = rtl.model().map(Model::waiting_cycle).unwrap_or_default();
                (None, Some(Lockup { stuck, waiting }))
            }
        };
        let flits_compared = rtl.flits_compared();
        // The waveform is whole only once the design is closed.
        drop(rtl);
        wave.map(ReportFile::finish).transpose()?;

        Ok(Cosimulation {
            network: network.summary(),
            verdict: match fault {
                Some(Fault::Mismatch(_)) => Verdict::Mismatch,
                Some(Fault::Violation(_)) => Verdict::Violation,
                None if deadlock.is_some() => Verdict::Deadlock,
                None if statistics.packets_delivered == 0 => Verdict::NoTraffic,
                None => Verdict::Pass,
            },
            cycles,
            packets_sent: statistics.packets_sent,
            packets_delivered: statistics.packets_delivered,
            packets_discarded: statistics.packets_discarded,
            flits_compared,
            fault,
            deadlock,
            repeat: self.repeat.clone(),
            check,
            netlist: self.netlist.map(|family| family.name),
            rtl_hash: design.hash(),
            build: build.folder.display().to_string(),
            cached: build.was_cached,
            tools: yosys.into_iter().chain(build.tools).collect(),
            traffic: traffic.settings,
            settings: network.settings().clone(),
        })
    }
}
