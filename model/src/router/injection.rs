//! Injection: the senders' beats enter their routers.

use std::mem::take;

use flitwise_network::StreamId;

use super::{numbering::VcId, vcs::Vcs};
use crate::{Beat, Outputs, work_list::WorkList};

#[derive(Clone, Copy, Default)]
struct Sender {
    /// The beats of its packet that have been taken.
    beats: u32,
    /// Whether the routers carry that packet. If not, it is for no endpoint, or has yet to be opened.
    is_carried: bool,
}

pub struct Injection {
    senders: Vec<Sender>,
    /// The pulses of the next cycle.
    bad_dest: Vec<StreamId>,
    /// The places among the offers of the first and the last beats that are taken.
    heads: WorkList<u32>,
    tails: WorkList<u32>,
}

impl Injection {
    pub fn new(streams: usize) -> Self {
        Injection {
            senders: vec![Sender::default(); streams],
            bad_dest: Vec::new(),
            heads: WorkList::new(streams),
            tails: WorkList::new(streams),
        }
    }

    #[inline]
    pub fn is_at_rest(&self) -> bool {
        self.bad_dest.is_empty()
    }

    /// Ends a cycle: takes the offers that there is room for. `opened` hears of each input VC that
    /// gets a head, and of whether that is its oldest flit.
    #[inline(never)]
    pub fn take(
        &mut self,
        vcs: &mut Vcs,
        offers: &[Beat],
        outputs: &mut Outputs,
        mut opened: impl FnMut(&mut Vcs, VcId, bool),
    ) {
        if !self.bad_dest.is_empty() {
            outputs.bad_dest.append(&mut self.bad_dest);
        }
        let plane = vcs.numbering.plane;
        let stream_of = plane.topology.numbering();
        let (mut heads, mut tails) = (self.heads.refill(), self.tails.refill());
        outputs.taken.extend(offers.iter().zip(0..u32::MAX).map(|(offer, place)| {
            let stream = stream_of(offer.source, offer.class);
            let (sender, input) = (
                &mut self.senders[stream.index()],
                &mut vcs.inputs[vcs.numbering.injection(stream)],
            );
            let is_taken = input.has_room();
            input.flits += u16::from(is_taken & sender.is_carried);
            heads.push_if(place, is_taken & (sender.beats == 0));
            tails.push_if(place, is_taken & offer.last);
            sender.beats += u32::from(is_taken);
            is_taken
        }));
        drop((heads, tails));

        for head in self.heads.iter().map(|&place| &offers[place as usize]) {
            let stream = stream_of(head.source, head.class);
            if plane.talks.accepted(stream).has(head.destination) {
                self.senders[stream.index()].is_carried = true;
                let input = vcs.numbering.injection(stream);
                let is_oldest = open_packet(vcs, input, head);
                opened(vcs, input, is_oldest);
            }
        }
        for tail in self.tails.iter().map(|&place| &offers[place as usize]) {
            let stream = stream_of(tail.source, tail.class);
            match take(&mut self.senders[stream.index()]) {
                Sender { is_carried: true, beats } => {
                    end_packet(vcs, vcs.numbering.injection(stream), tail, beats)
                }
                Sender { is_carried: false, .. } => self.bad_dest.push(stream),
            }
        }
    }
}

/// Says whether the packet is the oldest of its buffer, which may still hold a copy of the one before.
#[inline]
fn open_packet(vcs: &mut Vcs, input: VcId, head: &Beat) -> bool {
    let has_probe = vcs.numbering.plane.family.sets_up_circuits();
    let (packet, input) = (vcs.packets.create(*head, has_probe.into()), &mut vcs.inputs[input]);
    vcs.packets.push(&mut input.queue, packet);
    input.flits += 1;
    (input.awaits_head, input.awaits_circuit) = (false, has_probe);
    input.queue.oldest == packet
}

#[inline]
fn end_packet(vcs: &mut Vcs, input: VcId, tail: &Beat, beats: u32) {
    let input = &mut vcs.inputs[input];
    let packet = vcs.packets.get_mut(input.queue.newest);
    packet.end(tail, beats);
    if input.queue.oldest == input.queue.newest {
        input.length = packet.flits;
    }
}
