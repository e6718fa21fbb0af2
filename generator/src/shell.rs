//! The top module of a network that has more than plain streams: the fabric, and round it each
//! endpoint's sidebands, clock crossing and bus bridge.

use askama::Template;
use flitwise_network::{
    ClockId, EndpointId, Network, Pin, StreamId,
    bus::{self, Bridge, Protocol, Signal},
};

use crate::{filters, reach::Reaches};

/// The signals that an endpoint's stages run on.
#[derive(Clone)]
struct Domain {
    /// Its number, unless it is the network's.
    own: Option<ClockId>,
    clock: String,
    /// The network's reset as it is felt here.
    flush: String,
    /// The endpoint's own reset, and whether that has it drop what comes.
    reset: String,
    discard: String,
    /// Either reset.
    held: String,
}

impl Domain {
    fn new(network: &Network, id: ClockId) -> Self {
        let [clock, _] = network.clock_pins(id).map(|pin| pin.name);
        let wire = |name: &str| format!("domain_{id}_{name}");
        let (flush, reset, discard, held) = match network.held_pin(id) {
            Some(held) => (wire("flush"), wire("rst"), wire("discard"), held.name),
            None => ("rst".into(), "1'b0".into(), "1'b0".into(), "rst".into()),
        };
        Domain { own: (id != ClockId::NETWORK).then_some(id), clock, flush, reset, discard, held }
    }
}

/// An endpoint's two streams of one class, as far as the fabric has them.
struct Pair {
    slice: StreamId,
    domain: Domain,
    goes_in: bool,
    comes_out: bool,
    /// The constant that a sender on its own clock looks its `tdest` up in.
    reach: String,
    has_bus: bool,
}

struct Bus<'a> {
    id: EndpointId,
    name: &'a str,
    bridge: &'a Bridge,
    domain: Domain,
    sends: StreamId,
    receives: StreamId,
    /// The constant of an initiator's targets, unless it has all of them.
    reach: Option<String>,
    /// The block's port for each signal, and what is joined to it.
    joins: Vec<(String, String)>,
}

impl<'a> Bus<'a> {
    fn new(
        network: &'a Network,
        id: EndpointId,
        bridge: &'a Bridge,
        reaches: &mut Reaches,
    ) -> Self {
        let (pins, is_target) = (network.bus_pins(id), bridge.is_target());
        let pin = |wanted| pins.iter().find(|own| own.0 == wanted).map_or("", |own| &own.1.name);
        let is_classic = bridge.protocol == Protocol::Wishbone;
        let join = |(signal, own): &(Signal, Pin)| {
            let port = format!("{}_{}", signal.name(), if own.is_input { "i" } else { "o" });
            match signal {
                Signal::Cyc if is_classic && !is_target => {
                    (port, format!("{} && {}", own.name, pin(Signal::Stb)))
                }
                _ => (port, own.name.clone()),
            }
        };
        let stall = is_classic.then(|| match is_target {
            true => ("stall_i".into(), format!("!{} && !{}", pin(Signal::Ack), pin(Signal::Err))),
            false => ("stall_o".into(), format!("unused_bus_{id}_stall")),
        });
        let (sends, receives) = bridge.classes();
        let targets = network.bridges().filter(|own| own.1.is_target()).count();
        let is_restricted = !is_target && network.address_map(id).count() < targets;
        Bus {
            id,
            name: network.endpoint_name(id).unwrap_or_default(),
            bridge,
            domain: Domain::new(network, network.endpoint(id).clock),
            sends: network.stream(id, sends),
            receives: network.stream(id, receives),
            reach: is_restricted.then(|| reaches.of(network.stream(id, bus::REQUESTS))),
            joins: pins.iter().map(join).chain(stall).collect(),
        }
    }

    /// The most requests that its port gives its bridge.
    fn most_requests(&self) -> u32 {
        let is_per_kind = self.bridge.protocol == Protocol::Axi4Lite && !self.bridge.is_target();
        self.bridge.outstanding * if is_per_kind { 2 } else { 1 }
    }
}

#[derive(Template)]
#[template(path = "shell.v")]
pub struct Shell<'a> {
    network: &'a Network,
    reaches: Reaches<'a>,
    domains: Vec<(ClockId, Domain, String)>,
    pairs: Vec<Pair>,
    buses: Vec<Bus<'a>>,
}

impl<'a> Shell<'a> {
    pub fn new(network: &'a Network) -> Self {
        let (mut reaches, receivers) = (Reaches::new(network), network.receivers());
        let pair = |slice: StreamId| {
            let (id, class) = network.owner(slice);
            let (own, sends) = (network.endpoint(id), !network.reach(slice).is_empty());
            let is_direct = own.clock == ClockId::NETWORK;
            let (goes_in, comes_out) = match &own.bridge {
                Some(bridge) => (bridge.classes().0 == class, bridge.classes().1 == class),
                None => (is_direct || sends, is_direct || receivers[slice.index()]),
            };
            let has_bus = own.bridge.is_some();
            let reach = if is_direct || has_bus { String::new() } else { reaches.of(slice) };
            Pair {
                slice,
                domain: Domain::new(network, own.clock),
                goes_in,
                comes_out,
                reach,
                has_bus,
            }
        };
        let pairs = StreamId::all(network.streams()).map(pair).collect();
        let buses =
            network.bridges().map(|(id, bridge)| Bus::new(network, id, bridge, &mut reaches));
        let domain = |id| (id, Domain::new(network, id), network.clock_pins(id)[1].name.clone());
        let domains = ClockId::all(network.clocks()).skip(1).map(domain).collect();
        Shell { network, buses: buses.collect(), reaches, domains, pairs }
    }

    /// A stream's slices of the payload's ports on one side, lowest bits first.
    fn payload(&self, side: &str, slice: &StreamId) -> Vec<String> {
        let wire = |field: &flitwise_network::PayloadField| match side {
            "s" if !field.is_sent() => "1'b0".into(),
            _ => format!("{side}_axis_{}[{slice}*{1}+:{1}]", field.name, field.width),
        };
        self.network.payload().iter().map(wire).collect()
    }
}
