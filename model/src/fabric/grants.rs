//! Gives output VCs to the heads that want them. Only heads and tails come here.

use std::{hint::select_unpredictable as select, ops::Range};

use super::{Fabric, Lane, LaneId, NO_CREDIT, NO_LANE, NO_VC, layout::Layout, list::List};

/// Routes are remembered while a table of all lanes and destinations has at most this many entries.
const MOST_REMEMBERED_ROUTES: usize = 1 << 20;

/// A pool of output VCs, filed under its first.
#[derive(Clone, Default)]
struct Pool {
    /// The lanes that want the pool and own none of its VCs.
    waiting: Vec<LaneId>,
    /// The place in lane order that was last granted to, and the VC within the pool.
    last_order: u16,
    last_vc: u8,
    vcs: u8,
    is_listed: bool,
}

pub(super) struct Grants {
    pools: Vec<Pool>,
    /// For each output VC, the first of its pool.
    pool_of: Vec<LaneId>,
    /// The pools that may have both a free VC and a waiting lane.
    listed: List<LaneId>,
    /// Lanes with an arriving head, and the VC that each owns unless this cycle grants it away.
    hopeful: List<(LaneId, LaneId)>,
    /// By lane and destination, the pool that the rules gave; empty in a large network.
    routes: Vec<LaneId>,
}

impl Grants {
    /// Sets up the pools, and the owners that they have after reset.
    pub fn new(layout: &Layout, lanes: &mut [Lane]) -> Self {
        let mut pools = vec![Pool::default(); lanes.len()];
        let mut pool_of = vec![NO_LANE; lanes.len()];
        for (router, shape) in layout.network.built_routers() {
            let shape = &layout.network.shapes()[shape];
            for output in &shape.outputs {
                for pool in &output.pools {
                    let first = layout.output(router, output.port) + LaneId::from(pool.vcs.start);
                    let turn = pool.turns[0];
                    let lane = layout.input(router, shape.inputs[turn.input].port);
                    let lane = lane + LaneId::from(turn.lane.0);
                    let vcs = pool.vcs.len();
                    pool_of[first as usize..][..vcs].fill(first);
                    pools[first as usize] =
                        Pool { last_order: layout.order(lane), vcs: vcs as u8, ..Pool::default() };
                    if vcs == 1 {
                        lanes[first as usize].owner = lane;
                    }
                }
            }
        }
        let routes = Some(lanes.len() * layout.network.endpoints());
        let routes =
            vec![NO_LANE; routes.filter(|&all| all <= MOST_REMEMBERED_ROUTES).unwrap_or(0)];
        Grants {
            pools,
            pool_of,
            listed: List::new(lanes.len()),
            hopeful: List::new(lanes.len()),
            routes,
        }
    }

    /// Notes an output VC that has sent a last flit.
    #[inline]
    pub fn note_free(&mut self, vc: LaneId) {
        self.list(self.pool_of[vc as usize]);
    }

    #[inline]
    fn wait(&mut self, lane: LaneId, pool: LaneId) {
        self.pools[pool as usize].waiting.push(lane);
        self.list(pool);
    }

    #[inline]
    fn list(&mut self, first: LaneId) {
        let pool = &mut self.pools[first as usize];
        let is_new = !pool.is_listed & !pool.waiting.is_empty();
        pool.is_listed |= is_new;
        self.listed.push_if(first, is_new);
    }

    /// The VCs of a pool.
    #[inline]
    pub fn vcs(&self, first: LaneId) -> Range<LaneId> {
        first..first + LaneId::from(self.pools[first as usize].vcs)
    }
}

/// Makes `vc` the lane's for its front packet, and says whether the lane is then ready.
#[inline]
fn claim(lanes: &mut [Lane], layout: &Layout, lane: LaneId, vc: LaneId) -> bool {
    let output = &mut lanes[vc as usize];
    (output.owner, output.is_claimed) = (lane, true);
    let lacks_credit = (output.credits == 0) & layout.is_link(vc);
    let lane = &mut lanes[lane as usize];
    lane.next = vc;
    lane.blocked |= select(lacks_credit, NO_CREDIT, 0);
    lane.unblock(NO_VC)
}

impl Fabric<'_> {
    /// The pool that the routing rules give the packet at the front of a lane.
    pub(super) fn route(&self, lane: LaneId) -> LaneId {
        let beat = &self.flits[self.lanes[lane as usize].front as usize].beat;
        let (router, port) = self.layout.input_of(lane);
        let hop = self.layout.network.hop(router, port, self.layout.vc(lane), beat.destination);
        self.layout.output(router, hop.port) + LaneId::from(hop.vcs.start)
    }

    /// The same, from memory where there is room for that.
    #[inline]
    pub(super) fn wanted(&mut self, lane: LaneId) -> LaneId {
        let to = self.flits[self.lanes[lane as usize].front as usize].beat.destination;
        let entry = lane as usize * self.layout.network.endpoints() + to.index();
        match self.grants.routes.get(entry) {
            None => self.route(lane),
            Some(&NO_LANE) => {
                self.grants.routes[entry] = self.route(lane);
                self.grants.routes[entry]
            }
            Some(&pool) => pool,
        }
    }

    /// That pool, and the VC of it that the lane still owns.
    #[inline]
    fn wanted_and_owned(&mut self, lane: LaneId) -> (LaneId, Option<LaneId>) {
        let pool = self.wanted(lane);
        (pool, self.grants.vcs(pool).find(|&vc| self.lanes[vc as usize].owner == lane))
    }

    /// Makes a lane's new head known: it goes on if the lane still owns a VC, and else waits.
    #[inline]
    pub(super) fn announce_head(&mut self, lane: LaneId) {
        match self.wanted_and_owned(lane) {
            (_, Some(vc)) => {
                self.ready.push_if(lane, claim(&mut self.lanes, &self.layout, lane, vc))
            }
            (pool, None) => self.grants.wait(lane, pool),
        }
    }

    /// The same for a head that is only arriving, which does not yet keep a VC from being free.
    #[inline]
    pub(super) fn announce_arrival(&mut self, lane: LaneId) {
        match self.wanted_and_owned(lane) {
            (_, Some(vc)) => self.grants.hopeful.push((lane, vc)),
            (pool, None) => self.grants.wait(lane, pool),
        }
    }

    /// Makes this cycle's grants, one for each pool at most.
    #[inline]
    pub(super) fn grant(&mut self) {
        let Fabric { grants, lanes, layout, ready, .. } = self;
        grants.listed.retain(|first| {
            let pool = &mut grants.pools[first as usize];
            let mut round = (pool.last_vc + 1..pool.vcs).chain(0..pool.last_vc + 1);
            let free = round.find(|&vc| !lanes[first as usize + usize::from(vc)].is_claimed);
            if let Some(vc) = free {
                let distance =
                    |&at: &usize| layout.order(pool.waiting[at]).wrapping_sub(pool.last_order + 1);
                let winner = (0..pool.waiting.len()).min_by_key(distance);
                let lane = pool.waiting.swap_remove(winner.expect("only wanted pools are listed"));
                (pool.last_order, pool.last_vc) = (layout.order(lane), vc);
                ready.push_if(lane, claim(lanes, layout, lane, first + LaneId::from(vc)));
            }
            pool.is_listed = free.is_some() & (pool.vcs > 1) & !pool.waiting.is_empty();
            pool.is_listed
        });
        while let Some((lane, vc)) = grants.hopeful.pop() {
            if lanes[vc as usize].owner == lane {
                ready.push_if(lane, claim(lanes, layout, lane, vc));
            } else {
                grants.wait(lane, grants.pool_of[vc as usize]);
            }
        }
    }
}
