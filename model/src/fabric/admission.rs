//! What a cycle does beyond the plain wormhole router's, at each of its steps.

use flitwise_network::mechanisms::{Arbiter, Switching};

use super::{Fabric, Lane, LaneId, Move};

impl Fabric<'_> {
    /// Once this cycle's flits are sent, and before its tails have freed anything.
    #[inline(never)]
    pub(super) fn after_send(&mut self) {
        for place in 0..self.moving.len() {
            self.note_move(place);
        }
        let rescued = self.choose_rescued();
        let has_entered = self.allocate(rescued);
        self.watch_outputs(rescued.filter(|_| has_entered));
        for place in 0..self.tails.len() {
            let id = self.holders[self.tails[place] as usize];
            let Lane { next, front, .. } = self.lanes[id as usize];
            self.lanes[next as usize].credits -= self.reserved(next);
            self.fork(id);
            if self.layout.is_sink(next) {
                self.dropped.push(front);
                continue;
            }
            let is_fair = self.layout.network.mechanisms().arbiter == Arbiter::SenderFair;
            self.claims
                .iter_mut()
                .filter(|_| is_fair)
                .for_each(|own| own.note_tail(next, self.now));
            if let (Some(stream), Some(answers), Some(_)) =
                (self.layout.sender(id), &mut self.answers, &self.replays)
            {
                answers.note_sent(stream, self.now);
                self.keep_copy(id);
            }
        }
    }

    /// The credits that a VC keeps for the rest of a packet. A head may not spend them.
    fn reserved(&self, vc: LaneId) -> i16 {
        if self.layout.is_link(vc) { self.reserve } else { 0 }
    }

    fn note_move(&mut self, place: usize) {
        let Move { from, to } = self.moving[place];
        let is_head = self.lanes[from as usize].sent == 1;
        if is_head {
            self.lanes[to as usize].credits += self.reserved(to);
        }
        if self.layout.is_sink(to) {
            (self.lanes[to as usize].credits, self.lanes[to as usize].flits) = (1, 0);
        } else if let Some(answers) =
            self.answers.as_mut().filter(|_| is_head && self.layout.is_egress(to))
        {
            answers.give(from, false, &self.layout);
        }
        match (
            self.replays.as_mut().filter(|own| own.left[from as usize] > 0),
            self.layout.sender(from),
        ) {
            (Some(replays), sender) => {
                replays.left[from as usize] -= 1;
                replays.unpaid.extend(sender.is_none().then_some(place));
            }
            (None, Some(stream)) => self.is_full[stream.index()] = is_head && self.has_probes,
            (None, None) => {}
        }
    }

    /// Takes back the new heads that may not ask yet: a stored packet's before its tail has come, and
    /// a copy's before it is needed.
    #[inline(never)]
    pub(super) fn hold_back_heads(&mut self) {
        let stores = self.layout.network.mechanisms().switching == Switching::StoreAndForward;
        self.heads.retain(|id| {
            let lane = &mut self.lanes[id as usize];
            if stores && self.layout.is_link(id) {
                lane.expects_head = u32::from(lane.flits) < self.packets.front(lane).flits;
                return !lane.expects_head;
            }
            self.answers
                .as_ref()
                .zip(self.layout.sender(id))
                .is_none_or(|own| !own.0.holds_back(own.1))
        });
    }

    /// Once this cycle's grants and turns are decided.
    #[inline(never)]
    pub(super) fn after_turns(&mut self) {
        self.dropped.drain(..).for_each(|packet| self.packets.close(packet));
        self.hold_back_heads();
        self.pass_answers();
        for place in self.replays.iter_mut().flat_map(|own| own.unpaid.drain(..)) {
            self.moving[place].from = self.layout.sink(0);
        }
    }
}
