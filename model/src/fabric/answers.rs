//! The answers that run back along a head's path, to open a circuit or to have a packet sent again.

use std::{collections::VecDeque, mem::take};

use flitwise_network::{ChannelId, StreamId, Vc, mechanisms::MOST_DROPS};

use super::{Fabric, LaneId, layout::Layout};

/// An answer on its way back along a link.
#[derive(Clone, Copy, Debug)]
pub struct LinkAnswer {
    /// The link.
    pub channel: ChannelId,
    /// Its VC.
    pub vc: Vc,
    /// Whether the packet was dropped, and not accepted.
    pub is_dropped: bool,
}

/// A sender's packet that can still be dropped.
#[derive(Clone, Copy, Default)]
struct Attempt {
    drops: u8,
    /// The cycle in which its tail went.
    sent_in: Option<u64>,
    is_dropped: Option<bool>,
}

pub(super) struct Answers {
    /// For this cycle and each later one, the lanes whose senders hear of an answer in it.
    due: VecDeque<Vec<(LaneId, bool)>>,
    attempts: Vec<Attempt>,
    /// The senders that have an answer, and have yet to act on it.
    answered: Vec<StreamId>,
}

impl Answers {
    pub fn new(layout: &Layout) -> Self {
        Answers {
            due: vec![Vec::new(); usize::from(layout.network.most_stages()) + 2].into(),
            attempts: vec![Attempt::default(); layout.network.streams()],
            answered: Vec::new(),
        }
    }

    /// Answers the head that came by a lane.
    pub fn give(&mut self, lane: LaneId, is_dropped: bool, layout: &Layout) {
        self.due[1 + layout.stages(lane)].push((lane, is_dropped));
    }

    /// Whether a sender's lane holds a copy that is not to be sent unless the packet is dropped.
    pub fn holds_back(&self, stream: StreamId) -> bool {
        self.attempts[stream.index()].sent_in.is_some()
    }

    pub fn note_sent(&mut self, stream: StreamId, now: u64) {
        self.attempts[stream.index()].sent_in = Some(now);
    }
}

impl Fabric<'_> {
    pub fn link_answers(&self) -> impl Iterator<Item = LinkAnswer> {
        let due = self.answers.iter().flat_map(|own| &own.due[0]);
        due.filter(|own| self.layout.is_link(own.0)).map(|&(lane, is_dropped)| LinkAnswer {
            channel: self.layout.channel(lane),
            vc: self.layout.vc(lane),
            is_dropped,
        })
    }

    /// Has a lane whose head got no VC send its packet nowhere, if losers are dropped.
    pub(super) fn drop_loser(&mut self, id: LaneId) -> bool {
        let (layout, lane) = (&self.layout, &mut self.lanes[id as usize]);
        let can_drop = layout.network.mechanisms().drops() && layout.is_link(id);
        let Some(answers) =
            self.answers.as_mut().filter(|_| can_drop && !self.packets.front(lane).waits)
        else {
            return false;
        };
        answers.give(id, true, layout);
        (lane.next, lane.length) = (layout.sink(id), self.packets.front(lane).flits);
        self.holders.push(id);
        self.events.drops += 1;
        true
    }

    /// Passes on the answers that arrive in this cycle, once its grants and turns are decided.
    pub(super) fn pass_answers(&mut self) {
        let Some(mut answers) = self.answers.take() else { return };
        let mut due = take(&mut answers.due[0]);
        for (id, is_dropped) in due.drain(..) {
            match self.layout.sender(id) {
                None => {
                    self.claims.iter_mut().for_each(|own| own.awaiting[id as usize] = false);
                    answers.give(self.lanes[id as usize].owner, is_dropped, &self.layout);
                }
                Some(stream) if self.layout.network.mechanisms().drops() => {
                    answers.attempts[stream.index()].is_dropped = Some(is_dropped);
                    answers.answered.push(stream);
                }
                // The beat that stood behind its probe.
                Some(_) => self.lanes[id as usize].flits += 1,
            }
        }
        answers.due[0] = due;
        answers.due.rotate_left(1);
        answers
            .answered
            .retain(|&stream| !self.settle(stream, &mut answers.attempts[stream.index()]));
        self.answers = Some(answers);
    }

    /// Sends a sender's copy or forgets it, unless the packet's tail has yet to go.
    fn settle(&mut self, stream: StreamId, attempt: &mut Attempt) -> bool {
        if attempt.sent_in.is_none_or(|cycle| cycle == self.now) {
            return false;
        }
        let id = self.layout.ingress(stream);
        let (lane, is_dropped) = (&mut self.lanes[id as usize], attempt.is_dropped == Some(true));
        *attempt =
            Attempt { drops: if is_dropped { attempt.drops + 1 } else { 0 }, ..Attempt::default() };
        if is_dropped {
            self.packets.get_mut(lane.front).waits = attempt.drops == MOST_DROPS;
            self.events.waits += u64::from(attempt.drops == MOST_DROPS);
        } else {
            lane.flits -= self.replays.as_mut().map_or(0, |own| take(&mut own.left[id as usize]));
            let copy = self.packets.dequeue(lane);
            self.packets.close(copy);
        }
        self.heads.push_if(id, lane.flits != 0);
        true
    }
}
