//! Traffic through the model alone.

use flitwise_model::{Ending, Frame, Model, Run, Statistics, Watch, drive};
use flitwise_network::Network;
use flitwise_report::{Extras, Lockup, Measured, Simulation, Verdict};

use crate::{Error, Workload};

/// The report of a run, with what a page shows beside that.
pub(crate) struct Observed<R> {
    pub report: R,
    pub statistics: Statistics,
    pub flit_trace: Vec<Frame>,
}

/// Runs a workload through the model. A network that locks up is a result, and no error.
pub fn simulate(network: &Network, workload: &Workload) -> Result<Simulation, Error> {
    Ok(simulate_watched(network, workload, Watch::default())?.report)
}

pub(crate) fn simulate_watched(
    network: &Network,
    workload: &Workload,
    watch: Watch,
) -> Result<Observed<Simulation>, Error> {
    workload.check(network)?;
    let mut model = Model::new(network);
    let Run { ending, cycles, statistics, flit_trace } =
        drive(&mut model, network, &workload.traffic, watch);
    workload.check_trace()?;
    let deadlock = match ending {
        Ending::Stuck(stuck) => Some(Lockup::new(stuck, model.waiting_cycle())),
        Ending::Bus(violation) => return Err(Error::Model(violation.into())),
        Ending::Drained => None,
    };
    let report = Simulation {
        network: network.summary(),
        verdict: deadlock.is_some().then_some(Verdict::Deadlock),
        cycles,
        measured: Measured::new(&statistics, network),
        packets_sent: statistics.packets_sent,
        packets_delivered: statistics.packets_delivered,
        packets_discarded: statistics.packets_discarded,
        extras: Extras::new(&statistics, network, model.link_counts()),
        deadlock,
        traffic: workload.settings(network),
        settings: network.settings().clone(),
    };
    Ok(Observed { report, statistics, flit_trace })
}
