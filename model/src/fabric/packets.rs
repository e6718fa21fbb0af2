//! The packets in the fabric. A flit is only a place in one of them.

use std::{hint::select_unpredictable as select, mem::replace};

use super::Lane;
use crate::Beat;

pub(super) type PacketId = u32;
/// A real slot that holds no packet, so that linking behind it needs no branch.
pub(super) const NO_PACKET: PacketId = 0;

pub(super) const UNKNOWN_LENGTH: u32 = u32::MAX;

#[derive(Clone, Default)]
#[repr(align(64))]
pub(super) struct Packet {
    pub head: Beat,
    /// Its length, once its last flit has entered.
    pub flits: u32,
    /// That flit's place, unless its message goes on, and its index, which tells if it is an abort.
    pub last_place: u32,
    pub last_index: u32,
    /// The packet after it in the lane that has its last flit. In the others, none can be.
    pub behind: PacketId,
    /// The flits ahead of its first beat: a circuit's probe, which looks like that beat.
    pub probes: u32,
    /// It has been dropped so often that it now waits.
    pub waits: bool,
}

impl Packet {
    /// Turns a copy of its head into the flit at a place.
    #[inline]
    pub fn make(&self, beat: &mut Beat, place: u32) {
        let index = self.head.index.wrapping_add(place.saturating_sub(self.probes));
        beat.last = place == self.last_place;
        beat.index = select(beat.last, self.last_index, index);
    }
}

pub(super) struct Packets {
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
    pub fn front(&self, lane: &Lane) -> &Packet {
        &self.slots[lane.front as usize]
    }

    #[inline]
    pub fn get_mut(&mut self, id: PacketId) -> &mut Packet {
        &mut self.slots[id as usize]
    }

    #[inline]
    pub fn open(&mut self, head: Beat, probes: u32) -> PacketId {
        let (flits, last_place) = (UNKNOWN_LENGTH, UNKNOWN_LENGTH);
        self.add(Packet { head, flits, last_place, probes, ..Packet::default() })
    }

    /// Puts a copy of a lane's front packet, which is whole, straight behind it.
    pub fn copy_front(&mut self, lane: &mut Lane) {
        let copy = self.add(self.front(lane).clone());
        self.get_mut(lane.front).behind = copy;
        lane.back = if lane.back == lane.front { copy } else { lane.back };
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
    pub fn close(&mut self, id: PacketId) {
        self.spare.push(id);
    }

    #[inline]
    pub fn enqueue(&mut self, lane: &mut Lane, id: PacketId) {
        let was_empty = lane.front == NO_PACKET;
        self.get_mut(select(was_empty, NO_PACKET, lane.back)).behind = id;
        (lane.front, lane.back) = (select(was_empty, id, lane.front), id);
    }

    /// Takes the front packet out of a lane that its last flit has left.
    #[inline]
    pub fn dequeue(&mut self, lane: &mut Lane) -> PacketId {
        let packet = self.get_mut(lane.front);
        packet.head.routers += 1;
        let behind = replace(&mut packet.behind, NO_PACKET);
        (lane.sent, lane.expects_head) = (0, lane.flits == 0);
        replace(&mut lane.front, behind)
    }

    /// Takes the newest packet out of a lane that none of its flits was sent to.
    pub fn withdraw(&mut self, lane: &mut Lane) {
        let (mut before, mut at) = (NO_PACKET, lane.front);
        while at != lane.back {
            (before, at) = (at, self.slots[at as usize].behind);
        }
        self.get_mut(before).behind = NO_PACKET;
        (lane.front, lane.back) = (if before == NO_PACKET { before } else { lane.front }, before);
    }

    /// The flit that has `ahead` others before it in a lane.
    #[inline]
    pub fn beat(&self, lane: &Lane, ahead: u16) -> Beat {
        self.flit(lane, ahead).0
    }

    /// The same, with its packet.
    #[inline]
    pub fn flit(&self, lane: &Lane, ahead: u16) -> (Beat, &Packet) {
        let (mut packet, mut place) = (self.front(lane), lane.sent + u32::from(ahead));
        while place >= packet.flits {
            (place, packet) = (place - packet.flits, &self.slots[packet.behind as usize]);
        }
        let mut beat = packet.head;
        packet.make(&mut beat, place);
        (beat, packet)
    }
}
