//! The self-checking testbench.

use askama::Template;
use flitwise_network::{DomainId, EndpointId, Network, StreamId, interface::bus::Protocol};

use crate::{Expr, FILE_LIST, interface::Target, reach::Reaches, verilog::filters};

/// The most endpoints that each sender sends to, which keeps the run short. Where few pairs talk,
/// it takes more to meet them.
const TESTED_DESTINATIONS: usize = 16;
const TESTED_WHERE_RESTRICTED: usize = 128;

/// An initiator, and the addresses that it tries, each with whether it is mapped.
struct Initiator {
    id: EndpointId,
    addresses: Vec<(u32, bool)>,
}

#[derive(Template)]
#[template(path = "companions/testbench.v")]
pub struct Testbench<'a> {
    network: &'a Network,
    destinations: usize,
    reaches: Reaches<'a>,
    /// The streams that do not reach every endpoint: each with its constant, or none at a bus.
    limited: Vec<(StreamId, Option<Expr>)>,
    initiators: Vec<Initiator>,
    targets: Vec<Target<'a>>,
}

impl<'a> Testbench<'a> {
    pub fn new(network: &'a Network) -> Self {
        let mut reaches = Reaches::new(network.plane());
        let limit = |stream: StreamId| match network.endpoint(network.owner(stream).0).bridge {
            Some(_) => Some((stream, None)),
            None if network.reach(stream).endpoints().len() == network.endpoints() => None,
            None => Some((stream, Some(reaches.of(stream)))),
        };
        let limited = Vec::from_iter(StreamId::all(network.streams()).filter_map(limit));
        let most = if limited.is_empty() { TESTED_DESTINATIONS } else { TESTED_WHERE_RESTRICTED };
        let initiators = network.bridges().filter(|(_, bridge)| !bridge.is_target());
        Testbench {
            network,
            destinations: network.endpoints().min(most),
            reaches,
            limited,
            initiators: initiators.map(|(id, _)| Initiator::new(network, id)).collect(),
            targets: Target::all(network),
        }
    }

    fn longest_timeout(&self) -> u32 {
        self.network.plane().family.recovery().map_or(0, |recovery| recovery.ceiling())
    }

    fn bus(&self, id: &EndpointId) -> (String, Protocol) {
        let bridge = self.network.endpoint(*id).bridge.as_ref().expect("it has a bus");
        (self.network.bus_stem(*id).unwrap_or_default(), bridge.protocol)
    }
}

impl Initiator {
    /// Each target's first and last word, and the word after it.
    fn new(network: &Network, id: EndpointId) -> Self {
        let (map, bytes) = (Vec::from_iter(network.address_map(id)), network.buses().width / 8);
        let ends = map.iter().take(TESTED_DESTINATIONS);
        let ends =
            ends.flat_map(|&(_, first, last)| [first, last - (bytes - 1), last.wrapping_add(1)]);
        let is_mapped =
            |address| map.iter().any(|&(_, first, last)| (first..=last).contains(&address));
        Initiator {
            id,
            addresses: ends.chain([0]).map(|address| (address, is_mapped(address))).collect(),
        }
    }
}
