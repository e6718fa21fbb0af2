//! The closed loop of requests and replies. An endpoint has room for one request: once it has
//! taken one, it takes nothing more on that stream until its reply has gone.

use flitwise_network::{EndpointId, Network, StreamId, TrafficClass};

use super::{ledger::Ledger, senders::Senders};
use crate::{
    Beat, Statistics,
    traffic::{Packet, Traffic},
};

/// A reply has its request's number with this bit set.
const REPLY: u64 = 1 << 62;

#[derive(Clone, Default)]
struct Party {
    /// Its next request, once that is drawn.
    next: Option<Packet>,
    /// Those that it awaits replies to: number and cycle.
    asked: Vec<(u64, u64)>,
    /// The reply that it owes, and how far that has come.
    owed: Option<(Packet, Progress)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Waiting,
    Queued,
    Begun,
}

pub struct Exchange {
    parties: Vec<Party>,
    outstanding: usize,
    reply_class: TrafficClass,
    warmup: u64,
    end: u64,
}

impl Exchange {
    pub fn new(network: &Network, traffic: &Traffic) -> Option<Self> {
        let outstanding = traffic.random()?.outstanding?;
        Some(Exchange {
            parties: vec![Party::default(); network.endpoints()],
            outstanding: outstanding as usize,
            reply_class: TrafficClass((network.classes() > 1).into()),
            warmup: traffic.warmup,
            end: traffic.warmup + traffic.cycles,
        })
    }

    pub fn is_idle(&self) -> bool {
        self.repliers().next().is_none()
    }

    pub fn repliers(&self) -> impl Iterator<Item = EndpointId> {
        self.parties.iter().filter_map(|party| Some(party.owed?.0.source))
    }

    /// Whether a stream's receiver is not ready. Requests come by the first streams.
    pub fn refuses(&self, stream: StreamId) -> bool {
        self.parties.get(stream.index()).is_some_and(|party| party.owed.is_some())
    }

    fn reply_stream(&self, party: usize) -> StreamId {
        StreamId((self.reply_class.index() * self.parties.len() + party) as u16)
    }

    /// Gives each sender that is free a reply, or else a request.
    pub fn supply(&mut self, senders: &mut Senders, ledger: &mut Ledger, cycle: u64) {
        for packet in ledger.discarded.replace(Vec::new()).unwrap_or_default() {
            self.close(&packet);
        }
        for number in 0..self.parties.len() {
            let (requests, replies) = (StreamId(number as u16), self.reply_stream(number));
            let party = &mut self.parties[number];
            if let Some((reply, progress @ Progress::Waiting)) = &mut party.owed
                && senders.is_free(replies)
            {
                *progress = Progress::Queued;
                senders.give(replies, Some(*reply), cycle, ledger);
            }
            if cycle < self.end && party.asked.len() < self.outstanding && senders.is_free(requests)
            {
                party.next = party.next.or_else(|| senders.feed.next(requests));
                if let Some(request) = party.next.take_if(|request| request.cycle <= cycle) {
                    party.asked.push((request.number, cycle));
                    senders.give(requests, Some(Packet { cycle, ..request }), cycle, ledger);
                }
            }
        }
    }

    /// Forgets the request that a packet is, or answers, and gives the cycle in which it was made.
    fn close(&mut self, packet: &Packet) -> Option<u64> {
        let asker = if packet.number & REPLY == 0 { packet.source } else { packet.destination };
        let asked = &mut self.parties[asker.index()].asked;
        let place = asked.iter().position(|(number, _)| *number == packet.number & !REPLY)?;
        Some(asked.swap_remove(place).1)
    }

    pub fn sent(&mut self, beat: &Beat) {
        let owed = &mut self.parties[beat.source.index()].owed;
        if beat.packet & REPLY != 0 {
            *owed = owed.filter(|_| !beat.last).map(|(reply, _)| (reply, Progress::Begun));
        }
    }

    pub fn delivered(&mut self, packet: Packet, cycle: u64, statistics: &mut Statistics) {
        if packet.number & REPLY != 0 {
            let made = self.close(&packet).filter(|&made| made >= self.warmup);
            return statistics.answer(made.map(|made| cycle - made));
        }
        let reply = Packet {
            number: packet.number | REPLY,
            cycle,
            source: packet.destination,
            destination: packet.source,
            class: self.reply_class,
            ..packet
        };
        self.parties[reply.source.index()].owed = Some((reply, Progress::Waiting));
    }

    /// Senders that are reset give up the replies that they had begun.
    pub fn reset(&mut self, is_reset: &dyn Fn(StreamId) -> bool) {
        for (stream, party) in StreamId::all(self.parties.len()).zip(&mut self.parties) {
            party.owed.take_if(|owed| owed.1 == Progress::Begun && is_reset(stream));
        }
    }
}
