//! Plays traffic into an engine until it has drained, and watches for deadlock.

mod buses;
mod exchange;
mod ledger;
mod schedule;
mod senders;

use flitwise_network::{ClockId, EndpointId, Network, StreamId};

pub use self::buses::BusViolation;
use self::{
    buses::Buses, exchange::Exchange, ledger::Ledger, schedule::Schedule, senders::Senders,
};
use crate::{
    Beat, Clocks, Engine, Inputs, LogRow, Outputs, Statistics,
    statistics::queues_grow,
    traffic::{Packet, Packets, Staller, Traffic},
};

/// Progress is reported after about this many beats and cycles together.
const PROGRESS_EVERY: usize = 4096;
/// More edges of the slower clock than a word or a reset takes to cross, there and back.
pub(crate) const CROSSING_EDGES: u64 = 16;

/// What waits in a network in which nothing moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stuck {
    /// The packets that had entered.
    pub packets: Vec<Packet>,
    /// The endpoints that take no packet until they have sent a reply.
    pub repliers: Vec<EndpointId>,
    /// The bus initiators that wait for a reply, or to make a request.
    pub initiators: Vec<EndpointId>,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending<Fault> {
    /// Every packet that entered the network has left it.
    Drained,
    /// Nothing has moved for longer than any live network rests.
    Stuck(Stuck),
    /// A bus showed what it must not.
    Bus(BusViolation),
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
    let Driver { cycle, ledger, measured_flits, window_end, .. } = driver;
    let (mut statistics, log) = ledger.close();
    let measured_cycles = cycle.min(window_end).saturating_sub(traffic.warmup).max(1);
    statistics.accepted_load =
        measured_flits as f64 / (measured_cycles as f64 * network.endpoints() as f64);
    statistics.saturated &= matches!(ending, Ending::Drained);
    Run { ending, cycles: cycle, statistics, log }
}

/// More cycles than any flit takes through an idle network, with all clocks alike.
pub fn crossing_cycles(network: &Network) -> u64 {
    let (hop, diameter) =
        (4 + 2 * u64::from(network.most_stages()), network.topology().figures().diameter);
    hop * (u64::from(diameter) + 2) + if network.clocks() > 1 { CROSSING_EDGES } else { 0 }
}

struct Driver<'a> {
    network: &'a Network,
    traffic: &'a Traffic,
    schedule: Schedule,
    senders: Senders<'a>,
    ledger: Ledger<'a>,
    exchange: Option<Exchange>,
    buses: Buses<'a>,
    cycle: u64,
    crossing: u64,
    /// Where the measurement ends; a trace is measured to its end.
    window_end: u64,
    backlog_at_start: Vec<(u64, u64)>,
    measured_flits: u64,
}

impl<'a> Driver<'a> {
    fn new(network: &'a Network, traffic: &'a Traffic, keeps_log: bool) -> Self {
        let (exchange, mut ledger) =
            (Exchange::new(network, traffic), Ledger::new(network, keeps_log));
        Driver {
            network,
            traffic,
            schedule: Schedule::new(network, traffic),
            senders: Senders::new(network, traffic, exchange.is_none(), &mut ledger),
            ledger,
            exchange,
            buses: Buses::new(network, traffic),
            cycle: 0,
            crossing: crossing_cycles(network),
            window_end: match traffic.packets {
                Packets::Random { .. } => traffic.warmup + traffic.cycles,
                Packets::Trace(_) => u64::MAX,
            },
            backlog_at_start: Vec::new(),
            measured_flits: 0,
        }
    }

    /// A live network ends up at some endpoint long before every lane on its longest route has
    /// been emptied. Stalls do not count towards this, so a slow drain is never a deadlock.
    fn patience(&self) -> u64 {
        let lanes = u64::from(self.network.vcs()) * u64::from(self.network.buffer_depth());
        // Nothing shows while a message is cut into flits, and they may each wait for a credit.
        let hidden = CROSSING_EDGES + self.buses.longest_message() * self.crossing;
        let at_edge =
            if self.network.has_edge() { hidden * self.schedule.slowest_period() } else { 0 };
        64 + self.crossing * lanes + at_edge
    }

    fn run<E: Engine>(
        &mut self,
        engine: &mut E,
        progress: &dyn Fn(u64),
    ) -> Result<Ending<E::Fault>, E::Fault> {
        let sink_stalls = Staller::new(&self.traffic.sink_stalls, self.traffic.seed, 2);
        let (patience, mut outputs) = (self.patience(), Outputs::default());
        let (mut active_in, mut work, mut reported) = (0, 0, 0);
        loop {
            if self.is_idle() && self.exchange.is_none() && engine.is_at_rest() {
                self.cycle = self.next_event().unwrap_or(self.cycle);
            }
            self.watch_queues();
            if self.is_idle() && self.next_event().is_none() {
                break;
            }
            let (cycle, (ticks, resets)) = (self.cycle, self.schedule.next(self.cycle));
            if let Some(exchange) = &mut self.exchange {
                exchange.supply(&mut self.senders, &mut self.ledger, cycle);
            }
            self.senders.offer(cycle, ticks, &mut self.ledger);
            self.buses.drive(cycle, ticks);

            let is_refusing =
                |stream| self.exchange.as_ref().is_some_and(|own| own.refuses(stream));
            let is_ready = |stream| !sink_stalls.at(stream, cycle) && !is_refusing(stream);
            let (offers, buses) = (&self.senders.offers[..], &self.buses.wires[..]);
            engine.step(
                &Inputs { cycle, ticks, resets, offers, is_ready: &is_ready, buses },
                &mut outputs,
            )?;
            let is_wanted = |(beat, _): &(Beat, bool)| !is_refusing(beat.receiver(self.network));
            let is_active = outputs.presented.iter().any(is_wanted)
                || self.senders.is_holding_back()
                || outputs.taken.contains(&true)
                || !resets.is_empty();

            self.cycle += u64::from(ticks.has(ClockId::NETWORK));
            self.settle(&outputs, cycle, resets);
            let is_bus_active = match self.buses.observe(
                &outputs,
                cycle,
                [ticks, resets],
                &mut self.ledger.statistics,
            ) {
                Ok(is_active) => is_active,
                Err(violation) => return Ok(Ending::Bus(violation)),
            };
            if is_active || is_bus_active || self.is_idle() {
                active_in = self.cycle;
            } else if self.cycle - active_in > patience {
                if !self.give_up(&engine.give_up()) {
                    return Ok(Ending::Stuck(self.stuck()));
                }
                active_in = self.cycle;
            }
            work += 16 + self.senders.offers.len();
            if work >= PROGRESS_EVERY {
                progress(self.cycle - reported);
                (work, reported) = (0, self.cycle);
            }
        }
        engine.finish(self.cycle).map(|()| Ending::Drained)
    }

    #[inline]
    fn is_idle(&self) -> bool {
        self.senders.is_idle()
            && self.ledger.is_empty()
            && self.exchange.as_ref().is_none_or(Exchange::is_idle)
            && self.buses.waiting().next().is_none()
    }

    /// The next cycle in which anything happens to an idle network.
    fn next_event(&self) -> Option<u64> {
        let end = self.traffic.warmup + self.traffic.cycles;
        let marks = [self.traffic.warmup, end]
            .into_iter()
            .filter(|&at| self.cycle <= at && self.cycle < end);
        marks.chain(self.senders.next_packet()).chain(self.schedule.next_reset(self.cycle)).min()
    }

    fn stuck(&self) -> Stuck {
        Stuck {
            packets: self.ledger.in_flight().collect(),
            repliers: self.exchange.iter().flat_map(Exchange::repliers).collect(),
            initiators: self.buses.waiting().collect(),
        }
    }

    /// For each sender, the packets that it has created, and those of them that are queued. Deep
    /// buffers hide a queue for long, so packets that are overdue inside the network count too.
    fn backlog(&self) -> Vec<(u64, u64)> {
        let mut backlog = self.senders.backlog(self.cycle);
        for packet in self.ledger.in_flight() {
            let is_overdue = self.cycle > packet.cycle + self.crossing + u64::from(packet.flits);
            backlog[self.network.stream(packet.source, packet.class).index()].1 +=
                u64::from(is_overdue);
        }
        backlog
    }

    /// Measures the queues at both ends of the window. A saturated run's are then dropped.
    #[inline]
    fn watch_queues(&mut self) {
        if self.exchange.is_some() {
            return;
        }
        if self.cycle == self.traffic.warmup {
            self.backlog_at_start = self.backlog();
        }
        if self.cycle == self.window_end && queues_grow(&self.backlog_at_start, &self.backlog()) {
            self.ledger.statistics.saturated = true;
            self.senders.drop_queues(&mut self.ledger);
        }
    }

    /// Accounts for what an instant in `cycle` did to the packets.
    #[inline]
    fn settle(&mut self, outputs: &Outputs, cycle: u64, resets: Clocks) {
        if let Some(exchange) = &mut self.exchange {
            let taken = self.senders.offers.iter().zip(&outputs.taken).filter(|own| *own.1);
            taken.for_each(|(beat, _)| exchange.sent(beat));
        }
        self.senders.advance(&outputs.taken, self.cycle, &mut self.ledger);
        let is_measured = (self.traffic.warmup..self.window_end).contains(&cycle);
        for (beat, _) in outputs.presented.iter().filter(|(_, is_taken)| *is_taken) {
            self.measured_flits += u64::from(is_measured);
            if beat.is_abort() {
                self.ledger.statistics.packets_aborted += 1;
                self.ledger.discard(beat);
            } else if beat.last
                && let Some(packet) = self.ledger.deliver(beat, cycle)
            {
                if packet.cycle >= self.traffic.warmup {
                    self.ledger.statistics.measure(cycle - packet.cycle, beat.routers);
                }
                if let Some(exchange) = &mut self.exchange {
                    exchange.delivered(packet, cycle, &mut self.ledger.statistics);
                }
            }
        }
        if !outputs.discarded.is_empty() {
            self.give_up(&outputs.discarded);
        }
        if !resets.is_empty() {
            self.reset(resets);
        }
    }

    /// Says whether any of the packets was still awaited.
    #[cold]
    fn give_up(&mut self, beats: &[Beat]) -> bool {
        beats.iter().filter(|beat| self.ledger.discard(beat)).count() > 0
    }

    /// The network's reset discards all that is under way, and senders give up the packets that
    /// they had begun when their own reset comes.
    #[cold]
    fn reset(&mut self, resets: Clocks) {
        if resets.has(ClockId::NETWORK) {
            self.ledger.discard_all();
        }
        let network = self.network;
        let is_reset = |stream: StreamId| resets.has(network.clock_of(stream));
        self.senders.abandon(&is_reset, self.cycle, &mut self.ledger);
        if let Some(exchange) = &mut self.exchange {
            exchange.reset(&is_reset);
        }
    }
}
