//! GraphML, and the traffic flows of VTR.

use std::collections::{BTreeMap, HashMap};

use roxmltree::{Document, Node, ParsingOptions};

use super::{Edge, GraphFile};

pub fn read(text: &str) -> Result<GraphFile, String> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| format!("not valid XML: {error}"))?;
    let root = document.root_element();
    match root.tag_name().name() {
        "graphml" => graphml(root),
        "traffic_flows" => vtr_flows(root),
        other => Err(format!("expected `<graphml>` or `<traffic_flows>`, and not `<{other}>`")),
    }
}

fn error(element: Node, cause: &str) -> String {
    let line = element.document().text_pos_at(element.range().start).row;
    format!("the `<{}>` on line {line} {cause}", element.tag_name().name())
}

fn required<'a>(element: Node<'a, '_>, name: &str) -> Result<&'a str, String> {
    element.attribute(name).ok_or_else(|| error(element, &format!("has no `{name}`")))
}

fn children<'a, 'i>(
    parent: Node<'a, 'i>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'i>> {
    parent.children().filter(move |child| child.tag_name().name() == name)
}

fn ends(graph: &mut GraphFile, element: Node, names: [&str; 2]) -> Result<[usize; 2], String> {
    Ok([graph.node(required(element, names[0])?), graph.node(required(element, names[1])?)])
}

fn graphml(root: Node) -> Result<GraphFile, String> {
    let (mut names, mut defaults) = (HashMap::new(), BTreeMap::new());
    for key in children(root, "key")
        .filter(|key| key.attribute("for").is_none_or(|kind| kind == "edge" || kind == "all"))
    {
        let id = required(key, "id")?;
        let name = key.attribute("attr.name").unwrap_or(id);
        names.insert(id, name);
        defaults.extend(children(key, "default").find_map(|value| Some((name, value.text()?))));
    }
    let mut graphs = root.descendants().filter(|element| element.tag_name().name() == "graph");
    let top = graphs.next().ok_or("there is no `<graph>`")?;
    if let Some(other) = graphs.chain(children(top, "hyperedge")).next() {
        return Err(error(other, "cannot be read: a file has one graph, of plain nodes and edges"));
    }

    let mut graph = GraphFile::default();
    for node in children(top, "node") {
        graph.node(required(node, "id")?);
    }
    for edge in children(top, "edge") {
        let mut values = defaults.clone();
        for data in children(edge, "data") {
            let (key, text) = (required(data, "key")?, data.text().unwrap_or_default().trim());
            // An editor's drawing of the edge is elements, and no text.
            if !text.is_empty() {
                values.insert(names.get(key).unwrap_or(&key), text);
            }
        }
        let is_directed = match edge.attribute("directed") {
            Some(flag) => flag == "true" || flag == "1",
            None => required(top, "edgedefault")? == "directed",
        };
        let attributes =
            values.into_iter().map(|(name, value)| (name.into(), value.trim().into())).collect();
        let ends = ends(&mut graph, edge, ["source", "target"])?;
        graph.edges.push(Edge { ends, is_directed, attributes });
    }
    Ok(graph)
}

fn vtr_flows(root: Node) -> Result<GraphFile, String> {
    const ENDS: [&str; 2] = ["src", "dst"];
    let mut graph = GraphFile { has_patterns: true, ..GraphFile::default() };
    for flow in root.children().filter(Node::is_element) {
        if flow.tag_name().name() != "single_flow" {
            return Err(error(flow, "is no `<single_flow>`"));
        }
        let others = flow.attributes().filter(|attribute| !ENDS.contains(&attribute.name()));
        let attributes = others.map(|other| (other.name().into(), other.value().into())).collect();
        let ends = ends(&mut graph, flow, ENDS)?;
        graph.edges.push(Edge { ends, is_directed: true, attributes });
    }
    Ok(graph)
}
