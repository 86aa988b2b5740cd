# What OpenBench runs, with this folder as the build path: make EXE=NAME [EVALFILE=PATH]
# FEATURES=tune makes the search's numbers options, for tuning.

EXE ?= proofmate
ifeq ($(OS),Windows_NT)
SUFFIX := .exe
endif

.PHONY: engine
engine:
ifdef EVALFILE
	cp "$(EVALFILE)" ../src/eval/default.nnue
endif
	cargo build --release --locked --manifest-path ../Cargo.toml --target-dir ../target --features "$(FEATURES)"
	cp ../target/release/proofmate$(SUFFIX) "$(EXE)$(SUFFIX)"
