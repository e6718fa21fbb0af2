//! Whether some automorphism takes any router to any other. Routers are coloured by their
//! neighbours' colours until that tells no more apart, and a guess breaks each tie that is left.

use flitwise_network::{
    ChannelId, RouterId, mix,
    topology::{Topology, Wrap},
};

/// The channels and routers that all rounds of colouring may visit.
const WORK: usize = 100_000_000;

struct Search<'a> {
    topology: &'a Topology,
    work: usize,
}

pub fn is_symmetric(topology: &Topology, working: &[RouterId]) -> Option<bool> {
    if let Some(grid) = topology.whole_grid() {
        return Some(grid.axes.iter().all(|axis| axis.wrap != Wrap::None));
    }
    let degrees =
        |&router: &RouterId| (topology.departures(router).len(), topology.arrivals(router).len());
    if working.iter().any(|router| degrees(router) != degrees(&working[0])) {
        return Some(false);
    }
    let mut search = Search { topology, work: WORK };
    // Each failed router has a colour of its own, and so stays where it is.
    let plain = RouterId::all(topology.routers())
        .map(|router| u64::from(topology.has_failed(router)) * (1 + u64::from(router.0)));
    let (plain, first) = (Vec::from_iter(plain), working[0].index());
    let (mut maps, mut orbit, mut is_reached) = (Vec::new(), vec![first], vec![false; plain.len()]);
    is_reached[first] = true;
    for router in working.iter().map(|router| router.index()) {
        if is_reached[router] {
            continue;
        }
        let marked = search.marked(&plain, first)?;
        let Some(map) = search.map(&marked, &plain, router)? else { return Some(false) };
        maps.push(map);
        for place in 0..plain.len() {
            let Some(&known) = orbit.get(place) else { break };
            let images = maps.iter().map(|map| map[known]);
            orbit.extend(images.filter(|&image| !std::mem::replace(&mut is_reached[image], true)));
        }
    }
    Some(true)
}

/// The routers in order of their colours.
fn sorted(colours: &[u64]) -> Vec<(u64, usize)> {
    let mut all = Vec::from_iter(colours.iter().copied().zip(0..));
    all.sort_unstable();
    all
}

/// Each method gives none once the work is spent.
impl Search<'_> {
    /// The colours that follow from giving one router a new one.
    fn marked(&mut self, colours: &[u64], router: usize) -> Option<Vec<u64>> {
        let (topology, mut colours, mut count) = (self.topology, colours.to_vec(), 0);
        colours[router] = mix(!colours[router]);
        loop {
            let told_apart = sorted(&colours).chunk_by(|a, b| a.0 == b.0).count();
            if std::mem::replace(&mut count, told_apart) >= told_apart {
                return Some(colours);
            }
            self.work = self.work.checked_sub(topology.channels.len() + 4 * colours.len())?;
            let mut sums = Vec::from_iter(colours.iter().map(|colour| mix(colour ^ 1)));
            for ends in
                ChannelId::all(topology.channels.len()).map(|channel| topology.channel(channel))
            {
                let (from, to) = (ends.from.index(), ends.to.index());
                sums[from] = sums[from].wrapping_add(mix(colours[to] ^ 2));
                sums[to] = sums[to].wrapping_add(mix(colours[from] ^ 3));
            }
            colours = sums;
        }
    }

    /// An automorphism from `colours` to those that `other` has once `router` is marked, if there is one.
    fn map(&mut self, colours: &[u64], other: &[u64], router: usize) -> Option<Option<Vec<usize>>> {
        let other = self.marked(other, router)?;
        let (ours, theirs) = (sorted(colours), sorted(&other));
        if ours.iter().zip(&theirs).any(|(a, b)| a.0 != b.0) {
            return Some(None);
        }
        let mut map = vec![0; colours.len()];
        for (from, to) in ours.iter().zip(&theirs) {
            map[from.1] = to.1;
        }
        let image = |router: RouterId| RouterId(map[router.index()] as u16);
        if self
            .topology
            .channels
            .iter()
            .all(|channel| self.topology.between(image(channel.from), image(channel.to)).is_some())
        {
            return Some(Some(map));
        }
        let Some(tie) = ours.windows(2).position(|pair| pair[0].0 == pair[1].0) else {
            return Some(None);
        };
        let colours = self.marked(colours, ours[tie].1)?;
        for &(_, guess) in theirs[tie..].iter().take_while(|guess| guess.0 == ours[tie].0) {
            if let Some(map) = self.map(&colours, &other, guess)? {
                return Some(Some(map));
            }
        }
        Some(None)
    }
}
