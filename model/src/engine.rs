//! What the driver steps: the model, or the RTL with its checks.

use flitwise_network::{ClockId, EndpointId, Network, StreamId, TrafficClass};

use crate::{Model, Wires, traffic::mix};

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
    /// Whether it ends its packet, which is all that its sender gave, however that is cut.
    pub last: bool,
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

    /// Whether it is the last flit of a piece that the routers carry.
    #[inline]
    pub fn ends_piece(&self, network: &Network) -> bool {
        self.last || network.mechanisms().cuts_after(self.index)
    }

    /// `m_axis_tlast`.
    #[inline]
    pub fn tlast(&self, network: &Network) -> bool {
        if network.mechanisms().in_order { self.last } else { self.ends_piece(network) }
    }

    /// The beat that closes its packet when that is cut short. Its payload is only `abort`.
    pub fn aborted(self) -> Self {
        Beat { index: u32::MAX, last: true, ..self }
    }

    /// Whether it is such a beat.
    #[inline]
    pub fn is_abort(&self) -> bool {
        self.index == u32::MAX
    }

    /// Bits `64 * word` and up of the payload. It is computed, so it costs nothing unobserved.
    #[inline]
    pub fn payload(&self, word: u32) -> u64 {
        mix(mix(self.packet) ^ (u64::from(self.index) << 8 | u64::from(word)))
    }
}

/// The edges of an endpoint's clock that the network's reset takes to get there, its own included.
pub const UNAWARE_EDGES: u8 = 3;

/// Some of a network's clocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clocks(u128);

impl Clocks {
    /// The network's own.
    pub const NETWORK: Clocks = Clocks(1);

    /// Whether a clock is among them.
    #[inline]
    pub fn has(self, clock: ClockId) -> bool {
        self.0 >> clock.0 & 1 != 0
    }

    /// Adds a clock if `is_added`.
    #[inline]
    pub fn add_if(&mut self, clock: ClockId, is_added: bool) {
        self.0 |= u128::from(is_added) << clock.0;
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl FromIterator<ClockId> for Clocks {
    fn from_iter<I: IntoIterator<Item = ClockId>>(clocks: I) -> Self {
        Clocks(clocks.into_iter().fold(0, |all, clock| all | 1 << clock.0))
    }
}

/// A network's inputs at one instant at which some clocks rise. Only the ports on those clocks act.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// The cycle of the network's clock that this instant ends, or lies in.
    pub cycle: u64,
    /// The clocks that rise.
    pub ticks: Clocks,
    /// Those of them whose reset is high.
    pub resets: Clocks,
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
        let (ticks, resets) = (Clocks::NETWORK, Clocks::default());
        Inputs { cycle, ticks, resets, offers, is_ready, buses: &[] }
    }

    /// Whether the network is reset.
    #[inline]
    pub fn is_reset(&self) -> bool {
        self.resets.has(ClockId::NETWORK)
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
    /// The rising clocks whose ports a reset holds, where there are buses or several clocks.
    pub held: Clocks,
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
        self.held = Clocks::default();
        self.buses.clear();
    }
}

/// A network that can be stepped, starting just after its power-on reset.
pub trait Engine {
    /// What can end a run early.
    type Fault;

    /// Runs one instant.
    fn step(&mut self, inputs: &Inputs, outputs: &mut Outputs) -> Result<(), Self::Fault>;

    /// Makes its last checks, once a run has drained before `cycle`.
    fn finish(&mut self, _cycle: u64) -> Result<(), Self::Fault> {
        Ok(())
    }

    /// Once nothing moves: the packets that a reset may have discarded without its knowing.
    fn give_up(&mut self) -> Vec<Beat> {
        Vec::new()
    }

    /// The model that runs in it, which knows what is on the links.
    fn model(&self) -> Option<&Model<'_>> {
        None
    }

    /// Whether cycles without offers are known to change nothing, so that they can be skipped.
    fn is_at_rest(&self) -> bool;
}
