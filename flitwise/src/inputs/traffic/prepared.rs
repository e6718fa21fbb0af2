//! Traffic that is ready to run.

use std::{convert::Infallible, path::Path, sync::Arc};

use flitwise_cosim::Stimulus;
use flitwise_host::{Progress, ReportFile};
use flitwise_model::{
    Ending, Engine, Frame, Model, Run, Statistics, Watch, drive,
    traffic::{Packets, Traffic},
};
use flitwise_network::Network;
use flitwise_report::{Exhibit, Lockup, TrafficSettings};

use super::spooled::{Log, SpooledTrace};
use crate::{Error, inputs::clocks};

pub(crate) struct Prepared {
    pub traffic: Traffic,
    /// The same with its payloads, where they are given.
    pub stimulus: Option<Stimulus>,
    /// Its packets, where they come from a file.
    pub(super) trace: Option<Arc<SpooledTrace>>,
    /// The place of its log, which has been tried.
    pub log: Option<ReportFile>,
    /// Why that log could not be written after all.
    pub log_error: Option<flitwise_host::Error>,
    pub traces_flits: bool,
    pub settings: TrafficSettings,
}

impl Prepared {
    pub(super) fn new(traffic: Traffic, settings: TrafficSettings) -> Self {
        Prepared {
            traffic,
            stimulus: None,
            trace: None,
            log: None,
            log_error: None,
            traces_flits: false,
            settings,
        }
    }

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
        let traffic = stimulus.traffic();
        Prepared { stimulus: Some(stimulus), ..Prepared::new(traffic, settings) }
    }

    /// The same random traffic at another load.
    pub fn at_load(&self, load: f64) -> Self {
        let mut traffic = self.traffic.clone();
        if let Packets::Random(packets) = &mut traffic.packets {
            packets.load = load;
        }
        Prepared::new(traffic, TrafficSettings { load: Some(load), ..self.settings.clone() })
    }

    /// Runs the traffic through an engine, and writes the log.
    pub fn run<E: Engine>(
        &mut self,
        engine: &mut E,
        network: &Network,
    ) -> Result<Run<E::Fault>, Error> {
        let (file, mut log) = (self.log.take(), Log::default());
        let progress = Progress::counted("simulating, cycle", self.traffic.injection_cycles());
        let mut note = |row| log.push(row);
        let watch = Watch {
            log: if file.is_some() { Some(&mut note) } else { None },
            progress: Some(&|cycles| progress.advance(cycles)),
            traces_flits: self.traces_flits,
        };
        let run = drive(engine, network, &self.traffic, watch);
        self.trace.iter().try_for_each(|trace| trace.check())?;
        self.log_error = file.and_then(|file| log.write(file, network).err());
        Ok(run)
    }

    /// The same through the model alone, with what is stuck if it locks up.
    pub fn run_model(
        &mut self,
        model: &mut Model,
        network: &Network,
    ) -> Result<(Run<Infallible>, Option<Lockup>), Error> {
        let run = self.run(model, network)?;
        let deadlock = match run.ending.clone() {
            Ending::Stuck(stuck) => Some(Lockup::new(stuck, model.waiting_cycle())),
            Ending::Bus(violation) => return Err(Error::Model(violation.into())),
            Ending::Drained => None,
        };
        Ok((run, deadlock))
    }

    /// What a page shows of its run on the network of `config`.
    pub fn exhibit<'a>(
        &self,
        config: &Path,
        network: &'a Network,
        statistics: &'a Statistics,
        flit_trace: &'a [Frame],
    ) -> Exhibit<'a> {
        let (name, traffic) = (config.display().to_string(), self.settings.to_string());
        Exhibit {
            name,
            network,
            traffic,
            runs: vec![(String::new(), statistics)],
            shown: 0,
            flit_trace,
        }
    }
}
