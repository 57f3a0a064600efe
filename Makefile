# make [build] | test | test-long | test-gpu | lint | format | install | clean
#
#   CUDA=0      build without the CUDA toolkit, for the CPU alone (the default where there is no toolkit)
#   CUDA_HOME   the toolkit to use
#   PREFIX, DESTDIR   where to install

.DEFAULT_GOAL := build
BUILD ?= build
PREFIX ?= /usr/local

# What scripts/quickstart installed from conda-forge, if anything.
-include .deps/config.mk

CUDA_HOME ?= $(or $(patsubst %/bin/nvcc,%,$(shell command -v nvcc)),/usr/local/cuda)
CUDA_INCLUDE := $(patsubst %/nvrtc.h,%,$(firstword $(wildcard $(CUDA_HOME)/include/nvrtc.h $(CUDA_HOME)/targets/*/include/nvrtc.h)))
CUDA_LIB := $(patsubst %/libnvrtc.so,%,$(firstword $(wildcard $(foreach lib,lib64 lib lib/*-linux-gnu targets/*/lib,$(CUDA_HOME)/$(lib)/libnvrtc.so))))
CUDA ?= $(if $(CUDA_INCLUDE),1,0)

PACKAGES := ompi-c hdf5 gmp jansson primesieve libcrypto
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
CFLAGS ?= -O2 -g
SOURCE_FLAGS := -std=c11 -D_GNU_SOURCE -pthread -iquote src -iquote . $(WARNINGS) \
    $(patsubst -I%,-isystem %,$(shell $(WITH_DEPS) pkg-config --silence-errors --cflags $(PACKAGES))) \
    $(addprefix -isystem ,$(filter-out /usr/include,$(CUDA_INCLUDE)))
LIBS := -pthread $(shell $(WITH_DEPS) pkg-config --silence-errors --libs $(PACKAGES)) -ldl -lm

# Sources in three layers: what runs anywhere, the GPU engines, and what those need of NVIDIA's libraries.
NVIDIA := src/gpu/gpu.c src/gpu/driver.c src/gpu/compiler.c src/engines/fft.c
GPU_ENGINES := src/gpu/cache.c src/gpu/program.c $(addprefix src/engines/,cards.c curves_gpu.c length_choice.c ring_cufft.c transform_tables.c)
NO_GPU := src/engines/cards_absent.c
COMMON := $(filter-out $(NVIDIA) $(GPU_ENGINES) $(NO_GPU),$(wildcard src/*/*.c src/*/*/*.c mpi/*.c))

ifeq ($(CUDA),0)
SOURCES := $(COMMON) $(NO_GPU)
else
SOURCES := $(COMMON) $(GPU_ENGINES) $(NVIDIA)
CUDA_LIBS := -L$(CUDA_LIB) -Wl,-rpath,$(CUDA_LIB) -lcufft -lnvrtc
endif

objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))
link = @mkdir -p $(@D); echo "LD $@"; $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(1)

.PHONY: build install clean FORCE
build: $(BUILD)/primefleet $(BUILD)/primefleet-ecm $(BUILD)/primefleet-llr

$(BUILD)/primefleet-ecm $(BUILD)/primefleet-llr: | $(BUILD)/primefleet
	ln -sf primefleet $@

$(BUILD)/primefleet: $(call objects,$(SOURCES))
	$(call link,$(CUDA_LIBS))

$(BUILD)/objects/%.o: %.c $(BUILD)/settings
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(call objects,src/gpu/program.c): $(wildcard kernels/*)

# Rewritten only when the settings change, which then rebuilds everything.
SETTINGS := $(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(CUDA_LIBS)
$(BUILD)/settings: FORCE
	@$(WITH_DEPS) pkg-config --print-errors --exists $(PACKAGES) || \
	    { echo "A library is missing; scripts/quickstart installs it." >&2; exit 1; }
	@test "$(CUDA)" = 0 -o \( -n "$(CUDA_INCLUDE)" -a -n "$(CUDA_LIB)" \) || \
	    { echo "There is no CUDA toolkit in $(CUDA_HOME); set CUDA_HOME, or build with CUDA=0." >&2; exit 1; }
	@mkdir -p $(@D)
	@echo '$(SETTINGS)' | cmp -s - $@ || { echo '$(SETTINGS)' >$@; \
	    echo "Building $(if $(CUDA_LIBS),with the CUDA toolkit in $(CUDA_HOME),without CUDA: for the CPU alone)."; }

install: build
	install -D -m 755 $(BUILD)/primefleet "$(DESTDIR)$(PREFIX)/bin/primefleet"
	ln -sf primefleet "$(DESTDIR)$(PREFIX)/bin/primefleet-ecm"
	ln -sf primefleet "$(DESTDIR)$(PREFIX)/bin/primefleet-llr"
	install -D -m 755 -t "$(DESTDIR)$(PREFIX)/share/primefleet/slurm" slurm/*
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/doc/primefleet" README.md
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/doc/primefleet/docs" docs/*.md

clean:
	rm -rf $(BUILD)

include tests/tests.mk

-include $(wildcard $(BUILD)/objects/*/*.d $(BUILD)/objects/*/*/*.d $(BUILD)/objects/*/*/*/*.d)
