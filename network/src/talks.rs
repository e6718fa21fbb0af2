//! Who talks to whom.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::{EndpointId, RouterId, StreamId, topology::Topology};

/// A set of endpoints that a stream can send to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reach(Vec<EndpointId>);

impl Reach {
    /// The set of some endpoints.
    pub fn new(endpoints: impl IntoIterator<Item = EndpointId>) -> Self {
        let mut sorted = Vec::from_iter(endpoints);
        sorted.sort_unstable();
        Reach(sorted)
    }

    /// Its endpoints, in order.
    pub fn endpoints(&self) -> &[EndpointId] {
        &self.0
    }

    /// Whether it has no endpoint, so that its stream has no way into the network.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The `place`-th lowest number that is not among them.
    pub fn outside(&self, place: usize) -> EndpointId {
        let is_below = |&(rank, member): &(usize, &EndpointId)| member.index() - rank <= place;
        EndpointId((place + self.0.iter().enumerate().take_while(is_below).count()) as u16)
    }

    /// Whether it has all endpoints of another.
    pub fn covers(&self, other: &Reach) -> bool {
        other.0.iter().all(|&to| self.has(to))
    }

    /// Whether a `tdest` is one of them.
    #[inline]
    pub fn has(&self, tdest: EndpointId) -> bool {
        // Where all endpoints are in the set, each is at its own place.
        self.0.get(tdest.index()) == Some(&tdest) || self.0.binary_search(&tdest).is_ok()
    }
}

/// Endpoints that each get a copy of a packet.
#[derive(Clone, Debug)]
pub struct Group {
    /// Its name in the config.
    pub name: String,
    /// Its `tdest`.
    pub number: EndpointId,
    /// Its members.
    pub members: Reach,
}

/// Where each stream can send to.
#[derive(Clone, Debug, Default)]
pub struct Talks {
    endpoints: usize,
    /// The different reaches. Streams with the same one share it.
    pub(crate) reaches: Vec<Reach>,
    numbers: HashMap<Reach, u32>,
    /// For each stream, its place in `reaches`.
    pub(crate) of_stream: Vec<u32>,
    groups: Vec<Group>,
    /// For each reach, itself and the groups that lie within it. It is empty without groups.
    accepted: Vec<Reach>,
}

/// The streams that enter at one router and have one reach. They all take the same routes.
pub(crate) struct Senders<'a> {
    pub router: RouterId,
    pub reach: &'a Reach,
    /// The place of that reach.
    pub number: u32,
    pub streams: u32,
}

impl Talks {
    pub(crate) fn new(endpoints: usize) -> Self {
        Talks { endpoints, ..Talks::default() }
    }

    /// The same streams, each of which can send to every endpoint.
    pub(crate) fn to_all(&self) -> Self {
        let mut all = Talks::new(self.endpoints);
        all.of_stream =
            vec![all.number(Reach::new(EndpointId::all(self.endpoints))); self.of_stream.len()];
        all
    }

    pub(crate) fn set_groups(&mut self, groups: Vec<Group>) {
        let with_groups = |reach: &Reach| {
            let inside = groups.iter().filter(|group| reach.covers(&group.members));
            Reach::new(reach.endpoints().iter().copied().chain(inside.map(|group| group.number)))
        };
        self.accepted = self.reaches.iter().map(with_groups).collect();
        self.groups = groups;
    }

    pub(crate) fn senders(&self, topology: &Topology) -> Vec<Senders<'_>> {
        let mut counts = BTreeMap::new();
        for (at, &number) in topology.attachments.iter().cycle().zip(&self.of_stream) {
            *counts.entry((at.entry.router, number)).or_default() += 1;
        }
        let group = |((router, number), streams): ((_, u32), _)| Senders {
            router,
            reach: &self.reaches[number as usize],
            number,
            streams,
        };
        counts.into_iter().map(group).collect()
    }

    /// The place of a reach, which is added if it is new.
    pub(crate) fn number(&mut self, reach: Reach) -> u32 {
        *self.numbers.entry(reach).or_insert_with_key(|reach| {
            self.reaches.push(reach.clone());
            self.reaches.len() as u32 - 1
        })
    }

    /// The endpoints that a stream can send to.
    #[inline]
    pub fn reach(&self, stream: StreamId) -> &Reach {
        &self.reaches[self.reach_number(stream) as usize]
    }

    /// A number that all streams of the same reach have.
    #[inline]
    pub fn reach_number(&self, stream: StreamId) -> u32 {
        self.of_stream[stream.index()]
    }

    /// Each `tdest` that a stream can send to: endpoints, and groups of those alone.
    #[inline]
    pub fn accepted(&self, stream: StreamId) -> &Reach {
        self.accepted.get(self.reach_number(stream) as usize).unwrap_or_else(|| self.reach(stream))
    }

    /// The multicast groups, in the order of their numbers.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The group of a `tdest`, if it is one.
    #[inline]
    pub fn group(&self, tdest: EndpointId) -> Option<&Group> {
        self.groups.get(tdest.index().checked_sub(self.endpoints)?)
    }

    /// Who gets a packet for a `tdest`.
    #[inline]
    pub fn members<'a>(&'a self, tdest: &'a EndpointId) -> &'a [EndpointId] {
        self.group(*tdest).map_or(std::slice::from_ref(tdest), |group| group.members.endpoints())
    }

    /// The numbers of the groups that a stream can send to.
    pub fn groups_of(&self, stream: StreamId) -> &[EndpointId] {
        &self.accepted(stream).endpoints()[self.reach(stream).endpoints().len()..]
    }

    /// Whether every stream can send to every endpoint.
    pub fn is_all_to_all(&self) -> bool {
        self.sizes().all(|size| size == self.endpoints)
    }

    /// Whether some stream can send to some endpoints, but not to all.
    pub(crate) fn has_partial_reach(&self) -> bool {
        self.sizes().any(|size| (1..self.endpoints).contains(&size))
    }

    fn sizes(&self) -> impl Iterator<Item = usize> {
        self.of_stream.iter().map(|&reach| self.reaches[reach as usize].endpoints().len())
    }

    /// For each stream, whether any packet can arrive by it.
    pub fn receivers(&self) -> Vec<bool> {
        let mut receives = vec![false; self.of_stream.len()];
        for (senders, receivers) in
            self.of_stream.chunks(self.endpoints).zip(receives.chunks_mut(self.endpoints))
        {
            for &reach in HashSet::<&u32>::from_iter(senders) {
                for endpoint in self.reaches[reach as usize].endpoints() {
                    receivers[endpoint.index()] = true;
                }
            }
        }
        receives
    }
}
