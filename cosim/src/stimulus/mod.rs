//! A run that is spelt out: every packet, payload, stall and reset. It is saved as TOML.

mod file;

use std::sync::Arc;

use flitwise_model::{
    Words,
    traffic::{HeldReset, Packet, Rate, Stall, Stalls, Traffic, trace::Listed},
};
use flitwise_network::{EndpointId, TrafficClass};

/// A packet with its payload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sent {
    /// When it joins its sender's queue.
    pub cycle: u64,
    /// Its sender.
    pub source: EndpointId,
    /// Its `tdest`.
    pub destination: EndpointId,
    /// Its traffic class.
    pub class: TrafficClass,
    /// Its beats: of each, `tdata`, then `tkeep` and `tuser`.
    pub data: Vec<Words>,
}

/// All that a network's streams, clocks and resets do in a run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stimulus {
    /// The seed of the registers' values before reset.
    pub seed: u64,
    /// The run is at least this long.
    pub cycles: u64,
    /// The cycles in which `rst` is high.
    pub resets: Vec<u64>,
    /// The stretches in which some reset is held high.
    pub held_resets: Vec<HeldReset>,
    /// The endpoints' clocks, in order.
    pub rates: Vec<Rate>,
    /// When senders hold back their next beats.
    pub source_stalls: Vec<Stall>,
    /// When receivers are not ready.
    pub sink_stalls: Vec<Stall>,
    /// A packet's number is its place here.
    pub packets: Vec<Sent>,
}

impl Stimulus {
    /// The largest file.
    pub const MAX_BYTES: u64 = 1 << 28;

    /// For each packet, the words of all its beats.
    pub(crate) fn payloads(&self) -> Arc<[Vec<u32>]> {
        self.packets.iter().map(|sent| sent.data.iter().flatten().copied().collect()).collect()
    }

    /// The run without its payloads, as the driver takes it.
    pub fn traffic(&self) -> Traffic {
        let packet = |(number, sent): (u64, &Sent)| {
            let Sent { cycle, source, destination, class, .. } = *sent;
            Packet { number, cycle, source, destination, class, flits: sent.data.len() as u32 }
        };
        Traffic {
            cycles: self.cycles,
            source_stalls: Stalls::Listed(self.source_stalls.clone()),
            sink_stalls: Stalls::Listed(self.sink_stalls.clone()),
            resets: self.resets.clone(),
            held_resets: self.held_resets.clone(),
            rates: self.rates.clone(),
            seed: self.seed,
            ..Traffic::of(Listed::from_iter((0..).zip(&self.packets).map(packet)))
        }
    }
}
