//! The lines of a drawing's edges.

use std::collections::HashMap;

use super::{Edge, Node, Point, RADIUS, SCALE};

/// How near a straight line may come to the middle of a router that is not its own.
const CLEARANCE: f64 = RADIUS + 3.0;
/// The room for a port on the side of a switch.
const PORT_PITCH: f64 = 21.6;

fn step([x, y]: Point, [dx, dy]: Point, length: f64) -> Point {
    [x + dx * length, y + dy * length]
}

/// The direction from one point to another, and the distance.
fn toward(from: Point, to: Point) -> (Point, f64) {
    let length = (to[0] - from[0]).hypot(to[1] - from[1]).max(1e-9);
    ([(to[0] - from[0]) / length, (to[1] - from[1]) / length], length)
}

fn spelt(points: &[Point]) -> String {
    crate::text::joined(points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")), " ")
}

pub struct Strokes<'a> {
    nodes: &'a [Node],
    /// The nodes that are near each square of the page.
    near: HashMap<[i32; 2], Vec<usize>>,
}

fn square(at: Point) -> [i32; 2] {
    at.map(|coordinate| (coordinate / SCALE).floor() as i32)
}

impl<'a> Strokes<'a> {
    pub fn new(nodes: &'a [Node]) -> Self {
        let mut near = HashMap::<_, Vec<_>>::new();
        for (number, [x, y]) in nodes.iter().map(|node| square(node.at)).enumerate() {
            for neighbour in 0..9 {
                near.entry([x + neighbour % 3 - 1, y + neighbour / 3 - 1])
                    .or_default()
                    .push(number);
            }
        }
        Strokes { nodes, near }
    }

    /// A straight line, or an arc where that would cross another router.
    pub fn round_others(&self, ends: [usize; 2]) -> String {
        let [from, to] = ends.map(|node| self.nodes[node].at);
        let (along, length) = toward(from, to);
        let normal = [along[1], -along[0]];
        let is_in_the_way = |&&node: &&usize| {
            let offset = [0, 1].map(|axis| self.nodes[node].at[axis] - from[axis]);
            let [ahead, aside] =
                [along, normal].map(|axis| axis[0] * offset[0] + axis[1] * offset[1]);
            !ends.contains(&node) && (0.0..length).contains(&ahead) && aside.abs() < CLEARANCE
        };
        let samples = (0..=(length / SCALE) as u32)
            .map(|sample| square(step(from, along, f64::from(sample) * SCALE)));
        let Some(&other) =
            samples.filter_map(|square| self.near.get(&square)).flatten().find(is_in_the_way)
        else {
            return format!(
                "M{} L{}",
                spelt(&[step(from, along, RADIUS)]),
                spelt(&[step(to, along, -RADIUS)])
            );
        };
        // It bends away from that router, or else up or to the left; and a longer one further.
        let aside: f64 =
            (0..2).map(|axis| (self.nodes[other].at[axis] - from[axis]) * normal[axis]).sum();
        let side =
            if aside.abs() > 1.0 { -aside.signum() } else { -(normal[0] + normal[1]).signum() };
        let height = side * ((0.42 * SCALE + 0.07 * length).min(0.7 * SCALE) - aside.abs());
        let pulls = [(from, 1.0), (to, -1.0)].map(|(end, way)| {
            step(step(end, normal, height), along, way * (0.18 * length).min(0.5 * SCALE))
        });
        let [start, end] = [(from, pulls[0]), (to, pulls[1])]
            .map(|(end, pull)| step(end, toward(end, pull).0, RADIUS));
        format!("M{} C{}", spelt(&[start]), spelt(&[pulls[0], pulls[1], end]))
    }
}

/// Straight lines between ports on the sides of switches, which grow to hold them. Stages follow each other along `across`.
pub fn between_ports(nodes: &mut [Node], edges: &mut [Edge], across: usize) {
    let along = 1 - across;
    // For each node and side, the ends of edges there, each with the place of its other end.
    let mut sides = vec![[Vec::new(), Vec::new()]; nodes.len()];
    for (number, edge) in edges.iter().enumerate() {
        for end in 0..2 {
            let (node, other) = (edge.ends[end], nodes[edge.ends[1 - end]].at);
            sides[node][usize::from(other[across] > nodes[node].at[across])].push((
                other[along],
                number,
                end,
            ));
        }
    }
    let mut points = vec![[[0.0; 2]; 2]; edges.len()];
    for place in 0..nodes.len() {
        let neighbours = [place.wrapping_sub(1), place + 1]
            .map(|neighbour| nodes.get(neighbour).map(|node| node.at));
        let in_stage =
            neighbours.into_iter().flatten().filter(|at| at[across] == nodes[place].at[across]);
        let room = in_stage
            .map(|at| (at[along] - nodes[place].at[along]).abs() * 0.8)
            .fold(f64::MAX, f64::min);
        let (node, ports) = (&mut nodes[place], sides[place][0].len().max(sides[place][1].len()));
        if node.is_router {
            node.size[along] = ((ports as f64 * PORT_PITCH).min(room) / 2.0).max(RADIUS).round();
        }
        for (way, ends) in [-1.0, 1.0].into_iter().zip(&mut sides[place]) {
            ends.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (port, &(_, number, end)) in ends.iter().enumerate() {
                points[number][end][across] = node.at[across] + way * node.size[across];
                points[number][end][along] = node.at[along]
                    + node.size[along] * ((2 * port + 1) as f64 / ends.len() as f64 - 1.0);
            }
        }
    }
    for (edge, [from, to]) in edges.iter_mut().zip(points) {
        edge.path = format!("M{} L{}", spelt(&[from]), spelt(&[to]));
    }
}
