//! The ports of a Verilated network that are no stream's: clocks, resets, buses and counters.

use flitwise_model::{Domains, Inputs, Outputs, Wires, traffic::mix};
use flitwise_network::{DomainId, EndpointId, Network, Pin, interface::bus};

use crate::{
    Error, bits,
    verilated::{Signal, Verilated},
};

/// A port of up to 64 bits.
#[derive(Clone)]
pub struct Whole {
    pub pin: Pin,
    signal: Signal,
}

impl Whole {
    fn find(design: &mut Verilated, pin: Pin) -> Result<Self, Error> {
        let signal =
            design.port(&pin.name, pin.width).ok_or_else(|| Error::Port(pin.name.clone()))?;
        Ok(Whole { pin, signal })
    }

    pub fn get(&self, design: &Verilated) -> u64 {
        let words = bits::read_wide(design.bytes(self.signal), 0, self.pin.width);
        (0..).zip(words).map(|(place, word)| u64::from(word) << (place * bits::MAX_BITS)).sum()
    }

    #[inline]
    pub fn set(&self, design: &mut Verilated, value: u64) {
        for (start, width) in bits::words(self.pin.width) {
            bits::write(design.bytes_mut(self.signal), start, width, (value >> start) as u32);
        }
    }
}

struct Domain {
    clock: Whole,
    reset: Whole,
    held: Option<Whole>,
}

pub struct Bus {
    pub endpoint: EndpointId,
    pub domain: DomainId,
    pub ports: Vec<(bus::Signal, Whole)>,
}

pub struct Pins {
    domains: Vec<Domain>,
    pub buses: Vec<Bus>,
    /// `counter_select` and `counter_value`.
    pub counters: Option<[Whole; 2]>,
}

impl Pins {
    pub fn new(design: &mut Verilated, network: &Network) -> Result<Self, Error> {
        let mut find = |pin| Whole::find(design, pin);
        let mut pins = Pins { domains: Vec::new(), buses: Vec::new(), counters: None };
        for id in DomainId::all(network.domains()) {
            let (clock, reset) =
                (find(network.clock_pin(network.domain(id).clock))?, find(network.reset_pin(id))?);
            let held = network.held_pin(id).map(&mut find).transpose()?;
            pins.domains.push(Domain { clock, reset, held });
        }
        for (endpoint, _) in network.bridges() {
            let ports = network
                .bus_pins(endpoint)
                .into_iter()
                .map(|(signal, pin)| Ok((signal, find(pin)?)));
            let (domain, ports) =
                (network.endpoint(endpoint).domain, ports.collect::<Result<_, Error>>()?);
            pins.buses.push(Bus { endpoint, domain, ports });
        }
        if let Some([select, value]) = network.counter_pins() {
            pins.counters = Some([find(select)?, find(value)?]);
        }
        Ok(pins)
    }

    /// Sets some clocks high, and the others low.
    #[inline]
    pub fn raise(&self, design: &mut Verilated, high: Domains) {
        for (id, domain) in DomainId::all(self.domains.len()).zip(&self.domains) {
            domain.clock.set(design, high.has(id).into());
        }
    }

    /// Sets the inputs on the clocks that are about to rise, and says whether a reset is high or
    /// has just fallen. A wire that nobody drives is noise.
    #[inline]
    pub fn apply(&self, design: &mut Verilated, inputs: &Inputs) -> bool {
        let mut is_resetting = !inputs.resets.is_empty();
        for (id, domain) in DomainId::all(self.domains.len()).zip(&self.domains) {
            if inputs.ticks.has(id) {
                is_resetting |= domain.reset.get(design) != 0;
                domain.reset.set(design, inputs.resets.has(id).into());
            }
        }
        for (bus, wires) in
            self.buses.iter().zip(inputs.buses).filter(|(bus, _)| inputs.ticks.has(bus.domain))
        {
            for (signal, port) in bus.ports.iter().filter(|(_, port)| port.pin.is_input) {
                let noise =
                    || mix(inputs.cycle << 24 | u64::from(bus.endpoint.0) << 8 | *signal as u64);
                port.set(design, wires.driven(*signal).unwrap_or_else(noise));
            }
        }
        is_resetting
    }

    /// Adds what the buses and the domains show to `outputs`.
    #[inline]
    pub fn read(&self, design: &Verilated, inputs: &Inputs, outputs: &mut Outputs) {
        for (id, domain) in DomainId::all(self.domains.len()).zip(&self.domains) {
            let is_held =
                domain.held.as_ref().map_or(inputs.is_reset(), |held| held.get(design) != 0);
            outputs.held.add_if(id, is_held && inputs.ticks.has(id));
        }
        outputs.buses.extend(self.buses.iter().map(|bus| {
            let mut wires = Wires::default();
            let shown = bus.ports.iter().filter(|(_, port)| !port.pin.is_input);
            for (signal, port) in shown {
                wires.set(*signal, port.get(design));
            }
            wires
        }));
    }

    /// Each `held_` port, with its domain.
    pub fn held(&self) -> impl Iterator<Item = (DomainId, &Whole)> {
        DomainId::all(self.domains.len())
            .zip(&self.domains)
            .filter_map(|(id, domain)| Some((id, domain.held.as_ref()?)))
    }
}
