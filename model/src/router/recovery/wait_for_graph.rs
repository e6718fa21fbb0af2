//! True deadlocks, from the wait-for graph. The hardware knows nothing of them: they are what its
//! detectors are measured against.
//!
//! An input VC is *frozen* when only recovery can make its oldest flit move: all that it waits for are
//! frozen too. A deadlock is a set of VCs that freeze in one cycle, and wait only for each other.

use std::ops::Range;

use crate::{
    Events,
    router::{
        numbering::{ByVc, Numbering, VcId},
        vc_allocation::PerPacketAllocator,
        vcs::Vcs,
    },
};

/// An input VC that cannot move until one of some others does.
#[derive(Clone)]
struct Waiter {
    input: VcId,
    /// Its part of [`WaitForGraph::awaited`].
    awaited: Range<usize>,
}

pub struct WaitForGraph {
    is_frozen: ByVc<bool>,
    frozen: Vec<Waiter>,
    awaited: Vec<VcId>,
    /// False between calls.
    is_marked: ByVc<bool>,
    /// The deadlocks of which no packet is reported yet, each with its first cycle.
    unreported: Vec<(Vec<VcId>, u64)>,
}

impl WaitForGraph {
    pub fn new(numbering: &Numbering) -> Self {
        let none = numbering.table(|_| false);
        WaitForGraph {
            is_frozen: none.clone(),
            frozen: Vec::new(),
            awaited: Vec::new(),
            is_marked: none,
            unreported: Vec::new(),
        }
    }

    /// Finds the frozen VCs as a cycle begins, and says whether there is a new deadlock.
    pub fn update(&mut self, vcs: &Vcs, allocator: &PerPacketAllocator, now: u64) -> bool {
        let mut frozen = self.waiters(vcs, allocator);
        self.keep_closed(&mut frozen);
        let mut deadlock =
            Vec::from_iter(frozen.iter().filter(|waiter| !self.is_frozen[waiter.input]).cloned());
        self.keep_closed(&mut deadlock);

        mark(&mut self.is_frozen, &self.frozen, false);
        mark(&mut self.is_frozen, &frozen, true);
        self.frozen = frozen;
        if !deadlock.is_empty() {
            self.unreported.push((deadlock.iter().map(|waiter| waiter.input).collect(), now));
        }
        !deadlock.is_empty()
    }

    /// The heads without an output VC, and the flits whose next buffer is full. The recovery lane never freezes.
    fn waiters(&mut self, vcs: &Vcs, allocator: &PerPacketAllocator) -> Vec<Waiter> {
        let (numbering, mut waiters) = (&vcs.numbering, Vec::new());
        self.awaited.clear();
        let mut add = |input: VcId, others: &mut dyn Iterator<Item = VcId>| {
            let start = self.awaited.len();
            self.awaited.extend(others);
            waiters.push(Waiter { input, awaited: start..self.awaited.len() });
        };
        let can_freeze = |input: VcId| numbering.vc(input).0 > 0 && vcs.inputs[input].flits != 0;
        for request in allocator.requests.iter().filter(|request| can_freeze(request.input)) {
            let ordinary = allocator.asked_by(request).filter(|candidates| !candidates.is_escape);
            add(request.input, &mut ordinary.flat_map(|candidates| candidates.all()));
        }
        for &input in vcs.active.iter().filter(|&&input| can_freeze(input)) {
            let next = vcs.inputs[input].output;
            let depth =
                numbering.channel(next).map(|channel| numbering.plane.link(channel).depth());
            if depth == Some(vcs.inputs[next].flits.into()) {
                add(input, &mut [next].into_iter());
            }
        }
        waiters
    }

    /// Keeps the most waiters that wait only for each other.
    fn keep_closed(&mut self, waiters: &mut Vec<Waiter>) {
        mark(&mut self.is_marked, waiters, true);
        let mut before = usize::MAX;
        while waiters.len() < before {
            before = waiters.len();
            waiters.retain(|waiter| {
                let stays =
                    self.awaited[waiter.awaited.clone()].iter().all(|&other| self.is_marked[other]);
                self.is_marked[waiter.input] = stays;
                stays
            });
        }
        mark(&mut self.is_marked, waiters, false);
    }

    /// Judges the report of an input VC's head.
    pub fn report(&mut self, input: VcId, now: u64, events: &mut Events) {
        events.reports += 1;
        events.false_alarms += u64::from(!self.is_frozen[input]);
        for (_, since) in self.unreported.extract_if(.., |(inputs, _)| inputs.contains(&input)) {
            events.detected += 1;
            events.cycles_to_detect += now - since;
        }
    }
}

fn mark(table: &mut ByVc<bool>, waiters: &[Waiter], value: bool) {
    for waiter in waiters {
        table[waiter.input] = value;
    }
}
