//! Compares every link with the model.

use flitwise_generator::names;
use flitwise_model::{LinkFlit, Model};
use flitwise_network::{ChannelId, Direction, LinkField, LinkFieldKind, Network, Port, RouterId};

use super::{
    difference::{Difference, Hex, Vcs},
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
    /// Its credits and its answers, where it has any.
    backs: [Option<Signal>; 2],
    valid_offset: u32,
    /// What the model has on it: the bits of its VCs, those that run back, and the latest flit.
    valid: u32,
    returning: [u32; 2],
    latest: Option<LinkFlit>,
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
            let mut backs = [None; 2];
            let named = names::back_inputs(&topology.port_name(channel))
                .into_iter()
                .zip(network.back_widths());
            for (back, (name, bits)) in backs.iter_mut().zip(named).filter(|own| own.1.1 > 0) {
                *back = Some(find(ends.from, name, bits)?);
            }
            Ok(Probe {
                channel,
                router: ends.to,
                direction: ends.input,
                flit: find(ends.to, names::link_input(&input), width)?,
                backs,
                valid_offset: width - vcs,
                valid: 0,
                returning: [0; 2],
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
            (probe.valid, probe.latest) = (1 << flit.vc.0, Some(flit));
            self.busy.push(place);
        }
        self.flits_compared += self.busy.len() as u64;
        for credit in model.link_credits() {
            self.probes[self.probe_of[credit.channel.index()] as usize].returning[0] |=
                1 << credit.vc.0;
        }
        let (network, vcs) = (self.network, u32::from(self.network.vcs()));
        let (widths, answer_bits) = (network.back_widths(), network.mechanisms().answer_bits());
        for answer in model.link_answers() {
            let bit = u32::from(answer.vc.0) * answer_bits + u32::from(answer.is_dropped);
            self.probes[self.probe_of[answer.channel.index()] as usize].returning[1] |= 1 << bit;
        }
        for probe in &mut self.probes {
            let valid = bits::read(rtl.design.bytes(probe.flit), probe.valid_offset, vcs);
            let [credits, answers] = [0, 1].map(|back| {
                probe.backs[back]
                    .map_or(0, |own| bits::read(rtl.design.bytes(own), 0, widths[back]))
            });
            let field = || if valid == 0 || probe.valid == 0 { "valid" } else { "vc" };
            if valid != probe.valid {
                let found = Difference::new(field(), Vcs(probe.valid), Vcs(valid));
                return Err(probe.blame(network, cycle, *found, true));
            } else if credits != probe.returning[0] {
                let found = Difference::new("credit", Vcs(probe.returning[0]), Vcs(credits));
                return Err(probe.blame(network, cycle, *found, false));
            } else if answers != probe.returning[1] {
                let found =
                    Difference::new("answer", Hex(probe.returning[1].into()), Hex(answers.into()));
                return Err(probe.blame(network, cycle, *found, false));
            }
            (probe.valid, probe.returning) = (0, [0; 2]);
        }
        for probe in self.busy.iter().map(|&place| &self.probes[place as usize]) {
            self.compare_flit(model, rtl, probe)
                .map_err(|found| probe.blame(network, cycle, *found, true))?;
        }
        Ok(())
    }

    #[inline]
    fn compare_flit(&self, model: &Model, rtl: &Rtl, probe: &Probe) -> Result<(), Box<Difference>> {
        let (wires, Some(LinkFlit { beat, waits, .. })) =
            (rtl.design.bytes(probe.flit), probe.latest)
        else {
            return Ok(());
        };
        for LinkField { kind, name, offset, width } in
            self.fields[probe.direction.index()].iter().rev()
        {
            let expected = match *kind {
                LinkFieldKind::Valid => continue,
                LinkFieldKind::Last => beat.ends_piece(self.network).into(),
                LinkFieldKind::More => (beat.ends_piece(self.network) && !beat.last).into(),
                LinkFieldKind::Waits => waits.into(),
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
                        None if rtl.payloads.is_computed(&beat, wires) => {}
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
        mismatch(
            network,
            cycle,
            found,
            (router, port, format!("router {peer}")),
            self.latest.map(|own| own.beat),
        )
    }
}
