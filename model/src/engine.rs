//! What the driver steps: the model, or the RTL with its checks.

use flitwise_network::EndpointId;

use crate::traffic::mix;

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
    /// The routers that it has crossed, where the engine counts them.
    pub routers: u16,
    /// Whether it ends its packet.
    pub last: bool,
}

impl Beat {
    /// Bits `64 * word` and up of the payload. It is computed, so it costs nothing unobserved.
    #[inline]
    pub fn payload(&self, word: u32) -> u64 {
        mix(mix(self.packet) ^ (u64::from(self.index) << 8 | u64::from(word)))
    }
}

/// A network's inputs in one cycle.
pub struct Inputs<'a> {
    /// The cycle's number.
    pub cycle: u64,
    /// `rst`.
    pub reset: bool,
    /// The beats on the streams that have `s_axis_tvalid` high, one at most from each sender.
    pub offers: &'a [Beat],
    /// `m_axis_tready`.
    pub is_ready: &'a dyn Fn(EndpointId) -> bool,
}

/// A network's outputs, just before the clock edge. Only busy streams are listed.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    /// `s_axis_tready` for each of the offers.
    pub taken: Vec<bool>,
    /// The beats on the streams that have `m_axis_tvalid` high, each with whether it was taken.
    pub presented: Vec<(Beat, bool)>,
    /// The endpoints that have `bad_dest` high.
    pub bad_dest: Vec<EndpointId>,
}

impl Outputs {
    /// Empties the lists.
    pub fn clear(&mut self) {
        self.taken.clear();
        self.presented.clear();
        self.bad_dest.clear();
    }
}

/// A network that can be stepped, starting just after its power-on reset.
pub trait Engine {
    /// What can end a run early.
    type Fault;

    /// Runs one cycle.
    fn step(&mut self, inputs: &Inputs, outputs: &mut Outputs) -> Result<(), Self::Fault>;

    /// Makes its last checks, once a run has drained before `cycle`.
    fn finish(&mut self, _cycle: u64) -> Result<(), Self::Fault> {
        Ok(())
    }

    /// Whether cycles without offers are known to change nothing, so that they can be skipped.
    fn is_at_rest(&self) -> bool;
}
