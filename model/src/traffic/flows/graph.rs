//! Flows from a task graph in DOT or GraphML, or from VTR's list of them.

use flitwise_formats::{GraphFile, Notes, TableError};
use flitwise_network::{EndpointId, Network, TrafficClass};
use regex_lite::Regex;

use super::{Flows, Gathered, RATE, Unit, wrong_rate};
use crate::traffic::Mapping;

impl Flows {
    /// Reads the text of a file that is [named](GraphFile::is_named) as a graph.
    pub fn of_graph(
        (name, text): (&str, &str),
        place: (&Network, Option<&Mapping>),
        notes: Notes,
    ) -> Result<Self, TableError> {
        let (graph, mut gathered) = (GraphFile::read(name, text)?, Gathered::new(place));
        let endpoints = endpoints(name, &graph, &gathered, notes);
        let endpoints = endpoints.map_err(|cause| TableError::in_file(name, cause))?;
        graph.note_unread(name, &[RATE], notes);
        let mut unit = None;
        for edge in &graph.edges {
            let mut add = || {
                let (heading, text) =
                    edge.attribute(RATE).ok_or("it has no `rate`, `bandwidth` or `weight`")?;
                let rate =
                    text.trim().parse().ok().filter(|rate: &f64| rate.is_finite() && *rate >= 0.0);
                let rate = rate.ok_or_else(|| wrong_rate(text))?;
                let first = unit.get_or_insert(heading);
                if *first != heading {
                    return Err(format!(
                        "it has a `{heading}`, where an earlier one has a `{first}`"
                    ));
                }
                let [from, to] = edge.ends.map(|node| endpoints[node]);
                gathered.add([from, to], TrafficClass(0), rate)?;
                if edge.is_directed || from == to {
                    Ok(())
                } else {
                    gathered.add([to, from], TrafficClass(0), rate)
                }
            };
            add().map_err(|cause| {
                TableError::in_file(name, format!("{}: {cause}", graph.title(edge)))
            })?;
        }
        // VTR's are bits in a second.
        let unit = unit
            .filter(|_| !graph.has_patterns)
            .map_or(Unit::Foreign, |heading| Unit::of_heading(heading));
        gathered.finish(unit).map_err(|cause| TableError::in_file(name, cause))
    }
}

/// Each node's endpoint: the one of its name where the config names any, or else by its number.
fn endpoints(
    name: &str,
    graph: &GraphFile,
    gathered: &Gathered,
    notes: Notes,
) -> Result<Vec<EndpointId>, String> {
    let network = gathered.network;
    let with_name = |id| Some((id, network.endpoint(id).name.as_deref()?));
    let named = Vec::from_iter(EndpointId::all(network.endpoints()).filter_map(with_name));
    if named.is_empty() || gathered.mapping.is_some() {
        // A task graph may leave endpoints out, so its numbers stand. VTR's are only those of instances.
        let written = graph.numbers_in_names().filter(|_| !graph.has_patterns);
        if let Some(numbers) = written.as_ref().filter(|numbers| !numbers.contains(&0)) {
            let (node, number) = (&graph.nodes[0], numbers[0]);
            notes(format!(
                "{name}: the node `{node}` is endpoint {number}, and endpoints count from 0"
            ));
        }
        let numbers = written.unwrap_or_else(|| graph.numbered(name, notes));
        return numbers.iter().map(|number| gathered.endpoint(&number.to_string())).collect();
    }
    let endpoint = |node: &String| match gathered.endpoint(node) {
        Err(_) if graph.has_patterns => only_match(node, &named),
        outcome => outcome,
    };
    graph.nodes.iter().map(endpoint).collect()
}

/// The one endpoint whose name a regular expression of VTR's matches.
fn only_match(pattern: &str, named: &[(EndpointId, &str)]) -> Result<EndpointId, String> {
    let whole = Regex::new(&format!("^(?:{pattern})$"));
    let whole = whole.map_err(|error| format!("`{pattern}` is no regular expression: {error}"))?;
    // In VTR a `|` follows an instance's name, and patterns such as `.*core_1[^\d].*` count on it.
    let matches =
        |(_, name): &&(_, &str)| whole.is_match(name) || whole.is_match(&format!("{name}|"));
    match Vec::from_iter(named.iter().filter(matches))[..] {
        [&(endpoint, _)] => Ok(endpoint),
        [] => Err(format!("`{pattern}` matches no endpoint's name")),
        [(_, first), (_, second), ..] => {
            Err(format!("`{pattern}` matches both `{first}` and `{second}`"))
        }
    }
}
