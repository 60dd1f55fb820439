# The self-check from the drop-in release, under other compilers, flags and processors. Each run fails unless every code
# path that it has gives the pinned hashes.
OUT := build/portability
CCACHE := $(shell command -v ccache)
PLATFORMS := gcc-haswell clang-haswell aarch64 gcc-O0 clang-O0 clang-O2

gcc-O0: COMPILE := g++ -O0
clang-O0: COMPILE := clang++-19 -O0
clang-O2: COMPILE := clang++-19 -O2
gcc-haswell: COMPILE := g++ -O2 -march=haswell
clang-haswell: COMPILE := clang++-19 -O2 -march=haswell
aarch64: COMPILE := aarch64-linux-gnu-g++ -O2 -static
aarch64: RUN := qemu-aarch64
windows: COMPILE := x86_64-w64-mingw32-g++-posix -O2 -static
windows: RUN := env WINEDEBUG=-all WINEPREFIX=$(abspath $(OUT))/wine wine

.PHONY: all $(PLATFORMS) windows
all: $(PLATFORMS)
	@# A library that one compiler built must link into a program from the other.
	@clang++-19 -std=c++20 -Iinclude tests/compat/tour.cpp build/src/libdeadeye.a -o $(OUT)/mixed.exe
	@$(OUT)/mixed.exe | diff - tests/compat/tour.expected

$(PLATFORMS) windows:
	@mkdir -p $(OUT)
	@$(CCACHE) $(COMPILE) -std=c++20 -c build/dist/deadeye.cpp -o $(OUT)/$@.o
	@$(COMPILE) -std=c++20 -Ibuild/dist tests/selfcheck/main.cpp $(OUT)/$@.o -o $(OUT)/$@.exe
	@echo "$@:" && $(RUN) $(OUT)/$@.exe
