# Tests and linters; the Makefile includes this. tests/run says what each suite is.

LIBRARY := $(filter-out src/cli/%,$(COMMON)) $(GPU_ENGINES)
TWIN := tests/twin/gpu.c tests/twin/fft.c
UNIT_TESTS := $(wildcard tests/*/test_*.c)
DEVICE_TESTS := $(filter tests/engines/% tests/methods/test_faults.c,$(UNIT_TESTS))

TEST_FLAGS = -iquote tests $(shell $(WITH_DEPS) pkg-config --cflags cmocka) -DTWIN_COMPILER='"$(CXX)"' \
    -DTWIN_HEADERS='"$(abspath tests/twin)"' -DTWIN_LIBRARIES='"$(abspath $(BUILD)/twin)"' -DKERNEL_FOLDER='"$(abspath kernels)"'
TEST_LIBS = $(shell $(WITH_DEPS) pkg-config --libs cmocka)
$(BUILD)/objects/tests/%.o: SOURCE_FLAGS += $(TEST_FLAGS)

$(BUILD)/twin/fresh: tests/twin/device.cuh tests/twin/launch.h
	@rm -rf $(@D) && mkdir -p $(@D) && touch $@

# The whole program, on the twin GPU.
$(BUILD)/tests/primefleet-twin: $(call objects,$(COMMON) $(GPU_ENGINES) $(TWIN)) | $(BUILD)/twin/fresh
	$(call link)

$(BUILD)/tests/%: $(call objects,tests/%.c tests/support.c $(LIBRARY) $(TWIN)) | $(BUILD)/twin/fresh
	$(call link,$(TEST_LIBS))

$(BUILD)/tests-gpu/%: $(call objects,tests/%.c tests/support.c $(LIBRARY) $(NVIDIA))
	$(call link,$(TEST_LIBS) $(CUDA_LIBS))

.SECONDARY:
.PHONY: test test-long test-gpu test-programs test-gpu-programs lint format

test-programs: build $(BUILD)/tests/primefleet-twin $(UNIT_TESTS:%.c=$(BUILD)/%)
test-gpu-programs: build $(DEVICE_TESTS:tests/%.c=$(BUILD)/tests-gpu/%)

test: test-programs
	@$(WITH_DEPS) tests/run quick $(BUILD)

test-long: test-programs
	@$(WITH_DEPS) tests/run long $(BUILD)

test-gpu: test-gpu-programs
	@$(WITH_DEPS) tests/run gpu $(BUILD)

C_FILES := $(wildcard src/*/*.c src/*/*/*.c mpi/*.c tests/*.c tests/*/*.c)
CODE_FILES := $(C_FILES) $(wildcard src/*/*.h src/*/*/*.h mpi/*.h kernels/* tests/*.h tests/*/*.h tests/twin/*.cuh)
SCRIPTS := $(wildcard .ci/run scripts/* slurm/* tests/run tests/*.bash tests/*/*.bash tests/*/*.bats)
LINTED := $(if $(CUDA_LIBS),$(C_FILES),$(filter-out $(NVIDIA),$(C_FILES)))

lint: $(LINTED:%=lint/%) lint/kernels
	@$(WITH_DEPS) clang-format --dry-run --Werror $(CODE_FILES)
	@$(WITH_DEPS) shellcheck --external-sources $(SCRIPTS)
	@scripts/check-layers

lint/%.c: FORCE
	@$(CC) $(SOURCE_FLAGS) $(TEST_FLAGS) -O2 -Werror -S -o /dev/null $*.c
	@$(WITH_DEPS) clang-tidy --quiet $*.c -- $(SOURCE_FLAGS) $(TEST_FLAGS) -fno-caret-diagnostics

# The kernels are linted as the twin compiles them.
lint/kernels: FORCE
	@for shape in '-DTEAM=1 -DMIXED=0' '-DTEAM=4 -DMIXED=1'; do \
	    $(WITH_DEPS) clang-tidy --quiet kernels/*.cu -- -x c++ -std=c++17 -Itests/twin -Wall -Wextra -Wno-unused-function \
	        -fno-caret-diagnostics $$shape -DLIMBS=5 -DBLOCKS=1 -DGROUP=4 -DSIGN=1 || exit; done

format:
	@$(WITH_DEPS) clang-format -i $(CODE_FILES)
