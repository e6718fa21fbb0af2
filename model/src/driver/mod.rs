//! Plays traffic into an engine until it has drained, and watches for deadlock.

mod buses;
mod exchange;
mod flit_trace;
mod ledger;
mod schedule;
mod senders;
mod window;

use flitwise_network::{
    DomainId, EndpointId, Network, StreamId, plane::GRACE_CYCLES, router::Arbiter,
};

pub use self::{buses::BusViolation, flit_trace::Frame};
use self::{
    buses::Buses,
    exchange::Exchange,
    flit_trace::FlitTrace,
    ledger::Ledger,
    schedule::Schedule,
    senders::Senders,
    window::{Totals, Window},
};
use crate::{
    Beat, Domains, Engine, Inputs, LogRow, Model, Outputs, Statistics,
    traffic::{Backlog, Packet, Staller, Traffic},
    work_list::WorkList,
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
    /// If asked for, its first cycles after the warm-up.
    pub flit_trace: Vec<Frame>,
}

/// Who is told of a run while it goes on.
#[derive(Default)]
pub struct Watch<'w> {
    /// Gets each packet that entered, once its fate is known.
    pub log: Option<&'w mut dyn FnMut(LogRow)>,
    /// Hears now and then how many more cycles are done.
    pub progress: Option<&'w dyn Fn(u64)>,
    /// Whether to keep a flit trace.
    pub traces_flits: bool,
}

/// Runs `traffic` through an engine.
pub fn drive<E: Engine>(
    engine: &mut E,
    network: &Network,
    traffic: &Traffic,
    watch: Watch,
) -> Run<E::Fault> {
    let progress = watch.progress.unwrap_or(&|_| ());
    let log = watch.log.map(|log| log as &mut dyn FnMut(LogRow));
    let mut driver = Driver::new(network, traffic, log, watch.traces_flits);
    let ending = driver.run(engine, progress).unwrap_or_else(Ending::Fault);
    while !driver.window.is_over() {
        driver.window.pass_edge(driver.totals(engine));
    }
    let Driver { cycle, ledger, window, flit_trace, .. } = driver;
    let mut statistics = ledger.close();
    statistics.events = engine.model().map(Model::events);
    window.close(&mut statistics, traffic, network);
    statistics.conclude(matches!(ending, Ending::Drained));
    Run { ending, cycles: cycle, statistics, flit_trace: flit_trace.frames }
}

/// More cycles than any flit takes through an idle network, with all clocks alike.
pub fn crossing_cycles(network: &Network) -> u64 {
    let plane = network.plane();
    let plain = 4 + 2 * u64::from(plane.most_stages());
    // An acknowledgement takes a way back, and a stored packet or a copy its length. A slot may be far off.
    let mut more = u64::from(plane.family.max_flits().unwrap_or(0));
    if plane.family.arbiter() == Arbiter::TimeSlot {
        more += plane
            .candidate_vcs()
            .map(|candidates| candidates.turns.len() as u64)
            .max()
            .unwrap_or(0);
    }
    let hop = if plane.family.is_plain() { plain } else { 2 * plain + more };
    hop * (u64::from(plane.lengths().longest_route) + 2)
        + plane.grace().map_or(0, |_| GRACE_CYCLES)
        + if network.clocks() > 1 { CROSSING_EDGES } else { 0 }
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
    window: Window,
    flit_trace: FlitTrace,
    /// The flits of each sender that have been taken.
    taken: Vec<u64>,
    /// The places among the presented beats of the last ones that are taken.
    tails: WorkList<u32>,
}

impl<'a> Driver<'a> {
    fn new(
        network: &'a Network,
        traffic: &'a Traffic,
        log: Option<&'a mut dyn FnMut(LogRow)>,
        traces_flits: bool,
    ) -> Self {
        let (exchange, mut ledger) =
            (Exchange::new(network, traffic), Ledger::new(network, traffic, log));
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
            window: Window::new(traffic),
            flit_trace: FlitTrace::new(traces_flits.then_some(traffic.warmup)),
            taken: vec![0; network.endpoints()],
            tails: WorkList::new(network.streams()),
        }
    }

    /// A live network ends up at some endpoint long before every buffer on its longest route has
    /// been emptied. Stalls do not count towards this, so a slow drain is never a deadlock.
    fn watchdog_cycles(&self) -> u64 {
        let plane = self.network.plane();
        let slots = u64::from(plane.vcs) * u64::from(*plane.depths().end()).max(1);
        let timeout = plane.family.recovery().map_or(0, |recovery| recovery.ceiling());
        // Nothing shows while a message is cut into flits, and they may each wait for a credit.
        let hidden = CROSSING_EDGES + self.buses.longest_message() * self.crossing;
        let in_interfaces = if self.network.has_only_plain_ports() {
            0
        } else {
            hidden * self.schedule.slowest_period()
        };
        64 + self.crossing * slots + in_interfaces + 2 * u64::from(timeout)
    }

    fn run<E: Engine>(
        &mut self,
        engine: &mut E,
        progress: &dyn Fn(u64),
    ) -> Result<Ending<E::Fault>, E::Fault> {
        let sink_stalls = Staller::new(&self.traffic.sink_stalls, self.traffic.seed, 2);
        let can_stall = !sink_stalls.is_never() || self.exchange.is_some();
        let (watchdog_cycles, mut outputs) = (self.watchdog_cycles(), Outputs::default());
        let (mut active_in, mut work, mut reported) = (0, 0, 0);
        loop {
            if self.is_idle() && self.exchange.is_none() && engine.is_at_rest() {
                self.cycle = self.next_event().unwrap_or(self.cycle);
            }
            while self.cycle >= self.window.next_edge {
                self.pass_edge(engine);
            }
            if self.cycle >= self.flit_trace.next {
                self.flit_trace.take(engine.model(), self.cycle);
            }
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
                |stream| self.exchange.as_ref().is_some_and(|exchange| exchange.refuses(stream));
            let is_ready = |stream| !sink_stalls.at(stream, cycle) && !is_refusing(stream);
            let is_ready: &dyn Fn(_) -> _ = if can_stall { &is_ready } else { &|_| true };
            let (offers, buses) = (&self.senders.offers[..], &self.buses.wires[..]);
            engine.step(&Inputs { cycle, ticks, resets, offers, is_ready, buses }, &mut outputs)?;
            let is_wanted = |(beat, _): &(Beat, bool)| !is_refusing(beat.receiver(self.network));
            let is_active = outputs.presented.iter().any(is_wanted)
                || self.senders.is_holding_back()
                || outputs.taken.contains(&true)
                || !resets.is_empty();

            self.cycle += u64::from(ticks.has(DomainId::NETWORK));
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
            } else if self.cycle - active_in > watchdog_cycles {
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

    /// Deep buffers hide a queue for long, so packets that are overdue inside the network count too.
    fn backlog(&self) -> Vec<Backlog> {
        let mut backlog = self.senders.backlog(self.cycle);
        for packet in self.ledger.in_flight() {
            let is_overdue = self.cycle > packet.cycle + self.crossing + u64::from(packet.flits);
            backlog[self.network.stream(packet.source, packet.class).index()].queued +=
                u64::from(is_overdue);
        }
        backlog
    }

    fn totals(&self, engine: &impl Engine) -> Totals {
        let carried = engine.model().map(|model| model.fabric.carried()).unwrap_or_default();
        Totals { cycle: self.cycle, taken: self.taken.clone(), carried, backlog: Vec::new() }
    }

    /// Counts all at an end of the measurement. A saturated run's queues are then dropped.
    #[cold]
    fn pass_edge(&mut self, engine: &impl Engine) {
        let backlog = if self.exchange.is_none() { self.backlog() } else { Vec::new() };
        if self.window.pass_edge(Totals { backlog, ..self.totals(engine) }) {
            self.ledger.statistics.saturated = true;
            self.senders.drop_queues(&mut self.ledger);
        }
    }

    /// Accounts for what an instant in `cycle` did to the packets.
    #[inline]
    fn settle(&mut self, outputs: &Outputs, cycle: u64, resets: Domains) {
        if let Some(exchange) = &mut self.exchange {
            let taken =
                self.senders.offers.iter().zip(&outputs.taken).filter(|(_, is_taken)| **is_taken);
            for (beat, _) in taken {
                exchange.sent(beat);
            }
        }
        self.senders.advance(&outputs.taken, self.cycle, &mut self.ledger);
        let (taken, mut tails) = (&mut self.taken[..], self.tails.refill());
        for (place, (beat, is_taken)) in outputs.presented.iter().enumerate() {
            taken[beat.source.index()] += u64::from(*is_taken);
            tails.push_if(place as u32, self.ledger.completes(beat, *is_taken));
        }
        drop(tails);
        for tail in self.tails.iter().map(|&place| &outputs.presented[place as usize].0) {
            if tail.is_abort() {
                self.ledger.statistics.packets_aborted += 1;
                self.ledger.discard(tail);
            } else if let Some(packet) = self.ledger.deliver(tail, cycle) {
                if packet.cycle >= self.traffic.warmup {
                    self.ledger.statistics.measure(&packet, cycle, tail.routers);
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
    fn reset(&mut self, resets: Domains) {
        if resets.has(DomainId::NETWORK) {
            self.ledger.discard_all();
        }
        let network = self.network;
        let is_reset = |stream: StreamId| resets.has(network.domain_of(stream));
        self.senders.abandon(&is_reset, self.cycle, &mut self.ledger);
        if let Some(exchange) = &mut self.exchange {
            exchange.reset(&is_reset);
        }
    }
}
