//! The traffic flags of `simulate` and `cosim`.

use std::path::PathBuf;

use clap::{Args, FromArgMatches, value_parser};
use flitwise_cosim::Stimulus;
use flitwise_host::{Progress, ReportFile, files};
use flitwise_model::{
    Engine, Run, drive,
    traffic::{
        MAX_CYCLES, MAX_PACKET_FLITS, Packets, Pattern, Rate, Stalls, Traffic,
        trace::{self, MAX_TRACE_BYTES},
    },
};
use flitwise_network::{
    Network,
    config::{Source, plain_word},
};
use flitwise_report::TrafficSettings;

use super::clocks::{self, Cycles, ForClock};
use crate::Error;

const DEFAULT_CYCLES: u64 = 10_000;
const DEFAULT_OUTSTANDING: u32 = 4;
const LONGEST_DEFAULT_WARMUP: u64 = 1_000;

/// What a command sends where the flags are silent.
pub(crate) struct Defaults {
    load: f64,
    flits: (u32, u32),
    stall: f64,
    draws_clocks: bool,
}

/// Light, regular traffic, as studies use.
pub(crate) const SIMULATE_TRAFFIC: Defaults =
    Defaults { load: 0.1, flits: (4, 4), stall: 0.0, draws_clocks: false };
/// Ragged traffic that fills buffers.
pub(crate) const COSIM_TRAFFIC: Defaults =
    Defaults { load: 0.4, flits: (1, 8), stall: 0.2, draws_clocks: true };

/// What a run sends.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Traffic", allow_negative_numbers = true)]
pub struct TrafficArgs {
    /// uniform (the default), transpose, bitcomp, tornado, hotspot, hotspot:ENDPOINT:SHARE, or request-reply
    #[arg(long, value_name = "NAME")]
    pub traffic: Option<String>,
    /// Flits offered for each endpoint and cycle [default: 0.1; cosim: 0.4; request-reply: 1]
    #[arg(long, value_name = "F", value_parser = load)]
    pub load: Option<f64>,
    /// With request-reply: the requests that an endpoint may have under way [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=4096))]
    pub outstanding: Option<u32>,
    /// Flits in a packet: N, or A..B inclusive [default: 4; cosim: 1..8]
    #[arg(long, value_name = "N|A..B", value_parser = packet_flits)]
    pub packet_flits: Option<(u32, u32)>,
    /// Cycles of injection, after the warm-up [default: 10000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MAX_CYCLES))]
    pub cycles: Option<u64>,
    /// Cycles before the measurement [default: a tenth of --cycles, at most 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MAX_CYCLES))]
    pub warmup: Option<u64>,
    /// Chance that a sender holds back a beat for a cycle [default: 0; cosim: 0.2]
    #[arg(long, value_name = "P", value_parser = stall)]
    pub source_stall: Option<f64>,
    /// Chance that a receiver is not ready in a cycle [default: 0; cosim: 0.2]
    #[arg(long, value_name = "P", value_parser = stall)]
    pub sink_stall: Option<f64>,
    /// Share of the packets that get a tdest or an address that leads nowhere, where there is one [default: 0]
    #[arg(long, value_name = "P", value_parser = load)]
    pub misaddress: Option<f64>,
    /// Reset the network in this cycle; may be repeated
    #[arg(long, value_name = "CYCLE", value_parser = value_parser!(u64).range(..=MAX_CYCLES))]
    pub reset_at: Vec<u64>,
    /// Reset it every so many cycles, while packets are created
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(2..=MAX_CYCLES))]
    pub reset_every: Option<u64>,
    /// An endpoint's clock, in the network's cycles; without a name, all [default: 1; cosim: drawn]
    #[arg(long, value_name = "[NAME=]PERIOD[@PHASE]")]
    pub clock: Vec<ForClock<Rate>>,
    /// Hold a clock's reset in these cycles: clk is the network's; without a name, all the others
    #[arg(long, value_name = "[NAME=]A..B")]
    pub hold_reset: Vec<ForClock<Cycles>>,
    /// The seed of all that is random [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Send exactly the packets of a CSV file: cycle,source,destination,flits
    #[arg(long, value_name = "FILE", conflicts_with_all = ["traffic", "load", "packet_flits", "misaddress", "outstanding"])]
    pub replay: Option<PathBuf>,
    /// Run exactly the packets, payloads, stalls and resets of a TOML file, as a saved failure has
    #[arg(long, value_name = "FILE", conflicts_with_all = [
        "traffic", "load", "packet_flits", "cycles", "warmup", "source_stall", "sink_stall",
        "misaddress", "reset_at", "reset_every", "replay", "outstanding", "clock", "hold_reset",
    ])]
    pub stimulus: Option<PathBuf>,
    /// Write each packet, with the cycle of its delivery, to a CSV file
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
}

fn load(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|load| (0.0..=1.0).contains(load))
        .ok_or("must be a number from 0 to 1")
}

fn stall(text: &str) -> Result<f64, &'static str> {
    let chance = text.parse().ok().filter(|chance| (0.0..1.0).contains(chance));
    chance.ok_or("must be at least 0 and below 1; at 1 nothing would ever move")
}

fn packet_flits(text: &str) -> Result<(u32, u32), String> {
    let (shortest, longest) = text.split_once("..").unwrap_or((text, text));
    let lengths = shortest.parse().ok().zip(longest.parse().ok());
    lengths
        .filter(|&(shortest, longest)| {
            1 <= shortest && shortest <= longest && longest <= MAX_PACKET_FLITS
        })
        .ok_or(format!("must be N or A..B, from 1 to {MAX_PACKET_FLITS}, the smaller first"))
}

/// Traffic that is ready to run, with the place of its log tried.
pub(crate) struct Prepared {
    pub traffic: Traffic,
    /// The same with its payloads, where they are given.
    pub stimulus: Option<Stimulus>,
    pub log: Option<ReportFile>,
    pub settings: TrafficSettings,
}

impl TrafficArgs {
    /// The flags that name a file to read.
    pub(crate) const FILES: [&str; 2] = ["replay", "stimulus"];

    /// The name and the path, if a flag names such a file.
    pub(crate) fn file_of(flag: &str) -> Option<(&str, &str)> {
        flag.strip_prefix("--")?.split_once('=').filter(|(name, _)| Self::FILES.contains(name))
    }

    /// Reads flags as the command line has them.
    pub(crate) fn from_flags(flags: &[String]) -> Result<Self, String> {
        let command = Self::augment_args(clap::Command::new("traffic").no_binary_name(true));
        let matches = command.try_get_matches_from(flags);
        matches.and_then(|matches| Self::from_arg_matches(&matches)).map_err(|error| {
            let whole = error.to_string();
            let first =
                whole.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            std::error::Error::source(&error).map_or(first.into(), ToString::to_string)
        })
    }

    /// The flags that give the same traffic.
    pub(crate) fn flags(&self) -> Vec<String> {
        let number = |value: Option<u64>| value.map(|number| number.to_string());
        let share = |value: Option<f64>| value.map(|share| share.to_string());
        let path = |value: &Option<PathBuf>| value.as_ref().map(|path| path.display().to_string());
        let once = [
            ("traffic", self.traffic.clone()),
            ("load", share(self.load)),
            (
                "packet-flits",
                self.packet_flits.map(|(shortest, longest)| format!("{shortest}..{longest}")),
            ),
            ("outstanding", number(self.outstanding.map(u64::from))),
            ("cycles", number(self.cycles)),
            ("warmup", number(self.warmup)),
            ("source-stall", share(self.source_stall)),
            ("sink-stall", share(self.sink_stall)),
            ("misaddress", share(self.misaddress)),
            ("reset-every", number(self.reset_every)),
            ("seed", number(self.seed)),
            ("replay", path(&self.replay)),
            ("stimulus", path(&self.stimulus)),
        ];
        let resets = self.reset_at.iter().map(|&cycle| ("reset-at", number(Some(cycle))));
        let clocks = self.clock.iter().map(|clock| ("clock", Some(clock.to_string())));
        let held = self.hold_reset.iter().map(|held| ("hold-reset", Some(held.to_string())));
        once.into_iter()
            .chain(resets.chain(clocks).chain(held))
            .filter_map(|(flag, value)| Some(format!("--{flag}={}", value?)))
            .collect()
    }

    /// `inputs` are the files that the log must not replace; a trace is added to them.
    pub(crate) fn prepare(
        &self,
        network: &Network,
        defaults: &Defaults,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Prepared, Error> {
        let prepared = match &self.stimulus {
            None => self.draw(network, defaults, inputs)?,
            Some(path) => {
                inputs.push(path.clone());
                let text = files::read_text(path, Stimulus::MAX_BYTES)?.into();
                let stimulus = Stimulus::parse(
                    &Source { name: path.to_string_lossy().into(), text },
                    network,
                )?;
                Prepared::of_stimulus(
                    Stimulus { seed: self.seed.unwrap_or(stimulus.seed), ..stimulus },
                    network,
                )
            }
        };
        let log = self.log.as_ref().map(|path| ReportFile::create(path, inputs)).transpose()?;
        Ok(Prepared { log, ..prepared })
    }

    fn draw(
        &self,
        network: &Network,
        defaults: &Defaults,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Prepared, Error> {
        let misaddressed = self.misaddress.unwrap_or(0.0);
        let is_random = self.replay.is_none();
        let pattern =
            self.traffic.as_deref().unwrap_or(if is_random { "uniform" } else { "replay" });
        let is_closed = plain_word(pattern) == Pattern::CLOSED_LOOP;
        if self.outstanding.is_some() && !is_closed {
            return Err(Error::Argument(format!(
                "--outstanding needs --traffic {}",
                Pattern::CLOSED_LOOP
            )));
        }
        let outstanding = is_closed.then(|| self.outstanding.unwrap_or(DEFAULT_OUTSTANDING));
        let (load, flits) = (
            self.load.unwrap_or(if is_closed { 1.0 } else { defaults.load }),
            self.packet_flits.unwrap_or(defaults.flits),
        );
        let packets = match &self.replay {
            None => Packets::Random {
                pattern: Pattern::parse(pattern, network)?,
                load,
                flits,
                misaddressed,
                outstanding,
            },
            Some(path) => {
                inputs.push(path.clone());
                let text = files::read_text(path, MAX_TRACE_BYTES)?;
                Packets::Trace(trace::parse(&path.to_string_lossy(), &text, network)?)
            }
        };
        let (cycles, stall) = if is_random { (DEFAULT_CYCLES, defaults.stall) } else { (0, 0.0) };
        let cycles = self.cycles.unwrap_or(cycles);
        let warmup = if is_random { LONGEST_DEFAULT_WARMUP.min(cycles / 10) } else { 0 };
        let [source_stall, sink_stall] =
            [self.source_stall, self.sink_stall].map(|own| own.unwrap_or(stall));
        let seed = self.seed.unwrap_or(1);
        let rate =
            |clock| if defaults.draws_clocks { Rate::drawn(seed, clock) } else { Rate::NETWORK };
        let traffic = Traffic {
            packets,
            warmup: self.warmup.unwrap_or(warmup),
            cycles,
            source_stalls: Stalls::Random(source_stall),
            sink_stalls: Stalls::Random(sink_stall),
            resets: self.reset_at.clone(),
            reset_every: self.reset_every,
            held_resets: clocks::held_resets(&self.hold_reset, network)?,
            rates: clocks::rates(&self.clock, network, rate)?,
            seed,
        };
        let (clocks, hold_reset) = clocks::spelt(&traffic.rates, &traffic.held_resets, network);
        let settings = TrafficSettings {
            pattern: pattern.into(),
            load: is_random.then_some(load),
            packet_flits: is_random.then_some(flits),
            warmup: traffic.warmup,
            cycles,
            source_stall,
            sink_stall,
            misaddress: misaddressed,
            reset_at: self.reset_at.clone(),
            reset_every: self.reset_every,
            outstanding,
            clocks,
            hold_reset,
            seed,
        };
        Ok(Prepared { traffic, stimulus: None, log: None, settings })
    }
}

impl Prepared {
    pub fn of_stimulus(stimulus: Stimulus, network: &Network) -> Self {
        let (clocks, hold_reset) = clocks::spelt(&stimulus.rates, &stimulus.held_resets, network);
        let settings = TrafficSettings {
            clocks,
            hold_reset,
            pattern: "stimulus".into(),
            cycles: stimulus.cycles,
            reset_at: stimulus.resets.clone(),
            seed: stimulus.seed,
            ..TrafficSettings::default()
        };
        Prepared { traffic: stimulus.traffic(), stimulus: Some(stimulus), log: None, settings }
    }

    /// Runs the traffic through an engine, and writes the log.
    pub fn run<E: Engine>(
        &mut self,
        engine: &mut E,
        network: &Network,
    ) -> Result<Run<E::Fault>, Error> {
        let progress = Progress::counted("simulating, cycle", self.traffic.injection_cycles());
        let run = drive(engine, network, &self.traffic, self.log.is_some(), &|cycles| {
            progress.advance(cycles)
        });
        if let Some(log) = self.log.take() {
            log.write(|file| trace::write_log(&run.log, network, file))?;
        }
        Ok(run)
    }
}
