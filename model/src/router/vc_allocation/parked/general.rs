//! Routes with any number of candidate VCs, and any arbiter.

use std::mem::{replace, take};

use flitwise_network::router;

use super::grace::Waits;
use crate::{
    round_robin::VcSet,
    router::{
        numbering::{Numbering, VcId},
        packets::PacketId,
        vc_allocation::arbiters::{Arbiter, Requester, places},
        vcs::{OutputVc, Vcs},
    },
};

struct Route {
    first: VcId,
    vcs: u8,
    /// The input VCs that can ask, in the arbiter's order.
    inputs: Vec<VcId>,
    arbiter: Arbiter,
    /// Those that ask and own none of the candidates.
    waiting: Vec<Requester>,
    /// The candidate that it last granted.
    last_vc: u8,
    /// The one that sends a tail in this cycle, with its packet.
    tail: Option<(VcId, PacketId)>,
    is_listed: bool,
}

pub struct GeneralRoutes {
    routes: Vec<Route>,
    /// The places of those at which something may happen in this cycle.
    listed: Vec<u32>,
    /// Input VCs with an arriving head, each with the candidate that it still owns and the place of its
    /// route. It keeps that VC unless this cycle grants it away.
    hopeful: Vec<(VcId, VcId, u32)>,
    waits: Waits,
}

impl GeneralRoutes {
    pub fn new(numbering: &Numbering) -> Self {
        GeneralRoutes {
            routes: Vec::new(),
            listed: Vec::new(),
            hopeful: Vec::new(),
            waits: Waits::new(numbering),
        }
    }

    /// Gives the new route's place.
    pub fn add(
        &mut self,
        first: VcId,
        vcs: u8,
        inputs: Vec<VcId>,
        (kind, feeds): (router::Arbiter, &[usize]),
    ) -> u32 {
        let (arbiter, waiting) = (Arbiter::new(kind, feeds), Vec::new());
        self.routes.push(Route {
            first,
            vcs,
            inputs,
            arbiter,
            waiting,
            last_vc: 0,
            tail: None,
            is_listed: false,
        });
        self.routes.len() as u32 - 1
    }

    #[inline]
    pub fn end_waits(&mut self, vcs: &Vcs, now: u64, route: impl FnMut(VcId) -> VcId) {
        if !self.waits.is_empty() {
            self.waits.end(vcs, now, route, |place| {
                self.routes[place as usize].list(place, &mut self.listed)
            });
        }
    }

    #[inline(never)]
    pub fn request(&mut self, vcs: &mut Vcs, input: VcId, place: u32, now: u64) {
        match self.routes[place as usize].owned(vcs, input) {
            Some(output) => self.go_on(vcs, input, output, place),
            None => self.wait(input, place, now + 1),
        }
    }

    #[inline(never)]
    pub fn request_ahead(&mut self, vcs: &Vcs, input: VcId, place: u32, now: u64) {
        match self.routes[place as usize].owned(vcs, input) {
            Some(output) => self.hopeful.push((input, output, place)),
            None => self.wait(input, place, now),
        }
    }

    #[inline(never)]
    pub fn release(&mut self, output: VcId, packet: PacketId, place: u32) {
        let route = &mut self.routes[place as usize];
        route.tail = Some((output, packet));
        route.list(place, &mut self.listed);
    }

    #[inline]
    pub fn grant(&mut self, vcs: &mut Vcs, now: u64) {
        self.listed.retain(|&place| {
            let route = &mut self.routes[place as usize];
            route.is_listed = route.step(vcs, (&mut self.waits, place), now);
            route.is_listed
        });
        while let Some((input, output, place)) = self.hopeful.pop() {
            if vcs.outputs[output].owner == input {
                self.go_on(vcs, input, output, place);
            } else {
                self.wait(input, place, now + 1);
            }
        }
    }

    /// A head that finds its VC full may later move to another, so its route must be looked at again.
    fn go_on(&mut self, vcs: &mut Vcs, input: VcId, output: VcId, place: u32) {
        vcs.allocate(input, output);
        if vcs.outputs[output].credits <= 0 {
            self.routes[place as usize].list(place, &mut self.listed);
        }
    }

    fn wait(&mut self, input: VcId, place: u32, since: u64) {
        let route = &mut self.routes[place as usize];
        route.waiting.push(Requester { place: route.place_of(input), since });
        route.list(place, &mut self.listed);
    }
}

impl Route {
    fn list(&mut self, place: u32, listed: &mut Vec<u32>) {
        if !replace(&mut self.is_listed, true) {
            listed.push(place);
        }
    }

    fn place_of(&self, input: VcId) -> usize {
        self.inputs
            .iter()
            .position(|&other| other == input)
            .expect("the proof has followed every route")
    }

    /// The candidate that is parked with an input VC.
    fn owned(&self, vcs: &Vcs, input: VcId) -> Option<VcId> {
        self.first.among(0..self.vcs).find(|&output| vcs.outputs[output].owner == input)
    }

    /// Grants a free candidate, or else moves a blocked head to a spare one. It says whether either may
    /// happen in the next cycle.
    #[inline(never)]
    fn step(&mut self, vcs: &mut Vcs, (waits, place): (&mut Waits, u32), now: u64) -> bool {
        let (mut unused, mut full) = (VcSet::EMPTY, VcSet::EMPTY);
        let tail = take(&mut self.tail);
        for (vc, output) in (0..).zip(self.first.among(0..self.vcs)) {
            let OutputVc { is_allocated, credits, .. } = vcs.outputs[output];
            let sends = tail.is_some_and(|(sender, _)| sender == output);
            unused = unused.with_if(vc, !is_allocated && !sends && !waits.is_kept[output]);
            full = full.with_if(vc, is_allocated && credits <= 0);
        }
        let mut free = unused;
        if let Some((output, packet)) = tail {
            match self.yields(vcs.outputs[output].owner, vcs.packets.get(packet).is_marked) {
                true => free = free | VcSet::of((output.0 - self.first.0) as u8),
                false => waits.start(output, place, now),
            }
        }
        if let Some(rounds) = self.arbiter.rounds() {
            if !free.is_empty() {
                rounds.note_free(places(&self.waiting));
            }
            if let Some((_, packet)) = tail {
                vcs.packets.get_mut(packet).is_marked = rounds.take_mark();
            }
        }

        let is_active = match !free.is_empty() && !self.waiting.is_empty() {
            true => self.grant(vcs, free, now),
            false => self.vcs > 1 && self.move_head(vcs, full, unused),
        };
        // With parked grants a round goes on from one input VC to another only as its tail is sent.
        if let Some(rounds) = self.arbiter.rounds() {
            rounds.goes_on = None;
        }
        is_active || tail.is_some()
    }

    /// Whether an owner's tail frees its VC at once.
    fn yields(&mut self, owner: VcId, is_marked: bool) -> bool {
        let place = self.place_of(owner);
        match &mut self.arbiter {
            Arbiter::FixedPriority => places(&self.waiting).any(|other| other < place),
            Arbiter::SenderFair(rounds) => {
                rounds.note_tail(place, is_marked);
                is_marked || rounds.stays(places(&self.waiting))
            }
            _ => true,
        }
    }

    fn grant(&mut self, vcs: &mut Vcs, free: VcSet, now: u64) -> bool {
        let Some(winner) = self.arbiter.pick(&self.waiting, now) else { return false };
        self.arbiter.note_grant(winner, now);
        self.waiting.retain(|requester| requester.place != winner);
        self.last_vc = free.next_after(self.last_vc);
        vcs.allocate(self.inputs[winner], self.first.plus(self.last_vc));
        true
    }

    /// It says whether any head is blocked.
    fn move_head(&self, vcs: &mut Vcs, full: VcSet, unused: VcSet) -> bool {
        let outputs = |set: VcSet| set.iter().map(|vc| self.first.plus(vc));
        let has_head = |output: &VcId| vcs.inputs[vcs.outputs[*output].owner].sent == 0;
        let Some(blocked) = outputs(full).find(has_head) else { return false };
        if let Some(spare) = outputs(unused).find(|&output| vcs.outputs[output].credits > 0) {
            let left = &mut vcs.outputs[blocked];
            let input = replace(&mut left.owner, blocked);
            left.is_allocated = false;
            vcs.packets.withdraw_newest(&mut vcs.inputs[blocked].queue);
            vcs.connect(input, spare);
        }
        true
    }
}
