# What OpenBench runs, with this folder as the build path: make EXE=NAME [EVALFILE=PATH]
# OpenBench passes no other variable, so a branch for tuning sets FEATURES below to `tune`.

EXE ?= proofmate
FEATURES ?=
ifeq ($(OS),Windows_NT)
SUFFIX := .exe
endif

# The engine is built from a copy, so that another network can be put in without changing the source.
COPY := ../target/openbench

BUILD := cargo build --release --locked --no-default-features --features "$(FEATURES)" \
	--manifest-path $(COPY)/Cargo.toml --target-dir $(COPY)/target
BUILT := $(COPY)/target/release/proofmate$(SUFFIX)
PROFILES := $(abspath $(COPY))/profiles
# Its version must be that of the LLVM which `rustc -vV` names.
PROFDATA ?= llvm-profdata

.PHONY: engine pgo copy
engine: copy
	$(BUILD)
	cp $(BUILT) "$(EXE)$(SUFFIX)"

# The same engine, optimised by a profile of its bench.
pgo: copy
	rm -rf "$(PROFILES)"
	CARGO_ENCODED_RUSTFLAGS="-Cprofile-generate=$(PROFILES)" $(BUILD)
	$(BUILT) bench 14
	$(PROFDATA) merge -o "$(PROFILES)/merged.profdata" "$(PROFILES)"
	CARGO_ENCODED_RUSTFLAGS="-Cprofile-use=$(PROFILES)/merged.profdata" $(BUILD)
	cp $(BUILT) "$(EXE)$(SUFFIX)"

copy:
	rm -rf $(COPY)/src
	mkdir -p $(COPY)
	cp -Rp ../Cargo.toml ../Cargo.lock ../src ../engine-tests $(COPY)
	cp "$(or $(EVALFILE),../src/eval/default.nnue)" $(COPY)/src/eval/default.nnue
