//! Checks the streams' promises, from nothing but what went in and came out at the endpoints.

mod packets;
mod receiver;
mod sender;

use flitwise_model::{Beat, Inputs, Outputs, UNAWARE_EDGES};
use flitwise_network::{DomainId, Network, StreamId};

use self::{
    packets::{Risk, UnderWay},
    receiver::{Promises, Receiver},
    sender::Sender,
};
use crate::{Violation, ports::Rtl};

#[derive(Clone, Default)]
struct Domain {
    /// Its edges to come that do not know of the network's reset.
    unaware: u8,
    /// It has been out of reset since the network's. Until then, packets must wait for it.
    has_run: bool,
}

pub struct Scoreboard<'a> {
    network: &'a Network,
    senders: Vec<Sender>,
    receivers: Vec<Receiver>,
    domains: Vec<Domain>,
    under_way: UnderWay,
    pub flits_checked: u64,
}

impl<'a> Scoreboard<'a> {
    pub fn new(network: &'a Network) -> Self {
        let promises = Promises {
            keeps_order: network.plane().keeps_order(),
            joins: network.plane().flit.has_more,
        };
        Scoreboard {
            network,
            senders: vec![Sender::default(); network.streams()],
            receivers: StreamId::all(network.streams())
                .map(|stream| Receiver::new(stream, promises))
                .collect(),
            domains: vec![Domain::default(); network.domains()],
            under_way: UnderWay::default(),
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
        let violation = |at, cause| Violation {
            cycle: inputs.cycle,
            endpoint: Some(network.owner(at).0),
            cause,
        };
        if let Some((at, port)) = rtl.combinational_output() {
            return Err(violation(at, format!("{} follows an input within the cycle", port.name)));
        }
        for offer in inputs.offers {
            let at = offer.sender(network);
            let is_taken = inputs.ticks.has(rtl.domain_of(at)) && rtl.is_high(rtl.s_ready, at);
            outputs.taken.push(is_taken);
            if is_taken {
                let is_unaware = self.domains[rtl.domain_of(at).index()].unaware > 0;
                self.senders[at.index()].enter(network, offer, is_unaware, &mut self.under_way);
            }
        }
        let (is_valid, is_bad) = (rtl.flags(rtl.m_valid), rtl.flags(rtl.bad_dest));
        let is_cut = |at| rtl.too_long.is_some_and(|port| rtl.is_high(port, at));
        for at in rtl.awake() {
            let receiver = &mut self.receivers[at.index()];
            if !inputs.resets.is_empty() && inputs.resets.has(rtl.domain_of(at)) {
                check_in_reset(rtl, at).map_err(|cause| violation(at, cause))?;
                receiver.reset();
                self.senders[at.index()].reset(network, &mut self.under_way);
                continue;
            }
            if is_valid(at) | receiver.held.is_some() {
                let is_taken = receiver
                    .receive(rtl, &mut self.under_way, outputs)
                    .map_err(|cause| violation(at, cause))?;
                self.flits_checked += u64::from(is_taken);
            }
            if is_bad(at) | is_cut(at) {
                self.check_pulses(at, is_bad(at), is_cut(at), outputs)
                    .map_err(|cause| violation(at, cause.into()))?;
            }
        }
        if !inputs.resets.is_empty() {
            self.put_at_risk(inputs);
        }
        self.follow_resets(inputs, outputs);
        Ok(())
    }

    /// Checks that an idle network has taken all `offers`, and owes no pulse.
    pub fn finish(&self, cycle: u64, offers: &[Beat]) -> Result<(), Violation> {
        let violation = |endpoint, cause: &str| {
            Err(Violation { cycle, endpoint: Some(endpoint), cause: cause.into() })
        };
        if let Some(offer) = offers.first() {
            return violation(offer.source, "a packet for no endpoint was never taken");
        }
        for (at, sender) in StreamId::all(self.senders.len()).zip(&self.senders) {
            let (endpoint, _) = self.network.owner(at);
            if sender.owed_bad_dest > 0 {
                return violation(
                    endpoint,
                    "a packet for no endpoint was taken, but bad_dest never pulsed",
                );
            } else if sender.owed_too_long > 0 {
                return violation(endpoint, "a message was cut, but too_long never pulsed");
            }
        }
        Ok(())
    }

    /// The packets that a reset may have discarded.
    pub fn at_risk(&self) -> Vec<Beat> {
        let all = self.under_way.values().flat_map(|packets| &packets.0);
        all.filter(|sent| sent.risk != Risk::None).map(|sent| sent.head).collect()
    }

    fn check_pulses(
        &mut self,
        at: StreamId,
        is_bad: bool,
        is_cut: bool,
        outputs: &mut Outputs,
    ) -> Result<(), &'static str> {
        let sender = &mut self.senders[at.index()];
        if is_bad {
            sender.owed_bad_dest = sender
                .owed_bad_dest
                .checked_sub(1)
                .ok_or("bad_dest is high, but no packet was misaddressed")?;
            outputs.bad_dest.push(at);
        }
        if is_cut {
            // A sender on another clock may be cut before the network's reset has reached it.
            if !(sender.is_flushed() && self.network.crosses_clocks(self.network.domain_of(at))) {
                sender.owed_too_long = sender
                    .owed_too_long
                    .checked_sub(1)
                    .ok_or("too_long is high, but no message was cut")?;
            }
            outputs.too_long.push(at);
        }
        Ok(())
    }

    /// The network's reset ends every packet, but for those that have reached a receiver with a reset of
    /// its own. That reset may cost the packets that are on their way to it.
    fn put_at_risk(&mut self, inputs: &Inputs) {
        let loses = |domain: DomainId| {
            inputs.resets.has(domain)
                && (domain == DomainId::NETWORK || self.domains[domain.index()].has_run)
        };
        self.under_way.retain(|&(_, receiver), packets| {
            let domain = self.network.domain_of(receiver);
            if inputs.is_reset() || loses(domain) {
                let risk = if inputs.is_reset() { Risk::Cut } else { Risk::Lost };
                for sent in &mut packets.0 {
                    sent.risk = sent.risk.max(risk);
                }
            }
            !inputs.is_reset() || domain != DomainId::NETWORK
        });
        for domain in DomainId::all(self.domains.len()).filter(|&domain| loses(domain)) {
            for sender in &mut self.senders {
                sender.note_reset(domain);
            }
        }
        if inputs.is_reset() {
            self.receivers.iter_mut().for_each(Receiver::cut_messages);
        }
    }

    fn follow_resets(&mut self, inputs: &Inputs, outputs: &Outputs) {
        for (id, domain) in DomainId::all(self.domains.len()).zip(&mut self.domains).skip(1) {
            if inputs.is_reset() {
                *domain = Domain {
                    unaware: if self.network.crosses_clocks(id) { UNAWARE_EDGES } else { 0 },
                    has_run: false,
                };
            }
            if inputs.ticks.has(id) {
                domain.has_run |= domain.unaware == 0 && !outputs.held.has(id);
                domain.unaware = domain.unaware.saturating_sub(1);
            }
        }
    }
}

fn check_in_reset(rtl: &Rtl, at: StreamId) -> Result<(), String> {
    let mut ports = [rtl.s_ready, rtl.m_valid, rtl.bad_dest].into_iter().chain(rtl.too_long);
    let high = ports.find(|&port| rtl.is_high(port, at));
    high.map_or(Ok(()), |port| Err(format!("{} is high during reset", port.name)))
}
