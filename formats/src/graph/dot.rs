//! Graphviz's DOT language, by the grammar of its manual.

use std::collections::{BTreeMap, HashMap};

use regex_lite::Regex;

use super::{Edge, GraphFile};

/// Comments are tokens too, so that nothing within them is taken for one.
const TOKEN: &str = r#"(?s)//[^\n]*|#[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"|<(?:[^<>]|<[^<>]*>)*>|->|--|-?(?:[\w.]|[^\x00-\x7f])+|\S"#;
const MOST_NESTED: usize = 64;
const MOST_EDGES: usize = 1 << 20;

type Attributes = BTreeMap<String, String>;

pub fn read(text: &str) -> Result<GraphFile, String> {
    let token = Regex::new(TOKEN).expect("the expression is fixed");
    let is_code = |token: &&str| !["//", "#", "/*"].iter().any(|mark| token.starts_with(mark));
    let mut tokens =
        Vec::from_iter(token.find_iter(text).map(|found| found.as_str()).filter(is_code));
    tokens.reverse();
    let mut parser = Parser { text, tokens, graph: GraphFile::default(), is_directed: false };

    let is_strict = parser.take("strict");
    parser.is_directed = parser.take("digraph");
    if !parser.is_directed {
        parser.expect("graph")?;
    }
    parser.body(Attributes::new(), 0)?;
    if !parser.tokens.is_empty() {
        return Err(parser.error("the end of the file, after one graph"));
    }
    let Parser { mut graph, is_directed, .. } = parser;
    if is_strict {
        graph.edges = merged(graph.edges, is_directed);
    }
    Ok(graph)
}

/// In a strict graph, an edge that comes again only changes the attributes of the first.
fn merged(edges: Vec<Edge>, is_directed: bool) -> Vec<Edge> {
    let (mut places, mut merged) = (HashMap::new(), Vec::<Edge>::new());
    for edge in edges {
        let [a, b] = edge.ends;
        let ends = if is_directed { [a, b] } else { [a.min(b), a.max(b)] };
        let place = *places.entry(ends).or_insert(merged.len());
        let Some(first) = merged.get_mut(place) else {
            merged.push(edge);
            continue;
        };
        first.attributes = Attributes::from_iter(first.attributes.drain(..).chain(edge.attributes))
            .into_iter()
            .collect();
    }
    merged
}

struct Parser<'t> {
    text: &'t str,
    /// Those that are left, the next one last.
    tokens: Vec<&'t str>,
    graph: GraphFile,
    is_directed: bool,
}

impl<'t> Parser<'t> {
    fn is_next(&self, token: &str) -> bool {
        self.tokens.last().is_some_and(|next| next.eq_ignore_ascii_case(token))
    }

    fn take(&mut self, token: &str) -> bool {
        self.is_next(token) && self.tokens.pop().is_some()
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.take(token) { Ok(()) } else { Err(self.error(&format!("`{token}`"))) }
    }

    fn error(&self, expected: &str) -> String {
        let Some(next) = self.tokens.last() else {
            return format!("expected {expected}, but the file ends");
        };
        let before = &self.text[..next.as_ptr().addr() - self.text.as_ptr().addr()];
        format!(
            "expected {expected} on line {}, and not `{next}`",
            1 + before.matches('\n').count()
        )
    }

    /// An identifier, a number or a string.
    fn name(&mut self) -> Result<&'t str, String> {
        let is_name = |token: &mut &str| {
            token.contains(|c: char| c.is_alphanumeric() || c == '_')
                || token.len() > 1 && token.starts_with(['"', '<'])
        };
        let name = self.tokens.pop_if(is_name).ok_or_else(|| self.error("a name"))?;
        Ok(name.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')).unwrap_or(name))
    }

    /// Adds any lists in square brackets to `attributes`.
    fn attributes(&mut self, attributes: &mut Attributes) -> Result<(), String> {
        while self.take("[") {
            while !self.take("]") {
                let name = self.name()?;
                self.expect("=")?;
                attributes.insert(name.into(), self.name()?.into());
                let _ = self.take(",") || self.take(";");
            }
        }
        Ok(())
    }

    /// Reads a graph's or a subgraph's name and statements, and gives its nodes.
    fn body(&mut self, mut defaults: Attributes, depth: usize) -> Result<Vec<usize>, String> {
        if depth > MOST_NESTED {
            return Err(self.error("subgraphs that are nested less deeply"));
        } else if !self.is_next("{") {
            self.name()?;
        }
        self.expect("{")?;
        let mut nodes = Vec::new();
        while !self.take("}") {
            if self.take("edge") {
                self.attributes(&mut defaults)?;
            } else if self.take("graph") || self.take("node") {
                self.attributes(&mut Attributes::new())?;
            } else if self.tokens.iter().nth_back(1) == Some(&"=") {
                self.name()?;
                self.expect("=")?;
                self.name()?;
            } else {
                nodes.extend(self.chain(&defaults, depth)?);
            }
            self.take(";");
        }
        nodes.sort_unstable();
        nodes.dedup();
        Ok(nodes)
    }

    /// Reads nodes with any edges between them, as in `a -> b -> {c d} [latency=2]`.
    fn chain(&mut self, defaults: &Attributes, depth: usize) -> Result<Vec<usize>, String> {
        let mut steps = vec![self.nodes(defaults, depth)?];
        while self.take(if self.is_directed { "->" } else { "--" }) {
            steps.push(self.nodes(defaults, depth)?);
        }
        let mut attributes = defaults.clone();
        self.attributes(&mut attributes)?;
        let (is_directed, is_reversed) = match attributes.remove("dir").as_deref() {
            Some("forward") => (true, false),
            Some("back") => (true, true),
            Some("both" | "none") => (false, false),
            _ => (self.is_directed, false),
        };
        for pair in steps.windows(2) {
            if self.graph.edges.len() + pair[0].len() * pair[1].len() > MOST_EDGES {
                return Err(format!("the graph is past the limit of {MOST_EDGES} edges"));
            }
            for (&tail, &head) in
                pair[0].iter().flat_map(|tail| pair[1].iter().map(move |head| (tail, head)))
            {
                let ends = if is_reversed { [head, tail] } else { [tail, head] };
                let attributes = attributes.clone().into_iter().collect();
                self.graph.edges.push(Edge { ends, is_directed, attributes });
            }
        }
        Ok(steps.concat())
    }

    /// Reads a subgraph, or nodes with commas between them. A node's port only places the line.
    fn nodes(&mut self, defaults: &Attributes, depth: usize) -> Result<Vec<usize>, String> {
        if self.take("subgraph") || self.is_next("{") {
            return self.body(defaults.clone(), depth + 1);
        }
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.take(",") {
            let name = self.name()?;
            nodes.push(self.graph.node(name));
            while self.take(":") {
                self.name()?;
            }
        }
        Ok(nodes)
    }
}
