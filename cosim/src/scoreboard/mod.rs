//! Checks the streams' promises, from nothing but what went in and came out at the endpoints.

mod packets;

use flitwise_model::{Beat, Inputs, Outputs, UNAWARE_EDGES};
use flitwise_network::{ClockId, EndpointId, Network, StreamId};

use rustc_hash::FxHashMap;

use self::packets::{End, Packets, Risk, Sent};
use crate::{Violation, bits, ports::Rtl};

#[derive(Clone, Default)]
struct Sender {
    /// The head of the packet that it has begun.
    open: Option<Beat>,
    pulses_owed: u32,
}

#[derive(Clone, Default)]
struct Receiver {
    /// The sender of the packet that is open, and the flits of it that were taken.
    open_from: Option<EndpointId>,
    flits: u32,
    /// The packets that agree with it so far. Narrow payloads can leave several.
    candidates: Vec<u64>,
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
            keeps_order: !network.policy().allows_overtaking(),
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
        let is_busy = |own: &Self, at: StreamId| {
            is_valid(at) | is_bad(at) | own.receivers[at.index()].held.is_some()
        };
        for at in rtl.awake() {
            if inputs.resets.is_empty() && !is_busy(self, at) {
                continue;
            } else if inputs.resets.has(rtl.clock_of(at)) {
                check_in_reset(rtl, at).map_err(at_stream(at))?;
                self.reset_stream(at);
                continue;
            } else if rtl.is_high(rtl.bad_dest, at) {
                let owed = &mut self.senders[at.index()].pulses_owed;
                let cause =
                    || at_stream(at)("bad_dest is high, but no packet was misaddressed".into());
                *owed = owed.checked_sub(1).ok_or_else(cause)?;
                outputs.bad_dest.push(at);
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
        let (at, cause) = match (offers.first(), senders.find(|(_, sender)| sender.pulses_owed > 0))
        {
            (Some(offer), _) => (offer.source, "a packet for no endpoint was never taken"),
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

    /// The entry of a packet that its sender has begun, unless it is given up.
    fn entry(&mut self, head: &Beat) -> Option<&mut Sent> {
        let is_known = self.network.reach(head.sender(self.network)).has(head.destination);
        let key = is_known.then(|| (head.source, head.receiver(self.network)))?;
        self.under_way.get_mut(&key)?.0.back_mut().filter(|sent| sent.head.packet == head.packet)
    }

    fn enter(&mut self, beat: &Beat, rtl: &Rtl) {
        let at = beat.sender(self.network);
        let sender = &mut self.senders[at.index()];
        let (is_head, head) = (sender.open.is_none(), sender.open.unwrap_or(*beat));
        sender.open = (!beat.last).then_some(head);
        if !self.network.reach(at).has(head.destination) {
            sender.pulses_owed += u32::from(beat.last);
            return;
        }
        let end = if beat.last { End::Whole } else { End::Open };
        if is_head {
            let risk = if self.domains[rtl.clock_of(at).index()].unaware > 0 {
                Risk::Lost
            } else {
                Risk::None
            };
            let packets =
                self.under_way.entry((head.source, head.receiver(self.network))).or_default();
            packets.0.push_back(Sent { head, flits: 1, end, risk });
        } else if let Some(sent) = self.entry(&head) {
            (sent.flits, sent.end) = (sent.flits + 1, end);
        }
    }

    fn reset_stream(&mut self, at: StreamId) {
        self.receivers[at.index()] = Receiver::default();
        let open = std::mem::take(&mut self.senders[at.index()]).open;
        open.and_then(|head| self.entry(&head))
            .into_iter()
            .for_each(|sent| sent.end = End::Aborted);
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
        let is_shown = |beat: Beat| {
            (beat.source, beat.last) == (source, last) && rtl.payload(at).eq(rtl.payloads.of(beat))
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
        } else if !last {
            (receiver.open_from, receiver.flits) = (Some(source), receiver.flits + 1);
        } else {
            (receiver.open_from, receiver.flits) = (None, 0);
            let packets = self.under_way.entry((source, at)).or_default();
            outputs.discarded.extend(packets.arrived(
                beat.packet,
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
            .filter(|sent| index == 0 || receiver.candidates.contains(&sent.head.packet))
            .flat_map(|sent| sent.beats(index));
        let mut agreeing = expected.clone().filter(|&beat| is_shown(beat));
        if let Some(beat) = agreeing.next() {
            let others: Vec<_> = agreeing.map(|other| other.packet).collect();
            receiver.candidates.clear();
            receiver.candidates.push(beat.packet);
            receiver.candidates.extend(others);
            return Ok(beat);
        }
        let later = packets
            .0
            .iter()
            .flat_map(|sent| sent.beats(index))
            .find(|&beat| index == 0 && is_shown(beat));
        let due = if self.keeps_order { expected.last() } else { expected.into_iter().next() };
        Err(match (due, later) {
            (Some(due), Some(later)) => {
                format!(
                    "packet {} arrived before packet {}, which is lost or overtaken",
                    later.packet, due.packet
                )
            }
            (Some(due), None) => format!(
                "flit {index} of packet {} should have tlast {}, tdata {}",
                due.packet,
                u8::from(due.last),
                bits::hex(rtl.payloads.of(due))
            ),
            (None, _) => "a beat arrived before it was sent".into(),
        })
    }
}

fn check_in_reset(rtl: &Rtl, at: StreamId) -> Result<(), String> {
    let high =
        [rtl.s_ready, rtl.m_valid, rtl.bad_dest].into_iter().find(|&port| rtl.is_high(port, at));
    high.map_or(Ok(()), |port| Err(format!("{} is high during reset", port.name)))
}
