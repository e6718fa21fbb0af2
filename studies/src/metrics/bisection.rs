//! The fewest links between two halves of a network. A local search finds good halves, and the load
//! that uniform traffic must put on some link shows how far they can be from the best.

use std::collections::BTreeSet;

use flitwise_network::{
    RouterId,
    random::Random,
    search::Search,
    topology::{Grid, Topology, Wrap},
};

/// The edges that the bound may visit, and that the starts of the local search may have in all.
const BOUND_WORK: usize = 100_000_000;
const SEARCH_WORK: usize = 400_000;
const MOST_STARTS: usize = 24;
/// The halves of a graph of up to 64 nodes are searched in full, for this many steps.
const EXACT_WORK: u32 = 1_000_000;

/// The halves have as many of the nodes that count, give or take one. The others may be on either side.
struct Graph {
    neighbours: Vec<Vec<usize>>,
    counts: Vec<bool>,
    total: usize,
}

/// At least, and at most. `used` are the routers that have endpoints.
pub fn bounds(topology: &Topology, links: &[[RouterId; 2]], used: &[RouterId]) -> [u32; 2] {
    let graph = Graph::new(topology, links, used);
    let grid = topology.whole_grid().filter(|_| used.len() == topology.routers());
    let crossing = (graph.total / 2 * graph.total.div_ceil(2)) as f64;
    let mut least = match grid.map(grid_load).or_else(|| graph.highest_load()) {
        _ if graph.total < 2 => return [0, 0],
        Some(load) => (crossing / load - 1e-6).ceil() as u32,
        None => 0,
    };
    if graph.neighbours.iter().all(|others| others.len() % 2 == 0) {
        least = least.next_multiple_of(2);
    }

    let (nodes, mut random) = (graph.neighbours.len(), Random::new(0));
    let by_axis = grid.into_iter().flat_map(|grid| &grid.axes).map(|axis| {
        let mut order = Vec::from_iter(0..nodes);
        order.sort_by_key(|&node| axis.coordinate(RouterId(node as u16)));
        order
    });
    let mut starts =
        Vec::from_iter(by_axis.chain([(0..nodes).collect()]).map(|order| graph.halves(&order)));
    starts.sort_by_cached_key(|sides| graph.cut(sides));
    let drawn = (0..).map(|number| {
        let mut order = graph.outward(random.below(nodes));
        if number % 2 == 1 {
            random.shuffle(&mut order);
        }
        graph.halves(&order)
    });
    let mut most = u32::MAX;
    for sides in starts
        .into_iter()
        .chain(drawn)
        .take((SEARCH_WORK / (nodes + links.len())).clamp(2, MOST_STARTS))
    {
        if most > least {
            most = most.min(graph.improved(sides, least));
        }
    }
    if most > least && nodes <= 64 && Exact::new(&graph).search(&mut most) {
        least = most;
    }
    // Through stages, a channel each way does the work of one link. A bus has just one for both.
    match topology.staged() {
        Some(staged) if !staged.is_folded && !links.is_empty() => {
            [least, most].map(|channels| channels.div_ceil(2).min(links.len() as u32))
        }
        _ => [least, most],
    }
}

/// The most pairs of routers that cross a link, in dimension order.
fn grid_load(grid: &Grid) -> f64 {
    let routers: u32 = grid.sides.iter().product();
    let loads = grid.axes.iter().map(|axis| {
        let ways = if axis.wrap == Wrap::None || axis.side == 2 { 1.0 } else { 2.0 };
        f64::from(routers / axis.side) * f64::from(axis.side.pow(2) / 4) / ways
    });
    loads.fold(1.0, f64::max)
}

impl Graph {
    /// In an indirect network the endpoints are nodes too, and it is they that count.
    fn new(topology: &Topology, links: &[[RouterId; 2]], used: &[RouterId]) -> Self {
        let (mut counts, mut edges) = (
            vec![false; topology.routers()],
            Vec::from_iter(links.iter().map(|link| link.map(RouterId::index))),
        );
        if topology.staged().is_none() {
            for router in used {
                counts[router.index()] = true;
            }
        } else {
            for at in topology.attachments.iter().filter(|at| at.can_send || at.can_receive) {
                edges.extend(
                    BTreeSet::from([at.entry.router, at.exit.router])
                        .iter()
                        .map(|router| [router.index(), counts.len()]),
                );
                counts.push(true);
            }
        }
        let mut neighbours = vec![Vec::new(); counts.len()];
        for (from, to) in edges.into_iter().flat_map(|[a, b]| [(a, b), (b, a)]) {
            neighbours[from].push(to);
        }
        Graph { neighbours, total: counts.iter().filter(|counts| **counts).count(), counts }
    }

    fn search(&self, roots: impl IntoIterator<Item = usize>) -> Search {
        Search::new(self.counts.len(), roots, |node| self.neighbours[node].iter().copied())
    }

    /// All nodes, by their distance from one.
    fn outward(&self, start: usize) -> Vec<usize> {
        self.search([start].into_iter().chain(0..self.counts.len())).order
    }

    /// The most pairs that cross an edge, when each is split evenly over its shortest paths (Brandes).
    fn highest_load(&self) -> Option<f64> {
        let (nodes, mut loads) = (
            self.counts.len(),
            Vec::from_iter(self.neighbours.iter().map(|others| vec![0.0; others.len()])),
        );
        if self.total * loads.iter().map(Vec::len).sum::<usize>() > BOUND_WORK {
            return None;
        }
        for start in (0..nodes).filter(|&node| self.counts[node]) {
            let (Search { order, depths }, mut paths) = (self.search([start]), vec![0.0; nodes]);
            paths[start] = 1.0;
            for &node in &order {
                for &next in &self.neighbours[node] {
                    if depths[next] == depths[node] + 1 {
                        paths[next] += paths[node];
                    }
                }
            }
            if order.iter().filter(|&&node| self.counts[node]).count() < self.total {
                return None;
            }
            // For each node, the pairs that one of its paths carries.
            let mut shares = vec![0.0; nodes];
            for &node in order.iter().rev() {
                shares[node] = f64::from(u8::from(self.counts[node])) / paths[node];
                for (&next, load) in self.neighbours[node].iter().zip(&mut loads[node]) {
                    if depths[next] == depths[node] + 1 {
                        *load += paths[node] * shares[next];
                        shares[node] += shares[next];
                    }
                }
            }
        }
        // Each pair has gone once each way, so one direction of an edge has the load of its pairs.
        Some(loads.into_iter().flatten().fold(0.0, f64::max))
    }

    /// For each node, whether it is in the first half of an order.
    fn halves(&self, order: &[usize]) -> Vec<bool> {
        let (mut sides, mut taken) = (vec![false; order.len()], 0);
        for &node in order {
            sides[node] = taken < self.total / 2;
            taken += usize::from(self.counts[node]);
        }
        sides
    }

    /// What a node's move to the other side would add to the cut.
    fn loss(&self, node: usize, sides: &[bool]) -> i32 {
        self.neighbours[node]
            .iter()
            .map(|&other| if sides[other] == sides[node] { 1 } else { -1 })
            .sum()
    }

    fn cut(&self, sides: &[bool]) -> u32 {
        let first = (0..sides.len()).filter(|&node| sides[node]);
        first.flat_map(|node| &self.neighbours[node]).filter(|&&other| !sides[other]).count() as u32
    }

    /// The cut of some halves after passes of Fiduccia and Mattheyses, in each of which every node moves once.
    fn improved(&self, mut sides: Vec<bool>, least: u32) -> u32 {
        let mut best = self.cut(&sides) as i32;
        while best > least as i32 {
            let mut losses = Vec::from_iter((0..sides.len()).map(|node| self.loss(node, &sides)));
            // Those that count on each side, and those that do not count.
            let mut queues = [(); 3].map(|()| BTreeSet::new());
            let queue_of = |node: usize, sides: &[bool]| {
                if self.counts[node] { usize::from(sides[node]) } else { 2 }
            };
            for node in 0..sides.len() {
                _ = queues[queue_of(node, &sides)].insert((losses[node], node));
            }
            let (mut moved, mut kept, mut cut, mut excess) = (Vec::new(), 0, best, 0);
            loop {
                let open = [excess <= 0, excess >= 0, true];
                let firsts = (0..3)
                    .filter(|&side| open[side])
                    .filter_map(|side| Some((*queues[side].first()?, side)));
                let Some(((loss, node), queue)) = firsts.min() else { break };
                queues[queue].pop_first();
                (sides[node], cut, excess) = (!sides[node], cut + loss, excess + [1, -1, 0][queue]);
                moved.push(node);
                for &other in &self.neighbours[node] {
                    let queue = &mut queues[queue_of(other, &sides)];
                    if queue.remove(&(losses[other], other)) {
                        losses[other] += if sides[other] == sides[node] { 2 } else { -2 };
                        queue.insert((losses[other], other));
                    }
                }
                if excess == 0 && cut < best {
                    (best, kept) = (cut, moved.len());
                }
            }
            if kept == 0 {
                break;
            }
            for &node in &moved[kept..] {
                sides[node] = !sides[node];
            }
        }
        best as u32
    }
}

/// Branch and bound, with a bit for each node.
struct Exact {
    neighbours: Vec<u64>,
    counting: u64,
    steps: u32,
}

impl Exact {
    fn new(graph: &Graph) -> Self {
        let order = graph.outward(0);
        let mask = |has: &dyn Fn(usize) -> bool| {
            (0..).zip(&order).map(|(bit, &node)| u64::from(has(node)) << bit).sum()
        };
        let neighbours =
            order.iter().map(|&node| mask(&|other| graph.neighbours[node].contains(&other)));
        Exact {
            neighbours: neighbours.collect(),
            counting: mask(&|node| graph.counts[node]),
            steps: 0,
        }
    }

    /// Lowers `best` where it can, and says whether it has tried everything.
    fn search(mut self, best: &mut u32) -> bool {
        self.branch([1, 0], 0, best);
        self.steps < EXACT_WORK
    }

    fn branch(&mut self, sides: [u64; 2], cut: u32, best: &mut u32) {
        self.steps += 1;
        let (node, half) =
            ((sides[0] | sides[1]).count_ones() as usize, self.counting.count_ones().div_ceil(2));
        let toward = |mask: u64| sides.map(|side| (mask & side).count_ones());
        let unavoidable: u32 =
            self.neighbours[node..].iter().map(|&mask| toward(mask)).map(|[a, b]| a.min(b)).sum();
        if self.steps >= EXACT_WORK
            || cut + unavoidable >= *best
            || toward(self.counting).iter().any(|&count| count > half)
        {
            return;
        }
        let Some([first, second]) = self.neighbours.get(node).map(|&mask| toward(mask)) else {
            return *best = cut;
        };
        self.branch([sides[0] | 1 << node, sides[1]], cut + second, best);
        self.branch([sides[0], sides[1] | 1 << node], cut + first, best);
    }
}
