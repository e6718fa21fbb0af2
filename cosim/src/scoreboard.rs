//! Checks the promises, from nothing but what went in and came out at the endpoints.

use std::collections::{HashMap, VecDeque};

use flitwise_model::{Beat, Inputs, Outputs};
use flitwise_network::{EndpointId, Network};

use crate::{Violation, bits, ports::Rtl};

/// A packet that has entered, in whole or in part.
struct Sent {
    head: Beat,
    flits: u32,
    is_whole: bool,
}

#[derive(Clone, Default)]
struct Sender {
    open_to: Option<EndpointId>,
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

pub struct Scoreboard {
    keeps_order: bool,
    senders: Vec<Sender>,
    receivers: Vec<Receiver>,
    /// By source and destination, oldest first.
    under_way: HashMap<(EndpointId, EndpointId), VecDeque<Sent>>,
    pub flits_checked: u64,
}

impl Scoreboard {
    pub fn new(network: &Network) -> Self {
        Scoreboard {
            keeps_order: !network.policy().allows_overtaking(),
            senders: vec![Sender::default(); network.endpoints()],
            receivers: vec![Receiver::default(); network.endpoints()],
            under_way: HashMap::new(),
            flits_checked: 0,
        }
    }

    /// Checks the cycle that the RTL has settled in, and tells what its pins mean.
    pub fn observe(
        &mut self,
        rtl: &Rtl,
        inputs: &Inputs,
        outputs: &mut Outputs,
    ) -> Result<(), Violation> {
        outputs.clear();
        outputs
            .taken
            .extend(inputs.offers.iter().map(|offer| rtl.is_high(rtl.s_ready, offer.source)));
        let at_endpoint =
            |at| move |cause| Violation { cycle: inputs.cycle, endpoint: Some(at), cause };
        if inputs.reset {
            self.senders.fill(Sender::default());
            self.receivers.fill(Receiver::default());
            self.under_way.clear();
            return rtl
                .endpoints()
                .try_for_each(|at| check_in_reset(rtl, at).map_err(at_endpoint(at)));
        }
        if let Some((at, port)) = rtl.combinational_output() {
            let cause = format!("{} follows an input within the cycle", port.name);
            return Err(at_endpoint(at)(cause));
        }
        for (offer, _) in inputs.offers.iter().zip(&outputs.taken).filter(|(_, taken)| **taken) {
            self.enter(offer);
        }
        for at in rtl.endpoints() {
            if rtl.is_high(rtl.bad_dest, at) {
                let owed = &mut self.senders[at.index()].pulses_owed;
                let cause =
                    || at_endpoint(at)("bad_dest is high, but no packet was misaddressed".into());
                *owed = owed.checked_sub(1).ok_or_else(cause)?;
                outputs.bad_dest.push(at);
            }
            outputs.presented.extend(self.receive(rtl, at).map_err(at_endpoint(at))?);
        }
        Ok(())
    }

    /// Checks that an idle network has taken all `offers`, and owes no pulse.
    pub fn finish(&self, cycle: u64, offers: &[Beat]) -> Result<(), Violation> {
        let mut senders = EndpointId::all(self.senders.len()).zip(&self.senders);
        let (at, cause) = match (offers.first(), senders.find(|(_, sender)| sender.pulses_owed > 0))
        {
            (Some(offer), _) => (offer.source, "a packet for no endpoint was never taken"),
            (None, Some((at, _))) => {
                (at, "a packet for no endpoint was taken, but bad_dest never pulsed")
            }
            (None, None) => return Ok(()),
        };
        Err(Violation { cycle, endpoint: Some(at), cause: cause.into() })
    }

    fn enter(&mut self, beat: &Beat) {
        let sender = &mut self.senders[beat.source.index()];
        let (is_head, destination) =
            (sender.open_to.is_none(), sender.open_to.unwrap_or(beat.destination));
        sender.open_to = (!beat.last).then_some(destination);
        if destination.index() >= self.receivers.len() {
            sender.pulses_owed += u32::from(beat.last);
            return;
        }
        let queue = self.under_way.entry((beat.source, destination)).or_default();
        match queue.back_mut().filter(|_| !is_head) {
            Some(sent) => (sent.flits, sent.is_whole) = (sent.flits + 1, beat.last),
            None => queue.push_back(Sent { head: *beat, flits: 1, is_whole: beat.last }),
        }
    }

    /// The beat that an endpoint is presented with, and whether it is taken.
    #[inline]
    fn receive(&mut self, rtl: &Rtl, at: EndpointId) -> Result<Option<(Beat, bool)>, String> {
        let held = self.receivers[at.index()].held.take();
        if !rtl.is_high(rtl.m_valid, at) {
            return held
                .map_or(Ok(None), |_| Err("m_axis_tvalid fell before its beat was taken".into()));
        }
        let (source, last) =
            (EndpointId(rtl.get(rtl.m_id, at) as u16), rtl.is_high(rtl.m_last, at));
        let is_shown = |beat: Beat| {
            (beat.source, beat.last) == (source, last) && rtl.data(at).eq(rtl.payloads.of(beat))
        };
        let beat = match held {
            Some(beat) if is_shown(beat) => beat,
            Some(_) => return Err("a beat changed before it was taken".into()),
            None => self.identify(rtl, source, at, is_shown).map_err(|cause| {
                format!(
                    "{cause}: got tid {source}, tlast {}, tdata {}",
                    u8::from(last),
                    bits::hex(rtl.data(at))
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
            let queue = self.under_way.entry((source, at)).or_default();
            queue.retain(|sent| sent.head.packet != beat.packet);
            if queue.is_empty() {
                self.under_way.remove(&(source, at));
            }
        }
        self.flits_checked += u64::from(is_taken);
        Ok(Some((beat, is_taken)))
    }

    /// Finds the beat that entered and may come out now, of those that `is_shown` accepts.
    fn identify(
        &mut self,
        rtl: &Rtl,
        source: EndpointId,
        at: EndpointId,
        is_shown: impl Fn(Beat) -> bool,
    ) -> Result<Beat, String> {
        let receiver = &mut self.receivers[at.index()];
        if let Some(other) = receiver.open_from.filter(|&other| other != source) {
            return Err(format!("another packet was mixed into one from endpoint {other}"));
        }
        let Some(queue) = self.under_way.get(&(source, at)) else {
            return Err("a beat arrived that was never sent here, or arrived twice".into());
        };
        let index = receiver.flits;
        let next_of = |sent: &Sent| {
            let beat = Beat { index, last: sent.is_whole && index + 1 == sent.flits, ..sent.head };
            (index < sent.flits).then_some(beat)
        };
        let allowed = queue.iter().take(if self.keeps_order { 1 } else { queue.len() });
        let mut expected = allowed
            .filter(|sent| index == 0 || receiver.candidates.contains(&sent.head.packet))
            .filter_map(next_of);
        let mut agreeing = expected.clone().filter(|&beat| is_shown(beat));
        if let Some(beat) = agreeing.next() {
            let others: Vec<_> = agreeing.map(|other| other.packet).collect();
            receiver.candidates.clear();
            receiver.candidates.push(beat.packet);
            receiver.candidates.extend(others);
            return Ok(beat);
        }
        let later = queue.iter().filter_map(next_of).find(|&beat| index == 0 && is_shown(beat));
        Err(match (expected.next(), later) {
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

fn check_in_reset(rtl: &Rtl, at: EndpointId) -> Result<(), String> {
    let high =
        [rtl.s_ready, rtl.m_valid, rtl.bad_dest].into_iter().find(|&port| rtl.is_high(port, at));
    high.map_or(Ok(()), |port| Err(format!("{} is high during reset", port.name)))
}
