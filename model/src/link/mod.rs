//! The links between routers, whatever the routers are.

mod counters;
mod delay_line;

use flitwise_network::{ChannelId, EndpointId, Vc};

pub use self::counters::LinkCount;
pub(crate) use self::{counters::Counters, delay_line::DelayLine};
use crate::Beat;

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
    /// It is a tail that ends a round.
    pub is_marked: bool,
}

/// A credit on its way back along a link.
#[derive(Clone, Copy, Debug)]
pub struct LinkCredit {
    /// The link.
    pub channel: ChannelId,
    /// Its VC.
    pub vc: Vc,
}

/// An acknowledgement on its way back along a link.
#[derive(Clone, Copy, Debug)]
pub struct LinkAck {
    /// The link.
    pub channel: ChannelId,
    /// Its VC.
    pub vc: Vc,
    /// Whether the packet was dropped, and not accepted.
    pub is_dropped: bool,
}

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
