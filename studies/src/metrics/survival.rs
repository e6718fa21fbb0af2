//! How many failures a graph survives at worst: one less than its fewest disjoint paths (Menger).

use std::collections::BTreeSet;

use flitwise_network::{
    RouterId,
    topology::{Attachment, Topology, Wrap},
};

/// The arcs that one count may visit.
const WORK: usize = 200_000_000;
/// More than any router has ports.
const PLENTY: u32 = 1 << 10;

/// Of links, and of routers. `used` are the routers that have endpoints.
pub fn failures(topology: &Topology, links: usize, used: &[RouterId]) -> [Option<u32>; 2] {
    let working = (topology.routers() - topology.failed.len()) as u32;
    let paths = match topology.whole_grid().filter(|_| used.len() == topology.routers()) {
        // A product of lines and rings has as many as its corner has channels.
        Some(grid) => {
            [Some(grid.axes.iter().map(|axis| 1 + u32::from(axis.wrap == Wrap::TwoWay)).sum()); 2]
        }
        None => [(false, links as u32 + 1), (true, (working - 1).min(lasting(topology)))].map(
            |(of_routers, most)| match topology.staged() {
                Some(staged) if !staged.is_folded => across(topology, of_routers, most),
                _ => among(topology, used, of_routers, most),
            },
        ),
    };
    paths.map(|paths| Some(paths?.saturating_sub(1)))
}

/// A number of routers that must fail before no endpoint is left to send, or none to receive: no two of those counted share one.
fn lasting(topology: &Topology) -> u32 {
    let count = |takes_part: fn(&&Attachment) -> bool| {
        let mut taken = BTreeSet::new();
        let is_apart = |at: &&Attachment| {
            let routers = [at.entry.router, at.exit.router];
            let is_apart = !routers.iter().any(|router| taken.contains(router));
            if is_apart {
                taken.extend(routers);
            }
            is_apart
        };
        topology.attachments.iter().filter(takes_part).filter(is_apart).count() as u32
    };
    count(|at| at.can_send).min(count(|at| at.can_receive))
}

/// The fewest paths from an input to an output, up to `most`.
fn across(topology: &Topology, of_routers: bool, most: u32) -> Option<u32> {
    let all = topology.attachments.iter();
    let entries =
        BTreeSet::from_iter(all.clone().filter(|at| at.can_send).map(|at| at.entry.router));
    let exits = BTreeSet::from_iter(all.filter(|at| at.can_receive).map(|at| at.exit.router));
    let is_regular =
        topology.is_whole() && topology.staged().is_some_and(|staged| staged.has_like_inputs());
    let (mut flow, mut fewest) = (Flow::new(topology, of_routers, false), most);
    for &from in entries.iter().take(if is_regular { 1 } else { usize::MAX }) {
        for &to in exits.iter().filter(|&&to| to != from) {
            if fewest > 1 {
                fewest = flow.paths(from, |node| node == 2 * to.index(), fewest)?;
            }
        }
    }
    Some(fewest)
}

/// The same between any two of some routers. Each is tried against all earlier ones at once, which are
/// then near; only the first few need trying one by one (Even).
fn among(topology: &Topology, used: &[RouterId], of_routers: bool, most: u32) -> Option<u32> {
    let mut fewest = most;
    for is_reversed in [false, true] {
        let (mut flow, mut is_earlier) =
            (Flow::new(topology, of_routers, is_reversed), vec![false; topology.routers()]);
        for (rank, &from) in used.iter().enumerate() {
            if of_routers && rank < fewest as usize {
                for &to in &used[..rank] {
                    let [near, far] = if is_reversed { [to, from] } else { [from, to] };
                    if topology.between(near, far).is_none() {
                        fewest = flow.paths(from, |node| node == 2 * to.index(), fewest)?;
                    }
                }
            } else if rank > 0 {
                fewest = flow.paths(from, |node| node % 2 == 1 && is_earlier[node / 2], fewest)?;
            }
            is_earlier[from.index()] = true;
        }
    }
    Some(fewest)
}

/// Router r is an arc from node 2r to node 2r + 1. Arcs come in pairs, of which the second undoes the first.
struct Flow {
    arcs_from: Vec<Vec<usize>>,
    heads: Vec<usize>,
    room: Vec<u32>,
    /// For each node, the last search that reached it, and by which arc.
    reached: Vec<(usize, usize)>,
    searches: usize,
    work: usize,
}

impl Flow {
    fn new(topology: &Topology, of_routers: bool, is_reversed: bool) -> Self {
        let nodes = 2 * topology.routers();
        let (mut arcs_from, mut heads, mut room) =
            (vec![Vec::new(); nodes], Vec::new(), Vec::new());
        let channels = topology.channels.iter().map(|channel| {
            if is_reversed { (channel.to, channel.from) } else { (channel.from, channel.to) }
        });
        let channels =
            channels.map(|(from, to)| (2 * from.index() + 1, 2 * to.index(), !of_routers));
        for (tail, head, can_fail) in
            (0..nodes).step_by(2).map(|node| (node, node + 1, of_routers)).chain(channels)
        {
            arcs_from[tail].push(heads.len());
            arcs_from[head].push(heads.len() + 1);
            heads.extend([head, tail]);
            room.extend([if can_fail { 1 } else { PLENTY }, 0]);
        }
        Flow { arcs_from, heads, room, reached: vec![(0, 0); nodes], searches: 0, work: WORK }
    }

    /// The disjoint paths from a router to some nodes, up to `most`; none once the work is spent.
    fn paths(&mut self, from: RouterId, is_end: impl Fn(usize) -> bool, most: u32) -> Option<u32> {
        let (start, mut taken, mut count) = (2 * from.index() + 1, Vec::new(), 0);
        while count < most.min(PLENTY)
            && let Some(mut node) = self.search(start, &is_end)
        {
            count += 1;
            while node != start {
                let arc = self.reached[node].1;
                taken.push(arc);
                self.send(arc);
                node = self.heads[arc ^ 1];
            }
        }
        for arc in taken.into_iter().rev() {
            self.send(arc ^ 1);
        }
        (self.work > 0).then_some(if count == PLENTY { most } else { count })
    }

    fn send(&mut self, arc: usize) {
        self.room[arc] -= 1;
        self.room[arc ^ 1] += 1;
    }

    fn search(&mut self, start: usize, is_end: impl Fn(usize) -> bool) -> Option<usize> {
        self.searches += 1;
        self.reached[start].0 = self.searches;
        let mut queue = std::collections::VecDeque::from([start]);
        while let Some(node) = queue.pop_front().filter(|_| self.work > 0) {
            self.work = self.work.saturating_sub(self.arcs_from[node].len());
            for &arc in self.arcs_from[node].iter().filter(|&&arc| self.room[arc] > 0) {
                let head = self.heads[arc];
                if self.reached[head].0 != self.searches {
                    self.reached[head] = (self.searches, arc);
                    if is_end(head) {
                        return Some(head);
                    }
                    queue.push_back(head);
                }
            }
        }
        None
    }
}
