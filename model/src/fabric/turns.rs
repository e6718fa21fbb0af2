//! Which VC has each end of each channel, when there are several.

use super::{LaneId, layout::Layout};

/// The turn of an endpoint's output while it has no credit, which is no VC's.
const SHUT: u8 = u8::MAX;

#[derive(Clone, Default)]
struct Channel {
    /// At the near end, as a router's output.
    output_turn: u8,
    output_held_in: u64,
    candidates: u16,
    /// At the far end, as a router's input. The masks have a bit for each lane.
    input_turn: u8,
    input_held_in: u64,
    present: u16,
    offered: u16,
    is_restless: bool,
}

pub(super) struct Turns {
    channels: Vec<Channel>,
    vc_bits: u32,
    /// Counts from 1, so that nothing starts out held.
    now: u64,
    /// The inputs at which a lane without the turn has a flit.
    restless: Vec<u32>,
    contested: Vec<u32>,
}

/// The first set bit after bit `turn`, going round.
#[inline]
fn next_after(turn: u8, candidates: u16) -> u8 {
    let first = u32::from(turn) + 1;
    ((candidates.rotate_right(first).trailing_zeros() + first) % u16::BITS) as u8
}

impl Turns {
    pub fn new(layout: &Layout) -> Self {
        Turns {
            channels: vec![Channel::default(); layout.lanes() >> layout.vc_bits],
            vc_bits: layout.vc_bits,
            now: 1,
            restless: Vec::new(),
            contested: Vec::new(),
        }
    }

    #[inline]
    fn split(&self, lane: LaneId) -> (usize, u8) {
        ((lane >> self.vc_bits) as usize, (lane & ((1 << self.vc_bits) - 1)) as u8)
    }

    pub fn set_open(&mut self, egress: LaneId, is_open: bool) {
        let (output, _) = self.split(egress);
        self.channels[output].output_turn = if is_open { 0 } else { SHUT };
    }

    /// Whether a ready lane has both turns. If it has only its output's, it keeps that.
    #[inline]
    pub fn lets_send(&mut self, lane: LaneId, next: LaneId) -> bool {
        let ((input, lane), (output, vc)) = (self.split(lane), self.split(next));
        let has_output = self.channels[output].output_turn == vc;
        let has_input = self.channels[input].input_turn == lane;
        if has_output && !has_input {
            self.channels[output].output_held_in = self.now;
            self.channels[input].offered |= 1 << lane;
        }
        has_output && has_input
    }

    #[inline]
    pub fn note_sent(&mut self, lane: LaneId, next: LaneId, is_last: bool, is_empty: bool) {
        let ((input, lane), (output, _)) = (self.split(lane), self.split(next));
        let held_in = if is_last { 0 } else { self.now };
        self.channels[output].output_held_in = held_in;
        let input = &mut self.channels[input];
        input.input_held_in = held_in;
        input.present &= !(u16::from(is_empty) << lane);
    }

    /// Notes a flit that arrives at an empty lane.
    #[inline]
    pub fn note_filled(&mut self, lane: LaneId) {
        let (number, lane) = self.split(lane);
        let input = &mut self.channels[number];
        input.present |= 1 << lane;
        if input.input_turn != lane && !input.is_restless {
            input.is_restless = true;
            self.restless.push(number as u32);
        }
    }

    /// Ends the cycle, given the output VCs whose owners will be ready in the next.
    #[inline]
    pub fn pass_on(&mut self, wanted: impl Iterator<Item = LaneId>) {
        for next in wanted {
            let (number, vc) = self.split(next);
            let output = &mut self.channels[number];
            if output.output_turn != vc
                && output.output_turn != SHUT
                && output.output_held_in != self.now
            {
                if output.candidates == 0 {
                    self.contested.push(number as u32);
                }
                output.candidates |= 1 << vc;
            }
        }
        for number in self.contested.drain(..) {
            let output = &mut self.channels[number as usize];
            output.output_turn =
                next_after(output.output_turn, std::mem::take(&mut output.candidates));
        }
        self.restless.retain(|&number| {
            let input = &mut self.channels[number as usize];
            let offered = std::mem::take(&mut input.offered);
            if input.input_held_in != self.now {
                let others = input.present & !(1 << input.input_turn);
                input.input_turn =
                    next_after(input.input_turn, if offered != 0 { offered } else { others });
            }
            input.is_restless = input.present & !(1 << input.input_turn) != 0;
            input.is_restless
        });
        self.now += 1;
    }
}
