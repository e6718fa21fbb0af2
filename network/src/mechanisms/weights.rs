//! How each output is shared out: its arbiter, and the senders behind each input for `sender-fair`.

use std::collections::HashMap;

use super::Arbiter;
use crate::{EndpointId, Network, Port, RouterId, StreamId, Vc};

/// For each turn from an input to an output, the most senders that take it to any one endpoint.
#[derive(Clone, Debug, Default)]
pub(crate) struct Weights(HashMap<(RouterId, Port, Port), u32>);

impl Weights {
    pub fn new(network: &Network) -> Self {
        let (topology, mut weights) = (network.topology(), HashMap::new());
        // For each channel, the senders that take it to one endpoint, and their turn at its end.
        let mut behind = vec![(0, None); topology.channels.len()];
        for to in EndpointId::all(network.endpoints()) {
            let senders = StreamId::all(network.streams());
            for sender in senders.filter(|&own| network.reach(own).has(to)) {
                for own in network.walk(sender, to) {
                    let Some(channel) = network.channel_into(&own) else { continue };
                    let (senders, turn) = &mut behind[channel.index()];
                    (*senders, *turn) = (*senders + 1, Some((own.router, own.input, own.hop.port)));
                }
            }
            for (senders, turn) in behind.iter_mut().map(std::mem::take) {
                let most = turn.map(|turn| weights.entry(turn).or_default());
                most.into_iter().for_each(|most| *most = senders.max(*most));
            }
        }
        Weights(weights)
    }
}

impl Network {
    /// The arbiter of an output's pool. A rescued head seeks the recovery lane alone and for one
    /// cycle, so it must not have to wait for its turn there.
    pub fn arbiter_of(&self, output: Port, vc: Vc) -> Arbiter {
        match self.mechanisms().recovery.is_some() && self.policy().is_reserve(output, vc) {
            true => Arbiter::FixedPriority,
            false => self.mechanisms().arbiter,
        }
    }

    /// The grants that a lane gets at an output in each round of `sender-fair`. An endpoint has
    /// one lane where the packets of a link may take several, so it counts for all of those.
    pub fn weight(&self, router: RouterId, input: Port, output: Port) -> u32 {
        match input {
            Port::Link(_) => self.weights.0.get(&(router, input, output)).copied().unwrap_or(1),
            Port::Local(..) if self.keeps_order() => 1,
            Port::Local(..) => {
                (self.virtual_channels() / self.routing().vcs_needed()).max(1).into()
            }
        }
    }
}
