//! Distances between the endpoints of a grid, one axis at a time and in linear time.
//!
//! Each axis is unrolled three times over, so that the routers that a shortest route reaches
//! from coordinate `c` are a window on either side of place `side + c`.

use std::{collections::VecDeque, ops::Range};

use super::{Axis, Grid};
use crate::RouterId;

/// The windows of places ahead of a coordinate, itself included, and behind it.
fn windows(axis: &Axis, here: u32) -> (Range<usize>, Range<usize>) {
    let (forward, backward) = axis.reach(here);
    let place = (axis.side + here) as usize;
    (place..place + forward as usize + 1, place - backward as usize..place)
}

/// The sum of the distances between all ordered pairs, given the endpoints on each router.
pub(super) fn total(grid: &Grid, population: &[i64]) -> i64 {
    let along = |axis: &Axis| -> i64 {
        let side = axis.side as usize;
        let mut counts = vec![0; side];
        for (router, count) in RouterId::all(population.len()).zip(population) {
            counts[axis.coordinate(router) as usize] += count;
        }
        // Running sums of the endpoints, and of their places.
        let mut sums = vec![(0, 0)];
        for place in 0..3 * side {
            let count = counts[place % side];
            sums.push((sums[place].0 + count, sums[place].1 + count * place as i64));
        }
        let from = |here: u32| {
            let (ahead, behind) = windows(axis, here);
            let origin = ahead.start as i64;
            let offsets = |window: Range<usize>| {
                let (start, end) = (sums[window.start], sums[window.end]);
                end.1 - start.1 - origin * (end.0 - start.0)
            };
            counts[here as usize] * (offsets(ahead) - offsets(behind))
        };
        (0..axis.side).map(from).sum()
    };
    grid.axes.iter().map(along).sum()
}

/// The longest distance between two endpoints.
pub(super) fn longest(grid: &Grid, population: &[i64]) -> u32 {
    const NOBODY: i64 = i64::MIN / 2;
    // For each router, its farthest endpoint among those reached along the axes done so far.
    let mut farthest: Vec<_> = population.iter().map(|&n| if n > 0 { 0 } else { NOBODY }).collect();
    for axis in &grid.axes {
        for origin in RouterId::all(population.len()).filter(|&at| axis.coordinate(at) == 0) {
            let router = |place: usize| axis.moved(origin, place as u32).index();
            let row: Vec<_> = (0..3 * axis.side as usize).map(|at| farthest[router(at)]).collect();
            let mut best_ahead = SlidingMax::default();
            let mut best_behind = SlidingMax::default();
            for here in 0..axis.side {
                let (ahead, behind) = windows(axis, here);
                let place = ahead.start as i64;
                let ahead = best_ahead.over(ahead, |at| row[at] + at as i64);
                let behind = best_behind.over(behind, |at| row[at] - at as i64);
                farthest[router(here as usize)] = ahead
                    .map(|best| best - place)
                    .max(behind.map(|best| best + place))
                    .unwrap_or(0);
            }
        }
    }
    let from_endpoints = farthest.iter().zip(population).filter(|(_, count)| **count > 0);
    from_endpoints.map(|(distance, _)| *distance as u32).max().unwrap_or(0)
}

/// The largest value in a window whose two ends only move forward.
#[derive(Default)]
struct SlidingMax {
    falling: VecDeque<(usize, i64)>,
    end: usize,
}

impl SlidingMax {
    fn over(&mut self, window: Range<usize>, value: impl Fn(usize) -> i64) -> Option<i64> {
        for place in self.end.max(window.start)..window.end {
            while self.falling.back().is_some_and(|back| back.1 <= value(place)) {
                self.falling.pop_back();
            }
            self.falling.push_back((place, value(place)));
        }
        self.end = window.end;
        while self.falling.front().is_some_and(|front| front.0 < window.start) {
            self.falling.pop_front();
        }
        self.falling.front().map(|front| front.1)
    }
}
