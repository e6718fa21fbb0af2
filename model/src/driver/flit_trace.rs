//! Where every flit is, cycle by cycle, for a short while.

use crate::{Beat, Model, Place};

const MOST_FRAMES: usize = 200;
/// A trace ends early once it has this many flits in all its frames.
const MOST_FLITS: usize = 60_000;

/// The flits that are in the network in one cycle.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The cycle.
    pub cycle: u64,
    /// The flits.
    pub flits: Vec<(Place, Beat)>,
}

/// Takes frames, from the first cycle after the warm-up that has a flit.
pub(crate) struct FlitTrace {
    pub frames: Vec<Frame>,
    /// The first cycle that it takes.
    pub next: u64,
    flits: usize,
}

impl FlitTrace {
    pub fn new(first: Option<u64>) -> Self {
        FlitTrace { frames: Vec::new(), next: first.unwrap_or(u64::MAX), flits: 0 }
    }

    #[cold]
    pub fn take(&mut self, model: Option<&Model>, cycle: u64) {
        let flits = model.map(|model| model.fabric.flits()).unwrap_or_default();
        self.flits += flits.len();
        // One empty frame stands for a stretch in which the network is empty.
        if !flits.is_empty() || self.frames.last().is_some_and(|last| !last.flits.is_empty()) {
            self.frames.push(Frame { cycle, flits });
        }
        let is_full = self.frames.len() >= MOST_FRAMES || self.flits >= MOST_FLITS;
        self.next = if is_full || model.is_none() { u64::MAX } else { cycle + 1 };
    }
}
