# make bootstrap       Rust builds the self-hosted tools, they rebuild themselves, and all must agree
# make from-seed       the same tools from the hex seed, with no compiler
# make compare-routes  both, and the results must be the same bytes
#
# VIA=native, qemu or emulator says how to run i386 programs. The default is the first that works.

.PHONY: bootstrap from-seed compare-routes

bootstrap: build
	@MU="$(MU)" SUBX="$(SUBX)" VIA="$(VIA)" sh bootstrap/stages.sh

from-seed:
	@SUBX="$(SUBX)" VIA="$(VIA)" sh bootstrap/from-seed.sh

compare-routes: bootstrap from-seed
	@. bootstrap/shared.sh && for tool in mu subx; do same_bytes build/bootstrap/$$tool build/from-seed/$$tool; done
	@echo "Both routes give the same tools."

# The library as data, for whatever else builds the self-hosted compiler.
build/library.subx: bootstrap/library.sh mu/std/linux.list $(shell cat mu/std/linux.list)
	mkdir -p build
	sh bootstrap/library.sh > $@
