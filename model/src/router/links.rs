//! Link traversal: a move's flit goes to the next buffer, and its credit to the router behind.

use std::mem::{replace, swap};

use super::{
    numbering::{Numbering, VcId},
    switch_traversal::Move,
    vcs::Vcs,
};
use crate::{link::DelayLine, work_list::WorkList};

pub struct Links {
    /// The moves of the last cycle.
    pub moves: WorkList<Move>,
    /// Without stages, the flits and the credits of those are due at once.
    stages: Option<Stages>,
}

struct Stages {
    flits: DelayLine<Move>,
    credits: DelayLine<Move>,
}

impl Links {
    pub fn new(numbering: &Numbering) -> Self {
        let longest = numbering.plane.most_stages();
        let stages = (longest > 0)
            .then(|| Stages { flits: DelayLine::new(longest), credits: DelayLine::new(longest) });
        Links { moves: WorkList::new(numbering.len()), stages }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        let are_stages_empty =
            |stages: &Stages| stages.flits.is_empty() && stages.credits.is_empty();
        self.moves.is_empty() && self.stages.as_ref().is_none_or(are_stages_empty)
    }

    /// The moves whose flits reach the end of their links in this cycle.
    #[inline]
    pub fn due_flits(&self) -> &[Move] {
        self.stages.as_ref().map_or(&self.moves, |stages| stages.flits.due())
    }

    /// Those whose credits do.
    #[inline]
    pub fn due_credits(&self) -> &[Move] {
        self.stages.as_ref().map_or(&self.moves, |stages| stages.credits.due())
    }

    /// The move of each flit on a link, with the stages that are still ahead of it.
    pub fn flits(&self) -> Vec<(u8, Move)> {
        match &self.stages {
            Some(stages) => stages.flits.iter().map(|(ahead, &sent)| (ahead, sent)).collect(),
            None => self.moves.iter().map(|&sent| (0, sent)).collect(),
        }
    }

    /// Writes the flits that are due into their buffers. `heads` gets the VCs that waited for a head.
    #[inline(never)]
    pub fn deliver_flits(&self, vcs: &mut Vcs, heads: &mut WorkList<VcId>) {
        let (mut heads, mut waiting) = (heads.refill(), vcs.waiting_inputs.refill());
        for &Move { to, .. } in self.due_flits() {
            let input = &mut vcs.inputs[to];
            input.flits += 1;
            heads.push_if(to, replace(&mut input.awaits_head, false));
            waiting.push_if(to, !input.has_switch_grant);
        }
    }

    /// Ends a cycle, and takes its moves.
    #[inline]
    pub fn send(&mut self, moves: &mut WorkList<Move>, numbering: &Numbering) {
        swap(&mut self.moves, moves);
        if let Some(stages) = &mut self.stages {
            stages.advance(&self.moves, numbering);
        }
    }
}

impl Stages {
    #[inline(never)]
    fn advance(&mut self, moves: &[Move], numbering: &Numbering) {
        self.flits.advance();
        self.credits.advance();
        for &sent in moves {
            self.flits.put(numbering.stages(sent.to), sent);
            self.credits.put(numbering.stages(sent.from), sent);
        }
    }
}
