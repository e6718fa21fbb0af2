//! The network interfaces: all that lies between an endpoint's ports and its router.

pub mod bus;
mod domains;
mod endpoints;
mod groups;

pub use domains::Domain;
pub use endpoints::Endpoint;
pub(crate) use endpoints::{Endpoints, read_classes};

use self::bus::Bridge;
use crate::{ClockId, DomainId, EndpointId, StreamId, topology::Topology};

/// An endpoint's way into a plane and its way out: those of one traffic class, or of its bus.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Interface {
    /// Whose it is.
    pub endpoint: EndpointId,
    /// The clock and the reset of its ports.
    pub domain: DomainId,
    /// The stream by which it sends.
    pub sends: StreamId,
    /// The stream by which it receives. That is another only for a bus.
    pub receives: StreamId,
    /// From the ports towards the router. Each has a stream either way on its network side.
    pub stages: Vec<InterfaceStage>,
}

/// A part of an interface.
#[derive(Clone, Debug)]
pub enum InterfaceStage {
    /// Turns a bus's requests and replies into messages.
    Bridge(Bridge),
    /// Keeps messages whole where the endpoint and the network are reset apart.
    Guard(Arrivals),
    /// Cuts messages into packets that the routers can hold.
    Packetiser(Packetiser),
    /// A FIFO each way, between the endpoint's clock and the network's.
    Crossing,
}

/// How the beats of different senders follow each other at a receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrivals {
    /// All up to a `tlast` are of one sender.
    Continuous,
    /// Between two packets of a message, those of other senders can come.
    Interleaved,
}

/// How messages are cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packetiser {
    /// The longest packet.
    pub max_flits: u32,
    /// What the receiver sees of a cut.
    pub long_messages: LongMessages,
}

/// How a message of several packets arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LongMessages {
    /// As one, with `tlast` at its true end alone. Its packets must keep their order for that.
    Joined,
    /// Each packet ends with `tlast`, and `too_long` tells the sender.
    Split,
}

impl Packetiser {
    /// Whether a long message arrives as one.
    pub fn joins(self) -> bool {
        self.long_messages == LongMessages::Joined
    }
}

impl Interface {
    /// Those of the streams, in order, and then those of the buses.
    pub(crate) fn all(
        endpoints: &Endpoints,
        topology: &Topology,
        packetiser: Option<Packetiser>,
    ) -> Vec<Self> {
        let interface = |endpoint: EndpointId, sends, receives, mut stages: Vec<_>| {
            let domain = endpoints.each[endpoint.index()].domain;
            if endpoints.domains.each[domain.index()].clock != ClockId::NETWORK {
                stages.push(InterfaceStage::Crossing);
            }
            Interface { endpoint, domain, sends, receives, stages }
        };
        let mut all = Vec::new();
        for stream in StreamId::all(topology.streams()) {
            let (id, _) = topology.owner(stream);
            let endpoint = &endpoints.each[id.index()];
            if endpoint.bridge.is_none() {
                all.push(interface(id, stream, stream, stream_stages(endpoint, packetiser)));
            }
        }
        for (id, endpoint) in EndpointId::all(endpoints.each.len()).zip(&endpoints.each) {
            if let Some(bridge) = &endpoint.bridge {
                // A bridge's messages are never longer than a packet, so it needs no packetiser.
                let (sends, receives) = bridge.classes();
                let stages = vec![InterfaceStage::Bridge(bridge.clone())];
                all.push(interface(
                    id,
                    topology.stream(id, sends),
                    topology.stream(id, receives),
                    stages,
                ));
            }
        }
        all
    }

    /// Its bridge, if it has a bus in place of stream ports.
    pub fn bridge(&self) -> Option<&Bridge> {
        match self.stages.first()? {
            InterfaceStage::Bridge(bridge) => Some(bridge),
            _ => None,
        }
    }
}

/// The guard comes first, so that to the packetiser a message that a reset closes is like any other.
fn stream_stages(endpoint: &Endpoint, packetiser: Option<Packetiser>) -> Vec<InterfaceStage> {
    let mut stages = Vec::new();
    if endpoint.domain != DomainId::NETWORK {
        let is_joined = packetiser.is_some_and(Packetiser::joins);
        stages.push(InterfaceStage::Guard(if is_joined {
            Arrivals::Interleaved
        } else {
            Arrivals::Continuous
        }));
    }
    stages.extend(packetiser.map(InterfaceStage::Packetiser));
    stages
}
