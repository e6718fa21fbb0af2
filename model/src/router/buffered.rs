//! Routers with buffers: their parts, and the order in which a cycle runs them.

use flitwise_network::{Plane, router::Forwarding};

use super::{
    acknowledgements::Acknowledgements,
    credits::Credits,
    ejection::Ejection,
    forks,
    injection::Injection,
    links::Links,
    numbering::VcId,
    recovery::Recovery,
    stalls::StallWatch,
    switch_allocation::SwitchAllocator,
    switch_traversal::Crossbars,
    vc_allocation::{ParkedAllocator, VcAllocator},
    vcs::Vcs,
};
use crate::{Events, Inputs, Outputs, link::Counters, work_list::WorkList};

pub struct BufferedRouters<'a> {
    pub(super) vcs: Vcs<'a>,
    pub(super) vc_allocator: VcAllocator,
    /// None with one VC.
    switch_allocator: Option<SwitchAllocator>,
    pub(super) crossbars: Crossbars,
    pub(super) links: Links,
    credits: Credits,
    injection: Injection,
    pub(super) ejection: Ejection,
    /// The VCs whose oldest flit is a head that has yet to make its request.
    heads: WorkList<VcId>,

    /// Whether these are wormhole routers with parked grants, which need only the parts above.
    is_plain: bool,
    pub(super) acks: Option<Acknowledgements>,
    recovery: Option<Recovery>,
    stalls: Option<StallWatch>,
    /// The places among this cycle's moves of the flits of copies, which free no slot.
    copies_moved: Vec<usize>,
}

impl<'a> BufferedRouters<'a> {
    pub fn new(plane: &'a Plane) -> Self {
        let mut vcs = Vcs::new(plane);
        let (credits, vc_allocator) = (Credits::new(plane, &mut vcs), VcAllocator::new(&mut vcs));
        let (numbering, streams) = (&vcs.numbering, plane.topology.streams());
        let recovery = match (plane.family.recovery(), &vc_allocator) {
            (Some(settings), VcAllocator::PerPacket(allocator)) => {
                Some(Recovery::new(settings, numbering, allocator))
            }
            _ => None,
        };
        BufferedRouters {
            vc_allocator,
            switch_allocator: (plane.vcs > 1).then(|| SwitchAllocator::new(numbering)),
            crossbars: Crossbars::new(numbering),
            links: Links::new(numbering),
            credits,
            injection: Injection::new(streams),
            ejection: Ejection::new(streams),
            heads: WorkList::new(numbering.len()),
            is_plain: plane.family.is_plain(),
            acks: (plane.family.ack_bits() > 0).then(|| Acknowledgements::new(numbering)),
            recovery,
            stalls: (plane.counter_bits > 0).then(|| StallWatch::new(numbering)),
            copies_moved: Vec::new(),
            vcs,
        }
    }

    #[inline]
    pub fn is_at_rest(&self) -> bool {
        self.vcs.packets.is_empty()
            && self.links.is_empty()
            && self.injection.is_at_rest()
            && self.recovery.as_ref().is_none_or(Recovery::is_at_rest)
    }

    /// Runs the `now`-th cycle since the reset. Flits move first, on what earlier cycles decided;
    /// the rest decides for the next cycle.
    #[inline]
    pub fn step(
        &mut self,
        now: u64,
        inputs: &Inputs,
        outputs: &mut Outputs,
        counters: Option<&mut Counters>,
        events: &mut Events,
    ) {
        if let (Some(recovery), VcAllocator::PerPacket(allocator)) =
            (&mut self.recovery, &self.vc_allocator)
        {
            recovery.find_suspects(&self.vcs, allocator, now, events);
        }

        if let VcAllocator::Parked(allocator) = &mut self.vc_allocator {
            allocator.end_waits(&self.vcs, now);
        }

        // Switch traversal.
        self.crossbars.traverse(&mut self.vcs);
        if let Some(counters) = counters {
            self.count(counters);
        }
        if !self.is_plain {
            self.follow_moves();
            self.allocate_per_packet(now, events);
            self.follow_tails(now, events);
        }

        // Link traversal, VC allocation, credits and switch allocation.
        self.links.deliver_flits(&mut self.vcs, &mut self.heads);
        self.allocate_parked(now);
        Credits::give_back(&mut self.vcs, self.links.due_credits());
        if let Some(allocator) = &mut self.switch_allocator {
            allocator.allocate(&mut self.vcs, &self.crossbars.moves);
        }

        // Route computation, for the heads that have come to the front of their buffers.
        if !self.is_plain {
            self.end_mechanisms(now, events);
        }
        self.request_vcs(now);
        self.links.send(&mut self.crossbars.moves, &self.vcs.numbering);

        // The endpoints.
        self.ejection.present(&mut self.vcs, inputs.is_ready, &mut outputs.presented);
        self.injection.take(&mut self.vcs, inputs.offers, outputs, |vcs, input, is_oldest| {
            if let Some(stalls) = &mut self.stalls {
                stalls.note_filled(input);
            }
            if is_oldest {
                self.vc_allocator.request(vcs, input, now);
            }
        });
    }

    /// Has tails release their VCs, and the parked-grant allocator give them out. With several VCs,
    /// it also hears of the heads that are only arriving.
    #[inline]
    fn allocate_parked(&mut self, now: u64) {
        let looks_ahead = self.switch_allocator.is_some();
        if looks_ahead && !self.is_plain && matches!(self.vc_allocator, VcAllocator::Parked(_)) {
            self.hold_back_heads();
        }
        match &mut self.vc_allocator {
            VcAllocator::Parked(allocator) => {
                if looks_ahead {
                    request_ahead(allocator, &self.vcs, &mut self.heads, &mut self.ejection, now);
                }
                self.crossbars.release(&mut self.vcs, &mut self.heads, |vcs, output, packet| {
                    allocator.release(vcs, output, packet, now)
                });
                allocator.grant(&mut self.vcs, now);
            }
            VcAllocator::PerPacket(_) => {
                self.crossbars.release(&mut self.vcs, &mut self.heads, |_, _, _| {})
            }
        }
    }

    #[inline(never)]
    fn request_vcs(&mut self, now: u64) {
        while let Some(vc) = self.heads.pop() {
            if self.vcs.numbering.is_ejection(vc) {
                self.ejection.open(vc);
            } else {
                self.vc_allocator.request(&mut self.vcs, vc, now);
            }
        }
    }

    fn count(&mut self, counters: &mut Counters) {
        let Some(stalls) = &mut self.stalls else { return };
        stalls.count(&self.vcs, &mut self.vc_allocator, &self.crossbars.moves, counters);
        for sent in self.links.due_flits().iter().filter(|sent| self.vcs.numbering.is_link(sent.to))
        {
            stalls.note_filled(sent.to);
        }
    }
}

#[inline(never)]
fn request_ahead(
    allocator: &mut ParkedAllocator,
    vcs: &Vcs,
    heads: &mut WorkList<VcId>,
    ejection: &mut Ejection,
    now: u64,
) {
    for &vc in heads.drain() {
        if vcs.numbering.is_ejection(vc) {
            ejection.open(vc);
        } else {
            allocator.request_ahead(vcs, vc, now);
        }
    }
}

/// What the other ways of switching and allocating add to a cycle.
impl BufferedRouters<'_> {
    #[inline(never)]
    fn follow_moves(&mut self) {
        for (place, &sent) in self.crossbars.moves.iter().enumerate() {
            let input = &mut self.vcs.inputs[sent.from];
            let is_head = input.sent == 1;
            if input.copies > 0 {
                input.copies -= 1;
                self.copies_moved.push(place);
            }
            if is_head {
                self.credits.note_head(&mut self.vcs, sent.to);
            }
            if let Some(acks) = &mut self.acks {
                acks.note_move(&mut self.vcs, sent, is_head);
            }
        }
    }

    #[inline(never)]
    fn allocate_per_packet(&mut self, now: u64, events: &mut Events) {
        let VcAllocator::PerPacket(allocator) = &mut self.vc_allocator else { return };
        let rescued =
            self.recovery.as_mut().map(|recovery| recovery.choose_rescued(&self.vcs.numbering));
        // The recovery lane is VC 0. Only a head that is on it, or is rescued, may ask for it.
        let may_escape = |vcs: &Vcs, input| {
            rescued.is_none_or(|rescued| rescued == Some(input) || vcs.numbering.vc(input).0 == 0)
        };
        let gives_up = |vcs: &mut Vcs, input| {
            let is_dropped = self.acks.as_mut().is_some_and(|acks| acks.drop_loser(vcs, input));
            events.drops += u64::from(is_dropped);
            is_dropped
        };
        allocator.grant(&mut self.vcs, now, may_escape, gives_up);
        if let Some(recovery) = &mut self.recovery {
            recovery.end_cycle(&self.vcs, &self.crossbars, rescued.flatten(), now, events);
        }
    }

    /// It comes before the tails have released anything.
    #[inline(never)]
    fn follow_tails(&mut self, now: u64, events: &mut Events) {
        for place in 0..self.crossbars.tail_count() {
            let tail = self.crossbars.tail(&self.vcs, place);
            self.credits.note_tail(&mut self.vcs, tail.to);
            events.copies += u64::from(forks::note_tail(&mut self.vcs, tail.from));
            if let Some(acks) = &mut self.acks {
                acks.note_tail(&mut self.vcs, tail, now);
            }
            if let VcAllocator::PerPacket(allocator) = &mut self.vc_allocator
                && !self.vcs.numbering.is_sink(tail.to)
            {
                allocator.release(&mut self.vcs, tail);
            }
        }
    }

    #[inline(never)]
    fn end_mechanisms(&mut self, now: u64, events: &mut Events) {
        self.hold_back_heads();
        if let (Some(acks), VcAllocator::PerPacket(allocator)) =
            (&mut self.acks, &mut self.vc_allocator)
        {
            acks.pass_on(&mut self.vcs, &mut allocator.awaits_ack, &mut self.heads, now, events);
        }
        for place in self.copies_moved.drain(..) {
            self.crossbars.moves[place].from = self.vcs.numbering.sink(VcId(0));
        }
    }

    /// Takes back the heads that may not ask yet: a stored packet's before its tail has come, and
    /// a sender's copy before it is needed.
    #[inline(never)]
    fn hold_back_heads(&mut self) {
        let vcs = &mut self.vcs;
        let stores = vcs.numbering.plane.family.forwarding() == Forwarding::StoreAndForward;
        self.heads.retain(|vc| {
            if stores && vcs.numbering.is_link(vc) {
                let is_whole = u32::from(vcs.inputs[vc].flits) >= vcs.oldest(vc).flits;
                vcs.inputs[vc].awaits_head = !is_whole;
                return is_whole;
            }
            !self.acks.as_ref().is_some_and(|acks| acks.holds_back(&vcs.numbering, vc))
        });
    }
}
