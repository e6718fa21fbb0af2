//! A graph's links, as a table or in DOT or GraphML.

use flitwise_network::{
    ConfigError,
    config::{
        Links, Source, Value,
        keys::{self, MAX_STAGES},
        plain_word,
    },
};

use super::{Contents, ROUTERS, latencies::Latencies};
use crate::{
    Column, DESTINATION, GraphFile, Notes, Row, SOURCE, Table, TableError, number, whole_number,
};

/// What the two ends of a link may be called.
const ENDS: [[&Column; 2]; 2] = [
    [SOURCE, DESTINATION],
    [
        &Column::called(&["a", "u", "node1", "router1"]),
        &Column::called(&["b", "v", "node2", "router2"]),
    ],
];
const ONE_WAY: &Column = &Column::called(&["one_way", "directed", "unidirectional"]);
const TWO_WAY: &Column = &Column::called(&["two_way", "bidirectional", "undirected"]);
/// As Gephi writes it. A column of this name may also be the user's own.
const TYPE: &Column = &Column::called(&["type", "direction"]);
const LATENCY: &Column = &Column::called(&["latency", "delay", "cycles"]);
const STAGES: &Column = &Column::called(&["stages", "link_stages"]);

#[derive(Default)]
struct Wiring {
    links: Links,
    latencies: Latencies,
}

impl Wiring {
    /// `latency` and `stages` are as they are written, and empty where they are not.
    fn add(
        &mut self,
        ends: [u32; 2],
        is_one_way: bool,
        [latency, stages]: [&str; 2],
    ) -> Result<(), String> {
        let cycles = |column: &Column, text: &str, least: u32| {
            let most = MAX_STAGES + least;
            let fits = whole_number(text).filter(|n| (least.into()..=most.into()).contains(n));
            fits.map(|number| number as u32 + 1 - least).ok_or_else(|| {
                format!(
                    "`{}` must be a whole number from {least} to {most}, not `{text}`",
                    column.name()
                )
            })
        };
        let cycles = match (latency, stages) {
            ("", "") => 1,
            (_, "") => cycles(LATENCY, latency, 1)?,
            ("", _) => cycles(STAGES, stages, 0)?,
            _ => return Err("a link has a `latency` or `stages`, and not both".into()),
        };
        self.latencies.cycles.insert(ends, cycles);
        if [latency, stages] != ["", ""] {
            self.latencies.stated.insert(ends);
        }
        self.links.add(ends, is_one_way)
    }

    fn contents(self, source: &Source, notes: Notes) -> Result<Contents, ConfigError> {
        let Links { two_way, one_way, .. } = self.links;
        if two_way.is_empty() && one_way.is_empty() {
            return Err(source.error(None, "there is no link below the header", None));
        }
        let mut contents = self.latencies.contents(source, notes)?;
        contents.push((keys::TWO_WAY_LINKS, Value::Rows(two_way)));
        contents.push((keys::ONE_WAY_LINKS, Value::Rows(one_way)));
        Ok(contents)
    }
}

pub fn read(source: &Source, notes: Notes) -> Result<Contents, ConfigError> {
    if GraphFile::is_named(&source.name) {
        return read_graph(source, notes);
    }
    let mut table = Table::open(&source.name, source.text.as_bytes(), notes)?;
    let is_direction = |row: &Row, at: usize| direction(row.field(at)).is_some();
    for ends in ENDS {
        // Only what is below the heading tells whether `type` is about direction.
        table.find(|row| ends.iter().all(|column| column.place(row.fields()).is_some()))?;
        let rows = Vec::from_iter(table.peek());
        let kind = rows.first().and_then(|header| TYPE.place(header.fields()));
        let kind =
            kind.filter(|&at| rows[1..].iter().any(|row| is_direction(row, at))).map(|_| TYPE);
        let optional = [Some(ONE_WAY), Some(TWO_WAY), kind, Some(LATENCY), Some(STAGES)];
        if let Some((places, others)) = table.find_header(ends, optional)? {
            return read_rows(&mut table, places, others)?.contents(source, notes);
        }
    }
    read_bare(source, table)?.contents(source, notes)
}

/// Whether a word of the column [`TYPE`] means one way.
fn direction(word: &str) -> Option<bool> {
    match &*plain_word(word).replace(' ', "-") {
        "directed" | "one-way" | "unidirectional" => Some(true),
        "undirected" | "two-way" | "bidirectional" | "both" | "mutual" => Some(false),
        _ => None,
    }
}

fn flag(word: &str) -> Option<bool> {
    match &*plain_word(word) {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

fn read_rows(
    table: &mut Table<&[u8]>,
    [from, to]: [usize; 2],
    [one_way, two_way, kind, latency, stages]: [Option<usize>; 5],
) -> Result<Wiring, TableError> {
    let mut wiring = Wiring::default();
    while table.advance()? {
        let field = |place: Option<usize>| place.map_or("", |at| table.row.field(at));
        let word = |place, meaning: fn(&str) -> Option<bool>, must: &str| match field(place) {
            "" => Ok(None),
            word => {
                meaning(word).map(Some).ok_or_else(|| table.error(format!("{must}, not `{word}`")))
            }
        };
        let is_one_way = word(one_way, flag, "`one_way` must be true or false")?
            .or(word(two_way, flag, "`two_way` must be true or false")?.map(|is_so| !is_so))
            .or(word(kind, direction, "`type` must be directed or undirected")?);
        let ends = [
            table.whole_number((&Column::called(&["from"]), from), ROUTERS)?,
            table.whole_number((&Column::called(&["to"]), to), ROUTERS)?,
        ];
        wiring
            .add(
                ends.map(|end| end as u32),
                is_one_way == Some(true),
                [field(latency), field(stages)],
            )
            .map_err(|cause| table.error(cause))?;
    }
    Ok(wiring)
}

/// Without a header, every row is a link. NetworkX adds a weight, or attributes in braces.
fn read_bare(source: &Source, mut table: Table<&[u8]>) -> Result<Wiring, ConfigError> {
    let is_link = |row: &Row| {
        let has_more =
            row.field(2).starts_with('{') || row.width() == 3 && number(row.field(2)).is_some();
        (0..2).all(|at| whole_number(row.field(at)).is_some()) && (row.width() == 2 || has_more)
    };
    if !table.starts_with(is_link) {
        return Err(table
            .error("no header that names `from,to`, and no two routers in the first row")
            .into());
    }
    let first = table.peek().next().expect("a row was found");
    if !first.field(2).starts_with('{') {
        table.limit_width(first.width());
    }
    if table.peek().any(|row| !["", "{}"].contains(&row.field(2))) {
        table.note(
            "what follows a link's two routers is not read; under a header, a column `latency` is",
        );
    }
    let wiring = read_rows(&mut table, [0, 1], [None; 5]);
    let counts = [0, 1].map(|at| whole_number(first.field(at)).unwrap_or_default());
    match &wiring {
        Ok(Wiring { links, .. }) if are_counts(counts, &links.two_way[1..]) => {
            let [routers, links] = counts;
            let cause = format!(
                "the first row may be a link, or count {routers} routers and {links} links"
            );
            Err(source.error(
                None,
                &cause,
                Some("delete that row, or put the header `from,to` above it"),
            ))
        }
        _ => Ok(wiring?),
    }
}

/// Whether two numbers are those of the routers and of the links in `links`, as many formats begin.
fn are_counts([routers, count]: [u64; 2], links: &[Vec<u32>]) -> bool {
    let named = std::collections::HashSet::<&u32>::from_iter(links.iter().flatten());
    links.len() as u64 == count && named.len() as u64 == routers && count > 0
}

fn read_graph(source: &Source, notes: Notes) -> Result<Contents, ConfigError> {
    let graph = GraphFile::read(&source.name, &source.text)?;
    if graph.nodes.len() as u64 > ROUTERS.1 + 1 {
        let cause = format!("{} nodes are past the limit of {}", graph.nodes.len(), ROUTERS.1 + 1);
        return Err(source.error(None, &cause, None));
    }
    let (numbers, mut wiring) = (graph.numbered(&source.name, notes), Wiring::default());
    graph.note_unread(&source.name, &[LATENCY, STAGES], notes);
    for edge in &graph.edges {
        let value = |column| edge.attribute(column).map_or("", |(_, value)| value);
        wiring
            .add(
                edge.ends.map(|node| numbers[node]),
                edge.is_directed,
                [LATENCY, STAGES].map(value),
            )
            .map_err(|cause| {
                source.error(None, &format!("{}: {cause}", graph.title(edge)), None)
            })?;
    }
    let is_linked = |node: usize| graph.edges.iter().any(|edge| edge.ends.contains(&node));
    match (0..graph.nodes.len()).find(|&node| !is_linked(node)) {
        Some(node) => {
            Err(source.error(None, &format!("the node `{}` has no edge", graph.nodes[node]), None))
        }
        None => wiring.contents(source, notes),
    }
}
