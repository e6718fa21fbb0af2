//! The default allocator. A grant stays *parked* with its input VC after the packet has gone, so
//! that the next packet from there needs none. It is "Allocating VCs" in `docs/timing.md`.

use std::mem::replace;

use crate::{
    round_robin::VcSet,
    router::{
        numbering::{ByVc, VcId},
        route_computation::{RouteCache, first_candidate},
        vcs::{OutputVc, Vcs},
    },
    work_list::WorkList,
};

/// The arbiter of some candidate VCs. It is filed under the first of them.
#[derive(Clone, Copy)]
struct Arbiter {
    /// The first of the candidates, which is set in the entry of each; and how many they are.
    first: VcId,
    vcs: u8,
    /// The input VCs that ask and own none of the candidates, as a list through [`Requester::next`].
    waiting: VcId,
    /// The rank of the input VC that it last granted to, and the candidate that it granted.
    last_rank: u16,
    last_vc: u8,
    /// Whether it is in [`ParkedAllocator::of_several`], and then the candidates that send a tail in this cycle.
    is_listed: bool,
    ending: VcSet,
}

/// An input VC, as the arbiters see it.
#[derive(Clone, Copy)]
struct Requester {
    rank: u16,
    /// The next that waits for the same arbiter.
    next: VcId,
}

pub struct ParkedAllocator {
    routes: RouteCache<VcId>,
    arbiters: ByVc<Arbiter>,
    requesters: ByVc<Requester>,
    /// The arbiters that may grant in this cycle: those of one VC, and those of several.
    of_one: WorkList<VcId>,
    of_several: Vec<VcId>,
    /// Input VCs with an arriving head, each with the one of several candidates that it still owns.
    /// It keeps that unless this cycle grants it away.
    hopeful: Vec<(VcId, VcId)>,
}

impl ParkedAllocator {
    /// Also gives the output VCs the owners that they have after reset.
    pub fn new(Vcs { numbering, outputs, .. }: &mut Vcs) -> Self {
        let unused = Arbiter {
            first: VcId::NONE,
            vcs: 0,
            waiting: VcId::NONE,
            last_rank: 0,
            last_vc: 0,
            is_listed: false,
            ending: VcSet::EMPTY,
        };
        let mut arbiters = numbering.table(|_| unused);
        for (router, variant) in numbering.plane.built_routers() {
            let variant = &numbering.plane.variants[variant];
            for (output, candidates) in variant.candidate_vcs() {
                let (port, turn) = (numbering.output(router, output.port), candidates.turns[0]);
                let (first, vcs) = (port.plus(candidates.vcs.start), candidates.vcs.len() as u8);
                let first_input =
                    numbering.input(router, variant.inputs[turn.input].port).plus(turn.vc.0);
                for vc in port.among(candidates.vcs.clone()) {
                    arbiters[vc] =
                        Arbiter { first, vcs, last_rank: numbering.rank(first_input), ..unused };
                }
                if vcs == 1 {
                    outputs[first].owner = first_input;
                }
            }
        }
        let requester = |vc| Requester {
            rank: if numbering.is_ejection(vc) { 0 } else { numbering.rank(vc) },
            next: VcId::NONE,
        };
        ParkedAllocator {
            routes: RouteCache::new(numbering),
            arbiters,
            requesters: numbering.table(requester),
            of_one: WorkList::new(2 * numbering.len()),
            of_several: Vec::new(),
            hopeful: Vec::new(),
        }
    }

    /// The first of the candidate VCs of an input VC's oldest packet.
    #[inline(always)]
    pub fn route(&mut self, vcs: &Vcs, input: VcId) -> VcId {
        self.routes.get(vcs, input, || first_candidate(vcs, input))
    }

    /// A head goes on at once if its input VC still owns one of its candidates. Otherwise it waits.
    #[inline(always)]
    pub fn request(&mut self, vcs: &mut Vcs, input: VcId) {
        let first = self.route(vcs, input);
        if self.arbiters[first].vcs == 1 {
            if vcs.outputs[first].owner == input {
                return vcs.allocate(input, first);
            }
        } else if let Some(output) = self.owned(vcs, input, first) {
            return self.allocate_one_of_several(vcs, input, output);
        }
        self.wait(vcs, input, first);
    }

    /// The look-ahead request of a head that is only arriving, and so keeps no VC from being granted
    /// away. The owner of a lone candidate may as well wait, since it comes last in the round.
    #[inline(always)]
    pub fn request_ahead(&mut self, vcs: &Vcs, input: VcId) {
        let first = self.route(vcs, input);
        if self.arbiters[first].vcs > 1
            && let Some(output) = self.owned(vcs, input, first)
        {
            self.hopeful.push((input, output));
        } else {
            self.wait(vcs, input, first);
        }
    }

    /// Notes an output VC that has sent a tail.
    #[inline]
    pub fn release(&mut self, output: VcId) {
        let Arbiter { first, vcs, waiting, .. } = self.arbiters[output];
        if vcs == 1 {
            return self.of_one.push_if(output, waiting != VcId::NONE);
        }
        if self.arbiters[first].waiting != VcId::NONE {
            self.list(first);
        }
        let arbiter = &mut self.arbiters[first];
        arbiter.ending = arbiter.ending.with_if((output.0 - first.0) as u8, arbiter.is_listed);
    }

    /// Makes this cycle's grants, one for each arbiter at most.
    #[inline(never)]
    pub fn grant(&mut self, vcs: &mut Vcs) {
        while let Some(output) = self.of_one.pop() {
            if !vcs.outputs[output].is_allocated {
                let winner = self.take_winner(output);
                vcs.allocate(winner, output);
            }
        }
        for place in (0..self.of_several.len()).rev() {
            let first = self.of_several[place];
            let stays = self.grant_one_of_several(vcs, first);
            let arbiter = &mut self.arbiters[first];
            (arbiter.ending, arbiter.is_listed) = (VcSet::EMPTY, stays);
            if !stays {
                self.of_several.swap_remove(place);
            }
        }
        while let Some((input, output)) = self.hopeful.pop() {
            if vcs.outputs[output].owner == input {
                self.allocate_one_of_several(vcs, input, output);
            } else {
                self.wait(vcs, input, self.arbiters[output].first);
            }
        }
    }

    /// The candidate that is parked with an input VC.
    #[inline]
    fn owned(&self, vcs: &Vcs, input: VcId, first: VcId) -> Option<VcId> {
        first.among(0..self.arbiters[first].vcs).find(|&output| vcs.outputs[output].owner == input)
    }

    #[inline(always)]
    fn wait(&mut self, vcs: &Vcs, input: VcId, first: VcId) {
        let arbiter = &mut self.arbiters[first];
        let earlier = replace(&mut arbiter.waiting, input);
        self.requesters[input].next = earlier;
        if arbiter.vcs == 1 {
            self.of_one.push_if(first, !vcs.outputs[first].is_allocated & (earlier == VcId::NONE));
        } else {
            self.list(first);
        }
    }

    #[inline]
    fn list(&mut self, first: VcId) {
        if !replace(&mut self.arbiters[first].is_listed, true) {
            self.of_several.push(first);
        }
    }

    /// Takes the first input VC after the last winner, going round, off an arbiter's waiting list.
    #[inline(always)]
    fn take_winner(&mut self, first: VcId) -> VcId {
        let (arbiter, requesters) = (&mut self.arbiters[first], &mut self.requesters);
        let distance = |input: VcId| requesters[input].rank.wrapping_sub(arbiter.last_rank + 1);
        let (mut winner, mut before_winner, mut input) =
            (arbiter.waiting, VcId::NONE, arbiter.waiting);
        while requesters[input].next != VcId::NONE {
            let next = requesters[input].next;
            if distance(next) < distance(winner) {
                (winner, before_winner) = (next, input);
            }
            input = next;
        }
        let Requester { rank, next } = requesters[winner];
        match before_winner {
            VcId::NONE => arbiter.waiting = next,
            before => requesters[before].next = next,
        }
        arbiter.last_rank = rank;
        winner
    }

    /// A head that finds its VC full may later move to another, so its arbiter must look again.
    #[inline]
    fn allocate_one_of_several(&mut self, vcs: &mut Vcs, input: VcId, output: VcId) {
        vcs.allocate(input, output);
        if vcs.outputs[output].credits <= 0 {
            self.list(self.arbiters[output].first);
        }
    }

    /// Grants a free candidate, or else moves a blocked head to an idle one. It says whether the
    /// arbiter may do either in the next cycle.
    #[inline]
    fn grant_one_of_several(&mut self, vcs: &mut Vcs, first: VcId) -> bool {
        let arbiter = self.arbiters[first];
        let (mut free, mut full) = (VcSet::EMPTY, VcSet::EMPTY);
        for vc in 0..arbiter.vcs {
            let OutputVc { is_allocated, credits, .. } = vcs.outputs[first.plus(vc)];
            (free, full) = (free.with_if(vc, !is_allocated), full.with_if(vc, credits <= 0));
        }
        if arbiter.waiting != VcId::NONE && !free.is_empty() {
            let (winner, vc) = (self.take_winner(first), free.next_after(arbiter.last_vc));
            self.arbiters[first].last_vc = vc;
            vcs.allocate(winner, first.plus(vc));
            return !full.is_empty() || self.arbiters[first].waiting != VcId::NONE;
        }

        let has_head = |output: &VcId| vcs.inputs[vcs.outputs[*output].owner].sent == 0;
        let Some(blocked) = full.without(free).iter().map(|vc| first.plus(vc)).find(has_head)
        else {
            return false;
        };
        if let Some(idle) = free.without(full | arbiter.ending).iter().next() {
            let left = &mut vcs.outputs[blocked];
            let input = replace(&mut left.owner, blocked);
            left.is_allocated = false;
            vcs.packets.withdraw_newest(&mut vcs.inputs[blocked].queue);
            vcs.connect(input, first.plus(idle));
        }
        true
    }
}
