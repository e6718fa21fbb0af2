//! Charts as SVG.

use plotters::{
    coord::{Shift, types::RangedCoordf64},
    prelude::*,
    series::DashedLineSeries,
};

use crate::text::printable;

const WIDTH: u32 = 640;
const HEIGHT: u32 = 380;
const LEGEND_ROW: u32 = 20;
const FONT: (&str, u32) = ("sans-serif", 16);
const MOST_BARS: u64 = 60;
const COLOURS: [RGBColor; 8] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x33, 0x33, 0x33),
    RGBColor(0x8c, 0x56, 0x4b),
];

type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
type Area<'s> = DrawingArea<SVGBackend<'s>, Shift>;
type Plot<'a, 's> = ChartContext<'a, SVGBackend<'s>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// An axis: its title, and its two ends.
pub type Axis<'t> = (&'t str, f64, f64);

/// One curve.
pub struct Series {
    /// In the legend, unless it is empty.
    pub name: String,
    pub points: Vec<(f64, f64)>,
    /// Where a dashed upright line goes with it.
    pub mark: Option<f64>,
}

fn svg(height: u32, draw: impl FnOnce(&Area) -> Drawn) -> String {
    let mut text = String::new();
    {
        let area = SVGBackend::with_string(&mut text, (WIDTH, height)).into_drawing_area();
        let drawn = area.fill(&WHITE).and_then(|()| draw(&area)).and_then(|()| area.present());
        drawn.expect("text in memory takes any drawing");
    }
    text
}

fn axes<'a, 's>(area: &'a Area<'s>, x: Axis, y: Axis) -> Drawn<Plot<'a, 's>> {
    let span = |(_, low, high): Axis| low..if high > low { high } else { low + 1.0 };
    let mut plot = ChartBuilder::on(area)
        .margin(12)
        .margin_right(24)
        .x_label_area_size(44)
        .y_label_area_size(64)
        .build_cartesian_2d(span(x), span(y))?;
    let label = |value: &f64| ((value * 1e9).round() / 1e9).to_string();
    plot.configure_mesh()
        .x_labels(8)
        .y_labels(8)
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style(FONT)
        .x_label_formatter(&label)
        .y_label_formatter(&label)
        .x_desc(x.0)
        .y_desc(y.0)
        .draw()?;
    Ok(plot)
}

/// A curve up to where it first leaves the top of the chart.
fn below(top: f64, points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let inside = points.iter().take_while(|point| point.1 <= top).count();
    let exit = points[..inside].last().zip(points.get(inside));
    let exit = exit.map(|(a, b)| (a.0 + (b.0 - a.0) * (top - a.1) / (b.1 - a.1), top));
    points[..inside].iter().copied().chain(exit).collect()
}

/// Curves, with their legend below them.
pub fn curves(x: Axis, y: Axis, all: &[Series]) -> String {
    let named = all.iter().filter(|series| !series.name.is_empty()).count() as u32;
    svg(HEIGHT + named * LEGEND_ROW, |whole| {
        let (area, legend) = whole.split_vertically(HEIGHT - LEGEND_ROW / 4);
        let mut plot = axes(&area, x, y)?;
        for ((series, colour), row) in all.iter().zip(COLOURS.iter().cycle()).zip(0..) {
            plot.draw_series(LineSeries::new(below(y.2, &series.points), colour.stroke_width(2)))?;
            let shown = series.points.iter().filter(|point| point.1 <= y.2);
            plot.draw_series(shown.map(|&point| Circle::new(point, 3, colour.filled())))?;
            for at in series.mark.iter().copied() {
                plot.draw_series(DashedLineSeries::new(
                    [(at, y.1), (at, y.2)],
                    8,
                    8,
                    colour.into(),
                ))?;
            }
            if !series.name.is_empty() {
                let middle = row * LEGEND_ROW as i32 + 8;
                legend.draw(&PathElement::new(
                    [(24, middle), (52, middle)],
                    colour.stroke_width(3),
                ))?;
                legend.draw(&Text::new(printable(&series.name), (60, middle - 6), FONT))?;
            }
        }
        Ok(())
    })
}

/// How many packets had each latency, given those counts by rising latency.
pub fn histogram(counts: &[(u64, u64)]) -> String {
    let worst = counts.last().map_or(0, |last| last.0);
    let width = (worst + 1).div_ceil(MOST_BARS);
    let mut bars = vec![0; (worst / width + 1) as usize];
    for (latency, count) in counts {
        bars[(latency / width) as usize] += count;
    }
    let top = bars.iter().copied().max().unwrap_or(0) as f64 * 1.05;
    svg(HEIGHT, |area| {
        let x = ("latency, in cycles", 0.0, (bars.len() as u64 * width) as f64);
        let bar = |(place, &count): (u32, &u64)| {
            let [left, right] = [0.05, 0.95].map(|side| (f64::from(place) + side) * width as f64);
            Rectangle::new([(left, 0.0), (right, count as f64)], COLOURS[0].filled())
        };
        let filled = (0..).zip(&bars).filter(|(_, count)| **count > 0);
        axes(area, x, ("packets", 0.0, top))?.draw_series(filled.map(bar)).map(drop)
    })
}
