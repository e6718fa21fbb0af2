//! Requests and replies as packets.

use flitwise_network::{
    EndpointId, Network, TrafficClass,
    interface::bus::{Buses, KIND_BITS, PROT_BITS, STATUS_BITS},
};

use super::Word;
use crate::{
    Beat,
    wires::{Reply, Request},
};

/// Set in the numbers of the bridges' packets, to keep them apart from the traffic's.
const BRIDGED: u64 = 1 << 63;

fn low(bits: u128, count: u32) -> u128 {
    bits & 1u128.checked_shl(count).map_or(u128::MAX, |limit| limit - 1)
}

/// The bits of a message, from the lowest.
#[derive(Clone, Copy, Default)]
pub struct Message {
    bits: u128,
    length: u32,
}

impl Message {
    fn with(self, value: impl Into<u128>, width: u32) -> Self {
        Message {
            bits: self.bits | low(value.into(), width) << self.length,
            length: self.length + width,
        }
    }

    fn next(&mut self, width: u32) -> u64 {
        let value = low(self.bits, width) as u64;
        self.bits >>= width;
        value
    }

    pub fn of_request(request: &Request, buses: Buses) -> Self {
        let head =
            Message::default().with(request.is_write, KIND_BITS).with(request.prot, PROT_BITS);
        let head =
            head.with(request.strobes, buses.width / 8).with(request.address, buses.address_bits);
        head.with(request.data, if request.is_write { buses.width } else { 0 })
    }

    /// The request for a target whose range starts at `base`.
    pub fn request(mut self, buses: Buses, base: u32) -> Request {
        let upper = base ^ low(base.into(), buses.address_bits) as u32;
        Request {
            is_write: self.next(KIND_BITS) == 1,
            prot: self.next(PROT_BITS) as u8,
            strobes: self.next(buses.width / 8) as u8,
            address: upper | self.next(buses.address_bits) as u32,
            data: self.next(buses.width),
        }
    }

    pub fn of_reply(reply: &Reply, buses: Buses) -> Self {
        let head =
            Message::default().with(reply.is_write, KIND_BITS).with(reply.status, STATUS_BITS);
        head.with(reply.data, if reply.is_write { 0 } else { buses.width })
    }

    pub fn reply(mut self, buses: Buses) -> Reply {
        let (is_write, status) = (self.next(KIND_BITS) == 1, self.next(STATUS_BITS) as u8);
        Reply { is_write, status, data: self.next(buses.width) }
    }
}

/// A bridge's place in the packet that it sends, and in the one that it receives.
pub struct Framing {
    width: u32,
    next: Beat,
    received: Message,
}

impl Framing {
    pub fn new(network: &Network, source: EndpointId, class: TrafficClass) -> Self {
        let next = Beat { packet: BRIDGED | u64::from(source.0), source, class, ..Beat::default() };
        Framing { width: network.data_width(), next, received: Message::default() }
    }

    pub fn reset(&mut self) {
        (self.next.index, self.received) = (0, Message::default());
    }

    /// The next flit of a message.
    pub fn flit(&self, message: Message, destination: EndpointId) -> Word {
        let start = self.next.index * self.width;
        let last = start + self.width >= message.length;
        (Beat { destination, last, ..self.next }, low(message.bits >> start, self.width))
    }

    /// Moves on from a flit that was sent, and says whether that ended its message.
    pub fn sent(&mut self, word: Option<Word>) -> bool {
        let Some((beat, _)) = word else { return false };
        self.next.index = if beat.last { 0 } else { beat.index + 1 };
        self.next.packet += u64::from(beat.last) << u16::BITS;
        beat.last
    }

    /// Adds a flit, and gives the message that it ends, with its sender.
    pub fn receive(&mut self, (beat, bits): Word) -> Option<(Message, EndpointId)> {
        self.received = self.received.with(bits, self.width);
        beat.last.then(|| (std::mem::take(&mut self.received), beat.source))
    }
}
