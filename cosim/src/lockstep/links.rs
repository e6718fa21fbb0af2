//! Compares every link with the model.

use flitwise_generator::names;
use flitwise_model::{Beat, Model};
use flitwise_network::{ChannelId, Direction, LinkField, LinkFieldKind, Network, Port, RouterId};

use super::{
    difference::{Difference, Vcs},
    mismatch,
};
use crate::{Error, Mismatch, bits, ports::Rtl, verilated::Signal};

/// A link's flits at the receiving router, and its credits at the sending one.
struct Probe {
    channel: ChannelId,
    /// Where its flits arrive.
    router: RouterId,
    direction: Direction,
    flit: Signal,
    credit: Signal,
    valid_offset: u32,
    /// What the model has on it: a bit for each VC, and the latest flit.
    valid: u32,
    credits: u32,
    latest: Option<Beat>,
}

pub struct Links<'a> {
    network: &'a Network,
    probes: Vec<Probe>,
    /// For each channel that is built, its place among them.
    probe_of: Vec<u32>,
    fields: Vec<Vec<LinkField>>,
    /// The places of those that have a flit in this cycle.
    busy: Vec<u32>,
    pub flits_compared: u64,
}

impl<'a> Links<'a> {
    pub fn new(network: &'a Network, rtl: &mut Rtl) -> Result<Self, Error> {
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
            let (input, width) =
                (topology.input_name(Port::Link(ends.input)), network.link_width(ends.input));
            Ok(Probe {
                channel,
                router: ends.to,
                direction: ends.input,
                flit: find(ends.to, names::link_input(&input), width)?,
                credit: find(ends.from, names::credit_input(&topology.port_name(channel)), vcs)?,
                valid_offset: width - vcs,
                valid: 0,
                credits: 0,
                latest: None,
            })
        };
        let probes: Vec<_> = network.built_channels().map(probe).collect::<Result<_, Error>>()?;
        let mut probe_of = vec![u32::MAX; topology.channels.len()];
        (0..).zip(&probes).for_each(|(place, probe)| probe_of[probe.channel.index()] = place);
        Ok(Links { network, probes, probe_of, fields, busy: Vec::new(), flits_compared: 0 })
    }

    /// Compares what is on the links as the model's next cycle begins.
    pub fn compare(&mut self, model: &Model, rtl: &Rtl, cycle: u64) -> Result<(), Box<Mismatch>> {
        self.busy.clear();
        for flit in model.link_flits() {
            let place = self.probe_of[flit.channel.index()];
            let probe = &mut self.probes[place as usize];
            (probe.valid, probe.latest) = (1 << flit.vc.0, Some(flit.beat));
            self.busy.push(place);
        }
        self.flits_compared += self.busy.len() as u64;
        for credit in model.link_credits() {
            self.probes[self.probe_of[credit.channel.index()] as usize].credits |= 1 << credit.vc.0;
        }
        let (network, vcs) = (self.network, u32::from(self.network.vcs()));
        for probe in &mut self.probes {
            let valid = bits::read(rtl.design.bytes(probe.flit), probe.valid_offset, vcs);
            let credits = bits::read(rtl.design.bytes(probe.credit), 0, vcs);
            let field = || if valid == 0 || probe.valid == 0 { "valid" } else { "vc" };
            if valid != probe.valid {
                let found = Difference::new(field(), Vcs(probe.valid), Vcs(valid));
                return Err(probe.blame(network, cycle, *found, true));
            } else if credits != probe.credits {
                let found = Difference::new("credit", Vcs(probe.credits), Vcs(credits));
                return Err(probe.blame(network, cycle, *found, false));
            }
            (probe.valid, probe.credits) = (0, 0);
        }
        for probe in self.busy.iter().map(|&place| &self.probes[place as usize]) {
            self.compare_flit(model, rtl, probe)
                .map_err(|found| probe.blame(network, cycle, *found, true))?;
        }
        Ok(())
    }

    #[inline]
    fn compare_flit(&self, model: &Model, rtl: &Rtl, probe: &Probe) -> Result<(), Box<Difference>> {
        let (wires, Some(beat)) = (rtl.design.bytes(probe.flit), probe.latest) else {
            return Ok(());
        };
        for LinkField { kind, name, offset, width } in
            self.fields[probe.direction.index()].iter().rev()
        {
            let expected = match *kind {
                LinkFieldKind::Valid => continue,
                LinkFieldKind::Last => beat.last.into(),
                LinkFieldKind::Source => beat.source.0.into(),
                LinkFieldKind::Header(field) => self.network.header(
                    field,
                    (probe.router, Port::Link(probe.direction)),
                    beat.destination,
                ),
                LinkFieldKind::Data => {
                    let (pieces, of_link) = (rtl.payloads.pieces.iter(), (self.network, ""));
                    let shown =
                        pieces.map(|piece| bits::read(wires, offset + piece.offset, piece.width));
                    match model.bridged_payload(&beat) {
                        None => Difference::of_payload(of_link, rtl.payloads.of(beat), shown)?,
                        Some(bits) => {
                            Difference::of_payload(of_link, rtl.payloads.cut(bits), shown)?
                        }
                    }
                    continue;
                }
            };
            Difference::of(name, expected, bits::read(wires, *offset, *width))?;
        }
        Ok(())
    }
}

impl Probe {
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
        let ends = topology.channels[self.channel.index()];
        let (router, port, peer) = match is_flit {
            true => (ends.from, topology.port_name(self.channel), ends.to),
            false => (ends.to, topology.input_name(port), ends.from),
        };
        mismatch(network, cycle, found, (router, port, format!("router {peer}")), self.latest)
    }
}
