//! Which router must reach which, and by which channels. Sets of destinations are words of bits, so
//! one pass over a schedule serves them all.

use std::collections::HashMap;

use crate::{
    ChannelId, Config, ConfigError, EndpointId, RouterId, config::keys, search::UNREACHABLE,
    talks::Talks, topology::Topology,
};

/// A set of stops for each router, or for each channel.
#[derive(Clone)]
pub struct Sets {
    words: usize,
    bits: Vec<u64>,
}

impl Sets {
    pub fn new(sets: usize, stops: usize) -> Self {
        let words = stops.div_ceil(64);
        Sets { words, bits: vec![0; sets * words] }
    }

    #[inline]
    pub fn of(&self, set: usize) -> &[u64] {
        &self.bits[set * self.words..][..self.words]
    }

    #[inline]
    pub fn has(&self, set: usize, stop: usize) -> bool {
        self.bits[set * self.words + stop / 64] >> (stop % 64) & 1 != 0
    }

    #[inline]
    pub fn add(&mut self, set: usize, stop: usize) {
        self.bits[set * self.words + stop / 64] |= 1 << (stop % 64);
    }

    /// Adds to a set what both another and `mask` have.
    #[inline]
    fn take(&mut self, set: usize, other: usize, mask: &[u64]) {
        let ranges = [set, other].map(|place| place * self.words..(place + 1) * self.words);
        let [words, other] = self.bits.get_disjoint_mut(ranges).expect("no channel is a loop");
        for ((word, other), mask) in words.iter_mut().zip(other).zip(mask) {
            *word |= *other & mask;
        }
    }
}

/// The routers from the first that packets leave by to the last are *stops*, and numbered from 0.
pub struct Demand<'a> {
    pub topology: &'a Topology,
    first_stop: usize,
    pub stops: usize,
    /// For each router, the stops that its endpoints send to.
    pub needs: Sets,
    /// For each channel, the stops that a route may take it to.
    pub useful: Sets,
    /// The endpoints that send at each router.
    pub senders_at: Vec<u32>,
}

impl<'a> Demand<'a> {
    pub fn new(topology: &'a Topology, talks: &Talks) -> Self {
        let routes = topology
            .attachments
            .iter()
            .filter(|at| at.can_receive)
            .map(|at| at.exit.router.index());
        let first_stop = routes.clone().min().unwrap_or(0);
        let stops = routes.max().unwrap_or(0) + 1 - first_stop;
        let (mut needs, mut of_reach) = (Sets::new(topology.routers(), stops), HashMap::new());
        for group in talks.senders(topology) {
            let stops_of_reach: &Sets = of_reach.entry(group.number).or_insert_with(|| {
                let mut reached = Sets::new(1, stops);
                let stop = |to: &EndpointId| {
                    topology.attachments[to.index()].exit.router.index() - first_stop
                };
                for to in group.reach.endpoints() {
                    reached.add(0, stop(to));
                }
                reached
            });
            let start = group.router.index() * needs.words;
            for (all, more) in needs.bits[start..].iter_mut().zip(&stops_of_reach.bits) {
                *all |= more;
            }
        }
        let useful = Sets::new(topology.channels.len(), stops);
        let [senders_at, _] = topology.populations();
        Demand { topology, first_stop, stops, needs, useful, senders_at }
    }

    pub fn router_of(&self, stop: usize) -> RouterId {
        RouterId((self.first_stop + stop) as u16)
    }

    /// Each endpoint that can receive, with its stop.
    pub fn receivers(&self) -> impl Iterator<Item = (usize, usize)> {
        let all = self.topology.attachments.iter().enumerate().filter(|(_, at)| at.can_receive);
        all.map(|(endpoint, at)| (endpoint, at.exit.router.index() - self.first_stop))
    }

    /// The routers that send to a stop.
    pub fn senders(&self, stop: usize) -> impl Iterator<Item = RouterId> {
        RouterId::all(self.topology.routers())
            .filter(move |router| self.needs.has(router.index(), stop))
    }

    /// Makes the channels of shortest paths the useful ones, and refuses a pair that has no path.
    pub fn find_shortest_paths(
        &mut self,
        talks: &Talks,
        config: &Config,
    ) -> Result<(), ConfigError> {
        for stop in 0..self.stops {
            if self.senders(stop).next().is_none() {
                continue;
            }
            let distances = self.topology.distances_to(self.router_of(stop));
            if let Some(from) =
                self.senders(stop).find(|router| distances[router.index()] == UNREACHABLE)
            {
                return Err(self.no_path([from, self.router_of(stop)], talks, config));
            }
            for (number, channel) in self.topology.channels.iter().enumerate() {
                if distances[channel.to.index()].checked_add(1)
                    == Some(distances[channel.from.index()])
                {
                    self.useful.add(number, stop);
                }
            }
        }
        Ok(())
    }

    fn no_path(&self, [from, to]: [RouterId; 2], talks: &Talks, config: &Config) -> ConfigError {
        let topology = self.topology;
        let pairs = topology
            .endpoints_at(from)
            .iter()
            .flat_map(|&a| topology.endpoints_at(to).iter().map(move |&b| (a, b)));
        let talk = |&(a, b): &(EndpointId, EndpointId)| {
            crate::TrafficClass::all(topology.classes.into())
                .any(|class| talks.reach(topology.stream(a, class)).has(b))
        };
        let (sender, receiver) = pairs.into_iter().find(talk).expect("some pair needs the path");
        let cause = format!(
            "endpoint {sender} cannot reach endpoint {receiver}: no path leads from router {from} to router {to}"
        );
        let suspects = [keys::FAILED_LINKS, keys::FAILED_ROUTERS, keys::ONE_WAY_LINKS, keys::STEPS];
        let key = suspects.into_iter().find(|key| config.get(key).is_some());
        let is_bare = |router: &RouterId| {
            topology.is_whole()
                && topology.departures(*router).len() + topology.arrivals(*router).len() == 0
        };
        let hint = [from, to]
            .into_iter()
            .find(is_bare)
            .map(|router| format!("no link names router {router}, and routers count from 0"));
        config.error(key.unwrap_or(topology.size_key()), &cause, hint.as_deref())
    }

    /// The classes of a schedule.
    pub fn classes(&self, schedule: &[ChannelId]) -> u8 {
        (schedule.len() / self.topology.channels.len().max(1)).max(1) as u8
    }

    /// For each endpoint, the entry of a table for a flit that has arrived, or that never comes.
    pub fn arrived(&self, classes: u8) -> Box<[u16]> {
        let links = self.topology.directions() as u16 * u16::from(classes);
        self.topology.attachments.iter().map(|at| links + u16::from(at.exit.rank)).collect()
    }

    /// For each router, the stops that it has a route to in a schedule.
    pub fn settle(&self, schedule: &[ChannelId]) -> Sets {
        let mut settled = Sets::new(self.topology.routers(), self.stops);
        for stop in 0..self.stops {
            settled.add(self.first_stop + stop, stop);
        }
        for &channel in schedule {
            self.place(channel, &mut settled);
        }
        settled
    }

    /// Adds the routes that start with a channel, which is the next of a schedule.
    #[inline]
    pub fn place(&self, channel: ChannelId, settled: &mut Sets) {
        let ends = self.topology.channel(channel);
        settled.take(ends.from.index(), ends.to.index(), self.useful.of(channel.index()));
    }

    /// The number of routes that are needed, and not settled.
    pub fn missing(&self, settled: &Sets) -> u64 {
        let lacking = self.needs.bits.iter().zip(&settled.bits).map(|(needs, has)| needs & !has);
        lacking.filter(|word| *word != 0).map(|word| u64::from(word.count_ones())).sum()
    }

    /// One of them, as its router and its stop: the first from a place in the sets on, going round.
    pub fn some_missing(&self, settled: &Sets, start: usize) -> (RouterId, usize) {
        let (words, turn) = (settled.bits.len(), start as u32 % 64);
        let lacking = |place: usize| (place, self.needs.bits[place] & !settled.bits[place]);
        let mut all = (0..words).map(|step| lacking((start / 64 + step) % words));
        let (place, word) = all.find(|(_, word)| *word != 0).expect("some route is missing");
        let bit = (word.rotate_right(turn).trailing_zeros() + turn) % 64;
        (RouterId((place / settled.words) as u16), place % settled.words * 64 + bit as usize)
    }

    /// The words of a set.
    pub fn words(&self) -> usize {
        self.needs.words
    }
}
