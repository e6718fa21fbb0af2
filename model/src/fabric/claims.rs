//! Gives output VCs to heads where each claims its own: every pool that a head seeks bids for one
//! lane, and a lane accepts one bid.

use std::{mem::take, ops::Range, rc::Rc};

use flitwise_network::{Hop, Vc, shape::Output};

use super::{
    Fabric, Lane, LaneId,
    layout::Layout,
    orders::{Candidate, Order},
    routes::MOST_REMEMBERED,
};

pub(super) struct Pool {
    pub vcs: Range<LaneId>,
    /// The credits that a VC needs to be free.
    room: i16,
    pub is_reserve: bool,
    /// The lanes that have a turn into it, in lane order.
    lanes: Vec<LaneId>,
    order: Order,
    /// In this cycle: who wants it, who is picked, how many VCs are free, and whether one is taken.
    candidates: Vec<Candidate>,
    pick: Option<usize>,
    free: usize,
    is_taken: bool,
}

/// A pool that a head may take, and its lane's place in that.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub pool: usize,
    place: usize,
}

/// A head that has no VC.
pub(super) struct Seeker {
    pub lane: LaneId,
    since: u64,
    /// The preferred first.
    pub choices: Rc<[Choice]>,
    pub was_suspect: bool,
}

pub(super) struct Claims {
    /// In the order of their VCs.
    pub pools: Vec<Pool>,
    pub seekers: Vec<Seeker>,
    wanted: Vec<usize>,
    /// By destination and lane; empty in a large network.
    known: Vec<Option<Rc<[Choice]>>>,
    /// For each VC, whether its last head is yet to be answered.
    pub awaiting: Vec<bool>,
}

impl Claims {
    pub fn new(layout: &Layout) -> Self {
        let (network, mut pools) = (layout.network, Vec::new());
        for (router, shape) in network.built_routers() {
            let shape = &network.shapes()[shape];
            for (&Output { port, .. }, pool) in shape.pools() {
                let (first, vc) = (layout.output(router, port), Vc(pool.vcs.start));
                let turns =
                    pool.turns.iter().map(|turn| (shape.inputs[turn.input].port, turn.lane));
                let weights = turns.clone().map(|(input, _)| network.weight(router, input, port));
                pools.push(Pool {
                    vcs: first + LaneId::from(pool.vcs.start)..first + LaneId::from(pool.vcs.end),
                    room: port.direction().map_or(i16::MIN, |_| network.room(port, vc) as i16),
                    is_reserve: network.policy().is_reserve(port, vc),
                    lanes: turns
                        .map(|(input, own)| layout.input(router, input) + LaneId::from(own.0))
                        .collect(),
                    order: Order::new(network.arbiter_of(port, vc), weights),
                    candidates: Vec::new(),
                    pick: None,
                    free: 0,
                    is_taken: false,
                });
            }
        }
        pools.sort_unstable_by_key(|pool| pool.vcs.start);
        let entries =
            Some(layout.input_lanes() * network.endpoints()).filter(|&all| all <= MOST_REMEMBERED);
        let (known, awaiting) = (vec![None; entries.unwrap_or(0)], vec![false; layout.lanes()]);
        Claims { pools, seekers: Vec::new(), wanted: Vec::new(), known, awaiting }
    }

    /// The free VCs of a pool.
    pub fn free(&self, pool: usize, lanes: &[Lane]) -> impl Iterator<Item = LaneId> {
        let Pool { ref vcs, room, .. } = self.pools[pool];
        vcs.clone().filter(move |&vc| {
            let own = &lanes[vc as usize];
            !own.is_claimed && own.credits >= room && !self.awaiting[vc as usize]
        })
    }

    /// Notes a link's or an endpoint's VC that sends a last flit.
    pub fn note_tail(&mut self, vc: LaneId, now: u64) {
        let pool = self.pools.partition_point(|own| own.vcs.end <= vc);
        self.pools[pool].order.note_tail(now);
    }

    fn choices(&self, lane: LaneId, hops: &[Hop], layout: &Layout) -> Rc<[Choice]> {
        let choice = |hop: &Hop| {
            let first = layout.pool(layout.input_of(lane).0, hop);
            let pool = self.pools.partition_point(|own| own.vcs.start < first);
            let place = self.pools[pool].lanes.iter().position(|&own| own == lane);
            Choice { pool, place: place.expect("the proof has followed every choice") }
        };
        hops.iter().map(choice).collect()
    }
}

impl Fabric<'_> {
    /// Has the head at a lane's front seek a VC from the next cycle.
    #[inline(never)]
    pub(super) fn seek(&mut self, lane: LaneId) {
        let (layout, head) = (&self.layout, self.packets.front(&self.lanes[lane as usize]).head);
        let Some(claims) = &mut self.claims else { return };
        let ((router, input), to) = (layout.input_of(lane), head.destination);
        let entry = to.index() * layout.input_lanes() + lane as usize;
        let choices = claims.known.get(entry).cloned().flatten().unwrap_or_else(|| {
            let hops = match self.replays.as_ref().and_then(|own| own.branch(lane, &head, layout)) {
                Some(hop) => vec![hop.clone()],
                None => layout.network.choices(router, input, layout.vc(lane), to),
            };
            let choices = claims.choices(lane, &hops, layout);
            claims.known.get_mut(entry).into_iter().for_each(|own| *own = Some(choices.clone()));
            choices
        });
        claims.seekers.push(Seeker { lane, since: self.now + 1, choices, was_suspect: false });
    }

    /// Makes this cycle's grants, before its tails and credits free any VC. `rescued` is the one
    /// lane that may enter a recovery lane; says whether it does.
    pub(super) fn allocate(&mut self, rescued: Option<LaneId>) -> bool {
        let Some(mut claims) = self.claims.take() else { return false };
        let (mut seekers, mut wanted) = (take(&mut claims.seekers), take(&mut claims.wanted));
        for &Seeker { lane, since, ref choices, .. } in &seekers {
            let is_barred =
                self.recovery.is_some() && self.layout.vc(lane).0 > 0 && rescued != Some(lane);
            for &Choice { pool: number, place } in choices.iter() {
                let pool = &mut claims.pools[number];
                if !(is_barred && pool.is_reserve) {
                    wanted.extend(pool.candidates.is_empty().then_some(number));
                    pool.candidates.push(Candidate { place, since });
                }
            }
        }
        for &number in &wanted {
            let (free, pool) =
                (claims.free(number, &self.lanes).count(), &mut claims.pools[number]);
            (pool.pick, pool.free) = (pool.order.pick(&pool.candidates, self.now), free);
        }
        let mut has_entered = false;
        seekers.retain(|&Seeker { lane, ref choices, .. }| {
            let pools = choices.iter().map(|own| (own, &claims.pools[own.pool]));
            let bids = pools.filter(|(own, pool)| pool.pick == Some(own.place) && pool.free > 0);
            let Some((&Choice { pool, .. }, _)) =
                bids.min_by_key(|own| (own.1.is_reserve, own.1.free < 2))
            else {
                return !self.drop_loser(lane);
            };
            let vc = claims.free(pool, &self.lanes).next().expect("it has bid one");
            claims.awaiting[vc as usize] = self.answers.is_some() && self.layout.is_link(vc);
            claims.pools[pool].is_taken = true;
            has_entered |= claims.pools[pool].is_reserve;
            self.claim(lane, vc);
            false
        });
        for number in wanted.drain(..) {
            let pool = &mut claims.pools[number];
            pool.candidates.clear();
            let (pick, is_taken) = (pool.pick.take(), take(&mut pool.is_taken));
            pick.into_iter().for_each(|pick| pool.order.note(pick, is_taken, self.now));
        }
        self.claims = Some(Claims { seekers, wanted, ..claims });
        has_entered
    }
}
