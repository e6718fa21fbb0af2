//! Random changes that leave as many packets. Where no packet can go, one often can after a few.

use flitwise_model::traffic::{Stall, mix};
use flitwise_network::{EndpointId, Network};

use crate::Stimulus;

/// The same changes in every run.
pub struct Tweaks<'a> {
    network: &'a Network,
    state: u64,
}

impl<'a> Tweaks<'a> {
    pub fn new(network: &'a Network) -> Self {
        Tweaks { network, state: 0 }
    }

    fn below(&mut self, count: u64) -> u64 {
        self.state = mix(self.state);
        self.state % count
    }

    /// Changes one packet of a stimulus that fails in `cycle`, or stalls its receiver.
    pub fn apply(&mut self, stimulus: &mut Stimulus, cycle: u64) {
        let place = self.below(stimulus.packets.len() as u64) as usize;
        let endpoint = EndpointId(self.below(self.network.endpoints() as u64) as u16);
        let sent = &mut stimulus.packets[place];
        match self.below(5) {
            0 if self.network.check_sender(endpoint).is_ok() => sent.source = endpoint,
            1 => sent.destination = endpoint,
            2 => sent.cycle = self.below(cycle + 1),
            3 => {
                let flits = 1 + self.below(2 * sent.data.len() as u64 + 2) as usize;
                sent.data = sent.data.iter().cycle().take(flits).cloned().collect();
            }
            4 if self
                .network
                .reach(self.network.stream(sent.source, sent.class))
                .has(sent.destination) =>
            {
                let start = self.below(cycle + 1);
                let cycles = start..start + 1 + self.below(cycle + 1);
                stimulus.sink_stalls.push(Stall {
                    stream: self.network.stream(sent.destination, sent.class),
                    cycles,
                });
            }
            _ => {}
        }
    }
}
