//! Who may get a turn, where a higher traffic class goes first.

use super::{Move, layout::Layout};

/// The two ends of a channel.
#[derive(Clone, Copy)]
pub(super) enum End {
    Output,
    Input,
}

pub(super) struct Priority {
    class_vcs: u8,
    /// For each channel, the last cycle in which each of its ends moved a flit.
    sent_in: Vec<[u64; 2]>,
    cycle: u64,
}

impl Priority {
    pub fn new(layout: &Layout) -> Self {
        let class_vcs = layout.network.policy().vcs_per_class();
        Priority { class_vcs, sent_in: vec![[0; 2]; layout.lanes() >> layout.vc_bits], cycle: 0 }
    }

    /// Begins a cycle's decisions, given its moves.
    #[cold]
    pub fn note_moves(&mut self, moves: &[Move], layout: &Layout) {
        self.cycle += 1;
        for (lane, end) in
            moves.iter().flat_map(|own| [(own.from, End::Input), (own.to, End::Output)])
        {
            self.sent_in[layout.channel(lane).index()][end as usize] = self.cycle;
        }
    }

    /// The VCs among which the turn goes round; none if it stays. `ready` are the
    /// other VCs that could use it, and `others` are the candidates when none could.
    #[cold]
    pub fn candidates(
        &self,
        (channel, end): (u32, End),
        turn: u8,
        is_held: bool,
        [ready, others]: [u16; 2],
    ) -> u16 {
        let candidates = if ready != 0 { ready } else { others };
        let Some(highest) = candidates.checked_ilog2() else { return 0 };
        let (best, own) = (highest as u8 / self.class_vcs, turn / self.class_vcs);
        let has_sent = self.sent_in[channel as usize][end as usize] == self.cycle;
        let moves = ready != 0 && best > own || !is_held && (best >= own || !has_sent);
        if moves { candidates & u16::MAX << (best * self.class_vcs) } else { 0 }
    }
}
