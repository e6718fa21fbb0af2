//! A graph from a file of DOT or XML, which may be a topology or the flows between tasks.

mod dot;
mod xml;

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

use crate::{Column, Notes, TableError, error::quoted};

/// The attributes that only say how an edge is drawn.
const STYLES: [&str; 12] = [
    "arrowhead",
    "arrowsize",
    "arrowtail",
    "color",
    "constraint",
    "fontcolor",
    "fontname",
    "fontsize",
    "id",
    "penwidth",
    "pos",
    "style",
];

/// An edge of a [`GraphFile`].
#[derive(Clone, Debug)]
pub struct Edge {
    /// Its two nodes, by their places.
    pub ends: [usize; 2],
    /// Whether it runs only from the first to the second.
    pub is_directed: bool,
    /// Names and values.
    pub attributes: Vec<(String, String)>,
}

impl Edge {
    /// The name and the value of the attribute that is called as a table's column would be.
    pub fn attribute(&self, column: &Column) -> Option<&(String, String)> {
        Some(&self.attributes[column.place(self.attributes.iter().map(|(name, _)| &**name))?])
    }
}

/// The nodes and edges of a file.
#[derive(Debug, Default)]
pub struct GraphFile {
    /// Their names, in the order in which the file first has them.
    pub nodes: Vec<String>,
    /// The edges.
    pub edges: Vec<Edge>,
    /// Whether the names are regular expressions, as VTR's are.
    pub has_patterns: bool,
    places: HashMap<String, usize>,
}

type Parser = fn(&str) -> Result<GraphFile, String>;

fn parser(name: &str) -> Option<Parser> {
    match Path::new(name).extension()?.to_ascii_lowercase().to_str()? {
        "dot" | "gv" => Some(dot::read),
        "graphml" | "xml" | "flows" => Some(xml::read),
        _ => None,
    }
}

impl GraphFile {
    /// The largest file.
    pub const MAX_BYTES: u64 = 16 << 20;

    /// Whether a file's name says that it holds a graph, and no table.
    pub fn is_named(name: &str) -> bool {
        parser(name).is_some()
    }

    /// Reads the text of such a file.
    pub fn read(name: &str, text: &str) -> Result<Self, TableError> {
        let graph =
            parser(name).map_or(Err("its name has no known ending".into()), |read| read(text));
        let graph = graph.map_err(|cause| TableError::in_file(name, cause))?;
        match graph.edges.is_empty() {
            true => Err(TableError::in_file(name, "the graph has no edge")),
            false => Ok(graph),
        }
    }

    /// The place of a node, which is added if it is new.
    pub(super) fn node(&mut self, name: &str) -> usize {
        *self.places.entry(name.into()).or_insert_with(|| {
            self.nodes.push(name.into());
            self.nodes.len() - 1
        })
    }

    /// Each node's number, if their names differ only in one: `0, 1, 2`, or `n0, n1, n2`.
    pub fn numbers_in_names(&self) -> Option<Vec<u32>> {
        let start = self.nodes[0].trim_end_matches(|c: char| !c.is_ascii_digit());
        let (stem, ending) =
            (start.trim_end_matches(|c: char| c.is_ascii_digit()), &self.nodes[0][start.len()..]);
        let numbers = self
            .nodes
            .iter()
            .map(|name| name.strip_prefix(stem)?.strip_suffix(ending)?.parse().ok());
        let numbers: Vec<u32> = numbers.collect::<Option<_>>()?;
        (BTreeSet::from_iter(&numbers).len() == numbers.len()).then_some(numbers)
    }

    /// Numbers the nodes from 0 with no gap, in the order of the numbers in their names or else in
    /// that of the file. A note has the outcome, unless it is those very numbers.
    pub fn numbered(&self, name: &str, notes: Notes) -> Vec<u32> {
        let (written, mut order) = (self.numbers_in_names(), Vec::from_iter(0..self.nodes.len()));
        order.sort_by_key(|&node| written.as_ref().map(|numbers| numbers[node]));
        let mut numbers = vec![0; order.len()];
        for (number, &node) in (0..).zip(&order) {
            numbers[node] = number;
        }
        if written.as_ref() != Some(&numbers) {
            let shown = quoted(order.iter().take(16).map(|&node| &*self.nodes[node]));
            let more = if order.len() > 16 { " and so on" } else { "" };
            notes(format!("{name}: the nodes are numbered from 0 in this order: {shown}{more}"));
        }
        numbers
    }

    /// Names in a note the attributes of edges that are none of `read`, and no style.
    pub fn note_unread(&self, name: &str, read: &[&Column], notes: Notes) {
        let mut unread = BTreeSet::new();
        for edge in &self.edges {
            let used = Vec::from_iter(read.iter().filter_map(|column| edge.attribute(column)));
            let others = edge.attributes.iter().filter(|attribute| !used.contains(attribute));
            unread.extend(others.map(|(name, _)| &**name).filter(|name| !STYLES.contains(name)));
        }
        if !unread.is_empty() {
            notes(format!("{name}: these attributes of edges are not read: {}", quoted(unread)));
        }
    }

    /// An edge as messages call it.
    pub fn title(&self, edge: &Edge) -> String {
        let [from, to] = edge.ends.map(|node| &self.nodes[node]);
        format!("the edge from `{from}` to `{to}`")
    }
}
