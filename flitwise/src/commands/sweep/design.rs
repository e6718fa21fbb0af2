//! One design of a sweep, from its config to its curve.

use std::path::PathBuf;

use flitwise_cosim::{Check, Compiled, Setup};
use flitwise_fpga::{Effort, Family, Measurement};
use flitwise_model::{Estimate, Frame, Model, Statistics};
use flitwise_network::Network;
use flitwise_report::{
    Cost, Curve, Exhibit, Performance, Point, PointFailure, TrafficSettings, Verdict,
};
use rayon::prelude::*;

use super::{Sweep, search, vary::Variant};
use crate::{
    Error,
    checked::{Checked, Trial},
    inputs::{OwnVerilog, Prepared, SIMULATE_TRAFFIC, TrafficArgs, check_load, estimate, noted},
};

/// A page first shows the point that is nearest to this part of the saturation load.
const SHOWN_LOAD: f64 = 0.7;

pub struct Design {
    name: String,
    pub network: Network,
    traffic: Prepared,
    estimate: Estimate,
    highest_load: f64,
    /// Its Verilated build, and how it is checked, if that is the engine.
    pub rtl: Option<(Compiled, Check)>,
    measurement: Option<Measurement>,
}

/// What is kept of a design's runs for a page.
pub struct Kept {
    runs: Vec<Statistics>,
    shown: usize,
    flit_trace: Vec<Frame>,
}

impl Design {
    /// Checks all that is given. The paths of the files that are read are added to `inputs`.
    pub fn new(sweep: &Sweep, variant: &Variant, inputs: &mut Vec<PathBuf>) -> Result<Self, Error> {
        let mut check = || {
            let config = sweep.verilog.settle(variant.config.read()?, sweep.family)?;
            let network = noted(Network::new, &config)?;
            inputs.extend(config.files);
            let flags = TrafficArgs::from_flags(&variant.flags).map_err(Error::Argument)?;
            let flags = TrafficArgs { load: Some(0.0), ..flags };
            let traffic = flags.prepare(&network, &SIMULATE_TRAFFIC, inputs)?;
            let packets = traffic.traffic.random().expect("a sweep takes no trace");
            sweep.loads.iter().try_for_each(|&load| check_load(load, packets, &network))?;
            let (estimate, highest_load) =
                (estimate(&network, &traffic.traffic)?, packets.highest_load(&network));
            let name = variant.name.clone();
            Ok(Design {
                name,
                network,
                traffic,
                estimate,
                highest_load,
                rtl: None,
                measurement: None,
            })
        };
        check().map_err(|error| Error::OfDesign(variant.name.clone(), Box::new(error)))
    }

    pub fn synthesize(
        &mut self,
        own: &OwnVerilog,
        family: &'static Family,
        effort: Effort,
    ) -> Result<(), Error> {
        let measured = flitwise_fpga::measure(
            &own.design(&self.network)?,
            self.network.name(),
            family,
            effort,
        );
        let named = |error: flitwise_fpga::Error| {
            Error::OfDesign(self.name.clone(), Box::new(error.into()))
        };
        self.measurement = Some(measured.map_err(named)?);
        Ok(())
    }

    fn mhz(&self) -> Option<f64> {
        self.measurement.as_ref()?.fmax_mhz
    }

    fn nanoseconds(&self, cycles: f64) -> Option<f64> {
        Some(cycles * 1e3 / self.mhz()?)
    }

    fn run(&self, load: f64) -> Result<(Point, Statistics), Error> {
        let (network, mut traffic) = (&self.network, self.traffic.at_load(load));
        let (cycles, statistics, failure) = match &self.rtl {
            None => {
                let (run, lockup) = traffic.run_model(&mut Model::new(network), network)?;
                (run.cycles, run.statistics, lockup.map(|own| (Verdict::Deadlock, own.to_string())))
            }
            Some((code, check)) => {
                let trial = Trial { code, network, check: *check };
                let Checked { outcome, statistics, .. } =
                    trial.run(&mut traffic, Setup::default())?;
                let cause = outcome.failure().filter(|_| outcome.verdict != Verdict::NoTraffic);
                (outcome.cycles, statistics, cause.map(|cause| (outcome.verdict, cause)))
            }
        };
        let performance = Performance::new(&statistics);
        let mean_latency_ns = performance.mean_latency.and_then(|cycles| self.nanoseconds(cycles));
        let failure = failure.map(|(verdict, cause)| PointFailure { verdict, cause });
        Ok((Point { load, cycles, performance, mean_latency_ns, failure }, statistics))
    }

    /// Runs `listed`, or searches for the saturation load if it is empty.
    pub fn sweep(&self, listed: &[f64], is_for_page: bool) -> Result<(Curve, Option<Kept>), Error> {
        let (mut loads, rounds) = match listed {
            [] => (
                search::first_loads(self.estimate.channel_load_bound, self.highest_load),
                search::MOST_ROUNDS,
            ),
            _ => (listed.to_vec(), 0),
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
            traffic: TrafficSettings { load: None, ..self.traffic.settings.clone() },
            settings: self.network.settings().clone(),
        }
    }

    /// Chooses the point that a page shows first, and traces its flits.
    fn keep(&self, curve: &Curve, runs: Vec<Statistics>) -> Result<Kept, Error> {
        let aim = SHOWN_LOAD * curve.saturation_load.unwrap_or(curve.peak_load);
        let distance = |place: &usize| (curve.points[*place].load - aim).abs();
        let shown = (0..runs.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        let mut traffic = self.traffic.at_load(curve.points[shown].load);
        traffic.traces_flits = true;
        let flit_trace = traffic.run(&mut Model::new(&self.network), &self.network)?.flit_trace;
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
