//! Compares every link with the model.

use flitwise_generator::names;
use flitwise_model::{LinkFlit, Model};
use flitwise_network::{
    ChannelId, Direction, Network, Port, RouterId,
    link::{LinkField, LinkFieldKind, LinkType},
};

use super::{
    difference::{Difference, Hex, Vcs},
    mismatch,
};
use crate::{Error, Mismatch, bits, ports::Rtl, verilated::Signal};

/// The pulses on a link in one cycle: a bit for each VC, or for each of its acknowledgements.
#[derive(Clone, Copy, Default, PartialEq)]
struct Pulses {
    valid: u32,
    credits: u32,
    acks: u32,
}

/// A link's flits at the receiving router, and its credits at the sending one.
struct Probe<'a> {
    channel: ChannelId,
    /// Where its flits arrive.
    router: RouterId,
    direction: Direction,
    wires: &'a LinkType,
    flit: Signal,
    credits: Option<Signal>,
    acks: Option<Signal>,
    valid_offset: u32,
    /// What the model has on it.
    expected: Pulses,
    latest: Option<LinkFlit>,
}

pub struct Links<'a> {
    network: &'a Network,
    probes: Vec<Probe<'a>>,
    /// For each channel that is built, its place among them.
    probe_of: Vec<u32>,
    /// The places of those that have a flit in this cycle.
    busy: Vec<u32>,
    pub flits_compared: u64,
}

impl<'a> Links<'a> {
    pub fn new(network: &'a Network, rtl: &mut Rtl) -> Result<Self, Error> {
        let probes =
            network.plane().built_channels().map(|channel| Probe::new(network, channel, rtl));
        let probes = probes.collect::<Result<Vec<_>, _>>()?;
        let mut probe_of = vec![u32::MAX; network.topology().channels.len()];
        for (place, probe) in (0..).zip(&probes) {
            probe_of[probe.channel.index()] = place;
        }
        Ok(Links { network, probes, probe_of, busy: Vec::new(), flits_compared: 0 })
    }

    /// Compares what is on the links as the model's next cycle begins.
    pub fn compare(&mut self, model: &Model, rtl: &Rtl, cycle: u64) -> Result<(), Box<Mismatch>> {
        self.expect(model);
        let (network, vcs) = (self.network, u32::from(self.network.plane().vcs));
        for probe in &mut self.probes {
            let (expected, shown) = (std::mem::take(&mut probe.expected), probe.pulses(rtl, vcs));
            if shown != expected {
                return Err(probe.blame_pulses(network, cycle, expected, shown));
            }
        }
        for probe in self.busy.iter().map(|&place| &self.probes[place as usize]) {
            probe
                .compare_flit(network, model, rtl)
                .map_err(|found| probe.blame(network, cycle, *found, true))?;
        }
        Ok(())
    }

    #[inline]
    fn expect(&mut self, model: &Model) {
        let Links { probes, probe_of, busy, .. } = self;
        busy.clear();
        model.for_each_link_flit(|flit| {
            let place = probe_of[flit.channel.index()];
            let probe = &mut probes[place as usize];
            (probe.expected.valid, probe.latest) = (1 << flit.vc.0, Some(flit));
            busy.push(place);
        });
        self.flits_compared += busy.len() as u64;
        for credit in model.link_credits() {
            probes[probe_of[credit.channel.index()] as usize].expected.credits |= 1 << credit.vc.0;
        }
        let ack_bits = self.network.plane().family.ack_bits();
        for ack in model.link_acks() {
            let bit = u32::from(ack.vc.0) * ack_bits + u32::from(ack.is_dropped);
            probes[probe_of[ack.channel.index()] as usize].expected.acks |= 1 << bit;
        }
    }
}

impl<'a> Probe<'a> {
    fn new(network: &'a Network, channel: ChannelId, rtl: &mut Rtl) -> Result<Self, Error> {
        let (plane, topology) = (network.plane(), network.topology());
        let mut find = |router, name: String, bits| {
            let instance = [names::fabric_path(network), names::router_instance(router)].join(".");
            rtl.design
                .probe(&instance, &name, bits)
                .ok_or_else(|| Error::Probe(format!("{instance}.{name}")))
        };
        let ends = topology.channel(channel);
        let wires = plane.link_type(ends.input);
        let flit = find(
            ends.to,
            names::link_input(&topology.input_name(Port::Link(ends.input))),
            wires.width(),
        )?;
        let mut find_back =
            |name, bits| (bits > 0).then(|| find(ends.from, name, bits)).transpose();
        let [credits, acks] = names::back_inputs(&topology.port_name(channel));
        Ok(Probe {
            channel,
            router: ends.to,
            direction: ends.input,
            wires,
            flit,
            credits: find_back(credits, wires.credit_width)?,
            acks: find_back(acks, wires.ack_width)?,
            valid_offset: wires.width() - u32::from(plane.vcs),
            expected: Pulses::default(),
            latest: None,
        })
    }

    #[inline]
    fn pulses(&self, rtl: &Rtl, vcs: u32) -> Pulses {
        let read = |signal, offset, width| bits::read(rtl.design.bytes(signal), offset, width);
        Pulses {
            valid: read(self.flit, self.valid_offset, vcs),
            credits: self.credits.map_or(0, |signal| read(signal, 0, vcs)),
            acks: self.acks.map_or(0, |signal| read(signal, 0, self.wires.ack_width)),
        }
    }

    #[inline]
    fn compare_flit(
        &self,
        network: &Network,
        model: &Model,
        rtl: &Rtl,
    ) -> Result<(), Box<Difference>> {
        let Some(LinkFlit { beat, waits, is_marked, .. }) = self.latest else { return Ok(()) };
        let (plane, wires) = (network.plane(), rtl.design.bytes(self.flit));
        for LinkField { kind, name, offset, width } in self.wires.fields.iter().rev() {
            let expected = match *kind {
                LinkFieldKind::Valid => continue,
                LinkFieldKind::Last => beat.last.into(),
                LinkFieldKind::Mark => is_marked.into(),
                LinkFieldKind::Waits => waits.into(),
                LinkFieldKind::Source => beat.source.0.into(),
                LinkFieldKind::Header(field) => {
                    plane.header(field, (self.router, Port::Link(self.direction)), beat.destination)
                }
                LinkFieldKind::Data => {
                    if plane.flit.has_more {
                        Difference::of(
                            "more",
                            beat.more.into(),
                            bits::read(wires, offset + width - 1, 1),
                        )?;
                    }
                    if !model.payloads.is_computed(&beat, wires) {
                        let places = model.payloads.places().iter();
                        let shown = places
                            .map(|place| bits::read(wires, offset + place.offset, place.width));
                        Difference::of_payload((network, ""), model.payloads.of(beat), shown)?;
                    }
                    continue;
                }
            };
            Difference::of(name, expected, bits::read(wires, *offset, *width))?;
        }
        Ok(())
    }

    #[cold]
    fn blame_pulses(
        &self,
        network: &Network,
        cycle: u64,
        model: Pulses,
        rtl: Pulses,
    ) -> Box<Mismatch> {
        let found = if model.valid != rtl.valid {
            let field = if model.valid == 0 || rtl.valid == 0 { "valid" } else { "vc" };
            Difference::new(field, Vcs(model.valid), Vcs(rtl.valid))
        } else if model.credits != rtl.credits {
            Difference::new("credit", Vcs(model.credits), Vcs(rtl.credits))
        } else {
            Difference::new("ack", Hex(model.acks.into()), Hex(rtl.acks.into()))
        };
        self.blame(network, cycle, *found, model.valid != rtl.valid)
    }

    /// A flit is the sending router's doing, and a credit the receiving one's.
    #[cold]
    fn blame(
        &self,
        network: &Network,
        cycle: u64,
        found: Difference,
        is_flit: bool,
    ) -> Box<Mismatch> {
        let (topology, port) = (network.topology(), Port::Link(self.direction));
        let ends = topology.channel(self.channel);
        let (router, port, peer) = match is_flit {
            true => (ends.from, topology.port_name(self.channel), ends.to),
            false => (ends.to, topology.input_name(port), ends.from),
        };
        mismatch(
            network,
            cycle,
            found,
            (router, port, format!("router {peer}")),
            self.latest.map(|flit| flit.beat),
        )
    }
}
