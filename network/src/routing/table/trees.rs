//! Orders of the channels in which routes can go up a tree to a root, or down one from it, or both.

use std::{cmp::Reverse, collections::VecDeque};

use super::Schedule;
use crate::{ChannelId, RouterId, random::Random, topology::Topology};

/// The channels that the search for two trees may visit from one root, and its moves for each router.
const WORK: usize = 10_000_000;
const MOVES: usize = 200;
const UNSEEN: usize = usize::MAX;

/// Up to `count` working routers, evenly spread from the first.
pub fn roots(topology: &Topology, count: usize) -> impl Iterator<Item = RouterId> {
    let all =
        RouterId::all(topology.routers()).filter(|&router| !topology.departures(router).is_empty());
    all.step_by(topology.routers().div_ceil(count))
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
        for &channel in topology
            .departures(at)
            .iter()
            .filter(|channel| barred.get(channel.index()) != Some(&true))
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
pub fn downward(topology: &Topology, root: RouterId, barred: &[bool]) -> Schedule {
    let tree = tree_from(topology, root, barred);
    let all = ChannelId::all(topology.channels.len());
    let mut class =
        Vec::from_iter(all.filter(|channel| barred.get(channel.index()) != Some(&true)));
    class.sort_by_key(|&channel| Reverse(tree[topology.channel(channel).from.index()].0));
    class
}

/// All channels, in an order that lets routes go up a tree to the root.
pub fn upward(topology: &Topology, root: RouterId) -> Schedule {
    let (distances, mut class) =
        (topology.distances_to(root), Vec::from_iter(ChannelId::all(topology.channels.len())));
    class.sort_by_key(|&channel| distances[topology.channel(channel).from.index()]);
    class
}

/// One class in which routes go up and then down. With one-way links, the tree up has to leave the
/// channels of some tree down, and there may be none that does. `tree_up` is one that is known to.
pub fn up_down(topology: &Topology, root: RouterId, tree_up: Option<&[bool]>) -> Option<Schedule> {
    let reached = |tree: &[(usize, _)]| tree.iter().filter(|(rank, _)| *rank != UNSEEN).count();
    let (mut is_up, mut down) =
        (vec![false; topology.channels.len()], tree_from(topology, root, &[]));
    let (mut ranks, mut queue, mut rank) =
        (vec![UNSEEN; topology.routers()], VecDeque::from([root]), 0);
    ranks[root.index()] = 0;
    while let Some(at) = queue.pop_front() {
        for &channel in topology.arrivals(at) {
            let from = topology.channel(channel).from;
            if ranks[from.index()] != UNSEEN || tree_up.is_some_and(|is_up| !is_up[channel.index()])
            {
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
        let is_down = down[ends.to.index()].1.is_some_and(|parent| parent.index() == number);
        is_up[number] |= ranks[ends.to.index()] < ranks[ends.from.index()] && !is_down;
    }
    let mut up =
        Vec::from_iter(ChannelId::all(is_up.len()).filter(|channel| is_up[channel.index()]));
    up.sort_by_key(|&channel| ranks[topology.channel(channel).from.index()]);
    (rank > 0).then(|| [downward(topology, root, &is_up), up].concat())
}

/// Where growing the tree up first leaves none down: for each channel, whether it is in a tree up that
/// does. Each router has one channel up, and these are changed at random while that loses no routers.
pub fn untangled(topology: &Topology, root: RouterId) -> Option<Vec<bool>> {
    let (mut random, mut is_up) =
        (Random::new(root.0.into()), vec![false; topology.channels.len()]);
    let movers =
        Vec::from_iter(roots(topology, topology.routers()).filter(|&router| router != root));
    let lost = |is_up: &[bool]| {
        let (down, mut below) = (tree_from(topology, root, is_up), vec![root]);
        for place in 0..topology.routers() {
            let arrivals = below.get(place).map_or(&[][..], |&router| topology.arrivals(router));
            below.extend(
                arrivals
                    .iter()
                    .filter(|channel| is_up[channel.index()])
                    .map(|&channel| topology.channel(channel).from),
            );
        }
        movers.len() + 1 - below.len()
            + movers.iter().filter(|router| down[router.index()].0 == UNSEEN).count()
    };
    // A router that is left with no channel down has one of those that took them change too.
    let change = |is_up: &mut [bool], mut mover: RouterId, random: &mut Random| {
        for _ in 0..movers.len() {
            let ways = topology.departures(mover);
            let others = Vec::from_iter(
                ways.iter().copied().filter(|channel| !is_up[channel.index()] || ways.len() == 1),
            );
            let way = random.pick(&others);
            for &channel in ways {
                is_up[channel.index()] = channel == way;
            }
            let (to, arrivals) =
                (topology.channel(way).to, topology.arrivals(topology.channel(way).to));
            let rivals = Vec::from_iter(arrivals.iter().copied().filter(|&channel| channel != way));
            if to == root
                || rivals.is_empty()
                || rivals.iter().any(|channel| !is_up[channel.index()])
            {
                return;
            }
            mover = topology.channel(random.pick(&rivals)).from;
        }
    };
    for &mover in &movers {
        change(&mut is_up, mover, &mut random);
    }
    let mut fewest = lost(&is_up);
    for _ in 0..(WORK / is_up.len()).min(MOVES * movers.len()) {
        let mut tried = is_up.clone();
        change(&mut tried, random.pick(&movers), &mut random);
        if fewest > 0 && (lost(&tried) <= fewest || random.below(64) == 0) {
            (fewest, is_up) = (lost(&tried), tried);
        }
    }
    (fewest == 0).then_some(is_up)
}
