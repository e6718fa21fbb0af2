//! The ports of the top module. These lists drive the templates, the shim and the comparison.

use super::Network;
use crate::{ClockId, DomainId, EndpointId, index_width, interface::bus::Signal};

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
        let too_long = self.splits_messages().then(|| Pin::new("too_long", false, 1));
        let sender =
            side("s", true, ("tdest", self.dest_width())).chain([bad_dest]).chain(too_long);
        sender.chain(side("m", false, ("tid", self.id_width()))).collect()
    }

    /// The port of a clock.
    pub fn clock_pin(&self, clock: ClockId) -> Pin {
        match clock {
            ClockId::NETWORK => Pin::new("clk", true, 1),
            _ => Pin::new(format!("clk_{}", self.clock_name(clock)), true, 1),
        }
    }

    /// The port of a domain's reset.
    pub fn reset_pin(&self, domain: DomainId) -> Pin {
        match domain {
            DomainId::NETWORK => Pin::new("rst", true, 1),
            _ => Pin::new(format!("rst_{}", self.domain(domain).name), true, 1),
        }
    }

    /// The output that is high while either reset holds the ports of an endpoint's domain.
    pub fn held_pin(&self, domain: DomainId) -> Option<Pin> {
        (domain != DomainId::NETWORK)
            .then(|| Pin::new(format!("held_{}", self.domain(domain).name), false, 1))
    }

    /// What the names of the ports of an endpoint's bus start with, such as `s_cpu_axil`.
    pub fn bus_stem(&self, endpoint: EndpointId) -> Option<String> {
        let bridge = self.endpoint(endpoint).bridge.as_ref()?;
        let side = if bridge.is_target() { "m" } else { "s" };
        Some(format!("{side}_{}_{}", self.endpoint_name(endpoint)?, bridge.protocol.stem()))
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
        (self.plane.counter_bits > 0).then(|| {
            let select = index_width(2 * self.plane.built_channels().count());
            [
                Pin::new("counter_select", true, select),
                Pin::new("counter_value", false, self.plane.counter_bits),
            ]
        })
    }

    /// The ports that are no stream's: clocks and resets, buses, and counters.
    pub fn plain_pins(&self) -> Vec<Pin> {
        let mut pins = Vec::new();
        for clock in ClockId::all(self.clocks()) {
            pins.push(self.clock_pin(clock));
            for domain in
                DomainId::all(self.domains()).filter(|&domain| self.domain(domain).clock == clock)
            {
                pins.push(self.reset_pin(domain));
                pins.extend(self.held_pin(domain));
            }
        }
        for (endpoint, _) in self.bridges() {
            pins.extend(self.bus_pins(endpoint).into_iter().map(|(_, pin)| pin));
        }
        pins.extend(self.counter_pins().into_iter().flatten());
        pins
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
            "ack",
            "far_ack",
            "stalled",
            "flits",
            "stalls",
        ];
        let is_numbered = |stem: &&str| {
            let rest = name.strip_prefix(*stem).and_then(|rest| rest.strip_prefix('_'));
            rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        numbered.iter().any(is_numbered)
            || ["fabric_", "REACH_", "unused", "counter_q", "central_", "stages_busy_"]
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
