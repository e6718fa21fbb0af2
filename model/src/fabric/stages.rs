//! The registers of long links, which hold flits and credits back for some cycles.

use std::collections::VecDeque;

use flitwise_network::Network;

use super::{Move, layout::Layout};

pub(super) struct Stages {
    /// The moves whose flits, and those whose credits, reach the end of their links in the next
    /// cycle, and in each after it.
    due: VecDeque<[Vec<Move>; 2]>,
}

impl Stages {
    pub fn new(network: &Network) -> Self {
        Stages { due: vec![Default::default(); usize::from(network.most_stages()) + 1].into() }
    }

    pub fn is_empty(&self) -> bool {
        self.due.iter().flatten().all(Vec::is_empty)
    }

    pub fn due(&self) -> [&[Move]; 2] {
        self.due[0].each_ref().map(Vec::as_slice)
    }

    /// The moves whose flits are on the links, by the cycles that they still take.
    pub fn flits(&self) -> impl Iterator<Item = &[Move]> {
        self.due.iter().map(|due| &due[0][..])
    }

    /// Ends a cycle, and puts its moves on the links.
    #[inline(never)]
    pub fn delay(&mut self, moves: &[Move], layout: &Layout) {
        self.due[0].iter_mut().for_each(Vec::clear);
        self.due.rotate_left(1);
        for &own in moves {
            self.due[layout.stages(own.to)][0].push(own);
            self.due[layout.stages(own.from)][1].push(own);
        }
    }
}
