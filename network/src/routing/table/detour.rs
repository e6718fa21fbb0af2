//! Schedules for when there are too few classes for shortest routes. Each holds a way up a tree to
//! a root and down another, so every pair has a route, and most have a shorter one than that.

use std::{cmp::Reverse, collections::VecDeque};

use super::{Schedule, demand::Demand, search::improve};
use crate::{ChannelId, RouterId, random::Random, topology::Topology};

/// The entries that choosing a root may visit, and improving its schedule; and the moves for each channel.
const WORK: usize = 2_000_000_000;
const MOVES: usize = 60;
const MOST_ROOTS: usize = 256;
/// Longer than any route, and small enough to add one to.
const NO_ROUTE: i16 = i16::MAX - 1;
const UNSEEN: usize = usize::MAX;

/// Up to `count` working routers, evenly spread from the first.
pub fn roots(demand: &Demand, count: usize) -> impl Iterator<Item = RouterId> {
    let topology = demand.topology;
    let all = RouterId::all(topology.routers()).filter(|&own| !topology.departures(own).is_empty());
    all.step_by(topology.routers().div_ceil(count))
}

/// A schedule of `classes` with short routes for all pairs, if one is found. `shortest` has more classes.
pub fn schedule(demand: &Demand, shortest: &[ChannelId], classes: u8) -> Option<Schedule> {
    let (topology, channels) = (demand.topology, demand.topology.channels.len());
    let passes = WORK / (usize::from(classes) * channels * (demand.stops + 64));
    let candidates = roots(demand, (passes / 2).clamp(2, MOST_ROOTS)).flat_map(|root| {
        let apart =
            (classes > 1).then(|| [downward(topology, root, &[]), upward(topology, root)].concat());
        [up_down(topology, root), apart].into_iter().flatten()
    });
    let filled = candidates
        .map(|safe| [&shortest[..usize::from(classes) * channels - safe.len()], &safe].concat());
    let weights = weights(demand);
    let total = |schedule: &[ChannelId]| total_length(demand, &weights, schedule);
    let (_, best) = filled.filter_map(|own| Some((total(&own)?, own))).min_by_key(|own| own.0)?;

    let judge = |schedule: &[ChannelId]| (total(schedule).unwrap_or(u64::MAX), ());
    // A channel moves past one that a route could take after it, or before it.
    let propose = |schedule: &[ChannelId], (): &(), random: &mut Random| {
        let from = random.below(schedule.len());
        let (ends, class) = (topology.channel(schedule[from]), from - from % channels);
        let others = [topology.departures(ends.to), topology.arrivals(ends.from)][random.below(2)];
        let other = others.get(random.below(others.len().max(1)))?;
        Some((from, class + schedule[class..].iter().position(|own| own == other)?))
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
    (0..stops).for_each(|stop| lengths[demand.router_of(stop).index() * stops + stop] = 0);
    for ends in schedule.iter().map(|&own| demand.topology.channel(own)) {
        let rows = [ends.from, ends.to].map(|own| own.index() * stops..(own.index() + 1) * stops);
        let [near, far] = lengths.get_disjoint_mut(rows).expect("no channel is a loop");
        near.iter_mut().zip(far).for_each(|(near, far)| *near = (*near).min(far.wrapping_add(1)));
    }
    let needed = lengths.iter().zip(weights).map(|(length, weight)| length.wrapping_mul(*weight));
    (needed.clone().max() < Some(NO_ROUTE)).then(|| needed.map(|own| own as u64).sum())
}

/// A tree that is grown breadth first from a root, along the channels that are not `barred`: for each
/// router, its rank in that order and the channel that reaches it.
fn tree_from(
    topology: &Topology,
    root: RouterId,
    barred: &[bool],
) -> Vec<(usize, Option<ChannelId>)> {
    let (mut tree, mut queue, mut rank) =
        (vec![(UNSEEN, None); topology.routers()], VecDeque::from([root]), 0);
    tree[root.index()].0 = 0;
    while let Some(at) = queue.pop_front() {
        for &channel in
            topology.departures(at).iter().filter(|own| barred.get(own.index()) != Some(&true))
        {
            let to = topology.channel(channel).to;
            if tree[to.index()].0 == UNSEEN {
                rank += 1;
                tree[to.index()] = (rank, Some(channel));
                queue.push_back(to);
            }
        }
    }
    tree
}

/// The channels that are not `barred`, in an order that lets routes go down a tree from the root.
fn downward(topology: &Topology, root: RouterId, barred: &[bool]) -> Schedule {
    let tree = tree_from(topology, root, barred);
    let all = ChannelId::all(topology.channels.len());
    let mut class = Vec::from_iter(all.filter(|own| barred.get(own.index()) != Some(&true)));
    class.sort_by_key(|&own| Reverse(tree[topology.channel(own).from.index()].0));
    class
}

/// All channels, in an order that lets routes go up a tree to the root.
fn upward(topology: &Topology, root: RouterId) -> Schedule {
    let (distances, mut class) =
        (topology.distances_to(root), Vec::from_iter(ChannelId::all(topology.channels.len())));
    class.sort_by_key(|&own| distances[topology.channel(own).from.index()]);
    class
}

/// One class in which routes go up and then down. With one-way links, the tree up has to leave the
/// channels of some tree down, and there may be none that does.
pub fn up_down(topology: &Topology, root: RouterId) -> Option<Schedule> {
    let reached = |tree: &[(usize, _)]| tree.iter().filter(|own| own.0 != UNSEEN).count();
    let (mut is_up, mut down) =
        (vec![false; topology.channels.len()], tree_from(topology, root, &[]));
    let (mut ranks, mut queue, mut rank) =
        (vec![UNSEEN; topology.routers()], VecDeque::from([root]), 0);
    ranks[root.index()] = 0;
    while let Some(at) = queue.pop_front() {
        for &channel in topology.arrivals(at) {
            let from = topology.channel(channel).from;
            if ranks[from.index()] != UNSEEN {
                continue;
            }
            is_up[channel.index()] = true;
            if down[at.index()].1 == Some(channel) {
                let other = tree_from(topology, root, &is_up);
                if reached(&other) < reached(&down) {
                    is_up[channel.index()] = false;
                    continue;
                }
                down = other;
            }
            rank += 1;
            ranks[from.index()] = rank;
            queue.push_back(from);
        }
    }
    for (number, ends) in topology.channels.iter().enumerate() {
        let is_down = down[ends.to.index()].1.is_some_and(|own| own.index() == number);
        is_up[number] |= ranks[ends.to.index()] < ranks[ends.from.index()] && !is_down;
    }
    let mut up = Vec::from_iter(ChannelId::all(is_up.len()).filter(|own| is_up[own.index()]));
    up.sort_by_key(|&own| ranks[topology.channel(own).from.index()]);
    (rank > 0).then(|| [downward(topology, root, &is_up), up].concat())
}
