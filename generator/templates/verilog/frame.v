<$ comment $>`default_nettype none
/* verilator lint_off TIMESCALEMOD */
<$ code $>
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire

