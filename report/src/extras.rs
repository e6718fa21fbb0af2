//! Round trips, aborted packets and counters.

use std::fmt::{Display, Formatter, Result};

use flitwise_model::{LinkCount, Statistics};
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
    /// What each link's counters show at the end.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub link_counters: Vec<LinkCount>,
}

impl Extras {
    /// Those that a run has.
    pub fn new(statistics: &Statistics, link_counters: Vec<LinkCount>) -> Self {
        let any = |count: u64| (count > 0).then_some(count);
        Extras {
            packets_aborted: any(statistics.packets_aborted),
            requests_answered: any(statistics.requests_answered),
            mean_round_trip: statistics.mean_round_trip(),
            link_counters,
        }
    }
}

impl Display for Extras {
    fn fmt(&self, f: &mut Formatter) -> Result {
        self.packets_aborted.iter().try_for_each(|packets| row(f, "aborted", packets))?;
        if let Some(requests) = self.requests_answered {
            let mean = self.mean_round_trip.map(|mean| format!(", in {mean:.2} cycles on average"));
            row(f, "requests", format!("{requests} answered{}", mean.unwrap_or_default()))?;
        }
        let most_stalled = self.link_counters.iter().max_by_key(|link| (link.stalls, link.flits));
        most_stalled.iter().try_for_each(|LinkCount { from, port, flits, stalls, .. }| {
            row(
                f,
                "most stalled link",
                format!("router {from}, {port}: {flits} flits, {stalls} stalled cycles"),
            )
        })
    }
}
