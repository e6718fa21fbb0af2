//! Hints lead to configs that are accepted, and keys without an effect are named.

use flitwise_generator::{Verilog, source};
use flitwise_network::{Config, Network};

use crate::{
    random::drawn,
    support::{Project, toml},
};

/// A config's text, a key to a line, with an assignment in place of any of its key.
fn with(text: &str, assignment: &str) -> String {
    without(text, assignment.split(' ').next().unwrap()) + assignment + "\n"
}

fn without(text: &str, key: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.starts_with(&format!("{key} ="))).collect()
}

fn build(text: &str) -> Result<Network, String> {
    Network::new(&Config::parse("noc.toml", text).unwrap()).map_err(|error| error.to_string())
}

/// The config after what a hint says, such as `set a = 1, and leave b out`.
fn followed(text: &str, hint: &str) -> String {
    let hint = hint.split(", so that").next().unwrap().trim_end_matches(", for longer routes");
    hint.split(", and ").fold(text.into(), |text: String, step| {
        match step.split_once(' ').unwrap() {
            ("set", assignment) => with(&text, assignment),
            ("leave", key) => without(&text, key.strip_suffix(" out").unwrap()),
            _ => panic!("{hint}"),
        }
    })
}

const KEYS: [&str; 17] = [
    "router.switching = 'cut-through'",
    "router.switching = 'circuit'",
    "router.contention = 'drop'",
    "router.contention = 'deflect'",
    "router.max_packet_flits = 1",
    "router.buffer_depth = 2",
    "router.virtual_channels = 1",
    "router.classes = 9",
    "router.link_stages = 1",
    "routing.algorithm = 'adaptive'",
    "routing.algorithm = 'west-first'",
    "routing.dimension_order = [1, 0]",
    "routing.deadlock = 'recover'",
    "routing.deadlock = 'allow'",
    "routing.detector = 'fuzzy'",
    "routing.in_order = false",
    "group = [{ name = 'all' }]",
];

#[test]
fn every_hint_for_two_keys_leads_to_a_network() {
    let buses = "endpoint = [{ name = 'a', role = 'initiator', bus = 'wishbone' }, \
                 { name = 'b', role = 'target', bus = 'wishbone', base = 0, size = 16, router = 3 }]";
    let bases = [
        toml("mesh size=[2,2]"),
        toml("torus size=[5,2]"),
        toml("omega endpoints=4"),
        with(&toml("mesh size=[2,2] data_width=8"), buses),
        with(
            &toml("mesh size=[2,2]"),
            "endpoint = [{ name = 'a', clock = 'own' }, { name = 'b' }]",
        ),
    ];
    let mut hints = 0;
    for (base, first, second) in
        bases.iter().flat_map(|base| KEYS.iter().flat_map(move |a| KEYS.map(|b| (base, a, b))))
    {
        let text = with(&with(base, first), second);
        let Err(error) = build(&text) else { continue };
        let Some((_, help)) = error.split_once("help: ") else { panic!("{text}\n{error}") };
        for hint in help.split("; or ") {
            hints += 1;
            assert_eq!(build(&followed(&text, hint)).err(), None, "{text}\n{error}");
        }
    }
    assert!(hints > 500, "{hints}");
}

#[test]
fn a_hint_keeps_what_was_asked_for_where_it_can() {
    let refusal = |description| Project::new(description).refusal("");
    assert!(
        refusal("mesh size=[2,2] switching='cut-through' buffer_depth=2")
            .ends_with("set router.max_packet_flits = 4, and leave router.buffer_depth out")
    );
    assert!(refusal("mesh size=[2,2] timeout=9").ends_with("set routing.deadlock = \"recover\""));
    assert!(refusal("omega endpoints=4 timeout=9").ends_with("leave routing.timeout out"));
}

/// The Verilog without its comments, which tell the settings.
fn hardware(network: &Network) -> Vec<String> {
    let files = Verilog::generate(network).files;
    files.iter().flat_map(|file| source::words(&file.text)).map(String::from).collect()
}

#[test]
fn a_key_that_is_named_as_idle_changes_no_verilog() {
    let mut named = 0;
    for config in (1..=150).map(|case| drawn(1, case)) {
        let network = Network::new(&config).unwrap();
        for note in network.idle_keys(&config).iter().filter(|note| note.starts_with('`')) {
            let plain = build(&without(&config.text(), note.split('`').nth(1).unwrap())).unwrap();
            assert!(hardware(&plain) == hardware(&network), "{note}: {}", config.label());
            named += 1;
        }
    }
    assert!(named > 20, "{named}");
}

#[test]
fn keys_without_an_effect_are_named() {
    for (description, key) in [
        ("mesh size=[2,2] max_packet_flits=4", "router.max_packet_flits"),
        ("mesh size=[2,2] class_arbiter='priority'", "router.class_arbiter"),
        ("mesh size=[2,2] width=64", "bus.width"),
        ("mesh size=[2,2] in_order=false", "routing.in_order"),
        ("torus size=[2,2] one_way=true", "topology.one_way"),
        ("mesh size=[3,1] dimension_order=[1,0]", "routing.dimension_order"),
        ("crossbar endpoints=4 classes=2 class_arbiter='priority'", "router.class_arbiter"),
        ("line nodes=2 link_stages=2 link=[{routers=[0,1],stages=1}]", "router.link_stages"),
        ("crossbar endpoints=4 virtual_channels=8", "router.virtual_channels"),
        ("crossbar endpoints=4 link_stages=2", "router.link_stages"),
    ] {
        let outcome = Project::new(description).run("analyze noc.toml --json").exits(0);
        assert!(
            outcome.stderr.starts_with(&format!("note: `{key}` has no effect")),
            "{description}"
        );
        assert_eq!(outcome.json()["notes"].as_array().unwrap().len(), 1);
    }
    let used = Project::new("mesh size=[2,2] virtual_channels=2 in_order=false");
    assert!(used.report("analyze", "", 0).get("notes").is_none());
}
