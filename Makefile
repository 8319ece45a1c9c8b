# make            build both commands, in target/release/
# make test       run every test; needs only Rust and make
# make bench      measure against peers, and rewrite the figures; BENCH="compile growth" only prints those
# make install    install under $(DESTDIR)$(PREFIX)
# make bootstrap and make from-seed are in bootstrap/rules.mk.
#
# Reading this file must run no program: from-seed works with no compiler on PATH.

PREFIX ?= /usr/local
CARGO ?= cargo
PYTHON ?= python3
BENCH ?= --write
CARGO_TARGET_DIR ?= target

BIN = $(DESTDIR)$(PREFIX)/bin
SHARE = $(DESTDIR)$(PREFIX)/share

MU = $(CARGO_TARGET_DIR)/release/mu
SUBX = $(CARGO_TARGET_DIR)/release/subx

# Tests use the build that checks overflow and debug assertions.
CHECKED_MU = $(CARGO_TARGET_DIR)/debug/mu
CHECKED_SUBX = $(CARGO_TARGET_DIR)/debug/subx

# The files that match $(2) in the folder $(1) and in its subfolders.
files_in = $(sort $(wildcard $(1)/$(2) $(1)/*/$(2) $(1)/*/*/$(2)))

.PHONY: build checked-build test test-rust test-library test-self-hosted bench install clean
.DELETE_ON_ERROR:

build:
	$(CARGO) build --release --locked

# With the tests, so that cargo builds each dependency with one set of features.
checked-build:
	$(CARGO) test --locked --no-run

test: test-rust test-library test-self-hosted

test-rust: checked-build
	$(CARGO) test --locked

test-library: checked-build
	@set -ex; for file in $(call files_in,mu/std,*-test.mu); do for flags in "" -O --stress-collector "-O --stress-collector"; do \
	  $(CHECKED_MU) test $$flags $$file; done; done
	@set -ex; for file in $(call files_in,mu/std,*-test.subx); do $(CHECKED_SUBX) test --std $$file; \
	  $(CHECKED_MU) test --stress-collector $$file; done

test-self-hosted: checked-build
	mkdir -p build
	$(CHECKED_MU) run $$(cat bootstrap/common.list bootstrap/utility.list) -- embed mu/std/linux.list build/library.subx
	$(CHECKED_MU) test $(call files_in,bootstrap/common,*.mu) $(call files_in,bootstrap/subx,*.mu)
	$(CHECKED_MU) test $(call files_in,bootstrap/common,*.mu) $(call files_in,bootstrap/mu,*.mu) build/library.subx

bench: build
	$(PYTHON) tests/bench/run.py --bin $(CARGO_TARGET_DIR)/release $(BENCH)

install: build
	install -d "$(BIN)" "$(SHARE)/doc/mu-toolchain/docs"
	install -m 755 $(MU) $(SUBX) "$(BIN)"
	install -m 644 README.md CHANGELOG.md LICENSE-* mu/std/pc/FONT-LICENSE "$(SHARE)/doc/mu-toolchain"
	install -m 644 docs/*.* "$(SHARE)/doc/mu-toolchain/docs"
	umask 022 && $(MU) support-files "$(SHARE)" && $(SUBX) support-files "$(SHARE)"

clean:
	rm -rf build $(CARGO_TARGET_DIR)

include bootstrap/rules.mk
