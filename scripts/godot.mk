# The Godot add-on. Pass GODOT=/path/to/godot to use an engine of your own.
OUT := build/godot
GODOT ?= $(CURDIR)/$(OUT)/engine/godot
JOBS ?= 2
HEADER := $(OUT)/gdextension_interface.h
OPTIONS := -DDEADEYE_BUILD_GODOT=ON -DDEADEYE_GODOT_HEADER_DIR=$(CURDIR)/$(OUT) --log-level=WARNING $(CMAKE_FLAGS)
LINUX := build/bindings/godot/libdeadeye_godot.so
WINDOWS := $(OUT)/windows/bindings/godot/libdeadeye_godot.dll
PACK := python3 -B scripts/godot_addon.py
RUN := python3 -B scripts/godot_run.py $(GODOT) $(OUT)/linux.zip

.PHONY: header linux windows addon test bench demo pictures
header: $(HEADER)

$(CURDIR)/$(OUT)/engine/godot:
	scripts/fetch_godot.sh $(@D)

$(HEADER): | $(GODOT)
	mkdir -p $(OUT) && cd $(OUT) && $(GODOT) --headless --dump-gdextension-interface >/dev/null

linux: $(HEADER)
	cmake --preset release $(OPTIONS) >/dev/null
	cmake --build build --target deadeye_godot -j$(JOBS)
	$(PACK) $(OUT)/linux.zip $(LINUX)

windows: $(HEADER)
	cmake --preset release -B $(OUT)/windows $(OPTIONS) -DCMAKE_SYSTEM_NAME=Windows -DDEADEYE_BUILD_CLI=OFF -DDEADEYE_BUILD_SHARED=OFF \
		-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix >/dev/null
	cmake --build $(OUT)/windows --target deadeye_godot -j$(JOBS)

addon: linux windows
	$(PACK) build/release/deadeye-godot.zip $(LINUX) $(WINDOWS)
	@echo "Wrote build/release/deadeye-godot.zip."

test: linux
	JOBS=$(JOBS) python3 -B tests/godot/run.py $(GODOT) $(OUT)/linux.zip

bench: linux
	$(RUN) benchmarks/godot --headless --fixed-fps 60 --script main.gd -- $(CURDIR)/build/bench-godot.csv $(CURDIR)/../shared/data/matches

demo: linux
	$(RUN) bindings/godot/demo $(GODOT_FLAGS)

pictures: linux
	python3 -B tests/godot/pictures.py $(GODOT) $(OUT)/linux.zip
