//! How each output is shared out: its arbiter, and the senders behind each input for `sender-fair`.

use std::collections::HashMap;

use super::Plane;
use crate::{EndpointId, Port, RouterId, StreamId, Vc, router::Arbiter};

/// For each turn from an input to an output, the most senders that take it to any one endpoint.
#[derive(Clone, Debug, Default)]
pub(crate) struct Weights(HashMap<(RouterId, Port, Port), u32>);

impl Weights {
    pub fn new(plane: &Plane) -> Self {
        let (topology, mut weights) = (&plane.topology, HashMap::new());
        // For each channel, the senders that take it to one endpoint, and their turn at its end.
        let mut behind = vec![(0, None); topology.channels.len()];
        for to in EndpointId::all(plane.topology.endpoints()) {
            let senders = StreamId::all(plane.topology.streams());
            for sender in senders.filter(|&stream| plane.talks.reach(stream).has(to)) {
                for passage in plane.walk(sender, to) {
                    let Some(channel) = plane.channel_into(&passage) else { continue };
                    let (senders, turn) = &mut behind[channel.index()];
                    (*senders, *turn) =
                        (*senders + 1, Some((passage.router, passage.input, passage.hop.port)));
                }
            }
            for (senders, turn) in behind.iter_mut().map(std::mem::take) {
                if let Some(turn) = turn {
                    let most = weights.entry(turn).or_default();
                    *most = senders.max(*most);
                }
            }
        }
        Weights(weights)
    }
}

impl Plane {
    /// The arbiter of an output's VC. A rescued head asks for the recovery lane alone and for one
    /// cycle, so it must not have to wait for a slot there.
    pub fn arbiter_of(&self, output: Port, vc: Vc) -> Arbiter {
        match self.family.recovery().is_some() && self.policy.is_escape(output, vc) {
            true => Arbiter::FixedPriority,
            false => self.family.arbiter(),
        }
    }

    /// The grants that an input VC gets at an output in each round of `sender-fair`. An endpoint has
    /// one VC where the packets of a link may take several, so it counts for all of those.
    pub fn weight(&self, router: RouterId, input: Port, output: Port) -> u32 {
        match input {
            Port::Link(_) => self.weights.0.get(&(router, input, output)).copied().unwrap_or(1),
            Port::Local(..) if self.keeps_order() => 1,
            Port::Local(..) => (self.virtual_channels() / self.routing.vcs_needed()).max(1).into(),
        }
    }
}
