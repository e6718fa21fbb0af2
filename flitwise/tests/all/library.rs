//! The library, as a user's own tests call it.

use flitwise::{Arrival, Bench, BenchError};

use crate::support::{MESH_3X3, toml};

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
    let seen =
        Vec::from_iter(arrived.iter().map(|own| (own.source, own.destination, &own.data[..])));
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
