//! The AXI4-Stream ports of a Verilated network.

use flitwise_model::{Beat, Domains, Inputs, Payloads, traffic::mix};
use flitwise_network::{DomainId, Network, StreamId};

use crate::{
    Error, bits,
    pins::Pins,
    verilated::{Signal, Verilated},
};

/// A port that has a slice for each stream.
#[derive(Clone, Copy, Default)]
pub struct Sliced {
    pub name: &'static str,
    signal: Signal,
    width: u32,
}

pub struct Rtl<'a> {
    network: &'a Network,
    pub design: Verilated,
    pub payloads: Payloads,
    pub pins: Pins,
    s_valid: Sliced,
    pub s_ready: Sliced,
    s_last: Sliced,
    s_dest: Sliced,
    pub m_valid: Sliced,
    m_ready: Sliced,
    pub m_last: Sliced,
    pub m_id: Sliced,
    pub bad_dest: Sliced,
    pub too_long: Option<Sliced>,
    /// The ports of the payload's fields. A sender's lack the last if that is `abort`.
    s_payload: Vec<Sliced>,
    m_payload: Vec<Sliced>,
    /// The domain of each stream; none if there are no such ports.
    domains: Vec<DomainId>,
    /// The streams whose clocks rise at this instant, and those clocks.
    awake: Vec<StreamId>,
    ticks: Domains,
    /// What each sender's pins show, and the last instant at which it was offered.
    shown: Vec<(Option<Beat>, u64)>,
    /// The senders whose pins show a beat.
    showing: Vec<StreamId>,
    instant: u64,
    /// `m_axis_tvalid` and `s_axis_tready` as the clock edge left them.
    before_inputs: [Vec<u8>; 2],
    /// Whether the resets were low at that edge and still are; if not, they may change them.
    is_running: bool,
    /// The streams whose inputs changed since that edge.
    is_stirred: Vec<bool>,
}

impl<'a> Rtl<'a> {
    pub fn new(mut design: Verilated, network: &'a Network) -> Result<Self, Error> {
        let streams = if network.stream_pins().is_empty() { 0 } else { network.streams() };
        let pins = Pins::new(&mut design, network)?;
        let mut find = |name: String, width: u32| match streams {
            0 => Ok(Sliced::default()),
            _ => match design.port(&name, width * streams as u32) {
                Some(signal) => Ok(Sliced { name: "", signal, width }),
                None => Err(Error::Port(name)),
            },
        };
        let mut payload = |side: &str| {
            let fields = network.payload().iter().filter(|field| field.is_sent() || side == "m");
            fields
                .map(|field| find(format!("{side}_axis_{}", field.name), field.width))
                .collect::<Result<_, _>>()
        };
        let (s_payload, m_payload) = (payload("s")?, payload("m")?);
        let mut port = |name: &'static str, width| {
            find(name.into(), width).map(|port| Sliced { name, ..port })
        };
        let id = network.id_width();
        let mut rtl = Rtl {
            network,
            s_valid: port("s_axis_tvalid", 1)?,
            s_ready: port("s_axis_tready", 1)?,
            s_last: port("s_axis_tlast", 1)?,
            s_dest: port("s_axis_tdest", network.dest_width())?,
            m_valid: port("m_axis_tvalid", 1)?,
            m_ready: port("m_axis_tready", 1)?,
            m_last: port("m_axis_tlast", 1)?,
            m_id: port("m_axis_tid", id)?,
            bad_dest: port("bad_dest", 1)?,
            too_long: network.splits_messages().then(|| port("too_long", 1)).transpose()?,
            s_payload,
            m_payload,
            domains: StreamId::all(streams).map(|stream| network.domain_of(stream)).collect(),
            awake: Vec::new(),
            ticks: Domains::default(),
            shown: vec![(None, 0); streams],
            showing: Vec::new(),
            instant: 0,
            before_inputs: Default::default(),
            is_running: false,
            is_stirred: vec![false; streams],
            design,
            payloads: Payloads::new(network),
            pins,
        };
        for at in StreamId::all(streams) {
            rtl.set(rtl.s_valid, at, 0);
        }
        Ok(rtl)
    }

    /// The streams whose clocks rise at this instant.
    #[inline]
    pub fn awake(&self) -> impl Iterator<Item = StreamId> {
        self.awake.iter().copied()
    }

    #[inline]
    pub fn domain_of(&self, at: StreamId) -> DomainId {
        self.domains[at.index()]
    }

    /// A stream's slice of a port of up to 32 bits.
    #[inline]
    pub fn get(&self, port: Sliced, at: StreamId) -> u32 {
        bits::read(self.design.bytes(port.signal), u32::from(at.0) * port.width, port.width)
    }

    #[inline]
    pub fn is_high(&self, port: Sliced, at: StreamId) -> bool {
        self.flags(port)(at)
    }

    /// The same for many streams.
    #[inline]
    pub fn flags(&self, port: Sliced) -> impl Fn(StreamId) -> bool {
        let bytes = if self.domains.is_empty() { &[] } else { self.design.bytes(port.signal) };
        move |at| bytes[at.index() / 8] >> (at.0 % 8) & 1 != 0
    }

    /// The payload that a receiver is presented with, word by word.
    #[inline]
    pub fn payload(&self, at: StreamId) -> impl Iterator<Item = u32> + Clone {
        self.payloads.places().iter().map(move |place| {
            let Sliced { signal, width, .. } = self.m_payload[place.field];
            bits::read(
                self.design.bytes(signal),
                u32::from(at.0) * width + place.start,
                place.width,
            )
        })
    }

    #[inline]
    pub fn offered(&self, at: StreamId) -> Option<&Beat> {
        self.shown[at.index()].0.as_ref()
    }

    #[inline]
    pub fn is_ready(&self, at: StreamId) -> bool {
        self.is_high(self.m_ready, at)
    }

    #[inline]
    fn set(&mut self, port: Sliced, at: StreamId, value: u32) {
        bits::write(
            self.design.bytes_mut(port.signal),
            u32::from(at.0) * port.width,
            port.width,
            value,
        );
    }

    /// An output that this instant's inputs have changed, and must not: any `m_axis_tvalid`, or
    /// the `s_axis_tready` of a stream whose own inputs stayed as they were.
    pub fn combinational_output(&self) -> Option<(StreamId, Sliced)> {
        if !self.is_running || self.domains.is_empty() {
            return None;
        }
        let ports = [(self.m_valid, true), (self.s_ready, false)];
        let compared = ports.into_iter().zip(&self.before_inputs);
        let mut changed =
            compared.filter(|((port, _), before)| self.design.bytes(port.signal) != *before);
        changed.find_map(|((port, ignores_its_inputs), before)| {
            let is_changed =
                |at: StreamId| (bits::read(before, at.0.into(), 1) != 0) != self.is_high(port, at);
            let mut all = StreamId::all(self.domains.len());
            Some((
                all.find(|&at| {
                    is_changed(at) && (ignores_its_inputs || !self.is_stirred[at.index()])
                })?,
                port,
            ))
        })
    }

    /// Puts an instant's inputs on the pins, with all clocks low. What the network must ignore is
    /// noise: all of an idle stream, and `tdest` after a packet's first beat.
    pub fn apply(&mut self, inputs: &Inputs) {
        self.pins.raise(&mut self.design, Domains::default());
        self.is_running = !self.pins.apply(&mut self.design, inputs);
        if self.domains.is_empty() {
            return;
        }
        for (port, before) in [self.m_valid, self.s_ready].iter().zip(&mut self.before_inputs) {
            self.design.bytes(port.signal).clone_into(before);
        }
        if std::mem::replace(&mut self.ticks, inputs.ticks) != inputs.ticks {
            let all = StreamId::all(self.domains.len());
            self.awake = all.filter(|&at| inputs.ticks.has(self.domain_of(at))).collect();
            self.is_stirred.fill(false);
        }
        let ready = self.design.bytes_mut(self.m_ready.signal);
        for &at in &self.awake {
            let (is_ready, byte) = ((inputs.is_ready)(at), &mut ready[at.index() / 8]);
            let is_changed = (*byte >> (at.0 % 8) & 1 != 0) != is_ready;
            *byte ^= u8::from(is_changed) << (at.0 % 8);
            self.is_stirred[at.index()] = is_changed;
        }
        self.instant += 1;
        let noise = |at: StreamId| mix(inputs.cycle << 16 | u64::from(at.0));
        for offer in inputs.offers {
            let at = offer.sender(self.network);
            let (shown, offered_at) = &mut self.shown[at.index()];
            *offered_at = self.instant;
            if *shown != Some(*offer) && inputs.ticks.has(self.domains[at.index()]) {
                if shown.is_none() {
                    self.showing.push(at);
                }
                self.show(at, Some(*offer), noise(at));
            }
        }
        for place in (0..self.showing.len()).rev() {
            let at = self.showing[place];
            if self.shown[at.index()].1 != self.instant && inputs.ticks.has(self.domain_of(at)) {
                self.showing.swap_remove(place);
                self.show(at, None, noise(at));
            }
        }
    }

    #[inline]
    fn show(&mut self, at: StreamId, offer: Option<Beat>, noise: u64) {
        (self.shown[at.index()].0, self.is_stirred[at.index()]) = (offer, true);
        let idle = Beat { packet: noise, index: 1, last: noise >> 63 != 0, ..Beat::default() };
        let beat = offer.unwrap_or(idle);
        self.set(self.s_valid, at, offer.is_some().into());
        self.set(self.s_last, at, beat.last.into());
        self.set(
            self.s_dest,
            at,
            if beat.index == 0 { beat.destination.0.into() } else { noise as u32 },
        );
        for (place, value) in self.payloads.sent_places().iter().zip(self.payloads.of(beat)) {
            let Sliced { signal, width, .. } = self.s_payload[place.field];
            bits::write(
                self.design.bytes_mut(signal),
                u32::from(at.0) * width + place.start,
                place.width,
                value,
            );
        }
    }
}
