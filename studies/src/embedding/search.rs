//! A mapping for any pair: swaps that shorten the guest's links, and early on some that do not.

use flitwise_network::{
    RouterId,
    config::keys::MAX_TABLE_ROUTERS,
    random::Random,
    topology::{Channel, Topology},
};

/// The swaps that are tried for each router of the guest, and the links that they may visit in all.
const SWAPS: usize = 20_000;
const WORK: usize = 40_000_000;
/// What a swap may cost at first.
const FIRST_TOLERANCE: usize = 24;
const EMPTY: usize = usize::MAX;

/// No endpoint gets more routers than it must.
pub fn mapping(guest: &Topology, host: &Topology) -> (&'static str, Vec<u32>) {
    let mut usable = Vec::from_iter(
        (0u32..).zip(&host.attachments).filter(|(_, at)| at.can_send && at.can_receive),
    );
    if usable.is_empty() {
        usable.push((0, &host.attachments[0]));
    }
    let (routers, each) = (guest.routers(), guest.routers().div_ceil(usable.len()));
    let mapping = |seats: &[usize]| seats.iter().map(|seat| usable[seat / each].0).collect();
    let mut seats = Vec::from_iter(0..routers);
    if host.routers() > MAX_TABLE_ROUTERS as usize {
        return ("in order of number", mapping(&seats));
    }
    let distances =
        Vec::from_iter(RouterId::all(host.routers()).map(|router| host.distances_to(router)));
    let cost_of = |seats: &[usize], channel: Channel| {
        let [from, to] =
            [channel.from, channel.to].map(|router| usable[seats[router.index()] / each]);
        if from.0 == to.0 {
            0
        } else {
            i64::from(distances[to.1.exit.router.index()][from.1.entry.router.index()]).pow(2)
        }
    };
    // A channel between the two counts once, from the first.
    let around = |seats: &[usize], [mover, other]: [usize; 2]| -> i64 {
        let channels = |node: usize| {
            let router = RouterId(node as u16);
            guest
                .departures(router)
                .iter()
                .chain(guest.arrivals(router))
                .map(|&channel| guest.channel(channel))
        };
        let others = (other != EMPTY).then(|| channels(other)).into_iter().flatten();
        let others =
            others.filter(|channel| channel.from.index() != mover && channel.to.index() != mover);
        channels(mover).chain(others).map(|channel| cost_of(seats, channel)).sum()
    };
    let mut sitters = Vec::from_iter(
        (0..usable.len() * each).map(|seat| if seat < routers { seat } else { EMPTY }),
    );
    let swaps = (SWAPS * routers).min(WORK / (4 * guest.channels.len() / routers + 1));
    let (mut random, mut cost, mut best) = (Random::new(0), 0, (0, seats.clone()));
    for step in 0..swaps {
        let (mover, seat) = (random.below(routers), random.below(sitters.len()));
        let (other, left) = (sitters[seat], seats[mover]);
        let before = around(&seats, [mover, other]);
        let mut sit = |seats: &mut [usize], [first, second]: [usize; 2]| {
            (sitters[first], sitters[second], seats[mover]) = (mover, other, first);
            if let Some(seat) = seats.get_mut(other) {
                *seat = second;
            }
        };
        sit(&mut seats, [seat, left]);
        let change = around(&seats, [mover, other]) - before;
        if change <= random.below(1 + FIRST_TOLERANCE * (swaps - step) / swaps) as i64 {
            cost += change;
        } else {
            sit(&mut seats, [left, seat]);
        }
        if cost < best.0 && (step % routers == 0 || step + 1 == swaps) {
            best = (cost, seats.clone());
        }
    }
    ("search", mapping(&best.1))
}
