//! Endpoints that differ: roles, who talks to whom, and sidebands.

use flitwise_network::{Config, EndpointId, Network, StreamId};
use insta::assert_snapshot;

use crate::{
    faults::caught,
    support::{MESH_2X2, MESH_3X3, Project, number},
    verilog::lint_and_run_testbench,
};

const PIPELINE: [&str; 5] = [
    "name = 'camera', router = 0, role = 'send', talks_to = ['filter']",
    "name = 'filter', router = 4, talks_to = ['display', 'log', 'filter']",
    "name = 'display', router = 8, role = 'receive'",
    "name = 'log', router = 4, role = 'receive'",
    "name = 'host', router = 3",
];

fn pipeline() -> Project {
    Project::with_endpoints(&format!("{MESH_3X3} keep=true user_width=40 data_width=12"), &PIPELINE)
}

#[test]
fn listed_pairs_arrive_and_the_others_get_bad_dest() {
    let project = pipeline();
    // The host reaches all but the camera, which only sends.
    assert!(lint_and_run_testbench(&project).starts_with("PASS: 8 packets"));
    assert!(
        number(
            &project.passes("--cycles 3000 --misaddress 0.1 --reset-at 900")["packets_discarded"]
        ) > 20.0
    );
    project.passes("--cycles 1000 --load 1 --traffic tornado --check promises");
    project.write_trace((0..5).flat_map(|from| (0..8).map(move |to| [0, from, to, 3])));
    let report = project.passes("--replay trace.csv --log log.csv");
    assert_eq!(
        (number(&report["packets_delivered"]), number(&report["packets_discarded"])),
        (8.0, 32.0)
    );
    let log = project.read("log.csv");
    let mut delivered =
        Vec::from_iter(log.lines().skip(1).filter(|row| !row.ends_with(',')).map(|row| &row[2..5]));
    delivered.sort_unstable();
    assert_eq!(delivered, ["0,1", "1,1", "1,2", "1,3", "4,1", "4,2", "4,3", "4,4"]);
}

#[test]
fn only_what_some_pair_uses_is_built() {
    let project = pipeline();
    let network =
        Network::new(&Config::parse("noc.toml", &project.read("noc.toml")).unwrap()).unwrap();
    let (mut used, mut built) = (Vec::new(), Vec::new());
    for from in StreamId::all(5) {
        for &to in network.reach(from).endpoints() {
            let mut input = network.topology().port_of(from).1;
            for (router, hop) in network.plane().path(from, to) {
                used.push((router, std::mem::replace(&mut input, hop.port), hop.port));
            }
        }
    }
    for (router, variant) in network.plane().built_routers() {
        let variant = &network.plane().variants[variant];
        for output in &variant.outputs {
            built.extend(
                output
                    .inputs
                    .iter()
                    .map(|&input| (router, variant.inputs[input].port, output.port)),
            );
        }
    }
    used.sort();
    used.dedup();
    built.sort();
    assert_eq!(built, used);
    assert!(!network.reach(StreamId(0)).has(EndpointId(2)));

    project.report("generate", "-o rtl", 0);
    let wrapper = project.read("rtl/noc_ports.v");
    assert!(
        wrapper.contains("wire [1:0] s_camera_axis_tkeep")
            && wrapper.contains("wire [39:0] m_log_axis_tuser")
    );
    assert!(!wrapper.contains("m_camera") && !wrapper.contains("s_display"));
    assert_eq!(project.report("route", "0 1", 0)["path"], serde_json::json!([0, 1, 4]));
    assert!(project.run("route noc.toml 0 2").exits(2).stderr.contains("does not talk to"));
}

#[test]
fn a_ring_needs_no_dateline_where_no_route_closes_it() {
    let ends = [
        "name = 'a', talks_to = ['c']",
        "name = 'b', talks_to = ['c']",
        "name = 'c', talks_to = []",
    ];
    let project = Project::with_endpoints("ring nodes=3 one_way=true", &ends);
    assert_eq!(project.report("analyze", "", 0)["virtual_channels"], 1);
    let closed = "--set endpoint.b.talks_to=['a'] --set endpoint.c.talks_to=['b']";
    assert_eq!(project.report("analyze", closed, 0)["virtual_channels"], 2);
}

#[test]
fn a_wrong_sideband_bit_is_caught_and_saved_with_its_payload() {
    let project = Project::new("line nodes=2 data_width=8 keep=true user_width=3 classes=2");
    project.edit_block("egress", "skid_q      <= beat_o;", "skid_q <= beat_o | 1 << 10;");
    assert_eq!(
        caught(&project, "", "mismatch")["mismatch"]["field"],
        "m_axis_tuser, first at bit 1"
    );
    let stimulus = project.read("small/stimulus.toml");
    assert!(
        ["class = ", "keep = [", "user = ["].iter().all(|key| stimulus.contains(key)),
        "{stimulus}"
    );
}

#[test]
fn options_that_are_off_change_no_byte() {
    let project = Project::new(MESH_2X2);
    let off = [
        "keep=false",
        "user_width=0",
        "classes=1",
        "class_arbiter=priority",
        "link_stages=0",
        "counter_bits=0",
    ];
    let flags = off.map(|key| format!("--set router.{key}")).join(" ");
    let hash =
        |flags: &str| project.report("generate", &format!("-o rtl {flags}"), 0)["rtl_hash"].clone();
    let plain = hash("");
    assert_eq!(hash(&flags), plain);
    assert_eq!(hash("--set endpoint=[{name='a'},{name='b'},{name='c'},{name='d'}]"), plain);
}

#[test]
fn mistakes_in_tables_are_located() {
    const CPU: &str = "name = 'cpu', role = 'initiator', bus = 'wishbone'";
    let target = |name: &str, rest: &str| {
        format!("name = '{name}', role = 'target', bus = 'axi4-lite', {rest}")
    };
    let ram = &*target("ram", "base = 0, size = 0x1000");
    let cases: &[(&str, &[&str])] = &[
        ("", &["name = 'a', clokc = 'x'"]),
        ("", &["name = 'a', data_width = 8"]),
        ("", &["router = 1"]),
        ("", &["name = 'a'", "name = 'A'"]),
        ("", &["name = 'a', router = 4"]),
        ("endpoint_names=['a']", &["name = 'a'"]),
        ("", &["name = 'ram'", "name = 'a', talks_to = ['rom']"]),
        ("", &["name = 'a', role = 'send'", "name = 'b', talks_to = ['a']"]),
        ("", &["name = 'a', role = 'receive'"]),
        ("", &["name = 'a', clock = 'x);'"]),
        ("", &["name = 'a', bus = 'wishbone'"]),
        ("", &["name = 'a', role = 'target'"]),
        ("", &["name = 'a', base = 0"]),
        ("", &[CPU, &target("ram", "base = 0")]),
        ("", &[CPU, &target("ram", "base = 2, size = 8")]),
        ("", &[CPU, &target("ram", "base = 0xffff_fff0, size = 32")]),
        ("", &[CPU, ram, &target("rom", "base = 0xffc, size = 8")]),
        ("", &[&format!("{CPU}, outstanding = 2"), ram]),
        ("", &[CPU, ram, "name = 'a', talks_to = ['ram']"]),
        ("classes=1", &[CPU, ram]),
        ("in_order=false virtual_channels=2", &[CPU, ram]),
        ("width=48", &[CPU, ram]),
        ("classes=9 virtual_channels=2", &[CPU, ram]),
        ("name='clk_x'", &["name = 'a', clock = 'x'"]),
        ("link=[{routers=[0,3],stages=1}]", &[CPU, ram]),
        ("link=[{routers=[0,1],stages=1},{routers=[1,0],stages=2}]", &[CPU, ram]),
    ];
    let error = |(keys, endpoints): &(&str, &[&str])| {
        Project::with_endpoints(&format!("{MESH_2X2} {keys}"), endpoints)
            .run("analyze noc.toml")
            .exits(2)
            .stderr
    };
    assert_snapshot!(cases.iter().map(error).collect::<String>());
}
