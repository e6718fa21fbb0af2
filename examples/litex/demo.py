# SPDX-License-Identifier: MIT OR Apache-2.0
"""Joins LiteX's own memories and streams to the network of noc.toml, and runs that under Verilator.

pip install litex
flitwise generate noc.toml -o verilog
PYTHONPATH=verilog python demo.py
"""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from litex.gen.fhdl.verilog import convert
from litex.soc.interconnect import axi, wishbone
from migen import FSM, ClockDomain, If, NextState, NextValue, Signal
from noc_litex import Network

BENCH = """
module bench;
  reg clk = 0, rst = 1;
  wire [2:0] passed;
  top top (.sys_clk(clk), .sys_rst(rst), .passed(passed));
  always #5 clk = !clk;
  initial begin
    #40 rst = 0;
    #20000 if (passed !== 3'b111) $fatal(1, "FAIL: %b", passed);
    $display("PASS");
    $finish;
  end
endmodule
"""


class Visitor(LiteXModule):
    """Writes a word to each address, reads them all back, and then expects an error from address 0."""

    def __init__(self, bus: wishbone.Interface, addresses: list[int], expects_error: bool) -> None:
        self.passed = Signal()
        steps = [(address, is_write) for is_write in (True, False) for address in addresses]
        self.fsm = fsm = FSM()
        for number, (address, is_write) in enumerate(steps + [(0, False)] * expects_error):
            is_right = bus.err if address == 0 else ~bus.err & (is_write | (bus.dat_r == address + 1))
            fsm.act(
                number,
                [bus.cyc.eq(1), bus.stb.eq(1), bus.we.eq(is_write), bus.sel.eq(0xF)],
                [bus.adr.eq(address >> 2), bus.dat_w.eq(address + 1)],
                If(bus.ack, If(is_right, NextState(number + 1)).Else(NextState("FAILED"))),
            )
        fsm.act(len(steps) + expects_error, NextValue(self.passed, 1))
        fsm.act("FAILED", NextValue(self.passed, 0))


class Demo(LiteXModule):
    def __init__(self, platform: GenericPlatform) -> None:
        self.cd_sys = ClockDomain()
        self.passed = Signal(3)
        self.network = network = Network(platform)
        self.sram = wishbone.SRAM(network.regions["sram"][1], bus=network.buses["sram"])
        self.regs = axi.AXILiteSRAM(network.regions["regs"][1], bus=network.buses["regs"])

        bases = [base for base, _ in network.regions.values()]
        self.host = Visitor(network.buses["host"], [base + 4 for base in bases], expects_error=True)
        dma = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.bridge = axi.Wishbone2AXILite(dma, network.buses["dma"])
        self.dma = Visitor(dma, [base + 8 for base in bases], expects_error=False)

        # Packets of four beats that count up. The monitor follows them until one is wrong.
        sink, source = network.sinks["counter", 0], network.sources["monitor", 0]
        due = Signal(32)
        self.comb += [sink.valid.eq(1), sink.last.eq(sink.data[:2] == 3), sink.dest.eq(network.numbers["monitor"])]
        self.sync += If(sink.ready, sink.data.eq(sink.data + 1))
        is_due = (source.data == due) & (source.first == (due[:2] == 0)) & (source.id == network.numbers["counter"])
        self.comb += source.ready.eq(1)
        self.sync += If(source.valid & is_due, due.eq(due + 1))
        self.comb += self.passed.eq(self.host.passed | self.dma.passed << 1 | (due > 100) << 2)


def main() -> None:
    platform = GenericPlatform("any", [])
    demo = Demo(platform)
    ports = {demo.cd_sys.clk, demo.cd_sys.rst, demo.passed}
    for signal, name in [(demo.cd_sys.clk, "sys_clk"), (demo.cd_sys.rst, "sys_rst"), (demo.passed, "passed")]:
        signal.name_override = name
    verilog = convert(demo, ports, name="top", platform=platform)
    Path("top.v").write_text(verilog.main_source + BENCH)
    sources = [path for path, *_ in platform.sources]
    # LiteX's combinational blocks wake each other for ever in an event simulator such as Icarus.
    with TemporaryDirectory() as build:
        waivers = ["-Wno-fatal", "-Wno-lint", "-Wno-COMBDLY"]
        flags = ["--binary", "-j", "0", *waivers, "--Mdir", build, "--top-module", "bench"]
        subprocess.run(["verilator", *flags, "top.v", *sources], check=True, stdout=subprocess.DEVNULL)
        subprocess.run([Path(build, "Vbench")], check=True)


if __name__ == "__main__":
    main()
