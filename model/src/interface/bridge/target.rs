//! The bridge of a bus target.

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

/// The two channels of an AXI write, each as its valid and its ready.
const WRITE_CHANNELS: [[Signal; 2]; 2] =
    [[Signal::AwValid, Signal::AwReady], [Signal::WValid, Signal::WReady]];

/// What the bridge holds, all of which the network's reset clears.
#[derive(Default)]
struct State {
    /// The request that is next, with its sender.
    request: Option<(Request, EndpointId)>,
    /// Which of an AXI write's channels have been taken.
    taken_parts: [bool; 2],
    /// The requests that the target has taken: their senders, and the replies so far.
    askers: VecDeque<EndpointId>,
    replies: VecDeque<Reply>,
    is_writing: bool,
    /// The target's reset has left requests to be failed.
    is_failing: bool,
}

pub struct Target<'a> {
    bridge: &'a Bridge,
    buses: Buses,
    framing: Framing,
    state: State,
}

impl<'a> Target<'a> {
    pub fn new(network: &Network, id: EndpointId, bridge: &'a Bridge) -> Self {
        let framing = Framing::new(network, id, bus::REPLIES);
        Target { bridge, buses: network.buses(), framing, state: State::default() }
    }

    pub fn offer(&self) -> Option<Word> {
        let message = Message::of_reply(self.state.replies.front()?, self.buses);
        Some(self.framing.flit(message, *self.state.askers.front()?))
    }

    /// Whether it takes a flit from the network.
    pub fn is_ready(&self, bus: &Wires, resets: Resets) -> bool {
        self.state.request.is_none() || self.is_taken(bus, resets)
    }

    fn owes(&self) -> bool {
        self.state.askers.len() > self.state.replies.len()
    }

    fn is_down(&self, resets: Resets) -> bool {
        resets.is_own || self.state.is_failing
    }

    /// The next request, if it need not wait for earlier ones.
    fn due(&self) -> Option<Request> {
        let fits = self.state.askers.len() < self.bridge.outstanding as usize;
        let may_go = |request: &Request| !self.owes() || request.is_write == self.state.is_writing;
        self.state.request.map(|(request, _)| request).filter(|request| fits && may_go(request))
    }

    fn taken_parts(&self, bus: &Wires) -> [bool; 2] {
        [0, 1].map(|part| self.state.taken_parts[part] || bus.is_high(WRITE_CHANNELS[part][1]))
    }

    /// Whether that request leaves in this cycle.
    fn is_taken(&self, bus: &Wires, resets: Resets) -> bool {
        self.due().is_some_and(|request| match self.bridge.protocol {
            _ if self.is_down(resets) => resets.discards,
            Protocol::Axi4Lite if request.is_write => self.taken_parts(bus) == [true; 2],
            Protocol::Axi4Lite => bus.is_high(Signal::ArReady),
            Protocol::Wishbone => bus.is_high(Signal::Ack) || bus.is_high(Signal::Err),
            Protocol::WishbonePipelined => !bus.is_high(Signal::Stall),
        })
    }

    fn drive(&self, shown: Option<Request>, is_up: bool, driven: &mut Wires) {
        let is_axi = self.bridge.protocol == Protocol::Axi4Lite;
        let valids: &[_] = if is_axi {
            &[Signal::AwValid, Signal::WValid, Signal::ArValid]
        } else {
            &[Signal::Stb]
        };
        for (place, &valid) in valids.iter().enumerate() {
            let is_its_own = |request: &Request| match valid {
                Signal::Stb => true,
                Signal::ArValid => !request.is_write,
                _ => request.is_write && !self.state.taken_parts[place],
            };
            match shown.filter(is_its_own) {
                Some(request) if is_axi => driven.show(valid, &request),
                Some(request) => driven.show(valid, &request.on_wishbone(self.buses.width / 8)),
                None => driven.set(valid, false),
            }
        }
        driven.set(Signal::Cyc, shown.is_some() || is_up && self.owes());
        driven.set(Signal::BReady, true);
        driven.set(Signal::RReady, true);
    }

    fn reply(&self, bus: &Wires, is_write: bool) -> Option<Reply> {
        let (status, data) = match self.bridge.protocol {
            Protocol::Axi4Lite if bus.is_high(Signal::BValid) => (bus.get(Signal::BResp) as u8, 0),
            Protocol::Axi4Lite if bus.is_high(Signal::RValid) => {
                (bus.get(Signal::RResp) as u8, bus.get(Signal::RData))
            }
            Protocol::Axi4Lite => return None,
            _ if bus.is_high(Signal::Err) => (Reply::TARGET_ERROR, bus.get(Signal::DatR)),
            _ if bus.is_high(Signal::Ack) => (Reply::OKAY, bus.get(Signal::DatR)),
            _ => return None,
        };
        Some(Reply { is_write, status, data })
    }

    pub fn step(&mut self, resets: Resets, faces: Faces, bus: &Wires, driven: &mut Wires) -> Moves {
        let (is_down, owes) = (self.is_down(resets), self.owes());
        let is_up = !is_down && !resets.flushes;
        let shown = self.due().filter(|_| is_up);
        self.drive(shown, is_up, driven);
        let (is_taken, is_ready) = (self.is_taken(bus, resets), self.is_ready(bus, resets));
        let sent = self.offer().filter(|_| faces.has_room);

        let is_split = shown.is_some_and(|request| request.is_write) && !is_taken;
        self.state.taken_parts =
            self.taken_parts(bus).map(|is_part_taken| is_part_taken && is_split);
        if let Some((request, asker)) = self.state.request.take_if(|_| is_taken) {
            self.state.askers.push_back(asker);
            self.state.is_writing = request.is_write;
        }
        let reply = match is_down {
            true => owes.then(|| Reply::failure(self.state.is_writing, Reply::TARGET_ERROR)),
            false => self.reply(bus, self.state.is_writing).filter(|_| owes || is_taken),
        };
        self.state.replies.extend(reply);
        self.state.is_failing = is_down && (owes || is_taken);
        if self.framing.sent(sent) {
            self.state.askers.pop_front();
            self.state.replies.pop_front();
        }
        let arriving = faces.arriving.filter(|_| is_ready);
        if let Some((message, asker)) = arriving.and_then(|word| self.framing.receive(word)) {
            let base = self.bridge.addresses.as_ref().map_or(0, |range| *range.start());
            self.state.request = Some((message.request(self.buses, base), asker));
        }
        if resets.flushes {
            self.state = State::default();
            self.framing.reset();
        }
        Moves { sent, has_taken: arriving.is_some() }
    }
}
