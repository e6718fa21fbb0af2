//! Who may get a port of the crossbar, where a higher traffic class goes first.

use flitwise_network::Plane;

use crate::{
    round_robin::VcSet,
    router::{numbering::Numbering, switch_traversal::Move},
};

/// The two ends of a channel.
#[derive(Clone, Copy)]
pub enum End {
    Output,
    Input,
}

pub struct Priority {
    vcs_per_class: u8,
    /// For each port, the last cycle in which each of its ends moved a flit.
    moved_in: Vec<[u64; 2]>,
    cycle: u64,
}

impl Priority {
    pub fn new(plane: &Plane, ports: usize) -> Self {
        Priority {
            vcs_per_class: plane.policy.vcs_per_class(),
            moved_in: vec![[0; 2]; ports],
            cycle: 0,
        }
    }

    /// Begins a cycle's decisions, given its moves.
    #[cold]
    pub fn note_moves(&mut self, moves: &[Move], numbering: &Numbering) {
        self.cycle += 1;
        for sent in moves {
            self.moved_in[numbering.port(sent.from) as usize][End::Input as usize] = self.cycle;
            self.moved_in[numbering.port(sent.to) as usize][End::Output as usize] = self.cycle;
        }
    }

    /// The VCs among which a grant goes round; none if it stays. `ready` are the rivals that could
    /// use it, and `others` are the contenders when none could.
    #[cold]
    pub fn contenders(
        &self,
        (port, end): (u32, End),
        holder: u8,
        is_kept: bool,
        [ready, others]: [VcSet; 2],
    ) -> VcSet {
        let contenders = if ready.is_empty() { others } else { ready };
        let Some(highest) = contenders.highest() else { return VcSet::EMPTY };
        let (best_class, holders_class) =
            (highest / self.vcs_per_class, holder / self.vcs_per_class);
        let has_moved = self.moved_in[port as usize][end as usize] == self.cycle;
        let is_taken = !ready.is_empty() && best_class > holders_class;
        let is_passed = !is_kept && (best_class >= holders_class || !has_moved);
        if is_taken || is_passed {
            contenders.starting_at(best_class * self.vcs_per_class)
        } else {
            VcSet::EMPTY
        }
    }
}
