//! Which names may be given to a network and its parts.

const MAX_LENGTH: usize = 64;

/// The keywords of IEEE 1800-2017, since many flows read `.v` files as SystemVerilog, and the
/// few more words that Icarus and Verilator reserve.
const RESERVED: &str = "accept_on alias always always_comb always_ff always_latch and assert \
    assign assume automatic before begin bind bins binsof bit break buf bufif0 bufif1 byte case \
    casex casez cell chandle checker class clocking cmos config const constraint context continue \
    cover covergroup coverpoint cross deassign default defparam design disable dist do edge else \
    end endcase endchecker endclass endclocking endconfig endfunction endgenerate endgroup \
    endinterface endmodule endpackage endprimitive endprogram endproperty endsequence endspecify \
    endtable endtask enum event eventually expect export extends extern final first_match for \
    force foreach forever fork forkjoin function generate genvar global highz0 highz1 if iff \
    ifnone ignore_bins illegal_bins implements implies import incdir include initial inout input \
    inside instance int integer interconnect interface intersect join join_any join_none large \
    let liblist library local localparam logic longint macromodule matches medium modport module \
    nand negedge nettype new nexttime nmos nor noshowcancelled not notif0 notif1 null or output \
    package packed parameter pmos posedge primitive priority program property protected pull0 \
    pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase \
    randsequence rcmos real realtime ref reg reject_on release repeat restrict return rnmos rpmos \
    rtran rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared \
    sequence shortint shortreal showcancelled signed small soft solve specify specparam static \
    string strong strong0 strong1 struct super supply0 supply1 sync_accept_on sync_reject_on \
    table tagged task this throughout time timeprecision timeunit tran tranif0 tranif1 tri tri0 \
    tri1 triand trior trireg type typedef union unique unique0 unsigned until until_with untyped \
    use uwire var vectored virtual void wait wait_order wand weak weak0 weak1 while wildcard wire \
    with within wor xnor xor \
    TOP bool mailbox process semaphore std wone wreal";

/// Why `name` is not spelt as a plain Verilog identifier, if it is not.
pub fn spelling_fault(name: &str) -> Option<String> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if !name.starts_with(|c: char| is_word(c) && !c.is_ascii_digit()) || !name.chars().all(is_word)
    {
        Some("is no Verilog identifier: use letters, digits and `_`, with no digit first".into())
    } else if name.len() > MAX_LENGTH {
        Some(format!("is longer than the limit of {MAX_LENGTH} characters"))
    } else {
        None
    }
}

/// Why `name` cannot name a network, if it cannot.
pub(crate) fn fault(name: &str) -> Option<String> {
    let is_signal = ["clk", "rst", "bad_dest"].contains(&name)
        || ["s_axis_t", "m_axis_t"].iter().any(|stem| name.starts_with(stem))
        || ["link_", "credit_"].iter().any(|stem| {
            name.strip_prefix(stem)
                .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        });
    if let Some(fault) = spelling_fault(name) {
        Some(fault)
    } else if RESERVED.split_whitespace().any(|word| word == name) {
        Some("is a keyword of Verilog, SystemVerilog or their tools".into())
    } else if is_signal {
        Some("is kept for a signal of the top module".into())
    } else {
        None
    }
}
