//! Routes with one candidate VC, whose arbiter goes round from its owner.

use std::mem::{replace, swap};

use crate::{
    router::{
        numbering::{ByVc, Numbering, VcId},
        packets::PacketId,
        vcs::Vcs,
    },
    work_list::WorkList,
};

#[derive(Clone, Copy)]
struct Route {
    /// The input VCs that ask, as a list through [`Requester::next`].
    waiting: VcId,
    owner_rank: u16,
    /// The cycle after its last tail, and whether that tail freed the VC at once.
    idle_from: u64,
    has_yielded: bool,
    /// A round has ended since then.
    is_mark_due: bool,
}

/// An input VC, as the arbiters see it.
#[derive(Clone, Copy)]
struct Requester {
    rank: u16,
    /// The next that waits for the same route.
    next: VcId,
}

pub struct PlainRoutes {
    /// By their VCs.
    routes: ByVc<Route>,
    requesters: ByVc<Requester>,
    has_marks: bool,
    /// Those that may grant in this cycle, and in the next.
    due: WorkList<VcId>,
    due_next: WorkList<VcId>,
}

impl PlainRoutes {
    pub fn new(numbering: &Numbering) -> Self {
        let route = Route {
            waiting: VcId::NONE,
            owner_rank: 0,
            idle_from: 0,
            has_yielded: true,
            is_mark_due: true,
        };
        let requester = |vc| Requester {
            rank: if numbering.is_ejection(vc) { 0 } else { numbering.rank(vc) },
            next: VcId::NONE,
        };
        PlainRoutes {
            routes: numbering.table(|_| route),
            requesters: numbering.table(requester),
            has_marks: numbering.plane.family.has_marks(),
            due: WorkList::new(3 * numbering.len()),
            due_next: WorkList::new(3 * numbering.len()),
        }
    }

    pub fn add(&mut self, output: VcId, owner: VcId) {
        self.routes[output].owner_rank = self.requesters[owner].rank;
    }

    #[inline(always)]
    pub fn request(&mut self, vcs: &mut Vcs, input: VcId, output: VcId, now: u64) {
        if vcs.outputs[output].owner != input {
            return self.wait(vcs, input, output);
        }
        // If the VC was idle in this cycle, nobody asked for it, and that has ended the round.
        let route = &mut self.routes[output];
        route.is_mark_due |= now >= route.idle_from;
        vcs.allocate(input, output);
    }

    #[inline(always)]
    pub fn wait(&mut self, vcs: &Vcs, input: VcId, output: VcId) {
        let earlier = replace(&mut self.routes[output].waiting, input);
        self.requesters[input].next = earlier;
        self.due.push_if(output, !vcs.outputs[output].is_allocated & (earlier == VcId::NONE));
    }

    /// Gives a tail its new mark. One that came without frees its VC only if no packet follows it.
    #[inline(always)]
    pub fn release(&mut self, vcs: &mut Vcs, output: VcId, packet: PacketId, now: u64) {
        let route = &mut self.routes[output];
        if self.has_marks {
            let (mut input, mut is_last) = (route.waiting, true);
            while input != VcId::NONE {
                is_last &= self.requesters[input].rank <= route.owner_rank;
                input = self.requesters[input].next;
            }
            let is_marked = &mut vcs.packets.get_mut(packet).is_marked;
            (route.idle_from, route.has_yielded) = (now + 1, *is_marked);
            *is_marked = replace(&mut route.is_mark_due, false) | (*is_marked & is_last);
        }
        let is_wanted = route.waiting != VcId::NONE;
        self.due.push_if(output, is_wanted & route.has_yielded);
        self.due_next.push_if(output, is_wanted & !route.has_yielded);
    }

    #[inline(always)]
    pub fn grant(&mut self, vcs: &mut Vcs, now: u64) {
        while let Some(output) = self.due.pop() {
            let Route { owner_rank, idle_from, has_yielded, .. } = self.routes[output];
            if !vcs.outputs[output].is_allocated & (has_yielded | (now >= idle_from)) {
                let winner = self.take_winner(output);
                // An idle VC's round has ended unless a later input VC asked in its first idle cycle.
                let route = &mut self.routes[output];
                route.is_mark_due |=
                    (now > idle_from) | ((now == idle_from) & (route.owner_rank <= owner_rank));
                vcs.allocate(winner, output);
            }
        }
        swap(&mut self.due, &mut self.due_next);
    }

    /// Takes the first input VC after the owner, going round, off a route's waiting list.
    #[inline(always)]
    fn take_winner(&mut self, output: VcId) -> VcId {
        let (route, requesters) = (&mut self.routes[output], &mut self.requesters);
        let distance = |input: VcId| requesters[input].rank.wrapping_sub(route.owner_rank + 1);
        let (mut winner, mut before_winner, mut input) = (route.waiting, VcId::NONE, route.waiting);
        while requesters[input].next != VcId::NONE {
            let next = requesters[input].next;
            if distance(next) < distance(winner) {
                (winner, before_winner) = (next, input);
            }
            input = next;
        }
        let Requester { rank, next } = requesters[winner];
        match before_winner {
            VcId::NONE => route.waiting = next,
            before => requesters[before].next = next,
        }
        route.owner_rank = rank;
        winner
    }
}
