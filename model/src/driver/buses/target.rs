//! A target that takes requests and answers them at random times.

use std::collections::VecDeque;

use flitwise_network::{
    EndpointId, Network,
    interface::bus::{Protocol, Signal},
};

use super::{
    Dice,
    accounts::{Accounts, answer},
};
use crate::wires::{Reply, Request, Wires};

pub struct Target {
    id: EndpointId,
    protocol: Protocol,
    dice: Dice,
    bytes: u32,
    /// What it has taken of an AXI write: the wires of its address, and of its data.
    parts: [Option<Request>; 2],
    replies: VecDeque<Reply>,
    /// The oldest of them is on the bus.
    is_replying: bool,
}

impl Target {
    pub fn new(network: &Network, id: EndpointId, protocol: Protocol, dice: Dice) -> Self {
        let bytes = network.buses().width / 8;
        Target {
            id,
            protocol,
            dice,
            bytes,
            parts: [None; 2],
            replies: VecDeque::new(),
            is_replying: false,
        }
    }

    pub fn reset(&mut self, accounts: &mut Accounts) {
        (self.parts, self.is_replying) = ([None; 2], false);
        self.replies.clear();
        accounts.target_reset(self.id);
    }

    pub fn drive(&mut self) -> Wires {
        self.is_replying |= !self.replies.is_empty() && self.dice.offers();
        let (reply, mut wires) =
            (self.replies.front().filter(|_| self.is_replying), Wires::default());
        let shows = |is_its_own: fn(&Reply) -> bool| reply.is_some_and(is_its_own);
        let data = if self.protocol == Protocol::Axi4Lite {
            wires.set(Signal::AwReady, self.parts[0].is_none() && self.dice.accepts());
            wires.set(Signal::WReady, self.parts[1].is_none() && self.dice.accepts());
            wires.set(Signal::ArReady, self.dice.accepts());
            wires.set(Signal::BValid, shows(|reply| reply.is_write));
            wires.set(Signal::RValid, shows(|reply| !reply.is_write));
            if let Some(reply) = reply {
                wires.set(if reply.is_write { Signal::BResp } else { Signal::RResp }, reply.status);
            }
            Signal::RData
        } else {
            wires.set(Signal::Stall, !self.dice.accepts());
            wires.set(Signal::Ack, shows(|reply| !reply.is_error()));
            wires.set(Signal::Err, shows(Reply::is_error));
            Signal::DatR
        };
        if let Some(reply) = reply.filter(|reply| !reply.is_write) {
            wires.set(data, reply.data);
        }
        wires
    }

    /// Says whether anything moved, or only chance kept it from moving.
    pub fn observe(
        &mut self,
        driven: &Wires,
        bridge: &Wires,
        accounts: &mut Accounts,
    ) -> Result<bool, String> {
        let (mut taken, owes) = (Vec::new(), !self.replies.is_empty());
        let moves = |valid, ready| bridge.is_high(valid) && driven.is_high(ready);
        let is_reply_taken = match self.protocol {
            Protocol::Axi4Lite => {
                let channels =
                    [(Signal::AwValid, Signal::AwReady), (Signal::WValid, Signal::WReady)];
                for (part, (valid, ready)) in self.parts.iter_mut().zip(channels) {
                    *part = part.or(moves(valid, ready).then(|| bridge.request(valid, self.bytes)));
                }
                if let [Some(Request { address, prot, .. }), Some(data)] = self.parts {
                    taken.push(Request { address, prot, ..data });
                    self.parts = [None; 2];
                }
                if moves(Signal::ArValid, Signal::ArReady) {
                    taken.push(bridge.request(Signal::ArValid, self.bytes));
                }
                moves(Signal::BReady, Signal::BValid) || moves(Signal::RReady, Signal::RValid)
            }
            _ if (owes || bridge.is_high(Signal::Stb)) && !bridge.is_high(Signal::Cyc) => {
                return Err("cyc is low with a request under way".into());
            }
            protocol => {
                let request =
                    bridge.is_high(Signal::Stb).then(|| bridge.request(Signal::Stb, self.bytes));
                if protocol == Protocol::WishbonePipelined {
                    taken.extend(request.filter(|_| !driven.is_high(Signal::Stall)));
                } else if let Some(request) = request {
                    // A classic request is taken only by its reply.
                    match owes {
                        false => self.replies.push_back(answer(&request, self.bytes)),
                        true if self.is_replying => accounts.arrive(self.id, request)?,
                        true => {}
                    }
                }
                self.is_replying
            }
        };
        if is_reply_taken {
            self.replies.pop_front();
            self.is_replying = false;
        }
        for request in taken {
            accounts.arrive(self.id, request)?;
            self.replies.push_back(answer(&request, self.bytes));
        }
        let valids = [Signal::AwValid, Signal::WValid, Signal::ArValid, Signal::Stb];
        Ok(is_reply_taken
            || owes && !self.is_replying
            || valids.iter().any(|&valid| bridge.is_high(valid)))
    }
}
