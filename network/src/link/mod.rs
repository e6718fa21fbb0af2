//! The links between routers. Each has its own stages and buffers.

mod flit;
mod read;
mod wires;

pub use flit::{FlitFormat, PayloadField};
pub(crate) use read::Links;
pub(crate) use wires::delivered_fields;
pub use wires::{LinkField, LinkFieldKind, LinkType};

use crate::{
    config::keys::FULL_RATE_DEPTH,
    router::{BufferMemory, Forwarding, RouterFamily},
};

/// One direction of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// The extra registers on its flits' way, and as many on its credits' way back.
    pub stages: u8,
    /// What each of its VCs ends in. Routers that deflect have none.
    pub buffer: Option<Buffer>,
}

/// The buffer of one VC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Buffer {
    /// Its flits.
    pub depth: u32,
    /// What it is made of.
    pub memory: BufferMemory,
}

impl Link {
    /// The flits of each VC's buffer; 0 without one.
    #[inline]
    pub fn depth(self) -> u32 {
        self.buffer.map_or(0, |buffer| buffer.depth)
    }

    /// The cycles from spending a credit to spending it again. A stage adds a cycle each way.
    pub fn credit_loop(self) -> u32 {
        FULL_RATE_DEPTH + 2 * u32::from(self.stages)
    }

    /// The depth with which a VC can take its next packet while the credits of the last are on their way.
    pub fn full_rate_depth(self, family: RouterFamily) -> u32 {
        let Some(packet) = family.packet_room() else { return self.credit_loop() };
        let stored =
            if family.forwarding() == Forwarding::StoreAndForward { packet - 1 } else { 0 };
        // A head waits a cycle for its VC at each end of the link.
        let allocation = if family.allocates_per_packet() { 2 } else { 0 };
        self.credit_loop() + packet - 1 + stored + allocation
    }
}
