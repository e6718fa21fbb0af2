//! What goes into a network at its ports, and what comes out.

use flitwise_network::{DomainId, EndpointId, Network, StreamId, TrafficClass};

use crate::Wires;

/// One beat of a stream, which is one flit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Beat {
    /// Its packet's number, which is unique in a run.
    pub packet: u64,
    /// Its place in that packet.
    pub index: u32,
    /// Whatever the sender needs to find its packet again; engines only carry it.
    pub ticket: u32,
    /// The sender.
    pub source: EndpointId,
    /// The packet's `tdest`, which need not be an endpoint.
    pub destination: EndpointId,
    /// For a last beat, the routers that it has crossed, where the engine counts them.
    pub routers: u16,
    /// `tlast`: it ends a packet where it is.
    pub last: bool,
    /// A packetiser has cut its message behind it. Where that is joined again, `last` is false.
    pub more: bool,
    /// Its traffic class.
    pub class: TrafficClass,
}

impl Beat {
    /// The stream by which it enters.
    #[inline]
    pub fn sender(&self, network: &Network) -> StreamId {
        network.stream(self.source, self.class)
    }

    /// The stream by which it leaves.
    #[inline]
    pub fn receiver(&self, network: &Network) -> StreamId {
        network.stream(self.destination, self.class)
    }

    /// Whether it is the last of all that its sender gave, however that is cut.
    #[inline]
    pub fn ends_message(&self) -> bool {
        self.last && !self.more
    }

    /// The beat that closes its packet when that is cut short. Its payload is only `abort`.
    pub fn aborted(self) -> Self {
        Beat { index: u32::MAX, last: true, more: false, ..self }
    }

    /// Whether it is such a beat.
    #[inline]
    pub fn is_abort(&self) -> bool {
        self.index == u32::MAX
    }
}

/// The edges of another clock that the network's reset takes to get there, its own included.
pub const UNAWARE_EDGES: u8 = 3;

/// Some of a network's domains, each of which is a reset with its clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Domains(u128);

impl Domains {
    /// The network's own.
    pub const NETWORK: Domains = Domains(1);

    /// Whether a domain is among them.
    #[inline]
    pub fn has(self, domain: DomainId) -> bool {
        self.0 >> domain.0 & 1 != 0
    }

    /// Adds a domain if `is_added`.
    #[inline]
    pub fn add_if(&mut self, domain: DomainId, is_added: bool) {
        self.0 |= u128::from(is_added) << domain.0;
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl FromIterator<DomainId> for Domains {
    fn from_iter<I: IntoIterator<Item = DomainId>>(domains: I) -> Self {
        Domains(domains.into_iter().fold(0, |all, domain| all | 1 << domain.0))
    }
}

/// A network's inputs at one instant at which some clocks rise. Only the ports on those clocks act.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// The cycle of the network's clock that this instant ends, or lies in.
    pub cycle: u64,
    /// The domains whose clocks rise.
    pub ticks: Domains,
    /// Those of them whose reset is high.
    pub resets: Domains,
    /// The beats on the streams that have `s_axis_tvalid` high, one at most from each sender. Those
    /// of a packet differ only in `index`, which counts up, and `last`.
    pub offers: &'a [Beat],
    /// `m_axis_tready`.
    pub is_ready: &'a dyn Fn(StreamId) -> bool,
    /// What is driven onto each bus from outside, in the order of the endpoints.
    pub buses: &'a [Wires],
}

impl<'a> Inputs<'a> {
    /// A cycle of the network's clock alone, with no reset and no bus.
    pub fn plain(cycle: u64, offers: &'a [Beat], is_ready: &'a dyn Fn(StreamId) -> bool) -> Self {
        let (ticks, resets) = (Domains::NETWORK, Domains::default());
        Inputs { cycle, ticks, resets, offers, is_ready, buses: &[] }
    }

    /// Whether the network is reset.
    #[inline]
    pub fn is_reset(&self) -> bool {
        self.resets.has(DomainId::NETWORK)
    }
}

/// A network's outputs, just before the clock edge. Only busy streams are listed.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    /// `s_axis_tready` for each of the offers.
    pub taken: Vec<bool>,
    /// The beats on the streams that have `m_axis_tvalid` high, each with whether it was taken.
    pub presented: Vec<(Beat, bool)>,
    /// The streams that have `bad_dest` high.
    pub bad_dest: Vec<StreamId>,
    /// Those that have `too_long` high.
    pub too_long: Vec<StreamId>,
    /// A beat of each packet that a reset keeps from arriving; one may be named many times. Those
    /// that were under way when the network was reset go without saying.
    pub discarded: Vec<Beat>,
    /// Of the domains whose clocks rise, those whose ports a reset holds.
    pub held: Domains,
    /// What the network drives onto each bus.
    pub buses: Vec<Wires>,
}

impl Outputs {
    /// Empties the lists.
    pub fn clear(&mut self) {
        self.taken.clear();
        self.presented.clear();
        self.bad_dest.clear();
        self.too_long.clear();
        self.discarded.clear();
        self.held = Domains::default();
        self.buses.clear();
    }
}
