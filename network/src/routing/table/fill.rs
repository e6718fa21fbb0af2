//! From a schedule to tables. Where it leaves a choice of routes, each endpoint takes those to it on
//! which the others have left the least load.

use std::cmp::Reverse;

use super::{Rows, demand::Demand};
use crate::{ChannelId, RouterId};

/// The places of a schedule, times the endpoints, up to which all routes are chosen again, and how often at most.
const WORK: usize = 20_000_000;
const MOST_ROUNDS: usize = 6;
const NOWHERE: u32 = u32::MAX;

/// The best route from a router, among those that the schedule has allowed so far.
#[derive(Clone, Copy)]
struct Best {
    length: u32,
    price: u128,
    /// The place of its first channel.
    place: u32,
}

struct Filler<'a> {
    demand: &'a Demand<'a>,
    schedule: &'a [ChannelId],
    classes: u8,
    /// The pairs of endpoints on each channel, and what each endpoint has added to that.
    loads: Vec<u64>,
    added: Vec<Vec<(ChannelId, u32)>>,
    /// For the endpoint at hand: each router's best route, and for each place, the next of the best route from it.
    best: Vec<Best>,
    next: Vec<u32>,
}

impl<'a> Filler<'a> {
    fn new(demand: &'a Demand, schedule: &'a [ChannelId]) -> Self {
        Filler {
            demand,
            schedule,
            classes: demand.classes(schedule),
            loads: vec![0; demand.topology.channels.len()],
            added: vec![Vec::new(); demand.topology.attachments.len()],
            best: Vec::new(),
            next: vec![NOWHERE; schedule.len()],
        }
    }

    /// Each endpoint with its stop, as often as its routes are to be chosen.
    fn turns(&self) -> impl Iterator<Item = (usize, usize)> + use<'a> {
        let demand = self.demand;
        let rounds = (WORK / (self.schedule.len() * self.added.len()).max(1)).clamp(1, MOST_ROUNDS);
        (0..rounds).flat_map(move |_| demand.receivers())
    }

    fn entry(&self, place: u32) -> u16 {
        let (topology, place) = (self.demand.topology, place as usize);
        let port = u16::from(topology.channel(self.schedule[place]).output.0);
        port * u16::from(self.classes) + (place / topology.channels.len()) as u16
    }

    /// Takes the routes to an endpoint away, and finds the best ones now.
    fn search(&mut self, (to, stop): (usize, usize), is_allowed: impl Fn(ChannelId) -> bool) {
        for (channel, pairs) in self.added[to].drain(..) {
            self.loads[channel.index()] -= u64::from(pairs);
        }
        let (topology, none) =
            (self.demand.topology, Best { length: u32::MAX, price: 0, place: NOWHERE });
        self.best.clear();
        self.best.resize(topology.routers(), none);
        self.best[self.demand.router_of(stop).index()].length = 0;
        for (place, &channel) in
            (0..).zip(self.schedule).filter(|&(_, channel)| is_allowed(*channel))
        {
            let ends = topology.channel(channel);
            let (far, near) = (self.best[ends.to.index()], &mut self.best[ends.from.index()]);
            if far.length < near.length {
                let (length, price) =
                    (far.length + 1, far.price + u128::from(self.loads[channel.index()].pow(2)));
                if (length, price) < (near.length, near.price) {
                    *near = Best { length, price, place };
                    self.next[place as usize] = far.place;
                }
            }
        }
    }

    fn add(&mut self, to: usize, channel: ChannelId, pairs: u32) {
        self.loads[channel.index()] += u64::from(pairs);
        self.added[to].push((channel, pairs));
    }
}

/// One table for all of a router's inputs, with routes of useful channels; and the highest load on a channel.
pub fn by_router(demand: &Demand, schedule: &[ChannelId]) -> (Rows, u64) {
    let (topology, mut filler) = (demand.topology, Filler::new(demand, schedule));
    let arrived = demand.arrived(filler.classes);
    let mut rows = vec![arrived.clone(); topology.routers()];
    let mut order = Vec::from_iter(RouterId::all(topology.routers()));
    for (to, stop) in filler.turns() {
        filler.search((to, stop), |channel| demand.useful.has(channel.index(), stop));
        // For each router, its route and the pairs that take it. Of the routes that those upstream
        // have counted on, the earliest suits them all.
        let mut routes = vec![(NOWHERE, 0); topology.routers()];
        for sender in demand.senders(stop) {
            routes[sender.index()] =
                (filler.best[sender.index()].place, demand.senders_at[sender.index()]);
        }
        order.sort_unstable_by_key(|&router| (Reverse(filler.best[router.index()].length), router));
        for at in &order {
            let (place, pairs) = routes[at.index()];
            rows[at.index()][to] = arrived[to];
            if let Some(&channel) = schedule.get(place as usize) {
                rows[at.index()][to] = filler.entry(place);
                filler.add(to, channel, pairs);
                let far = &mut routes[topology.channel(channel).to.index()];
                *far = (far.0.min(filler.next[place as usize]), far.1 + pairs);
            }
        }
    }
    (rows, filler.loads.into_iter().max().unwrap_or(0))
}

/// A table for each direction and one for the endpoints, with the shortest routes that the schedule allows.
pub fn by_input(demand: &Demand, schedule: &[ChannelId]) -> Vec<Rows> {
    let (topology, mut filler) = (demand.topology, Filler::new(demand, schedule));
    let arrived = demand.arrived(filler.classes);
    let mut tables = vec![vec![Box::default(); topology.routers()]; topology.directions()];
    for ends in &topology.channels {
        tables[ends.input.index()][ends.to.index()] = arrived.clone();
    }
    let mut from_endpoints = vec![arrived.clone(); topology.routers()];
    let mut flows = vec![0; schedule.len()];
    for (to, stop) in filler.turns() {
        filler.search((to, stop), |_| true);
        for from in demand.senders(stop).filter(|&sender| sender != demand.router_of(stop)) {
            let place = filler.best[from.index()].place;
            from_endpoints[from.index()][to] = filler.entry(place);
            flows[place as usize] += demand.senders_at[from.index()];
        }
        // A channel that is taken in two classes goes on as the lower does, which suits both.
        for (place, &channel) in schedule.iter().enumerate().rev() {
            let (pairs, next) = (std::mem::take(&mut flows[place]), filler.next[place]);
            if pairs > 0 {
                filler.add(to, channel, pairs);
                if next != NOWHERE {
                    let ends = topology.channel(channel);
                    tables[ends.input.index()][ends.to.index()][to] = filler.entry(next);
                    flows[next as usize] += pairs;
                }
            }
        }
    }
    tables.push(from_endpoints);
    tables
}

/// One table of useful channels in one class, with no care for deadlock.
pub fn unguarded(demand: &Demand) -> Rows {
    let topology = demand.topology;
    let row = |router| {
        let mut row = demand.arrived(1);
        for (to, stop) in demand.receivers() {
            let channel = topology
                .departures(router)
                .iter()
                .find(|channel| demand.useful.has(channel.index(), stop));
            row[to] = channel.map_or(row[to], |&channel| topology.channel(channel).output.0.into());
        }
        row
    };
    RouterId::all(topology.routers()).map(row).collect()
}
