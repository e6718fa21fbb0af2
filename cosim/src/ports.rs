//! The AXI4-Stream ports of a Verilated network.

use flitwise_model::{Beat, Inputs, traffic::mix};
use flitwise_network::{EndpointId, Network};

use crate::{
    Error, bits,
    payloads::Payloads,
    verilated::{Signal, Verilated},
};

/// A port that has a slice for each endpoint.
#[derive(Clone, Copy)]
pub struct Sliced {
    pub name: &'static str,
    signal: Signal,
    width: u32,
}

pub struct Rtl {
    pub design: Verilated,
    pub payloads: Payloads,
    rst: Sliced,
    s_valid: Sliced,
    pub s_ready: Sliced,
    s_last: Sliced,
    s_data: Sliced,
    s_dest: Sliced,
    pub m_valid: Sliced,
    m_ready: Sliced,
    pub m_last: Sliced,
    pub m_data: Sliced,
    pub m_id: Sliced,
    pub bad_dest: Sliced,
    /// What each sender offers in this cycle, and what its pins show.
    offered: Vec<Option<Beat>>,
    shown: Vec<Option<Beat>>,
    /// `m_axis_tvalid` and `s_axis_tready` as the clock edge left them.
    before_inputs: [Vec<u8>; 2],
    /// Whether `rst` was low at that edge; if not, its fall may change them.
    was_running: bool,
    /// The endpoints whose inputs changed since that edge.
    is_stirred: Vec<bool>,
}

impl Rtl {
    pub fn new(mut design: Verilated, network: &Network) -> Result<Self, Error> {
        let endpoints = network.endpoints();
        let mut find = |name, width, slices: usize| {
            let signal = design.port(name, width * slices as u32).ok_or(Error::Port(name))?;
            Ok::<_, Error>(Sliced { name, signal, width })
        };
        let rst = find("rst", 1, 1)?;
        let mut port = |name, width| find(name, width, endpoints);
        let (data, id) = (network.data_width(), network.id_width());
        let mut rtl = Rtl {
            rst,
            s_valid: port("s_axis_tvalid", 1)?,
            s_ready: port("s_axis_tready", 1)?,
            s_last: port("s_axis_tlast", 1)?,
            s_data: port("s_axis_tdata", data)?,
            s_dest: port("s_axis_tdest", id)?,
            m_valid: port("m_axis_tvalid", 1)?,
            m_ready: port("m_axis_tready", 1)?,
            m_last: port("m_axis_tlast", 1)?,
            m_data: port("m_axis_tdata", data)?,
            m_id: port("m_axis_tid", id)?,
            bad_dest: port("bad_dest", 1)?,
            offered: vec![None; endpoints],
            shown: vec![None; endpoints],
            before_inputs: Default::default(),
            was_running: false,
            is_stirred: vec![false; endpoints],
            design,
            payloads: Payloads::new(data),
        };
        rtl.design.bytes_mut(rtl.s_valid.signal).fill(0);
        Ok(rtl)
    }

    pub fn endpoints(&self) -> impl Iterator<Item = EndpointId> + use<> {
        EndpointId::all(self.offered.len())
    }

    /// An endpoint's slice of a port of up to 32 bits.
    #[inline]
    pub fn get(&self, port: Sliced, at: EndpointId) -> u32 {
        bits::read(self.design.bytes(port.signal), u32::from(at.0) * port.width, port.width)
    }

    #[inline]
    pub fn is_high(&self, port: Sliced, at: EndpointId) -> bool {
        self.design.bytes(port.signal)[at.index() / 8] >> (at.0 % 8) & 1 != 0
    }

    /// The payload that an endpoint is presented with.
    #[inline]
    pub fn data(&self, at: EndpointId) -> impl Iterator<Item = u32> + Clone {
        let Sliced { signal, width, .. } = self.m_data;
        bits::read_wide(self.design.bytes(signal), u32::from(at.0) * width, width)
    }

    #[inline]
    pub fn offered(&self, at: EndpointId) -> Option<&Beat> {
        self.offered[at.index()].as_ref()
    }

    #[inline]
    pub fn is_ready(&self, at: EndpointId) -> bool {
        self.is_high(self.m_ready, at)
    }

    #[inline]
    fn set(&mut self, port: Sliced, at: EndpointId, value: u32) {
        bits::write(
            self.design.bytes_mut(port.signal),
            u32::from(at.0) * port.width,
            port.width,
            value,
        );
    }

    /// An output that this cycle's inputs have changed, and must not: any `m_axis_tvalid`, or
    /// the `s_axis_tready` of an endpoint whose own inputs stayed as they were.
    pub fn combinational_output(&self) -> Option<(EndpointId, Sliced)> {
        if !self.was_running {
            return None;
        }
        let ports = [(self.m_valid, true), (self.s_ready, false)];
        let compared = ports.into_iter().zip(&self.before_inputs);
        let mut changed =
            compared.filter(|((port, _), before)| self.design.bytes(port.signal) != *before);
        changed.find_map(|((port, ignores_own), before)| {
            let is_changed = |at: EndpointId| {
                (bits::read(before, at.0.into(), 1) != 0) != self.is_high(port, at)
            };
            let at = self
                .endpoints()
                .find(|&at| is_changed(at) && (ignores_own || !self.is_stirred[at.index()]))?;
            Some((at, port))
        })
    }

    /// Puts a cycle's inputs on the pins. What the network must ignore is noise: all of an idle
    /// stream, and `tdest` after a packet's first beat.
    pub fn apply(&mut self, inputs: &Inputs) {
        self.was_running = inputs.cycle > 0 && !self.is_high(self.rst, EndpointId(0));
        for (port, before) in [self.m_valid, self.s_ready].iter().zip(&mut self.before_inputs) {
            self.design.bytes(port.signal).clone_into(before);
        }
        self.set(self.rst, EndpointId(0), inputs.reset.into());
        self.offered.fill(None);
        for offer in inputs.offers {
            self.offered[offer.source.index()] = Some(*offer);
        }
        for at in self.endpoints() {
            let (offer, is_ready) = (self.offered[at.index()], (inputs.is_ready)(at));
            let is_new = offer != self.shown[at.index()];
            self.is_stirred[at.index()] = is_new || is_ready != self.is_ready(at);
            self.set(self.m_ready, at, is_ready.into());
            if !is_new {
                continue;
            }
            self.shown[at.index()] = offer;
            let noise = mix(inputs.cycle << 16 | u64::from(at.0));
            let idle = Beat { packet: noise, index: 1, last: noise >> 63 != 0, ..Beat::default() };
            let beat = offer.unwrap_or(idle);
            self.set(self.s_valid, at, offer.is_some().into());
            self.set(self.s_last, at, beat.last.into());
            self.set(
                self.s_dest,
                at,
                if beat.index == 0 { beat.destination.0.into() } else { noise as u32 },
            );
            let Sliced { signal, width, .. } = self.s_data;
            for ((start, count), piece) in bits::pieces(width).zip(self.payloads.of(beat)) {
                bits::write(
                    self.design.bytes_mut(signal),
                    u32::from(at.0) * width + start,
                    count,
                    piece,
                );
            }
        }
    }
}
