//! The RTL with its checks, as one engine.

use std::path::Path;

use flitwise_model::{
    Beat, Domains, Engine, Inputs, Model, Outputs, Payloads, Wires, coverage::Sampler,
    crossing_cycles,
};
use flitwise_network::{DomainId, Network};
use serde::{Deserialize, Serialize};

use crate::{
    Compiled, Error, Fault, Stimulus, Violation, lockstep::Lockstep, ports::Rtl,
    scoreboard::Scoreboard, verilated::Verilated,
};

/// How much of the RTL is compared with the model. The scoreboard always runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Check {
    /// Every link and every port.
    #[default]
    Links,
    /// The ports.
    Ports,
    /// Nothing, which suits RTL whose timing was changed on purpose.
    Promises,
}

impl Check {
    /// Each, with its name.
    pub const ALL: [(&str, Check); 3] =
        [("links", Check::Links), ("ports", Check::Ports), ("promises", Check::Promises)];

    /// The one of a name, in any letter case.
    pub fn named(word: &str) -> Option<Check> {
        Check::ALL.into_iter().find(|check| check.0.eq_ignore_ascii_case(word)).map(|check| check.1)
    }

    /// What `--check` calls it.
    pub fn name(self) -> &'static str {
        Check::ALL[self as usize].0
    }
}

/// How a design is run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setup<'a> {
    /// What is compared.
    pub check: Check,
    /// The seed of the registers' values before reset.
    pub seed: u64,
    /// Where a build that can write a waveform does.
    pub wave: Option<&'a Path>,
    /// Where a build with line coverage writes it. Functional coverage is then sampled too.
    pub coverage: Option<&'a Path>,
}

/// A Verilated network that fails its step at the first difference or broken promise.
pub struct CheckedRtl<'a> {
    network: &'a Network,
    rtl: Rtl<'a>,
    lockstep: Option<Lockstep<'a>>,
    scoreboard: Scoreboard<'a>,
    sampler: Option<Sampler<'a>>,
    is_powered: bool,
    /// Where the scoreboard's reading goes when the model's is used.
    unused_outputs: Outputs,
}

impl<'a> CheckedRtl<'a> {
    /// Powers a copy of a design up. Its files are whole once it is dropped.
    pub fn open(code: &Compiled, network: &'a Network, setup: Setup) -> Result<Self, Error> {
        let Setup { check, seed, wave, coverage } = setup;
        let mut rtl = Rtl::new(Verilated::open(code, seed, wave, coverage), network)?;
        let lockstep = match check {
            Check::Promises => None,
            _ => Some(Lockstep::new(network, &mut rtl, check == Check::Links)?),
        };
        let scoreboard = Scoreboard::new(network);
        Ok(CheckedRtl {
            network,
            rtl,
            sampler: coverage.and(lockstep.as_ref()).map(|_| Sampler::new(network)),
            lockstep,
            scoreboard,
            is_powered: false,
            unused_outputs: Outputs::default(),
        })
    }

    /// The functional coverage, which is read off the model.
    pub fn sampler(&self) -> Option<&Sampler<'a>> {
        self.sampler.as_ref()
    }

    /// Has the packets of a stimulus carry its payloads, in place of computed ones.
    pub fn carry(&mut self, stimulus: &Stimulus) {
        let payloads = stimulus.payloads();
        if let Some(lockstep) = &mut self.lockstep {
            lockstep.model.payloads.give(payloads.clone());
        }
        self.rtl.payloads.give(payloads);
    }

    pub(crate) fn payloads(&self) -> &Payloads {
        &self.rtl.payloads
    }

    /// Closes the waveform, and says whether all of it was written.
    pub fn end_wave(&mut self) -> std::io::Result<()> {
        self.rtl.design.end_wave()
    }

    /// Flits checked so far: once for each link that is compared, and once at the receiver.
    pub fn flits_compared(&self) -> u64 {
        let on_links = self.lockstep.as_ref().map_or(0, Lockstep::link_flits_compared);
        on_links + self.scoreboard.flits_checked
    }

    fn settle(&mut self, cycle: u64) -> Result<(), Fault> {
        self.rtl.design.settle().map_err(|reason| {
            let cause = format!("the design stopped the simulation: {reason}");
            Fault::Violation(Violation { cycle, endpoint: None, cause })
        })
    }

    fn tick(&mut self, inputs: &Inputs) -> Result<(), Fault> {
        self.rtl.pins.raise(&mut self.rtl.design, inputs.ticks);
        self.settle(inputs.cycle)
    }

    /// One edge of each clock with its reset high, from random registers. The model starts after it.
    fn power_on(&mut self) -> Result<(), Fault> {
        let (all, buses) = self.all_idle();
        let inputs =
            Inputs { ticks: all, resets: all, buses: &buses, ..Inputs::plain(0, &[], &|_| false) };
        self.rtl.apply(&inputs);
        self.settle(0)?;
        self.scoreboard
            .observe(&self.rtl, &inputs, &mut self.unused_outputs)
            .map_err(Fault::Violation)?;
        self.tick(&inputs)
    }

    /// Every clock, and every bus with its wires low.
    fn all_idle(&self) -> (Domains, Vec<Wires>) {
        (
            DomainId::all(self.network.domains()).collect(),
            vec![Wires::IDLE; self.rtl.pins.buses.len()],
        )
    }
}

impl Engine for CheckedRtl<'_> {
    type Fault = Fault;

    fn step(&mut self, inputs: &Inputs, outputs: &mut Outputs) -> Result<(), Fault> {
        if !std::mem::replace(&mut self.is_powered, true) {
            self.power_on()?;
        }
        self.rtl.apply(inputs);
        self.settle(inputs.cycle)?;
        let mut observed = outputs;
        if let Some(lockstep) = &mut self.lockstep {
            if let Some(sampler) = &mut self.sampler
                && inputs.ticks.has(DomainId::NETWORK)
            {
                sampler.sample(&lockstep.model, inputs);
            }
            lockstep.step(&mut self.rtl, inputs, observed).map_err(Fault::Mismatch)?;
            observed = &mut self.unused_outputs;
        }
        self.scoreboard.observe(&self.rtl, inputs, observed).map_err(Fault::Violation)?;
        self.tick(inputs)
    }

    /// Goes on after a run has drained in `cycle`, for what its traffic cannot show: each sender
    /// tries a `tdest` that it cannot reach, a doubled flit or credit gets time to turn up, and
    /// every counter is read.
    fn finish(&mut self, cycle: u64) -> Result<(), Fault> {
        let (network, (ticks, buses)) = (self.network, self.all_idle());
        let misaddressed = network.open_streams().filter_map(|stream| {
            let (reach, (source, class)) = (network.accepted(stream), network.owner(stream));
            let unknown = (1 << network.dest_width()) - reach.endpoints().len();
            let destination = reach.outside(stream.index().checked_rem(unknown)?);
            Some(Beat { source, destination, class, ..Beat::default() })
        });
        let (mut offers, mut outputs) = (Vec::from_iter(misaddressed), Outputs::default());
        let counters = network.counter_pins().map_or(0, |[select, _]| 1 << select.width);
        let end = cycle + 2 * crossing_cycles(network) + counters;
        for cycle in cycle..end {
            self.step(
                &Inputs { ticks, buses: &buses, ..Inputs::plain(cycle, &offers, &|_| true) },
                &mut outputs,
            )?;
            let next = |(beat, &is_taken): (&Beat, &bool)| match is_taken {
                true => (!beat.last).then_some(Beat { index: 1, last: true, ..*beat }),
                false => Some(*beat),
            };
            offers = offers.iter().zip(&outputs.taken).filter_map(next).collect();
        }
        self.scoreboard.finish(end, &offers).map_err(Fault::Violation)
    }

    /// The model names each packet that is discarded. The pins alone cannot.
    fn give_up(&mut self) -> Vec<Beat> {
        if self.lockstep.is_some() { Vec::new() } else { self.scoreboard.at_risk() }
    }

    fn model(&self) -> Option<&Model<'_>> {
        self.lockstep.as_ref().map(|lockstep| &lockstep.model)
    }

    fn is_at_rest(&self) -> bool {
        false
    }
}
