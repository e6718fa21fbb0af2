//! What a run sends, and when its senders and receivers stall.
//!
//! Each stream has seeded sources of its own for packets and for stalls, so that no stream's
//! stimulus depends on another's, and the same seed gives the same run on every machine.

mod bursts;
mod clocks;
mod feed;
mod flows;
mod functions;
mod mapping;
mod pattern;
mod random;
mod stalls;
pub mod trace;

use std::sync::Arc;

pub use bursts::Burst;
pub use clocks::{HeldReset, Rate};
pub(crate) use feed::{Backlog, Feed};
pub use flitwise_formats::TableError;
pub use flitwise_network::mix;
use flitwise_network::{EndpointId, TrafficClass};
pub use flows::{Flows, Unit};
pub use mapping::Mapping;
pub use pattern::{Pattern, PatternError};
pub use random::Random;
pub(crate) use stalls::Staller;
pub use stalls::{Stall, Stalls};
use trace::Trace;

/// The most flits in a packet that a simulation sends. The hardware has no such limit.
pub const MAX_PACKET_FLITS: u32 = 1 << 24;
/// The most cycles that a flag or a trace can name.
pub const MAX_CYCLES: u64 = 1 << 40;

/// A packet to send.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Packet {
    /// Unique in its run; for a trace, its row, counted from 0.
    pub number: u64,
    /// When it joins its sender's queue.
    pub cycle: u64,
    /// Its sender.
    pub source: EndpointId,
    /// Its `tdest`.
    pub destination: EndpointId,
    /// Its length.
    pub flits: u32,
    /// Its traffic class.
    pub class: TrafficClass,
}

/// Where a run's packets come from.
#[derive(Clone, Debug)]
pub enum Packets {
    /// They are drawn.
    Random(Random),
    /// Exactly these.
    Trace(Arc<dyn Trace>),
}

/// The whole stimulus of a run.
#[derive(Clone, Debug)]
pub struct Traffic {
    /// What is sent.
    pub packets: Packets,
    /// Cycles before the measurement starts.
    pub warmup: u64,
    /// Cycles after those in which random packets are created. A trace runs at least this long.
    pub cycles: u64,
    /// When a sender holds back its next beat.
    pub source_stalls: Stalls,
    /// When a receiver is not ready.
    pub sink_stalls: Stalls,
    /// The cycles in which `rst` is high.
    pub resets: Vec<u64>,
    /// It is also high in each multiple of this, above 0, while packets are created.
    pub reset_every: Option<u64>,
    /// The stretches in which some reset is held high.
    pub held_resets: Vec<HeldReset>,
    /// The endpoints' clocks, in order. One that is left out runs as the network's does.
    pub rates: Vec<Rate>,
    /// The seed of all that is random.
    pub seed: u64,
}

impl Traffic {
    /// Just the packets of a trace, with no stall and no reset.
    pub fn of(trace: impl Trace + 'static) -> Self {
        Traffic::new(Packets::Trace(Arc::new(trace)))
    }

    /// Just some packets, with no cycles yet in which random ones are created.
    pub fn new(packets: Packets) -> Self {
        Traffic {
            packets,
            warmup: 0,
            cycles: 0,
            source_stalls: Stalls::Random(0.0),
            sink_stalls: Stalls::Random(0.0),
            resets: Vec::new(),
            reset_every: None,
            held_resets: Vec::new(),
            rates: Vec::new(),
            seed: 0,
        }
    }

    /// Its packets, if they are drawn.
    pub fn random(&self) -> Option<&Random> {
        match &self.packets {
            Packets::Random(packets) => Some(packets),
            Packets::Trace(_) => None,
        }
    }

    /// The cycles until the last packet is created.
    pub fn injection_cycles(&self) -> u64 {
        let traced = match &self.packets {
            Packets::Random(_) => 0,
            Packets::Trace(trace) => trace.end(),
        };
        traced.max(self.warmup + self.cycles)
    }
}

/// A random word scaled to `0..count`.
#[inline]
pub(crate) fn below(count: u32, word: u64) -> u32 {
    ((u128::from(word) * u128::from(count)) >> 64) as u32
}

/// A random word scaled to above 0 and up to 1.
#[inline]
fn unit(word: u64) -> f64 {
    ((word >> 11) as f64 + 0.5) / (1u64 << 53) as f64
}

/// A chance as the number of 64-bit words that count as a hit.
pub(crate) fn threshold(chance: f64) -> u64 {
    (chance * (u64::MAX as f64)) as u64
}
