//! The senders of the streams: each offers its packets in order, beat by beat.

use std::{cmp::Reverse, collections::BinaryHeap};

use flitwise_network::{DomainId, Network, StreamId};

use super::ledger::Ledger;
use crate::{
    Beat, Domains,
    traffic::{Backlog, Feed, Packet, Staller, Traffic},
    work_list::WorkList,
};

#[derive(Clone, Default)]
struct Sender {
    /// Its oldest packet of which no beat has been taken.
    oldest: Option<Packet>,
    /// Whether the packet that it has begun can arrive.
    can_arrive: Option<bool>,
    domain: DomainId,
}

pub struct Senders<'a> {
    network: &'a Network,
    pub feed: Feed<'a>,
    /// Whether each takes its packets from the feed by itself.
    is_open_loop: bool,
    stalls: Staller,
    /// Whether each offers the next beat of a packet straight after the one before.
    is_steady: bool,
    senders: Vec<Sender>,
    /// The flits of the packet that each is sending. Its ticket may go to another before it ends.
    lengths: Vec<u32>,
    /// The senders whose next packet is not created yet: that cycle above their 16 bits.
    sleeping: BinaryHeap<Reverse<u64>>,
    /// Beats that their senders could offer, and those that they do.
    held_back: Vec<Beat>,
    pub offers: Vec<Beat>,
    /// The places among those of the heads that are taken, and of the senders that stop offering.
    heads: WorkList<u32>,
    leaving: WorkList<u32>,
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
        let sender = |stream| Sender { domain: network.domain_of(stream), ..Sender::default() };
        let stalls = Staller::new(&traffic.source_stalls, traffic.seed, 1);
        let mut senders = Senders {
            network,
            feed: Feed::new(traffic, network),
            is_open_loop,
            is_steady: network.clocks() == 1 && stalls.is_never(),
            stalls,
            senders: streams.clone().map(sender).collect(),
            lengths: vec![0; network.streams()],
            sleeping: BinaryHeap::new(),
            held_back: Vec::new(),
            offers: Vec::new(),
            heads: WorkList::new(network.streams()),
            leaving: WorkList::new(network.streams()),
            has_dropped_queues: false,
        };
        if is_open_loop {
            for stream in streams {
                let first = senders.feed.next(stream);
                senders.give(stream, first, 0, ledger);
            }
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
        self.sleeping.peek().map(|Reverse(key)| key >> u16::BITS)
    }

    /// Whether a sender has no packet.
    pub fn is_free(&self, stream: StreamId) -> bool {
        let sender = &self.senders[stream.index()];
        sender.oldest.is_none() && sender.can_arrive.is_none()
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

    /// Each sender's, before `cycle`.
    pub fn backlog(&self, cycle: u64) -> Vec<Backlog> {
        let senders = StreamId::all(self.senders.len()).zip(&self.senders);
        senders.map(|(at, sender)| self.feed.backlog(at, sender.oldest.as_ref(), cycle)).collect()
    }

    /// From now on, senders only finish what they offer.
    pub fn drop_queues(&mut self, ledger: &mut Ledger) {
        self.has_dropped_queues = true;
        for beat in self.held_back.extract_if(.., |beat| beat.index == 0) {
            ledger.release(beat.ticket);
        }
    }

    /// Lines up the head of a sender's next packet, for the cycle in which that is created.
    #[inline]
    fn queue_oldest(&mut self, stream: StreamId, cycle: u64, ledger: &mut Ledger) {
        match self.senders[stream.index()].oldest.as_ref() {
            Some(_) if self.has_dropped_queues => {}
            Some(packet) if packet.cycle > cycle => {
                self.sleeping.push(Reverse(packet.cycle << u16::BITS | u64::from(stream.0)))
            }
            Some(&Packet { number, source, destination, class, flits, .. }) => {
                let (ticket, last) = (ledger.reserve(), flits == 1);
                self.lengths[stream.index()] = flits;
                let head = Beat {
                    packet: number,
                    ticket,
                    source,
                    destination,
                    class,
                    last,
                    ..Beat::default()
                };
                self.held_back.push(head);
            }
            None => {}
        }
    }

    /// Has the senders whose clocks rise offer their next beats, unless they stall.
    #[inline]
    pub fn offer(&mut self, now: u64, ticks: Domains, ledger: &mut Ledger) {
        while self.next_packet().is_some_and(|cycle| cycle <= now)
            && let Some(Reverse(key)) = self.sleeping.pop()
        {
            self.queue_oldest(StreamId(key as u16), now, ledger);
        }
        if self.is_steady {
            while let Some(beat) = self.held_back.pop() {
                self.offers.push(beat);
            }
            return;
        }
        let has_one_clock = self.network.clocks() == 1;
        self.held_back.retain(|beat| {
            let stream = beat.sender(self.network);
            let is_awake = has_one_clock || ticks.has(self.senders[stream.index()].domain);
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
        let (mut heads, mut leaving) = (self.heads.refill(), self.leaving.refill());
        let (lengths, may_rest) = (&self.lengths[..], !self.is_steady);
        let streams = self.network.topology().numbering();
        for (place, (beat, &is_taken)) in self.offers.iter_mut().zip(taken).enumerate() {
            heads.push_if(place as u32, is_taken & (beat.index == 0));
            leaving.push_if(place as u32, is_taken & (beat.last | may_rest));
            beat.index += u32::from(is_taken);
            beat.last = beat.index + 1 == lengths[streams(beat.source, beat.class).index()];
        }
        drop((heads, leaving));
        for head in self.heads.iter().map(|&place| &self.offers[place as usize]) {
            let stream = head.sender(self.network);
            let sender = &mut self.senders[stream.index()];
            sender.can_arrive = sender.oldest.map(|packet| ledger.enter(head.ticket, packet));
            sender.oldest = if self.is_open_loop { self.feed.next(stream) } else { None };
        }
        while let Some(place) = self.leaving.pop() {
            let beat = self.offers.swap_remove(place as usize);
            if beat.index == self.lengths[beat.sender(self.network).index()] {
                self.end(&beat, cycle, ledger);
            } else {
                self.held_back.push(beat);
            }
        }
    }

    /// Has a sender go on to its next packet.
    #[inline]
    fn end(&mut self, beat: &Beat, cycle: u64, ledger: &mut Ledger) {
        let stream = beat.sender(self.network);
        if self.senders[stream.index()].can_arrive.take() == Some(false) {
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
        for beat in &Vec::from_iter(cut) {
            self.end(beat, cycle, ledger);
        }
    }
}
