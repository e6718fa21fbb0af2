//! The manual's table of what is refused is the code's: each pair in it is refused, and no other is.

use std::{collections::BTreeSet, fs};

use crate::support::repository;

const CUT: &str = "router.max_packet_flits = 4";
const UNORDERED: &str = "routing.in_order = false";
const BUSES: &str = "{ name = 'cpu', role = 'initiator', bus = 'axi4-lite' }; { name = 'ram', role = 'target', bus = 'axi4-lite', base = 0, size = 64 }";

/// What the manual calls each feature, with its key and those that it needs. A table is an endpoint's.
const FEATURES: [(&str, &[&str]); 20] = [
    ("cut-through", &["router.switching = 'cut-through'", CUT]),
    ("store-and-forward", &["router.switching = 'store-and-forward'", CUT]),
    ("circuits", &["router.switching = 'circuit'"]),
    ("drops", &["router.contention = 'drop'", CUT]),
    ("deflection", &["router.contention = 'deflect'"]),
    ("groups", &["group = [{ name = 'both', members = ['a', 'b'] }]", CUT]),
    ("adaptive routing", &["routing.algorithm = 'west-first'", UNORDERED]),
    ("source routing", &["routing.algorithm = 'source'"]),
    ("table routing", &["routing.algorithm = 'table'"]),
    ("recovery", &["routing.deadlock = 'recover'"]),
    ("another arbiter", &["router.arbiter = 'first-come'"]),
    ("several VCs", &["router.virtual_channels = 2"]),
    ("several classes", &["router.classes = 2"]),
    ("a buffer depth", &["router.buffer_depth = 9"]),
    ("link stages", &["router.link_stages = 1"]),
    ("counters", &["router.counter_bits = 8"]),
    ("sidebands", &["router.keep = true"]),
    ("buses", &[BUSES]),
    ("an endpoint's own clock", &["{ name = 'slow', clock = 'far' }"]),
    ("an endpoint's own reset", &["{ name = 'apart', reset = 'apart' }"]),
];

fn is_accepted(lines: &[&str]) -> bool {
    let (tables, keys): (Vec<_>, Vec<_>) = BTreeSet::from_iter(lines.iter().copied())
        .into_iter()
        .partition(|line| line.starts_with('{'));
    let mut tables =
        Vec::from_iter(tables.iter().flat_map(|line| line.split("; ")).map(String::from));
    // Deflection needs an endpoint on each router.
    let plain = ["a", "b", "c", "d", "e", "f"].map(|name| format!("{{ name = '{name}' }}"));
    tables.extend(plain.into_iter().take(6 - tables.len()));
    let text = format!(
        "topology = {{ kind = 'mesh', size = [3, 2] }}\nendpoint = [{}]\n{}",
        tables.join(", "),
        keys.join("\n")
    );
    flitwise::network(&text).is_ok()
}

fn pair<'a>(a: &'a str, b: &'a str) -> [&'a str; 2] {
    [a.min(b), a.max(b)]
}

#[test]
fn the_table_of_refusals_is_whole_and_true() {
    let page = fs::read_to_string(repository().join("docs/mechanisms.md")).unwrap();
    let rows = page
        .split("## What is refused")
        .nth(1)
        .unwrap()
        .lines()
        .filter(|line| line.starts_with('|'))
        .skip(2);
    let mut listed = BTreeSet::new();
    for row in rows {
        let cells = Vec::from_iter(row.split(" | "));
        for a in cells[0].trim_start_matches("| ").split(", ") {
            listed.extend(cells[1].split(", ").map(|b| pair(a, b)));
        }
    }
    let mut refused = BTreeSet::new();
    for (place, (a, its_lines)) in FEATURES.iter().enumerate() {
        assert!(is_accepted(its_lines), "{a}");
        for (b, other_lines) in &FEATURES[..place] {
            let key =
                |lines: &[&'static str]| lines[0].split(' ').next().filter(|word| *word != "{");
            let share_a_key = key(its_lines).is_some() && key(its_lines) == key(other_lines);
            if !share_a_key && !is_accepted(&[*its_lines, *other_lines].concat()) {
                refused.insert(pair(a, b));
            }
        }
    }
    assert_eq!(Vec::from_iter(refused.symmetric_difference(&listed)), Vec::<&[&str; 2]>::new());
}
