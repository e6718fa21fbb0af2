//! The senders of the streams: each offers its packets in order, beat by beat.

use std::{cmp::Reverse, collections::BinaryHeap};

use flitwise_network::{ClockId, Network, StreamId};

use super::ledger::Ledger;
use crate::{
    Beat, Clocks,
    traffic::{Feed, Packet, Staller, Traffic},
};

#[derive(Clone, Default)]
struct Sender {
    /// Its oldest packet of which no beat has been taken.
    oldest: Option<Packet>,
    /// Of the packet that it has begun: its length, and whether it can arrive.
    begun: Option<(u32, bool)>,
    clock: ClockId,
}

pub struct Senders<'a> {
    network: &'a Network,
    pub feed: Feed<'a>,
    /// Whether each takes its packets from the feed by itself.
    is_open_loop: bool,
    stalls: Staller,
    senders: Vec<Sender>,
    /// The senders whose next packet is not created yet.
    sleeping: BinaryHeap<Reverse<(u64, StreamId)>>,
    /// Beats that their senders could offer, and those that they do.
    held_back: Vec<Beat>,
    pub offers: Vec<Beat>,
    has_dropped_queues: bool,
}

impl<'a> Senders<'a> {
    pub fn new(
        network: &'a Network,
        traffic: &'a Traffic,
        is_open_loop: bool,
        ledger: &mut Ledger,
    ) -> Self {
        let streams = StreamId::all(network.streams());
        let sender = |stream| Sender { clock: network.clock_of(stream), ..Sender::default() };
        let mut senders = Senders {
            network,
            feed: Feed::new(traffic, network),
            is_open_loop,
            stalls: Staller::new(&traffic.source_stalls, traffic.seed, 1),
            senders: streams.clone().map(sender).collect(),
            sleeping: BinaryHeap::new(),
            held_back: Vec::new(),
            offers: Vec::new(),
            has_dropped_queues: false,
        };
        for stream in streams.filter(|_| is_open_loop) {
            let first = senders.feed.next(stream);
            senders.give(stream, first, 0, ledger);
        }
        senders
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        self.offers.is_empty() && self.held_back.is_empty()
    }

    #[inline]
    pub fn is_holding_back(&self) -> bool {
        !self.held_back.is_empty()
    }

    /// When the next packet of an idle sender is created.
    pub fn next_packet(&self) -> Option<u64> {
        self.sleeping.peek().map(|Reverse((cycle, _))| *cycle)
    }

    /// Whether a sender has no packet.
    pub fn is_free(&self, stream: StreamId) -> bool {
        let sender = &self.senders[stream.index()];
        sender.oldest.is_none() && sender.begun.is_none()
    }

    /// Gives such a sender one.
    pub fn give(
        &mut self,
        stream: StreamId,
        packet: Option<Packet>,
        cycle: u64,
        ledger: &mut Ledger,
    ) {
        self.senders[stream.index()].oldest = packet;
        self.queue_oldest(stream, cycle, ledger);
    }

    /// For each sender, the packets that it has created before `cycle`, and those of them that are queued.
    pub fn backlog(&self, cycle: u64) -> Vec<(u64, u64)> {
        let senders = StreamId::all(self.senders.len()).zip(&self.senders);
        senders.map(|(at, own)| self.feed.backlog(at, own.oldest.as_ref(), cycle)).collect()
    }

    /// From now on, senders only finish what they offer.
    pub fn drop_queues(&mut self, ledger: &mut Ledger) {
        self.has_dropped_queues = true;
        self.held_back
            .extract_if(.., |beat| beat.index == 0)
            .for_each(|beat| ledger.release(beat.ticket));
    }

    /// Lines up the head of a sender's next packet, for the cycle in which that is created.
    #[inline]
    fn queue_oldest(&mut self, stream: StreamId, cycle: u64, ledger: &mut Ledger) {
        match &self.senders[stream.index()].oldest {
            Some(_) if self.has_dropped_queues => {}
            Some(packet) if packet.cycle > cycle => {
                self.sleeping.push(Reverse((packet.cycle, stream)))
            }
            Some(packet) => self.held_back.push(Beat {
                packet: packet.number,
                ticket: ledger.reserve(),
                source: packet.source,
                destination: packet.destination,
                class: packet.class,
                last: packet.flits == 1,
                ..Beat::default()
            }),
            None => {}
        }
    }

    /// Has the senders whose clocks rise offer their next beats, unless they stall.
    #[inline]
    pub fn offer(&mut self, now: u64, ticks: Clocks, ledger: &mut Ledger) {
        while let Some(&Reverse((cycle, stream))) = self.sleeping.peek()
            && cycle <= now
        {
            self.sleeping.pop();
            self.queue_oldest(stream, now, ledger);
        }
        let has_one_clock = self.network.clocks() == 1;
        if has_one_clock && self.stalls.is_never() {
            return self.offers.append(&mut self.held_back);
        }
        self.held_back.retain(|beat| {
            let stream = beat.sender(self.network);
            let is_awake = has_one_clock || ticks.has(self.senders[stream.index()].clock);
            let is_stalled = !is_awake || self.stalls.at(stream, now);
            if !is_stalled {
                self.offers.push(*beat);
            }
            is_stalled
        });
    }

    /// Moves the senders on whose beats were taken, before `cycle`.
    #[inline]
    pub fn advance(&mut self, taken: &[bool], cycle: u64, ledger: &mut Ledger) {
        for at in (0..taken.len()).rev().filter(|&at| taken[at]) {
            let beat = self.offers.swap_remove(at);
            let stream = beat.sender(self.network);
            let sender = &mut self.senders[stream.index()];
            if beat.index == 0 {
                let next = if self.is_open_loop { self.feed.next(stream) } else { None };
                let packet = std::mem::replace(&mut sender.oldest, next);
                sender.begun =
                    packet.map(|packet| (packet.flits, ledger.enter(beat.ticket, packet)));
            }
            if beat.last {
                self.end(&beat, cycle, ledger);
            } else {
                let last = sender.begun.is_some_and(|(flits, _)| flits == beat.index + 2);
                self.held_back.push(Beat { index: beat.index + 1, last, ..beat });
            }
        }
    }

    /// Has a sender go on to its next packet.
    #[inline]
    fn end(&mut self, beat: &Beat, cycle: u64, ledger: &mut Ledger) {
        let stream = beat.sender(self.network);
        if let Some((_, false)) = self.senders[stream.index()].begun.take() {
            ledger.discard(beat);
        }
        self.queue_oldest(stream, cycle, ledger);
    }

    /// Has some senders give up the packets that they had begun.
    pub fn abandon(
        &mut self,
        is_reset: &dyn Fn(StreamId) -> bool,
        cycle: u64,
        ledger: &mut Ledger,
    ) {
        let network = self.network;
        let is_cut = |beat: &mut Beat| beat.index > 0 && is_reset(beat.sender(network));
        let cut = self.offers.extract_if(.., is_cut).chain(self.held_back.extract_if(.., is_cut));
        Vec::from_iter(cut).iter().for_each(|beat| self.end(beat, cycle, ledger));
    }
}
