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
        "answer_path",
        "arbiter",
        "block_ram_queue",
        "branches",
        "chooser",
        "claim_arbiter",
        "crossbar_column",
        "drain",
        "dropper",
        "egress",
        "exit_sets",
        "first_come_order",
        "fixed_priority_order",
        "fork",
        "front",
        "front_buffer",
        "fuzzy_threshold",
        "ingress",
        "input_buffer",
        "lane_address",
        "least_recent_order",
        "mux_column",
        "pool_arbiter",
        "priority_turn",
        "prober",
        "ranking",
        "recovery_token",
        "register_ingress",
        "register_queue",
        "replay",
        "rescue",
        "resender",
        "ring_exit",
        "ring_stop",
        "round_robin_order",
        "sender_fair_order",
        "store",
        "stuck_timer",
        "time_slot_order",
        "vc_turn",
    ],
    "link": [
        "credit_counter",
        "link_counter",
        "link_driver",
        "link_stages",
        "ring_stages",
        "room",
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
