//! Which VC has each end of each channel, when there are several. The lanes carry the flags that
//! sending needs, so only ports at which a VC without the turn is in use come here.

use std::{hint::select_unpredictable as select, iter::successors};

use super::{
    Fabric, Lane, LaneId,
    layout::Layout,
    priority::{End, Priority},
};
use crate::list::List;

#[derive(Clone, Copy, Default)]
struct Port {
    turn: u8,
    /// A bit for each other VC that is in use: claimed at an output, with a flit at an input.
    others: u16,
}

/// One end of every channel.
struct Ports {
    each: Vec<Port>,
    /// Those with other VCs in use.
    contested: List<u32>,
}

pub(super) struct Turns {
    outputs: Ports,
    inputs: Ports,
    priority: Option<Priority>,
}

/// The first set bit after bit `turn`, going round.
#[inline]
pub(super) fn next_after(turn: u8, candidates: u16) -> u8 {
    let first = u32::from(turn) + 1;
    ((candidates.rotate_right(first).trailing_zeros() + first) % u16::BITS) as u8
}

/// The places of the set bits.
#[inline]
pub(super) fn bits(mask: u16) -> impl Iterator<Item = u32> {
    let rests = successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(u16::trailing_zeros)
}

/// The VCs of a link, as a number of bits. `PAIR` says that they are two, as they most often are, so
/// that the compiler can leave out the loops and the searches.
#[derive(Clone, Copy)]
struct Vcs<const PAIR: bool>(u32);

impl<const PAIR: bool> Vcs<PAIR> {
    #[inline]
    fn bits(self) -> u32 {
        if PAIR { 1 } else { self.0 }
    }

    /// Visits those beside the turn's that are in use.
    #[inline]
    fn others(self, port: Port, mut visit: impl FnMut(usize)) {
        if PAIR {
            visit(usize::from(port.turn ^ 1))
        } else {
            bits(port.others).for_each(|vc| visit(vc as usize))
        }
    }

    /// The turn after this cycle's, given those beside it that may have it.
    #[inline]
    fn next(self, port: Port, candidates: u16) -> u8 {
        match PAIR {
            true => port.turn ^ candidates as u8,
            false => select(candidates == 0, port.turn, next_after(port.turn, candidates)),
        }
    }

    /// One VC as a set, if it `is_in`. With a pair, a set is only ever of the other one.
    #[inline]
    fn set(self, vc: usize, is_in: bool) -> u16 {
        u16::from(is_in) << if PAIR { 0 } else { vc }
    }

    /// The others in use once the turn has gone from `before` to `after`.
    #[inline]
    fn left(self, others: u16, [before, after]: [u8; 2], is_in_use: bool) -> u16 {
        match PAIR {
            true => others ^ (others ^ u16::from(is_in_use)) & u16::from(before ^ after),
            false => (others | self.set(before.into(), is_in_use)) & !(1 << after),
        }
    }
}

impl Ports {
    fn new(channels: usize) -> Self {
        Ports { each: vec![Port::default(); channels], contested: List::new(channels) }
    }

    /// Notes VCs without the turn that have come into use.
    #[inline]
    fn add<const PAIR: bool>(&mut self, new: &[LaneId], vcs: Vcs<PAIR>) {
        let (each, mut contested) = (&mut self.each[..], self.contested.append());
        for &id in new {
            let number = id >> vcs.bits();
            let port = &mut each[number as usize];
            contested.push_if(number, port.others == 0);
            port.others |= vcs.set(id as usize % (1 << vcs.bits()), true);
        }
    }

    /// The candidates are the VCs whose owners will be ready in the next cycle.
    #[inline(always)]
    fn pass_outputs<const PAIR: bool>(
        &mut self,
        lanes: &mut [Lane],
        vcs: Vcs<PAIR>,
        priority: Option<&Priority>,
    ) {
        let each = &mut self.each[..];
        self.contested.retain(|number| {
            let (first, port) = ((number << vcs.bits()) as usize, &mut each[number as usize]);
            let (mut claimed, mut ready) = (0, 0);
            vcs.others(*port, |place| {
                let vc = &lanes[first + place];
                let has_flit = lanes[vc.owner as usize].flits != 0;
                claimed |= vcs.set(place, vc.is_claimed);
                ready |= vcs.set(place, vc.is_claimed & has_flit & (vc.credits > 0));
            });
            let Lane { owner, is_claimed, .. } = lanes[first + usize::from(port.turn)];
            let is_held = is_claimed & lanes[owner as usize].is_favoured;
            let candidates = match priority {
                None => select(is_held, 0, ready),
                Some(own) => own.candidates((number, End::Output), port.turn, is_held, [ready; 2]),
            };
            let turn = vcs.next(*port, candidates);
            lanes[first + usize::from(port.turn)].has_output_turn = false;
            lanes[first + usize::from(turn)].has_output_turn = true;
            *port = Port { turn, others: vcs.left(claimed, [port.turn, turn], is_claimed) };
            port.others != 0
        });
    }

    #[inline(always)]
    fn pass_inputs<const PAIR: bool>(
        &mut self,
        lanes: &mut [Lane],
        vcs: Vcs<PAIR>,
        priority: Option<&Priority>,
    ) {
        let each = &mut self.each[..];
        self.contested.retain(|number| {
            let (first, port) = ((number << vcs.bits()) as usize, &mut each[number as usize]);
            let mut favoured = 0;
            vcs.others(*port, |place| favoured |= vcs.set(place, lanes[first + place].is_favoured));
            let holder = &mut lanes[first + usize::from(port.turn)];
            let Lane { is_favoured: is_held, flits, .. } = *holder;
            let candidates = match priority {
                None => select(is_held, 0, select(favoured != 0 && !PAIR, favoured, port.others)),
                Some(own) => own.candidates(
                    (number, End::Input),
                    port.turn,
                    is_held,
                    [favoured, port.others],
                ),
            };
            let turn = vcs.next(*port, candidates);
            holder.has_input_turn = false;
            lanes[first + usize::from(turn)].has_input_turn = true;
            *port = Port { turn, others: vcs.left(port.others, [port.turn, turn], flits != 0) };
            port.others != 0
        });
    }
}

impl Turns {
    pub fn new(layout: &Layout) -> Self {
        let channels = layout.lanes() >> layout.vc_bits;
        Turns {
            outputs: Ports::new(channels),
            inputs: Ports::new(channels),
            priority: layout.network.has_priority().then(|| Priority::new(layout)),
        }
    }

    #[inline(never)]
    fn pass<const PAIR: bool>(&mut self, lanes: &mut [Lane], new: [&[LaneId]; 2], vcs: Vcs<PAIR>) {
        let priority = self.priority.as_ref().filter(|_| !PAIR);
        self.outputs.add(new[0], vcs);
        self.outputs.pass_outputs(lanes, vcs, priority);
        self.inputs.add(new[1], vcs);
        self.inputs.pass_inputs(lanes, vcs, priority);
    }
}

impl Fabric<'_> {
    /// Decides the next cycle's turns, once its flits, credits and grants are known.
    #[inline]
    pub(super) fn pass_turns(&mut self) {
        let Some(turns) = &mut self.turns else { return };
        let (new, bits) = ([self.passed_over.drain(), &self.stirred], self.layout.vc_bits);
        match &mut turns.priority {
            None if bits == 1 => return turns.pass(&mut self.lanes, new, Vcs::<true>(bits)),
            None => {}
            Some(priority) => priority.note_moves(&self.moving, &self.layout),
        }
        turns.pass(&mut self.lanes, new, Vcs::<false>(bits));
    }
}
