//! The files of `rtl/`, carried inside the binary.

macro_rules! embed {
    ($($folder:literal: [$($name:literal),* $(,)?]),* $(,)?) => {
        /// The folders of `rtl/` that hold the blocks of a network.
        pub const BLOCK_FOLDERS: &[&str] = &[$($folder),*];

        /// Each block's name without its prefix, and its text.
        pub const BUILT_IN: &[(&str, &str)] = &[$($(
            ($name, include_str!(concat!("../../../rtl/", $folder, "/flitwise_", $name, ".v")))
        ),*),*];
    };
}

embed! {
    "common": [
        "delay",
        "discard",
        "encoder",
        "fifo",
        "lowest",
        "memory",
        "mux",
        "mux_half",
        "round_robin",
        "slot_counter",
        "stream_register",
    ],
    "router": [
        "ack_path",
        "arbiter",
        "block_ram_queue",
        "circuit_setup",
        "crossbar_column",
        "drain",
        "dropper",
        "egress",
        "first_come_arbiter",
        "fixed_priority_arbiter",
        "front",
        "front_buffer",
        "fuzzy_threshold",
        "ingress",
        "input_buffer",
        "lane_address",
        "least_recent_arbiter",
        "matrix_arbiter",
        "multicast_fork",
        "mux_column",
        "output_vcs",
        "pool_arbiter",
        "priority_turn",
        "recovery_token",
        "recovery_unit",
        "register_ingress",
        "register_queue",
        "replay_buffer",
        "retransmission_buffer",
        "ring_exit",
        "ring_stop",
        "round_robin_arbiter",
        "route_sets",
        "selection",
        "sender_fair_arbiter",
        "store_and_forward",
        "stuck_timer",
        "time_slot_arbiter",
        "tree_routes",
        "vc_requester",
        "vc_turn",
    ],
    "link": [
        "credit_counter",
        "link_counter",
        "link_driver",
        "link_stages",
        "ring_stages",
        "room_counter",
    ],
    "interface": [
        "async_fifo",
        "axil_initiator",
        "axil_target",
        "gray_count",
        "initiator_bridge",
        "message_guard",
        "own_reset",
        "packer",
        "packet_guard",
        "packetiser",
        "reset_crossing",
        "tally",
        "target_bridge",
        "unpacker",
        "wb_initiator",
        "wb_target",
    ],
}
