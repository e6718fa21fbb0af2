//! A traffic study as pictures: the SVG of a sweep, and the page of `--report`.

mod chart;
mod scene;

use askama::Template;
use flitwise_model::{Frame, Statistics};
use flitwise_network::Network;

use self::chart::Series;
use crate::{Curve, Performance, Point, Sweep};

const OFFERED: &str = "offered load, in flits an endpoint a cycle";
const MEAN_LATENCY: &str = "mean latency, in cycles";
/// A chart of latency reaches this many times the slowest design's lowest.
const LATENCY_SPAN: f64 = 5.0;

/// What a page shows of one design.
pub struct Exhibit<'a> {
    /// Its title.
    pub name: String,
    /// The network.
    pub network: &'a Network,
    /// Its traffic, in a line.
    pub traffic: String,
    /// Its runs, each with a title.
    pub runs: Vec<(String, &'a Statistics)>,
    /// The one that is shown first, and whose flits are traced.
    pub shown: usize,
    /// Some of its cycles.
    pub flit_trace: &'a [Frame],
}

#[derive(Template)]
#[template(path = "study.html")]
struct Page<'a> {
    title: &'a str,
    failure: Option<String>,
    /// A heading, and a row for each design.
    comparison: Vec<Vec<String>>,
    /// Each with its caption.
    charts: Vec<(&'a str, String)>,
    exhibits: &'a [Exhibit<'a>],
}

impl Page<'_> {
    const SCRIPT: &'static str = include_str!("../../templates/study.js");

    fn figures(run: &Statistics) -> Vec<(&'static str, String)> {
        Performance::new(run).rows()
    }

    fn histogram(run: &Statistics) -> Option<String> {
        run.latencies().map(|all| chart::histogram(&Vec::from_iter(all.counts())))
    }

    /// As JSON that cannot end the element that it stands in.
    fn scene(exhibit: &Exhibit) -> String {
        scene::describe(exhibit).to_string().replace('<', "\\u003c")
    }
}

fn highest(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.fold(0.0, f64::max)
}

impl Exhibit<'_> {
    /// The page of a single run. Its curve is of latency against time.
    pub fn page(self, failure: Option<String>) -> String {
        let over_time = self.runs[self.shown].1.latencies().map(|all| {
            let points = Vec::from_iter(all.over_time());
            let x =
                ("cycle of creation", 0.0, highest(points.iter().map(|(cycle, _)| *cycle)) * 1.03);
            let y = (MEAN_LATENCY, 0.0, highest(points.iter().map(|(_, latency)| *latency)) * 1.2);
            let series = Series { name: String::new(), points, mark: None };
            (
                "Latency through the run. A rise means too short a warm-up.",
                chart::curves(x, y, &[series]),
            )
        });
        let (title, charts) = (&self.name.clone(), Vec::from_iter(over_time));
        Page { title, failure, comparison: Vec::new(), charts, exhibits: &[self] }.to_string()
    }
}

impl Sweep {
    /// Each design's curve, of the points that `place` has a place for.
    fn series(
        &self,
        place: impl Fn(&Curve, &Point) -> Option<(f64, f64)>,
        mark: impl Fn(&Curve) -> Option<f64>,
    ) -> Vec<Series> {
        let series = |design: &Curve| {
            let points = design.points.iter().filter_map(|point| place(design, point)).collect();
            Series { name: design.name.clone(), points, mark: mark(design) }
        };
        self.designs.iter().map(series).collect()
    }

    /// Latency against load, up to where each design saturates.
    pub fn svg(&self) -> String {
        let place = |_: &Curve, point: &Point| Some((point.load, point.performance.mean_latency?));
        latency_chart((OFFERED, MEAN_LATENCY), &self.series(place, |design| design.saturation_load))
    }

    /// The page, given what it shows of each design.
    pub fn page(&self, exhibits: &[Exhibit]) -> String {
        let place = |_: &Curve, point: &Point| Some((point.load, point.performance.accepted_load));
        let accepted = self.series(place, |_| None);
        let all = || accepted.iter().flat_map(|series| &series.points);
        let x = (OFFERED, 0.0, highest(all().map(|(load, _)| *load)));
        let y = ("accepted load", 0.0, highest(all().map(|(_, accepted)| *accepted)) * 1.1);
        let mut charts = vec![
            ("Latency against load. A dashed line is a design's saturation load.", self.svg()),
            ("What the network carries of what is offered.", chart::curves(x, y, &accepted)),
        ];
        let in_time = |design: &Curve, point: &Point| {
            Some((point.load * design.cost.as_ref()?.mbit_per_load? / 1e3, point.mean_latency_ns?))
        };
        let clocked = self.series(in_time, |_| None);
        if clocked.iter().any(|series| !series.points.is_empty()) {
            let titles = ("offered Gbit/s, all endpoints together", "mean latency, in ns");
            charts.push(("The same at each design's own clock.", latency_chart(titles, &clocked)));
        }
        let (failure, comparison) = (crate::Report::failure(self), self.comparison());
        Page { title: "Latency against load", failure, comparison, charts, exhibits }.to_string()
    }
}

fn latency_chart((x, y): (&str, &str), all: &[Series]) -> String {
    let points = || all.iter().flat_map(|series| &series.points);
    let idle = highest(all.iter().filter_map(|series| Some(series.points.first()?.1)));
    let top = (idle * LATENCY_SPAN).min(highest(points().map(|(_, y)| *y)) * 1.2);
    chart::curves((x, 0.0, highest(points().map(|(x, _)| *x)) * 1.08), (y, 0.0, top), all)
}
