//! Schedules for when there are too few classes for shortest routes. Each holds a way up a tree to
//! a root and down another, so every pair has a route, and most have a shorter one than that.

use super::{
    Schedule,
    demand::Demand,
    search::improve,
    trees::{downward, roots, untangled, up_down, upward},
};
use crate::{ChannelId, random::Random};

/// The entries that choosing a root may visit, and improving its schedule; and the moves for each channel.
const WORK: usize = 2_000_000_000;
const MOVES: usize = 60;
const MOST_ROOTS: usize = 256;
const MOST_TANGLED_ROOTS: usize = 16;
/// Longer than any route, and small enough to add one to.
const NO_ROUTE: i16 = i16::MAX - 1;

/// A schedule of `classes` with short routes for all pairs, if one is found. `shortest` has more classes.
pub fn schedule(demand: &Demand, shortest: &[ChannelId], classes: u8) -> Option<Schedule> {
    let (topology, channels) = (demand.topology, demand.topology.channels.len());
    let passes = WORK / (usize::from(classes) * channels * (demand.stops + 64));
    let candidates = roots(topology, (passes / 2).clamp(2, MOST_ROOTS)).flat_map(|root| {
        let apart =
            (classes > 1).then(|| [downward(topology, root, &[]), upward(topology, root)].concat());
        [up_down(topology, root, None), apart].into_iter().flatten()
    });
    let filled = candidates
        .map(|safe| [&shortest[..usize::from(classes) * channels - safe.len()], &safe].concat());
    let weights = weights(demand);
    let total = |schedule: &[ChannelId]| total_length(demand, &weights, schedule);
    let best = filled
        .filter_map(|schedule| Some((total(&schedule)?, schedule)))
        .min_by_key(|(length, _)| *length)
        .map(|(_, schedule)| schedule);
    let untangle = |root| {
        up_down(topology, root, Some(&untangled(topology, root)?))
            .filter(|schedule| total(schedule).is_some())
    };
    let best = best.or_else(|| {
        roots(topology, MOST_TANGLED_ROOTS).filter(|_| classes == 1).find_map(untangle)
    })?;

    let judge = |schedule: &[ChannelId]| (total(schedule).unwrap_or(u64::MAX), ());
    // A channel moves past one that a route could take after it, or before it.
    let propose = |schedule: &[ChannelId], (): &(), random: &mut Random| {
        let from = random.below(schedule.len());
        let (ends, class) = (topology.channel(schedule[from]), from - from % channels);
        let others = [topology.departures(ends.to), topology.arrivals(ends.from)][random.below(2)];
        let other = others.get(random.below(others.len().max(1)))?;
        Some((from, class + schedule[class..].iter().position(|later| later == other)?))
    };
    Some(improve(best, passes.min(MOVES * channels), judge, propose).0)
}

/// For each router and stop, whether it needs a route.
fn weights(demand: &Demand) -> Vec<i16> {
    let pairs = (0..demand.topology.routers())
        .flat_map(|router| (0..demand.stops).map(move |stop| (router, stop)));
    pairs.map(|(router, stop)| demand.needs.has(router, stop).into()).collect()
}

/// The sum of the shortest routes that a schedule allows; none if it leaves a pair without.
fn total_length(demand: &Demand, weights: &[i16], schedule: &[ChannelId]) -> Option<u64> {
    let (stops, mut lengths) = (demand.stops, vec![NO_ROUTE; weights.len()]);
    for stop in 0..stops {
        lengths[demand.router_of(stop).index() * stops + stop] = 0;
    }
    for ends in schedule.iter().map(|&channel| demand.topology.channel(channel)) {
        let rows =
            [ends.from, ends.to].map(|router| router.index() * stops..(router.index() + 1) * stops);
        let [near, far] = lengths.get_disjoint_mut(rows).expect("no channel is a loop");
        for (near, far) in near.iter_mut().zip(far) {
            *near = (*near).min(far.wrapping_add(1));
        }
    }
    let needed = lengths.iter().zip(weights).map(|(length, weight)| length.wrapping_mul(*weight));
    (needed.clone().max() < Some(NO_ROUTE)).then(|| needed.map(|length| length as u64).sum())
}
