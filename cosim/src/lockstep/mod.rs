//! Compares the RTL with the model, signal by signal.

mod difference;
mod links;

use flitwise_model::{Beat, Engine, Inputs, Model, Outputs};
use flitwise_network::{ChannelId, DomainId, EndpointId, Network, RouterId, StreamId};

use self::{
    difference::{Difference, Hex},
    links::Links,
};
use crate::{Error, Mismatch, PacketTrail, pins::Whole, ports::Rtl};

pub struct Lockstep<'a> {
    network: &'a Network,
    pub model: Model<'a>,
    /// None when only the ports are compared.
    links: Option<Links<'a>>,
    /// For each stream, the model's `m_axis_tvalid`, `s_axis_tready`, `bad_dest` and `too_long`.
    flags: Vec<[bool; 4]>,
    /// The links that have counters; and the last `counter_select`, with what it is to read.
    counted: Vec<ChannelId>,
    counter: (usize, u32),
}

impl<'a> Lockstep<'a> {
    pub fn new(network: &'a Network, rtl: &mut Rtl, compares_links: bool) -> Result<Self, Error> {
        Ok(Lockstep {
            network,
            model: Model::new(network),
            links: compares_links.then(|| Links::new(network, rtl)).transpose()?,
            flags: vec![[false; 4]; network.streams()],
            counted: network.plane().built_channels().collect(),
            counter: (0, 0),
        })
    }

    pub fn link_flits_compared(&self) -> u64 {
        self.links.as_ref().map_or(0, |links| links.flits_compared)
    }

    /// Steps the model through the instant that the RTL has settled in.
    pub fn step(
        &mut self,
        rtl: &mut Rtl,
        inputs: &Inputs,
        outputs: &mut Outputs,
    ) -> Result<(), Box<Mismatch>> {
        if inputs.ticks.has(DomainId::NETWORK) {
            if let Some(links) = &mut self.links {
                links.compare(&self.model, rtl, inputs.cycle)?;
            }
            self.compare_counter(rtl, inputs)?;
        }
        let Ok(()) = self.model.step(inputs, outputs);
        self.compare_streams(rtl, inputs, outputs)?;
        self.compare_other_ports(rtl, inputs, outputs)
    }

    #[inline(never)]
    fn compare_streams(
        &mut self,
        rtl: &Rtl,
        inputs: &Inputs,
        outputs: &Outputs,
    ) -> Result<(), Box<Mismatch>> {
        let network = self.network;
        for at in rtl.awake() {
            let is_reset = !inputs.resets.is_empty() && inputs.resets.has(rtl.domain_of(at));
            self.flags[at.index()] = [false, !is_reset & self.model.had_room(at), false, false];
        }
        for (beat, _) in &outputs.presented {
            self.flags[beat.receiver(network).index()][0] = true;
        }
        for (beat, &is_taken) in inputs.offers.iter().zip(&outputs.taken) {
            self.flags[beat.sender(network).index()][1] = is_taken;
        }
        for at in &outputs.bad_dest {
            self.flags[at.index()][2] = true;
        }
        for at in &outputs.too_long {
            self.flags[at.index()][3] = true;
        }

        let presented =
            || outputs.presented.iter().map(|&(beat, _)| (beat.receiver(network), beat));
        for (place, port) in
            [rtl.m_valid, rtl.s_ready, rtl.bad_dest].into_iter().chain(rtl.too_long).enumerate()
        {
            let (is_high, model) = (rtl.flags(port), |at: StreamId| self.flags[at.index()][place]);
            if let Some(at) = rtl.awake().find(|&at| model(at) != is_high(at)) {
                let shown = || presented().find(|&(stream, _)| stream == at).map(|(_, beat)| beat);
                let beat = if place == 0 { shown() } else { rtl.offered(at).copied() };
                let found = Difference::new(port.name, u8::from(model(at)), u8::from(is_high(at)));
                return Err(self.port_mismatch(inputs.cycle, *found, (at, place > 0), beat));
            }
        }
        for (at, beat) in presented().filter(|&(at, _)| inputs.ticks.has(rtl.domain_of(at))) {
            let compare = || {
                Difference::of(
                    rtl.m_last.name,
                    u8::from(beat.last),
                    rtl.is_high(rtl.m_last, at).into(),
                )?;
                Difference::of(rtl.m_id.name, beat.source.0.into(), rtl.get(rtl.m_id, at))?;
                Difference::of_payload((network, "m_axis_"), rtl.payloads.of(beat), rtl.payload(at))
            };
            compare().map_err(|found| {
                self.port_mismatch(inputs.cycle, *found, (at, false), Some(beat))
            })?;
        }
        Ok(())
    }

    /// Compares the buses and the `held_` ports.
    fn compare_other_ports(
        &self,
        rtl: &Rtl,
        inputs: &Inputs,
        outputs: &Outputs,
    ) -> Result<(), Box<Mismatch>> {
        let compare = |port: &Whole, model: u64, endpoint: &dyn Fn() -> EndpointId| {
            let found = Difference::of(&port.pin.name, Hex(model), Hex(port.get(&rtl.design)));
            found.map_err(|found| {
                self.port_mismatch(inputs.cycle, *found, (StreamId(endpoint().0), true), None)
            })
        };
        for (domain, port) in rtl.pins.held().filter(|&(domain, _)| inputs.ticks.has(domain)) {
            let is_in_domain =
                |endpoint: &EndpointId| self.network.endpoint(*endpoint).domain == domain;
            let first =
                || EndpointId::all(self.network.endpoints()).find(is_in_domain).unwrap_or_default();
            compare(port, outputs.held.has(domain).into(), &first)?;
        }
        for (bus, wires) in rtl.pins.buses.iter().zip(&outputs.buses) {
            for (signal, port) in &bus.ports {
                wires
                    .driven(*signal)
                    .map_or(Ok(()), |model| compare(port, model, &|| bus.endpoint))?;
            }
        }
        Ok(())
    }

    /// Compares the counter that was selected in the last cycle, and selects the next.
    fn compare_counter(&mut self, rtl: &mut Rtl, inputs: &Inputs) -> Result<(), Box<Mismatch>> {
        let Some([select, value]) = &rtl.pins.counters else { return Ok(()) };
        let (selected, model) = self.counter;
        if let Err(mut found) = Difference::of("", model.into(), value.get(&rtl.design)) {
            let channel = self.counted[selected / 2 % self.counted.len()];
            let topology = self.network.topology();
            let (ends, port) = (topology.channel(channel), topology.port_name(channel));
            found.field = format!("{}, with {} {selected}", value.pin.name, select.pin.name);
            return Err(mismatch(
                self.network,
                inputs.cycle,
                *found,
                (ends.from, port, format!("router {}", ends.to)),
                None,
            ));
        }
        let next = (selected + 1) % (1 << select.pin.width);
        select.set(&mut rtl.design, next as u64);
        let channel = self.counted.get(next / 2).filter(|_| !inputs.is_reset());
        self.counter =
            (next, channel.map_or(0, |&channel| self.model.counter(channel, next % 2 == 1)));
        Ok(())
    }

    #[cold]
    fn port_mismatch(
        &self,
        cycle: u64,
        difference: Difference,
        (at, is_senders): (StreamId, bool),
        beat: Option<Beat>,
    ) -> Box<Mismatch> {
        let (router, port) = if is_senders {
            self.network.topology().port_of(at)
        } else {
            self.network.topology().exit_of(at)
        };
        let (endpoint, _) = self.network.owner(at);
        let port = self.network.topology().output_name(port);
        mismatch(
            self.network,
            cycle,
            difference,
            (router, port, format!("endpoint {endpoint}")),
            beat,
        )
    }
}

#[cold]
fn mismatch(
    network: &Network,
    cycle: u64,
    Difference { field, model, rtl }: Difference,
    (router, port, peer): (RouterId, String, String),
    beat: Option<Beat>,
) -> Box<Mismatch> {
    let packet = beat.map(|beat @ Beat { packet, index, source, destination, .. }| {
        let sender = beat.sender(network);
        let mut path = vec![router];
        let has_fixed_route =
            !(network.plane().family.is_adaptive() || network.plane().family.deflects());
        if has_fixed_route && network.reach(sender).has(destination) {
            path = network
                .plane()
                .path(sender, destination)
                .into_iter()
                .map(|(router, _)| router)
                .collect();
            path.truncate(path.iter().position(|&at| at == router).map_or(0, |place| place + 1));
        }
        PacketTrail { number: packet, flit: index, source, destination, path }
    });
    Box::new(Mismatch { cycle, router, port, peer, field, model, rtl, packet })
}
