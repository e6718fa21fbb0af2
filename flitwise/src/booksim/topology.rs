//! BookSim's topologies and routing functions as keys.

use flitwise_network::{
    Config, ConfigError,
    config::{
        Source,
        keys::{MAX_ROUTERS, MAX_STAGES},
    },
};

use super::settings::Settings;
use crate::{Error, inputs::load_files};

const DIMENSION_ORDER: &[&str] = &["dor", "dim_order", "dim_order_ni", "dim_order_pni"];
const IN_A_GRID: &str = "routing is dimension order; routing.algorithm has adaptive ones";

/// Each with the routing functions that are ours, and what ours is.
const TOPOLOGIES: [(&str, &[&str], &str); 7] = [
    ("mesh", DIMENSION_ORDER, IN_A_GRID),
    ("torus", DIMENSION_ORDER, IN_A_GRID),
    (
        "cmesh",
        &["dor_no_express"],
        "routing is dimension order, and the edges have no express links",
    ),
    ("flatfly", &[], "routes are the shortest, from a table, in any order of dimensions"),
    ("fly", &["dest_tag"], "routing is by destination tag"),
    ("fattree", &[], "the way up follows from the destination"),
    ("anynet", &[], "routes are the shortest in links that cannot deadlock"),
];

/// The lines that a topology adds to a config.
#[derive(Default)]
pub struct Layout {
    /// Those above the first table.
    pub links: String,
    /// Those of the three tables.
    pub topology: String,
    pub router: String,
    pub routing: String,
    /// The VCs that its routes need, beyond one.
    pub more_vcs: u32,
}

pub fn read(source: &Source, settings: &mut Settings) -> Result<Layout, Error> {
    let kind = settings.take("topology").unwrap_or("torus");
    let Some((_, functions, routing)) = TOPOLOGIES.iter().find(|known| known.0 == kind) else {
        let hint = format!("`{}` can be imported", TOPOLOGIES.map(|known| known.0).join("`, `"));
        let cause = format!("`topology = {kind}` has no equivalent");
        return Err(settings.error("topology", &cause, Some(&hint)).into());
    };
    let has_long_links = settings.number("use_noc_latency", 1, (0.., "0 or 1"))? == 1;
    let mut layout = match kind {
        "anynet" => anynet(source, settings)?,
        _ => regular(kind, has_long_links, settings)?,
    };
    match settings.take("routing_function") {
        Some("min_adapt") if ["mesh", "torus"].contains(&kind) => {
            layout.routing += "algorithm = \"adaptive\"\n";
            layout.more_vcs += 1;
        }
        Some(function) if !functions.contains(&function) => {
            settings.differs("routing_function", function, routing)
        }
        _ => {}
    }
    Ok(layout)
}

/// A `k`-ary `n`-something.
fn regular(
    kind: &str,
    has_long_links: bool,
    settings: &mut Settings,
) -> Result<Layout, ConfigError> {
    let (k, n) = (settings.count("k", 8)?, settings.number("n", 2, (1..=14, "from 1 to 14"))?);
    if k.checked_pow(n).is_none_or(|nodes| nodes > MAX_ROUTERS) {
        let cause = format!("k = {k} and n = {n} are past the limit of {MAX_ROUTERS} routers");
        return Err(settings.error("k", &cause, None));
    }
    let grid = |kind| format!("kind = \"{kind}\"\nsize = {:?}\n", vec![k; n as usize]);
    let stages = |stages: u32, why: &str| match has_long_links && stages > 0 {
        true => format!("link_stages = {stages}  # use_noc_latency = 1 {why}\n"),
        false => String::new(),
    };
    let mut layout = Layout::default();
    match kind {
        "fly" => layout.topology = format!("kind = \"butterfly\"\nradix = {k}\nstages = {n}\n"),
        "fattree" => layout.topology = format!("kind = \"fat-tree\"\narity = {k}\nlevels = {n}\n"),
        "mesh" => layout.topology = grid(kind),
        "torus" => {
            if k == 2 {
                settings.differs("k", k, "a ring of two has one link each way, and not two");
            }
            layout.topology = grid(kind);
            layout.router = stages(1, "folds a torus, whose links then take two cycles");
            // Rings of five or more need a dateline.
            layout.more_vcs = u32::from(k > 4);
        }
        "cmesh" => {
            let (endpoints, _) = concentration(k, settings)?;
            layout.topology = format!("{}concentration = {endpoints}\n", grid("mesh"));
            layout.router = stages(
                (endpoints / n).saturating_sub(1),
                "has a link take a cycle for each node that it passes",
            );
        }
        _ => {
            let (endpoints, side) = concentration(k, settings)?;
            let factors =
                vec![format!("{{ kind = \"complete\", nodes = {k} }}"); n as usize].join(", ");
            layout.topology =
                format!("kind = \"product\"\nfactors = [{factors}]\nconcentration = {endpoints}\n");
            if has_long_links {
                layout.links = flattened_links([k, n], side, settings);
            }
        }
    }
    Ok(layout)
}

/// The nodes of each router, and those along a side of the tile that they make.
fn concentration(k: u32, settings: &mut Settings) -> Result<(u32, u32), ConfigError> {
    let (nodes, side) = (settings.count("c", 1)?, settings.count("xr", 1)?);
    for (key, usual) in [("x", k), ("y", k), ("yr", side)] {
        let given = settings.count(key, usual)?;
        if given != usual {
            settings.differs(
                key,
                given,
                format!("routers and their nodes lie in squares, so it is {usual}"),
            );
        }
    }
    if nodes > 1 && settings.peek("traffic").is_some_and(|pattern| pattern != "uniform") {
        let reason = "endpoints are numbered router by router, and not row by row, so a pattern pairs others";
        settings.differs("c", nodes, reason);
    }
    Ok((nodes, side))
}

/// The links of a flattened butterfly, which take a cycle for each node that they pass.
fn flattened_links([k, n]: [u32; 2], side: u32, settings: &mut Settings) -> String {
    let (mut tables, mut is_cut_short) = (String::new(), false);
    for from in 0..k.pow(n) {
        for stride in (0..n).map(|dimension| k.pow(dimension)) {
            for to in (1..k - from / stride % k).map(|steps| from + steps * stride) {
                let cycles = side.saturating_mul((from % k).abs_diff(to % k) + (to / k - from / k));
                let stages = (cycles - 1).min(MAX_STAGES);
                is_cut_short |= stages < cycles - 1;
                if stages > 0 {
                    tables += &format!("  {{ routers = [{from}, {to}], stages = {stages} }},\n");
                }
            }
        }
    }
    if is_cut_short {
        settings.differs("use_noc_latency", 1, format!("a link has {MAX_STAGES} stages at most"));
    }
    if side > 3 {
        settings.differs(
            "use_noc_latency",
            1,
            "a node far from its router takes no longer to reach it",
        );
    }
    match tables.is_empty() {
        true => tables,
        false => format!(
            "# use_noc_latency = 1 has a link take a cycle for each node that it passes.\nlink = [\n{tables}]\n\n"
        ),
    }
}

/// The graph of a `network_file`, with its slow links.
fn anynet(source: &Source, settings: &mut Settings) -> Result<Layout, Error> {
    let missing = settings.error("topology", "an anynet needs a `network_file`", None);
    let file = settings.take("network_file").ok_or(missing)?;
    let named = format!("topology.kind = \"custom\"\ntopology.anynet = \"{file}\"");
    let config = load_files(Config::parse(&source.name, &named)?)?;
    for note in &config.notes {
        settings.differs("network_file", file, note);
    }
    let mut layout = Layout::default();
    for line in config.text().split_inclusive('\n') {
        match line.strip_prefix("topology.") {
            Some(line) => layout.topology += line,
            None => layout.links += line,
        }
    }
    Ok(layout)
}
