//! The default allocator. A grant stays *parked* with its input VC after the packet has gone, so
//! that the next packet from there needs none. It is "Allocating VCs" in `docs/timing.md`.
//!
//! [`general`] has its rules for any candidates and any arbiter. [`plain`] has them for the usual case,
//! in a form that needs no look at a route in the cycles in which nothing happens to it.

mod general;
mod grace;
mod plain;

use flitwise_network::router::Arbiter;

use self::{general::GeneralRoutes, plain::PlainRoutes};
use crate::router::{
    numbering::{ByVc, VcId},
    packets::PacketId,
    route_computation::{RouteCache, first_candidate},
    vcs::Vcs,
};

pub struct ParkedAllocator {
    routes: RouteCache<VcId>,
    /// For each output VC, the place of its route among the general ones, unless it is a plain one.
    places: ByVc<Option<u32>>,
    plain: PlainRoutes,
    general: GeneralRoutes,
}

impl ParkedAllocator {
    /// Also gives the output VCs the owners that they have after reset.
    pub fn new(Vcs { numbering, outputs, .. }: &mut Vcs) -> Self {
        let plane = numbering.plane;
        let goes_round =
            matches!(plane.family.arbiter(), Arbiter::RoundRobin | Arbiter::SenderFair);
        let mut allocator = ParkedAllocator {
            routes: RouteCache::new(numbering),
            places: numbering.table(|_| None),
            plain: PlainRoutes::new(numbering),
            general: GeneralRoutes::new(numbering),
        };
        for (router, variant) in plane.built_routers() {
            let variant = &plane.variants[variant];
            for (output, candidates) in variant.candidate_vcs() {
                let all = numbering.output(router, output.port).among(candidates.vcs.clone());
                let first = numbering.output(router, output.port).plus(candidates.vcs.start);
                let input_of = |place: usize| {
                    let turn = candidates.turns[place];
                    numbering.input(router, variant.inputs[turn.input].port).plus(turn.vc.0)
                };
                if candidates.vcs.len() == 1 {
                    outputs[first].owner = input_of(0);
                }
                if candidates.vcs.len() == 1 && goes_round && plane.grace().is_none() {
                    allocator.plain.add(first, input_of(0));
                    continue;
                }
                let inputs = (0..candidates.turns.len()).map(input_of).collect();
                let (vcs, feeds) = (candidates.vcs.len() as u8, plane.feeds(variant, candidates));
                let place =
                    allocator.general.add(first, vcs, inputs, (plane.family.arbiter(), &feeds));
                for vc in all {
                    allocator.places[vc] = Some(place);
                }
            }
        }
        allocator
    }

    /// The first of the candidate VCs of an input VC's oldest packet.
    #[inline(always)]
    pub fn route(&mut self, vcs: &Vcs, input: VcId) -> VcId {
        self.routes.get(vcs, input, || first_candidate(vcs, input))
    }

    /// Begins a cycle: frees the VCs that have waited long enough for the rest of a round.
    #[inline]
    pub fn end_waits(&mut self, vcs: &Vcs, now: u64) {
        let route = |input| self.routes.get(vcs, input, || first_candidate(vcs, input));
        self.general.end_waits(vcs, now, route);
    }

    /// Has a head ask from the next cycle on. It goes on at once if its input VC still owns one of
    /// its candidates.
    #[inline(always)]
    pub fn request(&mut self, vcs: &mut Vcs, input: VcId, now: u64) {
        let first = self.route(vcs, input);
        match self.places[first] {
            None => self.plain.request(vcs, input, first, now),
            Some(place) => self.general.request(vcs, input, place, now),
        }
    }

    /// The look-ahead request of a head that is only arriving, and so keeps no VC from being granted away.
    #[inline(always)]
    pub fn request_ahead(&mut self, vcs: &Vcs, input: VcId, now: u64) {
        let first = self.route(vcs, input);
        match self.places[first] {
            // An owner may as well wait, since it comes last in the round.
            None => self.plain.wait(vcs, input, first),
            Some(place) => self.general.request_ahead(vcs, input, place, now),
        }
    }

    /// Notes an output VC that has sent the tail of a packet.
    #[inline(always)]
    pub fn release(&mut self, vcs: &mut Vcs, output: VcId, packet: PacketId, now: u64) {
        match self.places[output] {
            None => self.plain.release(vcs, output, packet, now),
            Some(place) => self.general.release(output, packet, place),
        }
    }

    /// Makes this cycle's grants, one for each route at most.
    #[inline(never)]
    pub fn grant(&mut self, vcs: &mut Vcs, now: u64) {
        self.plain.grant(vcs, now);
        self.general.grant(vcs, now);
    }
}
