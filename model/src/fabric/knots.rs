//! True deadlocks, from the wait-for graph. The hardware knows nothing of them: they are what its
//! detectors are measured against.
//!
//! A lane is *frozen* when only recovery can make its front move: all that it waits for are frozen too.
//! A deadlock is a knot of lanes that freeze in one cycle, and wait only for each other.

use std::ops::Range;

use super::{Lane, LaneId, claims::Claims, layout::Layout};
use crate::Events;

/// A lane that cannot move until one of some others does.
struct Waiter {
    lane: LaneId,
    /// Its part of [`Knots::awaited`].
    awaited: Range<usize>,
}

pub(super) struct Knots {
    is_frozen: Vec<bool>,
    frozen: Vec<Waiter>,
    awaited: Vec<LaneId>,
    is_marked: Vec<bool>,
    /// The deadlocks of which no packet is reported yet, each with its first cycle.
    open: Vec<(Vec<LaneId>, u64)>,
}

/// Keeps the most waiters that wait only for each other, and leaves just those marked.
fn keep_closed(waiters: &mut Vec<Waiter>, awaited: &[LaneId], is_marked: &mut [bool]) {
    waiters.iter().for_each(|own| is_marked[own.lane as usize] = true);
    loop {
        let before = waiters.len();
        waiters.retain(|own| {
            let stays = awaited[own.awaited.clone()].iter().all(|&lane| is_marked[lane as usize]);
            is_marked[own.lane as usize] = stays;
            stays
        });
        if waiters.len() == before {
            return;
        }
    }
}

impl Knots {
    pub fn new(layout: &Layout) -> Self {
        let none = vec![false; layout.lanes()];
        Knots {
            is_frozen: none.clone(),
            frozen: Vec::new(),
            awaited: Vec::new(),
            is_marked: none,
            open: Vec::new(),
        }
    }

    /// Finds the frozen lanes as a cycle begins, and says whether there is a new deadlock.
    pub fn update(
        &mut self,
        fabric: (&Layout, &[Lane], &[LaneId]),
        claims: &Claims,
        now: u64,
    ) -> bool {
        let (layout, lanes, holders) = fabric;
        let mut waiters = Vec::new();
        self.awaited.clear();
        let mut add = |lane: LaneId, others: &mut dyn Iterator<Item = LaneId>| {
            let start = self.awaited.len();
            self.awaited.extend(others);
            waiters.push(Waiter { lane, awaited: start..self.awaited.len() });
        };
        let can_freeze = |lane: LaneId| layout.vc(lane).0 > 0 && lanes[lane as usize].flits != 0;
        for seeker in claims.seekers.iter().filter(|own| can_freeze(own.lane)) {
            let pools = seeker.choices.iter().map(|own| &claims.pools[own.pool]);
            add(
                seeker.lane,
                &mut pools.filter(|own| !own.is_reserve).flat_map(|own| own.vcs.clone()),
            );
        }
        for &lane in holders.iter().filter(|&&lane| can_freeze(lane)) {
            let next = lanes[lane as usize].next;
            if u32::from(lanes[next as usize].flits) == layout.network.buffer_depth() {
                add(lane, &mut [next].into_iter());
            }
        }
        keep_closed(&mut waiters, &self.awaited, &mut self.is_marked);
        waiters.iter().for_each(|own| self.is_marked[own.lane as usize] = false);

        let new = waiters.iter().filter(|own| !self.is_frozen[own.lane as usize]);
        let mut knot =
            Vec::from_iter(new.map(|own| Waiter { awaited: own.awaited.clone(), ..*own }));
        keep_closed(&mut knot, &self.awaited, &mut self.is_marked);
        knot.iter().for_each(|own| self.is_marked[own.lane as usize] = false);

        self.frozen.iter().for_each(|own| self.is_frozen[own.lane as usize] = false);
        waiters.iter().for_each(|own| self.is_frozen[own.lane as usize] = true);
        self.frozen = waiters;
        self.open
            .extend((!knot.is_empty()).then(|| (knot.iter().map(|own| own.lane).collect(), now)));
        !knot.is_empty()
    }

    /// Judges the report of the head at a lane's front.
    pub fn report(&mut self, lane: LaneId, now: u64, events: &mut Events) {
        events.reports += 1;
        events.false_alarms += u64::from(!self.is_frozen[lane as usize]);
        for (_, since) in self.open.extract_if(.., |(lanes, _)| lanes.contains(&lane)) {
            events.detected += 1;
            events.cycles_to_detect += now - since;
        }
    }
}
