//! Round trips, aborted packets, counters, and what the mechanisms did.

use std::fmt::{Display, Formatter, Result};

use flitwise_model::{Events, LinkCount, Statistics};
use flitwise_network::Network;
use serde::Serialize;

use crate::text::row;

/// The figures of a run that only some networks and some traffic have.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Extras {
    /// Of the discarded packets, those whose receiver got a last beat with `abort` high.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub packets_aborted: Option<u64>,
    /// Requests that got their reply, on buses or in a closed loop.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requests_answered: Option<u64>,
    /// The mean cycles from making a request to taking its reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_round_trip: Option<f64>,
    /// The times that a message was cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cuts: Option<u64>,
    /// The packets that forks added.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copies: Option<u64>,
    /// The times that a packet was dropped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drops: Option<u64>,
    /// The times that a flit was deflected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deflections: Option<u64>,
    /// How the detector fared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recovery: Option<Detection>,
    /// What each link's counters show at the end.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub link_counters: Vec<LinkCount>,
}

/// A deadlock detector's reports, against the true deadlocks of the wait-for graph.
#[derive(Clone, Debug, Serialize)]
pub struct Detection {
    /// The true deadlocks.
    pub deadlocks: u64,
    /// The heads that came under suspicion.
    pub suspects: u64,
    /// Those that were reported, and took the recovery lane.
    pub reports: u64,
    /// The reports of packets that were in no deadlock, and behind none.
    pub false_alarms: u64,
    /// The other reports, for each deadlock.
    pub reports_per_deadlock: Option<f64>,
    /// The mean cycles from a deadlock's start to the first report of one of its packets.
    pub mean_time_to_detect: Option<f64>,
}

impl Detection {
    fn new(events: Events) -> Self {
        let Events { deadlocks, suspects, reports, false_alarms, .. } = events;
        let mean = |sum: u64, count: u64| (count > 0).then(|| sum as f64 / count as f64);
        Detection {
            deadlocks,
            suspects,
            reports,
            false_alarms,
            reports_per_deadlock: mean(reports - false_alarms, deadlocks),
            mean_time_to_detect: mean(events.cycles_to_detect, events.detected),
        }
    }
}

impl Extras {
    /// Those that a run has.
    pub fn new(statistics: &Statistics, network: &Network, link_counters: Vec<LinkCount>) -> Self {
        let (family, events) =
            (network.plane().family, |has: bool| statistics.events.filter(|_| has));
        let any = |count: u64| (count > 0).then_some(count);
        Extras {
            packets_aborted: any(statistics.packets_aborted),
            requests_answered: any(statistics.requests_answered),
            mean_round_trip: statistics.mean_round_trip(),
            cuts: events(family.max_flits().is_some()).map(|counts| counts.cuts),
            copies: events(family.multicasts()).map(|counts| counts.copies),
            drops: events(family.drops()).map(|counts| counts.drops),
            deflections: events(family.deflects()).map(|counts| counts.deflections),
            recovery: events(family.recovery().is_some()).map(Detection::new),
            link_counters,
        }
    }
}

impl Display for Extras {
    fn fmt(&self, f: &mut Formatter) -> Result {
        if let Some(packets) = &self.packets_aborted {
            row(f, "aborted", packets)?;
        }
        if let Some(requests) = self.requests_answered {
            let mean = self.mean_round_trip.map(|mean| format!(", in {mean:.2} cycles on average"));
            row(f, "requests", format!("{requests} answered{}", mean.unwrap_or_default()))?;
        }
        let counts = [self.cuts, self.copies, self.drops, self.deflections];
        for (name, count) in ["cuts", "copies", "drops", "deflections"].into_iter().zip(counts) {
            if let Some(count) = &count {
                row(f, name, count)?;
            }
        }
        if let Some(Detection { deadlocks, suspects, reports, false_alarms, .. }) = self.recovery {
            let time = self.recovery.as_ref().and_then(|detection| detection.mean_time_to_detect);
            let time = time.map(|mean| format!(", detected in {mean:.1} cycles on average"));
            row(f, "deadlocks", format!("{deadlocks}{}", time.unwrap_or_default()))?;
            row(
                f,
                "recovered",
                format!("{reports} of {suspects} suspects, {false_alarms} by false alarm"),
            )?;
        }
        let most_stalled = self.link_counters.iter().max_by_key(|link| (link.stalls, link.flits));
        if let Some(LinkCount { from, port, flits, stalls, .. }) = &most_stalled {
            row(
                f,
                "most stalled link",
                format!("router {from}, {port}: {flits} flits, {stalls} stalled cycles"),
            )?;
        }
        Ok(())
    }
}
