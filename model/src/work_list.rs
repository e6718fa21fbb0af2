//! A list that is filled without a branch.
//!
//! Whether a VC belongs on a list is a coin toss to the processor, and mispredicting it costs more
//! than all the rest of a flit's hop. So [`WorkList::push_if`] always writes the item behind the last
//! one, and the condition only decides whether the length grows.

use std::ops::{Deref, DerefMut};

pub(crate) struct WorkList<T> {
    items: Vec<T>,
    len: usize,
}

/// Adds to a list, with its length in a register until it is dropped.
pub(crate) struct Filler<'l, T> {
    items: &'l mut [T],
    len: usize,
    list_len: &'l mut usize,
}

impl<T: Copy + Default> WorkList<T> {
    /// A list that never holds more than `most` items.
    pub fn new(most: usize) -> Self {
        WorkList { items: vec![T::default(); most + 1], len: 0 }
    }

    /// For a loop that adds many items.
    #[inline]
    pub fn append(&mut self) -> Filler<'_, T> {
        Filler { items: &mut self.items, len: self.len, list_len: &mut self.len }
    }

    /// The same, after the list is emptied.
    #[inline]
    pub fn refill(&mut self) -> Filler<'_, T> {
        self.len = 0;
        self.append()
    }

    #[inline]
    pub fn push_if(&mut self, item: T, is_kept: bool) {
        self.append().push_if(item, is_kept);
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.push_if(item, true);
    }

    /// Empties the list, and gives what it held.
    #[inline]
    pub fn drain(&mut self) -> &[T] {
        &self.items[..std::mem::take(&mut self.len)]
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.items[self.len])
    }

    /// Takes an item out, and puts the last in its place.
    #[inline]
    pub fn swap_remove(&mut self, place: usize) -> T {
        self.len -= 1;
        let last = self.items[self.len];
        std::mem::replace(&mut self.items[place], last)
    }

    #[inline]
    pub fn retain(&mut self, mut keeps: impl FnMut(T) -> bool) {
        let all = self.len;
        let mut kept = self.refill();
        for at in 0..all {
            let item = kept.items[at];
            kept.push_if(item, keeps(item));
        }
    }
}

impl<T> Filler<'_, T> {
    #[inline]
    pub fn push_if(&mut self, item: T, is_kept: bool) {
        self.items[self.len] = item;
        self.len += usize::from(is_kept);
    }
}

impl<T> Drop for Filler<'_, T> {
    #[inline]
    fn drop(&mut self) {
        *self.list_len = self.len;
    }
}

impl<T> Deref for WorkList<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for WorkList<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}

#[cfg(test)]
mod tests {
    use super::WorkList;

    fn list_of(items: &[u32]) -> WorkList<u32> {
        let mut list = WorkList::new(items.len());
        for &item in items {
            list.push(item);
        }
        list
    }

    #[test]
    fn an_item_that_is_not_kept_leaves_no_trace_even_in_a_full_list() {
        let mut list = WorkList::new(2);
        for (item, is_kept) in [(1, true), (2, false), (3, true), (4, false)] {
            list.push_if(item, is_kept);
        }
        assert_eq!(*list, [1, 3]);
    }

    #[test]
    fn a_filler_adds_to_the_list_or_replaces_it() {
        let mut list = list_of(&[1, 2, 3]);
        assert_eq!(list.pop(), Some(3));
        list.append().push_if(4, true);
        assert_eq!(*list, [1, 2, 4]);
        list.refill().push_if(5, true);
        assert_eq!(list.drain(), [5]);
        assert_eq!(list.pop(), None);
    }

    #[test]
    fn items_are_taken_out_as_from_a_vector() {
        let mut list = list_of(&[1, 2, 3, 4, 5]);
        assert_eq!(list.swap_remove(1), 2);
        list.retain(|item| item != 3);
        assert_eq!(*list, [1, 5, 4]);
    }
}
