# SPDX-License-Identifier: MIT OR Apache-2.0
"""The bridges of buses.toml between cocotbext-axi's and cocotbext-wishbone's models, under Icarus."""

import itertools
import random
import sys
from pathlib import Path
from types import SimpleNamespace

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge, gather
from cocotb_tools.runner import get_results, get_runner
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiLiteRam, AxiResp
from cocotbext.wishbone.driver import WBOp, WishboneMaster
from cocotbext.wishbone.monitor import WishboneSlave

RAM, OLD, NEW = 0x1000, 0x2000, 0xFFFF_FF00
UNMAPPED = [0, RAM - 4, OLD + 0x30, NEW - 4, RAM | 1 << 31]
ACK, ERR = 1, 2
WISHBONE = {name: name for name in ["cyc", "stb", "we", "adr", "ack"]} | {"datwr": "dat_w", "datrd": "dat_r"}


def pauses(chance):
    return (random.random() < chance for _ in itertools.count())


def channels(axi):
    write, read = axi.write_if, axi.read_if
    return [write.aw_channel, write.w_channel, write.b_channel, read.ar_channel, read.r_channel]


class Registers:
    """A memory behind cocotbext-wishbone's target, which asks a generator for each reply."""

    def __init__(self, dut, name):
        self.words = {}
        signals = {"signals_dict": WISHBONE, "waitreplygen": iter(lambda: random.randrange(3), None)}
        self.target = WishboneSlave(dut, name, dut.clk, datgen=self.reads(), ackgen=self.replies(), **signals)

    def reads(self):
        while True:
            yield self.words.get(int(self.target.bus.adr.value), 0)

    def replies(self):
        """The word at offset 0x2c fails."""
        while True:
            bus = self.target.bus
            address = int(bus.adr.value)
            if bus.we.value:
                mask = sum(0xFF << 8 * byte for byte in range(4) if int(bus.sel.value) >> byte & 1)
                self.words[address] = self.words.get(address, 0) & ~mask | int(bus.datwr.value) & mask
            yield ERR if address & 0xFF == 0x2C else ACK


async def start(dut):
    dut.rst.value = dut.rst_fast.value = dut.rst_slow.value = 1
    for clock, period in [(dut.clk, 10), (dut.clk_fast, 6), (dut.clk_slow, 26)]:
        Clock(clock, period, unit="ns").start(start_high=False)
    await ClockCycles(dut.clk_slow, 2)
    # cocotbext-wishbone's pipelined target serves one request at a time, and does not stall for it.
    cocotb.start_soon(stall_while_owing(dut))
    system = SimpleNamespace(
        axi=AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi_axil"), dut.clk),
        classic=WishboneMaster(dut, "s_classic_wb", dut.clk, signals_dict=WISHBONE),
        piped=WishboneMaster(dut, "s_piped_wb", dut.clk_fast, signals_dict=WISHBONE),
        ram=AxiLiteRam(AxiLiteBus.from_prefix(dut, "m_ram_axil"), dut.clk_slow, dut.held_slow, size=0x1000),
        old=Registers(dut, "m_old_wb"),
        new=Registers(dut, "m_new_wb"),
    )
    del system.new.target.bus.stall
    await ClockCycles(dut.clk_slow, 2)
    dut.rst.value = dut.rst_fast.value = dut.rst_slow.value = 0
    await ClockCycles(dut.clk_fast, 20)
    return system


async def stall_while_owing(dut):
    dut.m_new_wb_stall.value = 0
    while True:
        await RisingEdge(dut.clk)
        if dut.m_new_wb_ack.value == 1 or dut.m_new_wb_err.value == 1:
            dut.m_new_wb_stall.value = 0
        elif dut.m_new_wb_stb.value == 1:
            dut.m_new_wb_stall.value = 1


async def axi_bytes(axi, start_address, size):
    """Writes runs of bytes at any alignment, and reads everything back."""
    due = bytearray(size)
    for _ in range(30):
        offset = random.randrange(size)
        data = random.randbytes(random.randint(1, min(9, size - offset)))
        assert (await axi.write(start_address + offset, data)).resp == AxiResp.OKAY
        due[offset : offset + len(data)] = data
    read = await axi.read(start_address, size)
    assert (read.resp, read.data) == (AxiResp.OKAY, due)


async def wishbone_words(initiator, addresses):
    """Writes with random strobes and reads back, in cycles that go from target to target."""
    due = dict.fromkeys(addresses, 0)
    for _ in range(10):
        operations = []
        for address in random.choices(addresses, k=4):
            data, strobes = random.getrandbits(32), random.randrange(16)
            mask = sum(0xFF << 8 * byte for byte in range(4) if strobes >> byte & 1)
            due[address] = due[address] & ~mask | data & mask
            operations.append(WBOp(address, data, sel=strobes, idle=random.randrange(2)))
        results = await initiator.send_cycle(operations + [WBOp(address) for address in addresses])
        assert [result.ack for result in results] == [ACK] * (4 + len(addresses))
        assert [int(result.datrd) for result in results[4:]] == list(due.values())


@cocotb.test(timeout_time=2, timeout_unit="ms")
async def every_initiator_reaches_every_target_at_once(dut):
    system = await start(dut)
    for channel in channels(system.axi) + channels(system.ram):
        channel.set_pause_generator(pauses(0.3))
    await gather(
        *(axi_bytes(system.axi, base, 16) for base in [RAM, OLD, NEW]),
        wishbone_words(system.classic, [RAM + 0xFFC, OLD + 0x10, NEW + 0x10]),
        wishbone_words(system.piped, [RAM + 0x20, OLD + 0x20, NEW + 0xFC]),
    )


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def errors_come_back_in_their_place(dut):
    system = await start(dut)
    addresses = [tried for address in UNMAPPED for tried in (RAM, address)] + [OLD + 0x2C, NEW + 0x2C]
    due = [AxiResp.OKAY, AxiResp.DECERR] * len(UNMAPPED) + [AxiResp.SLVERR] * 2
    reads = await gather(*(system.axi.read(address, 4) for address in addresses))
    writes = await gather(*(system.axi.write(address, b"word") for address in addresses))
    assert [read.resp for read in reads] == [write.resp for write in writes] == due
    for initiator in [system.classic, system.piped]:
        results = await initiator.send_cycle([WBOp(address) for address in addresses])
        assert [result.ack for result in results] == [ACK if status == AxiResp.OKAY else ERR for status in due]


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def several_requests_are_under_way_and_a_held_reply_blocks_nothing(dut):
    system = await start(dut)
    system.ram.write(0, bytes(range(64)))
    system.axi.write_if.b_channel.pause = True
    writes = cocotb.start_soon(system.axi.write(RAM + 64, bytes(64)))
    system.ram.read_if.r_channel.pause = True
    read = cocotb.start_soon(system.axi.read(RAM, 64))
    taken = 0
    for _ in range(300):
        await RisingEdge(dut.clk)
        taken += dut.s_axi_axil_arvalid.value == 1 and dut.s_axi_axil_arready.value == 1
    assert taken == 4
    system.ram.read_if.r_channel.pause = False
    assert (await read).data == bytes(range(64))
    assert not writes.done()
    system.axi.write_if.b_channel.pause = False
    assert (await writes).resp == AxiResp.OKAY


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def a_target_in_reset_fails_its_requests_and_then_works(dut):
    system = await start(dut)
    await system.axi.write(RAM, b"kept")
    system.ram.read_if.r_channel.pause = True
    owed = cocotb.start_soon(system.axi.read(RAM, 8))
    await ClockCycles(dut.clk_slow, 30)
    dut.rst_slow.value = 1
    assert (await owed).resp == (await system.axi.write(RAM, b"lost")).resp == AxiResp.SLVERR
    await RisingEdge(dut.clk_slow)
    dut.rst_slow.value = system.ram.read_if.r_channel.pause = False
    assert (await system.axi.read(RAM, 4)).data == b"kept"


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    sources = [folder / name for name in (folder / "files.f").read_text().split()]
    runner = get_runner("icarus")
    runner.build(sources=sources, hdl_toplevel="noc", timescale=("1ns", "1ps"), always=True)
    tests, failures = get_results(runner.test(hdl_toplevel="noc", test_module=Path(__file__).stem, seed=1))
    sys.exit(failures > 0 or tests == 0)
