//! Ejection: flits leave the routers for their receivers.

use flitwise_network::StreamId;

use super::{numbering::VcId, vcs::Vcs};
use crate::{Beat, work_list::WorkList};

pub struct Ejection {
    /// The VCs to receivers that have a packet.
    receiving: WorkList<VcId>,
    /// The places among those of the ones whose tail is taken in this cycle.
    tails: WorkList<u32>,
}

impl Ejection {
    pub fn new(streams: usize) -> Self {
        Ejection { receiving: WorkList::new(streams), tails: WorkList::new(streams) }
    }

    /// Notes that a head has reached a receiver's VC.
    #[inline]
    pub fn open(&mut self, vc: VcId) {
        self.receiving.push(vc);
    }

    /// Shows each receiver its beat, and adds that to `presented` with whether it is taken. A
    /// receiver that refuses it is sent no flit in the next cycle.
    #[inline(never)]
    pub fn present(
        &mut self,
        vcs: &mut Vcs,
        is_ready: &dyn Fn(StreamId) -> bool,
        presented: &mut Vec<(Beat, bool)>,
    ) {
        let plane = vcs.numbering.plane;
        let (has_probes, has_groups) = (plane.family.sets_up_circuits(), plane.family.multicasts());
        let mut tails = self.tails.refill();
        for (place, &vc) in self.receiving.iter().enumerate() {
            let (buffer, output) = (&mut vcs.inputs[vc], &mut vcs.outputs[vc]);
            // A probe ends here.
            if has_probes && buffer.sent == 0 && buffer.flits != 0 {
                (buffer.sent, buffer.flits, output.credits) =
                    (1, buffer.flits - 1, output.credits + 1);
            }
            if buffer.flits == 0 {
                continue;
            }
            let (stream, packet) =
                (vcs.numbering.receiver(vc), vcs.packets.get(buffer.queue.oldest));
            let is_taken = is_ready(stream);
            presented.push((packet.head, is_taken));
            let (beat, _) = presented.last_mut().expect("it was just pushed");
            packet.make(beat, buffer.sent);
            if has_groups {
                (beat.destination, _) = plane.topology.owner(stream);
            }
            output.has_switch_grant = is_taken;
            output.credits += i16::from(is_taken);
            buffer.flits -= u16::from(is_taken);
            buffer.sent += u32::from(is_taken);
            tails.push_if(place as u32, buffer.sent == packet.flits);
        }
        drop(tails);

        for &place in self.tails.iter().rev() {
            let vc = self.receiving.swap_remove(place as usize);
            let packet = vcs.pop(vc);
            vcs.packets.destroy(packet);
            self.receiving.push_if(vc, vcs.inputs[vc].flits != 0);
        }
    }

    /// The receivers that refused a beat in the last cycle.
    pub fn stalled(&self, vcs: &Vcs) -> impl Iterator<Item = StreamId> {
        let stalled = self.receiving.iter().filter(|&&vc| !vcs.outputs[vc].has_switch_grant);
        stalled.map(|&vc| vcs.numbering.receiver(vc))
    }
}
