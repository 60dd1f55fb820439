# The native plugins of the Unity package, built from the drop-in source, and then the archives. docs/unity.md gives users these flags.
OUT := build/plugins
CCACHE := $(shell command -v ccache)
FLAGS := -std=c++20 -O2 -DNDEBUG -DDEADEYE_EXPORTS -fvisibility=hidden -ffp-contract=off -fno-math-errno -fno-strict-aliasing -fno-exceptions -fno-rtti
# For speed alone: see cmake/options.cmake.
FLAGS += --param=sra-max-scalarization-size-Ospeed=2048
LINUX := x86_64-linux-gnu-g++
WINDOWS := x86_64-w64-mingw32-g++-posix

.PHONY: archives
archives: $(OUT)/libdeadeye.so $(OUT)/deadeye.dll
	@python3 -B scripts/release.py build/release $^

# It takes only the oldest symbols of the system's C++ runtime. A static copy would tie it to the builder's glibc.
$(OUT)/libdeadeye.so: build/dist/deadeye.cpp scripts/release.mk
	@mkdir -p $(OUT)
	@$(CCACHE) $(LINUX) $(FLAGS) -fPIC -c $< -o $@.o
	@$(LINUX) -shared -s -Wl,--gc-sections,--no-undefined,--version-script=cmake/exports.map $@.o -o $@

# Windows does not have MinGW's runtime, so this one carries it.
$(OUT)/deadeye.dll: build/dist/deadeye.cpp scripts/release.mk
	@mkdir -p $(OUT)
	@$(CCACHE) $(WINDOWS) $(FLAGS) -c $< -o $@.o
	@$(WINDOWS) -shared -s -static -Wl,--no-insert-timestamp $@.o -o $@
