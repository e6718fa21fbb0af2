//! Who has each port of the crossbars, and who else has a use for it.

use crate::{round_robin::VcSet, router::numbering::VcId, work_list::WorkList};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grant {
    pub holder: u8,
    /// The other VCs that are in use: allocated at an output, or with a flit at an input.
    pub rivals: VcSet,
}

impl Grant {
    /// It is only called where there is a rival. In a pair, that can only be the other VC.
    #[inline(always)]
    pub fn for_each_rival<const IS_PAIR: bool>(self, mut visit: impl FnMut(u8)) {
        if IS_PAIR { visit(self.holder ^ 1) } else { self.rivals.iter().for_each(visit) }
    }

    /// The grant once it has gone round to the next of some rivals. With none, it stays.
    #[inline(always)]
    pub fn passed<const IS_PAIR: bool>(self, contenders: VcSet, in_use: VcSet) -> Grant {
        let holder = if IS_PAIR {
            self.holder ^ u8::from(!contenders.is_empty())
        } else {
            contenders.next_after(self.holder)
        };
        Grant { holder, rivals: in_use.without(VcSet::of(holder)) }
    }
}

/// The grants of all inputs, or of all outputs.
pub struct Ports {
    grants: Vec<Grant>,
    /// The ports that have a rival.
    contested: WorkList<u32>,
}

impl Ports {
    pub fn new(ports: usize) -> Self {
        Ports { grants: vec![Grant::default(); ports], contested: WorkList::new(ports) }
    }

    /// Notes VCs without their port's grant that have come into use.
    #[inline(always)]
    pub fn add_rivals(&mut self, vcs: &[VcId], vc_bits: u32) {
        let mut contested = self.contested.append();
        for vc in vcs {
            let (port, within) = (vc.0 >> vc_bits, vc.0 % (1 << vc_bits));
            let grant = &mut self.grants[port as usize];
            contested.push_if(port, grant.rivals.is_empty());
            grant.rivals = grant.rivals | VcSet::of(within as u8);
        }
    }

    /// Has `next` give each contested port its next grant.
    #[inline(always)]
    pub fn update(&mut self, mut next: impl FnMut(u32, Grant) -> Grant) {
        let grants = &mut self.grants[..];
        self.contested.retain(|port| {
            let grant = &mut grants[port as usize];
            *grant = next(port, *grant);
            !grant.rivals.is_empty()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::{Grant, VcSet};

    #[test]
    fn the_short_way_for_two_vcs_gives_what_the_general_one_does() {
        for holder in [0, 1] {
            let grant = Grant { holder, rivals: VcSet::of(1 - holder) };
            let mut visited = Vec::new();
            grant.for_each_rival::<true>(|vc| visited.push(vc));
            grant.for_each_rival::<false>(|vc| visited.push(vc));
            assert_eq!(visited, [1 - holder; 2]);
            for contenders in [VcSet::EMPTY, grant.rivals] {
                for in_use in [grant.rivals, grant.rivals | VcSet::of(holder)] {
                    assert_eq!(
                        grant.passed::<true>(contenders, in_use),
                        grant.passed::<false>(contenders, in_use)
                    );
                }
            }
        }
    }
}
