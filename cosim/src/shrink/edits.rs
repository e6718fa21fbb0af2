//! The ways to make a stimulus smaller. Each takes a stretch of something away.

use std::ops::Range;

use crate::Stimulus;

/// How much of something a stimulus has, and the same stimulus without a stretch of that.
pub struct Edit {
    pub count: fn(&Stimulus) -> usize,
    pub remove: fn(&mut Stimulus, Range<usize>),
}

/// The ones that gain most come first.
pub const EDITS: [Edit; 10] = [
    Edit { count: |all| all.packets.len(), remove: |all, some| drop(all.packets.drain(some)) },
    Edit {
        count: |all| all.sink_stalls.len(),
        remove: |all, some| drop(all.sink_stalls.drain(some)),
    },
    Edit {
        count: |all| all.source_stalls.len(),
        remove: |all, some| drop(all.source_stalls.drain(some)),
    },
    Edit { count: |all| all.resets.len(), remove: |all, some| drop(all.resets.drain(some)) },
    Edit {
        count: |all| all.held_resets.len(),
        remove: |all, some| drop(all.held_resets.drain(some)),
    },
    Edit {
        count: |all| end(all) as usize,
        remove: |all, some| skip(all, some.start as u64..some.end as u64),
    },
    Edit {
        count: |all| all.packets.iter().map(|sent| sent.data.len()).sum(),
        remove: remove_beats,
    },
    Edit { count: |all| all.packets.len(), remove: join_packets },
    Edit {
        count: |all| all.packets.iter().map(|sent| sent.cycle as usize).sum(),
        remove: remove_delays,
    },
    Edit { count: |all| all.sink_stalls.len(), remove: join_stalls },
];

/// The cycle after the last one that a stimulus names.
pub fn end(stimulus: &Stimulus) -> u64 {
    let stalls =
        stimulus.source_stalls.iter().chain(&stimulus.sink_stalls).map(|stall| stall.cycles.end);
    let starts =
        stimulus.packets.iter().map(|sent| sent.cycle).chain(stimulus.resets.iter().copied());
    let held = stimulus.held_resets.iter().map(|held| held.cycles.end);
    stalls.chain(held).chain(starts.map(|cycle| cycle + 1)).fold(stimulus.cycles, u64::max)
}

/// Cuts some cycles out of the run. What they held happens at the cut.
pub fn skip(stimulus: &mut Stimulus, cycles: Range<u64>) {
    let earlier =
        |cycle: &mut u64| *cycle -= (*cycle).clamp(cycles.start, cycles.end) - cycles.start;
    stimulus.resets.retain(|cycle| !cycles.contains(cycle));
    let starts = stimulus.packets.iter_mut().map(|sent| &mut sent.cycle);
    starts.chain(&mut stimulus.resets).chain([&mut stimulus.cycles]).for_each(earlier);
    let remains = |cycles: &mut Range<u64>| {
        earlier(&mut cycles.start);
        earlier(&mut cycles.end);
        !cycles.is_empty()
    };
    stimulus.held_resets.retain_mut(|held| remains(&mut held.cycles));
    for stalls in [&mut stimulus.source_stalls, &mut stimulus.sink_stalls] {
        stalls.retain_mut(|stall| remains(&mut stall.cycles));
    }
}

/// Each item's share of a stretch of all items laid end to end.
fn shares(stretch: Range<usize>) -> impl FnMut(usize) -> Range<usize> {
    let mut start = 0;
    move |length| {
        let within = |at: usize| at.clamp(start, start + length) - start;
        let share = within(stretch.start)..within(stretch.end);
        start += length;
        share
    }
}

fn remove_beats(stimulus: &mut Stimulus, beats: Range<usize>) {
    let mut share = shares(beats);
    stimulus.packets.retain_mut(|sent| {
        sent.data.drain(share(sent.data.len()));
        !sent.data.is_empty()
    });
}

/// Sends some packets earlier, and the others as before.
fn remove_delays(stimulus: &mut Stimulus, cycles: Range<usize>) {
    let mut share = shares(cycles);
    for sent in &mut stimulus.packets {
        sent.cycle -= share(sent.cycle as usize).len() as u64;
    }
}

/// Adds packets to the ones before them from the same senders, which keeps the network as full.
fn join_packets(stimulus: &mut Stimulus, packets: Range<usize>) {
    for place in packets.rev() {
        let source = (stimulus.packets[place].source, stimulus.packets[place].class);
        if let Some(before) =
            stimulus.packets[..place].iter().rposition(|sent| (sent.source, sent.class) == source)
        {
            let data = stimulus.packets.remove(place).data;
            stimulus.packets[before].data.extend(data);
        }
    }
}

/// Makes one stall of several. A receiver that stays stalled fills buffers with fewer packets.
fn join_stalls(stimulus: &mut Stimulus, stalls: Range<usize>) {
    for place in stalls.rev().filter(|&place| place > 0) {
        if stimulus.sink_stalls[place - 1].stream == stimulus.sink_stalls[place].stream {
            let end = stimulus.sink_stalls.remove(place).cycles.end;
            let before = &mut stimulus.sink_stalls[place - 1].cycles;
            before.end = before.end.max(end);
        }
    }
}
