# SPDX-License-Identifier: MIT OR Apache-2.0
"""Sends packets through the network of noc.toml with cocotbext-axi, under Icarus Verilog.

pip install cocotb cocotbext-axi
flitwise generate noc.toml -o verilog
python test_streams.py verilog
"""

import itertools
import random
import sys
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotb_tools.runner import get_results, get_runner
from cocotbext.axi import AxiStreamBus, AxiStreamFrame, AxiStreamSink, AxiStreamSource

CAMERA, FILTER, DISPLAY = range(3)


async def start(dut):
    """Resets the network, and gives its senders and its receivers by number."""
    dut.rst.value = dut.rst_pixel.value = 1
    Clock(dut.clk, 10, unit="ns").start(start_high=False)
    Clock(dut.clk_pixel, 14, unit="ns").start(start_high=False)
    await ClockCycles(dut.clk_pixel, 2)
    senders = {
        CAMERA: AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_camera_axis"), dut.clk),
        FILTER: AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_filter_axis"), dut.clk),
    }
    receivers = {
        FILTER: AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_filter_axis"), dut.clk),
        DISPLAY: AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_display_axis"), dut.clk_pixel),
    }
    await ClockCycles(dut.clk_pixel, 2)
    dut.rst.value = dut.rst_pixel.value = 0
    return senders, receivers


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def packets_arrive_whole_and_in_order(dut):
    senders, receivers = await start(dut)
    for port in [*senders.values(), *receivers.values()]:
        port.set_pause_generator(random.random() < 0.3 for _ in itertools.count())
    packets = [random.randbytes(length) for length in range(1, 40)]
    for packet in packets:
        await senders[CAMERA].send(AxiStreamFrame(packet, tdest=FILTER))
    for packet in packets:
        frame = await receivers[FILTER].recv()
        assert (frame.tid, frame.tdata) == (CAMERA, packet)
        await senders[FILTER].send(AxiStreamFrame(packet[::-1], tdest=DISPLAY))
    for packet in packets:
        frame = await receivers[DISPLAY].recv()
        assert (frame.tid, frame.tdata) == (FILTER, packet[::-1])


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def a_pair_that_is_not_listed_gets_bad_dest(dut):
    senders, receivers = await start(dut)
    await senders[CAMERA].send(AxiStreamFrame(b"not for the display", tdest=DISPLAY))
    await RisingEdge(dut.s_camera_bad_dest)
    await ClockCycles(dut.clk, 50)
    assert all(receiver.empty() for receiver in receivers.values())


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    sources = [folder / name for name in [*(folder / "files.f").read_text().split(), "noc_ports.v"]]
    runner = get_runner("icarus")
    runner.build(sources=sources, hdl_toplevel="noc_ports", timescale=("1ns", "1ps"), always=True)
    tests, failures = get_results(runner.test(hdl_toplevel="noc_ports", test_module=Path(__file__).stem))
    sys.exit(failures > 0 or tests == 0)
