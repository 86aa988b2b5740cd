# What OpenBench runs, with this folder as the build path: make EXE=NAME [EVALFILE=PATH]
# OpenBench passes no other variable, so a branch for tuning sets FEATURES below to `tune`.

EXE ?= proofmate
FEATURES ?=
ifeq ($(OS),Windows_NT)
SUFFIX := .exe
endif

# The engine is built from a copy, so that another network can be put in without changing the source.
COPY := ../target/openbench

.PHONY: engine
engine:
	rm -rf $(COPY)/src
	mkdir -p $(COPY)
	cp -Rp ../Cargo.toml ../Cargo.lock ../src ../engine-tests $(COPY)
	cp "$(or $(EVALFILE),../src/eval/default.nnue)" $(COPY)/src/eval/default.nnue
	cargo build --release --locked --no-default-features --features "$(FEATURES)" \
		--manifest-path $(COPY)/Cargo.toml --target-dir $(COPY)/target
	cp $(COPY)/target/release/proofmate$(SUFFIX) "$(EXE)$(SUFFIX)"
