//! The packets that are under way, and what becomes of each.

use flitwise_network::Network;

use crate::{
    Beat, Latencies, LogRow, Statistics,
    traffic::{Packet, Traffic},
};

pub struct Ledger<'a> {
    network: &'a Network,
    /// By ticket. A beat may outlive its packet's ticket, so its number is checked too.
    tickets: Vec<Option<Packet>>,
    spare_tickets: Vec<u32>,
    /// By ticket, the flits that are yet to arrive, where a packet's last beat need not come last.
    owed: Option<Vec<u64>>,
    log: Option<&'a mut dyn FnMut(LogRow)>,
    /// The packets that were discarded, for whoever has asked for them by making this a list.
    pub discarded: Option<Vec<Packet>>,
    pub statistics: Statistics,
}

impl<'a> Ledger<'a> {
    pub fn new(
        network: &'a Network,
        traffic: &Traffic,
        log: Option<&'a mut dyn FnMut(LogRow)>,
    ) -> Self {
        let latencies = Latencies::new(traffic.warmup, traffic.injection_cycles());
        Ledger {
            network,
            tickets: Vec::new(),
            spare_tickets: Vec::new(),
            owed: network.packetiser().map(|_| Vec::new()),
            log,
            discarded: None,
            statistics: Statistics::new(network.endpoints(), latencies),
        }
    }

    /// Logs the packets that are left, and gives the figures.
    pub fn close(mut self) -> Statistics {
        for packet in Vec::from_iter(self.in_flight()) {
            self.note(packet, None);
        }
        self.statistics
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.spare_tickets.len() == self.tickets.len()
    }

    pub fn in_flight(&self) -> impl Iterator<Item = Packet> {
        self.tickets.iter().flatten().copied()
    }

    /// A ticket for a packet that is about to be offered.
    #[inline]
    pub fn reserve(&mut self) -> u32 {
        self.spare_tickets.pop().unwrap_or_else(|| {
            self.tickets.push(None);
            self.tickets.len() as u32 - 1
        })
    }

    /// Takes back the ticket of one that never will be.
    pub fn release(&mut self, ticket: u32) {
        self.spare_tickets.push(ticket);
    }

    /// Opens the account of a packet whose head was taken, and says whether it can arrive.
    #[inline]
    pub fn enter(&mut self, ticket: u32, packet: Packet) -> bool {
        self.tickets[ticket as usize] = Some(packet);
        if let Some(owed) = &mut self.owed {
            owed.resize(self.tickets.len(), 0);
            let copies = self.network.plane().talks.members(&packet.destination).len();
            owed[ticket as usize] = u64::from(packet.flits) * copies as u64;
        }
        let is_deliverable = self.is_deliverable(&packet);
        self.statistics.packets_sent += u64::from(is_deliverable);
        is_deliverable
    }

    #[inline]
    fn is_deliverable(&self, packet: &Packet) -> bool {
        self.network
            .accepted(self.network.stream(packet.source, packet.class))
            .has(packet.destination)
    }

    /// Whether a beat is the one with which all of its packet has reached all of its receivers, or an abort.
    #[inline]
    pub fn completes(&mut self, beat: &Beat, is_taken: bool) -> bool {
        let Some(owed) = &mut self.owed else { return is_taken & beat.last };
        if !is_taken || beat.is_abort() {
            return is_taken;
        }
        // What is left of a packet that a reset has discarded may still arrive.
        let is_awaited =
            self.tickets[beat.ticket as usize].is_some_and(|packet| packet.number == beat.packet);
        // Only at its end is a packet known for sure: from the ports, narrow first beats can look alike.
        if !is_awaited || !(beat.last || beat.more) {
            return false;
        }
        let limit = self.network.packetiser().map_or(u32::MAX, |packetiser| packetiser.max_flits);
        owed[beat.ticket as usize] -= u64::from(beat.index % limit + 1);
        owed[beat.ticket as usize] == 0
    }

    #[inline]
    pub fn deliver(&mut self, tail: &Beat, cycle: u64) -> Option<Packet> {
        let packet = self.retire(tail.ticket, tail.packet, Some(cycle))?;
        self.statistics.packets_delivered += 1;
        Some(packet)
    }

    /// Says whether the beat's packet was under way.
    #[cold]
    pub fn discard(&mut self, beat: &Beat) -> bool {
        self.discard_ticket(beat.ticket, beat.packet)
    }

    pub fn discard_all(&mut self) {
        for ticket in 0..self.tickets.len() {
            if let Some(packet) = self.tickets[ticket] {
                self.discard_ticket(ticket as u32, packet.number);
            }
        }
    }

    fn discard_ticket(&mut self, ticket: u32, number: u64) -> bool {
        let Some(packet) = self.retire(ticket, number, None) else { return false };
        self.statistics.packets_sent -= u64::from(self.is_deliverable(&packet));
        self.statistics.packets_discarded += 1;
        if let Some(discarded) = &mut self.discarded {
            discarded.push(packet);
        }
        true
    }

    #[inline]
    fn retire(&mut self, ticket: u32, number: u64, delivered: Option<u64>) -> Option<Packet> {
        let packet =
            self.tickets.get_mut(ticket as usize)?.take_if(|packet| packet.number == number)?;
        self.spare_tickets.push(ticket);
        self.note(packet, delivered);
        Some(packet)
    }

    #[inline]
    fn note(&mut self, packet: Packet, delivered: Option<u64>) {
        if let Some(log) = &mut self.log {
            log(LogRow { packet, delivered });
        }
    }
}
