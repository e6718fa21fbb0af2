//! Compares the RTL with the model, signal by signal.

mod difference;

use flitwise_generator::names;
use flitwise_model::{Beat, Engine, Inputs, Model, Outputs};
use flitwise_network::{
    ChannelId, ClockId, Direction, EndpointId, LinkField, LinkFieldKind, Network, Port, RouterId,
    StreamId,
};

use self::difference::{Difference, Hex};
use crate::{
    Error, Mismatch, PacketTrail, bits,
    pins::Whole,
    ports::{Rtl, Sliced},
    verilated::Signal,
};

/// A link's flits at the receiving router, and its credits at the sending one.
struct Probe {
    channel: ChannelId,
    direction: Direction,
    flit: Signal,
    credit: Signal,
    valid_offset: u32,
}

/// What the model has on a link: a bit for each VC, and the latest flit.
#[derive(Clone, Default)]
struct Expected {
    valid: u32,
    credits: u32,
    latest: Option<Beat>,
}

pub struct Lockstep<'a> {
    network: &'a Network,
    pub model: Model<'a>,
    /// Empty when only the ports are compared.
    probes: Vec<Probe>,
    fields: Vec<Vec<LinkField>>,
    links: Vec<Expected>,
    /// For each stream, the model's `s_axis_tready`, `bad_dest` and presented beat.
    streams: Vec<(bool, bool, Option<Beat>)>,
    /// The links that have counters; and the last `counter_select`, with what it is to read.
    counted: Vec<ChannelId>,
    counter: (usize, u32),
    pub link_flits_compared: u64,
}

impl<'a> Lockstep<'a> {
    pub fn new(network: &'a Network, rtl: &mut Rtl, compares_links: bool) -> Result<Self, Error> {
        let topology = network.topology();
        let fields: Vec<_> =
            Direction::all(topology.directions()).map(|way| network.link_fields(way)).collect();
        let vcs = u32::from(network.vcs());
        let mut find = |router, name: String, bits| {
            let instance = names::router_path(network, router);
            rtl.design
                .probe(&instance, &name, bits)
                .ok_or_else(|| Error::Probe(format!("{instance}.{name}")))
        };
        let probe = |channel: ChannelId| {
            let ends = topology.channels[channel.index()];
            let (port, width) = (Port::Link(ends.direction), network.link_width(ends.direction));
            Ok(Probe {
                channel,
                direction: ends.direction,
                flit: find(ends.to, names::link_input(&topology.input_name(port)), width)?,
                credit: find(ends.from, names::credit_input(&topology.output_name(port)), vcs)?,
                valid_offset: width - vcs,
            })
        };
        Ok(Lockstep {
            network,
            model: Model::new(network),
            probes: network
                .built_channels()
                .filter(|_| compares_links)
                .map(probe)
                .collect::<Result<_, Error>>()?,
            fields,
            links: vec![Expected::default(); topology.channels.len()],
            streams: vec![(false, false, None); network.streams()],
            counted: network.built_channels().collect(),
            counter: (0, 0),
            link_flits_compared: 0,
        })
    }

    /// Steps the model through the instant that the RTL has settled in.
    pub fn step(
        &mut self,
        rtl: &mut Rtl,
        inputs: &Inputs,
        outputs: &mut Outputs,
    ) -> Result<(), Box<Mismatch>> {
        if inputs.ticks.has(ClockId::NETWORK) {
            if !self.probes.is_empty() {
                self.compare_links(rtl, inputs.cycle)?;
            }
            self.compare_counter(rtl, inputs)?;
        }
        let Ok(()) = self.model.step(inputs, outputs);
        self.compare_streams(rtl, inputs, outputs)?;
        self.compare_edge(rtl, inputs, outputs)
    }

    fn compare_links(&mut self, rtl: &Rtl, cycle: u64) -> Result<(), Box<Mismatch>> {
        for flit in self.model.link_flits() {
            let link = &mut self.links[flit.channel.index()];
            (link.valid, link.latest) = (1 << flit.vc.0, Some(flit.beat));
            self.link_flits_compared += 1;
        }
        for credit in self.model.link_credits() {
            self.links[credit.channel.index()].credits |= 1 << credit.vc.0;
        }
        let (topology, vcs) = (self.network.topology(), u32::from(self.network.vcs()));
        for probe in &self.probes {
            let link = &self.links[probe.channel.index()];
            let (ends, port) =
                (&topology.channels[probe.channel.index()], Port::Link(probe.direction));
            let blame = |difference, router, port, peer| {
                self.mismatch(
                    cycle,
                    difference,
                    (router, port, format!("router {peer}")),
                    link.latest,
                )
            };
            self.compare_flit(rtl, probe, link)
                .map_err(|found| blame(*found, ends.from, topology.output_name(port), ends.to))?;
            Difference::of_vcs(
                "credit",
                link.credits,
                bits::read(rtl.design.bytes(probe.credit), 0, vcs),
            )
            .map_err(|found| blame(*found, ends.to, topology.input_name(port), ends.from))?;
            let link = &mut self.links[probe.channel.index()];
            (link.valid, link.credits) = (0, 0);
        }
        Ok(())
    }

    #[inline]
    fn compare_flit(
        &self,
        rtl: &Rtl,
        probe: &Probe,
        link: &Expected,
    ) -> Result<(), Box<Difference>> {
        let wires = rtl.design.bytes(probe.flit);
        let valid = bits::read(wires, probe.valid_offset, self.network.vcs().into());
        Difference::of_vcs(
            if valid == 0 || link.valid == 0 { "valid" } else { "vc" },
            link.valid,
            valid,
        )?;
        let Some(beat) = link.latest.filter(|_| valid != 0) else { return Ok(()) };
        let routing = self.network.routing();
        for LinkField { kind, name, offset, width } in
            self.fields[probe.direction.index()].iter().rev()
        {
            let model = match *kind {
                LinkFieldKind::Valid => continue,
                LinkFieldKind::Last => beat.last.into(),
                LinkFieldKind::Source => beat.source.0.into(),
                LinkFieldKind::Header(field) => {
                    routing.fields[field].of(routing.addresses[beat.destination.index()])
                }
                LinkFieldKind::Data => {
                    let (pieces, of_link) = (rtl.payloads.pieces.iter(), (self.network, ""));
                    let shown =
                        pieces.map(|piece| bits::read(wires, offset + piece.offset, piece.width));
                    match self.model.bridged_payload(&beat) {
                        None => Difference::of_payload(of_link, rtl.payloads.of(beat), shown)?,
                        Some(bits) => {
                            Difference::of_payload(of_link, rtl.payloads.cut(bits), shown)?
                        }
                    }
                    continue;
                }
            };
            Difference::of(name, model, bits::read(wires, *offset, *width))?;
        }
        Ok(())
    }

    fn compare_streams(
        &mut self,
        rtl: &Rtl,
        inputs: &Inputs,
        outputs: &Outputs,
    ) -> Result<(), Box<Mismatch>> {
        let network = self.network;
        for at in rtl.awake() {
            let has_room = !inputs.resets.has(rtl.clock_of(at)) && self.model.had_room(at);
            self.streams[at.index()] = (has_room, false, None);
        }
        for (beat, &is_taken) in inputs.offers.iter().zip(&outputs.taken) {
            self.streams[beat.sender(network).index()].0 = is_taken;
        }
        outputs.bad_dest.iter().for_each(|at| self.streams[at.index()].1 = true);
        for (beat, _) in &outputs.presented {
            self.streams[beat.receiver(network).index()].2 = Some(*beat);
        }

        for at in rtl.awake() {
            let (has_room, bad_dest, presented) = self.streams[at.index()];
            let flag = |port: Sliced, model: bool| {
                Difference::of(port.name, u8::from(model), rtl.is_high(port, at).into())
            };
            let receiving = || {
                flag(rtl.m_valid, presented.is_some())?;
                let Some(beat) = presented else { return Ok(()) };
                flag(rtl.m_last, beat.last)?;
                Difference::of(rtl.m_id.name, beat.source.0.into(), rtl.get(rtl.m_id, at))?;
                Difference::of_payload((network, "m_axis_"), rtl.payloads.of(beat), rtl.payload(at))
            };
            let blame =
                |found: Box<Difference>, beat| self.port_mismatch(inputs.cycle, *found, at, beat);
            receiving().map_err(|found| blame(found, presented))?;
            (flag(rtl.s_ready, has_room).and_then(|()| flag(rtl.bad_dest, bad_dest)))
                .map_err(|found| blame(found, rtl.offered(at).copied()))?;
        }
        Ok(())
    }

    /// Compares the buses and the `held_` ports.
    fn compare_edge(
        &self,
        rtl: &Rtl,
        inputs: &Inputs,
        outputs: &Outputs,
    ) -> Result<(), Box<Mismatch>> {
        let compare = |port: &Whole, model: u64, endpoint: EndpointId| {
            let found = Difference::of(&port.pin.name, Hex(model), Hex(port.get(&rtl.design)));
            found.map_err(|found| {
                self.port_mismatch(inputs.cycle, *found, StreamId(endpoint.0), None)
            })
        };
        for (clock, port) in rtl.pins.held().filter(|own| inputs.ticks.has(own.0)) {
            let mut endpoints = EndpointId::all(self.network.endpoints());
            let first = endpoints.find(|&own| self.network.endpoint(own).clock == clock);
            compare(port, outputs.held.has(clock).into(), first.unwrap_or_default())?;
        }
        for (bus, wires) in rtl.pins.buses.iter().zip(&outputs.buses) {
            for (signal, port) in &bus.ports {
                wires.driven(*signal).map_or(Ok(()), |model| compare(port, model, bus.endpoint))?;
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
            let ends = self.network.topology().channels[channel.index()];
            let port = self.network.topology().output_name(Port::Link(ends.direction));
            found.field = format!("{}, with {} {selected}", value.pin.name, select.pin.name);
            return Err(self.mismatch(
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
        at: StreamId,
        beat: Option<Beat>,
    ) -> Box<Mismatch> {
        let ((router, port), (endpoint, _)) = (self.network.port_of(at), self.network.owner(at));
        let port = self.network.topology().output_name(port);
        self.mismatch(cycle, difference, (router, port, format!("endpoint {endpoint}")), beat)
    }

    #[cold]
    fn mismatch(
        &self,
        cycle: u64,
        Difference { field, model, rtl }: Difference,
        (router, port, peer): (RouterId, String, String),
        beat: Option<Beat>,
    ) -> Box<Mismatch> {
        let packet = beat.map(|beat @ Beat { packet, index, source, destination, .. }| {
            let sender = beat.sender(self.network);
            let mut path = vec![router];
            if self.network.reach(sender).has(destination) {
                path =
                    self.network.path(sender, destination).into_iter().map(|step| step.0).collect();
                path.truncate(
                    path.iter().position(|&at| at == router).map_or(0, |place| place + 1),
                );
            }
            PacketTrail { number: packet, flit: index, source, destination, path }
        });
        Box::new(Mismatch { cycle, router, port, peer, field, model, rtl, packet })
    }
}
