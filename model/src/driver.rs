//! Plays traffic into an engine until it has drained, and watches for deadlock.

use std::{cmp::Reverse, collections::BinaryHeap};

use flitwise_network::{EndpointId, Network};

use crate::{
    Beat, Engine, Inputs, LogRow, Outputs, Statistics,
    statistics::queues_grow,
    traffic::{Feed, Packet, Packets, Staller, Traffic},
};

/// Progress is reported after about this many beats and cycles together.
const PROGRESS_EVERY: usize = 4096;

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending<Fault> {
    /// Every packet that entered the network has left it.
    Drained,
    /// Nothing has moved for longer than any live network rests. These packets had entered.
    Stuck(Vec<Packet>),
    /// The engine found a fault.
    Fault(Fault),
}

/// The outcome of [`drive`].
#[derive(Clone, Debug)]
pub struct Run<Fault> {
    /// How it ended.
    pub ending: Ending<Fault>,
    /// Its cycles: warm-up, injection and drain.
    pub cycles: u64,
    /// Its figures.
    pub statistics: Statistics,
    /// If asked for, the packets that entered, in order of creation.
    pub log: Vec<LogRow>,
}

/// Runs `traffic` through an engine. `progress` hears now and then how many more cycles are done.
pub fn drive<E: Engine>(
    engine: &mut E,
    network: &Network,
    traffic: &Traffic,
    keeps_log: bool,
    progress: &dyn Fn(u64),
) -> Run<E::Fault> {
    let mut driver = Driver::new(network, traffic, keeps_log);
    let ending = driver.run(engine, progress).unwrap_or_else(Ending::Fault);
    let undelivered: Vec<_> = driver.in_flight().collect();
    undelivered.into_iter().for_each(|packet| driver.note(packet, None));

    let Driver { cycle, mut statistics, log, measured_flits, window_end, .. } = driver;
    let measured_cycles = cycle.min(window_end).saturating_sub(traffic.warmup).max(1);
    statistics.accepted_load =
        measured_flits as f64 / (measured_cycles as f64 * network.endpoints() as f64);
    statistics.saturated &= matches!(ending, Ending::Drained);
    let mut log = log.unwrap_or_default();
    log.sort_unstable_by_key(|row| (row.packet.cycle, row.packet.number));
    Run { ending, cycles: cycle, statistics, log }
}

/// More cycles than any flit takes through an idle network.
pub fn crossing_cycles(network: &Network) -> u64 {
    4 * (u64::from(network.topology().figures().diameter) + 2)
}

struct Driver<'a> {
    network: &'a Network,
    traffic: &'a Traffic,
    feed: Feed<'a>,
    cycle: u64,
    crossing: u64,
    /// Where the measurement ends; a trace is measured to its end.
    window_end: u64,
    /// The resets to come, the last first.
    resets: Vec<u64>,
    next_reset: Option<u64>,
    injection_end: u64,

    /// Each sender's oldest packet of which no beat has been taken.
    oldest: Vec<Option<Packet>>,
    /// The senders whose next packet is not created yet.
    sleeping: BinaryHeap<Reverse<(u64, EndpointId)>>,
    /// Beats that their senders could offer, and those that they do.
    held_back: Vec<Beat>,
    offers: Vec<Beat>,
    /// The packets that are under way, by ticket.
    tickets: Vec<Option<Packet>>,
    spare_tickets: Vec<u32>,

    backlog_at_start: Vec<(u64, u64)>,
    statistics: Statistics,
    measured_flits: u64,
    log: Option<Vec<LogRow>>,
}

impl<'a> Driver<'a> {
    fn new(network: &'a Network, traffic: &'a Traffic, keeps_log: bool) -> Self {
        let mut resets = traffic.resets.clone();
        resets.sort_unstable_by_key(|&cycle| Reverse(cycle));
        let mut driver = Driver {
            network,
            traffic,
            feed: Feed::new(traffic, network.endpoints()),
            cycle: 0,
            crossing: crossing_cycles(network),
            window_end: match traffic.packets {
                Packets::Random { .. } => traffic.warmup + traffic.cycles,
                Packets::Trace(_) => u64::MAX,
            },
            resets,
            next_reset: None,
            injection_end: traffic.injection_cycles(),
            oldest: vec![None; network.endpoints()],
            sleeping: BinaryHeap::new(),
            held_back: Vec::new(),
            offers: Vec::new(),
            tickets: Vec::new(),
            spare_tickets: Vec::new(),
            backlog_at_start: Vec::new(),
            statistics: Statistics::default(),
            measured_flits: 0,
            log: keeps_log.then(Vec::new),
        };
        for source in EndpointId::all(network.endpoints()) {
            driver.oldest[source.index()] = driver.feed.next(source);
            driver.queue_oldest(source);
        }
        driver.plan_reset();
        driver
    }

    /// Finds the first reset from this cycle on.
    fn plan_reset(&mut self) {
        while self.resets.pop_if(|at| *at < self.cycle).is_some() {}
        let periodic =
            self.traffic.reset_every.map(|period| self.cycle.max(1).next_multiple_of(period));
        let periodic = periodic.filter(|&cycle| cycle < self.injection_end);
        self.next_reset = periodic.into_iter().chain(self.resets.last().copied()).min();
    }

    fn run<E: Engine>(
        &mut self,
        engine: &mut E,
        progress: &dyn Fn(u64),
    ) -> Result<Ending<E::Fault>, E::Fault> {
        let traffic = self.traffic;
        let source_stalls = Staller::new(&traffic.source_stalls, traffic.seed, 1);
        let sink_stalls = Staller::new(&traffic.sink_stalls, traffic.seed, 2);
        // A live network ends up at some endpoint long before every lane on its longest route has
        // been emptied. Stalls do not count towards this, so a slow drain is never a deadlock.
        let patience = 64
            + self.crossing
                * u64::from(self.network.vcs())
                * u64::from(self.network.buffer_depth());
        let mut outputs = Outputs::default();
        let (mut quiet, mut work, mut reported) = (0, 0, 0);
        loop {
            if self.is_idle() && engine.is_at_rest() {
                self.cycle = self.next_event().unwrap_or(self.cycle);
            }
            self.watch_queues();
            if self.is_idle() && self.next_event().is_none() {
                break;
            }
            self.offer(&source_stalls);

            let (cycle, reset) = (self.cycle, self.next_reset == Some(self.cycle));
            let is_ready = |stream| !sink_stalls.at(stream, cycle);
            engine.step(
                &Inputs { cycle, reset, offers: &self.offers, is_ready: &is_ready },
                &mut outputs,
            )?;
            let is_active = !outputs.presented.is_empty()
                || !self.held_back.is_empty()
                || outputs.taken.contains(&true);
            self.cycle += 1;
            self.receive(&outputs.presented, cycle);
            self.advance(&outputs.taken);
            if reset {
                self.discard_all();
                self.plan_reset();
            }

            quiet = if is_active || reset || self.is_idle() { 0 } else { quiet + 1 };
            if quiet > patience {
                return Ok(Ending::Stuck(self.in_flight().collect()));
            }
            work += 16 + self.offers.len();
            if work >= PROGRESS_EVERY {
                progress(self.cycle - reported);
                (work, reported) = (0, self.cycle);
            }
        }
        engine.finish(self.cycle).map(|()| Ending::Drained)
    }

    fn is_idle(&self) -> bool {
        self.offers.is_empty()
            && self.held_back.is_empty()
            && self.spare_tickets.len() == self.tickets.len()
    }

    /// The next cycle in which anything happens to an idle network.
    fn next_event(&self) -> Option<u64> {
        let end = self.traffic.warmup + self.traffic.cycles;
        let marks = [self.traffic.warmup, end]
            .into_iter()
            .filter(|&at| self.cycle <= at && self.cycle < end);
        let wake = self.sleeping.peek().map(|Reverse((cycle, _))| *cycle);
        marks.chain(wake).chain(self.next_reset).min()
    }

    fn in_flight(&self) -> impl Iterator<Item = Packet> {
        self.tickets.iter().flatten().copied()
    }

    /// For each sender, the packets that it has created, and those of them that are queued. Deep
    /// buffers hide a queue for long, so packets that are overdue inside the network count too.
    fn backlog(&self) -> Vec<(u64, u64)> {
        let senders = EndpointId::all(self.oldest.len()).zip(&self.oldest);
        let mut backlog: Vec<_> = senders
            .map(|(at, oldest)| self.feed.backlog(at, oldest.as_ref(), self.cycle))
            .collect();
        for packet in self.in_flight() {
            let is_overdue = self.cycle > packet.cycle + self.crossing + u64::from(packet.flits);
            backlog[packet.source.index()].1 += u64::from(is_overdue);
        }
        backlog
    }

    /// Measures the queues at both ends of the window. A saturated run's are then dropped.
    #[inline]
    fn watch_queues(&mut self) {
        if self.cycle == self.traffic.warmup {
            self.backlog_at_start = self.backlog();
        }
        if self.cycle == self.window_end && queues_grow(&self.backlog_at_start, &self.backlog()) {
            self.statistics.saturated = true;
            let unbegun = self.held_back.extract_if(.., |beat| beat.index == 0);
            self.spare_tickets.extend(unbegun.map(|beat| beat.ticket));
        }
    }

    /// Lines up the head of a sender's next packet, for the cycle in which that is created.
    #[inline]
    fn queue_oldest(&mut self, source: EndpointId) {
        match &self.oldest[source.index()] {
            Some(_) if self.statistics.saturated => {}
            Some(packet) if packet.cycle > self.cycle => {
                self.sleeping.push(Reverse((packet.cycle, source)))
            }
            Some(packet) => self.held_back.push(Beat {
                packet: packet.number,
                ticket: self.spare_tickets.pop().unwrap_or_else(|| {
                    self.tickets.push(None);
                    self.tickets.len() as u32 - 1
                }),
                source,
                destination: packet.destination,
                last: packet.flits == 1,
                ..Beat::default()
            }),
            None => {}
        }
    }

    #[inline]
    fn offer(&mut self, stalls: &Staller) {
        while let Some(&Reverse((cycle, source))) = self.sleeping.peek()
            && cycle <= self.cycle
        {
            self.sleeping.pop();
            self.queue_oldest(source);
        }
        self.held_back.retain(|beat| {
            let is_stalled = stalls.at(beat.source, self.cycle);
            if !is_stalled {
                self.offers.push(*beat);
            }
            is_stalled
        });
    }

    /// Moves the senders on whose beats were taken.
    #[inline]
    fn advance(&mut self, taken: &[bool]) {
        for at in (0..taken.len()).rev().filter(|&at| taken[at]) {
            let beat = self.offers.swap_remove(at);
            let is_deliverable = beat.destination.index() < self.oldest.len();
            let ticket = &mut self.tickets[beat.ticket as usize];
            if beat.index == 0 {
                let next = self.feed.next(beat.source);
                *ticket = std::mem::replace(&mut self.oldest[beat.source.index()], next);
                self.statistics.packets_sent += u64::from(is_deliverable);
            }
            if beat.last {
                if !is_deliverable {
                    self.retire(beat.ticket, None);
                }
                self.queue_oldest(beat.source);
            } else {
                let last = ticket.is_some_and(|packet| packet.flits == beat.index + 2);
                self.held_back.push(Beat { index: beat.index + 1, last, ..beat });
            }
        }
    }

    #[inline]
    fn receive(&mut self, presented: &[(Beat, bool)], cycle: u64) {
        let is_measured = (self.traffic.warmup..self.window_end).contains(&cycle);
        for (beat, _) in presented.iter().filter(|(_, is_taken)| *is_taken) {
            self.measured_flits += u64::from(is_measured);
            if beat.last
                && let Some(packet) = self.retire(beat.ticket, Some(cycle))
                && packet.cycle >= self.traffic.warmup
            {
                self.statistics.measure(cycle - packet.cycle, beat.routers);
            }
        }
    }

    /// Closes the account of a packet that has arrived, or has been discarded.
    #[inline]
    fn retire(&mut self, ticket: u32, delivered: Option<u64>) -> Option<Packet> {
        let packet = self.tickets[ticket as usize].take()?;
        self.spare_tickets.push(ticket);
        self.statistics.packets_delivered += u64::from(delivered.is_some());
        self.statistics.packets_discarded += u64::from(delivered.is_none());
        self.note(packet, delivered);
        Some(packet)
    }

    #[inline]
    fn note(&mut self, packet: Packet, delivered: Option<u64>) {
        if let Some(log) = &mut self.log {
            log.push(LogRow { packet, delivered });
        }
    }

    /// After a reset, senders give up the packets that they had begun.
    fn discard_all(&mut self) {
        for ticket in 0..self.tickets.len() as u32 {
            let was_sent = self
                .retire(ticket, None)
                .is_some_and(|p| p.destination.index() < self.oldest.len());
            self.statistics.packets_sent -= u64::from(was_sent);
        }
        let is_begun = |beat: &mut Beat| beat.index > 0;
        let begun =
            self.offers.extract_if(.., is_begun).chain(self.held_back.extract_if(.., is_begun));
        for beat in Vec::from_iter(begun) {
            self.queue_oldest(beat.source);
        }
    }
}
