//! What beats carry. A payload is computed from its packet's number unless one is stored for it, so
//! traffic that nobody reads costs nothing.

use std::sync::Arc;

use flitwise_network::{Network, mix};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Beat;

/// The words of a payload. Most have so few that an allocation would take more room than they do.
pub type Words = SmallVec<[u32; 4]>;

/// The place of a word: up to 32 bits of one of a payload's fields.
#[derive(Clone, Copy, Debug)]
pub struct WordPlace {
    /// Its field's place in the payload.
    pub field: usize,
    /// Its lowest bit within the field.
    pub start: u32,
    /// Its lowest bit within the payload.
    pub offset: u32,
    /// Its bits.
    pub width: u32,
    /// Whether the sender gives it.
    pub is_sent: bool,
    /// An odd number of its own.
    factor: u64,
}

impl WordPlace {
    /// Its bits in a computed payload. The high half of a product depends on all of the seed.
    #[inline]
    fn computed(&self, seed: u64) -> u32 {
        (seed.wrapping_mul(self.factor) >> (64 - self.width)) as u32
    }
}

/// The payloads of a network's beats.
#[derive(Clone, Debug)]
pub struct Payloads {
    places: Vec<WordPlace>,
    /// The words that a sender gives, which come first.
    sent: usize,
    /// Whether the words are the payload's bits as they lie on a link.
    is_aligned: bool,
    /// By packet number, the words of all its beats.
    given: Arc<[Vec<u32>]>,
    /// By packet number and index, those of the beats that a stage has made.
    made: FxHashMap<(u64, u32), Words>,
}

impl Payloads {
    /// With every payload computed.
    pub fn new(network: &Network) -> Self {
        let mut places = Vec::new();
        for (number, field) in network.payload().iter().enumerate() {
            for start in (0..field.width).step_by(u32::BITS as usize) {
                let (offset, width) = (field.offset + start, u32::BITS.min(field.width - start));
                places.push(WordPlace {
                    field: number,
                    start,
                    offset,
                    width,
                    is_sent: field.is_sent(),
                    factor: mix(offset.into()) | 1,
                });
            }
        }
        Payloads {
            sent: places.iter().filter(|place| place.is_sent).count(),
            is_aligned: places.iter().all(|place| place.width == u32::BITS),
            places,
            given: Arc::default(),
            made: FxHashMap::default(),
        }
    }

    /// The words of each field in turn, the lowest first.
    #[inline]
    pub fn places(&self) -> &[WordPlace] {
        &self.places
    }

    /// Those that a sender gives.
    #[inline]
    pub fn sent_places(&self) -> &[WordPlace] {
        &self.places[..self.sent]
    }

    /// Stores the payloads of the packets that are numbered from 0: for each, the words that its
    /// sender gives, beat after beat.
    pub fn give(&mut self, packets: Arc<[Vec<u32>]>) {
        self.given = packets;
    }

    /// A beat's payload, word by word. That of an abort is only its flag.
    #[inline]
    pub fn of(&self, beat: Beat) -> impl Iterator<Item = u32> + Clone {
        let stored = if self.are_all_computed() { None } else { self.stored(&beat) };
        let (seed, is_abort) = (seed(&beat), beat.is_abort());
        self.places.iter().enumerate().map(move |(number, place)| match stored {
            _ if !place.is_sent => is_abort.into(),
            _ if is_abort => 0,
            Some(words) => words.get(number).copied().unwrap_or(0),
            None => place.computed(seed),
        })
    }

    /// Whether some bytes are a beat's computed payload. It is the quick way to compare wide ones, and
    /// may say no where [`Payloads::of`] would agree.
    #[inline]
    pub fn is_computed(&self, beat: &Beat, bytes: &[u8]) -> bool {
        let (seed, (words, _)) = (seed(beat), bytes.as_chunks());
        let differences = self
            .places
            .iter()
            .zip(words)
            .map(|(place, word)| place.computed(seed) ^ u32::from_le_bytes(*word));
        self.is_aligned
            && self.are_all_computed()
            && differences.fold(0, |all, bits| all | bits) == 0
    }

    #[inline]
    fn are_all_computed(&self) -> bool {
        self.given.is_empty() && self.made.is_empty()
    }

    #[inline(never)]
    fn stored(&self, beat: &Beat) -> Option<&[u32]> {
        if let Some(words) = self.made.get(&(beat.packet, beat.index)) {
            return Some(words);
        }
        self.given.get(usize::try_from(beat.packet).ok()?)?.get(beat.index as usize * self.sent..)
    }

    /// Stores the payload of a beat that a stage has made. Any words that it leaves out are zero.
    pub(crate) fn store(&mut self, beat: &Beat, words: Words) {
        self.made.insert((beat.packet, beat.index), words);
    }

    /// The same for a payload that is a number.
    pub(crate) fn store_bits(&mut self, beat: &Beat, bits: u128) {
        let word = |place: &WordPlace| {
            (bits >> place.offset) as u32 & u32::MAX >> (u32::BITS - place.width)
        };
        self.store(beat, self.low_places().map(word).collect());
    }

    /// The lowest 128 bits of a beat's payload.
    pub(crate) fn bits(&self, beat: &Beat) -> u128 {
        self.low_places()
            .zip(self.of(*beat))
            .map(|(place, word)| u128::from(word) << place.offset)
            .sum()
    }

    fn low_places(&self) -> impl Iterator<Item = &WordPlace> {
        self.places.iter().take_while(|place| place.offset < u128::BITS)
    }

    /// Forgets what was stored for a beat that has arrived.
    pub(crate) fn forget(&mut self, beat: &Beat) {
        self.made.remove(&(beat.packet, beat.index));
    }

    /// The same for all that a reset has discarded.
    pub(crate) fn forget_all_but<'b>(&mut self, kept: impl Iterator<Item = &'b Beat>) {
        let keys = kept.map(|beat| (beat.packet, beat.index));
        self.made = keys.filter_map(|key| self.made.remove_entry(&key)).collect();
    }
}

#[inline]
fn seed(beat: &Beat) -> u64 {
    mix(mix(beat.packet) ^ u64::from(beat.index) << 8)
}
