//! The rules, applied to ranges of sorted addresses. A range is split only where a guard's answer changes.

use std::ops::Range;

use super::{Address, Comparison, Field, Guard, Routing, Rule};
use crate::{Port, RouterId};

impl Field {
    /// The lowest address whose field is some steps higher than in `address`.
    fn step(&self, address: Address, steps: u32) -> Address {
        Address(((address.0 >> self.shift) + u64::from(steps)) << self.shift)
    }
}

impl Routing {
    /// Visits each option, by its [number](Routing::rule), with each run of `sorted` addresses that passes it.
    pub(crate) fn offer_all(
        &self,
        (router, input): (RouterId, Port),
        sorted: &[Address],
        range: Range<usize>,
        mut visit: impl FnMut(usize, Range<usize>),
    ) {
        for (number, Rule { guards, .. }) in (self.rules(input).len()..).zip(&self.options) {
            let mut start = range.start;
            while let Some(&first) = sorted[..range.end].get(start) {
                let changes = guards.iter().map(|guard| self.guard_change(guard, router, first));
                let change = changes.min().unwrap_or(Address(u64::MAX));
                let end =
                    start + sorted[start..range.end].partition_point(|address| *address < change);
                if guards.iter().all(|guard| self.passes(guard, router, first)) {
                    visit(number, start..end);
                }
                start = end;
            }
        }
    }

    /// Splits a range of `sorted` addresses into runs that one rule takes, and visits each.
    /// The cost follows the runs, not the addresses: that is what makes the proof fast.
    pub(crate) fn decide_all(
        &self,
        router: RouterId,
        input: Port,
        sorted: &[Address],
        range: Range<usize>,
        mut visit: impl FnMut(usize, Range<usize>),
    ) {
        let (mut start, mut end, mut open) = (range.start, range.start, 0);
        while end < range.end {
            let first = sorted[end];
            let rule = self.decide(router, input, first);
            if rule != open && start < end {
                visit(open, start..end);
                start = end;
            }
            open = rule;
            let (change, rest) =
                (self.next_change(router, input, first, rule), &sorted[end..range.end]);
            let is_short = rest.get(1).is_none_or(|next| *next >= change);
            end += if is_short { 1 } else { rest.partition_point(|address| *address < change) };
        }
        if start < end {
            visit(open, start..end);
        }
    }

    /// The lowest address above `address` at which a guard's answer may change.
    fn guard_change(&self, guard: &Guard, router: RouterId, address: Address) -> Address {
        let field = &self.fields[guard.field];
        let (value, operand) = (field.of(address), self.operand(guard, router));
        field.step(
            address,
            match value.cmp(&operand) {
                std::cmp::Ordering::Less => operand - value,
                std::cmp::Ordering::Equal => 1,
                std::cmp::Ordering::Greater => (1 << field.width) - value,
            },
        )
    }

    /// The lowest address above `address` that another rule than `taken` may take.
    fn next_change(
        &self,
        router: RouterId,
        input: Port,
        address: Address,
        taken: usize,
    ) -> Address {
        let of_guard = |guard: &Guard| self.guard_change(guard, router, address);
        // An earlier rule stays shut for as long as any guard that shuts it does.
        let opens = |rule: &Rule| {
            rule.guards
                .iter()
                .filter(|guard| !self.passes(guard, router, address))
                .map(of_guard)
                .max()
        };
        let rules = self.rules(input);
        let earlier = rules[self.entry(router, input, address)..taken].iter().filter_map(opens);
        let comparisons =
            rules[taken].guards.iter().filter(|guard| guard.comparison != Comparison::Entry);
        let entry = self.table_of(input).map(|_| self.fields[0].step(address, 1));
        earlier.chain(comparisons.map(of_guard)).chain(entry).min().unwrap_or(Address(u64::MAX))
    }
}
