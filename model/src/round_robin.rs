//! Going round: the order in which every round-robin arbiter of the model serves.

use std::{iter::successors, ops::BitOr};

/// The first of some numbers after `last`, going round. `last` itself comes at the end.
pub fn next_after(numbers: impl Iterator<Item = usize>, last: usize) -> Option<usize> {
    numbers.min_by_key(|&number| (number <= last, number))
}

/// Some of the up to 16 VCs of a port, as a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VcSet(u16);

impl VcSet {
    pub const EMPTY: VcSet = VcSet(0);

    /// The set with one VC more, if that `is_member`. It takes no branch.
    #[inline]
    pub fn with_if(self, vc: u8, is_member: bool) -> Self {
        VcSet(self.0 | u16::from(is_member) << vc)
    }

    #[inline]
    pub fn without(self, other: VcSet) -> Self {
        VcSet(self.0 & !other.0)
    }

    /// The set of one VC.
    #[inline]
    pub fn of(vc: u8) -> Self {
        VcSet(1 << vc)
    }

    /// Its VCs from `lowest` up.
    pub fn starting_at(self, lowest: u8) -> Self {
        VcSet(self.0 & u16::MAX << lowest)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn highest(self) -> Option<u8> {
        self.0.checked_ilog2().map(|vc| vc as u8)
    }

    /// Its VCs, the lowest first. Subtracting 1 clears the lowest bit that is set, and sets only lower ones.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = u8> {
        let rests = successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as u8)
    }

    /// Its first VC after `last`, going round, or `last` if it is empty. The bits are rotated so
    /// that the VC after `last` is the lowest, and `last` itself the highest.
    #[inline]
    pub fn next_after(self, last: u8) -> u8 {
        let first = u32::from(last) + 1;
        let rotated = self.0.rotate_right(first) | 1 << 15;
        ((first + rotated.trailing_zeros()) % u16::BITS) as u8
    }
}

impl BitOr for VcSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        VcSet(self.0 | other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::{VcSet, next_after};

    #[test]
    fn the_round_starts_behind_the_last_and_ends_with_it() {
        let served = |last| next_after([1, 4, 6].into_iter(), last);
        assert_eq!([0, 1, 5, 6, 9].map(served), [1, 4, 6, 1, 1].map(Some));
        assert_eq!(next_after([4].into_iter(), 4), Some(4));
        assert_eq!(next_after([].into_iter(), 4), None);
    }

    #[test]
    fn every_set_of_vcs_acts_as_the_list_of_its_members() {
        for bits in 0..=u16::MAX {
            let members = Vec::from_iter((0..16).filter(|vc| bits >> vc & 1 == 1));
            let set = (0..16).fold(VcSet::EMPTY, |set, vc| set.with_if(vc, members.contains(&vc)));
            assert_eq!(Vec::from_iter(set.iter()), members);
            assert_eq!(set.highest(), members.last().copied());
            for vc in 0..16 {
                let next = next_after(members.iter().map(|&member| member.into()), vc.into());
                assert_eq!(usize::from(set.next_after(vc)), next.unwrap_or(vc.into()));
                assert!(set.starting_at(vc).iter().eq(set.iter().filter(|&member| member >= vc)));
                assert!(
                    set.without(VcSet::of(vc)).iter().eq(set.iter().filter(|&member| member != vc))
                );
            }
        }
    }
}
