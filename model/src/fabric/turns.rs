//! Which VC has each end of each channel, when there are several. The lanes carry the flags that
//! sending needs, so only lanes that lack a turn come here.

use std::{hint::select_unpredictable as select, mem::take};

use super::{
    Lane, LaneId, NO_FLIT,
    layout::Layout,
    list::List,
    priority::{End, Priority},
};

#[derive(Clone, Default)]
struct Channel {
    /// At the near end, as a router's output. The mask has a bit for each VC.
    output_turn: u8,
    candidates: u16,
    /// At the far end, as a router's input.
    input_turn: u8,
    is_restless: bool,
}

pub(super) struct Turns {
    channels: Vec<Channel>,
    /// The inputs at which a lane without the turn has a flit.
    restless: List<u32>,
    /// The output VCs that will be ready without the turn, and their outputs.
    passed_over: List<LaneId>,
    contested: List<u32>,
    pub priority: Option<Priority>,
}

/// The first set bit after bit `turn`, going round.
#[inline]
fn next_after(turn: u8, candidates: u16) -> u8 {
    let first = u32::from(turn) + 1;
    ((candidates.rotate_right(first).trailing_zeros() + first) % u16::BITS) as u8
}

/// Notes the ready lanes that do not send. One whose VC has the output's turn keeps that, and
/// comes first at its input.
#[inline]
pub(super) fn favour_waiting(waiting: &[LaneId], lanes: &mut [Lane], now: u32) {
    for &id in waiting {
        let vc = &mut lanes[lanes[id as usize].next as usize];
        let stamp = select(vc.has_output_turn, now, 0);
        vc.output_held_in = stamp;
        lanes[id as usize].input_favoured_in = stamp;
    }
}

impl Turns {
    pub fn new(layout: &Layout) -> Self {
        let channels = layout.lanes() >> layout.vc_bits;
        Turns {
            channels: vec![Channel::default(); channels],
            restless: List::new(channels),
            passed_over: List::new(layout.lanes()),
            contested: List::new(channels),
            priority: layout.network.has_priority().then(|| Priority::new(layout)),
        }
    }

    /// Passes on the outputs' turns, given the lanes that will be ready in the next cycle.
    #[inline]
    pub fn pass_outputs(
        &mut self,
        ready: &[LaneId],
        lanes: &mut [Lane],
        layout: &Layout,
        now: u32,
    ) {
        for &id in ready {
            let vc = lanes[id as usize].next;
            self.passed_over.push_if(vc, !lanes[vc as usize].has_output_turn & layout.is_link(vc));
        }
        for &vc in self.passed_over.drain() {
            let number = vc >> layout.vc_bits;
            let output = &mut self.channels[number as usize];
            let holder =
                &lanes[(number << layout.vc_bits) as usize + usize::from(output.output_turn)];
            let is_up = (holder.output_held_in != now) | self.priority.is_some();
            self.contested.push_if(number, is_up & (output.candidates == 0));
            output.candidates |= u16::from(is_up) << layout.vc(vc).0;
        }
        for &number in self.contested.drain() {
            let vcs = &mut lanes[(number << layout.vc_bits) as usize..];
            let output = &mut self.channels[number as usize];
            let (turn, mut candidates) = (output.output_turn, take(&mut output.candidates));
            let holder = &mut vcs[usize::from(turn)];
            if let Some(priority) = &self.priority {
                let is_held = holder.output_held_in == now;
                candidates =
                    priority.candidates((number, End::Output), turn, is_held, [candidates; 2]);
            }
            holder.has_output_turn = false;
            output.output_turn = next_after(turn, candidates);
            vcs[usize::from(output.output_turn)].has_output_turn = true;
        }
    }

    /// Passes on the inputs' turns, given the lanes without one that a flit has just filled.
    #[inline]
    pub fn pass_inputs(
        &mut self,
        stirred: &[LaneId],
        lanes: &mut [Lane],
        layout: &Layout,
        now: u32,
    ) {
        for &id in stirred {
            let number = id >> layout.vc_bits;
            let input = &mut self.channels[number as usize];
            self.restless.push_if(number, !input.is_restless);
            input.is_restless = true;
        }
        let vcs = usize::from(layout.network.vcs());
        self.restless.retain(|number| {
            let lanes = &mut lanes[(number << layout.vc_bits) as usize..][..vcs];
            let (present, favoured) =
                lanes.iter().rfold((0u16, 0u16), |(present, favoured), lane| {
                    let is_favoured = lane.input_favoured_in == now;
                    (
                        present << 1 | u16::from(lane.front != NO_FLIT),
                        favoured << 1 | u16::from(is_favoured),
                    )
                });
            let input = &mut self.channels[number as usize];
            let own = 1 << input.input_turn;
            let (is_held, others) = (favoured & own != 0, [favoured & !own, present & !own]);
            let candidates = match &self.priority {
                None => select(is_held, own, select(favoured != 0, favoured, others[1])),
                Some(priority) => {
                    priority.candidates((number, End::Input), input.input_turn, is_held, others)
                }
            };
            lanes[usize::from(input.input_turn)].has_input_turn = false;
            input.input_turn = next_after(input.input_turn, candidates);
            lanes[usize::from(input.input_turn)].has_input_turn = true;
            input.is_restless = present & !(1 << input.input_turn) != 0;
            input.is_restless
        });
    }
}
