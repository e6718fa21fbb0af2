//! The order in which clocks rise, and the edges at which each reset is high.

use std::{cmp::Reverse, ops::Range};

use flitwise_network::{DomainId, Network};

use crate::{
    Domains,
    traffic::{Rate, Traffic},
};

/// The clock and the reset of one domain.
struct Clock {
    period: u64,
    /// From the last instant to its next edge.
    wait: u64,
    /// The resets to come, the last first.
    resets: Vec<Range<u64>>,
    /// The cycle in which the one that is under way ends.
    reset_until: Option<u64>,
}

impl Clock {
    fn is_reset(&mut self, cycle: u64) -> bool {
        self.reset_until.take_if(|end| *end <= cycle);
        while let Some(held) = self.resets.pop_if(|held| held.start <= cycle) {
            self.reset_until = self.reset_until.max(Some(held.end));
        }
        self.reset_until.is_some()
    }
}

pub struct Schedule {
    clocks: Vec<Clock>,
    /// The network's next periodic reset, its period, and the cycle at which they end.
    periodic: Option<(u64, u64, u64)>,
    /// Before this cycle, nothing happens but the edges of the network's clock.
    plain_until: u64,
}

impl Schedule {
    pub fn new(network: &Network, traffic: &Traffic) -> Self {
        let clock = |id: DomainId| {
            let rate = network
                .domain(id)
                .clock
                .index()
                .checked_sub(1)
                .and_then(|place| traffic.rates.get(place));
            let Rate { period, phase } = *rate.unwrap_or(&Rate::NETWORK);
            let held = traffic.held_resets.iter().filter(|held| held.domain == id);
            let mut resets = Vec::from_iter(held.map(|held| held.cycles.clone()));
            if id == DomainId::NETWORK {
                resets.extend(traffic.resets.iter().map(|&at| at..at + 1));
            }
            resets.sort_unstable_by_key(|cycles| Reverse(cycles.start));
            Clock { period: period.into(), wait: phase.into(), resets, reset_until: None }
        };
        let periodic =
            traffic.reset_every.map(|period| (period, period, traffic.injection_cycles()));
        Schedule {
            clocks: DomainId::all(network.domains()).map(clock).collect(),
            periodic,
            plain_until: 0,
        }
    }

    /// In whole cycles of the network.
    pub fn slowest_period(&self) -> u64 {
        let longest = self.clocks.iter().map(|clock| clock.period.max(clock.wait)).max();
        longest.unwrap_or(0).div_ceil(Rate::NETWORK.period.into())
    }

    /// The first cycle from `cycle` on in which a reset is high, or may be.
    pub fn next_reset(&self, cycle: u64) -> Option<u64> {
        let of_clock = |clock: &Clock| match clock.reset_until {
            Some(end) if cycle < end => Some(cycle),
            _ => clock.resets.last().map(|held| held.start.max(cycle)),
        };
        let periodic = self.periodic.filter(|&(next, _, end)| next < end).map(|(next, ..)| next);
        self.clocks.iter().filter_map(of_clock).chain(periodic).min()
    }

    /// The clocks that rise at the next instant, which is in `cycle`, and those that are reset.
    #[inline]
    pub fn next(&mut self, cycle: u64) -> (Domains, Domains) {
        if cycle < self.plain_until {
            return (Domains::NETWORK, Domains::default());
        }
        let instant = self.advance(cycle);
        if self.clocks.len() == 1 {
            self.plain_until = self.next_reset(cycle + 1).unwrap_or(u64::MAX);
        }
        instant
    }

    fn advance(&mut self, cycle: u64) -> (Domains, Domains) {
        let (mut ticks, mut resets) = (Domains::default(), Domains::default());
        let wait = self.clocks.iter().map(|clock| clock.wait).min().unwrap_or(0);
        for (id, clock) in DomainId::all(self.clocks.len()).zip(&mut self.clocks) {
            clock.wait -= wait;
            if clock.wait == 0 {
                clock.wait = clock.period;
                ticks.add_if(id, true);
                resets.add_if(id, clock.is_reset(cycle));
            }
        }
        if let Some((next, period, end)) = &mut self.periodic
            && cycle == *next
            && cycle < *end
            && ticks.has(DomainId::NETWORK)
        {
            *next += *period;
            resets.add_if(DomainId::NETWORK, true);
        }
        (ticks, resets)
    }
}
