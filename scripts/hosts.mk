# The library in other people's builds: old toolchains, C projects, unity builds, hostile macros, fast-math and traps.
# Nearly all of it is unoptimised, for speed. portability.mk runs the drop-in, optimised, inside a host's unity build.
OUT := build/hosts
CCACHE := $(shell command -v ccache)
HOSTS := tests/hosts
LIBRARY := build/src/libdeadeye.a

# Clang of one version with the libc++ of that version, which is linked statically.
llvm = $(abspath $(OUT))/libc++-$(1)/usr/lib/llvm-$(1)
old_flags = -nostdinc++ -isystem $(call llvm,$(1))/include/c++/v1
old_archives = $(call llvm,$(1))/lib/libc++.a $(call llvm,$(1))/lib/libc++abi.a
old_libraries = -nostdlib++ $(call old_archives,$(1))
old_clang = clang++-$(1) -std=c++20 $(call old_flags,$(1)) -Ibuild/dist

CHECKS := unity-batches unity-whole libc++-15 libc++-14 libc++-13 traps macros unreal older-callers fast-math refusals
.PHONY: all $(CHECKS)
.SECONDARY:
all: $(CHECKS)

$(OUT)/libc++-%/usr:
	@scripts/packages.sh --unpack $(@D) libc++-$*

# Each old toolchain runs the self-check once: 15 from the drop-in, and 13 and 14 from the library, in the C projects below.
$(OUT)/drop_in_15.o: build/dist/deadeye.cpp | $(OUT)/libc++-15/usr
	@$(CCACHE) $(call old_clang,15) -ffunction-sections -Wall -Werror -c $< -o $@

libc++-15: $(OUT)/drop_in_15.o
	@$(call old_clang,15) tests/selfcheck/main.cpp $< $(call old_libraries,15) -o $(OUT)/$@.exe
	@echo "$@:" && $(OUT)/$@.exe

libc++-13 libc++-14: libc++-%: | $(OUT)/libc++-%/usr
	@$(call old_clang,$*) -Wall -Werror -fsyntax-only build/dist/deadeye.cpp

traps: $(OUT)/drop_in_15.o
	@python3 -B $(HOSTS)/unmasked_arithmetic.py $<

# A project that enables only C, as a unity build: in batches of the default size, and in one batch.
# As for the web, inlining is not forced, which also shortens the build.
c_project = cmake -G Ninja -S $(HOSTS)/c_project -B $(OUT)/$@ --log-level=WARNING -DDEADEYE_FOLDER=$(CURDIR) -DDEADEYE_WERROR=ON \
	-DCMAKE_C_COMPILER=clang-$(1) -DCMAKE_CXX_COMPILER=clang++-$(1) -DCMAKE_CXX_FLAGS='$(call old_flags,$(1)) -DDEADEYE_SMALL_CODE' \
	-DCMAKE_C_STANDARD_LIBRARIES='$(call old_archives,$(1))' -DCMAKE_UNITY_BUILD=ON $(2) >/dev/null && \
	cmake --build $(OUT)/$@ -j1 && $(OUT)/$@/game

unity-batches: | $(OUT)/libc++-14/usr
	@$(call c_project,14)

unity-whole: | $(OUT)/libc++-13/usr
	@$(call c_project,13,-DCMAKE_UNITY_BUILD_BATCH_SIZE=0)

# The drop-in and the installed headers, after the real windows.h. Then those headers after its stand-in, with another compiler.
macros:
	@x86_64-w64-mingw32-g++-posix -std=c++20 -fsyntax-only -Ibuild/dist $(HOSTS)/unity.cpp
	@for compiler in x86_64-w64-mingw32-g++-posix clang++-19; do \
		$$compiler -std=c++20 -fsyntax-only -Iinclude $(HOSTS)/installed_headers.cpp || exit 1; done

unreal: $(OUT)/drop_in_15.o
	@python3 -B scripts/samples.py 'cpp unreal' $(OUT)/unreal_sample.hpp
	@$(call old_clang,15) -Wall -Wshadow -Werror -I$(OUT) $(HOSTS)/unreal.cpp $< $(call old_libraries,15) -o $(OUT)/$@.exe
	@$(OUT)/$@.exe

older-callers:
	@mkdir -p $(OUT)
	@for language in 'c -std=c99' 'c++ -std=c++11' 'c++ -std=c++17'; do for compiler in g++ clang++-19; do \
		$$compiler -x $$language -Wall -Wextra -pedantic-errors -Werror -DDROP_IN -Ibuild/dist $(HOSTS)/c_project/game.c \
			-x none $(LIBRARY) -lstdc++ -lm -o $(OUT)/$@.exe && $(OUT)/$@.exe || exit 1; done; done

# Linking is a step of its own, since -ffast-math there would flush denormals.
fast-math:
	@mkdir -p $(OUT)
	@for compiler in g++ clang++-19; do \
		$$compiler -std=c++20 -O2 -ffast-math -w -Ibuild/dist -c $(HOSTS)/fast_math.cpp -o $(OUT)/$@.o && \
		$$compiler $(OUT)/$@.o $(LIBRARY) -o $(OUT)/$@.exe && $(OUT)/$@.exe || exit 1; done

# Each refusal must name what mends it. MSVC defines _M_FP_FAST under /fp:fast.
refusal = ! g++ -E $(1) build/dist/deadeye.cpp -o /dev/null 2>$(OUT)/refusal.txt && grep -qF -- '$(2)' $(OUT)/refusal.txt
refusals:
	@mkdir -p $(OUT)
	@$(call refusal,-std=c++20 -D_M_FP_FAST,FPSemantics = FPSemanticsMode.Precise;)
	@$(call refusal,-std=c++20 -ffast-math,-fno-fast-math)
	@$(call refusal,-std=c++17,-std=c++20)
