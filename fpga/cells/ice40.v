// SPDX-License-Identifier: MIT OR Apache-2.0
// Yosys's models of the iCE40's cells, which are copied beside this file.
`define NO_ICE40_DEFAULT_ASSIGNMENTS
`include "logic.vh"
