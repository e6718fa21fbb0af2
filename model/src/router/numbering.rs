//! A number for each VC, by which the tables of all routers are indexed.
//!
//! A VC of a link has one number for both its ends: the output VC in the router that sends, and the
//! input VC in the router that receives. After the links' VCs come those into the routers from each
//! stream, those out of them to each stream, and the sinks, which take the flits that go nowhere.
//! Every port has the same power of two of numbers, so a number's low bits are its VC in its port.

use std::ops::{Index, IndexMut, Range};

use flitwise_network::{ChannelId, Plane, Port, RouterId, StreamId, Vc, routing::Hop};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct VcId(pub u32);

impl VcId {
    pub const NONE: VcId = VcId(u32::MAX);

    /// A later VC of the same port.
    #[inline]
    pub fn plus(self, vcs: u8) -> VcId {
        VcId(self.0 + u32::from(vcs))
    }

    /// Some VCs of the port whose VC 0 this is.
    pub fn among(self, vcs: Range<u8>) -> impl Iterator<Item = VcId> + Clone {
        vcs.map(move |vc| self.plus(vc))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A table with an entry for each VC.
#[derive(Clone)]
pub struct ByVc<T>(Box<[T]>);

impl<T> Index<VcId> for ByVc<T> {
    type Output = T;

    #[inline]
    fn index(&self, vc: VcId) -> &T {
        &self.0[vc.index()]
    }
}

impl<T> IndexMut<VcId> for ByVc<T> {
    #[inline]
    fn index_mut(&mut self, vc: VcId) -> &mut T {
        &mut self.0[vc.index()]
    }
}

pub struct Numbering<'a> {
    pub plane: &'a Plane,
    /// The bits of a VC within its port.
    pub vc_bits: u32,
    first_injection: VcId,
    first_ejection: VcId,
    first_sink: VcId,
    /// The router and the port that each channel, and then each stream, comes in by.
    inputs: Vec<(RouterId, Port)>,
}

impl<'a> Numbering<'a> {
    pub fn new(plane: &'a Plane) -> Self {
        let topology = &plane.topology;
        let vc_bits = plane.vcs.next_power_of_two().ilog2();
        let links = topology.channels.iter().map(|channel| (channel.to, Port::Link(channel.input)));
        let senders = StreamId::all(topology.streams()).map(|stream| topology.port_of(stream));
        let inputs = Vec::from_iter(links.chain(senders));
        let after = |ports: usize| VcId((ports as u32) << vc_bits);
        Numbering {
            plane,
            vc_bits,
            first_injection: after(topology.channels.len()),
            first_ejection: after(inputs.len()),
            first_sink: after(inputs.len() + topology.streams()),
            inputs,
        }
    }

    /// How many numbers there are.
    pub fn len(&self) -> usize {
        let sinks = if self.plane.family.drops() { self.first_injection.index() } else { 0 };
        self.first_sink.index() + sinks + (1 << self.vc_bits)
    }

    pub fn all(&self) -> impl Iterator<Item = VcId> + use<> {
        (0..self.len() as u32).map(VcId)
    }

    pub fn table<T>(&self, entry: impl FnMut(VcId) -> T) -> ByVc<T> {
        ByVc(self.all().map(entry).collect())
    }

    /// How many are at the inputs of routers. They come first.
    pub fn router_inputs(&self) -> usize {
        self.first_ejection.index()
    }

    #[inline]
    pub fn is_link(&self, vc: VcId) -> bool {
        vc < self.first_injection
    }

    /// Whether its flits have left the routers: for a receiver, or into a sink.
    #[inline]
    pub fn is_ejection(&self, vc: VcId) -> bool {
        vc >= self.first_ejection
    }

    pub fn is_sink(&self, vc: VcId) -> bool {
        vc >= self.first_sink
    }

    /// Where a link's VC sends what it drops.
    pub fn sink(&self, vc: VcId) -> VcId {
        VcId(self.first_sink.0 + vc.0)
    }

    /// The VC by which a stream enters the routers.
    #[inline]
    pub fn injection(&self, stream: StreamId) -> VcId {
        VcId(self.first_injection.0 + (u32::from(stream.0) << self.vc_bits))
    }

    /// The stream that enters by a VC, if any does.
    pub fn sender(&self, vc: VcId) -> Option<StreamId> {
        let is_injection = !self.is_link(vc) && !self.is_ejection(vc);
        is_injection.then(|| StreamId(((vc.0 - self.first_injection.0) >> self.vc_bits) as u16))
    }

    /// The stream that a VC out of the routers leads to.
    #[inline]
    pub fn receiver(&self, vc: VcId) -> StreamId {
        StreamId(((vc.0 - self.first_ejection.0) >> self.vc_bits) as u16)
    }

    /// A VC's number within its port.
    #[inline]
    pub fn vc(&self, vc: VcId) -> Vc {
        Vc((vc.0 & ((1 << self.vc_bits) - 1)) as u8)
    }

    /// The number of its port. Those of links are the numbers of their channels.
    #[inline]
    pub fn port(&self, vc: VcId) -> u32 {
        vc.0 >> self.vc_bits
    }

    /// The channel of a VC, if it is a link's.
    #[inline]
    pub fn channel(&self, vc: VcId) -> Option<ChannelId> {
        self.is_link(vc).then(|| ChannelId(self.port(vc)))
    }

    /// The extra registers between a VC's two ends.
    #[inline]
    pub fn stages(&self, vc: VcId) -> u8 {
        self.channel(vc).map_or(0, |channel| self.plane.link(channel).stages)
    }

    /// The router and the port of an input VC.
    #[inline]
    pub fn input_of(&self, vc: VcId) -> (RouterId, Port) {
        self.inputs[self.port(vc) as usize]
    }

    /// A number that rises along a router's input VCs in the order in which its arbiters go round.
    pub fn rank(&self, vc: VcId) -> u16 {
        let port = match self.input_of(vc).1 {
            Port::Link(direction) => u16::from(direction.0),
            Port::Local(rank, class) => {
                256 + u16::from(rank * self.plane.topology.classes + class.0)
            }
        };
        port * 16 + u16::from(self.vc(vc).0)
    }

    /// VC 0 of a router's input.
    pub fn input(&self, router: RouterId, port: Port) -> VcId {
        match port {
            Port::Link(direction) => self.link(self.plane.topology.arriving(router, direction)),
            Port::Local(..) => self.injection(self.stream(router, port)),
        }
    }

    /// VC 0 of a router's output.
    #[inline]
    pub fn output(&self, router: RouterId, port: Port) -> VcId {
        match port {
            Port::Link(direction) => self.link(self.plane.topology.leaving(router, direction)),
            Port::Local(..) => VcId(
                self.first_ejection.0 + (u32::from(self.stream(router, port).0) << self.vc_bits),
            ),
        }
    }

    /// The first of the output VCs that a hop from an input VC may take.
    #[inline]
    pub fn first_candidate(&self, input: VcId, hop: &Hop) -> VcId {
        self.output(self.input_of(input).0, hop.port).plus(hop.vcs.start)
    }

    #[inline]
    fn stream(&self, router: RouterId, port: Port) -> StreamId {
        self.plane.topology.stream_at(router, port).expect("the port is an endpoint's")
    }

    #[inline]
    fn link(&self, channel: Option<ChannelId>) -> VcId {
        VcId(channel.expect("variants and routes follow channels").0 << self.vc_bits)
    }
}
