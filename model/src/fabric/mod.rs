//! The routers and links, as lanes that wake each other.
//!
//! There is no loop over routers. A lane is one VC of one channel: the output VC at its near end
//! and the FIFO at its far end. It is on the ready list exactly while nothing blocks it, and a
//! cycle visits only that list and the flits and credits that are on links.

mod grants;
mod layout;
mod probes;
mod turns;

use std::mem::{swap, take};

use flitwise_network::{EndpointId, Network};
pub use probes::{LinkCredit, LinkFlit, Wait};

use self::{grants::Grants, layout::Layout, turns::Turns};
use crate::Beat;

type LaneId = u32;
type FlitId = u32;
const NONE: u32 = u32::MAX;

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
}

#[derive(Clone, Copy)]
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

    /// The lanes that are ready in the next cycle, and the list that the cycle works through.
    ready: Vec<LaneId>,
    working: Vec<LaneId>,
    /// What is on the links in the next cycle.
    arriving: Vec<(LaneId, FlitId)>,
    refunds: Vec<LaneId>,
    refunds_due: Vec<LaneId>,
    /// Lanes with a new head at the front, which the arbiters hear of only in the next cycle.
    late_heads: Vec<LaneId>,
}

impl<'a> Fabric<'a> {
    pub fn new(network: &'a Network) -> Self {
        let layout = Layout::new(network);
        let lane = Lane {
            front: NONE,
            back: NONE,
            next: NONE,
            owner: NONE,
            credits: network.buffer_depth() as u16,
            is_claimed: false,
            blocked: EMPTY | NO_VC,
        };
        let mut lanes = vec![lane; layout.lanes()];
        Fabric {
            grants: Grants::new(&layout, &mut lanes),
            turns: (network.vcs() > 1).then(|| Turns::new(&layout)),
            layout,
            lanes,
            flits: Vec::new(),
            spare_flits: Vec::new(),
            ready: Vec::new(),
            working: Vec::new(),
            arriving: Vec::new(),
            refunds: Vec::new(),
            refunds_due: Vec::new(),
            late_heads: Vec::new(),
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.spare_flits.len() == self.flits.len() && self.refunds.is_empty()
    }

    /// Runs one cycle, and hands on the flits that are sent to endpoints.
    #[inline]
    pub fn cycle(&mut self, mut deliver: impl FnMut(Beat)) {
        swap(&mut self.ready, &mut self.working);
        swap(&mut self.refunds, &mut self.refunds_due);
        self.land_flits();

        let mut working = take(&mut self.working);
        for lane in working.drain(..) {
            let next = self.lanes[lane as usize].next;
            let has_turns = self.turns.as_mut().is_none_or(|turns| turns.lets_send(lane, next));
            if has_turns && self.lanes[next as usize].credits > 0 {
                self.send(lane, next, &mut deliver);
            } else {
                self.ready.push(lane);
            }
        }
        self.working = working;

        self.land_credits();
        self.grant();
        if let Some(turns) = &mut self.turns {
            turns.pass_on(self.ready.iter().map(|&lane| self.lanes[lane as usize].next));
        }
        while let Some(lane) = self.late_heads.pop() {
            self.announce_head(lane);
        }
    }

    /// Whether an endpoint's lane takes a beat in the cycle that has just run.
    #[inline]
    pub fn has_room(&self, endpoint: EndpointId) -> bool {
        self.lanes[self.layout.ingress(endpoint) as usize].front == NONE
    }

    /// Makes a beat the front of its sender's lane for the next cycle.
    #[inline]
    pub fn inject(&mut self, beat: Beat) {
        let flit = Flit { beat, behind: NONE };
        let id = self.spare_flits.pop().unwrap_or_else(|| {
            self.flits.push(flit);
            self.flits.len() as FlitId - 1
        });
        self.flits[id as usize] = flit;
        let lane = self.layout.ingress(beat.source);
        if self.fill(lane, id) {
            self.announce_head(lane);
        }
    }

    /// Gives or takes an endpoint's credit, from the next cycle on. Stalls come and go too often
    /// to be worth waking for, so the lane that waits for this credit stays on the ready list.
    pub fn set_credit(&mut self, endpoint: EndpointId, has_credit: bool) {
        let lane = self.layout.egress(endpoint);
        self.lanes[lane as usize].credits = has_credit.into();
        if let Some(turns) = &mut self.turns {
            turns.set_open(lane, has_credit);
        }
    }

    #[inline]
    fn unblock(&mut self, lane: LaneId, reason: u8) {
        let blocked = &mut self.lanes[lane as usize].blocked;
        if *blocked == reason {
            self.ready.push(lane);
        }
        *blocked &= !reason;
    }

    /// Puts a flit into an empty lane, and says whether it is a head.
    #[inline]
    fn fill(&mut self, lane: LaneId, flit: FlitId) -> bool {
        let state = &mut self.lanes[lane as usize];
        (state.front, state.back) = (flit, flit);
        let is_head = state.next == NONE;
        self.unblock(lane, EMPTY);
        is_head
    }

    #[inline]
    fn land_flits(&mut self) {
        let mut arriving = take(&mut self.arriving);
        for (lane, flit) in arriving.drain(..) {
            let state = &mut self.lanes[lane as usize];
            if state.front != NONE {
                self.flits[state.back as usize].behind = flit;
                state.back = flit;
                continue;
            }
            let is_head = self.fill(lane, flit);
            match &mut self.turns {
                Some(turns) => {
                    turns.note_filled(lane);
                    if is_head {
                        self.announce_arrival(lane);
                    }
                }
                None if is_head => self.late_heads.push(lane),
                None => {}
            }
        }
        self.arriving = arriving;
    }

    #[inline]
    fn land_credits(&mut self) {
        while let Some(lane) = self.refunds_due.pop() {
            let vc = &mut self.lanes[lane as usize];
            vc.credits += 1;
            if vc.credits == 1 && vc.is_claimed {
                let owner = vc.owner;
                self.unblock(owner, NO_CREDIT);
            }
        }
    }

    #[inline]
    fn send(&mut self, lane: LaneId, next: LaneId, deliver: &mut impl FnMut(Beat)) {
        let id = self.lanes[lane as usize].front;
        let flit = &mut self.flits[id as usize];
        let (behind, is_last) = (std::mem::replace(&mut flit.behind, NONE), flit.beat.last);
        flit.beat.routers += 1;

        let mut blocked = if behind == NONE { EMPTY } else { 0 };
        if self.layout.is_link(next) {
            self.arriving.push((next, id));
            let credits = &mut self.lanes[next as usize].credits;
            *credits -= 1;
            blocked |= if *credits == 0 { NO_CREDIT } else { 0 };
        } else {
            deliver(flit.beat);
            self.spare_flits.push(id);
        }
        if self.layout.is_link(lane) {
            self.refunds.push(lane);
        }
        if let Some(turns) = &mut self.turns {
            turns.note_sent(lane, next, is_last, behind == NONE);
        }

        if is_last {
            blocked = blocked & EMPTY | NO_VC;
            self.lanes[lane as usize].next = NONE;
            self.release(next);
            if behind != NONE {
                self.late_heads.push(lane);
            }
        }
        let state = &mut self.lanes[lane as usize];
        (state.front, state.blocked) = (behind, blocked);
        if blocked == 0 {
            self.ready.push(lane);
        }
    }
}
