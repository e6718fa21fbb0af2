//! The acknowledgements that run back along a head's path: to say that its circuit is set up, or
//! whether it was dropped and must be sent again.

use std::mem::take;

use flitwise_network::{StreamId, router::MOST_DROPS};

use super::{
    numbering::{ByVc, Numbering, VcId},
    packets::PacketId,
    switch_traversal::Move,
    vcs::Vcs,
};
use crate::{
    Events,
    link::{DelayLine, LinkAck},
    work_list::WorkList,
};

#[derive(Clone, Copy)]
struct Ack {
    /// The VC along which it runs back.
    vc: VcId,
    is_dropped: bool,
}

/// A sender's packet that can still be dropped.
#[derive(Clone, Copy, Default)]
struct Attempt {
    drops: u8,
    /// The cycle in which its tail went.
    sent_in: Option<u64>,
    is_dropped: bool,
}

pub struct Acknowledgements {
    on_links: DelayLine<Ack>,
    attempts: Vec<Attempt>,
    /// The senders that have an acknowledgement, and have yet to act on it.
    acknowledged: Vec<StreamId>,
    /// The packets whose tail has gone into a sink in this cycle.
    dropped: Vec<PacketId>,
}

impl Acknowledgements {
    pub fn new(numbering: &Numbering) -> Self {
        Acknowledgements {
            on_links: DelayLine::new(numbering.plane.most_stages() + 1),
            attempts: vec![Attempt::default(); numbering.plane.topology.streams()],
            acknowledged: Vec::new(),
            dropped: Vec::new(),
        }
    }

    /// Those that reach the end of their links in the next cycle.
    pub fn arriving(&self, numbering: &Numbering) -> impl Iterator<Item = LinkAck> {
        let on_link = |&Ack { vc, is_dropped }| {
            Some(LinkAck { channel: numbering.channel(vc)?, vc: numbering.vc(vc), is_dropped })
        };
        self.on_links.due().iter().filter_map(on_link)
    }

    fn send(&mut self, ack: Ack, numbering: &Numbering) {
        self.on_links.put(1 + numbering.stages(ack.vc), ack);
    }

    /// A head that reaches its receiver's output is accepted. A sink takes any number of flits.
    pub fn note_move(&mut self, vcs: &mut Vcs, Move { from, to }: Move, is_head: bool) {
        if vcs.numbering.is_sink(to) {
            (vcs.outputs[to].credits, vcs.inputs[to].flits) = (1, 0);
        } else if is_head && vcs.numbering.is_ejection(to) {
            self.send(Ack { vc: from, is_dropped: false }, &vcs.numbering);
        }
    }

    /// Where packets can be dropped, a sender keeps a copy of each.
    pub fn note_tail(&mut self, vcs: &mut Vcs, Move { from, to }: Move, now: u64) {
        if vcs.numbering.is_sink(to) {
            self.dropped.push(vcs.inputs[from].queue.oldest);
        } else if let Some(sender) = vcs.numbering.sender(from)
            && vcs.numbering.plane.family.drops()
        {
            self.attempts[sender.index()].sent_in = Some(now);
            vcs.keep_copy(from);
        }
    }

    /// Has an input VC whose head got no output VC send its packet into a sink, if it may.
    pub fn drop_loser(&mut self, vcs: &mut Vcs, input: VcId) -> bool {
        let packet = vcs.oldest(input);
        if !vcs.numbering.plane.family.drops() || !vcs.numbering.is_link(input) || packet.waits {
            return false;
        }
        (vcs.inputs[input].length, vcs.inputs[input].output) =
            (packet.flits, vcs.numbering.sink(input));
        vcs.active.push(input);
        self.send(Ack { vc: input, is_dropped: true }, &vcs.numbering);
        true
    }

    /// Whether an input VC's oldest packet is a copy that is not to be sent unless the packet is dropped.
    pub fn holds_back(&self, numbering: &Numbering, input: VcId) -> bool {
        numbering
            .sender(input)
            .is_some_and(|sender| self.attempts[sender.index()].sent_in.is_some())
    }

    /// Ends a cycle: passes on those that arrive in it. The senders that can go on are added to `heads`.
    pub fn pass_on(
        &mut self,
        vcs: &mut Vcs,
        awaits_ack: &mut ByVc<bool>,
        heads: &mut WorkList<VcId>,
        now: u64,
        events: &mut Events,
    ) {
        for packet in self.dropped.drain(..) {
            vcs.packets.destroy(packet);
        }
        for place in 0..self.on_links.due().len() {
            let Ack { vc, is_dropped } = self.on_links.due()[place];
            match vcs.numbering.sender(vc) {
                None => {
                    awaits_ack[vc] = false;
                    self.send(Ack { vc: vcs.outputs[vc].owner, is_dropped }, &vcs.numbering);
                }
                Some(sender) if vcs.numbering.plane.family.drops() => {
                    self.attempts[sender.index()].is_dropped = is_dropped;
                    self.acknowledged.push(sender);
                }
                // The circuit stands, so the beat behind the probe can go.
                Some(_) => (vcs.inputs[vc].flits, vcs.inputs[vc].awaits_circuit) = (1, false),
            }
        }
        self.on_links.advance();

        self.acknowledged.retain(|&sender| {
            let (attempt, input) =
                (&mut self.attempts[sender.index()], vcs.numbering.injection(sender));
            let has_tail_gone = attempt.sent_in.is_some_and(|cycle| cycle < now);
            if has_tail_gone {
                settle(attempt, vcs, input, events);
                heads.push_if(input, vcs.inputs[input].flits != 0);
            }
            !has_tail_gone
        });
    }
}

/// Has a sender send its copy, or forget it.
fn settle(attempt: &mut Attempt, vcs: &mut Vcs, input: VcId, events: &mut Events) {
    let Attempt { drops, is_dropped, .. } = take(attempt);
    let buffer = &mut vcs.inputs[input];
    if is_dropped {
        attempt.drops = drops + 1;
        let waits = attempt.drops == MOST_DROPS;
        vcs.packets.get_mut(buffer.queue.oldest).waits = waits;
        events.waits += u64::from(waits);
    } else {
        buffer.flits -= take(&mut buffer.copies);
        let copy = vcs.pop(input);
        vcs.packets.destroy(copy);
    }
}
