//! Turns a config of BookSim 2 into one of ours. The defaults are those of its `booksim_config.cpp`.

mod settings;
mod traffic;

use flitwise_network::{
    Config, ConfigError, Network,
    config::{
        Source,
        keys::{MAX_DEPTH, MAX_ROUTERS, MAX_VCS},
    },
};
use flitwise_report::Imported;

use self::settings::Settings;
use crate::{Error, inputs::load_files};

const DIMENSION_ORDER: &[&str] = &["dor", "dim_order", "dim_order_ni", "dim_order_pni"];

/// Each with the routing functions that are ours, and what ours is.
const TOPOLOGIES: [(&str, &[&str], &str); 5] = [
    ("mesh", DIMENSION_ORDER, "routing is dimension order; routing.algorithm has adaptive ones"),
    ("torus", DIMENSION_ORDER, "routing is dimension order; routing.algorithm has adaptive ones"),
    ("fly", &["dest_tag"], "routing is by destination tag"),
    ("fattree", &[], "the way up follows from the destination"),
    ("anynet", &[], "routes are the shortest in links that cannot deadlock"),
];

/// Settings, by the start or the end of their names, with the values at which they ask for what
/// flitwise does anyway, and what it does otherwise.
const FIXED: [(&[&str], &[&str], &str); 15] = [
    (&["router"], &["iq"], "routers are input-queued"),
    (
        &["_delay", "speculative", "spec_", "noq"],
        &[],
        "a hop takes 2 cycles, and a credit is back 4 after it was spent",
    ),
    (
        &["_allocator", "alloc_iters", "hold_switch_for_packet"],
        &[],
        "VCs and ports go round, and a packet keeps a port unless it stalls",
    ),
    (
        &["arb_type"],
        &["round_robin"],
        "arbiters are round-robin, unless router.arbiter names another",
    ),
    (&["_speedup"], &["1"], "each port moves one flit a cycle"),
    (
        &["wait_for_tail_credit", "vc_busy_when_full"],
        &["0"],
        "a VC is free once its packet's last flit is sent",
    ),
    (
        &["buffer_policy", "buf_size", "output_buffer_size"],
        &["private", "-1"],
        "each VC of each input has its own buffer",
    ),
    (
        &["vct"],
        &["0"],
        "switching is wormhole; cut-through takes router.switching and max_packet_flits",
    ),
    (
        &["classes", "subnets"],
        &["1"],
        "there is one kind of traffic; router.classes gives several their own VCs",
    ),
    (
        &["priority", "class_priority"],
        &["none", "0"],
        "only traffic classes have priorities, by router.class_arbiter",
    ),
    (
        &["use_read_write", "read_", "write_"],
        &["0"],
        "packets get no replies, but with --traffic request-reply",
    ),
    (
        &["c", "xr", "yr"],
        &["1"],
        "each router has one endpoint; topology.concentration gives it more",
    ),
    (&["sim_type"], &["latency", "throughput"], "a run has a set load, and lasts --cycles"),
    (&["_thres"], &[], "a run lasts --cycles, and is saturated if its queues grow"),
    (
        &["sim_count", "include_queuing"],
        &["1"],
        "there is one run, whose latencies include the senders' queues",
    ),
];

/// Why a setting that was not translated has no equivalent; none if it needs none.
fn reason(key: &str, value: &str) -> Option<&'static str> {
    let is_named = |name: &&str| match *name {
        name if name.starts_with('_') => key.ends_with(name),
        name if name.ends_with('_') => key.starts_with(name),
        name => key == name,
    };
    let is_same = |same: &&str| {
        *same == value || value.parse::<f64>().is_ok_and(|own| same.parse() == Ok(own))
    };
    match FIXED.iter().find(|fixed| fixed.0.iter().any(is_named)) {
        Some((_, same, reason)) => (!same.iter().any(is_same)).then_some(reason),
        None => Some("flitwise has no such setting"),
    }
}

/// A count that flitwise has limits for.
fn within(
    settings: &mut Settings,
    (key, default): (&str, u32),
    least: u32,
    most: u32,
) -> Result<u32, ConfigError> {
    let given = settings.count(key, default)?;
    let taken = given.clamp(least, most);
    if taken != given {
        settings.differs(
            key,
            given,
            format!("this network takes {least} to {most}, so it is {taken}"),
        );
    }
    Ok(taken)
}

/// The `[topology]` table of a `k`-ary `n`-something, and the fewest VCs that it can do with.
fn regular(kind: &str, settings: &mut Settings) -> Result<(String, u32), ConfigError> {
    let (k, n) = (settings.count("k", 8)?, settings.number("n", 2, (1..=14, "from 1 to 14"))?);
    if k.checked_pow(n).is_none_or(|nodes| nodes > MAX_ROUTERS) {
        let cause = format!("k = {k} and n = {n} are past the limit of {MAX_ROUTERS} routers");
        return Err(settings.error("k", &cause, None));
    }
    if kind == "torus" && k == 2 {
        settings.differs("k", k, "a ring of two has one link each way, and not two");
    }
    let table = match kind {
        "fly" => format!("kind = \"butterfly\"\nradix = {k}\nstages = {n}\n"),
        "fattree" => format!("kind = \"fat-tree\"\narity = {k}\nlevels = {n}\n"),
        _ => format!("kind = \"{kind}\"\nsize = {:?}\n", vec![k; n as usize]),
    };
    // Rings of five or more need a dateline.
    Ok((table, 1 + u32::from(kind == "torus" && k > 4)))
}

/// The keys for the graph of a `network_file`, and those for its slow links.
fn anynet(source: &Source, settings: &mut Settings) -> Result<[String; 2], Error> {
    let missing = settings.error("topology", "an anynet needs a `network_file`", None);
    let file = settings.take("network_file").ok_or(missing)?;
    let named = format!("topology.kind = \"custom\"\ntopology.anynet = \"{file}\"");
    let text = load_files(Config::parse(&source.name, &named)?)?.text();
    let lines = text.split_inclusive('\n');
    let (own, others) = (
        lines.clone().filter_map(|line| line.strip_prefix("topology.")),
        lines.filter(|line| !line.starts_with("topology.")),
    );
    Ok([own.collect(), others.collect()])
}

fn network(source: &Source, settings: &mut Settings) -> Result<String, Error> {
    let kind = settings.take("topology").unwrap_or("torus");
    let Some((_, functions, routing)) = TOPOLOGIES.iter().find(|own| own.0 == kind) else {
        let hint = format!("`{}` can be imported", TOPOLOGIES.map(|own| own.0).join("`, `"));
        return Err(settings
            .error("topology", &format!("`topology = {kind}` has no equivalent"), Some(&hint))
            .into());
    };
    let ([topology, links], least_vcs) = match kind {
        "anynet" => (anynet(source, settings)?, 1),
        _ => regular(kind, settings).map(|(table, vcs)| ([table, String::new()], vcs))?,
    };
    if let Some(function) = settings.take("routing_function").filter(|own| !functions.contains(own))
    {
        settings.differs("routing_function", function, routing);
    }
    let vcs = within(settings, ("num_vcs", 16), least_vcs, MAX_VCS)?;
    let depth = within(settings, ("vc_buf_size", 8), 1, MAX_DEPTH)?;
    let mut router = format!("virtual_channels = {vcs}\nbuffer_depth = {depth}\n");
    if settings.take("channel_width").is_some() {
        router += &format!("data_width = {}\n", settings.count("channel_width", 0)?);
    }
    if settings.number("use_noc_latency", 1, (0.., "0 or 1"))? == 1 && kind == "torus" {
        router += "link_stages = 1  # use_noc_latency = 1 folds a torus, whose links then take two cycles\n";
    }
    Ok(format!(
        "{links}[topology]\n{topology}\n[router]\n{router}\n\
         [routing]\nin_order = false  # in BookSim a packet takes any free VC\n"
    ))
}

pub fn import(source: &Source) -> Result<Imported, Error> {
    let mut settings = Settings::read(source)?;
    let tables = network(source, &mut settings)?;
    let network = Network::new(&Config::parse(&format!("{}, as imported", source.name), &tables)?)?;
    let flags = traffic::flags(&mut settings, &network)?;
    let no_equivalent = settings.unmatched(reason);

    let mut config = format!(
        "# From a BookSim config. For its traffic, give `simulate` or `cosim`:\n#   {}\n",
        flags.join(" ")
    );
    if !no_equivalent.is_empty() {
        config += "#\n# These settings have no equivalent:\n";
        config.extend(no_equivalent.iter().map(|setting| format!("#   {setting}\n")));
    }
    let (config, settings) = (format!("{config}\n{tables}"), network.settings().clone());
    Ok(Imported { config, file: None, flags, no_equivalent, settings })
}
