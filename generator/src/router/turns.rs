//! The names by which a turn's bits are found.

use std::collections::HashSet;

use flitwise_network::{
    Plane, Port, Vc,
    plane::{CandidateVcs, Output, RouterVariant},
};

use crate::{
    names,
    verilog::{Named, name, numbered},
};

/// An input VC, such as `WEST_VC1`.
pub fn input_vc(plane: &Plane, port: Port, vc: Vc) -> String {
    let input = plane.topology.input_name(port);
    if plane.policy.vcs(port) == 1 { input } else { name!(input, numbered("vc", vc)) }
        .to_uppercase()
}

/// For each turn into some candidates, its bit among the requests of its input, such as `WEST_TO_EAST`,
/// and its place at their arbiter, such as `EAST_FROM_WEST`.
pub fn bits(
    plane: &Plane,
    variant: &RouterVariant,
    output: &Output,
    candidates: &CandidateVcs,
) -> Vec<[Named; 2]> {
    let port = plane.topology.output_name(output.port);
    let to = names::candidates(&port, plane.policy.vcs(output.port), candidates.vcs.start)
        .to_uppercase();
    let (mut bits, mut seen) = (Vec::new(), HashSet::new());
    for (place, turn) in candidates.turns.iter().enumerate() {
        let input = &variant.inputs[turn.input];
        let mut from = input_vc(plane, input.port, turn.vc);
        // Two routes of one input VC can lead to the same candidates.
        if !seen.insert((turn.input, turn.vc)) {
            from = name!(from, numbered("ROUTE", turn.request));
        }
        let request =
            Named { name: name!(from, "TO", to), value: turn.request_bit(input.requests.len()) };
        bits.push([request, Named { name: name!(to, "FROM", from), value: place }]);
    }
    bits
}
