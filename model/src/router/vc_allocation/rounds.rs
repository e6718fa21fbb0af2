//! The state of a sender-fair arbiter. It is "Rounds" in `docs/timing.md`.

use std::{iter::repeat_n, mem::take};

use crate::round_robin::next_after;

/// Its input VCs are known by their places, and those of a feed are next to each other.
pub struct Rounds {
    feed_of: Vec<usize>,
    /// The feed that it last went on to, and for each feed the place that it last granted to.
    last_feed: usize,
    last_places: Vec<usize>,
    /// The feed whose tail had no mark.
    pub goes_on: Option<usize>,
    /// A round has ended since the last tail.
    pub is_mark_due: bool,
}

impl Rounds {
    /// `feeds` has the size of each.
    pub fn new(feeds: &[usize]) -> Self {
        let feed_of =
            Vec::from_iter(feeds.iter().enumerate().flat_map(|(feed, &size)| repeat_n(feed, size)));
        let first_place = |feed| feed_of.partition_point(|&other| other < feed);
        let last_places = (0..feeds.len()).map(first_place).collect();
        Rounds { feed_of, last_feed: 0, last_places, goes_on: None, is_mark_due: true }
    }

    /// Whether the feed whose round goes on is among some that ask.
    pub fn stays(&self, mut places: impl Iterator<Item = usize>) -> bool {
        self.goes_on.is_some_and(|feed| places.any(|place| self.feed_of[place] == feed))
    }

    pub fn pick(&self, places: impl Iterator<Item = usize> + Clone) -> Option<usize> {
        let feed = match self.stays(places.clone()) {
            true => self.goes_on?,
            false => next_after(places.clone().map(|place| self.feed_of[place]), self.last_feed)?,
        };
        next_after(places.filter(|&place| self.feed_of[place] == feed), self.last_places[feed])
    }

    /// In a cycle with a free VC, the round ends unless a later feed asks.
    pub fn note_free(&mut self, mut places: impl Iterator<Item = usize> + Clone) {
        self.is_mark_due |= !self.stays(places.clone())
            && places.all(|place| self.feed_of[place] <= self.last_feed);
    }

    pub fn note_grant(&mut self, place: usize) {
        let feed = self.feed_of[place];
        self.last_places[feed] = place;
        if self.goes_on.take() != Some(feed) {
            self.last_feed = feed;
        }
    }

    /// Notes a tail, with the mark that it came with.
    pub fn note_tail(&mut self, place: usize, is_marked: bool) {
        self.goes_on = (!is_marked).then_some(self.feed_of[place]);
    }

    /// The mark that a tail leaves with.
    pub fn take_mark(&mut self) -> bool {
        take(&mut self.is_mark_due)
    }
}
