//! Traffic through checked RTL, to a verdict.

use flitwise_cosim::{Check, CheckedRtl, Compiled, Fault, Setup};
use flitwise_model::{
    Ending, Engine, Frame, Model, Run, Statistics, Watch, coverage::Point, drive,
};
use flitwise_network::Network;
use flitwise_report::{Extras, Lockup, Measured, Outcome, Verdict};

use crate::{Error, Workload};

/// A design, and what is compared.
#[derive(Clone, Copy)]
pub(crate) struct Trial<'a> {
    pub code: &'a Compiled,
    pub network: &'a Network,
    pub check: Check,
}

/// What a trial found.
pub(crate) struct Checked {
    pub outcome: Outcome,
    /// With coverage, the functional points.
    pub points: Vec<(Point, bool)>,
    pub statistics: Statistics,
    pub flit_trace: Vec<Frame>,
    /// Whether the waveform, if there is one, was written whole.
    pub wave: std::io::Result<()>,
}

impl Trial<'_> {
    /// Runs the traffic, and writes the files that `files` names.
    pub fn run(&self, workload: &Workload, files: Setup, watch: Watch) -> Result<Checked, Error> {
        workload.check(self.network)?;
        let setup = Setup { check: self.check, seed: workload.traffic.seed, ..files };
        let mut rtl = CheckedRtl::open(self.code, self.network, setup)?;
        if let Some(stimulus) = &workload.stimulus {
            rtl.carry(stimulus);
        }
        let Run { ending, cycles, statistics, flit_trace } =
            drive(&mut rtl, self.network, &workload.traffic, watch);
        workload.check_trace()?;
        let (fault, deadlock) = match ending {
            Ending::Drained => (None, None),
            Ending::Fault(fault) => (Some(fault), None),
            Ending::Bus(violation) => (Some(violation.into()), None),
            Ending::Stuck(stuck) => {
                let waiting = rtl.model().map(Model::waiting_cycle).unwrap_or_default();
                (None, Some(Lockup::new(stuck, waiting)))
            }
        };
        let outcome = Outcome {
            verdict: match fault {
                Some(Fault::Mismatch(_)) => Verdict::Mismatch,
                Some(Fault::Violation(_)) => Verdict::Violation,
                None if deadlock.is_some() => Verdict::Deadlock,
                None if statistics.packets_delivered + statistics.requests_answered == 0 => {
                    Verdict::NoTraffic
                }
                None => Verdict::Pass,
            },
            cycles,
            packets_sent: statistics.packets_sent,
            packets_delivered: statistics.packets_delivered,
            packets_discarded: statistics.packets_discarded,
            flits_compared: rtl.flits_compared(),
            measured: Measured::new(&statistics, self.network),
            extras: Extras::new(
                &statistics,
                self.network,
                rtl.model().map(Model::link_counts).unwrap_or_default(),
            ),
            fault,
            deadlock,
        };
        let points = rtl.sampler().into_iter().flat_map(|sampler| sampler.points()).collect();
        Ok(Checked { outcome, points, statistics, flit_trace, wave: rtl.end_wave() })
    }
}
