//! Views into the fabric: what is on its links, and who waits for whom.

use flitwise_network::{ChannelId, EndpointId, Port, RouterId, Vc};
use serde::Serialize;

use super::{Fabric, LaneId, NO_LANE, packets::Packet, routes::asked};
use crate::{Beat, Place};

/// A flit on a link.
#[derive(Clone, Copy, Debug)]
pub struct LinkFlit {
    /// The link.
    pub channel: ChannelId,
    /// Its VC.
    pub vc: Vc,
    /// What it carries.
    pub beat: Beat,
    /// Whether its packet is one that waits, where others are dropped.
    pub waits: bool,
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
pub(crate) struct LaneView {
    pub router: RouterId,
    pub input: Port,
    pub vc: Vc,
    /// The link that feeds it.
    pub channel: Option<ChannelId>,
    pub front: Option<Beat>,
    /// Whether the router at the other end of that link may send to it.
    pub has_credit: bool,
}

impl Fabric<'_> {
    pub fn lane_count(&self) -> usize {
        self.layout.input_lanes()
    }

    /// The lanes that sent a flit in the last cycle.
    pub fn last_senders(&self) -> impl Iterator<Item = usize> {
        self.moved.iter().map(|own| own.from as usize)
    }

    #[inline]
    pub fn view(&self, lane: usize) -> LaneView {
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
        self.lanes[lane].flits.into()
    }

    /// The links' lanes that a flit reaches in the next cycle.
    pub(super) fn arriving(&self) -> impl Iterator<Item = LaneId> {
        let lanes = Self::due(&self.moved, &self.stages)[0].iter().map(|own| own.to);
        lanes.filter(|&lane| self.layout.is_link(lane))
    }

    pub fn link_flits(&self) -> impl Iterator<Item = LinkFlit> {
        self.arriving().map(|id| {
            let lane = &self.lanes[id as usize];
            let (beat, &Packet { waits, .. }) = self.packets.flit(lane, lane.flits);
            LinkFlit { channel: self.layout.channel(id), vc: self.layout.vc(id), beat, waits }
        })
    }

    pub fn link_credits(&self) -> impl Iterator<Item = LinkCredit> {
        let lanes = Self::due(&self.moved, &self.stages)[1].iter().map(|own| own.from);
        let credit =
            |lane| LinkCredit { channel: self.layout.channel(lane), vc: self.layout.vc(lane) };
        lanes.filter(|&lane| self.layout.is_link(lane)).map(credit)
    }

    /// The flits that each channel has been sent.
    pub fn carried(&self) -> Vec<u64> {
        let mut counts = Vec::from_iter(
            self.lanes
                .chunks(1 << self.layout.vc_bits)
                .map(|vcs| vcs.iter().map(|vc| vc.carried).sum::<u64>()),
        );
        for lane in self.holders.iter().map(|&lane| &self.lanes[lane as usize]) {
            counts[self.layout.channel(lane.next).index()] += u64::from(lane.sent);
        }
        counts.truncate(self.layout.network.topology().channels.len());
        counts
    }

    /// Every flit, with its place in the next cycle.
    pub fn sightings(&self) -> Vec<(Place, Beat)> {
        if self.packets.is_empty() {
            return Vec::new();
        }
        let layout = &self.layout;
        let place = |id: LaneId, beat: Beat, on_link: Place| match id {
            _ if layout.is_link(id) => (on_link, beat),
            _ if layout.is_egress(id) => {
                (Place::Receiver(layout.network.owner(layout.receiver(id)).0), beat)
            }
            _ => (Place::Sender(beat.source), beat),
        };
        let mut seen = Vec::new();
        for (id, lane) in (0..layout.sink(0)).zip(&self.lanes) {
            let copied = self
                .replays
                .as_ref()
                .and_then(|own| own.left.get(id as usize))
                .map_or(0, |own| *own);
            let buffer = |ahead| Place::Buffer(layout.channel(id), layout.vc(id), ahead - copied);
            seen.extend(
                (copied..lane.flits)
                    .map(|ahead| place(id, self.packets.beat(lane, ahead), buffer(ahead))),
            );
        }
        let mut ahead = Vec::from_iter(self.lanes.iter().map(|lane| lane.flits));
        let due = self.stages.as_ref().map_or(vec![&self.moved[..]], |own| own.flits().collect());
        for (stages, moves) in (0..).zip(due) {
            for id in moves.iter().map(|own| own.to).filter(|&id| !layout.is_sink(id)) {
                let beat = self.packets.beat(&self.lanes[id as usize], ahead[id as usize]);
                ahead[id as usize] += 1;
                seen.push(place(id, beat, Place::Link(layout.channel(id), layout.vc(id), stages)));
            }
        }
        seen
    }

    fn front(&self, lane: LaneId) -> Option<Beat> {
        let lane = &self.lanes[lane as usize];
        (lane.flits != 0).then(|| self.packets.beat(lane, 0))
    }

    /// The lane whose front must move before this lane's can.
    fn blocker(&self, lane: LaneId) -> Option<LaneId> {
        let (first, next) = (self.sought(lane)?, self.lanes[lane as usize].next);
        if next != NO_LANE {
            return (self.lanes[next as usize].credits <= 0).then_some(next);
        }
        // Where heads claim VCs, one that has no owner can still lack room.
        let in_the_way = |vc: LaneId| match &self.lanes[vc as usize] {
            own if own.is_claimed => Some(own.owner),
            own => (self.claims.is_some() && own.flits != 0).then_some(vc),
        };
        self.lanes[first as usize].pool.vcs(first).try_fold(NO_LANE, |_, vc| in_the_way(vc))
    }

    /// A VC of the pool that the front of a router's lane holds, or of one that it asks for.
    fn sought(&self, id: LaneId) -> Option<LaneId> {
        let head = (!self.layout.is_egress(id)).then(|| self.front(id))??;
        let next = self.lanes[id as usize].next;
        Some(if next == NO_LANE { asked(id, &head, &self.layout, &self.replays) } else { next })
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
        let (router, output) =
            (self.layout.input_of(lane).0, self.layout.channel(self.sought(lane)?));
        (beat.packet != other.packet).then(|| Wait {
            packet: beat.packet,
            source: beat.source,
            destination: beat.destination,
            router,
            port: self.layout.network.topology().port_name(output),
            waits_for: other.packet,
        })
    }
}
