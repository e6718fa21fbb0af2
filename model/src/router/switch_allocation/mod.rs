//! Switch allocation: which VC has each input and each output of the crossbars in the next cycle.
//! It is "Allocating the switch" in `docs/timing.md`, and there is none with one VC.
//!
//! A grant stays where it is unless another VC of its port is in use, so only those ports are visited.

mod grant;
mod priority;

use std::hint::select_unpredictable as select;

use self::{
    grant::Ports,
    priority::{End, Priority},
};
use super::{
    numbering::{Numbering, VcId},
    switch_traversal::Move,
    vcs::{OutputVc, Vcs},
};
use crate::round_robin::VcSet;

pub struct SwitchAllocator {
    outputs: Ports,
    inputs: Ports,
    priority: Option<Priority>,
}

impl SwitchAllocator {
    pub fn new(numbering: &Numbering) -> Self {
        let ports = numbering.len() >> numbering.vc_bits;
        let priority = numbering.plane.has_priority.then(|| Priority::new(numbering.plane, ports));
        SwitchAllocator { outputs: Ports::new(ports), inputs: Ports::new(ports), priority }
    }

    /// Decides the next cycle's grants, once this cycle's flits, credits and VCs are known.
    #[inline]
    pub fn allocate(&mut self, vcs: &mut Vcs, moves: &[Move]) {
        match &mut self.priority {
            None if vcs.numbering.vc_bits == 1 => return self.allocate_all::<true>(vcs),
            None => {}
            Some(priority) => priority.note_moves(moves, &vcs.numbering),
        }
        self.allocate_all::<false>(vcs);
    }

    /// `IS_PAIR` says that a port has two VCs and no priority, as most often, so that the compiler
    /// can leave out the loops and the searches.
    #[inline(never)]
    fn allocate_all<const IS_PAIR: bool>(&mut self, vcs: &mut Vcs) {
        let vc_bits = if IS_PAIR { 1 } else { vcs.numbering.vc_bits };
        let priority = if IS_PAIR { None } else { self.priority.as_ref() };
        self.outputs.add_rivals(vcs.waiting_outputs.drain(), vc_bits);
        allocate_outputs::<IS_PAIR>(&mut self.outputs, vcs, vc_bits, priority);
        self.inputs.add_rivals(&vcs.waiting_inputs, vc_bits);
        allocate_inputs::<IS_PAIR>(&mut self.inputs, vcs, vc_bits, priority);
    }
}

/// An output stays with a VC whose packet is moving. Otherwise it goes to the next VC that will have
/// a flit and a credit.
#[inline(always)]
fn allocate_outputs<const IS_PAIR: bool>(
    ports: &mut Ports,
    vcs: &mut Vcs,
    vc_bits: u32,
    priority: Option<&Priority>,
) {
    ports.update(|port, grant| {
        let first = VcId(port << vc_bits);
        let (mut allocated, mut ready) = (VcSet::EMPTY, VcSet::EMPTY);
        grant.for_each_rival::<IS_PAIR>(|vc| {
            let OutputVc { owner, credits, is_allocated, .. } = vcs.outputs[first.plus(vc)];
            allocated = allocated.with_if(vc, is_allocated);
            ready =
                ready.with_if(vc, is_allocated & (vcs.inputs[owner].flits != 0) & (credits > 0));
        });
        let holder = &mut vcs.outputs[first.plus(grant.holder)];
        let is_kept = holder.is_allocated & vcs.inputs[holder.owner].can_use_switch;
        let contenders = match priority {
            None => select(is_kept, VcSet::EMPTY, ready),
            Some(priority) => {
                priority.contenders((port, End::Output), grant.holder, is_kept, [ready; 2])
            }
        };
        let next = grant
            .passed::<IS_PAIR>(contenders, allocated.with_if(grant.holder, holder.is_allocated));
        holder.has_switch_grant = false;
        vcs.outputs[first.plus(next.holder)].has_switch_grant = true;
        next
    });
}

/// An input stays with a VC whose packet is moving. Otherwise it goes to the next VC that has its
/// output's grant, or failing that to the next with a flit.
#[inline(always)]
fn allocate_inputs<const IS_PAIR: bool>(
    ports: &mut Ports,
    vcs: &mut Vcs,
    vc_bits: u32,
    priority: Option<&Priority>,
) {
    ports.update(|port, grant| {
        let first = VcId(port << vc_bits);
        let mut ready = VcSet::EMPTY;
        grant.for_each_rival::<IS_PAIR>(|vc| {
            ready = ready.with_if(vc, vcs.inputs[first.plus(vc)].can_use_switch)
        });
        let holder = &mut vcs.inputs[first.plus(grant.holder)];
        let is_kept = holder.can_use_switch;
        let contenders = match priority {
            None => select(
                is_kept,
                VcSet::EMPTY,
                select(IS_PAIR || ready.is_empty(), grant.rivals, ready),
            ),
            Some(priority) => priority.contenders(
                (port, End::Input),
                grant.holder,
                is_kept,
                [ready, grant.rivals],
            ),
        };
        let next = grant
            .passed::<IS_PAIR>(contenders, grant.rivals.with_if(grant.holder, holder.flits != 0));
        holder.has_switch_grant = false;
        vcs.inputs[first.plus(next.holder)].has_switch_grant = true;
        next
    });
}
