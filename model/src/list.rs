//! A work list that is filled without a branch. Whether a lane belongs on a list is a coin toss
//! to the processor, and mispredicting it costs more than all the rest of a flit's hop.

use std::ops::{Deref, DerefMut};

pub(crate) struct List<T> {
    items: Vec<T>,
    len: usize,
}

/// Adds to a list, with its length in a register until it is dropped.
pub(crate) struct Filler<'l, T> {
    items: &'l mut [T],
    len: usize,
    list_len: &'l mut usize,
}

impl<T: Copy + Default> List<T> {
    /// A list that never holds more than `most` items.
    pub fn new(most: usize) -> Self {
        List { items: vec![T::default(); most + 1], len: 0 }
    }

    #[inline]
    pub fn append(&mut self) -> Filler<'_, T> {
        Filler { items: &mut self.items, len: self.len, list_len: &mut self.len }
    }

    /// Empties the list first.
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

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for List<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}
