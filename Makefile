# Each target first installs the tools that it needs and this machine lacks.

VERILATOR = "$$(PATH="$$FLITWISE_TOOLS:.tools/bin:$$PATH" command -v verilator)"
FLITWISE := cargo run --locked --release --quiet --bin flitwise --

.PHONY: demo test test-tools lint test-wide test-install dist bench figures boards

# The binary finds .tools by itself, unless Cargo builds somewhere else.
export FLITWISE_TOOLS ?= $(CURDIR)/.tools/bin

# Generates a 4x4 mesh, and runs it under Verilator against the model.
demo:
	@scripts/install-tools cosim
	cargo build --locked --release
	$(FLITWISE) generate examples/mesh.toml -o build/demo
	$(FLITWISE) cosim examples/mesh.toml --rtl build/demo

test: lint
	cargo test --locked

test-tools:
	@scripts/install-tools test

lint: test-tools
	cargo fmt --all --check
	cargo clippy --locked --all-targets -- --deny warnings
	shellcheck .ci/run scripts/install-tools scripts/dist scripts/test-install
	for block in rtl/*.v rtl/board/*.v; do $(VERILATOR) --lint-only -Wall -y rtl $$block || exit 1; done

# Lints and co-simulates many random networks. CASES sets how many.
CASES ?= 100
test-wide: test-tools
	PROPTEST_CASES=$(CASES) cargo test --locked -- --ignored

# Installs with Cargo and from the archive, and runs each outside the checkout.
test-install:
	@scripts/install-tools test
	scripts/test-install

# Packs the binary, completions, schema, manual and examples into build/dist/.
dist:
	@scripts/dist

# Times each command on small and large networks.
bench:
	@scripts/install-tools bench
	cargo bench --locked --bench commands

# Measures the hardware's area, clock and throughput, and fails if a target is missed.
figures:
	@scripts/install-tools synth
	cargo bench --locked --bench hardware

# Builds bitstreams for all four boards into build/boards/, and records their figures there.
# With LARGEST=1 it adds the ULX3S's largest mesh, which is slow.
boards:
	@scripts/install-tools synth
	LARGEST=$(LARGEST) cargo bench --locked --bench boards
