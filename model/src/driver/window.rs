//! The cycles that are measured, and what is counted at their two ends.

use flitwise_network::{EndpointId, Network};

use crate::{
    Statistics,
    statistics::{Parts, queues_grow},
    traffic::{Backlog, Traffic},
};

/// Counts from the start of the run.
#[derive(Default)]
pub struct Totals {
    pub cycle: u64,
    /// The flits of each sender that were taken, and those that each channel was sent.
    pub taken: Vec<u64>,
    pub carried: Vec<u64>,
    pub backlog: Vec<Backlog>,
}

pub struct Window {
    /// Its first cycle, and the one after its last. A trace is measured to its end.
    edges: [u64; 2],
    totals: Vec<Totals>,
    pub next_edge: u64,
}

impl Window {
    pub fn new(traffic: &Traffic) -> Self {
        let end = traffic.random().map_or(u64::MAX, |_| traffic.warmup + traffic.cycles);
        Window { edges: [traffic.warmup, end], totals: Vec::new(), next_edge: traffic.warmup }
    }

    pub fn is_over(&self) -> bool {
        self.totals.len() == self.edges.len()
    }

    /// Takes the totals at the next edge, and says whether the run has turned out saturated.
    pub fn pass_edge(&mut self, totals: Totals) -> bool {
        self.totals.push(totals);
        self.next_edge = self.edges.get(self.totals.len()).copied().unwrap_or(u64::MAX);
        matches!(&self.totals[..], [start, end] if queues_grow(&start.backlog, &end.backlog))
    }

    /// Works out the loads, once it is over.
    pub fn close(&self, statistics: &mut Statistics, traffic: &Traffic, network: &Network) {
        let (start, end) = (&self.totals[0], &self.totals[1]);
        let cycles = (end.cycle - start.cycle).max(1) as f64;
        let rates = |before: &[u64], after: &[u64]| {
            Vec::from_iter(before.iter().zip(after).map(|(a, b)| (b - a) as f64 / cycles))
        };
        let flits = end.taken.iter().sum::<u64>() - start.taken.iter().sum::<u64>();
        statistics.accepted_load = flits as f64 / (cycles * network.endpoints() as f64);
        statistics.sender_loads = rates(&start.taken, &end.taken);
        statistics.link_loads = rates(&start.carried, &end.carried);
        let parts = match traffic.random() {
            None => Parts::default(),
            Some(_) if !end.backlog.is_empty() => {
                Parts::of_queues(&start.backlog, &end.backlog, network.endpoints())
            }
            // A closed loop has no queues, and its senders all offer alike.
            Some(packets) => {
                let offers = EndpointId::all(network.endpoints()).zip(packets.shares(network));
                let part = |(sender, offer): (EndpointId, f64)| {
                    (offer > 0.0).then(|| (sender, statistics.sender_loads[sender.index()] / offer))
                };
                Parts(offers.filter_map(part).collect())
            }
        };
        (statistics.fairness, statistics.worst_sender) = (parts.fairness(), parts.worst());
    }
}
