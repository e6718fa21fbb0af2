//! Compares the RTL with the model, signal by signal.

use flitwise_generator::names;
use flitwise_model::{Beat, Engine, Inputs, Model, Outputs};
use flitwise_network::{
    ChannelId, Direction, EndpointId, LinkField, LinkFieldKind, Network, Port, RouterId,
};

use crate::{
    Error, Mismatch, PacketTrail, bits,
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

/// A field and its two values.
struct Difference {
    field: String,
    model: String,
    rtl: String,
}

impl Difference {
    #[inline]
    fn of(field: &str, model: u32, rtl: u32) -> Result<(), Box<Self>> {
        if model == rtl {
            return Ok(());
        }
        Err(Box::new(Difference {
            field: field.into(),
            model: model.to_string(),
            rtl: rtl.to_string(),
        }))
    }

    /// For vectors that have a bit for each VC.
    #[inline]
    fn of_vcs(field: &str, model: u32, rtl: u32) -> Result<(), Box<Self>> {
        if model == rtl {
            return Ok(());
        }
        let show = |mask: u32| {
            let vcs: Vec<_> =
                (0..32).filter(|vc| mask >> vc & 1 != 0).map(|vc| format!("VC {vc}")).collect();
            if vcs.is_empty() { "none".into() } else { vcs.join(" and ") }
        };
        Err(Box::new(Difference { field: field.into(), model: show(model), rtl: show(rtl) }))
    }

    #[inline]
    fn of_data(
        field: &str,
        model: impl Iterator<Item = u32> + Clone,
        rtl: impl Iterator<Item = u32> + Clone,
    ) -> Result<(), Box<Self>> {
        let Some(bit) = bits::first_difference(model.clone(), rtl.clone()) else { return Ok(()) };
        let field = format!("{field}, first at bit {bit}");
        Err(Box::new(Difference { field, model: bits::hex(model), rtl: bits::hex(rtl) }))
    }
}

pub struct Lockstep<'a> {
    network: &'a Network,
    pub model: Model<'a>,
    /// Empty when only the ports are compared.
    probes: Vec<Probe>,
    fields: Vec<Vec<LinkField>>,
    links: Vec<Expected>,
    /// For each endpoint, the model's `s_axis_tready`, `bad_dest` and presented beat.
    streams: Vec<(bool, bool, Option<Beat>)>,
    pub link_flits_compared: u64,
}

impl<'a> Lockstep<'a> {
    pub fn new(network: &'a Network, rtl: &mut Rtl, compares_links: bool) -> Result<Self, Error> {
        let topology = network.topology();
        let fields: Vec<_> =
            Direction::all(topology.directions()).map(|way| network.link_fields(way)).collect();
        let vcs = u32::from(network.vcs());
        let mut find = |router, name: String, bits| {
            let instance = format!("{}.{}", network.name(), names::router_instance(router));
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
            streams: vec![(false, false, None); network.endpoints()],
            link_flits_compared: 0,
        })
    }

    /// Steps the model through the cycle that the RTL has settled in.
    pub fn step(
        &mut self,
        rtl: &Rtl,
        inputs: &Inputs,
        outputs: &mut Outputs,
    ) -> Result<(), Box<Mismatch>> {
        if !self.probes.is_empty() {
            self.compare_links(rtl, inputs.cycle)?;
        }
        let Ok(()) = self.model.step(inputs, outputs);
        self.compare_ports(rtl, inputs, outputs)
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
                    Difference::of_data(
                        name,
                        rtl.payloads.of(beat),
                        bits::read_wide(wires, *offset, *width),
                    )?;
                    continue;
                }
            };
            Difference::of(name, model, bits::read(wires, *offset, *width))?;
        }
        Ok(())
    }

    fn compare_ports(
        &mut self,
        rtl: &Rtl,
        inputs: &Inputs,
        outputs: &Outputs,
    ) -> Result<(), Box<Mismatch>> {
        for (at, stream) in rtl.endpoints().zip(&mut self.streams) {
            *stream = (!inputs.reset && self.model.had_room(at), false, None);
        }
        inputs
            .offers
            .iter()
            .zip(&outputs.taken)
            .for_each(|(beat, &taken)| self.streams[beat.source.index()].0 = taken);
        outputs.bad_dest.iter().for_each(|at| self.streams[at.index()].1 = true);
        outputs
            .presented
            .iter()
            .for_each(|(beat, _)| self.streams[beat.destination.index()].2 = Some(*beat));

        for (at, &(has_room, bad_dest, presented)) in rtl.endpoints().zip(&self.streams) {
            let flag = |port: Sliced, model: bool| {
                Difference::of(port.name, model.into(), rtl.is_high(port, at).into())
            };
            let receiving = || {
                flag(rtl.m_valid, presented.is_some())?;
                let Some(beat) = presented else { return Ok(()) };
                flag(rtl.m_last, beat.last)?;
                Difference::of(rtl.m_id.name, beat.source.0.into(), rtl.get(rtl.m_id, at))?;
                Difference::of_data(rtl.m_data.name, rtl.payloads.of(beat), rtl.data(at))
            };
            let blame = |difference: Box<Difference>, beat| {
                self.port_mismatch(inputs.cycle, *difference, at, beat)
            };
            receiving().map_err(|found| blame(found, presented))?;
            (flag(rtl.s_ready, has_room).and_then(|()| flag(rtl.bad_dest, bad_dest)))
                .map_err(|found| blame(found, rtl.offered(at).copied()))?;
        }
        Ok(())
    }

    #[cold]
    fn port_mismatch(
        &self,
        cycle: u64,
        difference: Difference,
        at: EndpointId,
        beat: Option<Beat>,
    ) -> Box<Mismatch> {
        let topology = self.network.topology();
        let place = topology.attachments[at.index()];
        let port = topology.output_name(Port::Local(place.rank));
        self.mismatch(cycle, difference, (place.router, port, format!("endpoint {at}")), beat)
    }

    #[cold]
    fn mismatch(
        &self,
        cycle: u64,
        Difference { field, model, rtl }: Difference,
        (router, port, peer): (RouterId, String, String),
        beat: Option<Beat>,
    ) -> Box<Mismatch> {
        let packet = beat.map(|Beat { packet, index, source, destination, .. }| {
            let mut path = vec![router];
            if destination.index() < self.network.endpoints() {
                path =
                    self.network.path(source, destination).into_iter().map(|step| step.0).collect();
                path.truncate(
                    path.iter().position(|&at| at == router).map_or(0, |place| place + 1),
                );
            }
            PacketTrail { number: packet, flit: index, source, destination, path }
        });
        Box::new(Mismatch { cycle, router, port, peer, field, model, rtl, packet })
    }
}
