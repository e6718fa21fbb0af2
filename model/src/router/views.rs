//! Views into the buffered routers: what is on their links and in their buffers, and who waits for whom.

use std::iter::successors;

use flitwise_network::{ChannelId, EndpointId, Port, RouterId, StreamId, Vc};
use serde::Serialize;

use super::{
    BufferedRouters, numbering::VcId, route_computation::route, vc_allocation::VcAllocator,
};
use crate::{
    Beat,
    link::{LinkAck, LinkCredit, LinkFlit, Place},
};

/// A packet that waits for another.
#[derive(Clone, Debug, Serialize)]
pub struct Wait {
    /// Its number.
    pub packet: u64,
    /// Its sender.
    pub source: EndpointId,
    /// Its receiver.
    pub destination: EndpointId,
    /// Where it is stuck.
    pub router: RouterId,
    /// The output that it cannot take.
    pub port: String,
    /// The packet that is in its way.
    pub waits_for: u64,
}

/// An input VC as coverage sees it.
pub struct InputView {
    pub router: RouterId,
    pub input: Port,
    pub vc: Vc,
    /// The link that feeds it.
    pub channel: Option<ChannelId>,
    pub oldest: Option<Beat>,
    pub flits: u32,
    /// Whether the router at the other end of that link may send to it.
    pub has_credit: bool,
}

impl BufferedRouters<'_> {
    /// Whether a sender's buffer would have taken a beat in the last cycle, in which it was offered none.
    #[inline]
    pub fn had_room(&self, stream: StreamId) -> bool {
        self.vcs.inputs[self.vcs.numbering.injection(stream)].has_room()
    }

    /// The receivers that refused a beat in the last cycle.
    pub fn stalled(&self) -> impl Iterator<Item = StreamId> {
        self.ejection.stalled(&self.vcs)
    }

    /// How many input VCs there are.
    pub fn input_vcs(&self) -> usize {
        self.vcs.numbering.router_inputs()
    }

    /// Those that sent a flit in the last cycle.
    pub fn last_senders(&self) -> impl Iterator<Item = usize> {
        self.links.moves.iter().map(|sent| sent.from.index())
    }

    #[inline]
    pub fn view(&self, input_vc: usize) -> InputView {
        let (id, numbering) = (VcId(input_vc as u32), &self.vcs.numbering);
        let (router, input) = numbering.input_of(id);
        InputView {
            router,
            input,
            vc: numbering.vc(id),
            channel: numbering.channel(id),
            oldest: self.oldest_flit(id),
            flits: self.vcs.inputs[id].flits.into(),
            has_credit: self.vcs.outputs[id].credits > 0,
        }
    }

    /// The flits that reach the end of their links in the next cycle.
    pub fn link_flits(&self) -> impl Iterator<Item = LinkFlit> {
        let vcs = &self.vcs;
        self.links.due_flits().iter().filter_map(|sent| {
            let channel = vcs.numbering.channel(sent.to)?;
            let (beat, packet) = vcs.flit(sent.to, vcs.inputs[sent.to].flits);
            Some(LinkFlit {
                channel,
                vc: vcs.numbering.vc(sent.to),
                beat,
                waits: packet.waits,
                is_marked: beat.last && packet.is_marked,
            })
        })
    }

    pub fn link_credits(&self) -> impl Iterator<Item = LinkCredit> {
        let numbering = &self.vcs.numbering;
        let credit =
            |vc| Some(LinkCredit { channel: numbering.channel(vc)?, vc: numbering.vc(vc) });
        self.links.due_credits().iter().filter_map(move |sent| credit(sent.from))
    }

    pub fn link_acks(&self) -> impl Iterator<Item = LinkAck> {
        self.acks.iter().flat_map(|acks| acks.arriving(&self.vcs.numbering))
    }

    /// The flits that each channel has been sent.
    pub fn carried(&self) -> Vec<u64> {
        self.crossbars.carried(&self.vcs)
    }

    /// Every flit, with its place in the next cycle.
    pub fn flits(&self) -> Vec<(Place, Beat)> {
        let (vcs, numbering, mut seen) = (&self.vcs, &self.vcs.numbering, Vec::new());
        if vcs.packets.is_empty() {
            return seen;
        }
        let mut add = |vc: VcId, ahead: u16, on_link: &dyn Fn(ChannelId, Vc) -> Place| {
            let (beat, _) = vcs.flit(vc, ahead);
            let place = match numbering.channel(vc) {
                Some(channel) => on_link(channel, numbering.vc(vc)),
                None if numbering.is_ejection(vc) => {
                    Place::Receiver(numbering.plane.topology.owner(numbering.receiver(vc)).0)
                }
                None => Place::Sender(beat.source),
            };
            seen.push((place, beat));
        };
        for vc in numbering.all().filter(|&vc| !numbering.is_sink(vc)) {
            let buffer = &vcs.inputs[vc];
            for ahead in buffer.copies..buffer.flits {
                add(vc, ahead, &|channel, vc| Place::Buffer(channel, vc, ahead - buffer.copies));
            }
        }
        let mut ahead = numbering.table(|vc| vcs.inputs[vc].flits);
        for (stages, sent) in
            self.links.flits().into_iter().filter(|(_, sent)| !numbering.is_sink(sent.to))
        {
            add(sent.to, ahead[sent.to], &|channel, vc| Place::Link(channel, vc, stages));
            ahead[sent.to] += 1;
        }
        seen
    }

    fn oldest_flit(&self, input: VcId) -> Option<Beat> {
        (self.vcs.inputs[input].flits != 0).then(|| self.vcs.flit(input, 0).0)
    }

    /// The output VC that a router's input VC holds for its oldest flit, or those that it asks for.
    fn wanted(&self, input: VcId) -> Vec<VcId> {
        let (numbering, buffer) = (&self.vcs.numbering, &self.vcs.inputs[input]);
        if numbering.is_ejection(input) || buffer.flits == 0 {
            return Vec::new();
        } else if buffer.output != VcId::NONE {
            return vec![buffer.output];
        }
        let hop = route(&self.vcs, input);
        numbering.output(numbering.input_of(input).0, hop.port).among(hop.vcs).collect()
    }

    /// The input VC whose oldest flit must move before this one's can.
    fn blocker(&self, input: VcId) -> Option<VcId> {
        let is_active = self.vcs.inputs[input].output != VcId::NONE;
        let in_the_way = |vc: VcId| {
            let output = &self.vcs.outputs[vc];
            if is_active {
                return (output.credits <= 0).then_some(vc);
            } else if output.is_allocated {
                return Some(output.owner);
            }
            // The per-packet allocator gives out no VC that lacks room.
            (matches!(self.vc_allocator, VcAllocator::PerPacket(_))
                && self.vcs.inputs[vc].flits != 0)
                .then_some(vc)
        };
        let blockers: Option<Vec<_>> = self.wanted(input).into_iter().map(in_the_way).collect();
        blockers?.pop()
    }

    /// Packets of which each waits for the next, and the last for the first; empty if none do.
    pub fn waiting_cycle(&self) -> Vec<Wait> {
        let mut reached_from = self.vcs.numbering.table(|_| None);
        for start in self.vcs.numbering.all() {
            let mut next = Some(start);
            while let Some(vc) = next.filter(|&vc| reached_from[vc].is_none()) {
                reached_from[vc] = Some(start);
                next = self.blocker(vc);
            }
            if let Some(first) = next.filter(|&vc| reached_from[vc] == Some(start)) {
                let cycle =
                    successors(Some(first), |&vc| self.blocker(vc).filter(|&next| next != first));
                return cycle.filter_map(|vc| self.wait_at(vc)).collect();
            }
        }
        Vec::new()
    }

    /// None where a packet only waits for its own flits ahead.
    fn wait_at(&self, input: VcId) -> Option<Wait> {
        let numbering = &self.vcs.numbering;
        let (beat, other) = (self.oldest_flit(input)?, self.oldest_flit(self.blocker(input)?)?);
        let output = numbering.channel(*self.wanted(input).first()?)?;
        (beat.packet != other.packet).then(|| Wait {
            packet: beat.packet,
            source: beat.source,
            destination: beat.destination,
            router: numbering.input_of(input).0,
            port: numbering.plane.topology.port_name(output),
            waits_for: other.packet,
        })
    }
}
