//! Where every flit is, cycle by cycle, for a short while.

use flitwise_network::{ChannelId, EndpointId, Vc};

use crate::{Beat, Model};

const MOST_FRAMES: usize = 200;
/// A film ends early once it has this many flits in all its frames.
const MOST_SIGHTINGS: usize = 60_000;

/// Where a flit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// At the input that its sender feeds.
    Sender(EndpointId),
    /// On a link, with this many of the link's stages ahead of it.
    Link(ChannelId, Vc, u8),
    /// In the buffer at the end of a link, behind this many others.
    Buffer(ChannelId, Vc, u16),
    /// At its receiver, which has not taken it yet.
    Receiver(EndpointId),
}

/// The flits that are in the network in one cycle.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The cycle.
    pub cycle: u64,
    /// The flits.
    pub flits: Vec<(Place, Beat)>,
}

/// Takes frames, from the first cycle after the warm-up that has a flit.
pub(crate) struct Camera {
    pub frames: Vec<Frame>,
    /// The first cycle that it takes.
    pub next: u64,
    sightings: usize,
}

impl Camera {
    pub fn new(first: Option<u64>) -> Self {
        Camera { frames: Vec::new(), next: first.unwrap_or(u64::MAX), sightings: 0 }
    }

    #[cold]
    pub fn take(&mut self, model: Option<&Model>, cycle: u64) {
        let flits = model.map(|model| model.core.sightings()).unwrap_or_default();
        self.sightings += flits.len();
        // One empty frame stands for a stretch in which the network is empty.
        if !flits.is_empty() || self.frames.last().is_some_and(|last| !last.flits.is_empty()) {
            self.frames.push(Frame { cycle, flits });
        }
        let is_full = self.frames.len() >= MOST_FRAMES || self.sightings >= MOST_SIGHTINGS;
        self.next = if is_full || model.is_none() { u64::MAX } else { cycle + 1 };
    }
}
