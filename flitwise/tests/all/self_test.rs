//! The self-test's Verilog under Icarus, read off its pins as a person at a board would.

use std::collections::BTreeSet;

use flitwise_fpga::SelfTest;

use crate::support::{Project, network};

/// The slowest clock that a board may have, which gives the shortest line.
const MHZ: f64 = 3.0;

/// What the LEDs and the UART show, and the line that the model expects.
fn watch(project: &Project, description: &str, flags: &str, lines: u32) -> (Vec<String>, String) {
    project.report("generate", &format!("-o rtl {flags}"), 0);
    let test = SelfTest::new(&network(description), 1, MHZ);
    for file in &test.files {
        project.write(&format!("rtl/{}", file.name), &file.text);
    }
    let mut sources = project.list("rtl");
    sources.retain(|name| name.ends_with(".v") && name != "noc_tb.v" && name != "noc_ports.v");
    let board = "reg rst = 1; initial #1000 rst = 0; \
                 noc_self_test dut (.clk(clk), .rst(rst), .led(led[1:0]), .uart_tx(uart_tx))";
    (project.watch_board("rtl", &sources, board, MHZ, lines), test.expected.line())
}

#[test]
#[ignore = "slow"]
fn right_networks_pass_again_and_again() {
    for description in [
        "line nodes=1 data_width=1",
        "mesh size=[3,2] data_width=9 virtual_channels=2 in_order=false",
        "ring nodes=3 one_way=true data_width=70 buffer_depth=1 buffer_memory='registers'",
        "line nodes=2 endpoint_routers=[0,0,1] data_width=4 buffer_depth=37",
        "line nodes=2 data_width=3 classes=2 keep=true link_stages=1 counter_bits=4 \
         endpoint=[{name='a',role='send'},{name='b'}]",
    ] {
        let (seen, line) = watch(&Project::new(description), description, "", 2);
        assert_eq!(seen, ["leds 11", &line, &line, "leds 01"], "{description}");
    }
}

#[test]
fn it_covers_every_pair_with_mixed_lengths_and_stalls() {
    let description = "line nodes=3 data_width=2";
    let project = Project::new(description);
    project.write(
        "rtl/monitor.v",
        "module monitor;
          genvar e;
          for (e = 0; e < 3; e = e + 1) begin : at
            integer beats = 0;
            always @(posedge board_tb.clk) begin
              if (board_tb.dut.bad_dest[e]) $display(\"seen bad %0d\", e);
              if (board_tb.dut.m_valid[e] && !board_tb.dut.m_ready[e]) $display(\"seen stall %0d\", e);
              if (board_tb.dut.m_valid[e] && board_tb.dut.m_ready[e]) begin
                beats = beats + 1;
                if (board_tb.dut.m_last[e]) begin
                  $display(\"seen pair %0d %0d\\nseen length %0d\", board_tb.dut.m_id[2*e+:2], e, beats);
                  beats = 0;
                end
              end
            end
          end
        endmodule",
    );
    let seen = BTreeSet::from_iter(watch(&project, description, "", 1).0);
    let count = |start: &str| seen.iter().filter(|line| line.starts_with(start)).count();
    assert_eq!([count("seen pair"), count("seen stall"), count("seen bad")], [9, 3, 3]);
    assert!(
        (1..=6).all(|flits| seen.contains(&format!("seen length {flits}")))
            && count("seen length") > 12,
        "{seen:?}"
    );
}

/// The numbers on the line of a faulty network, which must fail, and those of a right one.
#[track_caller]
fn fails(description: &str, block: &str, old: &str, new: &str) -> [Vec<String>; 2] {
    let project = Project::new(description);
    project.edit_block(block, old, new);
    let (seen, right) = watch(&project, description, "--blocks blocks", 1);
    assert!(seen[1].starts_with("FAIL flits=") && seen[2] == "leds 10", "{new}: {seen:?}");
    [&seen[1], &right].map(|line| line.split(' ').skip(1).map(String::from).collect())
}

const BEAT: &str = "assign beat_o   = flowing_q ? flit_i : skid_q;";

/// Bit `bit` of each beat that arrives becomes `value`, in which `b` is the right beat.
fn with_bit(bit: u32, value: &str) -> String {
    format!(
        "wire [WIDTH-1:0] b = flowing_q ? flit_i : skid_q, one = 1;
         assign beat_o = b & ~(one << {bit}) | (one & {value}) << {bit};"
    )
}

#[test]
#[ignore = "slow"]
fn every_bit_of_a_beat_counts() {
    // Three bits of payload, and one of `tid`.
    for bit in 0..4 {
        let [seen, right] = fails("line nodes=2 data_width=3", "egress", BEAT, &with_bit(bit, "0"));
        assert!(seen[..2] == right[..2] && seen[2] != right[2], "{seen:?}");
    }
    for (bit, value) in [(69, "0"), (69, "1"), (64, "b[32]"), (21, "b[20]")] {
        fails("line nodes=1 data_width=70", "egress", BEAT, &with_bit(bit, value));
    }
    fails("line nodes=1", "egress", "flowing_q ? last_i : skid_last_q", "last_i");
}

#[test]
fn one_wrong_bit_in_the_whole_run_fails() {
    let once = "reg [15:0] sent_q; always @(posedge clk) sent_q <= rst ? 0 : sent_q + (tvalid_o && tready_i);
                wire [WIDTH-1:0] b = flowing_q ? flit_i : skid_q; assign beat_o = b ^ (sent_q == 300);";
    fails("line nodes=1 data_width=8", "egress", BEAT, once);
}

#[test]
fn right_flits_in_the_wrong_cycles_fail() {
    let late = "reg [VCS-1:0] late_q; always @(posedge clk) late_q <= rst ? 0 : credit_q;
                assign credit_o = late_q;";
    let [seen, right] =
        fails("line nodes=2 data_width=4", "input_buffer", "assign credit_o = credit_q;", late);
    assert_eq!(seen[0], right[0]);
}

#[test]
fn a_hang_fails() {
    let description = "line nodes=2 data_width=4";
    let [seen, right] =
        fails(description, "input_buffer", "assign credit_o = credit_q;", "assign credit_o = 0;");
    assert!(seen[0] < right[0] && seen[1] < right[1], "{seen:?}");
    let [seen, _] = fails(description, "ingress", "tvalid_i && known;", "1'b0;");
    assert_eq!(seen[..2], ["flits=00000000", "cycles=00000000"]);
}

#[test]
fn the_seed_changes_the_traffic() {
    let network = network("mesh size=[2,2]");
    let signature = |seed| SelfTest::new(&network, seed, MHZ).expected.signature;
    assert_eq!(signature(1), signature(1));
    assert_ne!(signature(1), signature(2));
}
