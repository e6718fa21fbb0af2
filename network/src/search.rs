//! Breadth-first search.

/// The depth of a node that no path reaches.
pub const UNREACHABLE: u16 = u16::MAX;

/// The nodes that have been reached from the roots so far.
pub struct Search {
    /// Those nodes, the nearest first.
    pub order: Vec<usize>,
    /// Each node's steps from its root.
    pub depths: Vec<u16>,
}

impl Search {
    /// Goes from each root in turn that is not reached yet, among nodes that are numbered from 0.
    pub fn new<Next: IntoIterator<Item = usize>>(
        nodes: usize,
        roots: impl IntoIterator<Item = usize>,
        neighbours: impl Fn(usize) -> Next,
    ) -> Self {
        let (mut order, mut depths, mut done) = (Vec::new(), vec![UNREACHABLE; nodes], 0);
        for root in roots {
            if depths[root] == UNREACHABLE {
                depths[root] = 0;
                order.push(root);
            }
            while let Some(&node) = order.get(done) {
                done += 1;
                for next in neighbours(node) {
                    if depths[next] == UNREACHABLE {
                        depths[next] = depths[node] + 1;
                        order.push(next);
                    }
                }
            }
        }
        Search { order, depths }
    }
}
