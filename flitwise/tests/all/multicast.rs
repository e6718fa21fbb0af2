//! Packets for groups, which are copied inside the network.

use flitwise_cosim::Bench;

use crate::support::{MESH_4X4, Project, network, number};

const GROUPS: &str = "max_packet_flits=4 group=[{name='all'},{name='some',members=[1,4,6]}]";

#[test]
fn each_member_gets_one_copy_and_no_other_endpoint_does() {
    for topology in [
        MESH_4X4,
        "torus size=[5,5]",
        "torus size=[3,3] one_way=true virtual_channels=3",
        "hypercube dimensions=3 virtual_channels=2",
        "omega endpoints=8",
        "butterfly radix=3 stages=2",
        "baseline endpoints=8",
        "benes endpoints=8",
        "clos n=3 m=3 r=3",
        "fat-tree arity=2 levels=3",
        "tree arity=2 levels=3",
    ] {
        let network = network(&format!("{topology} {GROUPS}"));
        let (endpoints, mut bench) = (network.endpoints() as u16, Bench::model(&network));
        for (group, members) in
            [(endpoints, Vec::from_iter(0..endpoints)), (endpoints + 1, vec![1, 4, 6])]
        {
            for from in 0..endpoints {
                bench.send(from, group, &[from.into(); 6]).unwrap();
            }
            let mut got = Vec::from_iter(
                bench.run().unwrap().iter().map(|arrival| (arrival.source, arrival.destination)),
            );
            got.sort_unstable();
            let all = (0..endpoints).flat_map(|from| members.iter().map(move |&to| (from, to)));
            assert_eq!(got, Vec::from_iter(all), "{topology}");
        }
        // Many senders at once, among packets for one endpoint and receivers that stall.
        for depth in [1, 4] {
            let flags = format!(
                "--load 1 --multicast 0.3 --packet-flits 1..9 --sink-stall 0.5 --cycles 3000 --set router.buffer_depth={depth}"
            );
            let run = Project::new(&format!("{topology} {GROUPS}")).report("simulate", &flags, 0);
            assert!(
                run["packets_sent"] == run["packets_delivered"] && number(&run["copies"]) > 100.0
            );
        }
    }
}

#[test]
fn a_tree_takes_fewer_channels_and_cycles_than_repeated_unicast() {
    let project = Project::new(&format!("{MESH_4X4} {GROUPS}"));
    let report = project.report("route", "0 ALL", 0);
    assert_eq!(
        [&report["destination"], &report["multicast"]["channels"], &report["unicast"]["channels"]],
        [16, 15, 48]
    );
    assert!(
        number(&report["multicast"]["last_copy"]) < 0.6 * number(&report["unicast"]["last_copy"])
    );
    assert_eq!(project.report("route", "0 17", 0)["path"], serde_json::json!([0, 1, 2, 4, 6]));
    project.report("generate", "-o rtl", 0);
    assert!(
        project.read("rtl/noc.v").contains("[79:0] s_axis_tdest")
            && project.read("rtl/noc.v").contains("[63:0] m_axis_tid")
    );
    assert!(project.read("rtl/noc_endpoints.vh").contains("NOC_GROUP_SOME 5'd17"));
}

#[test]
fn the_estimate_and_the_drawing_follow_the_tree() {
    let project = Project::new(&format!("{MESH_4X4} max_packet_flits=4 group=[{{name='all'}}]"));
    // A receiver gets 0.9 of a sender's load, and 16 times 0.1 as copies.
    let sweep = project.report("sweep", "--multicast 0.1 --loads 0.002 --cycles 100000", 0);
    let curve = &sweep["designs"][0];
    assert_eq!(curve["channel_load_bound"], 0.4);
    let latency = number(&curve["points"][0]["mean_latency"]);
    assert!((number(&curve["zero_load_latency"]) / latency - 1.0).abs() < 0.08, "{curve}");
    let drawn =
        project.report("draw", "-o tree.svg --route 0 all --set group.all.members=[2,5]", 0);
    assert_eq!(drawn["path"], serde_json::json!([0, 1, 2, 5]));
}

#[test]
fn routes_that_meet_again_make_a_tree_where_order_is_not_kept() {
    let project = Project::new(&format!(
        "{MESH_4X4} failed_routers=[5] max_packet_flits=4 group=[{{name='all'}}]"
    ));
    assert!(project.refusal("").contains("set routing.in_order = false"));
    let flags =
        "--load 1 --multicast 0.3 --sink-stall 0.5 --cycles 3000 --set routing.in_order=false";
    let run = project.report("simulate", flags, 0);
    assert!(run["packets_sent"] == run["packets_delivered"] && number(&run["copies"]) > 100.0);
}

#[test]
fn forks_equal_the_model_and_keep_order_with_unicast() {
    let groups = "max_packet_flits=3 group=[{name='all'},{name='some',members=[0,3]}]";
    for description in [
        "ring nodes=5 virtual_channels=3 keep=true",
        "omega endpoints=4 switching='store-and-forward' counter_bits=8",
    ] {
        let report = Project::new(&format!("{description} data_width=8 {groups}")).passes_all();
        assert!(number(&report["copies"]) > 100.0);
    }
}

#[test]
fn a_table_of_thousands_of_bits_that_ends_in_zeros_runs_under_verilator() {
    let groups = (0..33).map(|group| format!("{{name='g{group}',members=[{},4]}}", group % 4));
    let groups = Vec::from_iter(groups).join(",");
    let project = Project::new(&format!(
        "ring nodes=5 virtual_channels=3 data_width=4 max_packet_flits=2 group=[{groups}]"
    ));
    project.passes("--cycles 1000 --multicast 0.8");
}

#[test]
fn a_wrong_group_is_refused() {
    let project =
        Project::new(&format!("{MESH_4X4} max_packet_flits=4 endpoint_names=['cpu','ram']"));
    for (groups, cause) in [
        ("[{name='a',members=[16]}]", "there is no endpoint 16"),
        ("[{name='a',members=['rom']}]", "did you mean `ram`"),
        ("[{name='a',members=['ram',1]}]", "endpoint 1 is listed twice"),
        ("[{name='a',members=[]}]", "one or more endpoints"),
        ("[{name='CPU'}]", "has this name too"),
        ("[{name='a'},{name='A'}]", "has this name too"),
        ("[{members=[0]}]", "`group.name` is missing"),
        ("[{name='a'}] --set topology.size=[64,64]", "past the limit of 2^20"),
    ] {
        let error = project.refusal(&format!("--set group={groups}"));
        assert!(error.contains(cause), "{groups}: {error}");
    }
    assert!(
        project.report("simulate", "--multicast 0.5", 2)["error"].to_string().contains("[[group]]")
    );
}
