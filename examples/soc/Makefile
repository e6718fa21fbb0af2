# `make check` runs the program under Verilator. `make` also builds the ULX3S's bitstream.
# It needs flitwise, Verilator, a RISC-V compiler and the Python package pythondata-cpu-picorv32.

FLITWISE ?= flitwise
PYTHON ?= python3
RISCV ?= riscv64-unknown-elf-
BUILD ?= build
LIMIT := 2000

PICORV32 = "$$($(PYTHON) -c 'import pythondata_cpu_picorv32 as p; print(p.data_file("picorv32.v"))')"
DESIGN := soc.sv ram.v uart.v
LUTS = $(PYTHON) -c 'import json, sys; print(json.load(sys.stdin)["luts"])'

.PHONY: all check network
.DELETE_ON_ERROR:

all: check
	$(FLITWISE) bitstream noc.toml --board ulx3s-85f -o $(BUILD)/board --json \
	    --top soc --source $(DESIGN) $(BUILD)/program.hex $(PICORV32) > $(BUILD)/bitstream.json
	$(FLITWISE) synth noc.toml --family ecp5 --json > $(BUILD)/network.json
	@whole=$$($(LUTS) < $(BUILD)/bitstream.json) && own=$$($(LUTS) < $(BUILD)/network.json) && \
	    echo "the network has $$own of the $$whole LUTs: $$((100 * own / whole))%"
	@echo "the bitstream is $(abspath $(BUILD))/board/noc.bit"

network:
	$(FLITWISE) generate noc.toml -o $(BUILD)/noc > /dev/null

$(BUILD)/program.hex: start.S primes.c link.ld network
	$(RISCV)gcc -march=rv32i -mabi=ilp32 -Os -Wall -Wextra -Werror -ffreestanding -nostdlib -DLIMIT=$(LIMIT) \
	    -I $(BUILD)/noc -T link.ld -Wl,--no-warn-rwx-segments start.S primes.c -lgcc -o $(BUILD)/program.elf
	$(RISCV)objcopy -O binary $(BUILD)/program.elf $(BUILD)/program.bin
	od -An -v -tx4 -w4 --endian=little $(BUILD)/program.bin > $@

# The right answer comes from `factor`.
check: $(BUILD)/program.hex
	verilator --binary -j 0 -Wno-lint -Wno-style --Mdir $(BUILD)/verilator --top-module soc_tb \
	    -I$(BUILD)/noc -F $(BUILD)/noc/files.f $(PICORV32) $(DESIGN) soc_tb.sv > $(BUILD)/verilator.log
	cd $(BUILD) && verilator/Vsoc_tb > run.log && grep -v '$$finish' run.log
	@due=$$(seq 2 $$(($(LIMIT) - 1)) | factor | awk 'NF == 2 { n++; sum += $$2 } END { print n " primes, sum " sum }') && \
	    if grep -qx "$$due" $(BUILD)/run.log; then echo "PASS: $$due"; else echo "FAIL: not $$due"; exit 1; fi
