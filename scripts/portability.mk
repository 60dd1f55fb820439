# The self-check from the drop-in release, under other compilers, flags and processors. Each run fails unless every code
# path that it has gives the pinned hashes.
OUT := build/portability
CCACHE := $(shell command -v ccache)
# CI has no time for the last two. There, hosts.mk has Clang unoptimised, and clang-haswell has it optimised.
PLATFORMS := gcc-haswell clang-haswell aarch64 gcc-O0 $(if $(CI),,clang-O0 clang-O2)
TRAPPING := gcc-haswell clang-haswell clang-O2

gcc-O0: COMPILE := g++ -O0
clang-O0: COMPILE := clang++-19 -O0
clang-O2: COMPILE := clang++-19 -O2
gcc-haswell: COMPILE := g++ -O2 -march=haswell
clang-haswell: COMPILE := clang++-19 -O2 -march=haswell
aarch64: COMPILE := aarch64-linux-gnu-g++ -O2 -static
aarch64: RUN := qemu-aarch64
windows: COMPILE := x86_64-w64-mingw32-g++-posix -O2 -static
windows: RUN := env WINEDEBUG=-all WINEPREFIX=$(abspath $(OUT))/wine wine

# These compile the drop-in inside a host's unity build. With fused multiply-adds to hand, a pragma that is lost or leaks shows.
SOURCE := build/dist/deadeye.cpp
gcc-haswell clang-haswell aarch64 windows: SOURCE := tests/hosts/unity.cpp
# Lists the functions that fuse, which must be the host's alone.
FUSED = llvm-objdump-19 -dC $(OUT)/$@.o | awk '/>:$$/ { name = $$2 } /vfn?m(add|sub)/ { print name }' | sort -u

.PHONY: all $(PLATFORMS) windows
all: $(PLATFORMS)
	@# A library that one compiler built must link into a program from the other.
	@clang++-19 -std=c++20 -Iinclude tests/compat/tour.cpp build/src/libdeadeye.a -o $(OUT)/mixed.exe
	@$(OUT)/mixed.exe | diff - tests/compat/tour.expected
	@# Unoptimised, a host built with fast-math and the library share inline functions, and the linker keeps the host's.
	@g++ -std=c++20 -ffast-math -Ibuild/dist -c tests/hosts/fast_math.cpp -o $(OUT)/fast_math.o
	@g++ $(OUT)/fast_math.o $(OUT)/gcc-O0.o -o $(OUT)/fast_math.exe && $(OUT)/fast_math.exe

$(PLATFORMS) windows:
	@mkdir -p $(OUT)
	@$(CCACHE) $(COMPILE) -std=c++20 -Ibuild/dist -c $(SOURCE) -o $(OUT)/$@.o
	@$(COMPILE) -std=c++20 -Ibuild/dist tests/selfcheck/main.cpp $(OUT)/$@.o -o $(OUT)/$@.exe
	@$(if $(findstring haswell,$@),$(FUSED) | diff - tests/hosts/fused.expected)
	@echo "$@:" && $(RUN) $(OUT)/$@.exe
	@$(if $(filter $@,$(TRAPPING)),g++ $(OUT)/traps_test.o $(OUT)/$@.o -lgtest_main -lgtest -o $(OUT)/$@.exe && $(OUT)/$@.exe --gtest_brief=1)

# The shortest calls mask no traps, so an optimiser must not add arithmetic that raises one.
$(TRAPPING): $(OUT)/traps_test.o
$(OUT)/traps_test.o: tests/hosts/traps_test.cpp build/dist/deadeye.h
	@mkdir -p $(OUT)
	@$(CCACHE) g++ -std=c++20 -Iinclude -Isrc -Itests -c $< -o $@
