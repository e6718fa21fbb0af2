//! The state of every input VC and output VC, which all parts of the routers work on.

use flitwise_network::Plane;

use super::{
    numbering::{ByVc, Numbering, VcId},
    packets::{Packet, PacketId, Packets, Queue, UNKNOWN_LENGTH},
};
use crate::{Beat, work_list::WorkList};

/// The buffer of one VC at an input, and how far its oldest packet has come.
#[derive(Clone)]
#[repr(align(32))]
pub struct InputVc {
    pub queue: Queue,
    /// The flits that are here.
    pub flits: u16,
    /// Those of them that repeat a packet which has left, and so take no slot.
    pub copies: u16,
    /// The flits of the oldest packet that have left, and all that it has, once that is known here.
    pub sent: u32,
    pub length: u32,
    /// The output VC that the oldest packet holds, if any.
    pub output: VcId,
    /// The branches of its group's tree that the oldest packet has gone to.
    pub branches_served: u16,
    /// The next flit to come is a head that will need its route.
    pub awaits_head: bool,
    /// A sender's first beat stays here until its probe is acknowledged.
    pub awaits_circuit: bool,
    /// It may use its input of the crossbar in this cycle.
    pub has_switch_grant: bool,
    /// In this cycle it has a flit that is no tail, a credit, and the grant of the crossbar's output.
    pub can_use_switch: bool,
}

impl InputVc {
    /// Whether a sender's buffer, which has one slot, can take a beat.
    #[inline]
    pub fn has_room(&self) -> bool {
        (self.flits == self.copies) & !self.awaits_circuit
    }
}

/// One VC of an output.
#[derive(Clone, Copy)]
pub struct OutputVc {
    /// The input VC that it was last given to.
    pub owner: VcId,
    /// The credits that its next flit may spend.
    pub credits: i16,
    /// Its owner holds it for a packet.
    pub is_allocated: bool,
    /// It may use its output of the crossbar in this cycle. A receiver that stalls takes this away.
    pub has_switch_grant: bool,
}

pub struct Vcs<'a> {
    pub numbering: Numbering<'a>,
    pub inputs: ByVc<InputVc>,
    pub outputs: ByVc<OutputVc>,
    pub packets: Packets,
    /// The input VCs that hold an output VC.
    pub active: WorkList<VcId>,
    /// For switch allocation: the input VCs that have got a flit in this cycle, and the output VCs
    /// that have been allocated in it, while another VC has their port's grant.
    pub waiting_inputs: WorkList<VcId>,
    pub waiting_outputs: WorkList<VcId>,
}

impl<'a> Vcs<'a> {
    /// Empty buffers, whose credits are yet to be given.
    pub fn new(plane: &'a Plane) -> Self {
        let numbering = Numbering::new(plane);
        let has_switch_grant = |vc| numbering.vc(vc).0 == 0 || numbering.is_sink(vc);
        let input = |vc| InputVc {
            queue: Queue::default(),
            flits: 0,
            copies: 0,
            sent: 0,
            length: UNKNOWN_LENGTH,
            output: VcId::NONE,
            branches_served: 0,
            awaits_head: !numbering.is_sink(vc),
            awaits_circuit: false,
            has_switch_grant: has_switch_grant(vc),
            can_use_switch: false,
        };
        let output = |vc| OutputVc {
            // No VC asks for itself, so this is as good as no owner, and safe to index with.
            owner: vc,
            credits: 0,
            is_allocated: false,
            has_switch_grant: has_switch_grant(vc),
        };
        Vcs {
            inputs: numbering.table(input),
            outputs: numbering.table(output),
            packets: Packets::new(),
            active: WorkList::new(numbering.len()),
            waiting_inputs: WorkList::new(numbering.len()),
            waiting_outputs: WorkList::new(numbering.len()),
            numbering,
        }
    }

    /// The oldest packet of an input VC.
    #[inline]
    pub fn oldest(&self, input: VcId) -> &Packet {
        self.packets.get(self.inputs[input].queue.oldest)
    }

    /// The flit that has `ahead` others before it in an input VC, and its packet.
    #[inline]
    pub fn flit(&self, input: VcId, ahead: u16) -> (Beat, &Packet) {
        let input = &self.inputs[input];
        self.packets.flit(input.queue, input.sent + u32::from(ahead))
    }

    /// Gives an output VC to the oldest packet of an input VC that holds none.
    #[inline(always)]
    pub fn allocate(&mut self, input: VcId, output: VcId) {
        self.connect(input, output);
        self.active.push(input);
    }

    /// The same for one that is active already.
    #[inline(always)]
    pub fn connect(&mut self, input: VcId, output: VcId) {
        let from = &mut self.inputs[input];
        let packet = from.queue.oldest;
        (from.output, from.length) = (output, self.packets.get(packet).flits);
        self.packets.push(&mut self.inputs[output].queue, packet);
        let to = &mut self.outputs[output];
        (to.owner, to.is_allocated) = (input, true);
        self.waiting_outputs.push_if(output, !to.has_switch_grant & self.numbering.is_link(output));
    }

    /// Takes the oldest packet out of an input VC that its tail has left.
    #[inline]
    pub fn pop(&mut self, input: VcId) -> PacketId {
        let input = &mut self.inputs[input];
        (input.sent, input.awaits_head) = (0, input.flits == 0);
        self.packets.pop(&mut input.queue)
    }

    /// Before that: puts a copy behind the packet, so that all else sees just the next one.
    pub fn keep_copy(&mut self, input: VcId) {
        let input = &mut self.inputs[input];
        self.packets.repeat_oldest(&mut input.queue);
        input.copies = input.sent as u16;
        input.flits += input.copies;
    }
}
