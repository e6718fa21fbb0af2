//! Colours the edges of a bipartite graph with as many colours as its highest degree (König).

const NONE: u32 = u32::MAX;

/// Each edge is a node on the left and one on the right, both below `nodes`. No node has more than `colours` edges.
pub fn colour(edges: &[[u32; 2]], nodes: usize, colours: usize) -> Vec<u32> {
    // For each side, node and colour, the edge that has it.
    let mut owner = [vec![NONE; nodes * colours], vec![NONE; nodes * colours]];
    let slot = |edge: u32, side: usize, colour: usize| {
        edges[edge as usize][side] as usize * colours + colour
    };
    let mut coloured = vec![0; edges.len()];
    for edge in 0..edges.len() as u32 {
        let free = [0, 1].map(|side| {
            (0..colours)
                .find(|&colour| owner[side][slot(edge, side, colour)] == NONE)
                .expect("a node has room")
        });
        // The right node gets the left one's colour free, by a swap along the path of the two colours.
        let (mut moving, mut side) = (edge, 0);
        while moving != NONE {
            let colour = free[side];
            let next =
                std::mem::replace(&mut owner[1 - side][slot(moving, 1 - side, colour)], moving);
            owner[side][slot(moving, side, colour)] = moving;
            coloured[moving as usize] = colour as u32;
            if next != NONE {
                owner[side][slot(next, side, colour)] = NONE;
            }
            (moving, side) = (next, 1 - side);
        }
    }
    coloured
}
