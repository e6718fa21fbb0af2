//! The routers and links, as lanes that pass packets on.
//!
//! There is no loop over routers. A lane is one VC of one channel: the output VC at its near end
//! and the FIFO at its far end. A FIFO is a queue of packets and a count of flits, so a flit's hop
//! only changes counts. A cycle visits the lanes that hold a VC for a packet, and what is on the
//! links. Those loops have no branches, and sort out the lanes that heads, tails and turns concern.

mod admission;
mod answers;
mod claims;
mod counters;
mod detectors;
mod ends;
mod flow;
mod grants;
mod knots;
mod layout;
mod orders;
mod packets;
mod priority;
mod probes;
mod recovery;
mod replays;
mod routes;
mod stages;
mod turns;

use std::{
    hint::select_unpredictable as select,
    mem::{replace, swap},
};

pub use answers::LinkAnswer;
pub use counters::LinkCount;
use flitwise_network::{Network, mechanisms::Switching};
pub(crate) use flow::{Flow, Outlet};
pub(crate) use probes::LaneView;
pub use probes::{LinkCredit, LinkFlit, Wait};

use self::{
    answers::Answers,
    claims::Claims,
    counters::Counters,
    grants::{Grants, Pool},
    layout::Layout,
    packets::{NO_PACKET, PacketId, Packets, UNKNOWN_LENGTH},
    recovery::Recovery,
    replays::Replays,
    routes::Routes,
    stages::Stages,
    turns::Turns,
};
use crate::{Events, list::List};

type LaneId = u32;
const NO_LANE: LaneId = LaneId::MAX;
/// More flits than are ever on their way to one receiver, whose stalls take its turn away instead.
const RECEIVER_CREDITS: i16 = 4;

/// One line of the processor's cache.
#[derive(Clone)]
#[repr(align(64))]
struct Lane {
    /// The packets that have been granted this lane, and have not left it whole.
    front: PacketId,
    back: PacketId,
    /// The flits of the front packet that have left, and all that it has, once that is known here.
    sent: u32,
    length: u32,
    /// The flits that are here.
    flits: u16,
    /// The output VC that the front packet holds.
    next: LaneId,
    /// The next flit to come is a head that the arbiters must hear of.
    expects_head: bool,
    has_input_turn: bool,
    /// In this cycle it is ready and its VC has the output's turn, and it sends no last flit.
    is_favoured: bool,
    /// Its place in its router's lane order, and the next lane that waits for the same pool.
    order: u16,
    rival: LaneId,

    /// As an output VC: the lane that it was last granted to, and the credits that its next flit may spend.
    owner: LaneId,
    credits: i16,
    /// The owner holds it for a packet, or has a head that is about to take it.
    is_claimed: bool,
    /// An endpoint's output counts as having no turn while it has no credit.
    has_output_turn: bool,
    /// The first VC of its pool, and that pool if this is the one.
    first_vc: LaneId,
    pool: Pool,
    /// The flits of the packets that it has been sent whole.
    carried: u64,
}

const _: () = assert!(size_of::<Lane>() == 64);

/// A flit's way through one router.
#[derive(Clone, Copy, Default)]
struct Move {
    from: LaneId,
    to: LaneId,
}

pub(crate) struct Fabric<'a> {
    layout: Layout<'a>,
    lanes: Vec<Lane>,
    packets: Packets,
    routes: Routes,
    grants: Grants,
    /// None with one VC.
    turns: Option<Turns>,
    /// None unless the network has them.
    stages: Option<Stages>,
    counters: Option<Counters>,
    claims: Option<Claims>,
    replays: Option<Replays>,
    answers: Option<Answers>,
    recovery: Option<Recovery>,

    /// Plain wormhole routers have none of these four, and nothing below.
    is_plain: bool,
    has_probes: bool,
    /// The credits that a link's VC keeps back while it has no packet open.
    reserve: i16,
    /// For each sender, whether its lane holds a beat that has not been sent yet.
    is_full: Vec<bool>,
    /// The packets whose last flit has gone to a sink in this cycle.
    dropped: Vec<PacketId>,
    /// The cycles since the reset.
    now: u64,
    pub events: Events,

    /// What the next cycle starts with: the lanes that hold a VC, the last cycle's moves, and the
    /// outputs to endpoints that have a packet.
    holders: List<LaneId>,
    moved: List<Move>,
    receivers: List<LaneId>,

    /// What one phase of a cycle leaves for a later one.
    moving: List<Move>,
    /// The places of those that have ended a packet, among the holders or the receivers.
    tails: List<u32>,
    /// Lanes with a new head at the front, which the arbiters have not heard of.
    heads: List<LaneId>,
    /// Lanes without their input's turn that a flit has reached, and VCs without their output's
    /// that have been claimed.
    stirred: List<LaneId>,
    passed_over: List<LaneId>,
}

impl<'a> Fabric<'a> {
    pub fn new(network: &'a Network) -> Self {
        let (layout, mechanisms) = (Layout::new(network), network.mechanisms());
        let reserves = mechanisms.needs_room() && !mechanisms.claims_vcs();
        let reserve =
            mechanisms.packet_limit.filter(|_| reserves).map_or(0, |flits| flits as i16 - 1);
        let lane = |id: LaneId| Lane {
            front: NO_PACKET,
            back: NO_PACKET,
            sent: 0,
            length: UNKNOWN_LENGTH,
            flits: 0,
            next: NO_LANE,
            expects_head: !layout.is_sink(id),
            has_input_turn: layout.vc(id).0 == 0 || layout.is_sink(id),
            is_favoured: false,
            order: if layout.is_egress(id) { 0 } else { layout.order(id) },
            rival: NO_LANE,
            // No lane asks for itself, so this is as good as no owner, and safe to index with.
            owner: id,
            credits: match layout.is_link(id) {
                true => network.buffer_depth() as i16 - reserve,
                false => RECEIVER_CREDITS,
            },
            is_claimed: false,
            has_output_turn: layout.vc(id).0 == 0 || layout.is_sink(id),
            first_vc: NO_LANE,
            pool: if layout.is_sink(id) { Pool::ALONE } else { Pool::UNUSED },
            carried: 0,
        };
        let mut lanes: Vec<_> = (0..layout.lanes() as LaneId).map(lane).collect();
        let list = || List::new(layout.lanes());
        let claims = mechanisms.claims_vcs().then(|| Claims::new(&layout));
        let recovery = mechanisms.recovery.zip(claims.as_ref());
        Fabric {
            recovery: recovery.map(|(settings, claims)| Recovery::new(settings, &layout, claims)),
            claims,
            replays: (mechanisms.has_groups || mechanisms.drops()).then(|| Replays::new(&layout)),
            answers: (mechanisms.answer_bits() > 0).then(|| Answers::new(&layout)),
            is_plain: mechanisms.is_plain(),
            has_probes: mechanisms.switching == Switching::Circuit,
            reserve,
            is_full: vec![false; network.streams()],
            dropped: Vec::new(),
            now: 0,
            events: Events::default(),
            grants: Grants::new(&layout, &mut lanes),
            routes: Routes::new(&layout),
            turns: (network.vcs() > 1).then(|| Turns::new(&layout)),
            stages: (network.most_stages() > 0).then(|| Stages::new(network)),
            counters: (network.counter_bits() > 0).then(|| Counters::new(&layout)),
            lanes,
            packets: Packets::new(),
            holders: list(),
            moved: List::new(layout.lanes()),
            receivers: list(),
            moving: List::new(layout.lanes()),
            tails: list(),
            heads: list(),
            stirred: list(),
            passed_over: list(),
            layout,
        }
    }

    #[inline]
    pub fn is_at_rest(&self) -> bool {
        self.packets.is_empty()
            && self.moved.is_empty()
            && self.stages.as_ref().is_none_or(Stages::is_empty)
            && self.counters.as_ref().is_none_or(Counters::is_at_rest)
            && self.recovery.as_ref().is_none_or(Recovery::is_at_rest)
    }

    /// Runs one cycle of the routers and links, which is the `now`-th since their reset.
    #[inline]
    pub fn cycle(&mut self, now: u64) {
        self.now = now;
        if self.recovery.is_some() {
            self.watch_routers();
        }
        self.send();
        if self.counters.is_some() {
            self.count();
        }
        if !self.is_plain {
            self.after_send();
        }
        self.land_flits();
        if self.turns.is_some() && self.claims.is_none() {
            if !self.is_plain {
                self.hold_back_heads();
            }
            self.announce_arrivals();
        }
        self.end_packets();
        self.grant();
        self.land_credits();
        if self.turns.is_some() {
            self.pass_turns();
        }
        if !self.is_plain {
            self.after_turns();
        }
        self.announce_heads();
        swap(&mut self.moved, &mut self.moving);
        if let Some(stages) = &mut self.stages {
            stages.delay(&self.moved, &self.layout);
        }
    }

    /// The moves whose flits come off the links in the next cycle, and those whose credits do.
    #[inline]
    fn due<'s>(moved: &'s [Move], stages: &'s Option<Stages>) -> [&'s [Move]; 2] {
        stages.as_ref().map_or([moved; 2], Stages::due)
    }

    #[inline(never)]
    fn send(&mut self) {
        let lanes = &mut self.lanes[..];
        let (mut moving, mut tails) = (self.moving.refill(), self.tails.refill());
        for (place, &from) in self.holders.iter().enumerate() {
            let Lane { next: to, flits, has_input_turn, .. } = lanes[from as usize];
            let vc = &mut lanes[to as usize];
            let is_offered = (flits != 0) & (vc.credits > 0) & vc.has_output_turn;
            let sends = is_offered & has_input_turn;
            vc.credits -= i16::from(sends);

            let lane = &mut lanes[from as usize];
            (lane.flits, lane.is_favoured) = (flits - u16::from(sends), is_offered);
            lane.sent += u32::from(sends);
            moving.push_if(Move { from, to }, sends);
            tails.push_if(place as u32, lane.sent == lane.length);
        }
    }

    #[inline(never)]
    fn land_flits(&mut self) {
        let lanes = &mut self.lanes[..];
        let (mut heads, mut stirred) = (self.heads.refill(), self.stirred.refill());
        for &Move { to, .. } in Self::due(&self.moved, &self.stages)[0] {
            let lane = &mut lanes[to as usize];
            lane.flits += 1;
            heads.push_if(to, replace(&mut lane.expects_head, false));
            stirred.push_if(to, !lane.has_input_turn);
        }
    }

    #[inline]
    fn land_credits(&mut self) {
        let lanes = &mut self.lanes[..];
        for &Move { from, .. } in Self::due(&self.moved, &self.stages)[1] {
            // Nobody reads those of an endpoint's input.
            lanes[from as usize].credits = lanes[from as usize].credits.wrapping_add(1);
        }
    }

    #[inline(never)]
    fn end_packets(&mut self) {
        let (lanes, mut heads) = (&mut self.lanes[..], self.heads.append());
        for &place in self.tails.iter().rev() {
            let id = self.holders.swap_remove(place as usize);
            let lane = &mut lanes[id as usize];
            let (vc, flits) = (replace(&mut lane.next, NO_LANE), lane.sent);
            let packet = self.packets.dequeue(lane);
            lane.is_favoured = false;
            heads.push_if(id, !lane.expects_head);
            let output = &mut lanes[vc as usize];
            output.is_claimed = false;
            output.length = select(output.front == packet, flits, output.length);
            output.carried += u64::from(flits);
            self.grants.note_tail(vc, lanes);
        }
    }
}
