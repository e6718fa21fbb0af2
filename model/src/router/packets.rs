//! The packets in the routers. A buffer is a queue of packets and a count of flits, and a flit is
//! only a place in its packet. So a flit's hop changes nothing but counts.

use std::{hint::select_unpredictable as select, mem::replace};

use crate::Beat;

pub type PacketId = u32;
/// A real slot that holds no packet, so that linking behind it needs no branch.
const NO_PACKET: PacketId = 0;
pub const UNKNOWN_LENGTH: u32 = u32::MAX;

#[derive(Clone, Default)]
#[repr(align(64))]
pub struct Packet {
    pub head: Beat,
    /// Its length, once its tail has entered.
    pub flits: u32,
    /// What sets its tail apart: its index, which tells if it is an abort, and `more`.
    tail_index: u32,
    has_more: bool,
    /// The flits ahead of its first beat: a circuit's probe, which looks like that beat.
    probes: u32,
    /// It has been dropped so often that it now waits.
    pub waits: bool,
    /// Its tail ends a round. Each arbiter that it passes decides that anew.
    pub is_marked: bool,
    /// The packet after it in the buffer that has its tail. In the others, none can be.
    behind: PacketId,
}

impl Packet {
    /// Records its tail, which is the last of so many beats.
    #[inline]
    pub fn end(&mut self, tail: &Beat, beats: u32) {
        (self.flits, self.tail_index, self.has_more) = (self.probes + beats, tail.index, tail.more);
    }

    /// Turns a copy of its head into the flit at a place.
    #[inline]
    pub fn make(&self, beat: &mut Beat, place: u32) {
        let index = self.head.index.wrapping_add(place.saturating_sub(self.probes));
        beat.last = place + 1 == self.flits;
        beat.more = beat.last & self.has_more;
        beat.index = select(beat.last, self.tail_index, index);
    }
}

/// The packets that have been given a VC, and have not left its buffer whole.
#[derive(Clone, Copy, Default)]
pub struct Queue {
    pub oldest: PacketId,
    pub newest: PacketId,
}

impl Queue {
    pub fn is_empty(self) -> bool {
        self.oldest == NO_PACKET
    }
}

pub struct Packets {
    slots: Vec<Packet>,
    spare: Vec<PacketId>,
}

impl Packets {
    pub fn new() -> Self {
        Packets { slots: vec![Packet::default()], spare: Vec::new() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.spare.len() + 1 == self.slots.len()
    }

    #[inline]
    pub fn get(&self, id: PacketId) -> &Packet {
        &self.slots[id as usize]
    }

    #[inline]
    pub fn get_mut(&mut self, id: PacketId) -> &mut Packet {
        &mut self.slots[id as usize]
    }

    #[inline]
    pub fn create(&mut self, head: Beat, probes: u32) -> PacketId {
        self.add(Packet {
            head,
            flits: UNKNOWN_LENGTH,
            probes,
            is_marked: true,
            ..Packet::default()
        })
    }

    #[inline]
    fn add(&mut self, packet: Packet) -> PacketId {
        let id = self.spare.pop().unwrap_or_else(|| {
            self.slots.push(Packet::default());
            self.slots.len() as PacketId - 1
        });
        *self.get_mut(id) = packet;
        id
    }

    #[inline]
    pub fn destroy(&mut self, id: PacketId) {
        self.spare.push(id);
    }

    #[inline]
    pub fn push(&mut self, queue: &mut Queue, id: PacketId) {
        let was_empty = queue.is_empty();
        self.get_mut(select(was_empty, NO_PACKET, queue.newest)).behind = id;
        *queue = Queue { oldest: select(was_empty, id, queue.oldest), newest: id };
    }

    /// Takes the oldest packet out of a queue.
    #[inline]
    pub fn pop(&mut self, queue: &mut Queue) -> PacketId {
        let packet = self.get_mut(queue.oldest);
        packet.head.routers += 1;
        replace(&mut queue.oldest, replace(&mut packet.behind, NO_PACKET))
    }

    /// Puts a copy of a queue's oldest packet, which is whole, straight behind it.
    pub fn repeat_oldest(&mut self, queue: &mut Queue) {
        let copy = self.add(self.get(queue.oldest).clone());
        self.get_mut(queue.oldest).behind = copy;
        if queue.newest == queue.oldest {
            queue.newest = copy;
        }
    }

    /// Takes the newest packet out of a queue that none of its flits was sent to.
    pub fn withdraw_newest(&mut self, queue: &mut Queue) {
        if queue.oldest == queue.newest {
            *queue = Queue::default();
            return;
        }
        let mut before = queue.oldest;
        while self.get(before).behind != queue.newest {
            before = self.get(before).behind;
        }
        self.get_mut(before).behind = NO_PACKET;
        queue.newest = before;
    }

    /// The flit at a place in a queue, counted from its oldest packet's head; and its packet.
    #[inline]
    pub fn flit(&self, queue: Queue, mut place: u32) -> (Beat, &Packet) {
        let mut packet = self.get(queue.oldest);
        while place >= packet.flits {
            (place, packet) = (place - packet.flits, self.get(packet.behind));
        }
        let mut beat = packet.head;
        packet.make(&mut beat, place);
        (beat, packet)
    }
}
