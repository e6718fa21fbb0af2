//! The sizes and seeds of a self-test, which its Verilog and its model both start from.

use flitwise_model::traffic::mix;
use flitwise_network::{Network, index_width};

/// The part of a sender's shift register that feeds back.
pub const FEEDBACK_BITS: usize = 20;

pub struct Sender {
    /// Its shift register after reset, highest bit first.
    pub seed: Vec<bool>,
    pub first_destination: u32,
}

impl Sender {
    pub fn seed_in_hex(&self) -> String {
        let value = |bits: &[bool]| bits.iter().fold(0, |value, &bit| value << 1 | u8::from(bit));
        self.seed.rchunks(4).rev().map(|bits| format!("{:x}", value(bits))).collect()
    }
}

pub struct Plan {
    pub senders: Vec<Sender>,
    /// A sender moves on to the next `tdest` 2 to this power times.
    pub visit_bits: u32,
    /// Each of the four phases lasts 2 to this power cycles.
    pub phase_bits: u32,
}

impl Plan {
    pub fn new(network: &Network, seed: u64) -> Self {
        let length = FEEDBACK_BITS.max(network.payload_width() as usize);
        let sender = |number: u64| {
            let draw = |index: usize| mix(mix(mix(seed) ^ number).wrapping_add(index as u64));
            // The lowest bit is set, since a register of zeros would stay one.
            let bit = |index: usize| index == length - 1 || draw(index) & 1 != 0;
            let first_destination = (draw(length) % (1 << network.dest_width())) as u32;
            Sender { seed: (0..length).map(bit).collect(), first_destination }
        };
        let link_bits = index_width(
            *network.plane().depths().end() as usize * usize::from(network.plane().vcs),
        );
        Plan {
            senders: (0..network.streams() as u64).map(sender).collect(),
            // Every pair is visited four times or more, and deep buffers are filled and go round.
            visit_bits: (network.dest_width().max(link_bits + 1) + 2).max(7),
            phase_bits: (link_bits + 2).max(6),
        }
    }
}
