//! Where packets enter the fabric, and where they leave it.

use flitwise_network::StreamId;

use super::Fabric;
use crate::Beat;

impl Fabric<'_> {
    /// Whether an endpoint's lane takes a beat in the cycle that has just run.
    #[inline]
    pub fn has_room(&self, stream: StreamId) -> bool {
        self.lanes[self.layout.ingress(stream) as usize].flits == 0
    }

    /// A function that says the same, and if it is told to keep the beat, makes the next one of the
    /// open packet the lane's front.
    #[inline]
    pub fn inlets(&mut self) -> impl FnMut(StreamId, bool) -> bool {
        let (lanes, vc_bits) =
            (&mut self.lanes[self.layout.ingress(StreamId(0)) as usize..], self.layout.vc_bits);
        move |stream, is_kept| {
            let lane = &mut lanes[stream.index() << vc_bits];
            let has_room = lane.flits == 0;
            lane.flits |= u16::from(is_kept);
            has_room
        }
    }

    /// Opens a packet, whose head becomes the front of its sender's empty lane.
    #[inline]
    pub fn begin(&mut self, stream: StreamId, head: Beat) {
        let (id, packet) = (self.layout.ingress(stream), self.packets.open(head));
        if let Some(counters) = &mut self.counters {
            counters.note_filled(id);
        }
        let lane = &mut self.lanes[id as usize];
        (lane.front, lane.flits) = (packet, 1);
        self.announce_head(id);
    }

    /// Makes the beat that a sender's lane has just taken the last of its packet.
    #[inline]
    pub fn end(&mut self, stream: StreamId, tail: &Beat) {
        let lane = &mut self.lanes[self.layout.ingress(stream) as usize];
        lane.length = lane.sent + 1;
        let packet = self.packets.get_mut(lane.front);
        (packet.flits, packet.last_index) = (lane.length, tail.index);
    }

    /// Shows each receiver its beat, in the cycle that has just run, and adds it to `presented`.
    /// One that does not take it has no credit in the next.
    #[inline]
    pub fn present(
        &mut self,
        is_ready: &dyn Fn(StreamId) -> bool,
        presented: &mut Vec<(Beat, bool)>,
    ) {
        let (lanes, mut tails) = (&mut self.lanes[..], self.tails.refill());
        for (place, &id) in self.receivers.iter().enumerate() {
            let lane = &mut lanes[id as usize];
            if lane.flits == 0 {
                continue;
            }
            let is_taken = is_ready(self.layout.receiver(id));
            let packet = self.packets.front(lane);
            presented.push((packet.head, is_taken));
            let (beat, _) = presented.last_mut().expect("it was just pushed");
            packet.make(beat, lane.sent);
            lane.has_output_turn = is_taken;
            lane.flits -= u16::from(is_taken);
            lane.credits += u16::from(is_taken);
            lane.sent += u32::from(is_taken);
            tails.push_if(place as u32, is_taken & beat.last);
        }
        drop(tails);
        for &place in self.tails.iter().rev() {
            let id = self.receivers.swap_remove(place as usize);
            let lane = &mut lanes[id as usize];
            let packet = self.packets.dequeue(lane);
            self.packets.close(packet);
            self.receivers.push_if(id, !lane.expects_head);
        }
    }

    /// The receivers that refused a beat in the last cycle.
    pub fn stalled(&self) -> impl Iterator<Item = StreamId> {
        let stalled = self.receivers.iter().filter(|&&id| !self.lanes[id as usize].has_output_turn);
        stalled.map(|&id| self.layout.receiver(id))
    }
}
