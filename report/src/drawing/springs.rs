//! Lays out any graph so that distances on the page follow distances in links: stress is lowered
//! pair by pair, in ever smaller steps (Zheng, Pawar and Goodman).

use flitwise_network::{
    mix,
    search::{Search, UNREACHABLE},
    topology::Topology,
};

const PASSES: i32 = 30;
/// The pairs that all starts together may move.
const WORK: usize = 4_000_000;
const LINK_LENGTH: f64 = 1.5;
/// Routers that are nearer than this are then pushed apart.
const ROOM: f64 = 0.8;

type Pair = (u16, u16, f32);

pub fn places(topology: &Topology) -> Vec<[f64; 2]> {
    let (routers, pairs) = (topology.routers(), pairs(topology));
    let stress = |places: &[[f64; 2]]| -> f64 {
        pairs
            .iter()
            .map(|&(a, b, wanted)| (apart(places, a, b).1 / f64::from(wanted) - 1.0).powi(2))
            .sum()
    };
    let starts = (WORK / (PASSES as usize * pairs.len().max(1))).clamp(1, 16) as u64;
    let layouts = (0..starts)
        .map(|seed| settle(routers, &pairs, seed))
        .map(|places| (stress(&places), places));
    let (_, places) = layouts.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a start");

    // Turned so that it lies along the page, and large enough to give each router room.
    let mean = |of: &dyn Fn(&[f64; 2]) -> f64| places.iter().map(of).sum::<f64>() / routers as f64;
    let (x, y) = (mean(&|point| point[0]), mean(&|point| point[1]));
    let [xx, yy, xy] = [(0, 0), (1, 1), (0, 1)]
        .map(|(a, b)| mean(&|point| (point[a] - [x, y][a]) * (point[b] - [x, y][b])));
    let (sin, cos) = (0.5 * (2.0 * xy).atan2(xx - yy)).sin_cos();
    let scale = LINK_LENGTH.max((routers as f64 / 4.0 / (xx + yy).max(0.25)).sqrt());
    let mut places = Vec::from_iter(
        places.iter().map(|[x, y]| [(x * cos + y * sin) * scale, (y * cos - x * sin) * scale]),
    );
    for &(a, b, _) in pairs.iter().cycle().take(8 * pairs.len()) {
        if apart(&places, a, b).1 < ROOM {
            pull(&mut places, (a, b, ROOM as f32), 1.0);
        }
    }
    places
}

/// Every pair of routers with its distance, in a scrambled order. Failed links count, so that a failure moves nothing.
fn pairs(topology: &Topology) -> Vec<Pair> {
    let mut neighbours = vec![Vec::new(); topology.routers()];
    for channel in topology.channels.iter().chain(&topology.broken) {
        neighbours[channel.from.index()].push(channel.to.index());
        neighbours[channel.to.index()].push(channel.from.index());
    }
    let mut pairs = Vec::new();
    for start in 0..neighbours.len() {
        let Search { order, depths } =
            Search::new(neighbours.len(), [start], |node| neighbours[node].iter().copied());
        let beyond = order.last().map_or(0, |&farthest| depths[farthest]) + 2;
        let distance = |depth: u16| f32::from(if depth == UNREACHABLE { beyond } else { depth });
        pairs.extend((0..start).map(|other| (start as u16, other as u16, distance(depths[other]))));
    }
    pairs.sort_by_cached_key(|&(a, b, _)| mix(u64::from(a) << 16 | u64::from(b)));
    pairs
}

fn apart(places: &[[f64; 2]], a: u16, b: u16) -> ([f64; 2], f64) {
    let [x, y] = [0, 1].map(|axis| places[usize::from(a)][axis] - places[usize::from(b)][axis]);
    ([x, y], (x * x + y * y).sqrt().max(1e-9))
}

/// Moves a pair a `share` of the way to its distance.
fn pull(places: &mut [[f64; 2]], (a, b, wanted): Pair, share: f64) {
    let (gap, length) = apart(places, a, b);
    for (axis, gap) in gap.into_iter().enumerate() {
        let step = share * (length - f64::from(wanted)) / 2.0 * gap / length;
        places[usize::from(a)][axis] -= step;
        places[usize::from(b)][axis] += step;
    }
}

fn settle(routers: usize, pairs: &[Pair], seed: u64) -> Vec<[f64; 2]> {
    let unit = |router: usize, axis: u64| {
        mix(mix(seed) ^ (router as u64) << 1 ^ axis) as f64 / u64::MAX as f64
    };
    let mut places = Vec::from_iter((0..routers).map(|router| [unit(router, 0), unit(router, 1)]));
    let first = f64::from(pairs.iter().map(|pair| pair.2).fold(1.0, f32::max)).powi(2);
    for pass in 0..PASSES {
        let step = first * (0.02 / first).powf(f64::from(pass) / f64::from(PASSES - 1));
        let (early, late) = pairs.split_at(mix(pass as u64) as usize % pairs.len().max(1));
        for &pair in late.iter().chain(early) {
            pull(&mut places, pair, (step / f64::from(pair.2).powi(2)).min(1.0));
        }
    }
    places
}
