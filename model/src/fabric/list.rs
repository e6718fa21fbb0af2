//! A work list that is filled without a branch. Whether a lane belongs on a list is a coin toss
//! to the processor, and mispredicting it costs more than all the rest of a flit's hop.

use std::ops::Deref;

pub(super) struct List<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> List<T> {
    /// A list that never holds more than `most` items.
    pub fn new(most: usize) -> Self {
        List { items: vec![T::default(); most + 1], len: 0 }
    }

    #[inline]
    pub fn push_if(&mut self, item: T, is_kept: bool) {
        self.items[self.len] = item;
        self.len += usize::from(is_kept);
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

    #[inline]
    pub fn retain(&mut self, mut keeps: impl FnMut(T) -> bool) {
        for at in 0..std::mem::take(&mut self.len) {
            let item = self.items[at];
            self.push_if(item, keeps(item));
        }
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}
