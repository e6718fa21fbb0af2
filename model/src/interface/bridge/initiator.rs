//! The bridge of a bus initiator.

use std::collections::VecDeque;

use flitwise_network::{
    EndpointId, Network,
    interface::{
        bus,
        bus::{Bridge, Buses, Protocol, Signal},
    },
};

use super::{
    Faces, Moves, Word,
    message::{Framing, Message},
};
use crate::{
    interface::domain::Resets,
    wires::{Reply, Request, Wires},
};

/// The bus's side of the bridge.
#[derive(Default)]
struct Port {
    /// The reads and the writes that were taken and whose replies were not. Wishbone has one count.
    open: [u32; 2],
    /// AXI4-Lite's replies to reads, and to writes.
    replies: [VecDeque<Reply>; 2],
    is_write_turn: bool,
}

/// What a port and its bridge show each other.
#[derive(Clone, Copy)]
struct Inner {
    is_held: bool,
    is_free: bool,
    reply: Option<Reply>,
    outstanding: u32,
    bytes: u32,
}

impl Port {
    fn axi(&mut self, inner: Inner, bus: &Wires, driven: &mut Wires) -> Option<Request> {
        let [reads_fit, writes_fit] = self.open.map(|open| open < inner.outstanding);
        let is_free = inner.is_free && !inner.is_held;
        let (takes_write, takes_read) =
            (is_free && self.is_write_turn, is_free && !self.is_write_turn && reads_fit);
        driven.set(Signal::AwReady, takes_write);
        driven.set(Signal::WReady, takes_write);
        driven.set(Signal::ArReady, takes_read);
        let channels = [
            [Signal::RValid, Signal::RReady, Signal::RResp],
            [Signal::BValid, Signal::BReady, Signal::BResp],
        ];
        for (kind, [valid, ready, status]) in channels.into_iter().enumerate() {
            let oldest = self.replies[kind].front().filter(|_| !inner.is_held).copied();
            driven.set(valid, oldest.is_some());
            let Some(reply) = oldest else { continue };
            driven.set(status, reply.status);
            (!reply.is_write).then(|| driven.set(Signal::RData, reply.data));
            if bus.is_high(ready) {
                self.replies[kind].pop_front();
                self.open[kind] -= 1;
            }
        }
        if let Some(reply) = inner.reply {
            self.replies[usize::from(reply.is_write)].push_back(reply);
        }

        let has_write = bus.is_high(Signal::AwValid) && bus.is_high(Signal::WValid) && writes_fit;
        let has_read = bus.is_high(Signal::ArValid);
        self.is_write_turn = match self.is_write_turn {
            true => !inner.is_free,
            false => has_write && (inner.is_free || !has_read),
        };
        let valid = if takes_write { Signal::AwValid } else { Signal::ArValid };
        let request =
            (takes_write || takes_read && has_read).then(|| bus.request(valid, inner.bytes));
        request.inspect(|request| self.open[usize::from(request.is_write)] += 1)
    }

    fn wishbone(
        &mut self,
        inner: Inner,
        is_in_cycle: bool,
        bus: &Wires,
        driven: &mut Wires,
    ) -> Option<Request> {
        let stalls = inner.is_held || !inner.is_free || self.open[0] == inner.outstanding;
        let reply = inner.reply.filter(|_| is_in_cycle && !inner.is_held);
        driven.set(Signal::Stall, stalls);
        driven.set(Signal::Ack, reply.is_some_and(|reply| !reply.is_error()));
        driven.set(Signal::Err, reply.is_some_and(|reply| reply.is_error()));
        if let Some(reply) = reply.filter(|reply| !reply.is_write) {
            driven.set(Signal::DatR, reply.data);
        }
        let takes = is_in_cycle && bus.is_high(Signal::Stb) && !stalls;
        self.open[0] = self.open[0] + u32::from(takes) - u32::from(reply.is_some());
        takes.then(|| bus.request(Signal::Stb, inner.bytes))
    }
}

/// What the bridge holds, all of which the network's reset clears.
#[derive(Default)]
struct State {
    /// The request that is next, with its target if it has one.
    request: Option<(Request, Option<EndpointId>)>,
    /// The requests in the network, and the target of them all.
    under_way: u32,
    asked: EndpointId,
    /// This cycle's reply, with whether it came through the network.
    reply: Option<(Reply, bool)>,
    is_draining: bool,
}

pub struct Initiator<'a> {
    bridge: &'a Bridge,
    buses: Buses,
    map: Vec<(EndpointId, u32, u32)>,
    framing: Framing,
    port: Port,
    state: State,
}

impl<'a> Initiator<'a> {
    pub fn new(network: &Network, id: EndpointId, bridge: &'a Bridge) -> Self {
        Initiator {
            bridge,
            buses: network.buses(),
            map: network.address_map(id).collect(),
            framing: Framing::new(network, id, bus::REQUESTS),
            port: Port::default(),
            state: State::default(),
        }
    }

    pub fn offer(&self) -> Option<Word> {
        let (request, target) = self.state.request?;
        let target = target.filter(|&to| self.state.under_way == 0 || to == self.state.asked)?;
        Some(self.framing.flit(Message::of_request(&request, self.buses), target))
    }

    pub fn step(&mut self, resets: Resets, faces: Faces, bus: &Wires, driven: &mut Wires) -> Moves {
        let sent = self.offer().filter(|_| faces.has_room);
        let state = &mut self.state;
        let inner = Inner {
            is_held: resets.holds(),
            is_free: state.request.is_none() && !state.is_draining,
            reply: state.reply.filter(|_| !state.is_draining).map(|(reply, _)| reply),
            outstanding: self.bridge.outstanding,
            bytes: self.buses.width / 8,
        };
        let is_in_cycle = match self.bridge.protocol {
            Protocol::Axi4Lite => true,
            Protocol::Wishbone => bus.is_high(Signal::Cyc) && bus.is_high(Signal::Stb),
            Protocol::WishbonePipelined => bus.is_high(Signal::Cyc),
        };
        let taken = match self.bridge.protocol {
            Protocol::Axi4Lite => self.port.axi(inner, bus, driven),
            _ => self.port.wishbone(inner, is_in_cycle, bus, driven),
        };
        let gives_up = inner.is_held || !is_in_cycle;
        if gives_up {
            self.port = Port::default();
        }

        let is_idle = state.under_way == 0;
        state.is_draining =
            (state.is_draining || gives_up) && !(is_idle && state.request.is_none());
        state.under_way -= u32::from(state.reply.is_some_and(|(_, was_under_way)| was_under_way));
        let arrived = faces.arriving.and_then(|word| self.framing.receive(word));
        let refused = state.request.take_if(|(_, target)| target.is_none() && is_idle);
        state.reply = match refused {
            Some((request, _)) => Some((Reply::failure(request.is_write, Reply::UNMAPPED), false)),
            None => arrived.map(|(message, _)| (message.reply(self.buses), true)),
        };
        if let Some((_, Some(target))) = state.request.take_if(|_| self.framing.sent(sent)) {
            (state.under_way, state.asked) = (state.under_way + 1, target);
        }
        if let Some(request) = taken {
            let target = self
                .map
                .iter()
                .find(|(_, first, last)| (*first..=*last).contains(&request.address));
            state.request = Some((request, target.map(|(endpoint, _, _)| *endpoint)));
        }
        if resets.flushes {
            self.state = State::default();
            self.framing.reset();
        }
        Moves { sent, has_taken: faces.arriving.is_some() }
    }
}
