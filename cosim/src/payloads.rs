//! What each beat carries: computed from its packet's number, unless a stimulus chose it.

use std::collections::HashMap;

use flitwise_model::Beat;

use crate::{
    Stimulus,
    bits::{self, MAX_BITS},
};

pub struct Payloads {
    width: u32,
    /// By packet, the pieces of its beats.
    chosen: HashMap<u64, Vec<u32>>,
}

impl Payloads {
    pub fn new(width: u32) -> Self {
        Payloads { width, chosen: HashMap::new() }
    }

    pub fn choose(&mut self, stimulus: &Stimulus) {
        self.chosen =
            (0..).zip(&stimulus.packets).map(|(n, sent)| (n, sent.data.concat())).collect();
    }

    /// A beat's payload, in pieces from the lowest.
    #[inline]
    pub fn of(&self, beat: Beat) -> impl Iterator<Item = u32> + Clone {
        let first = beat.index as usize * self.width.div_ceil(MAX_BITS) as usize;
        let chosen = self.chosen.get(&beat.packet).and_then(|pieces| pieces.get(first..));
        bits::pieces(self.width).map(move |(start, count)| {
            let piece = start / MAX_BITS;
            let given = chosen.and_then(|pieces| pieces.get(piece as usize)).copied();
            given.unwrap_or_else(|| (beat.payload(piece) & bits::mask(count)) as u32)
        })
    }
}
