//! The ports of the top module. These lists drive the templates, the shim and the comparison.

use crate::{ClockId, EndpointId, Network, bus::Signal, index_width};

/// A port, or each stream's slice of one.
#[derive(Clone, Debug)]
pub struct Pin {
    /// Its name.
    pub name: String,
    /// Whether the network reads it.
    pub is_input: bool,
    /// Its bits.
    pub width: u32,
}

impl Pin {
    fn new(name: impl Into<String>, is_input: bool, width: u32) -> Self {
        Pin { name: name.into(), is_input, width }
    }
}

/// A part of what a flit carries from its sender to its receiver.
#[derive(Clone, Copy, Debug)]
pub struct PayloadField {
    /// `tdata`, `tkeep`, `tuser` or `abort`, which follows `m_axis_` in its port's name.
    pub name: &'static str,
    /// Its lowest bit.
    pub offset: u32,
    /// Its bits.
    pub width: u32,
}

impl PayloadField {
    /// Whether the sender gives it. The network sets `abort` itself.
    pub fn is_sent(&self) -> bool {
        self.name != "abort"
    }

    /// Lays out the fields that have any bits.
    pub(crate) fn pack(fields: [(&'static str, u32); 4]) -> Vec<Self> {
        let mut end = 0;
        let place = |(name, width)| {
            end += width;
            PayloadField { name, offset: end - width, width }
        };
        fields.into_iter().filter(|field| field.1 > 0).map(place).collect()
    }
}

impl Network {
    /// One stream's slice of each port that all streams share: those of the sender, and then
    /// those of the receiver. There are none if every endpoint has a bus.
    pub fn stream_pins(&self) -> Vec<Pin> {
        if self.bridges().count() == self.endpoints() {
            return Vec::new();
        }
        let side = |side: &'static str, is_input: bool, (id, id_width): (&'static str, u32)| {
            let control = [("tvalid", is_input), ("tready", !is_input), ("tlast", is_input)];
            let control = control.map(|(name, is_input)| (name, is_input, 1));
            let payload = self.payload().iter().filter(move |field| field.is_sent() || !is_input);
            let payload = payload.map(move |field| (field.name, is_input, field.width));
            let all = control.into_iter().chain(payload).chain([(id, is_input, id_width)]);
            all.map(move |(name, is_input, width)| {
                Pin::new(format!("{side}_axis_{name}"), is_input, width)
            })
        };
        let bad_dest = Pin::new("bad_dest", false, 1);
        let too_long = self.mechanisms().splits_pieces().then(|| Pin::new("too_long", false, 1));
        let sender =
            side("s", true, ("tdest", self.dest_width())).chain([bad_dest]).chain(too_long);
        sender.chain(side("m", false, ("tid", self.id_width()))).collect()
    }

    /// The clock and the reset of a domain.
    pub fn clock_pins(&self, clock: ClockId) -> [Pin; 2] {
        ["clk", "rst"].map(|stem| match clock {
            ClockId::NETWORK => Pin::new(stem, true, 1),
            _ => Pin::new(format!("{stem}_{}", self.clock_name(clock)), true, 1),
        })
    }

    /// The output that is high while either reset holds the ports of an endpoint's domain.
    pub fn held_pin(&self, clock: ClockId) -> Option<Pin> {
        let pin = || Pin::new(format!("held_{}", self.clock_name(clock)), false, 1);
        (clock != ClockId::NETWORK).then(pin)
    }

    /// What the names of the ports of an endpoint's bus start with, such as `s_cpu_axil`.
    pub fn bus_stem(&self, endpoint: EndpointId) -> Option<String> {
        let own = self.endpoint(endpoint);
        let bridge = own.bridge.as_ref()?;
        let side = if bridge.is_target() { "m" } else { "s" };
        Some(format!("{side}_{}_{}", own.name.as_deref()?, bridge.protocol.stem()))
    }

    /// The ports of an endpoint's bus.
    pub fn bus_pins(&self, endpoint: EndpointId) -> Vec<(Signal, Pin)> {
        let Some((bridge, stem)) =
            self.endpoint(endpoint).bridge.as_ref().zip(self.bus_stem(endpoint))
        else {
            return Vec::new();
        };
        let pin = |&signal: &Signal| {
            let is_input = signal.is_from_initiator() != bridge.is_target();
            (
                signal,
                Pin::new(format!("{stem}_{}", signal.name()), is_input, signal.width(self.buses())),
            )
        };
        bridge.protocol.signals().iter().map(pin).collect()
    }

    /// `counter_select` and `counter_value`, if there are counters.
    pub fn counter_pins(&self) -> Option<[Pin; 2]> {
        (self.counter_bits() > 0).then(|| {
            let select = index_width(2 * self.built_channels().count());
            [
                Pin::new("counter_select", true, select),
                Pin::new("counter_value", false, self.counter_bits()),
            ]
        })
    }

    /// The ports that are no stream's: clocks and resets, buses, and counters.
    pub fn plain_pins(&self) -> Vec<Pin> {
        let domain = |clock| self.clock_pins(clock).into_iter().chain(self.held_pin(clock));
        let buses =
            self.bridges().flat_map(|(endpoint, _)| self.bus_pins(endpoint)).map(|own| own.1);
        let counters = self.counter_pins().into_iter().flatten();
        ClockId::all(self.clocks()).flat_map(domain).chain(buses).chain(counters).collect()
    }

    /// Whether the options may give the top module a port or a wire of this name.
    pub(crate) fn has_signal(&self, name: &str) -> bool {
        let numbered = [
            "in",
            "out",
            "bus",
            "domain",
            "far_link",
            "far_credit",
            "answer",
            "far_answer",
            "stalled",
            "flits",
            "stalls",
        ];
        let is_numbered = |stem: &&str| {
            let rest = name.strip_prefix(*stem).and_then(|rest| rest.strip_prefix('_'));
            rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        numbered.iter().any(is_numbered)
            || ["fabric_", "REACH_", "unused", "counter_q", "central_"]
                .iter()
                .any(|stem| name.starts_with(stem))
            || self.pins().iter().any(|pin| pin.name == name)
    }

    /// Every port, whole.
    pub fn pins(&self) -> Vec<Pin> {
        let whole = |pin: Pin| Pin { width: pin.width * self.streams() as u32, ..pin };
        self.plain_pins().into_iter().chain(self.stream_pins().into_iter().map(whole)).collect()
    }
}
