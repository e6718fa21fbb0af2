//! Losers that are dropped and sent again, or deflected.

use crate::support::{MESH_4X4, Project, number};

#[test]
fn a_packet_is_dropped_three_times_at_most() {
    // Endpoint 2 keeps its own output, and the packet from 0 loses it each time.
    let project = Project::new("line nodes=3 contention='drop' max_packet_flits=200");
    project.write_trace([[0, 2, 2, 200], [0, 0, 2, 4]]);
    let report = project.report("simulate", "--replay trace.csv", 0);
    assert_eq!([&report["drops"], &report["packets_delivered"]], [3, 2]);
    let hot = "--traffic hotspot:5:1 --load 1 --sink-stall 0.5";
    let run = Project::new(&format!("{MESH_4X4} contention='drop' max_packet_flits=4"))
        .report("simulate", hot, 0);
    assert!(number(&run["drops"]) <= 3.0 * number(&run["packets_delivered"]));
    assert!(
        run["senders"]
            .as_array()
            .unwrap()
            .iter()
            .all(|sender| number(&sender["accepted_load"]) > 0.0)
    );
}

#[test]
fn dropping_routers_equal_the_model() {
    let project = Project::new(
        "line nodes=4 data_width=8 contention='drop' max_packet_flits=3 virtual_channels=2 link=[{routers=[1,2],stages=2}]",
    );
    assert!(number(&project.passes_all()["drops"]) > 100.0);
}

#[test]
fn a_flit_takes_a_cycle_for_each_router_and_a_ring_for_each_deflection() {
    let project = Project::new("torus size=[4,4] one_way=true contention='deflect'");
    assert_eq!(project.latency([0, 15, 1], ""), 7);
    // The flit from 4 finds the ring north of router 5 taken by the one from 1.
    project.write_trace([[0, 1, 9, 1], [0, 4, 9, 1]]);
    let report = project.report("simulate", "--replay trace.csv --log log.csv", 0);
    assert_eq!(report["deflections"], 1);
    assert_eq!(Vec::from_iter(project.read_log().iter().map(|row| row[4])), [3, 3 + 4]);
}

#[test]
fn no_flit_circles_and_no_sender_waits_for_ever() {
    // Endpoint 1 fills the ring that endpoint 4's flit must turn into, and that endpoint 5 sends by.
    let project = Project::new("torus size=[4,4] one_way=true contention='deflect'");
    project.write_trace([[0, 1, 13, 20_000], [10, 4, 9, 1], [10, 5, 9, 1]]);
    project.report("simulate", "--replay trace.csv --log log.csv", 0);
    let arrivals = Vec::from_iter(project.read_log().iter().map(|row| row[4]));
    assert!(arrivals[1..].iter().all(|cycle| (1024..1100).contains(cycle)), "{arrivals:?}");
}

#[test]
fn deflecting_routers_equal_the_model() {
    for description in
        ["torus size=[3,3] one_way=true", "mesh size=[3,2] dimension_order=[1,0] user_width=2"]
    {
        let project = Project::new(&format!("{description} data_width=8 contention='deflect'"));
        assert!(number(&project.passes_all()["deflections"]) > 100.0);
    }
}
