//! Gives output VCs to the heads that want them. Only heads and tails come here.

use std::{mem::replace, ops::Range};

use super::{
    Fabric, Lane, LaneId, NO_LANE,
    layout::Layout,
    turns::{bits, next_after},
};
use crate::list::List;

/// A pool of output VCs, filed under its first.
#[derive(Clone, Copy)]
pub(super) struct Pool {
    /// The lanes that want the pool and hold none of its VCs, as a list through [`Lane::rival`].
    waiting: LaneId,
    /// The place in lane order that was last granted to, and the VC within the pool.
    last_order: u16,
    last_vc: u8,
    vcs: u8,
    /// Whether it is among the larger pools that may make a grant; and while it is, a bit for each
    /// VC that sends a last flit in this cycle.
    is_listed: bool,
    ending: u16,
}

impl Pool {
    pub const UNUSED: Pool =
        Pool { waiting: NO_LANE, last_order: 0, last_vc: 0, vcs: 0, ending: 0, is_listed: false };

    /// That of a VC which nobody waits for.
    pub const ALONE: Pool = Pool { vcs: 1, ..Pool::UNUSED };

    /// The VCs, given the first.
    #[inline]
    pub fn vcs(&self, first: LaneId) -> Range<LaneId> {
        first..first + LaneId::from(self.vcs)
    }

    /// How long after the last one granted a lane comes, going round.
    #[inline]
    fn distance(&self, lane: &Lane) -> u16 {
        lane.order.wrapping_sub(self.last_order + 1)
    }
}

pub(super) struct Grants {
    /// The pools that may make a grant: those of one VC, and the larger ones.
    single: List<LaneId>,
    shared: Vec<LaneId>,
    /// Lanes with an arriving head, and the VC of a larger pool that each owns unless this cycle
    /// grants it away.
    hopeful: Vec<(LaneId, LaneId)>,
}

impl Grants {
    /// Sets up the pools, and the owners that they have after reset.
    pub fn new(layout: &Layout, lanes: &mut [Lane]) -> Self {
        for (router, shape) in layout.network.built_routers() {
            let shape = &layout.network.shapes()[shape];
            for output in &shape.outputs {
                for pool in &output.pools {
                    let first = layout.output(router, output.port) + LaneId::from(pool.vcs.start);
                    let turn = pool.turns[0];
                    let lane = layout.input(router, shape.inputs[turn.input].port);
                    let lane = lane + LaneId::from(turn.lane.0);
                    let vcs = &mut lanes[first as usize..][..pool.vcs.len()];
                    vcs.iter_mut().for_each(|vc| vc.first_vc = first);
                    let last_order = layout.order(lane);
                    vcs[0].pool = Pool { last_order, vcs: vcs.len() as u8, ..Pool::UNUSED };
                    if let [only] = vcs {
                        only.owner = lane;
                    }
                }
            }
        }
        Grants { single: List::new(2 * lanes.len()), shared: Vec::new(), hopeful: Vec::new() }
    }

    /// Notes an output VC that has sent a last flit.
    #[inline]
    pub fn note_tail(&mut self, vc: LaneId, lanes: &mut [Lane]) {
        let Lane { pool, first_vc, .. } = lanes[vc as usize];
        if pool.vcs == 1 {
            return self.single.push_if(vc, pool.waiting != NO_LANE);
        }
        let pool = &mut lanes[first_vc as usize].pool;
        if pool.waiting != NO_LANE {
            self.list_shared(first_vc, pool);
        }
        pool.ending |= u16::from(pool.is_listed) << (vc - first_vc);
    }

    #[inline(always)]
    fn wait(&mut self, lane: LaneId, first: LaneId, lanes: &mut [Lane]) {
        let vc = &mut lanes[first as usize];
        let rival = replace(&mut vc.pool.waiting, lane);
        if vc.pool.vcs == 1 {
            self.single.push_if(first, !vc.is_claimed & (rival == NO_LANE));
        } else {
            self.list_shared(first, &mut vc.pool);
        }
        lanes[lane as usize].rival = rival;
    }

    #[inline]
    fn list_shared(&mut self, first: LaneId, pool: &mut Pool) {
        if !replace(&mut pool.is_listed, true) {
            self.shared.push(first);
        }
    }
}

/// The first of a pool's waiting lanes, going round, and the lane before it in their list.
#[inline]
fn first_waiting(pool: &Pool, lanes: &[Lane]) -> (LaneId, LaneId) {
    let (mut best, mut at) = ((pool.waiting, NO_LANE), pool.waiting);
    while let rival = lanes[at as usize].rival
        && rival != NO_LANE
    {
        if pool.distance(&lanes[rival as usize]) < pool.distance(&lanes[best.0 as usize]) {
            best = (rival, at);
        }
        at = rival;
    }
    best
}

#[inline]
fn stop_waiting((lane, before): (LaneId, LaneId), first: LaneId, lanes: &mut [Lane]) {
    let rest = lanes[lane as usize].rival;
    match before {
        NO_LANE => lanes[first as usize].pool.waiting = rest,
        _ => lanes[before as usize].rival = rest,
    }
}

/// The VC of a pool that a lane owns.
#[inline]
fn owned(lane: LaneId, first: LaneId, lanes: &[Lane]) -> Option<LaneId> {
    lanes[first as usize].pool.vcs(first).find(|&vc| lanes[vc as usize].owner == lane)
}

impl Fabric<'_> {
    /// Makes `vc` the lane's for its front packet.
    #[inline(always)]
    fn assign(&mut self, lane: LaneId, vc: LaneId) {
        let lanes = &mut self.lanes[..];
        let input = &mut lanes[lane as usize];
        (input.next, input.length) = (vc, self.packets.front(input).flits);
        let packet = input.front;
        let output = &mut lanes[vc as usize];
        (output.owner, output.is_claimed) = (lane, true);
        self.packets.enqueue(output, packet);
        self.passed_over.push_if(vc, !output.has_output_turn & self.layout.is_link(vc));
    }

    /// The same for a lane that held none.
    #[inline(always)]
    pub(super) fn claim(&mut self, lane: LaneId, vc: LaneId) {
        self.assign(lane, vc);
        self.holders.push(lane);
    }

    /// The same in a larger pool, which a head that finds its VC full may move in.
    #[inline]
    fn claim_shared(&mut self, lane: LaneId, vc: LaneId) {
        self.claim(lane, vc);
        let Lane { first_vc, credits, .. } = self.lanes[vc as usize];
        if credits <= 0 {
            self.grants.list_shared(first_vc, &mut self.lanes[first_vc as usize].pool);
        }
    }

    /// Makes the new heads known: one goes on if its lane still owns a VC, and else waits.
    #[inline(never)]
    pub(super) fn announce_heads(&mut self) {
        while let Some(lane) = self.heads.pop() {
            if self.layout.is_egress(lane) {
                self.receivers.push(lane);
            } else {
                self.announce_head(lane);
            }
        }
    }

    #[inline]
    pub(super) fn announce_head(&mut self, lane: LaneId) {
        if self.claims.is_some() {
            return self.seek(lane);
        }
        let first = self.wanted(lane);
        let Lane { owner, pool, .. } = self.lanes[first as usize];
        if pool.vcs == 1 && owner == lane {
            self.claim(lane, first);
        } else if pool.vcs > 1
            && let Some(vc) = owned(lane, first, &self.lanes)
        {
            self.claim_shared(lane, vc);
        } else {
            self.grants.wait(lane, first, &mut self.lanes);
        }
    }

    /// The same for heads that are only arriving, which do not yet keep a VC from being free. The
    /// owner of a pool's only VC may as well wait, since it comes last in the round.
    #[inline(never)]
    pub(super) fn announce_arrivals(&mut self) {
        let lanes = &mut self.lanes[..];
        for &lane in self.heads.drain() {
            if self.layout.is_egress(lane) {
                self.receivers.push(lane);
                continue;
            }
            let head = &self.packets.front(&lanes[lane as usize]).head;
            let first = self.routes.pool(lane, head, (&self.layout, &self.replays));
            if lanes[first as usize].pool.vcs > 1
                && let Some(vc) = owned(lane, first, lanes)
            {
                self.grants.hopeful.push((lane, vc));
            } else {
                self.grants.wait(lane, first, lanes);
            }
        }
    }

    /// Makes this cycle's grants, one for each pool at most.
    #[inline(never)]
    pub(super) fn grant(&mut self) {
        while let Some(vc) = self.grants.single.pop() {
            let lanes = &mut self.lanes[..];
            if lanes[vc as usize].is_claimed {
                continue;
            }
            let winner = first_waiting(&lanes[vc as usize].pool, lanes);
            stop_waiting(winner, vc, lanes);
            lanes[vc as usize].pool.last_order = lanes[winner.0 as usize].order;
            self.claim(winner.0, vc);
        }
        for place in (0..self.grants.shared.len()).rev() {
            let first = self.grants.shared[place];
            let stays = self.grant_shared(first);
            let pool = &mut self.lanes[first as usize].pool;
            (pool.ending, pool.is_listed) = (0, stays);
            if !stays {
                self.grants.shared.swap_remove(place);
            }
        }
        while let Some((lane, vc)) = self.grants.hopeful.pop() {
            match self.lanes[vc as usize] {
                Lane { owner, .. } if owner == lane => self.claim_shared(lane, vc),
                Lane { first_vc, .. } => self.grants.wait(lane, first_vc, &mut self.lanes),
            }
        }
    }

    /// Makes the grant or the move of a pool of several VCs, and says whether it may make one in
    /// the next cycle.
    #[inline]
    fn grant_shared(&mut self, first: LaneId) -> bool {
        let (pool, lanes) = (self.lanes[first as usize].pool, &mut self.lanes[..]);
        let (mut free, mut full) = (0u16, 0u16);
        for vc in lanes[first as usize..][..pool.vcs.into()].iter().rev() {
            free = free << 1 | u16::from(!vc.is_claimed);
            full = full << 1 | u16::from(vc.credits <= 0);
        }
        if pool.waiting != NO_LANE && free != 0 {
            let (winner, last_vc) = (first_waiting(&pool, lanes), next_after(pool.last_vc, free));
            let last_order = lanes[winner.0 as usize].order;
            lanes[first as usize].pool = Pool { last_order, last_vc, ..pool };
            stop_waiting(winner, first, lanes);
            self.claim(winner.0, first + LaneId::from(last_vc));
            return full != 0 || self.lanes[first as usize].pool.waiting != NO_LANE;
        }
        let is_blocked = |vc: &LaneId| lanes[lanes[*vc as usize].owner as usize].sent == 0;
        let Some(blocked) = bits(full & !free).map(|vc| first + vc).find(is_blocked) else {
            return false;
        };
        if let Some(idle) = bits(free & !full & !pool.ending).next() {
            let left = &mut lanes[blocked as usize];
            let mover = replace(&mut left.owner, blocked);
            left.is_claimed = false;
            self.packets.withdraw(left);
            self.assign(mover, first + idle);
        }
        true
    }
}
