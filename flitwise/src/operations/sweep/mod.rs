//! Latency against load, for one design.

mod search;

use flitwise_cosim::{Check, Setup};
use flitwise_fpga::Measurement;
use flitwise_model::{Estimate, Frame, Statistics, Watch};
use flitwise_network::Network;
use flitwise_report::{
    Cost, Curve, Exhibit, Performance, Point, PointFailure, TrafficSettings, Verdict,
};
use rayon::prelude::*;

use super::{
    analyze::estimate,
    cosimulate::Rtl,
    simulate::{Observed, simulate_watched},
    trial::{Checked, Trial},
};
use crate::{Error, Workload};

/// A page first shows the point that is nearest to this part of the saturation load.
const SHOWN_LOAD: f64 = 0.7;

/// Runs random traffic through the model at some loads. Without any, it searches for the saturation load.
pub fn sweep(network: &Network, workload: &Workload, loads: &[f64]) -> Result<Curve, Error> {
    let (curve, _) =
        Design::new(network.name().into(), network.clone(), workload, loads)?.sweep(false)?;
    Ok(curve)
}

pub(crate) struct Design {
    pub name: String,
    pub network: Network,
    workload: Workload,
    loads: Vec<f64>,
    estimate: Estimate,
    highest_load: f64,
    /// Its Verilated build, and how it is checked, if that is the engine.
    pub rtl: Option<(Rtl, Check)>,
    pub measurement: Option<Measurement>,
}

/// What is kept of a design's runs for a page.
pub(crate) struct Kept {
    runs: Vec<Statistics>,
    shown: usize,
    flit_trace: Vec<Frame>,
}

impl Design {
    /// Checks all that is given.
    pub fn new(
        name: String,
        network: Network,
        workload: &Workload,
        loads: &[f64],
    ) -> Result<Self, Error> {
        for &load in loads {
            workload.at_load(load).check(&network)?;
        }
        let workload = workload.at_load(0.0);
        let estimate = estimate(&network, &workload)?;
        let highest_load =
            workload.traffic.random().map_or(0.0, |packets| packets.highest_load(&network));
        Ok(Design {
            name,
            network,
            workload,
            loads: loads.into(),
            estimate,
            highest_load,
            rtl: None,
            measurement: None,
        })
    }

    fn mhz(&self) -> Option<f64> {
        self.measurement.as_ref()?.fmax_mhz
    }

    fn nanoseconds(&self, cycles: f64) -> Option<f64> {
        Some(cycles * 1e3 / self.mhz()?)
    }

    fn run(&self, load: f64) -> Result<(Point, Statistics), Error> {
        let (network, workload) = (&self.network, self.workload.at_load(load));
        let (cycles, statistics, failure) = match &self.rtl {
            None => {
                let Observed { report, statistics, .. } =
                    simulate_watched(network, &workload, Watch::default())?;
                (
                    report.cycles,
                    statistics,
                    report.deadlock.map(|lockup| (Verdict::Deadlock, lockup.to_string())),
                )
            }
            Some((rtl, check)) => {
                let trial = Trial { code: &rtl.code, network, check: *check };
                let Checked { outcome, statistics, .. } =
                    trial.run(&workload, Setup::default(), Watch::default())?;
                let cause = outcome.failure().filter(|_| outcome.verdict != Verdict::NoTraffic);
                (outcome.cycles, statistics, cause.map(|cause| (outcome.verdict, cause)))
            }
        };
        let performance = Performance::new(&statistics);
        let mean_latency_ns = performance.mean_latency.and_then(|cycles| self.nanoseconds(cycles));
        let failure = failure.map(|(verdict, cause)| PointFailure { verdict, cause });
        Ok((Point { load, cycles, performance, mean_latency_ns, failure }, statistics))
    }

    /// Runs its loads, or searches for the saturation load if it has none.
    pub fn sweep(&self, is_for_page: bool) -> Result<(Curve, Option<Kept>), Error> {
        let (mut loads, rounds) = match self.loads[..] {
            [] => (
                search::first_loads(self.estimate.channel_load_bound, self.highest_load),
                search::MOST_ROUNDS,
            ),
            _ => (self.loads.clone(), 0),
        };
        let (mut runs, mut good) = (Vec::new(), 0);
        for _ in 0..=rounds {
            // The highest loads take longest, so they start first.
            loads.sort_by(|a, b| b.total_cmp(a));
            loads.dedup();
            let new = loads.par_iter().with_max_len(1).map(|&load| self.run(load));
            runs.extend(new.collect::<Result<Vec<_>, _>>()?);
            runs.sort_by(|a, b| a.0.load.total_cmp(&b.0.load));
            good =
                search::before_knee(runs.iter().map(|run| &run.0), self.estimate.zero_load_latency);
            let low = runs[..good].last().map_or(0.0, |run| run.0.load);
            let high = runs.get(good).filter(|run| run.0.failure.is_none());
            loads = high.map(|run| search::between(low, run.0.load)).unwrap_or_default();
        }
        let (points, runs): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
        // Loads that all stay below the knee do not show where it is.
        let is_last =
            |load: &f64| good < points.len() || search::is_highest(*load, self.highest_load);
        let curve =
            self.curve(points[..good].last().map(|point| point.load).filter(is_last), points);
        let kept = is_for_page.then(|| self.keep(&curve, runs)).transpose()?;
        Ok((curve, kept))
    }

    fn curve(&self, saturation_load: Option<f64>, points: Vec<Point>) -> Curve {
        let sound = || points.iter().filter(|point| point.failure.is_none());
        let peak_load = sound().map(|point| point.performance.accepted_load).fold(0.0, f64::max);
        let flat_out = sound().rfind(|point| search::is_highest(point.load, self.highest_load));
        let throughput = flat_out.map(|point| point.performance.accepted_load);
        let bits = self.network.endpoints() as f64 * f64::from(self.network.data_width());
        let mbit_per_load = self.mhz().map(|mhz| bits * mhz);
        let cost = |Measurement { family, area, .. }: &Measurement| Cost {
            family,
            luts: area.luts,
            flip_flops: area.flip_flops,
            block_rams: area.block_rams,
            fmax_mhz: self.mhz(),
            zero_load_latency_ns: self
                .estimate
                .zero_load_latency
                .and_then(|cycles| self.nanoseconds(cycles)),
            mbit_per_load,
            mbit_per_s_per_lut: mbit_per_load
                .map(|full| full * throughput.unwrap_or(peak_load) / area.luts as f64),
        };
        Curve {
            name: self.name.clone(),
            network: self.network.summary(),
            estimate: self.estimate.clone(),
            saturation_load,
            peak_load,
            throughput,
            cost: self.measurement.as_ref().map(cost),
            points,
            traffic: TrafficSettings { load: None, ..self.workload.settings(&self.network) },
            settings: self.network.settings().clone(),
        }
    }

    /// Chooses the point that a page shows first, and traces its flits.
    fn keep(&self, curve: &Curve, runs: Vec<Statistics>) -> Result<Kept, Error> {
        let aim = SHOWN_LOAD * curve.saturation_load.unwrap_or(curve.peak_load);
        let distance = |place: &usize| (curve.points[*place].load - aim).abs();
        let shown = (0..runs.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        let (workload, watch) = (
            self.workload.at_load(curve.points[shown].load),
            Watch { traces_flits: true, ..Watch::default() },
        );
        let flit_trace = simulate_watched(&self.network, &workload, watch)?.flit_trace;
        Ok(Kept { runs, shown, flit_trace })
    }
}

impl Kept {
    pub fn exhibit<'a>(&'a self, curve: &Curve, network: &'a Network) -> Exhibit<'a> {
        let titles = curve.points.iter().map(|point| format!("load {}", point.load));
        Exhibit {
            name: curve.name.clone(),
            network,
            traffic: curve.traffic.to_string(),
            runs: titles.zip(&self.runs).collect(),
            shown: self.shown,
            flit_trace: &self.flit_trace,
        }
    }
}
