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

/// Searches the nodes of a graph that are not yet done for a cycle, depth first from each of `starts`.
pub(crate) fn cycle<I: Iterator<Item = usize>>(
    starts: impl Iterator<Item = usize>,
    mut successors: impl FnMut(usize) -> I,
    is_done: &mut [bool],
) -> Option<Vec<usize>> {
    let mut is_entered = vec![false; is_done.len()];
    for start in starts {
        let mut path = Vec::from_iter((!is_done[start]).then(|| (start, successors(start))));
        while let Some((node, untried)) = path.last_mut() {
            is_entered[*node] = true;
            match untried.find(|&next| !is_done[next]) {
                Some(next) if is_entered[next] => {
                    let nodes = path.iter().map(|step| step.0);
                    return Some(nodes.skip_while(|&at| at != next).collect());
                }
                Some(next) => path.push((next, successors(next))),
                None => {
                    is_done[*node] = true;
                    path.pop();
                }
            }
        }
    }
    None
}
