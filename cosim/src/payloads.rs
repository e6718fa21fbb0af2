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
        let first = beat.index as usize * self.sent;
        let chosen = self.chosen.get(&beat.packet).and_then(|pieces| pieces.get(first..));
        (0..).zip(&self.pieces).map(move |(number, piece)| {
            if beat.is_abort() || !piece.is_sent {
                return (beat.is_abort() && !piece.is_sent).into();
            }
            let given = chosen.and_then(|pieces| pieces.get(number as usize)).copied();
            given.unwrap_or_else(|| (beat.payload(number) & bits::mask(piece.width)) as u32)
        })
    }

    /// The same for a payload that is given whole.
    pub fn cut(&self, bits: u128) -> impl Iterator<Item = u32> + Clone {
        let part = move |piece: &Piece| {
            bits.checked_shr(piece.offset).unwrap_or(0) as u64 & bits::mask(piece.width)
        };
        self.pieces.iter().map(move |piece| part(piece) as u32)
    }
}
