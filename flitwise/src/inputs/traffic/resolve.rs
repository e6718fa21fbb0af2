//! From traffic flags to the traffic of one network.

use std::{path::PathBuf, sync::Arc};

use flitwise_cosim::Stimulus;
use flitwise_formats::GraphFile;
use flitwise_host::{files, note};
use flitwise_model::traffic::{
    Flows, Mapping, Packets, Pattern, Random, Rate, Stalls, Traffic, Unit,
};
use flitwise_network::{
    Network,
    config::{Source, plain_word},
};
use flitwise_report::digits;

use super::{TrafficArgs, spooled::SpooledTrace};
use crate::{
    Error, Workload,
    inputs::{clocks, open_table},
};

const DEFAULT_OUTSTANDING: u32 = 4;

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
    /// The paths of the files that are read are added to `inputs`.
    pub(crate) fn workload(
        &self,
        network: &Network,
        defaults: &Defaults,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Workload, Error> {
        self.check_conflicts()?;
        inputs.extend(self.files().map(|(_, path)| path.into()));
        let Some(path) = &self.stimulus else {
            let workload = Workload::new(self.pattern_name(), self.traffic(network, defaults)?);
            return workload.check(network).map(|()| workload);
        };
        let text = files::read_text(path, Stimulus::MAX_BYTES)?.into();
        let stimulus =
            Stimulus::parse(&Source { name: path.to_string_lossy().into(), text }, network)?;
        Ok(Workload::of_stimulus(Stimulus { seed: self.seed.unwrap_or(stimulus.seed), ..stimulus }))
    }

    /// What reports call the pattern.
    fn pattern_name(&self) -> &str {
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
            let seed = self.seed.unwrap_or(Workload::SEED);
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
        Ok(Random {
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
        })
    }

    fn traffic(&self, network: &Network, defaults: &Defaults) -> Result<Traffic, Error> {
        let packets = match &self.replay {
            None => Packets::Random(self.random(network, defaults)?),
            Some(path) => Packets::Trace(Arc::new(SpooledTrace::read(
                path,
                network,
                self.mapping(network)?.as_ref(),
            )?)),
        };
        let is_random = self.replay.is_none();
        let (cycles, stall) = if is_random { (Workload::CYCLES, defaults.stall) } else { (0, 0.0) };
        let cycles = self.cycles.unwrap_or(cycles);
        let warmup = if is_random { Workload::WARMUP.min(cycles / 10) } else { 0 };
        let [source_stall, sink_stall] =
            [self.source_stall, self.sink_stall].map(|chance| chance.unwrap_or(stall));
        let seed = self.seed.unwrap_or(Workload::SEED);
        let rate =
            |clock| if defaults.draws_clocks { Rate::drawn(seed, clock) } else { Rate::NETWORK };
        Ok(Traffic {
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
        })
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
    Ok(digits::rounded(flows.load() * flits, 12))
}
