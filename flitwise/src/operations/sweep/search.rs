//! Which loads to run. They follow from the results alone, so they are the same on any machine and
//! with either engine.

use flitwise_report::{Point, digits};

/// A design is past its saturation load once latency is this many times the idle one.
const KNEE: f64 = 3.0;
/// The search ends when the saturation load is known to within this part of it.
const PRECISION: f64 = 0.02;
/// The most times that the gap round it is cut into quarters.
pub const MOST_ROUNDS: usize = 6;

/// A load cut to three digits, so that it can be typed.
fn short(load: f64) -> f64 {
    digits::truncated(load, 3)
}

/// Even steps up to the channel-load bound, and the highest load that the senders can offer.
pub fn first_loads(bound: f64, highest: f64) -> Vec<f64> {
    let parts = [0.05].into_iter().chain((1..=10).map(|tenths| f64::from(tenths) / 10.0));
    parts.map(|part| part * bound.min(highest)).chain([highest]).map(short).collect()
}

/// Whether a load is as high as the senders can offer.
pub fn is_highest(load: f64, highest: f64) -> bool {
    load >= short(highest)
}

/// How many of some points, by rising load, come before the knee. Stalls and bursts add to the
/// `idle` latency of the routes, so the first point's counts if it is higher.
pub fn before_knee<'p>(
    points: impl Iterator<Item = &'p Point> + Clone,
    idle: Option<f64>,
) -> usize {
    let first = points.clone().next().and_then(|point| point.performance.mean_latency);
    let limit = KNEE * first.into_iter().chain(idle).reduce(f64::max).unwrap_or(f64::INFINITY);
    let keeps_up = |point: &&Point| {
        let figures = &point.performance;
        point.failure.is_none()
            && !figures.saturated
            && figures.mean_latency.is_none_or(|mean| mean < limit)
    };
    points.take_while(keeps_up).count()
}

/// The loads to run next, between the last that keeps up and the first that does not.
pub fn between(low: f64, high: f64) -> Vec<f64> {
    let quarters = (1..4).map(|part| short(low + (high - low) * f64::from(part) / 4.0));
    quarters.filter(|&load| load > low && high - low > PRECISION * high).collect()
}
