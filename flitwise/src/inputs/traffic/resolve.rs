//! From traffic flags to the traffic of one network.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use flitwise_cosim::Stimulus;
use flitwise_formats::GraphFile;
use flitwise_host::{Progress, ReportFile, files, note};
use flitwise_model::{
    Estimate,
    traffic::{Flows, Mapping, Packets, Pattern, Random, Rate, Stalls, Traffic, Unit},
};
use flitwise_network::{
    Network,
    config::{Source, plain_word},
};
use flitwise_report::TrafficSettings;

use super::{Prepared, TrafficArgs, spooled::SpooledTrace};
use crate::{
    Error,
    inputs::{clocks, open_table},
};

const DEFAULT_SEED: u64 = 1;
const DEFAULT_CYCLES: u64 = 10_000;
const DEFAULT_OUTSTANDING: u32 = 4;
const LONGEST_DEFAULT_WARMUP: u64 = 1_000;

/// What a command sends where the flags are silent.
pub(crate) struct Defaults {
    load: f64,
    flits: (u32, u32),
    stall: f64,
    multicast: f64,
    draws_clocks: bool,
}

/// Light, regular traffic, as studies use.
pub(crate) const SIMULATE_TRAFFIC: Defaults =
    Defaults { load: 0.1, flits: (4, 4), stall: 0.0, multicast: 0.0, draws_clocks: false };
/// Ragged traffic that fills buffers.
pub(crate) const COSIM_TRAFFIC: Defaults =
    Defaults { load: 0.4, flits: (1, 8), stall: 0.2, multicast: 0.2, draws_clocks: true };

impl TrafficArgs {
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

    /// What reports call the pattern.
    pub(crate) fn pattern_name(&self) -> &str {
        match (&self.traffic, &self.flows, &self.replay) {
            (Some(name), ..) => name,
            (_, Some(_), _) => "flows",
            (.., Some(_)) => "replay",
            _ => "uniform",
        }
    }

    fn mapping(&self, network: &Network) -> Result<Option<Mapping>, Error> {
        let Some(path) = &self.mapping else { return Ok(None) };
        if self.flows.is_none() && self.replay.is_none() {
            return Err(Error::Argument(
                "--mapping needs --flows or --replay, whose nodes it places".into(),
            ));
        }
        Ok(Some(Mapping::read(open_table(path)?, network)?))
    }

    fn pattern(&self, network: &Network) -> Result<Pattern, Error> {
        let mapping = self.mapping(network)?;
        let Some(path) = &self.flows else {
            let seed = self.seed.unwrap_or(DEFAULT_SEED);
            return Ok(Pattern::parse(self.pattern_name(), network, seed)?);
        };
        let (name, place) = (path.to_string_lossy(), (network, mapping.as_ref()));
        let flows = match GraphFile::is_named(&name) {
            true => Flows::of_graph(
                (&name, &files::read_text(path, GraphFile::MAX_BYTES)?),
                place,
                &note,
            )?,
            false => Flows::of_table(open_table(path)?, place)?,
        };
        Ok(Pattern::Flows(Arc::new(flows)))
    }

    /// The packets of a run that is not replayed.
    fn random(&self, network: &Network, defaults: &Defaults) -> Result<Random, Error> {
        let is_closed = plain_word(self.pattern_name()) == Pattern::CLOSED_LOOP;
        if self.outstanding.is_some() && !is_closed {
            let cause = format!("--outstanding needs --traffic {}", Pattern::CLOSED_LOOP);
            return Err(Error::Argument(cause));
        }
        let can_multicast = !network.groups().is_empty() && !is_closed;
        if self.multicast.is_some_and(|share| share > 0.0) && !can_multicast {
            let cause = match is_closed {
                true => {
                    "--multicast cannot go with a closed loop, in which a packet gets one reply"
                }
                false => "--multicast needs a [[group]] in the config",
            };
            return Err(Error::Argument(cause.into()));
        }
        let pattern = self.pattern(network)?;
        let flits = self.packet_flits.unwrap_or(defaults.flits);
        let load = match (self.load, &pattern) {
            (Some(load), _) => load,
            (None, Pattern::Flows(flows)) => written_load(flows, flits)?,
            _ if is_closed => 1.0,
            _ => defaults.load,
        };
        let packets = Random {
            pattern,
            load,
            flits,
            burst: self.burst,
            misaddressed: self.misaddress.unwrap_or(0.0),
            multicast: if can_multicast {
                self.multicast.unwrap_or(defaults.multicast)
            } else {
                0.0
            },
            outstanding: is_closed.then(|| self.outstanding.unwrap_or(DEFAULT_OUTSTANDING)),
        };
        check_load(load, &packets, network).map(|()| packets)
    }

    fn draw(
        &self,
        network: &Network,
        defaults: &Defaults,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Prepared, Error> {
        inputs.extend(self.replay.iter().chain(&self.flows).chain(&self.mapping).cloned());
        let read = |path: &Path| {
            SpooledTrace::read(path, network, self.mapping(network)?.as_ref()).map(Arc::new)
        };
        let trace = self.replay.as_deref().map(read).transpose()?;
        let packets = match &trace {
            None => Packets::Random(self.random(network, defaults)?),
            Some(trace) => Packets::Trace(trace.clone()),
        };
        let is_random = trace.is_none();
        let (cycles, stall) = if is_random { (DEFAULT_CYCLES, defaults.stall) } else { (0, 0.0) };
        let cycles = self.cycles.unwrap_or(cycles);
        let warmup = if is_random { LONGEST_DEFAULT_WARMUP.min(cycles / 10) } else { 0 };
        let [source_stall, sink_stall] =
            [self.source_stall, self.sink_stall].map(|own| own.unwrap_or(stall));
        let seed = self.seed.unwrap_or(DEFAULT_SEED);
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
        let random = traffic.random();
        let settings = TrafficSettings {
            pattern: self.pattern_name().into(),
            load: random.map(|own| own.load),
            packet_flits: random.map(|own| own.flits),
            burst: self.burst.map(|burst| burst.to_string()),
            warmup: traffic.warmup,
            cycles,
            source_stall,
            sink_stall,
            misaddress: random.map_or(0.0, |own| own.misaddressed),
            multicast: random.map(|own| own.multicast).filter(|&share| share > 0.0),
            reset_at: self.reset_at.clone(),
            reset_every: self.reset_every,
            outstanding: random.and_then(|own| own.outstanding),
            clocks,
            hold_reset,
            seed,
        };
        Ok(Prepared { trace, ..Prepared::new(traffic, settings) })
    }
}

/// The load of flows that are taken as they are written, in packets of some lengths.
fn written_load(flows: &Flows, (shortest, longest): (u32, u32)) -> Result<f64, Error> {
    let flits = match &flows.unit {
        Unit::Flits => 1.0,
        Unit::Packets => f64::from(shortest + longest) / 2.0,
        Unit::Unstated(heading) => {
            note(format!(
                "--flows: `{heading}` is read as flits in a cycle; with --load it may be in any unit"
            ));
            1.0
        }
        Unit::Foreign => {
            return Err(Error::Argument(
                "--flows: the rates are not in flits a cycle, so only their proportions can be used\n\
                 help: say how much is sent in all with --load"
                    .into(),
            ));
        }
    };
    // Without the noise of a long sum.
    let load = flows.load() * flits;
    Ok(format!("{load:.11e}").parse().unwrap_or(load))
}

/// Refuses a load that the senders cannot offer.
pub(crate) fn check_load(load: f64, packets: &Random, network: &Network) -> Result<(), Error> {
    let highest = packets.highest_load(network);
    if load <= highest * (1.0 + 1e-9) {
        return Ok(());
    }
    let steady = Random { burst: None, ..packets.clone() }.highest_load(network);
    let cause = match load > steady {
        true => "the busiest sender would offer more than a flit a cycle",
        false => "a sender would make more than a packet a cycle in its bursts",
    };
    let (load, highest) = ((load * 1e6).round() / 1e6, (highest * 1e6).floor() / 1e6);
    Err(Error::Argument(format!(
        "at a load of {load}, {cause}\nhelp: give a load of {highest} or less"
    )))
}

/// The idle latency and the channel-load bound.
pub(crate) fn estimate(network: &Network, traffic: &Traffic) -> Result<Estimate, Error> {
    let packets = traffic.random().expect("a study takes no trace");
    if packets.outstanding.is_some() {
        let cause = "a closed loop sets its own load; `simulate` runs one";
        return Err(Error::Argument(format!("--traffic {}: {cause}", Pattern::CLOSED_LOOP)));
    }
    let progress = Progress::counted("following the routes, endpoint", network.endpoints() as u64);
    Estimate::new(network, packets, &traffic.rates, &|done| progress.advance(done)).ok_or_else(
        || {
            Error::Argument(
                "no endpoint has a stream to send by, so there is no traffic to study".into(),
            )
        },
    )
}
