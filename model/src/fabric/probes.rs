//! Views into the fabric: what is on its links, and who waits for whom.

use flitwise_network::{ChannelId, EndpointId, Port, RouterId, Vc};
use serde::Serialize;

use super::{Fabric, FlitId, LaneId, NO_FLIT, NO_LANE};
use crate::Beat;

/// A flit on a link.
#[derive(Clone, Copy, Debug)]
pub struct LinkFlit {
    /// The link.
    pub channel: ChannelId,
    /// Its VC.
    pub vc: Vc,
    /// What it carries.
    pub beat: Beat,
}

/// A credit on its way back along a link.
#[derive(Clone, Copy, Debug)]
pub struct LinkCredit {
    /// The link.
    pub channel: ChannelId,
    /// Its VC.
    pub vc: Vc,
}

/// A packet that waits for another.
#[derive(Clone, Debug, Serialize)]
pub struct Wait {
    /// Its number.
    pub packet: u64,
    /// Its sender.
    pub source: EndpointId,
    /// Its receiver.
    pub destination: EndpointId,
    /// Where it is stuck.
    pub router: RouterId,
    /// The output that it cannot take.
    pub port: String,
    /// The packet that is in its way.
    pub waits_for: u64,
}

/// A lane as coverage sees it.
pub(crate) struct LaneView<'f> {
    pub router: RouterId,
    pub input: Port,
    pub vc: Vc,
    /// The link that feeds it.
    pub channel: Option<ChannelId>,
    pub front: Option<&'f Beat>,
    /// Whether the router at the other end of that link may send to it.
    pub has_credit: bool,
}

impl Fabric<'_> {
    pub fn lane_count(&self) -> usize {
        self.layout.input_lanes()
    }

    /// The lanes that sent a flit in the last cycle.
    pub fn last_senders(&self) -> impl Iterator<Item = usize> {
        let senders = self.stages.as_ref().map_or(&self.refunds[..], |stages| &stages.senders);
        senders.iter().map(|&lane| lane as usize)
    }

    #[inline]
    pub fn view(&self, lane: usize) -> LaneView<'_> {
        let id = lane as LaneId;
        let (router, input) = self.layout.input_of(id);
        let channel = self.layout.is_link(id).then(|| self.layout.channel(id));
        let has_credit = self.lanes[lane].credits > 0;
        LaneView {
            router,
            input,
            vc: self.layout.vc(id),
            channel,
            front: self.front(id),
            has_credit,
        }
    }

    pub fn flits_in(&self, lane: usize) -> usize {
        let behind = |&flit: &FlitId| Some(self.flits[flit as usize].behind);
        let flits = std::iter::successors(Some(self.lanes[lane].front), behind);
        flits.take_while(|&flit| flit != NO_FLIT).count()
    }

    pub fn link_flits(&self) -> impl Iterator<Item = LinkFlit> {
        self.arriving.iter().map(|&(lane, flit)| LinkFlit {
            channel: self.layout.channel(lane),
            vc: self.layout.vc(lane),
            beat: self.flits[flit as usize].beat,
        })
    }

    pub fn link_credits(&self) -> impl Iterator<Item = LinkCredit> {
        let credit =
            |&lane| LinkCredit { channel: self.layout.channel(lane), vc: self.layout.vc(lane) };
        self.refunds.iter().filter(|&&lane| self.layout.is_link(lane)).map(credit)
    }

    fn front(&self, lane: LaneId) -> Option<&Beat> {
        let front = self.lanes[lane as usize].front;
        (front != NO_FLIT).then(|| &self.flits[front as usize].beat)
    }

    /// The lane whose front must move before this lane's can.
    fn blocker(&self, lane: LaneId) -> Option<LaneId> {
        self.front(lane)?;
        let state = &self.lanes[lane as usize];
        if state.next == NO_LANE {
            let mut pool = self.grants.vcs(self.route(lane)).map(|vc| &self.lanes[vc as usize]);
            return pool.try_fold(NO_LANE, |_, vc| vc.is_claimed.then_some(vc.owner));
        }
        (state.blocked != 0).then_some(state.next)
    }

    pub fn waiting_cycle(&self) -> Vec<Wait> {
        let mut walk_of = vec![NO_LANE; self.lanes.len()];
        for start in 0..self.lanes.len() as LaneId {
            let mut lane = Some(start);
            while let Some(at) = lane.filter(|&at| walk_of[at as usize] == NO_LANE) {
                walk_of[at as usize] = start;
                lane = self.blocker(at);
            }
            if let Some(first) = lane.filter(|&at| walk_of[at as usize] == start) {
                let rest = |&lane: &LaneId| self.blocker(lane).filter(|&next| next != first);
                let lanes = std::iter::successors(Some(first), rest);
                return lanes.filter_map(|lane| self.wait_at(lane)).collect();
            }
        }
        Vec::new()
    }

    /// None where a packet only waits for its own flits ahead.
    fn wait_at(&self, lane: LaneId) -> Option<Wait> {
        let (beat, other) = (self.front(lane)?, self.front(self.blocker(lane)?)?);
        let (router, input) = self.layout.input_of(lane);
        let hop = self.layout.network.hop(router, input, self.layout.vc(lane), beat.destination);
        (beat.packet != other.packet).then(|| Wait {
            packet: beat.packet,
            source: beat.source,
            destination: beat.destination,
            router,
            port: self.layout.network.topology().output_name(hop.port),
            waits_for: other.packet,
        })
    }
}
