# Thin wrappers over the CMake presets. Each target first installs what it needs (on Debian), or names it.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
NEED := scripts/packages.sh
SUBMAKE := $(MAKE) --no-print-directory -O -j$(JOBS) -f
PRESET = cmake --preset $(1) --log-level=WARNING $(CMAKE_FLAGS) >/dev/null && cmake --build --preset $(1) -j$(JOBS)
FUZZ_SECONDS ?= 600
# The tests also have an older Vite, so `npx vite` could be either.
VITE := node node_modules/vite/bin/vite.js
# Debian's libclang module is for Debian's own Python.
SYSTEM_PYTHON := $(firstword $(wildcard /usr/bin/python3) python3) -B

.PHONY: all demo test test-full test-sanitizers test-portability test-windows test-hosts test-conan test-bindings \
        test-playground bench bench-js fuzz lint format dist bindings npm-package playground playground-build docs clean

all:
	@$(NEED) build
	$(call PRESET,release)

demo: all
	python3 -B scripts/sample_level.py >build/sample_level.obj
	python3 -B scripts/sample_match.py >build/sample_match.csv
	build/deadeye replay build/sample_match.csv --level build/sample_level.obj --report build/demo.html
	@echo "Open build/demo.html for the plots."

test:
	@$(NEED) build test
	$(call PRESET,test)
	ctest --preset test -j$(JOBS)

# The seeded tests at full size: 100,000 constructed shots, hundreds of scenes, 10,000 grenades and a simulated day.
test-full: test
	DEADEYE_FULL=1 build/tests/deadeye_tests --gtest_filter='Constructed.*:BankShot.*:ClearShot.*:World.Events*:Tracker.Takes*:InALevel.*:Shortcuts.*:Saving.*:SealedRoom.*:HonestShots.*:Stream.*'

.PHONY: sanitized-builds
sanitized-builds:
	@$(NEED) build test clang
	$(call PRESET,asan)
	$(call PRESET,tsan)

test-sanitizers: sanitized-builds
	ctest --preset asan -j$(JOBS)
	sed 's/^duration.*/duration = 0.1/' scenarios/crowd.toml | build-tsan/deadeye run - --threads 4 -o /dev/null
	build-tsan/deadeye run tests/compat/everything.toml --threads 4 -o /dev/null

test-portability: all dist test-bindings test-hosts
	@$(NEED) test clang arm
	for simd in scalar auto; do build/deadeye selfcheck --simd $$simd >/dev/null || exit 1; done
	@$(SUBMAKE) scripts/portability.mk
	@$(SUBMAKE) scripts/wasm.mk build/wasm/resume.wasm build/wasm/packets.wasm
	scripts/test_resume.sh
	@[ -n "$$CI" ] || $(MAKE) --no-print-directory test-windows

test-windows: dist
	@$(NEED) windows
	@$(SUBMAKE) scripts/portability.mk windows

test-hosts: all dist
	@$(NEED) hosts
	@$(SUBMAKE) scripts/hosts.mk

# Conan's cache is kept in build/, and no remote is asked.
test-conan: build/conda/conan/bin/conan
	@$(NEED) build
	export CONAN_HOME=$(CURDIR)/build/conan && $< profile detect --force >/dev/null 2>&1 && \
		$< create . --no-remote -s compiler.cppstd=20 -c tools.build:jobs=$(JOBS) $(CONAN_FLAGS)

build/conda/conan/bin/conan:
	@command -v micromamba >/dev/null || { echo "This needs micromamba, to install Conan 2 from conda-forge." >&2; exit 1; }
	micromamba create -y -p $(CURDIR)/build/conda/conan -c conda-forge conan

test-bindings: all npm-package
	@$(NEED) csharp generator browser
	$(SYSTEM_PYTHON) bindings/generate/main.py --check
	$(SYSTEM_PYTHON) tests/generate/generator_test.py
	$(SYSTEM_PYTHON) tests/compat/listers/list_cpp.py | python3 -B tests/compat/pinned.py tests/compat/cpp_api.expected
	scripts/test_bindings.sh
	scripts/test_csharp.sh mono

test-playground: all playground-build
	@$(NEED) browser csharp
	node --test playground/test/all.mjs

.PHONY: test-dotnet release test-release

test-dotnet: build/conda/dotnet/lib/dotnet/dotnet all
	scripts/test_csharp.sh $(<D)

build/conda/dotnet/lib/dotnet/dotnet:
	@command -v micromamba >/dev/null || { echo "This needs micromamba, to install the .NET SDK from conda-forge." >&2; exit 1; }
	micromamba create -y -q -p $(CURDIR)/build/conda/dotnet --override-channels -c conda-forge dotnet-sdk

release: dist npm-package
	@$(NEED) build mingw
	@$(SUBMAKE) scripts/release.mk

test-release: release
	@$(NEED) csharp windows
	scripts/test_release.sh

.PHONY: godot-addon test-godot bench-godot godot-demo godot-pictures
GODOT_MAKE := $(MAKE) --no-print-directory JOBS=$(JOBS) -f scripts/godot.mk

godot-addon:
	@$(NEED) build mingw
	@$(GODOT_MAKE) addon

test-godot:
	@$(NEED) build screen
	@$(GODOT_MAKE) test

bench-godot:
	@$(NEED) build
	@$(GODOT_MAKE) bench

godot-demo:
	@$(NEED) build screen
	@$(GODOT_MAKE) demo

godot-pictures:
	@$(NEED) build screen
	@$(GODOT_MAKE) pictures

bench:
	@$(NEED) build bench
	$(call PRESET,bench)
	build/benchmarks/deadeye_bench --benchmark_enable_random_interleaving=true $(BENCH_FLAGS) build/bench.csv

bench-js: npm-package
	node benchmarks/js/main.mjs build/bench-js.csv

fuzz:
	@$(NEED) build test clang
	$(call PRESET,fuzz)
	echo decoders stream shots table table_options level command_line scenario c_api saved_world saved_model godot_packet | xargs -n1 | xargs -P$(JOBS) -I{} scripts/fuzz.sh build-fuzz/tests/fuzz_{} -max_total_time=$(FUZZ_SECONDS)

.PHONY: tidy tidy-set-up
lint: tidy npm-package
	scripts/lint.sh

tidy: tidy-set-up
	python3 scripts/amalgamate.py build/tidy/dist
	scripts/tidy.py

tidy-set-up:
	@$(NEED) build test bench clang lint
	@$(GODOT_MAKE) header

format: node_modules
	@$(NEED) lint
	git ls-files '*.cpp' '*.hpp' '*.h' '*.c' | xargs clang-format-19 -i
	npx prettier --log-level warn --write '**/*.{ts,mts,js,mjs,json,css,html}'

dist:
	python3 scripts/amalgamate.py build/dist

bindings:
	@$(NEED) generator
	$(SYSTEM_PYTHON) bindings/generate/main.py

node_modules: package-lock.json
	@$(NEED) wasm
	npm ci --silent && touch $@

npm-package: node_modules
	npx tsc -p bindings/js && cp LICENSE bindings/js/dist/
	@$(SUBMAKE) scripts/wasm.mk bindings/js/dist/embedded.js

playground-build: npm-package
	@$(SUBMAKE) scripts/wasm.mk playground/src/lab.wasm
	$(VITE) build playground --logLevel warn

playground: playground-build
	$(VITE) preview playground

docs:
	@$(NEED) docs
	mkdir -p build && doxygen docs/Doxyfile
	@echo "Open build/reference/index.html."

clean:
	rm -rf build build-asan build-fuzz build-tsan bindings/js/dist playground/src/lab.wasm
