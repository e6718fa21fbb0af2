//! The routers and links, as lanes that wake each other.
//!
//! There is no loop over routers. A lane is one VC of one channel: the output VC at its near end
//! and the FIFO at its far end. It is on the ready list exactly while nothing blocks it, and a
//! cycle visits only that list and the flits and credits that are on links. Each phase is a
//! loop without branches, which sorts its lanes into the lists of the later phases.

mod counters;
mod grants;
mod layout;
mod list;
mod priority;
mod probes;
mod stages;
mod turns;

use std::{
    hint::select_unpredictable as select,
    mem::{replace, swap},
};

pub use counters::LinkCount;
use flitwise_network::{Network, StreamId};
pub(crate) use probes::LaneView;
pub use probes::{LinkCredit, LinkFlit, Wait};

use self::{
    counters::Counters, grants::Grants, layout::Layout, list::List, stages::Stages, turns::Turns,
};
use crate::Beat;

type LaneId = u32;
const NO_LANE: LaneId = LaneId::MAX;
type FlitId = u32;
/// A real slot that holds no flit, so that linking behind it needs no branch.
const NO_FLIT: FlitId = 0;

/// The reasons that keep a lane off the ready list.
const EMPTY: u8 = 1;
const NO_VC: u8 = 2;
const NO_CREDIT: u8 = 4;

#[derive(Clone)]
struct Lane {
    /// The FIFO, as a list through [`Flit::behind`], so that memory follows flits, not depth.
    front: FlitId,
    back: FlitId,
    /// The output VC that the front packet holds.
    next: LaneId,
    /// As an output VC: the lane that it was last granted to, and its credits.
    owner: LaneId,
    credits: u16,
    /// The owner holds it for a packet, or has a head that is about to take it.
    is_claimed: bool,
    blocked: u8,
    has_input_turn: bool,
    /// An endpoint's output counts as having no turn while it has no credit.
    has_output_turn: bool,
    /// The last cycle in which it was due to keep, or at an input to get, the turn.
    input_favoured_in: u32,
    output_held_in: u32,
}

impl Lane {
    /// Clears a reason, and says whether that makes the lane ready.
    #[inline]
    fn unblock(&mut self, reason: u8) -> bool {
        let before = self.blocked;
        self.blocked &= !reason;
        (before != 0) & (self.blocked == 0)
    }
}

#[derive(Clone, Copy, Default)]
struct Flit {
    beat: Beat,
    behind: FlitId,
}

pub(crate) struct Fabric<'a> {
    layout: Layout<'a>,
    lanes: Vec<Lane>,
    flits: Vec<Flit>,
    spare_flits: Vec<FlitId>,
    grants: Grants,
    /// None with one VC.
    turns: Option<Turns>,
    /// None unless the network has them.
    stages: Option<Stages>,
    counters: Option<Counters>,
    /// The cycle, for the lanes' stamps. It is never 0.
    now: u32,

    /// What the next cycle starts with: the ready lanes, and the flits and credits on links.
    /// The refunds are the last cycle's senders; an endpoint's has no effect.
    ready: List<LaneId>,
    arriving: List<(LaneId, FlitId)>,
    refunds: List<LaneId>,

    /// What one phase of a cycle leaves for a later one.
    sending: List<LaneId>,
    tails: List<LaneId>,
    delivered: List<FlitId>,
    filled: List<LaneId>,
    stirred: List<LaneId>,
    /// Lanes with a new head at the front, which the arbiters have not heard of.
    heads: List<LaneId>,
}

impl<'a> Fabric<'a> {
    pub fn new(network: &'a Network) -> Self {
        let layout = Layout::new(network);
        let lane = |id: LaneId| Lane {
            front: NO_FLIT,
            back: NO_FLIT,
            next: NO_LANE,
            // No lane asks for itself, so this is as good as no owner, and safe to index with.
            owner: id,
            credits: network.buffer_depth() as u16,
            is_claimed: false,
            blocked: EMPTY | NO_VC,
            has_input_turn: layout.vc(id).0 == 0,
            has_output_turn: layout.vc(id).0 == 0,
            input_favoured_in: 0,
            output_held_in: 0,
        };
        let mut lanes: Vec<_> = (0..layout.lanes() as LaneId).map(lane).collect();
        let list = || List::new(layout.lanes());
        Fabric {
            grants: Grants::new(&layout, &mut lanes),
            turns: (network.vcs() > 1).then(|| Turns::new(&layout)),
            stages: (network.most_stages() > 0).then(|| Stages::new(network)),
            counters: (network.counter_bits() > 0).then(|| Counters::new(&layout)),
            lanes,
            flits: vec![Flit::default()],
            spare_flits: Vec::new(),
            ready: list(),
            arriving: List::new(layout.lanes()),
            refunds: list(),
            now: 1,
            sending: list(),
            tails: list(),
            delivered: list(),
            filled: list(),
            stirred: list(),
            heads: list(),
            layout,
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.spare_flits.len() + 1 == self.flits.len()
            && self.refunds.is_empty()
            && self.stages.as_ref().is_none_or(Stages::is_empty)
            && self.counters.as_ref().is_none_or(Counters::is_at_rest)
    }

    /// Runs one cycle, and hands on the flits that are sent to endpoints.
    #[inline]
    pub fn cycle(&mut self, mut deliver: impl FnMut(Beat)) {
        self.choose_senders();
        if self.counters.is_some() {
            self.count();
        }
        let waiting = self.ready.len();
        self.land_flits();
        if self.turns.is_some() {
            turns::favour_waiting(&self.ready[..waiting], &mut self.lanes, self.now);
            while let Some(lane) = self.heads.pop() {
                self.announce_arrival(lane);
            }
        }
        self.send();
        self.end_packets();
        self.land_credits();
        self.grant();
        swap(&mut self.refunds, &mut self.sending);
        let stirred = self.stirred.drain();
        if let Some(turns) = &mut self.turns {
            if let Some(priority) = &mut turns.priority {
                priority.note_senders(&self.refunds, &self.arriving, &self.layout);
            }
            turns.pass_outputs(&self.ready, &mut self.lanes, &self.layout, self.now);
            turns.pass_inputs(stirred, &mut self.lanes, &self.layout, self.now);
        }
        while let Some(lane) = self.heads.pop() {
            self.announce_head(lane);
        }
        if let Some(stages) = &mut self.stages {
            stages.delay(&mut self.arriving, &mut self.refunds, &self.layout);
        }
        for &flit in self.delivered.drain() {
            deliver(self.flits[flit as usize].beat);
            self.spare_flits.push(flit);
        }
        self.now = self.now.checked_add(1).unwrap_or_else(|| {
            self.lanes
                .iter_mut()
                .for_each(|lane| (lane.input_favoured_in, lane.output_held_in) = (0, 0));
            1
        });
    }

    /// Whether an endpoint's lane takes a beat in the cycle that has just run.
    #[inline]
    pub fn has_room(&self, stream: StreamId) -> bool {
        self.lanes[self.layout.ingress(stream) as usize].front == NO_FLIT
    }

    /// Makes a beat the front of its sender's lane for the next cycle.
    #[inline]
    pub fn inject(&mut self, stream: StreamId, beat: Beat) {
        let flit = self.spare_flits.pop().unwrap_or_else(|| {
            self.flits.push(Flit::default());
            self.flits.len() as FlitId - 1
        });
        self.flits[flit as usize] = Flit { beat, behind: NO_FLIT };
        let id = self.layout.ingress(stream);
        if let Some(counters) = &mut self.counters {
            counters.note_filled(id);
        }
        let lane = &mut self.lanes[id as usize];
        (lane.front, lane.back) = (flit, flit);
        self.ready.push_if(id, lane.unblock(EMPTY));
        if lane.next == NO_LANE {
            self.announce_head(id);
        }
    }

    /// Gives or takes an endpoint's credit, from the next cycle on. Stalls come and go too often
    /// to be worth waking for, so the lane that waits for this credit stays on the ready list.
    pub fn set_credit(&mut self, stream: StreamId, has_credit: bool) {
        self.lanes[self.layout.egress(stream) as usize].has_output_turn = has_credit;
    }

    #[inline]
    fn choose_senders(&mut self) {
        self.ready.retain(|id| {
            let lane = &self.lanes[id as usize];
            let sends = lane.has_input_turn & self.lanes[lane.next as usize].has_output_turn;
            self.sending.push_if(id, sends);
            !sends
        });
    }

    #[inline]
    fn land_flits(&mut self) {
        let (lanes, flits) = (&mut self.lanes[..], &mut self.flits[..]);
        for &(id, flit) in self.arriving.drain() {
            let lane = &mut lanes[id as usize];
            let was_empty = lane.front == NO_FLIT;
            flits[select(was_empty, NO_FLIT, lane.back) as usize].behind = flit;
            (lane.front, lane.back) = (select(was_empty, flit, lane.front), flit);
            self.filled.push_if(id, was_empty);
        }
        for &id in self.filled.drain() {
            let lane = &mut lanes[id as usize];
            self.ready.push_if(id, lane.unblock(EMPTY));
            self.heads.push_if(id, lane.next == NO_LANE);
            self.stirred.push_if(id, !lane.has_input_turn);
        }
    }

    #[inline]
    fn send(&mut self) {
        let (lanes, flits) = (&mut self.lanes[..], &mut self.flits[..]);
        for &id in self.sending.iter() {
            let Lane { front, next, .. } = lanes[id as usize];
            let flit = &mut flits[front as usize];
            let (behind, is_last) = (replace(&mut flit.behind, NO_FLIT), flit.beat.last);
            flit.beat.routers += 1;

            let (vc, is_link) = (&mut lanes[next as usize], self.layout.is_link(next));
            vc.credits -= u16::from(is_link);
            vc.output_held_in = self.now;
            let blocked =
                select(vc.credits == 0, NO_CREDIT, 0) | select(behind == NO_FLIT, EMPTY, 0);
            let lane = &mut lanes[id as usize];
            (lane.front, lane.blocked, lane.input_favoured_in) = (behind, blocked, self.now);

            self.ready.push_if(id, (blocked | u8::from(is_last)) == 0);
            self.tails.push_if(id, is_last);
            self.arriving.push_if((next, front), is_link);
            self.delivered.push_if(front, !is_link);
        }
    }

    #[inline]
    fn end_packets(&mut self) {
        for &id in self.tails.drain() {
            let lane = &mut self.lanes[id as usize];
            self.heads.push_if(id, lane.front != NO_FLIT);
            (lane.blocked, lane.input_favoured_in) = (lane.blocked & EMPTY | NO_VC, 0);
            let vc = replace(&mut lane.next, NO_LANE);
            let output = &mut self.lanes[vc as usize];
            (output.is_claimed, output.output_held_in) = (false, 0);
            self.grants.note_free(vc);
        }
    }

    #[inline]
    fn land_credits(&mut self) {
        let lanes = &mut self.lanes[..];
        for &id in self.refunds.drain() {
            let vc = &mut lanes[id as usize];
            vc.credits = vc.credits.wrapping_add(1);
            let (owner, reason) = (vc.owner, select(vc.is_claimed, NO_CREDIT, 0));
            self.ready.push_if(owner, lanes[owner as usize].unblock(reason));
        }
    }
}
