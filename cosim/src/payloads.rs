//! What each beat carries: computed from its packet's number, unless a stimulus chose it.

use std::collections::HashMap;

use flitwise_model::Beat;
use flitwise_network::{Network, mix};

use crate::{Stimulus, bits};

/// Up to 32 bits of one of the payload's fields.
#[derive(Clone, Copy)]
pub struct Piece {
    /// Its field's place in the payload, and its own lowest bit within the field and within the payload.
    pub field: usize,
    pub start: u32,
    pub offset: u32,
    pub width: u32,
    /// Whether the sender gives it.
    pub is_sent: bool,
    /// An odd number of its own.
    factor: u64,
}

impl Piece {
    /// Its bits in a beat. The high half of a product depends on all of the seed.
    #[inline]
    fn of_seed(&self, seed: u64) -> u32 {
        (seed.wrapping_mul(self.factor) >> (64 - self.width)) as u32
    }
}

/// The pieces of each field in turn, the lowest first.
pub fn pieces(network: &Network) -> Vec<Piece> {
    let of_fields = network.payload().iter().enumerate().flat_map(|(field, own)| {
        let is_sent = own.is_sent();
        bits::pieces(own.width).map(move |(start, width)| Piece {
            field,
            start,
            offset: own.offset + start,
            width,
            is_sent,
            factor: mix((own.offset + start).into()) | 1,
        })
    });
    of_fields.collect()
}

pub struct Payloads {
    pub pieces: Vec<Piece>,
    /// The pieces that a sender gives.
    pub sent: usize,
    /// Those that are whole words of a link, from its first.
    aligned: usize,
    /// By packet, the pieces of its beats.
    chosen: HashMap<u64, Vec<u32>>,
}

impl Payloads {
    pub fn new(network: &Network) -> Self {
        let pieces = pieces(network);
        let sent = pieces.iter().filter(|piece| piece.is_sent).count();
        let aligned = pieces.iter().take_while(|piece| piece.width == bits::MAX_BITS).count();
        Payloads { pieces, sent, aligned, chosen: HashMap::new() }
    }

    pub fn choose(&mut self, stimulus: &Stimulus) {
        self.chosen = (0..)
            .zip(&stimulus.packets)
            .map(|(n, sent)| (n, sent.data.iter().flatten().copied().collect()))
            .collect();
    }

    /// A beat's payload, piece by piece.
    #[inline]
    pub fn of(&self, beat: Beat) -> impl Iterator<Item = u32> + Clone {
        let chosen =
            (!self.chosen.is_empty()).then(|| self.chosen_for(&beat)).flatten().unwrap_or(&[]);
        let (seed, is_abort) = (beat.payload(0), beat.is_abort());
        self.pieces.iter().enumerate().map(move |(number, piece)| match chosen.get(number) {
            _ if is_abort || !piece.is_sent => (is_abort && !piece.is_sent).into(),
            Some(&given) => given,
            None => piece.of_seed(seed),
        })
    }

    /// Whether a link's wires show a computed payload. It is the quick way to compare wide ones.
    #[inline]
    pub fn is_computed(&self, beat: &Beat, wires: &[u8]) -> bool {
        let (seed, (words, _)) = (beat.payload(0), wires.as_chunks());
        let differences = self.pieces[..self.aligned].iter().zip(words);
        let differences =
            differences.map(|(piece, word)| piece.of_seed(seed) ^ u32::from_le_bytes(*word));
        self.aligned == self.pieces.len()
            && self.chosen.is_empty()
            && differences.fold(0, |all, own| all | own) == 0
    }

    #[inline(never)]
    fn chosen_for(&self, beat: &Beat) -> Option<&[u32]> {
        self.chosen.get(&beat.packet)?.get(beat.index as usize * self.sent..)
    }

    /// The same for a payload that is given whole.
    pub fn cut(&self, bits: u128) -> impl Iterator<Item = u32> + Clone {
        let part = move |piece: &Piece| {
            bits.checked_shr(piece.offset).unwrap_or(0) as u64 & bits::mask(piece.width)
        };
        self.pieces.iter().map(move |piece| part(piece) as u32)
    }
}
