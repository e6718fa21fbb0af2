//! `prove`: the proofs close, and a planted fault breaks each property.

use std::fs;

use flitwise_formal::Property;

use crate::{json::Json, support::Project};

const SMALL: &str = "line nodes=2 data_width=2";

fn findings(report: &Json) -> &[Json] {
    report["properties"].as_array().unwrap()
}

#[test]
#[ignore = "slow"]
fn every_property_is_proved() {
    let report = Project::new("mesh size=[2,2] data_width=2").report("prove", "", 0);
    for property in Property::ALL {
        assert!(
            findings(&report).iter().any(|finding| finding["name"] == property.name),
            "{}",
            property.name
        );
    }
    for finding in findings(&report) {
        let is_mesh = finding["subject"] == "2x2 mesh";
        assert!(finding["status"] == "proved" && finding["covers"].as_u64() > Some(0), "{finding}");
        assert_eq!(
            [&finding["unbounded"], &finding["depth"]],
            [&serde_json::Value::from(!is_mesh), &is_mesh.then_some(10).into()]
        );
    }
    // Two other inputs send 4 packets of 4 flits each, 7 cycles apart, and then the flit's own credit may be late.
    let bounds =
        Vec::from_iter(findings(&report).iter().filter_map(|finding| finding["bound"].as_u64()));
    assert_eq!(bounds, [2 * 4 * 4 * 7 + 6]);
}

#[test]
fn routers_with_vcs_and_of_each_form_are_proved() {
    for settings in [
        "virtual_channels=2 buffer_memory='block-ram' buffer_depth=5",
        "virtual_channels=3 in_order=false fpga='ice40' buffer_depth=2",
    ] {
        let report =
            Project::new(&format!("{SMALL} {settings}")).report("prove", "--filter router", 0);
        assert!(
            findings(&report).len() == 7
                && findings(&report).iter().all(|finding| finding["unbounded"] == true)
        );
    }
}

#[test]
fn a_header_field_with_unused_values_does_not_stop_the_induction() {
    let project = Project::new("line nodes=3 data_width=1 buffer_depth=1 virtual_channels=3");
    assert_eq!(findings(&project.report("prove", "--filter noc_router_interior", 0)).len(), 7);
}

#[track_caller]
fn assert_broken(project: &Project, flags: &str, property: &str, statement: &str) {
    let report = project.report("prove", &format!("{flags} --property {property}"), 1);
    let finding = &findings(&report)[0];
    assert_eq!(finding["status"], "failed", "{finding}");
    assert!(finding["cause"].as_str().unwrap().contains(statement), "{finding}");
    let wave = fs::read_to_string(finding["waveform"].as_str().unwrap()).unwrap();
    assert!(wave.contains("$enddefinitions") && wave.contains(" rst "));
}

#[test]
#[ignore = "slow"]
fn a_planted_fault_breaks_each_property() {
    let faults = [
        (
            "no-overflow",
            "link_driver",
            "far_buffer",
            "credit_counter",
            "spend_i ? has_second : credit_q",
            "credit_q",
        ),
        (
            "credits-conserved",
            "input_buffer",
            "credits_conserved",
            "input_buffer",
            "{VCS{1'b0}} : pop_i",
            "{VCS{1'b0}} : pop_i & ~credit_q",
        ),
        (
            "in-order",
            "input_buffer",
            "in_order_data",
            "input_buffer",
            ".write_address_i(free_address)",
            ".write_address_i(newest_address)",
        ),
        (
            "one-hot",
            "arbiter",
            "f_grants.one_hot_",
            "arbiter",
            "grant & {LANES{vc_turn_i}}",
            "(grant | request_i) & {LANES{vc_turn_i}}",
        ),
        ("unmixed", "arbiter", "unmixed_vc", "arbiter", "(send_o && owner_yields)", "send_o"),
        ("axi-stream", "egress", "holds_still", "egress", "flowing_q ? flit_i : skid_q", "flit_i"),
        (
            "served",
            "arbiter",
            "served_in_turn",
            "arbiter",
            "(grant),\n      .pick_o",
            "(FIRST_LANE), .pick_o",
        ),
        // A beat that comes twice breaks two statements at once, of which the solver names either.
        ("delivery", "mesh", "].delivery_", "egress", "(valid_q && stalled_q)", "valid_q"),
    ];
    assert_eq!(
        faults.map(|fault| fault.0),
        Vec::from_iter(Property::ALL.iter().map(|property| property.name))[..]
    );
    for (property, subject, statement, block, old, new) in faults {
        let project = Project::new(SMALL);
        project.edit_block(block, old, new);
        assert_broken(
            &project,
            &format!("--blocks blocks --filter {subject}"),
            property,
            statement,
        );
    }
}

#[test]
#[ignore = "slow"]
fn a_fault_between_the_blocks_breaks_the_routers_proof() {
    let limits = "--packet-flits 1 --round-packets 2 --gap 0 --credit-delay 1";
    for (file, old, new, property, statement) in [
        (
            "noc_router.v",
            "in_across_x_data = across",
            "in_across_x_data = ~across",
            "in-order",
            "buffer_flit_i",
        ),
        (
            "noc_router.v",
            ".tready_i(local0_tready_i)",
            ".tready_i(1'b1)",
            "axi-stream",
            "egress_tready_i",
        ),
        (
            "noc_link_driver.v",
            ".refund_i(refund_i[v])",
            ".refund_i(1'b0)",
            "credits-conserved",
            "f_vc[0].credits_conserved",
        ),
        ("noc_round_marker.v", "idle_i & {VCS{is_due}}", "0", "served", "served_round_ends"),
        (
            "noc_router.v",
            "source, offered_local0_data}",
            "source, ~offered_local0_data}",
            "in-order",
            "in_order_local0_flit",
        ),
        (
            "noc_router_allocator.v",
            "to_local0_switch_grant = 1'b1",
            "to_local0_switch_grant = 1'b0",
            "served",
            "served_within_bound",
        ),
    ] {
        let project = Project::new(SMALL);
        project.report("generate", "-o rtl", 0);
        project.edit(&format!("rtl/{file}"), old, new);
        assert_broken(
            &project,
            &format!("--rtl rtl --filter router {limits}"),
            property,
            statement,
        );
    }
}

#[test]
fn a_blocks_own_assumption_hides_no_fault() {
    let project = Project::new(SMALL);
    project.edit_block("egress", "flowing_q ? flit_i : skid_q", "flit_i");
    project.edit_block("egress", "endmodule", "always @* assume (tready_i);\nendmodule");
    assert_broken(&project, "--blocks blocks --filter egress", "axi-stream", "holds_still");
}

#[test]
#[ignore = "slow"]
fn a_proof_that_is_empty_or_open_is_unfinished() {
    let project = Project::new(SMALL);
    project.edit_block("arbiter", "connect_o & request_i & {LANES{credit_i}}", "0");
    project.edit_block(
        "arbiter",
        "vc_turn_i && credit_i && |(grant & request_i & lane_turn_i)",
        "1'b0",
    );
    let report = project.report("prove", "--blocks blocks --filter arbiter", 1);
    assert!(report["error"].as_str().unwrap().contains("is not reached"), "{}", report["error"]);

    for clock in ["negedge clk", "posedge (clk && credit_o[0])"] {
        let project = Project::new(SMALL);
        project.edit_block("link_driver", "posedge clk", clock);
        let report = project.report("prove", "--blocks blocks --filter link_driver", 1);
        assert!(report["error"].as_str().unwrap().contains("posedge clk"), "{}", report["error"]);
    }

    // This block is right, but the lemmas do not know its registers.
    let project = Project::new(SMALL);
    project.edit_block("egress", "stalled_q", "refused_q");
    let report = project.report("prove", "--blocks blocks --filter egress --time-limit 10", 1);
    assert!(
        findings(&report)
            .iter()
            .all(|finding| finding["status"] == "unfinished" && finding["unbounded"] == false)
    );
    project.report("prove", "--filter nothing", 2);
}

#[test]
#[ignore = "slow"]
fn routers_with_a_dateline_and_with_the_other_arbiter_and_crossbar_are_proved() {
    for description in [
        "ring nodes=5 data_width=1",
        "line nodes=3 data_width=1 arbiter='round-robin' crossbar='crosspoints'",
        "line nodes=2 data_width=1 arbiter='round-robin' virtual_channels=2 in_order=false",
    ] {
        let report = Project::new(description).report("prove", "--filter router", 0);
        assert!(
            findings(&report).iter().all(|finding| finding["unbounded"] == true),
            "{description}"
        );
    }
}
