# Each target first installs the tools that it needs and this machine lacks.

TOOLS_FIRST = $$FLITWISE_TOOLS:$(CURDIR)/.tools/bin:$$PATH
VERILATOR = "$$(PATH="$(TOOLS_FIRST)" command -v verilator)"
FLITWISE := cargo run --locked --release --quiet --bin flitwise --
IN_SOC = PATH="$(TOOLS_FIRST)" $(MAKE) -C examples/soc PYTHON=../../.tools/bin/python
# What the tests build. `cargo run` would build it all again, with other features.
TESTED = $$(realpath "$${CARGO_TARGET_DIR:-target}")/debug/flitwise
SEED ?= 1

.PHONY: demo soc quick test test-all test-tools test-build lint dist bench figures
.PHONY: test-slow test-soc nightly test-random test-wide test-newest test-slurm test-install mutate boards

# The binary finds .tools by itself, unless Cargo builds somewhere else.
export FLITWISE_TOOLS ?= $(CURDIR)/.tools/bin

# Generates a 4x4 mesh, and runs it under Verilator against the model.
demo:
	@scripts/install-tools cosim
	cargo build --locked --release
	$(FLITWISE) generate examples/mesh.toml -o build/demo
	$(FLITWISE) cosim examples/mesh.toml --rtl build/demo --load 0.2

# Eight RISC-V cores, a memory and a UART: runs a program under Verilator, and builds a bitstream.
soc:
	@scripts/install-tools soc
	cargo build --locked --release
	$(IN_SOC) BUILD=../../build/soc FLITWISE='$(FLITWISE)' $(SOC)

# The tests that spend their time in outside tools.
NOT_QUICK := bitstream cosim:: faults:: flows:: host:: netlist:: proofs:: self_test:: synth:: _equal_the_model _equals_the_model

# For use between edits: Rust's linters, and the tests that take little time.
quick: test-tools
	cargo fmt --all --check
	cargo clippy --locked --all-targets -- --deny warnings
	cargo test --locked --test all -- --quiet $(addprefix --skip ,$(NOT_QUICK))

# What CI runs: all linters, and the tests that are not marked as slow.
test: lint
	cargo test --locked

# Every check. STEPS chooses among them.
test-all:
	@scripts/test-all $(STEPS)

test-tools:
	@scripts/install-tools test soc

test-build:
	cargo test --locked --no-run

# Where there is a compiler already, the tools are installed while Cargo builds.
lint:
	@$(MAKE) --no-print-directory -j$$(command -v g++ >/dev/null && echo 2 || echo 1) test-tools test-build
	cargo fmt --all --check
	cargo clippy --locked --all-targets -- --deny warnings
	cd testbenches/linked && cargo fmt --check && PATH="$(TOOLS_FIRST)" cargo clippy --locked --all-targets -- --deny warnings
	RUSTDOCFLAGS="--deny warnings" cargo doc --locked --no-deps --workspace
	"$(TESTED)" generate examples/litex/noc.toml -o target/litex --force >/dev/null
	"$(TESTED)" generate examples/cocotb/noc.toml -o target/clocks --force >/dev/null
	.tools/bin/ruff check --quiet examples testbenches target/litex/noc_litex.py target/clocks/noc_clocks.py
	.tools/bin/mypy examples/litex/demo.py target/litex/noc_litex.py target/clocks/noc_clocks.py
	NODE_PATH=.tools/node_modules .tools/node_modules/.bin/eslint --config scripts/eslint.config.js report/templates
	.tools/node_modules/.bin/tsc --allowJs --checkJs --strict --noEmit --target es2022 --typeRoots .tools/none report/templates/study.js
	shellcheck .ci/run scripts/install-tools scripts/dist scripts/test-*
	for block in rtl/*/*.v; do $(VERILATOR) --lint-only -Wall $(addprefix -y ,$(wildcard rtl/*)) $$block || exit 1; done

# The tests that are marked as slow, and those of the crate that links a network in.
test-slow: test-tools
	cargo test --locked --test all -- --ignored --skip slurm:: --skip many_random_networks
	cd testbenches/linked && PATH="$(TOOLS_FIRST)" cargo test --locked

# The SoC's program and its bitstream. Verilator's makefiles fail in a path with a space, which the checkout's may have.
test-soc: test-tools test-build
	build=$$(mktemp -d) && trap 'rm -r "$$build"' EXIT && $(IN_SOC) BUILD="$$build" FLITWISE="'$(TESTED)'"

# The nightly suite. The results go into build/.
nightly: test-tools test-build
	"$(TESTED)" regress testbenches/nightly.toml --resume -o build/nightly --junit build/nightly.xml

# 300 random configs. SEED draws others.
test-random: test-tools test-build
	"$(TESTED)" regress --random 300 --seed $(SEED) --resume -o build/random --junit build/random.xml

# Lints the first of those, runs them under Icarus and under other traffic, and checks their figures.
# CASES sets how many.
CASES ?= 100
test-wide: test-tools
	SEED=$(SEED) CASES=$(CASES) cargo test --locked --test all -- --include-ignored many_random_networks figures::

# The tests again, under the newest Verilator.
test-newest: test-tools
	@scripts/install-tools newest
	FLITWISE_TOOLS="$(CURDIR)/.tools/newest" cargo test --locked --test all

# Starts a one-node Slurm on loopback, runs `regress --slurm` on it, and stops it.
test-slurm:
	@scripts/install-tools slurm
	scripts/test-slurm

# Installs with Cargo and from the archive, and runs each outside the checkout.
test-install:
	@scripts/install-tools test
	scripts/test-install

# Packs the binary, completions, schema, manual and examples into build/dist/.
dist:
	@scripts/dist

# Draws 500 faults in generated routers, and counts those that co-simulation catches.
# SEED draws others.
mutate:
	@scripts/install-tools mutate
	SEED=$(SEED) cargo bench --locked --profile test --bench mutate

# Times the simulators beside the BookSim 2 binary that BOOKSIM names, holds the router against
# BookSim's figures, and times each command on small and large networks. BENCH chooses among the three.
BENCH ?= speed quality commands
bench:
	@scripts/install-tools bench
	for bench in $(BENCH); do BOOKSIM="$${BOOKSIM:+$$(realpath "$$BOOKSIM")}" cargo bench --locked --bench $$bench || exit 1; done

# Measures the area, clock and throughput of the default router and of each mechanism, and fails if a
# target is missed. FIGURES chooses among the three; `detectors` is those of deadlock.
FIGURES ?= hardware mechanisms detectors
figures:
	@scripts/install-tools synth
	for bench in $(FIGURES); do cargo bench --locked --bench $$bench || exit 1; done

# Builds bitstreams for all four boards into build/boards/, and records their figures there.
# With LARGEST=1 it adds the ULX3S's largest mesh, which is slow.
boards:
	@scripts/install-tools synth
	LARGEST=$(LARGEST) cargo bench --locked --profile test --bench boards
