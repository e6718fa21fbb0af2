//! What is on its way through the stages of links.

use std::collections::VecDeque;

/// Items that are due in this cycle, or in one of the next few.
pub struct DelayLine<T> {
    by_cycle: VecDeque<Vec<T>>,
}

impl<T: Clone> DelayLine<T> {
    pub fn new(longest_delay: u8) -> Self {
        DelayLine { by_cycle: vec![Vec::new(); usize::from(longest_delay) + 1].into() }
    }

    /// Adds an item that is due so many cycles after those that are due now.
    pub fn put(&mut self, delay: u8, item: T) {
        self.by_cycle[usize::from(delay)].push(item);
    }

    #[inline]
    pub fn due(&self) -> &[T] {
        &self.by_cycle[0]
    }

    /// Forgets the items that are due, and goes on to the next cycle's.
    pub fn advance(&mut self) {
        self.by_cycle[0].clear();
        self.by_cycle.rotate_left(1);
    }

    pub fn is_empty(&self) -> bool {
        self.by_cycle.iter().all(Vec::is_empty)
    }

    /// Every item, with its delay.
    pub fn iter(&self) -> impl Iterator<Item = (u8, &T)> {
        (0..)
            .zip(&self.by_cycle)
            .flat_map(|(delay, items)| items.iter().map(move |item| (delay, item)))
    }
}
