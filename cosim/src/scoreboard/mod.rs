//! Checks the streams' promises, from nothing but what went in and came out at the endpoints.

mod packets;

use flitwise_model::{Beat, Inputs, Outputs, UNAWARE_EDGES};
use flitwise_network::{ClockId, EndpointId, Network, StreamId};
use rustc_hash::FxHashMap;

use self::packets::{End, Key, Packets, Risk, Sent};
use crate::{Violation, bits, ports::Rtl};

#[derive(Clone, Default)]
struct Sender {
    /// The head of the packet that it has begun, and the beats of that so far.
    open: Option<(Beat, u32)>,
    /// The pulses of `bad_dest` and of `too_long` that are to come.
    pulses_owed: [u32; 2],
}

#[derive(Clone, Default)]
struct Receiver {
    /// The sender of the packet that is open, and the flits of it that were taken.
    open_from: Option<EndpointId>,
    flits: u32,
    /// The packets that agree with it so far. Narrow payloads can leave several.
    candidates: Vec<Key>,
    /// A beat that was presented and not taken.
    held: Option<Beat>,
}

#[derive(Clone, Default)]
struct Domain {
    /// Its edges to come that do not know of the network's reset.
    unaware: u8,
    /// It has been out of reset since the network's. Until then, packets must wait for it.
    has_run: bool,
}

pub struct Scoreboard<'a> {
    network: &'a Network,
    keeps_order: bool,
    senders: Vec<Sender>,
    receivers: Vec<Receiver>,
    domains: Vec<Domain>,
    /// By source and receiver.
    under_way: FxHashMap<(EndpointId, StreamId), Packets>,
    pub flits_checked: u64,
}

impl<'a> Scoreboard<'a> {
    pub fn new(network: &'a Network) -> Self {
        Scoreboard {
            network,
            keeps_order: network.keeps_order(),
            senders: vec![Sender::default(); network.streams()],
            receivers: vec![Receiver::default(); network.streams()],
            domains: vec![Domain::default(); network.clocks()],
            under_way: FxHashMap::default(),
            flits_checked: 0,
        }
    }

    /// Checks the instant that the RTL has settled in, and tells what its pins mean.
    pub fn observe(
        &mut self,
        rtl: &Rtl,
        inputs: &Inputs,
        outputs: &mut Outputs,
    ) -> Result<(), Violation> {
        outputs.clear();
        rtl.pins.read(&rtl.design, inputs, outputs);
        let network = self.network;
        let is_taken = |at| inputs.ticks.has(rtl.clock_of(at)) && rtl.is_high(rtl.s_ready, at);
        outputs.taken.extend(inputs.offers.iter().map(|offer| is_taken(offer.sender(network))));
        let at_stream = |at| {
            move |cause| Violation {
                cycle: inputs.cycle,
                endpoint: Some(network.owner(at).0),
                cause,
            }
        };
        if let Some((at, port)) = rtl.combinational_output() {
            let cause = format!("{} follows an input within the cycle", port.name);
            return Err(at_stream(at)(cause));
        }
        for (offer, _) in inputs.offers.iter().zip(&outputs.taken).filter(|(_, taken)| **taken) {
            self.enter(offer, rtl);
        }
        let (is_valid, is_bad) = (rtl.flags(rtl.m_valid), rtl.flags(rtl.bad_dest));
        let is_cut = |at| rtl.too_long.is_some_and(|port| rtl.is_high(port, at));
        let is_busy = |own: &Self, at: StreamId| {
            is_valid(at) | is_bad(at) | is_cut(at) | own.receivers[at.index()].held.is_some()
        };
        for at in rtl.awake() {
            if inputs.resets.is_empty() && !is_busy(self, at) {
                continue;
            } else if inputs.resets.has(rtl.clock_of(at)) {
                check_in_reset(rtl, at).map_err(at_stream(at))?;
                self.reset_stream(at);
                continue;
            }
            let pulses = [
                (
                    is_bad(at),
                    &mut outputs.bad_dest,
                    "bad_dest is high, but no packet was misaddressed",
                ),
                (is_cut(at), &mut outputs.too_long, "too_long is high, but no message was cut"),
            ];
            let owed = self.senders[at.index()].pulses_owed.iter_mut();
            for ((_, high, cause), owed) in pulses.into_iter().zip(owed).filter(|own| own.0.0) {
                *owed = owed.checked_sub(1).ok_or_else(|| at_stream(at)(cause.into()))?;
                high.push(at);
            }
            self.receive(rtl, at, outputs).map_err(at_stream(at))?;
        }
        if !inputs.resets.is_empty() {
            self.reset_packets(inputs);
        }
        for (clock, domain) in ClockId::all(self.domains.len()).zip(&mut self.domains).skip(1) {
            if inputs.is_reset() {
                *domain = Domain { unaware: UNAWARE_EDGES, has_run: false };
            }
            if inputs.ticks.has(clock) {
                domain.has_run |= domain.unaware == 0 && !outputs.held.has(clock);
                domain.unaware = domain.unaware.saturating_sub(1);
            }
        }
        Ok(())
    }

    /// Checks that an idle network has taken all `offers`, and owes no pulse.
    pub fn finish(&self, cycle: u64, offers: &[Beat]) -> Result<(), Violation> {
        let mut senders = StreamId::all(self.senders.len()).zip(&self.senders);
        let (at, cause) =
            match (offers.first(), senders.find(|(_, sender)| sender.pulses_owed != [0; 2])) {
                (Some(offer), _) => (offer.source, "a packet for no endpoint was never taken"),
                (None, Some((at, Sender { pulses_owed: [0, _], .. }))) => {
                    (self.network.owner(at).0, "a message was cut, but too_long never pulsed")
                }
                (None, Some((at, _))) => (
                    self.network.owner(at).0,
                    "a packet for no endpoint was taken, but bad_dest never pulsed",
                ),
                (None, None) => return Ok(()),
            };
        Err(Violation { cycle, endpoint: Some(at), cause: cause.into() })
    }

    /// The packets that a reset may have discarded.
    pub fn at_risk(&self) -> Vec<Beat> {
        let all = self.under_way.values().flat_map(|packets| &packets.0);
        all.filter(|sent| sent.risk != Risk::None).map(|sent| sent.head).collect()
    }

    /// Changes each member's entry of a packet that its sender has begun, unless it is given up.
    fn update(&mut self, head: &Beat, change: impl Fn(&mut Sent)) {
        let network = self.network;
        let is_known = network.accepted(head.sender(network)).has(head.destination);
        for &member in network.members(&head.destination).iter().filter(|_| is_known) {
            let packets =
                self.under_way.get_mut(&(head.source, network.stream(member, head.class)));
            let newest = packets.and_then(|packets| packets.0.back_mut());
            newest.filter(|sent| sent.head.packet == head.packet).into_iter().for_each(&change);
        }
    }

    fn enter(&mut self, beat: &Beat, rtl: &Rtl) {
        let (network, at) = (self.network, beat.sender(self.network));
        let sender = &mut self.senders[at.index()];
        let (head, before) = sender.open.unwrap_or((*beat, 0));
        let is_known = network.accepted(at).has(head.destination);
        let end = match Some(before + 1) == network.mechanisms().packet_limit {
            _ if beat.last => End::Whole,
            true if is_known => End::Cut,
            _ => End::Open,
        };
        sender.open = (end == End::Open).then_some((head, before + 1));
        sender.pulses_owed[0] += u32::from(beat.last && !is_known);
        sender.pulses_owed[1] += u32::from(end == End::Cut && rtl.too_long.is_some());
        if before > 0 || !is_known {
            return self.update(&head, |sent| (sent.flits, sent.end) = (sent.flits + 1, end));
        }
        let is_unaware = self.domains[rtl.clock_of(at).index()].unaware > 0;
        let risk = if is_unaware { Risk::Lost } else { Risk::None };
        for &destination in network.members(&head.destination) {
            let head = Beat { destination, ..head };
            let packets = self.under_way.entry((head.source, head.receiver(network))).or_default();
            packets.0.push_back(Sent { head, flits: 1, end, risk });
        }
    }

    fn reset_stream(&mut self, at: StreamId) {
        self.receivers[at.index()] = Receiver::default();
        if let Some((head, _)) = std::mem::take(&mut self.senders[at.index()]).open {
            self.update(&head, |sent| sent.end = End::Aborted);
        }
    }

    /// The network's reset ends every packet, but for those that have reached another clock.
    fn reset_packets(&mut self, inputs: &Inputs) {
        self.under_way.retain(|&(_, receiver), packets| {
            let clock = self.network.clock_of(receiver);
            let risk = match () {
                _ if inputs.is_reset() => Risk::Cut,
                _ if inputs.resets.has(clock) && self.domains[clock.index()].has_run => Risk::Lost,
                _ => return true,
            };
            packets.0.iter_mut().for_each(|sent| sent.risk = sent.risk.max(risk));
            clock != ClockId::NETWORK
        });
    }

    /// Checks the beat that a receiver is presented with, and adds it to `outputs`.
    #[inline]
    fn receive(&mut self, rtl: &Rtl, at: StreamId, outputs: &mut Outputs) -> Result<(), String> {
        let held = self.receivers[at.index()].held.take();
        if !rtl.is_high(rtl.m_valid, at) {
            return held
                .map_or(Ok(()), |_| Err("m_axis_tvalid fell before its beat was taken".into()));
        }
        let (source, last) =
            (EndpointId(rtl.get(rtl.m_id, at) as u16), rtl.is_high(rtl.m_last, at));
        let network = self.network;
        let is_shown = |beat: Beat| {
            (beat.source, beat.tlast(network)) == (source, last)
                && rtl.payload(at).eq(rtl.payloads.of(beat))
        };
        let beat = match held {
            Some(beat) if is_shown(beat) => beat,
            Some(_) => return Err("a beat changed before it was taken".into()),
            None => self.identify(rtl, source, at, is_shown).map_err(|cause| {
                format!(
                    "{cause}: got tid {source}, tlast {}, tdata {}",
                    u8::from(last),
                    bits::hex(rtl.payload(at))
                )
            })?,
        };

        let (receiver, is_taken) = (&mut self.receivers[at.index()], rtl.is_ready(at));
        if !is_taken {
            receiver.held = Some(beat);
        } else if !beat.ends_piece(network) {
            (receiver.open_from, receiver.flits) = (Some(source), receiver.flits + 1);
        } else {
            (receiver.open_from, receiver.flits) = (None, 0);
            let packets = self.under_way.entry((source, at)).or_default();
            outputs.discarded.extend(packets.arrived(
                receiver.candidates[0],
                &receiver.candidates,
                self.keeps_order,
            ));
            if packets.0.is_empty() {
                self.under_way.remove(&(source, at));
            }
        }
        self.flits_checked += u64::from(is_taken);
        outputs.presented.push((beat, is_taken));
        Ok(())
    }

    /// Finds the beat that entered and may come out now, of those that `is_shown` accepts.
    fn identify(
        &mut self,
        rtl: &Rtl,
        source: EndpointId,
        at: StreamId,
        is_shown: impl Fn(Beat) -> bool,
    ) -> Result<Beat, String> {
        let receiver = &mut self.receivers[at.index()];
        if let Some(other) = receiver.open_from.filter(|&other| other != source) {
            return Err(format!("another packet was mixed into one from endpoint {other}"));
        }
        let Some(packets) = self.under_way.get(&(source, at)) else {
            return Err("a beat arrived that was never sent here, or arrived twice".into());
        };
        let index = receiver.flits;
        let expected = (packets.due(self.keeps_order))
            .filter(|sent| index == 0 || receiver.candidates.contains(&sent.key()))
            .flat_map(|sent| sent.beats(index).map(|beat| (sent.key(), beat)));
        let mut agreeing = expected.clone().filter(|own| is_shown(own.1));
        if let Some((key, beat)) = agreeing.next() {
            let others: Vec<_> = agreeing.map(|other| other.0).collect();
            receiver.candidates.clear();
            receiver.candidates.push(key);
            receiver.candidates.extend(others);
            return Ok(beat);
        }
        let later = packets
            .0
            .iter()
            .flat_map(|sent| sent.beats(index))
            .find(|&beat| index == 0 && is_shown(beat));
        let due = if self.keeps_order { expected.last() } else { expected.into_iter().next() };
        Err(match (due.map(|own| own.1), later) {
            (Some(due), Some(later)) => {
                format!(
                    "packet {} arrived before packet {}, which is lost or overtaken",
                    later.packet, due.packet
                )
            }
            (Some(due), None) => format!(
                "flit {index} of packet {} should have tlast {}, tdata {}",
                due.packet,
                u8::from(due.tlast(self.network)),
                bits::hex(rtl.payloads.of(due))
            ),
            (None, _) => "a beat arrived before it was sent".into(),
        })
    }
}

fn check_in_reset(rtl: &Rtl, at: StreamId) -> Result<(), String> {
    let mut ports = [rtl.s_ready, rtl.m_valid, rtl.bad_dest].into_iter().chain(rtl.too_long);
    let high = ports.find(|&port| rtl.is_high(port, at));
    high.map_or(Ok(()), |port| Err(format!("{} is high during reset", port.name)))
}
