//! Where packets enter the fabric, and where they leave it.

use flitwise_network::StreamId;

use super::Fabric;
use crate::Beat;

impl Fabric<'_> {
    /// Whether an endpoint's lane takes a beat in the cycle that has just run.
    #[inline]
    pub fn has_room(&self, stream: StreamId) -> bool {
        match self.is_plain {
            true => self.lanes[self.layout.ingress(stream) as usize].flits == 0,
            false => !self.is_full[stream.index()],
        }
    }

    /// For plain routers, a function that says the same, and if it is told to keep the beat, makes the next one of the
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

    /// For the others: gives a sender's lane a beat.
    pub fn fill(&mut self, stream: StreamId, beat: &Beat, is_head: bool) {
        self.is_full[stream.index()] = true;
        match is_head {
            true => self.begin(stream, *beat),
            false => self.lanes[self.layout.ingress(stream) as usize].flits += 1,
        }
    }

    /// Opens a packet in its sender's lane, which is empty but for any copy of the one before.
    #[inline]
    pub fn begin(&mut self, stream: StreamId, head: Beat) {
        let (id, packet) =
            (self.layout.ingress(stream), self.packets.open(head, self.has_probes.into()));
        if let Some(counters) = &mut self.counters {
            counters.note_filled(id);
        }
        let lane = &mut self.lanes[id as usize];
        self.packets.enqueue(lane, packet);
        (lane.flits, lane.expects_head) = (lane.flits + 1, false);
        if lane.front == packet {
            self.announce_head(id);
        }
    }

    /// Makes the beat that a sender's lane has just taken the last of its packet. A plain router's
    /// lane knows the `beats` of that.
    #[inline]
    pub fn end(&mut self, stream: StreamId, tail: &Beat, beats: Option<u32>) {
        let lane = &mut self.lanes[self.layout.ingress(stream) as usize];
        let packet = self.packets.get_mut(lane.back);
        packet.flits = beats.map_or(lane.sent + 1, |beats| beats + packet.probes);
        if lane.front == lane.back {
            lane.length = packet.flits;
        }
        if tail.last {
            (packet.last_place, packet.last_index) = (packet.flits - 1, tail.index);
        }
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
            if self.has_probes && lane.sent == 0 && lane.flits != 0 {
                (lane.sent, lane.flits, lane.credits) = (1, lane.flits - 1, lane.credits + 1);
            }
            if lane.flits == 0 {
                continue;
            }
            let stream = self.layout.receiver(id);
            let is_taken = is_ready(stream);
            let packet = self.packets.front(lane);
            presented.push((packet.head, is_taken));
            let (beat, _) = presented.last_mut().expect("it was just pushed");
            packet.make(beat, lane.sent);
            if self.replays.is_some() {
                beat.destination = self.layout.network.owner(stream).0;
            }
            lane.has_output_turn = is_taken;
            lane.flits -= u16::from(is_taken);
            lane.credits += i16::from(is_taken);
            lane.sent += u32::from(is_taken);
            tails.push_if(place as u32, lane.sent == packet.flits);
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
