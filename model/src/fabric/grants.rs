//! Gives output VCs to the heads that want them. Only heads and tails come here.

use std::ops::Range;

use super::{Fabric, Lane, LaneId, NO_CREDIT, NO_VC, NONE, layout::Layout};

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
    listed: Vec<LaneId>,
    /// Lanes with an arriving head, and the VC that each owns unless this cycle grants it away.
    hopeful: Vec<(LaneId, LaneId)>,
}

impl Grants {
    /// Sets up the pools, and the owners that they have after reset.
    pub fn new(layout: &Layout, lanes: &mut [Lane]) -> Self {
        let mut pools = vec![Pool::default(); lanes.len()];
        let mut pool_of = vec![NONE; lanes.len()];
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
        Grants { pools, pool_of, listed: Vec::new(), hopeful: Vec::new() }
    }

    #[inline]
    fn list(&mut self, first: LaneId) {
        let pool = &mut self.pools[first as usize];
        if !pool.is_listed && !pool.waiting.is_empty() {
            pool.is_listed = true;
            self.listed.push(first);
        }
    }
}

impl Fabric<'_> {
    /// The output VCs that the packet at the front of a lane may take.
    #[inline]
    pub(super) fn pool_wanted_by(&self, lane: LaneId) -> Range<LaneId> {
        let beat = &self.flits[self.lanes[lane as usize].front as usize].beat;
        let (router, port) = self.layout.input_of(lane);
        let hop = self.layout.network.hop(router, port, self.layout.vc(lane), beat.destination);
        let output = self.layout.output(router, hop.port);
        output + LaneId::from(hop.vcs.start)..output + LaneId::from(hop.vcs.end)
    }

    /// Makes a lane's new head known: it goes on if the lane still owns a VC, and else waits.
    pub(super) fn announce_head(&mut self, lane: LaneId) {
        let pool = self.pool_wanted_by(lane);
        self.claim_or_wait(lane, pool.start, self.owned_in(pool, lane));
    }

    /// The same for a head that is only arriving, which does not yet keep a VC from being free.
    pub(super) fn announce_arrival(&mut self, lane: LaneId) {
        let pool = self.pool_wanted_by(lane);
        match self.owned_in(pool.clone(), lane) {
            Some(vc) => self.grants.hopeful.push((lane, vc)),
            None => self.claim_or_wait(lane, pool.start, None),
        }
    }

    #[inline]
    fn owned_in(&self, mut pool: Range<LaneId>, lane: LaneId) -> Option<LaneId> {
        pool.find(|&vc| self.lanes[vc as usize].owner == lane)
    }

    #[inline]
    fn claim_or_wait(&mut self, lane: LaneId, pool: LaneId, owned: Option<LaneId>) {
        match owned {
            Some(vc) => self.claim(lane, vc),
            None => {
                self.grants.pools[pool as usize].waiting.push(lane);
                self.grants.list(pool);
            }
        }
    }

    #[inline]
    fn claim(&mut self, lane: LaneId, vc: LaneId) {
        let output = &mut self.lanes[vc as usize];
        (output.owner, output.is_claimed) = (lane, true);
        let lacks_credit = output.credits == 0 && self.layout.is_link(vc);
        let state = &mut self.lanes[lane as usize];
        state.next = vc;
        state.blocked |= if lacks_credit { NO_CREDIT } else { 0 };
        self.unblock(lane, NO_VC);
    }

    /// Frees an output VC that has sent a last flit.
    #[inline]
    pub(super) fn release(&mut self, vc: LaneId) {
        self.lanes[vc as usize].is_claimed = false;
        self.grants.list(self.grants.pool_of[vc as usize]);
    }

    /// Makes this cycle's grants, one for each pool at most.
    pub(super) fn grant(&mut self) {
        let mut listed = std::mem::take(&mut self.grants.listed);
        listed.retain(|&first| {
            let pool = &mut self.grants.pools[first as usize];
            let mut round = (pool.last_vc + 1..pool.vcs).chain(0..=pool.last_vc);
            let free = round.find(|&vc| !self.lanes[first as usize + usize::from(vc)].is_claimed);
            let distance =
                |&at: &usize| self.layout.order(pool.waiting[at]).wrapping_sub(pool.last_order + 1);
            let (Some(vc), Some(winner)) = (free, (0..pool.waiting.len()).min_by_key(distance))
            else {
                pool.is_listed = false;
                return false;
            };
            let lane = pool.waiting.swap_remove(winner);
            (pool.last_order, pool.last_vc) = (self.layout.order(lane), vc);
            pool.is_listed = pool.vcs > 1 && !pool.waiting.is_empty();
            let stays = pool.is_listed;
            self.claim(lane, first + LaneId::from(vc));
            stays
        });
        self.grants.listed = listed;
        while let Some((lane, vc)) = self.grants.hopeful.pop() {
            let pool = self.grants.pool_of[vc as usize];
            self.claim_or_wait(lane, pool, self.owned_in(vc..vc + 1, lane));
        }
    }
}
