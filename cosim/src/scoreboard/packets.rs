//! The packets between one sender and one receiver that have entered and not yet left.

use std::collections::VecDeque;

use flitwise_model::Beat;
use flitwise_network::{EndpointId, StreamId};
use rustc_hash::FxHashMap;

/// What a reset may have done to a packet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    None,
    /// Its receiver's: it may never arrive.
    Lost,
    /// The network's: it may also be aborted after any beat.
    Cut,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Open,
    Whole,
    /// Its message goes on in the next packet. The receiver sees `tlast` here unless it joins them.
    Cut {
        is_joined: bool,
    },
    /// Its sender was reset, so an abort follows the beats that it has.
    Aborted,
}

/// A packet's number, and the index of its first beat in its message.
pub type Key = (u64, u32);

/// A packet that has entered, in whole or in part.
pub struct Sent {
    pub head: Beat,
    pub flits: u32,
    pub end: End,
    pub risk: Risk,
}

impl Sent {
    pub fn key(&self) -> Key {
        (self.head.packet, self.head.index)
    }

    /// What may arrive as its beat `index`.
    pub fn beats(&self, index: u32) -> impl Iterator<Item = Beat> + Clone + use<> {
        let (last, more) = match self.end {
            End::Whole if index + 1 == self.flits => (true, false),
            End::Cut { is_joined } if index + 1 == self.flits => (!is_joined, true),
            _ => (false, false),
        };
        let beat = Beat { index: self.head.index + index, last, more, ..self.head };
        let may_be_abort =
            self.end == End::Aborted && index == self.flits || self.risk == Risk::Cut && index > 0;
        [(index < self.flits).then_some(beat), may_be_abort.then(|| beat.aborted())]
            .into_iter()
            .flatten()
    }
}

/// By source and receiver.
pub type UnderWay = FxHashMap<(EndpointId, StreamId), Packets>;

/// Oldest first.
#[derive(Default)]
pub struct Packets(pub VecDeque<Sent>);

impl Packets {
    /// Those that may arrive next.
    pub fn due(&self, keeps_order: bool) -> impl Iterator<Item = &Sent> + Clone {
        let first_safe = self.0.iter().position(|sent| keeps_order && sent.risk == Risk::None);
        self.0.iter().take(first_safe.map_or(usize::MAX, |place| place + 1))
    }

    /// Takes out a packet that has arrived, and gives those that it shows to be lost. Any of its
    /// `twins` may have been the one, with narrow payloads.
    pub fn arrived(&mut self, packet: Key, twins: &[Key], keeps_order: bool) -> Vec<Beat> {
        let Some(place) = self.0.iter().position(|sent| sent.key() == packet) else {
            return Vec::new();
        };
        let risk = self.0.remove(place).map_or(Risk::None, |sent| sent.risk);
        if risk != Risk::None {
            let alike = self.0.iter_mut().filter(|sent| twins.contains(&sent.key()));
            for sent in alike {
                sent.risk = sent.risk.max(risk);
            }
        }
        self.0.drain(..if keeps_order { place } else { 0 }).map(|sent| sent.head).collect()
    }
}
