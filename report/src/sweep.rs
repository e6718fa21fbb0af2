//! The report of `sweep`.

use std::fmt::{Display, Formatter, Result};

use flitwise_model::Estimate;
use flitwise_network::config::Settings;
use serde::Serialize;

use crate::{Performance, Report, TrafficSettings, Verdict, text::row};

/// One run of a design.
#[derive(Clone, Debug, Serialize)]
pub struct Point {
    /// Offered flits for each endpoint and cycle.
    pub load: f64,
    /// Warm-up, injection and drain.
    pub cycles: u64,
    /// What it measured.
    #[serde(flatten)]
    pub performance: Performance,
    /// The mean latency at the design's clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_latency_ns: Option<f64>,
    /// How it failed, if it did.
    #[serde(flatten)]
    pub failure: Option<PointFailure>,
}

/// A run that did not end well.
#[derive(Clone, Debug, Serialize)]
pub struct PointFailure {
    /// In a word.
    pub verdict: Verdict,
    /// In full.
    pub cause: String,
}

/// A design's area and clock, and what they make of its figures. A family that is not placed has no clock.
#[derive(Clone, Debug, Serialize)]
pub struct Cost {
    /// The FPGA family.
    pub family: &'static str,
    /// Of the whole network, as `synth` counts them.
    pub luts: u64,
    /// Likewise.
    pub flip_flops: u64,
    /// Likewise.
    pub block_rams: u64,
    /// Its clock.
    pub fmax_mhz: Option<f64>,
    /// The zero-load latency at that clock.
    pub zero_load_latency_ns: Option<f64>,
    /// The bits of `tdata` that all endpoints move at a load of 1.
    #[serde(skip)]
    pub mbit_per_load: Option<f64>,
    /// Those that they take at the design's throughput, or failing that its peak, for each LUT.
    pub mbit_per_s_per_lut: Option<f64>,
}

/// Latency against load, for one design.
#[derive(Clone, Debug, Serialize)]
pub struct Curve {
    /// Its config and the values that were varied.
    pub name: String,
    /// The network in one line.
    pub network: String,
    /// What its routes give without a run.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The highest load that was run below the first that is saturated, or has three times the idle
    /// latency; none if the lowest already is.
    pub saturation_load: Option<f64>,
    /// The highest accepted load of any point.
    pub peak_load: f64,
    /// The accepted load when the senders offer all that they can, if that was run.
    pub throughput: Option<f64>,
    /// With `--family`.
    #[serde(flatten)]
    pub cost: Option<Cost>,
    /// By rising load.
    pub points: Vec<Point>,
    /// The traffic as resolved.
    pub traffic: TrafficSettings,
    /// The config as resolved.
    pub settings: Settings,
}

/// The curves of some designs.
#[derive(Clone, Debug, Serialize)]
pub struct Sweep {
    /// `model` or `rtl`.
    pub engine: &'static str,
    /// The files that `--blocks` put in place of ours, or beside them.
    pub replaced_blocks: Vec<String>,
    /// In the order of the configs, and then of the values.
    pub designs: Vec<Curve>,
}

impl Report for Sweep {
    fn failure(&self) -> Option<String> {
        self.designs.iter().find_map(|design| {
            let mut points = design.points.iter();
            let (load, failure) =
                points.find_map(|point| Some((point.load, point.failure.as_ref()?)))?;
            Some(format!("{} at load {load}: {}", design.name, failure.cause))
        })
    }
}

/// A cell of a table, with so many decimals.
fn cell(figure: Option<f64>, decimals: usize) -> String {
    figure.map_or("-".into(), |figure| format!("{figure:.decimals$}"))
}

fn whole(figure: Option<u64>) -> String {
    cell(figure.map(|figure| figure as f64), 0)
}

/// Rows under their heading, the first column to the left and the others to the right.
fn table(f: &mut Formatter, rows: &[Vec<String>]) -> Result {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows[0].len()).map(width));
    for row in rows {
        write!(f, "  {:<1$}", row[0], widths[0])?;
        for (cell, width) in row.iter().zip(&widths).skip(1) {
            write!(f, "  {cell:>width$}")?;
        }
        writeln!(f)?;
    }
    Ok(())
}

impl Point {
    /// Why it has no latency, or else its mean.
    pub(crate) fn outcome(&self) -> String {
        match &self.failure {
            Some(failure) => failure.verdict.to_string(),
            None if self.performance.saturated => "saturated".into(),
            None => cell(self.performance.mean_latency, 2),
        }
    }
}

impl Curve {
    fn table(&self) -> Vec<Vec<String>> {
        let heading = ["load", "accepted", "latency", "±", "median", "p99", "worst", "fairness"];
        let row = |point: &Point| {
            let figures = &point.performance;
            let head =
                [point.load.to_string(), cell(Some(figures.accepted_load), 4), point.outcome()];
            let spread =
                [figures.median_latency, figures.p99_latency, figures.max_latency].map(whole);
            [&head[..], &[cell(figures.margin(), 2)], &spread, &[cell(figures.fairness, 3)]]
                .concat()
        };
        [heading.map(String::from).into()].into_iter().chain(self.points.iter().map(row)).collect()
    }
}

impl Sweep {
    /// A row for each design, under a heading.
    pub(crate) fn comparison(&self) -> Vec<Vec<String>> {
        let has_costs = self.designs.iter().any(|design| design.cost.is_some());
        let plain = ["design", "idle latency", "saturation", "peak", "throughput", "bound"];
        let costs = ["LUTs", "flip-flops", "MHz", "idle ns", "Mbit/s per LUT"];
        let heading =
            if has_costs { [&plain[..], &costs].concat() } else { plain.into() }.into_iter();
        let row = |design: &Curve| {
            let Estimate { zero_load_latency, channel_load_bound, .. } = design.estimate;
            let loads = [
                design.saturation_load,
                Some(design.peak_load),
                design.throughput,
                Some(channel_load_bound),
            ];
            let costs = design.cost.iter().flat_map(|cost| {
                [
                    cost.luts.to_string(),
                    cost.flip_flops.to_string(),
                    cell(cost.fmax_mhz, 0),
                    cell(cost.zero_load_latency_ns, 1),
                    cell(cost.mbit_per_s_per_lut, 2),
                ]
            });
            let head = [design.name.clone(), cell(zero_load_latency, 2)];
            head.into_iter().chain(loads.map(|load| cell(load, 3))).chain(costs).collect()
        };
        [heading.map(String::from).collect()]
            .into_iter()
            .chain(self.designs.iter().map(row))
            .collect()
    }

    /// A row for each point, with its design's figures beside its own.
    pub fn write_csv(&self, file: impl std::io::Write) -> std::io::Result<()> {
        let mut writer = csv::Writer::from_writer(file);
        for design in &self.designs {
            for point in &design.points {
                writer.serialize(CsvRow::new(design, point))?;
            }
        }
        writer.flush()
    }
}

#[derive(Serialize)]
struct CsvRow {
    design: String,
    load: f64,
    accepted_load: f64,
    saturated: bool,
    mean_latency: Option<f64>,
    mean_latency_low: Option<f64>,
    mean_latency_high: Option<f64>,
    median_latency: Option<u64>,
    p99_latency: Option<u64>,
    max_latency: Option<u64>,
    fairness: Option<f64>,
    max_link_utilization: Option<f64>,
    failure: Option<String>,
    zero_load_latency: Option<f64>,
    saturation_load: Option<f64>,
    peak_load: f64,
    luts: Option<u64>,
    flip_flops: Option<u64>,
    fmax_mhz: Option<f64>,
    mean_latency_ns: Option<f64>,
    mbit_per_s_per_lut: Option<f64>,
}

impl CsvRow {
    fn new(design: &Curve, point: &Point) -> Self {
        let (figures, cost) = (&point.performance, design.cost.as_ref());
        // A spreadsheet would take such a name for a formula.
        let guard =
            if design.name.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
        CsvRow {
            design: format!("{guard}{}", design.name),
            load: point.load,
            accepted_load: figures.accepted_load,
            saturated: figures.saturated,
            mean_latency: figures.mean_latency,
            mean_latency_low: figures.mean_latency_interval.map(|ends| ends[0]),
            mean_latency_high: figures.mean_latency_interval.map(|ends| ends[1]),
            median_latency: figures.median_latency,
            p99_latency: figures.p99_latency,
            max_latency: figures.max_latency,
            fairness: figures.fairness,
            max_link_utilization: figures.max_link_utilization,
            failure: point.failure.as_ref().map(|failure| failure.verdict.to_string()),
            zero_load_latency: design.estimate.zero_load_latency,
            saturation_load: design.saturation_load,
            peak_load: design.peak_load,
            luts: cost.map(|cost| cost.luts),
            flip_flops: cost.map(|cost| cost.flip_flops),
            fmax_mhz: cost.and_then(|cost| cost.fmax_mhz),
            mean_latency_ns: point.mean_latency_ns,
            mbit_per_s_per_lut: cost.and_then(|cost| cost.mbit_per_s_per_lut),
        }
    }
}

impl Display for Sweep {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for design in &self.designs {
            writeln!(f, "{}: {}", design.name, design.network)?;
            row(f, "traffic", &design.traffic)?;
            table(f, &design.table())?;
            writeln!(f)?;
        }
        table(f, &self.comparison())?;
        crate::text::replaced(f, &self.replaced_blocks)?;
        self.failure().map_or(Ok(()), |failure| writeln!(f, "{failure}"))
    }
}
