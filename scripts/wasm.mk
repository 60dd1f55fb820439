# The two WebAssembly modules: the library for the npm package, and lab/ for the playground.
OUT := build/wasm
CXX_WASM := $(shell command -v ccache) clang++-19 --target=wasm32-wasi
# Every engine that has SIMD has these two features as well, and they shorten the code.
FEATURES := -msimd128 -mbulk-memory -mnontrapping-fptoint
WASM_OPT := wasm-opt --enable-simd --enable-sign-ext --enable-mutable-globals --enable-bulk-memory --enable-nontrapping-float-to-int
FLAGS := -std=c++20 -Os -flto $(FEATURES) -ffp-contract=off -fno-exceptions -fno-rtti -fno-strict-aliasing -fvisibility=hidden -DNDEBUG -DDEADEYE_SMALL_CODE -MMD -MP -Iinclude
LINK := -mexec-model=reactor -fuse-ld=lld -Wl,--strip-all,--compress-relocations,--stack-first,-z,stack-size=262144
SMALLER := -inline-threshold=-15 -enable-gvn-hoist -enable-gvn-sink
# Outlining leaves locals and parameters unused. These passes clear them away, and inline nothing.
AFTER_OUTLINING := --dae --duplicate-function-elimination --local-cse --coalesce-locals --vacuum \
	--simplify-locals --optimize-instructions --vacuum --coalesce-locals

CORE := $(patsubst %.cpp,$(OUT)/%.o,$(shell find src -name '*.cpp' | sort))
BRIDGES := $(patsubst %.cpp,$(OUT)/%.o,$(wildcard bindings/js/native/*.cpp))
EXPORTS := bindings/js/native/exports.txt
LAB := $(patsubst %.cpp,$(OUT)/%.o,$(wildcard lab/*.cpp) playground/lab.cpp)

# The library is shortened as one program, with the code that repeats moved into functions.
$(OUT)/library.bc: $(CORE) $(BRIDGES) $(EXPORTS)
	@llvm-link-19 $(CORE) $(BRIDGES) -o $(OUT)/joined.bc
	@opt-19 -internalize-public-api-file=$(EXPORTS) -passes='internalize,globaldce,default<Oz>,iroutliner,mergefunc' \
		$(SMALLER) $(OUT)/joined.bc -o $@

# The stack comes first in memory and grows down, so the lowest addresses are unused.
$(OUT)/deadeye.wasm: $(OUT)/library.bc
	@$(CXX_WASM) $(LINK) -flto -Wl,--export-dynamic $(foreach flag,-disable-lsr $(SMALLER),-Xlinker -mllvm -Xlinker $(flag)) $< -o $(OUT)/linked.wasm
	@$(WASM_OPT) --low-memory-unused --traps-never-happen --zero-filled-memory -Oz --converge $(OUT)/linked.wasm -o $@

# The package's JavaScript must have been compiled. After these steps, any fuller optimisation would undo them.
bindings/js/dist/deadeye.wasm: $(OUT)/deadeye.wasm $(wildcard scripts/shrink/*) benchmarks/js/frame_calls.mjs
	@wasm-dis $< -o $(OUT)/whole.wat
	@node scripts/shrink/main.mjs <$(OUT)/whole.wat >$(OUT)/outlined.wat
	@scripts/shrink/pool_constants.py <$(OUT)/outlined.wat >$(OUT)/pooled.wat
	@$(WASM_OPT) $(AFTER_OUTLINING) --reorder-functions --reorder-locals --shrink-level 2 --generate-stack-ir --optimize-stack-ir $(OUT)/pooled.wat -o $@

bindings/js/dist/embedded.js: bindings/js/dist/deadeye.wasm
	@node -p '`export default "$${fs.readFileSync("$<", "base64")}";`' >$@

playground/src/lab.wasm: $(LAB) $(OUT)/core.a
	@$(CXX_WASM) $(LINK) -Wl,--export=calloc,--export=free $^ -o $@

$(OUT)/resume.wasm $(OUT)/packets.wasm: $(OUT)/%.wasm: tests/saved/%.cpp $(OUT)/core.a
	@$(CXX_WASM) $(filter-out -MMD -MP,$(FLAGS)) -Itests -fuse-ld=lld -Wl,--stack-first,-z,stack-size=262144 $^ -o $@

$(OUT)/core.a: $(CORE)
	@rm -f $@ && llvm-ar-19 rcs $@ $^

$(CORE): FLAGS += -Isrc -DDEADEYE_EXPORTS
# Size comes first, but for the loops that run for every projectile or snapshot.
$(filter-out $(addprefix %/,broad_phase.o jobs.o),$(CORE)) $(LAB) $(BRIDGES): FLAGS += -Oz
$(LAB): FLAGS += -I. -isystem $(OUT)/include -DFMT_HEADER_ONLY
$(LAB): | $(OUT)/include/utf8

# Only these of the host's header folders may be seen.
$(OUT)/include/utf8:
	@mkdir -p $(@D) && ln -sf /usr/include/fmt /usr/include/fast_float /usr/include/utf8cpp/utf8 $(@D)

$(OUT)/%.o: %.cpp
	@mkdir -p $(@D)
	@$(CXX_WASM) $(FLAGS) -c $< -o $@

-include $(CORE:.o=.d) $(LAB:.o=.d) $(BRIDGES:.o=.d)
