# make bootstrap       Rust builds the self-hosted tools, they rebuild themselves, and all must agree
# make from-seed       the same tools from the hex seed, with no compiler
# make compare-routes  both, and the results must be the same bytes
# make sums            make from-seed, renewing bootstrap/SHA256SUMS
# make self-hosted     the tools by the last good ones, with no Rust
#
# VIA=native, qemu or emulator says how to run i386 programs. The default is the first that works.

.PHONY: bootstrap from-seed sums compare-routes self-hosted

bootstrap: build
	@MU="$(MU)" SUBX="$(SUBX)" VIA="$(VIA)" sh bootstrap/stages.sh

from-seed:
	@SUBX="$(SUBX)" VIA="$(VIA)" sh bootstrap/from-seed.sh

sums:
	@SUBX="$(SUBX)" VIA="$(VIA)" sh bootstrap/from-seed.sh renew

self-hosted:
	@SUBX="$(SUBX)" VIA="$(VIA)" sh bootstrap/self-hosted.sh

compare-routes: bootstrap from-seed
	@for tool in mu subx; do cmp build/bootstrap/$$tool build/from-seed/$$tool >&2 || exit 1; done
	@echo "Both routes give the same tools."
