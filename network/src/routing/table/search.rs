//! Looks for the schedule with the fewest classes in which every pair has a route of useful channels.
//! That is a hard problem, so several simple schedules are tried, and the best is then worked on. All
//! limits count steps, so every machine finds the same.

use super::{
    Schedule,
    demand::{Demand, Sets},
    fill, trees,
};
use crate::{ChannelId, RouterId, config::keys::MAX_VCS, random::Random, search::cycle};

/// The words of sets that one try at saving a class may visit, and its moves for each channel.
const WORK: usize = 400_000_000;
const MOVES: usize = 400;
/// The places of a schedule, times the endpoints, that comparing the loads of schedules may visit.
const BALANCING_WORK: usize = 40_000_000;
/// The words of sets above which a greedy class is too slow to try a second way.
const GREEDY_WORK: usize = 50_000_000;
/// A move is kept if it leaves things no worse than they were this many moves ago.
const MEMORY: usize = 20;

/// What a greedy schedule sorts the channels of a class by, before the routes that each would lose.
#[derive(Clone, Copy)]
enum Lead {
    Nothing,
    /// These two give dimension order where ports follow dimensions.
    LinkType,
    Port,
}

/// A schedule of up to [`MAX_VCS`] classes. With that many, some routes may still be missing.
pub fn fewest_classes(demand: &Demand) -> Schedule {
    let (topology, channels) = (demand.topology, demand.topology.channels.len());
    let has_link_types =
        topology.channels.iter().any(|channel| topology.link_type(channel.output) > 0);
    let is_sparse = channels * topology.directions() * demand.words() < GREEDY_WORK;
    let leads = [(Lead::LinkType, has_link_types), (Lead::Port, is_sparse), (Lead::Nothing, true)];
    let leads = leads.into_iter().filter_map(|(lead, is_tried)| is_tried.then_some(lead));
    let mut all =
        Vec::from_iter(leads.map(|lead| layered(demand, |settled| greedy(demand, settled, lead))));
    for class in trees::roots(topology, 8).filter_map(|root| trees::up_down(topology, root, None)) {
        all.push(layered(demand, |_| class.clone()));
    }
    loop {
        let shortest = all.iter().map(Vec::len).min().expect("there are some");
        let can_shrink =
            shortest > 2 * channels || shortest > channels && !has_forced_cycle(demand);
        let start = if can_shrink {
            let fewer = all.iter().map(|schedule| &schedule[..shortest - channels]);
            fewer.min_by_key(|schedule| demand.missing(&demand.settle(schedule)))
        } else {
            None
        };
        match start.and_then(|start| repair(demand, start.to_vec())) {
            Some(better) => all = vec![better],
            None => {
                all.retain(|schedule| schedule.len() == shortest);
                all.sort_by_cached_key(|schedule| demand.missing(&demand.settle(schedule)));
                all.truncate(
                    (BALANCING_WORK / (shortest * topology.attachments.len()).max(1)).max(1),
                );
                if all.len() > 1 && shortest < MAX_VCS as usize * channels {
                    all.sort_by_cached_key(|schedule| fill::by_router(demand, schedule).1);
                }
                return all.swap_remove(0);
            }
        }
    }
}

/// Whether the turns that some routes cannot avoid close a cycle, so that one class cannot do.
fn has_forced_cycle(demand: &Demand) -> bool {
    let topology = demand.topology;
    let all = ChannelId::all(topology.channels.len());
    let only_way = |channel: ChannelId| {
        let mut stops = demand.useful.of(channel.index()).to_vec();
        for other in topology
            .departures(topology.channel(channel).from)
            .iter()
            .filter(|&&feeder| feeder != channel)
        {
            for (word, other) in stops.iter_mut().zip(demand.useful.of(other.index())) {
                *word &= !other;
            }
        }
        stops
    };
    let only = Vec::from_iter(all.clone().map(only_way));
    let forced = |channel: ChannelId| {
        let (ends, only_its) = (topology.channel(channel), &only[channel.index()]);
        let is_forced = |next: &ChannelId| {
            let words =
                only_its.iter().zip(demand.needs.of(ends.from.index())).zip(&only[next.index()]);
            words.into_iter().any(|((word, needs), next)| word & needs & next != 0)
        };
        Vec::from_iter(
            topology.departures(ends.to).iter().copied().filter(is_forced).map(ChannelId::index),
        )
    };
    let successors = Vec::from_iter(all.map(forced));
    let (nodes, after) = (successors.len(), |node: usize| successors[node].iter().copied());
    cycle(0..nodes, after, &mut vec![false; nodes]).is_some()
}

/// Adds classes until no route is missing.
fn layered(demand: &Demand, next_class: impl Fn(&Sets) -> Schedule) -> Schedule {
    let (mut schedule, mut settled) = (Vec::new(), demand.settle(&[]));
    for _ in 0..MAX_VCS {
        let class = next_class(&settled);
        for &channel in &class {
            demand.place(channel, &mut settled);
        }
        schedule.extend(class);
        if demand.missing(&settled) == 0 {
            break;
        }
    }
    schedule
}

/// A class in which the next channel is always the one that loses least by not coming later.
fn greedy(demand: &Demand, settled: &Sets, lead: Lead) -> Schedule {
    let (topology, mut settled) = (demand.topology, settled.clone());
    let key = |channel: ChannelId, settled: &Sets| {
        let ends = topology.channel(channel);
        let [near, far] = [ends.from, ends.to].map(|router| settled.of(router.index()));
        let (mut wanted, mut lost) = (0, 0);
        for ((useful, near), far) in demand.useful.of(channel.index()).iter().zip(near).zip(far) {
            wanted += (useful & !near).count_ones();
            lost += (useful & !near & !far).count_ones();
        }
        let lead = match lead {
            Lead::Nothing => 0,
            Lead::LinkType => topology.link_type(ends.output),
            Lead::Port => ends.output.index(),
        };
        let kept = (1 << 16) - (lost << 16) / wanted.max(1);
        1 << 63
            | (lead as u64) << 52
            | u64::from(kept) << 32
            | u64::from(wanted) << 20
            | u64::from(!channel.0 % (1 << 20))
    };
    let mut waiting = Tournament(vec![0; 2 * topology.channels.len()]);
    for channel in ChannelId::all(topology.channels.len()) {
        waiting.set(channel, key(channel, &settled));
    }
    let mut class = Vec::new();
    while let Some(&best @ 1..) = waiting.0.get(1) {
        let channel = ChannelId(!best as u32 % (1 << 20));
        waiting.set(channel, 0);
        class.push(channel);
        let from = topology.channel(channel).from;
        let before = settled.of(from.index()).to_vec();
        demand.place(channel, &mut settled);
        if before != settled.of(from.index()) {
            for &other in topology.arrivals(from).iter().chain(topology.departures(from)) {
                if waiting.0[waiting.leaf(other)] != 0 {
                    waiting.set(other, key(other, &settled));
                }
            }
        }
    }
    class
}

/// A key for each channel, at the leaves of a tree in which each node has the larger of its children's.
struct Tournament(Vec<u64>);

impl Tournament {
    fn leaf(&self, channel: ChannelId) -> usize {
        self.0.len() / 2 + channel.index()
    }

    fn set(&mut self, channel: ChannelId, mut key: u64) {
        let mut node = self.leaf(channel);
        while node > 0 && std::mem::replace(&mut self.0[node], key) != key {
            (key, node) = (key.max(self.0[node ^ 1]), node / 2);
        }
    }
}

/// Moves channels within their classes until no route is missing, or the work is spent.
fn repair(demand: &Demand, schedule: Schedule) -> Option<Schedule> {
    let (topology, channels) = (demand.topology, demand.topology.channels.len());
    let moves = (WORK / ((schedule.len() + topology.routers()) * (demand.words() + 8)))
        .min(MOVES * channels);
    let judge = |schedule: &[ChannelId]| {
        let settled = demand.settle(schedule);
        (demand.missing(&settled), settled)
    };
    // Two channels that follow each other on a missing route, in a class that has them the wrong way round.
    let propose = |schedule: &[ChannelId], settled: &Sets, random: &mut Random| {
        let (from, stop) =
            demand.some_missing(settled, random.below(topology.routers() * demand.words() * 64));
        let path = some_route(demand, from, stop, random);
        let (turn, class) =
            (random.below(path.len() - 1), random.below(schedule.len() / channels) * channels);
        let place = |scheduled| {
            class
                + schedule[class..]
                    .iter()
                    .position(|other| *other == scheduled)
                    .expect("a class has all")
        };
        let (first, second) = (place(path[turn]), place(path[turn + 1]));
        (first < second)
            .then(|| if random.below(2) == 0 { (first, second) } else { (second, first) })
    };
    let (schedule, missing) = improve(schedule, moves, judge, propose);
    (missing == 0).then_some(schedule)
}

fn some_route(demand: &Demand, from: RouterId, stop: usize, random: &mut Random) -> Vec<ChannelId> {
    let (mut path, mut at) = (Vec::new(), from);
    while at != demand.router_of(stop) {
        let ways = demand.topology.departures(at).iter().copied();
        let channel = random
            .pick(&Vec::from_iter(ways.filter(|channel| demand.useful.has(channel.index(), stop))));
        path.push(channel);
        at = demand.topology.channel(channel).to;
    }
    path
}

/// Hill climbing with late acceptance. `judge` gives a schedule's cost, and what `propose` needs in order
/// to name a place and the one that its channel is to move to. Gives the best schedule, and its cost.
pub fn improve<T>(
    mut schedule: Schedule,
    moves: usize,
    judge: impl Fn(&[ChannelId]) -> (u64, T),
    propose: impl Fn(&[ChannelId], &T, &mut Random) -> Option<(usize, usize)>,
) -> (Schedule, u64) {
    let shift = |schedule: &mut [ChannelId], from: usize, to: usize| match from < to {
        true => schedule[from..=to].rotate_left(1),
        false => schedule[to..=from].rotate_right(1),
    };
    let ((mut cost, mut state), mut random) = (judge(&schedule), Random::new(0));
    let (mut best, mut earlier) = ((schedule.clone(), cost), [cost; MEMORY]);
    for step in 0..moves {
        if cost == 0 {
            break;
        }
        let Some((from, to)) = propose(&schedule, &state, &mut random) else { continue };
        shift(&mut schedule, from, to);
        let tried = judge(&schedule);
        if tried.0 <= cost.max(earlier[step % MEMORY]) {
            (cost, state) = tried;
        } else {
            shift(&mut schedule, to, from);
        }
        earlier[step % MEMORY] = cost;
        if cost < best.1 {
            best = (schedule.clone(), cost);
        }
    }
    best
}
