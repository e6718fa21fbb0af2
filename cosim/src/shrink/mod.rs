//! Cuts a failing run down to the fewest packets and cycles that still fail in the same way.

mod edits;
mod recorder;
mod tweaks;

use std::time::{Duration, Instant};

use flitwise_model::{Ending, Engine, Watch, drive, traffic::Traffic};
use flitwise_network::Network;

use self::{edits::EDITS, recorder::Recorder, tweaks::Tweaks};
use crate::{Check, CheckedRtl, Compiled, Error, Fault, Setup, Stimulus, verilated::small_seed};

/// The most words of payload that are recorded. Of a longer run, only the end is.
const MOST_WORDS: u64 = 1 << 20;

/// How long the search goes on once no single edit helps.
const TWEAKS_A_PACKET: usize = 100;

/// What a run must show again, and when it does.
struct Failure {
    symptom: String,
    cycle: u64,
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Failure { symptom: fault.symptom(), cycle: fault.cycle() }
    }
}

fn fail(
    engine: &mut impl Engine<Fault = Fault>,
    network: &Network,
    traffic: &Traffic,
) -> Option<Failure> {
    let run = drive(engine, network, traffic, Watch::default());
    match run.ending {
        Ending::Drained => None,
        Ending::Stuck(_) => Some(Failure { symptom: "deadlock".into(), cycle: run.cycles }),
        Ending::Bus(violation) => Some(Fault::from(violation).into()),
        Ending::Fault(fault) => Some(fault.into()),
    }
}

/// The smallest stimulus found in `time` that fails as `traffic` does, whose payloads are those
/// of `given` if there is one. None if the traffic passes, or if its failure needs more of its
/// past than is recorded, or traffic on a bus, which is not recorded.
pub fn shrink(
    code: &Compiled,
    network: &Network,
    check: Check,
    (traffic, given): (&Traffic, Option<&Stimulus>),
    time: Duration,
) -> Result<Option<Stimulus>, Error> {
    let setup = Setup { check, seed: traffic.seed, ..Setup::default() };
    let open = |stimulus: Option<&Stimulus>| {
        let mut rtl = CheckedRtl::open(code, network, setup)?;
        if let Some(stimulus) = stimulus {
            rtl.carry(stimulus);
        }
        Ok::<_, Error>(rtl)
    };
    let Some(Failure { symptom, cycle }) = fail(&mut open(given)?, network, traffic) else {
        return Ok(None);
    };
    let words = network.streams() as u64 * u64::from(network.payload_width().div_ceil(32));
    let mut recorder =
        Recorder::new(open(given)?, network, cycle.saturating_sub(MOST_WORDS / words + 64));
    fail(&mut recorder, network, traffic);
    let recorded = Stimulus {
        seed: small_seed(traffic.seed),
        rates: traffic.rates.clone(),
        ..recorder.into_stimulus()
    };

    let fails_in = |stimulus: &Stimulus| {
        let failure = fail(&mut open(Some(stimulus)).ok()?, network, &stimulus.traffic())?;
        (failure.symptom == symptom).then_some(failure.cycle)
    };
    // Most failures need only their last few cycles, and trying those costs little.
    let ends = std::iter::successors(Some(16), |&kept| (kept < cycle).then_some(kept * 2));
    let mut starts = ends.map(|kept| last_cycles(&recorded, cycle.saturating_sub(kept)));
    let Some((cycle, best)) = starts.find_map(|start| Some((fails_in(&start)?, start))) else {
        return Ok(None);
    };
    let mut search = Search { best, cycle, fails_in: &fails_in, deadline: Instant::now() + time };
    let mut tweaks = Tweaks::new(network);
    loop {
        while EDITS.iter().filter(|edit| search.apply(edit)).count() > 0 {}
        if !search.wander(&mut tweaks) {
            break;
        }
    }
    Ok(Some(search.best))
}

fn last_cycles(recorded: &Stimulus, from: u64) -> Stimulus {
    let mut rest = recorded.clone();
    rest.packets.retain(|sent| sent.cycle >= from);
    edits::skip(&mut rest, 0..from);
    rest
}

struct Search<'a> {
    best: Stimulus,
    /// When the best one fails.
    cycle: u64,
    fails_in: &'a dyn Fn(&Stimulus) -> Option<u64>,
    deadline: Instant,
}

/// What is to be made smaller, the most important first.
fn size(stimulus: &Stimulus, cycle: u64) -> impl Ord + use<> {
    let rest = EDITS.map(|edit| (edit.count)(stimulus));
    let stalls = stimulus.source_stalls.iter().chain(&stimulus.sink_stalls);
    let stalled: u64 = stalls.map(|stall| stall.cycles.end - stall.cycles.start).sum();
    (stimulus.packets.len(), cycle, rest, stalled)
}

impl Search<'_> {
    /// Tries to remove stretches of ever shorter length, and says whether any could go.
    fn apply(&mut self, edit: &edits::Edit) -> bool {
        let (mut length, mut has_gained) = ((edit.count)(&self.best), false);
        while length > 0 {
            let mut end = (edit.count)(&self.best);
            while end > 0 && Instant::now() < self.deadline {
                let start = end.saturating_sub(length);
                let mut smaller = self.best.clone();
                (edit.remove)(&mut smaller, start..end);
                has_gained |= self.try_instead(smaller);
                end = start.min((edit.count)(&self.best));
            }
            length = if length == 1 { 0 } else { length.div_ceil(2) };
        }
        has_gained
    }

    /// Walks among the stimuli that fail with as many packets, and says whether it met one that can
    /// do without a packet.
    fn wander(&mut self, tweaks: &mut Tweaks) -> bool {
        let (mut here, packets) = (self.best.clone(), self.best.packets.len());
        for _ in 0..TWEAKS_A_PACKET * packets.saturating_sub(1) {
            let mut next = here.clone();
            tweaks.apply(&mut next, self.cycle);
            if Instant::now() >= self.deadline {
                break;
            } else if (self.fails_in)(&next).is_some_and(|cycle| cycle <= 4 * self.cycle + 16) {
                here = next;
                let without = |place| {
                    let mut fewer = here.clone();
                    fewer.packets.remove(place);
                    fewer
                };
                if (0..packets).any(|place| self.try_instead(without(place))) {
                    return true;
                }
            }
        }
        false
    }

    fn try_instead(&mut self, other: Stimulus) -> bool {
        let cycle = (other != self.best).then(|| (self.fails_in)(&other)).flatten();
        let smaller = cycle.filter(|&cycle| size(&other, cycle) < size(&self.best, self.cycle));
        smaller.map(|cycle| (self.best, self.cycle) = (other, cycle)).is_some()
    }
}
