//! The bridge of an endpoint with a bus. It is the first stage, and its ports are the bus's wires.

mod initiator;
mod message;
mod target;

use flitwise_network::{EndpointId, Network, interface::bus};

use self::{initiator::Initiator, target::Target};
use super::stage::{Effects, FromNetwork, FromPorts, Instant, Stage};
use crate::Beat;

/// A beat, with its bits.
type Word = (Beat, u128);

/// What a bridge finds on its side that faces the network.
#[derive(Clone, Copy)]
struct Faces {
    has_room: bool,
    arriving: Option<Word>,
}

/// What it does there.
struct Moves {
    sent: Option<Word>,
    has_taken: bool,
}

enum Role<'a> {
    Initiator(Initiator<'a>),
    Target(Target<'a>),
}

pub struct Bridge<'a> {
    role: Role<'a>,
    /// Its place among the buses.
    bus: usize,
}

impl<'a> Bridge<'a> {
    pub fn new(
        network: &Network,
        endpoint: EndpointId,
        settings: &'a bus::Bridge,
        bus: usize,
    ) -> Self {
        let role = match settings.is_target() {
            true => Role::Target(Target::new(network, endpoint, settings)),
            false => Role::Initiator(Initiator::new(network, endpoint, settings)),
        };
        Bridge { role, bus }
    }
}

impl Stage for Bridge<'_> {
    fn forward(&self, now: &Instant, _: FromPorts) -> FromPorts {
        let (offer, is_ready) = match &self.role {
            Role::Initiator(initiator) => (initiator.offer(), true),
            Role::Target(target) => {
                (target.offer(), target.is_ready(&now.inputs.buses[self.bus], now.resets))
            }
        };
        FromPorts { offer: offer.map(|(beat, _)| beat), is_ready }
    }

    fn step(
        &mut self,
        now: &Instant,
        _: FromPorts,
        inner: FromNetwork,
        effects: &mut Effects,
    ) -> FromNetwork {
        let arriving = inner.arriving.map(|beat| (beat, effects.payloads.bits(&beat)));
        let faces = Faces { has_room: inner.has_room, arriving };
        let (wires, driven) = (&now.inputs.buses[self.bus], &mut effects.outputs.buses[self.bus]);
        let Moves { sent, has_taken } = match &mut self.role {
            Role::Initiator(initiator) => initiator.step(now.resets, faces, wires, driven),
            Role::Target(target) => target.step(now.resets, faces, wires, driven),
        };
        if let (Some(beat), true) = (&inner.arriving, has_taken) {
            effects.payloads.forget(beat);
        }
        if let Some((beat, bits)) = sent {
            effects.payloads.store_bits(&beat, bits);
        }
        FromNetwork::default()
    }
}
