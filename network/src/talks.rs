//! Who talks to whom.

use std::collections::{BTreeMap, HashMap};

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
        let is_below = |&(rank, own): &(usize, &EndpointId)| own.index() - rank <= place;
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

/// The reach of every stream. Streams with the same one share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Talks {
    pub reaches: Vec<Reach>,
    numbers: HashMap<Reach, u32>,
    /// For each stream, its place in `reaches`.
    pub of_stream: Vec<u32>,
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
    pub fn senders(&self, topology: &Topology) -> Vec<Senders<'_>> {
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
    pub fn number(&mut self, reach: Reach) -> u32 {
        *self.numbers.entry(reach).or_insert_with_key(|reach| {
            self.reaches.push(reach.clone());
            self.reaches.len() as u32 - 1
        })
    }

    #[inline]
    pub fn reach(&self, stream: StreamId) -> &Reach {
        &self.reaches[self.of_stream[stream.index()] as usize]
    }
}
