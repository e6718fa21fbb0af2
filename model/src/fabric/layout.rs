//! How lanes are numbered: those of the channels, then each stream's input, then its output, and
//! last the sinks, which take the flits that go nowhere.
//! Every port has the same power of two of numbers, so a lane's port and VC are its bits.

use flitwise_network::{ChannelId, Hop, Network, Port, RouterId, StreamId, Vc};

use super::LaneId;

pub(super) struct Layout<'a> {
    pub network: &'a Network,
    pub vc_bits: u32,
    first_ingress: LaneId,
    first_egress: LaneId,
    first_sink: LaneId,
    /// The router and port at the far end of each channel and each stream's input.
    inputs: Vec<(RouterId, Port)>,
}

impl<'a> Layout<'a> {
    pub fn new(network: &'a Network) -> Self {
        let topology = network.topology();
        let vc_bits = network.vcs().next_power_of_two().ilog2();
        let links = topology.channels.iter().map(|channel| (channel.to, Port::Link(channel.input)));
        let senders = StreamId::all(network.streams()).map(|stream| network.port_of(stream));
        let inputs: Vec<_> = links.chain(senders).collect();
        Layout {
            network,
            vc_bits,
            first_ingress: (topology.channels.len() as LaneId) << vc_bits,
            first_egress: (inputs.len() as LaneId) << vc_bits,
            first_sink: ((inputs.len() + network.streams()) as LaneId) << vc_bits,
            inputs,
        }
    }

    pub fn lanes(&self) -> usize {
        let sinks = if self.network.mechanisms().drops() { self.first_ingress } else { 0 };
        (self.first_sink + sinks + (1 << self.vc_bits)) as usize
    }

    /// Where a link's lane sends what it drops.
    pub fn sink(&self, lane: LaneId) -> LaneId {
        self.first_sink + lane
    }

    pub fn is_sink(&self, lane: LaneId) -> bool {
        lane >= self.first_sink
    }

    /// The stream of an endpoint's input.
    pub fn sender(&self, lane: LaneId) -> Option<StreamId> {
        let number = lane.checked_sub(self.first_ingress).filter(|_| !self.is_egress(lane))?;
        Some(StreamId((number >> self.vc_bits) as u16))
    }

    /// The extra registers on the way to a lane.
    #[inline]
    pub fn stages(&self, lane: LaneId) -> usize {
        if self.is_link(lane) { self.network.stages(self.channel(lane)).into() } else { 0 }
    }

    /// The first VC that a hop out of a router may take.
    #[inline]
    pub fn pool(&self, router: RouterId, hop: &Hop) -> LaneId {
        self.output(router, hop.port) + LaneId::from(hop.vcs.start)
    }

    /// The lanes at the routers' inputs, which come first.
    pub fn input_lanes(&self) -> usize {
        self.first_egress as usize
    }

    #[inline]
    pub fn is_link(&self, lane: LaneId) -> bool {
        lane < self.first_ingress
    }

    #[inline]
    pub fn is_egress(&self, lane: LaneId) -> bool {
        lane >= self.first_egress
    }

    /// The stream of an output to an endpoint.
    #[inline]
    pub fn receiver(&self, lane: LaneId) -> StreamId {
        StreamId(((lane - self.first_egress) >> self.vc_bits) as u16)
    }

    #[inline]
    pub fn ingress(&self, stream: StreamId) -> LaneId {
        self.first_ingress + (LaneId::from(stream.0) << self.vc_bits)
    }

    #[inline]
    pub fn egress(&self, stream: StreamId) -> LaneId {
        self.first_egress + (LaneId::from(stream.0) << self.vc_bits)
    }

    #[inline]
    pub fn vc(&self, lane: LaneId) -> Vc {
        Vc((lane & ((1 << self.vc_bits) - 1)) as u8)
    }

    /// The channel of a link's lane.
    #[inline]
    pub fn channel(&self, lane: LaneId) -> ChannelId {
        ChannelId(lane >> self.vc_bits)
    }

    /// Where a lane's FIFO is.
    #[inline]
    pub fn input_of(&self, lane: LaneId) -> (RouterId, Port) {
        self.inputs[(lane >> self.vc_bits) as usize]
    }

    /// A lane's place in its router's lane order.
    #[inline]
    pub fn order(&self, lane: LaneId) -> u16 {
        let port = match self.input_of(lane).1 {
            Port::Link(direction) => u16::from(direction.0),
            Port::Local(rank, class) => 256 + u16::from(rank * self.network.classes() + class.0),
        };
        port << 4 | u16::from(self.vc(lane).0)
    }

    /// Lane 0 of a router's input.
    pub fn input(&self, router: RouterId, port: Port) -> LaneId {
        let topology = self.network.topology();
        match port {
            Port::Link(direction) => self.link(topology.arriving(router, direction)),
            Port::Local(..) => self.ingress(self.stream(router, port)),
        }
    }

    /// VC 0 of a router's output.
    #[inline]
    pub fn output(&self, router: RouterId, port: Port) -> LaneId {
        let topology = self.network.topology();
        match port {
            Port::Link(direction) => self.link(topology.leaving(router, direction)),
            Port::Local(..) => self.egress(self.stream(router, port)),
        }
    }

    #[inline]
    fn stream(&self, router: RouterId, port: Port) -> StreamId {
        self.network.topology().stream_at(router, port).expect("the port is an endpoint's")
    }

    #[inline]
    fn link(&self, channel: Option<ChannelId>) -> LaneId {
        channel.expect("shapes and routes follow channels").0 << self.vc_bits
    }
}
