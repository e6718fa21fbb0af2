//! What each beat carries: computed from its packet's number, unless a stimulus chose it.

use std::collections::HashMap;

use flitwise_model::Beat;
use flitwise_network::Network;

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
        })
    });
    of_fields.collect()
}

pub struct Payloads {
    pub pieces: Vec<Piece>,
    /// The pieces that a sender gives.
    pub sent: usize,
    /// By packet, the pieces of its beats.
    chosen: HashMap<u64, Vec<u32>>,
}

impl Payloads {
    pub fn new(network: &Network) -> Self {
        let pieces = pieces(network);
        let sent = pieces.iter().filter(|piece| piece.is_sent).count();
        Payloads { pieces, sent, chosen: HashMap::new() }
    }

    pub fn choose(&mut self, stimulus: &Stimulus) {
        self.chosen =
            (0..).zip(&stimulus.packets).map(|(n, sent)| (n, sent.data.concat())).collect();
    }

    /// A beat's payload, piece by piece.
    #[inline]
    pub fn of(&self, beat: Beat) -> impl Iterator<Item = u32> + Clone {
        let chosen =
            (!self.chosen.is_empty()).then(|| self.chosen_for(&beat)).flatten().unwrap_or(&[]);
        let computed = beat.payload();
        self.pieces.iter().enumerate().map(move |(number, piece)| match chosen.get(number) {
            _ if beat.is_abort() || !piece.is_sent => (beat.is_abort() && !piece.is_sent).into(),
            Some(&given) => given,
            None => computed(number as u32) & bits::mask(piece.width) as u32,
        })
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
