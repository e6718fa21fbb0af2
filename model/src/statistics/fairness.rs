//! How evenly the senders were served. Each is measured by the part of its own offer that it got in.

use flitwise_network::EndpointId;
use serde::Serialize;

use crate::traffic::Backlog;

/// The sender that got the least.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct WorstSender {
    /// The endpoint; of several, the first.
    pub endpoint: EndpointId,
    /// What it got, over the mean of all senders.
    pub share: f64,
}

/// A part for each endpoint that offered anything.
#[derive(Default)]
pub(crate) struct Parts(pub Vec<(EndpointId, f64)>);

impl Parts {
    /// The part of an endpoint's new packets by which its queues did not grow between two times.
    /// So a slow sender whose few packets all arrive has fared as well as any.
    pub fn of_queues(before: &[Backlog], after: &[Backlog], endpoints: usize) -> Self {
        let part = |endpoint: EndpointId| {
            let growth = |count: fn(&Backlog) -> u64| {
                let total = |all: &[Backlog]| {
                    all.iter().skip(endpoint.index()).step_by(endpoints).map(count).sum::<u64>()
                };
                total(after).saturating_sub(total(before)) as f64
            };
            let (created, queued) =
                (growth(|backlog| backlog.created), growth(|backlog| backlog.queued));
            // Its newest packet may just be waiting for its turn.
            let unserved = if queued > 1.0 { queued.min(created) } else { 0.0 };
            (created > 0.0).then(|| (endpoint, 1.0 - unserved / created))
        };
        Parts(EndpointId::all(endpoints).filter_map(part).collect())
    }

    /// Jain's index.
    pub fn fairness(&self) -> Option<f64> {
        let squares: f64 = self.0.iter().map(|(_, part)| part * part).sum();
        let index = self.sum().powi(2) / (self.0.len() as f64 * squares);
        (squares > 0.0).then(|| index.min(1.0))
    }

    pub fn worst(&self) -> Option<WorstSender> {
        let &(endpoint, least) = self.0.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let mean = self.sum() / self.0.len() as f64;
        (mean > 0.0).then(|| WorstSender { endpoint, share: (least / mean).min(1.0) })
    }

    fn sum(&self) -> f64 {
        self.0.iter().map(|(_, part)| part).sum()
    }
}
