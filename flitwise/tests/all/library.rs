//! The library, as a user's own tests call it.

use flitwise::{
    Arrival, Bench, BenchError, EndpointId, Workload,
    traffic::{Pattern, Stalls},
};
use serde_json::json;

use crate::support::{MESH_3X3, Project, toml};

fn exercise(mut bench: Bench) -> Result<Vec<Arrival>, BenchError> {
    bench.send(0, 8, &[1, 2, 3])?;
    bench.send(4, 12, &[4])?;
    bench.send_after(5, 8, 8, &[u32::MAX])?;
    bench.stall(8, 0..30)?;
    let mut arrived = bench.run()?;
    bench.send(1, 2, &[5; 20])?;
    bench.reset_after(10);
    bench.send_after(11, 1, 2, &[6])?;
    arrived.extend(bench.run()?);
    Ok(arrived)
}

#[test]
#[ignore = "slow"]
fn chosen_packets_arrive_alike_from_the_model_and_the_rtl() {
    let network = flitwise::network(&toml(MESH_3X3)).unwrap();
    let arrived = exercise(Bench::model(&network)).unwrap();
    let seen = Vec::from_iter(
        arrived.iter().map(|arrival| (arrival.source, arrival.destination, &arrival.data[..])),
    );
    assert_eq!(seen, [(8, 8, &[u32::MAX][..]), (0, 8, &[1, 2, 3]), (1, 2, &[6])]);
    assert_eq!(arrived[0].cycle, 30);
    assert_eq!(exercise(Bench::rtl(&network).unwrap()).unwrap(), arrived);
}

#[test]
fn a_packet_that_does_not_suit_the_network_is_refused() {
    let network = flitwise::network(&toml("line nodes=3 data_width=40")).unwrap();
    let mut bench = Bench::model(&network);
    for (source, destination, data, cause) in [
        (3, 0, &[0, 0][..], "no endpoint 3"),
        (0, 4, &[0, 0], "2 bits of tdest"),
        (0, 0, &[], "one or more beats"),
        (0, 0, &[0, 0, 0], "each of 2 x 32"),
        (0, 0, &[0, 256], "40 bits of tdata"),
    ] {
        let error = bench.send(source, destination, data).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(bench.run().unwrap(), []);
}

#[test]
fn the_typed_functions_give_what_the_commands_print() {
    let (network, project) = (flitwise::network(&toml(MESH_3X3)).unwrap(), Project::new(MESH_3X3));
    let workload = Workload::random(Pattern::Uniform, 0.25, 4);
    let simulation = json!(flitwise::simulate(&network, &workload).unwrap());
    assert_eq!(project.report("simulate", "--load 0.25", 0), simulation);
    let analysis = json!(flitwise::analyze(&network, Some(&workload)).unwrap());
    assert_eq!(project.report("analyze", "--traffic uniform", 0), analysis);
    let curve = flitwise::sweep(&network, &workload, &[]).unwrap();
    assert_eq!(
        project.report("sweep", "", 0)["designs"][0]["saturation_load"],
        curve.saturation_load.unwrap()
    );
    let (sender, to) = network.address(EndpointId(0), "8").unwrap();
    assert_eq!(
        project.report("route", "0 8", 0)["latency"],
        flitwise::route(&network, sender, to).unwrap().latency
    );
}

#[test]
fn a_workload_that_does_not_suit_the_network_is_refused() {
    let network = flitwise::network(&toml(MESH_3X3)).unwrap();
    let mut stalled = Workload::random(Pattern::Uniform, 0.1, 4);
    stalled.traffic.sink_stalls = Stalls::Random(1.0);
    for (workload, cause) in [
        (Workload::random(Pattern::Uniform, 1.5, 4), "give a load of 1 or less"),
        (Workload::random(Pattern::Uniform, f64::NAN, 4), "at least 0"),
        (Workload::random(Pattern::Uniform, 0.1, 0), "from 1 to"),
        (Workload::random(Pattern::Fixed(vec![EndpointId(1)]), 0.1, 4), "other endpoints"),
        (stalled, "below 1"),
    ] {
        let error = flitwise::simulate(&network, &workload).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_model_carries_the_payloads_that_it_is_given() {
    let network = flitwise::network(&toml(
        "line nodes=3 data_width=40 keep=true switching='cut-through' max_packet_flits=2",
    ))
    .unwrap();
    let (mut bench, data) = (Bench::model(&network), [1, 2, 3, 4, 5, 6, 7, 8, u32::MAX, 255]);
    bench.send(0, 2, &data).unwrap();
    assert_eq!(bench.run().unwrap()[0].data, data);
}
