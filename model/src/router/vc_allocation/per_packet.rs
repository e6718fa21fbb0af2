//! The allocator in which each head asks anew. It is a separable one, output first: the arbiter of each
//! set of candidate VCs grants to one head, and a head accepts one grant. It is "The per-packet
//! allocator" in `docs/timing-mechanisms.md`.

use std::{mem::take, rc::Rc};

use flitwise_network::{Vc, routing::Hop};

use super::arbiters::{Arbiter, Requester, places};
use crate::router::{
    numbering::{ByVc, Numbering, VcId},
    route_computation::{self, RouteCache},
    switch_traversal::Move,
    vcs::Vcs,
};

/// Output VCs among which a head may choose, with their arbiter.
pub struct Candidates {
    pub first: VcId,
    pub vcs: u8,
    pub is_escape: bool,
    /// The credits that one needs to be free.
    room: i16,
    /// The input VCs that can ask, in the arbiter's order.
    inputs: Vec<VcId>,
    arbiter: Arbiter,
    /// In this cycle: who asks, who is picked, how many VCs are free, and whether one is accepted.
    requesters: Vec<Requester>,
    pick: Option<usize>,
    free: usize,
    is_accepted: bool,
}

impl Candidates {
    pub fn all(&self) -> impl Iterator<Item = VcId> + use<> {
        self.first.among(0..self.vcs)
    }
}

/// Candidates that a head may take, and the place of its input VC at their arbiter.
#[derive(Clone, Copy)]
struct Choice {
    candidates: usize,
    place: usize,
}

/// A head that has no output VC.
pub struct Request {
    pub input: VcId,
    pub since: u64,
    /// The preferred first.
    choices: Rc<[Choice]>,
}

pub struct PerPacketAllocator {
    routes: RouteCache<Rc<[Choice]>>,
    /// In the order of their VCs.
    pub candidates: Vec<Candidates>,
    pub requests: Vec<Request>,
    /// The places of the candidates that are asked for in this cycle.
    asked: Vec<usize>,
    /// Those of the ones whose round has not ended since their last tail.
    in_round: Vec<usize>,
    /// For each output VC, whether its last head is yet to be acknowledged.
    pub awaits_ack: ByVc<bool>,
}

impl PerPacketAllocator {
    pub fn new(numbering: &Numbering) -> Self {
        let (plane, mut all) = (numbering.plane, Vec::new());
        for (router, variant) in plane.built_routers() {
            let variant = &plane.variants[variant];
            for (output, candidates) in variant.candidate_vcs() {
                let (port, vc) = (output.port, Vc(candidates.vcs.start));
                let turns =
                    candidates.turns.iter().map(|turn| (variant.inputs[turn.input].port, turn.vc));
                all.push(Candidates {
                    first: numbering.output(router, port).plus(vc.0),
                    vcs: candidates.vcs.len() as u8,
                    is_escape: plane.policy.is_escape(port, vc),
                    room: if port.direction().is_some() {
                        plane.room(output, vc) as i16
                    } else {
                        i16::MIN
                    },
                    inputs: turns
                        .map(|(input, vc)| numbering.input(router, input).plus(vc.0))
                        .collect(),
                    arbiter: Arbiter::new(
                        plane.arbiter_of(port, vc),
                        &plane.feeds(variant, candidates),
                    ),
                    requesters: Vec::new(),
                    pick: None,
                    free: 0,
                    is_accepted: false,
                });
            }
        }
        all.sort_unstable_by_key(|candidates| candidates.first);
        PerPacketAllocator {
            routes: RouteCache::new(numbering),
            candidates: all,
            requests: Vec::new(),
            asked: Vec::new(),
            in_round: Vec::new(),
            awaits_ack: numbering.table(|_| false),
        }
    }

    /// Has a head ask from the next cycle on.
    #[inline(never)]
    pub fn request(&mut self, vcs: &Vcs, input: VcId, now: u64) {
        let choice = |hop: &Hop| {
            let candidates = place_of(&self.candidates, vcs.numbering.first_candidate(input, hop));
            let place = self.candidates[candidates].inputs.iter().position(|&other| other == input);
            Choice { candidates, place: place.expect("the proof has followed every choice") }
        };
        let choices = self.routes.get(vcs, input, || {
            route_computation::choices(vcs, input).iter().map(choice).collect()
        });
        self.requests.push(Request { input, since: now + 1, choices });
    }

    /// The sets of candidates that a head asks for.
    pub fn asked_by<'s>(&'s self, request: &'s Request) -> impl Iterator<Item = &'s Candidates> {
        request.choices.iter().map(|choice| &self.candidates[choice.candidates])
    }

    /// Those of some candidates that can be granted.
    pub fn free<'s>(
        &'s self,
        vcs: &'s Vcs,
        candidates: &'s Candidates,
    ) -> impl Iterator<Item = VcId> {
        candidates.all().filter(|&vc| {
            let output = &vcs.outputs[vc];
            !output.is_allocated && output.credits >= candidates.room && !self.awaits_ack[vc]
        })
    }

    /// Makes this cycle's grants, before its tails and credits free any VC. `may_escape` says which
    /// heads may ask for an escape VC, and `gives_up` whether one that got no VC stops asking.
    pub fn grant(
        &mut self,
        vcs: &mut Vcs,
        now: u64,
        may_escape: impl Fn(&Vcs, VcId) -> bool,
        mut gives_up: impl FnMut(&mut Vcs, VcId) -> bool,
    ) {
        self.gather_requests(vcs, may_escape);
        self.end_rounds(vcs);
        for &place in &self.asked {
            let free = self.free(vcs, &self.candidates[place]).count();
            let candidates = &mut self.candidates[place];
            (candidates.pick, candidates.free) =
                (candidates.arbiter.pick(&candidates.requesters, now), free);
        }

        let mut requests = take(&mut self.requests);
        requests.retain(|request| !(self.accept(vcs, request) || gives_up(vcs, request.input)));
        self.requests = requests;

        for place in self.asked.drain(..) {
            let candidates = &mut self.candidates[place];
            candidates.requesters.clear();
            match (candidates.pick.take(), take(&mut candidates.is_accepted)) {
                (Some(pick), true) => candidates.arbiter.note_grant(pick, now),
                (Some(_), false) => candidates.arbiter.note_wait(),
                (None, _) => {}
            }
        }
    }

    fn gather_requests(&mut self, vcs: &Vcs, may_escape: impl Fn(&Vcs, VcId) -> bool) {
        for Request { input, since, choices } in &self.requests {
            for choice in choices.iter() {
                let candidates = &mut self.candidates[choice.candidates];
                if candidates.is_escape && !may_escape(vcs, *input) {
                    continue;
                }
                if candidates.requesters.is_empty() {
                    self.asked.push(choice.candidates);
                }
                candidates.requesters.push(Requester { place: choice.place, since: *since });
            }
        }
    }

    fn end_rounds(&mut self, vcs: &Vcs) {
        let mut in_round = take(&mut self.in_round);
        in_round.retain(|&place| {
            let has_free = self.free(vcs, &self.candidates[place]).next().is_some();
            let Candidates { arbiter, requesters, .. } = &mut self.candidates[place];
            let Some(rounds) = arbiter.rounds() else { return false };
            if has_free {
                rounds.note_free(places(requesters));
            }
            !rounds.is_mark_due
        });
        self.in_round = in_round;
    }

    /// The selection function: of its grants, a head takes an escape VC last, and prefers candidates
    /// of which two are free. It says whether there was any.
    fn accept(&mut self, vcs: &mut Vcs, request: &Request) -> bool {
        let choices =
            request.choices.iter().map(|choice| (choice, &self.candidates[choice.candidates]));
        let grants = choices.filter(|(choice, candidates)| {
            candidates.pick == Some(choice.place) && candidates.free > 0
        });
        let Some((choice, candidates)) =
            grants.min_by_key(|(_, candidates)| (candidates.is_escape, candidates.free < 2))
        else {
            return false;
        };
        let output = self.free(vcs, candidates).next().expect("it has granted one");
        self.candidates[choice.candidates].is_accepted = true;
        self.awaits_ack[output] =
            vcs.numbering.plane.family.ack_bits() > 0 && vcs.numbering.is_link(output);
        vcs.allocate(request.input, output);
        true
    }

    /// Gives a tail that has been sent its new mark.
    pub fn release(&mut self, vcs: &mut Vcs, Move { from, to }: Move) {
        let place = place_of(&self.candidates, to);
        let Candidates { arbiter, inputs, .. } = &mut self.candidates[place];
        let is_marked = &mut vcs.packets.get_mut(vcs.inputs[from].queue.oldest).is_marked;
        let Some(rounds) = arbiter.rounds() else {
            *is_marked = true;
            return;
        };
        let input = inputs.iter().position(|&input| input == from);
        rounds.note_tail(input.expect("it has asked"), *is_marked);
        *is_marked = rounds.take_mark();
        if *is_marked {
            self.in_round.push(place);
        }
    }
}

/// The place of the candidates that an output VC is among.
fn place_of(all: &[Candidates], output: VcId) -> usize {
    all.partition_point(|candidates| candidates.first <= output) - 1
}
