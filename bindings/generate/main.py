#!/usr/bin/env python3
"""Write all that is generated from the API's description. With --check, only fail if any of it is out of date."""

import subprocess
import sys

import c_conversions
import c_functions
import c_header
import csharp_callbacks
import csharp_calls
import csharp_released
import csharp_types
import godot_properties
import typescript_callbacks
import typescript_calls
import typescript_layout
import typescript_types
import unity_meta
from description import describe
from headers import ROOT, read_headers
from wasm_layout import Layout


def formatted(source: str, name: str) -> str:
    return subprocess.check_output(["clang-format-19", f"--assume-filename={ROOT / name}"], input=source, text=True)


def generated_files() -> dict[str, str]:
    api = describe()
    native = {
        "include/deadeye/deadeye.h": c_header.generate(api),
        "bindings/godot/src/generated/properties.hpp": godot_properties.generate(api),
        "src/c_api/generated/conversions.hpp": c_conversions.generate(api),
        "src/c_api/generated/functions.cpp": c_functions.generate(api),
        "src/world/widen_type.hpp": c_conversions.generate_widening(read_headers(["ProjectileType"]).records["ProjectileType"]),
    }
    native["bindings/js/native/bridges.cpp"] = typescript_callbacks.generate_bridges(api)
    files = {name: formatted(source, name) for name, source in native.items()}
    layout = Layout(api)
    files |= {
        "bindings/csharp/Runtime/Api.cs": csharp_released.generate(api),
        "bindings/csharp/Runtime/Gameplay/Generated/Callbacks.cs": csharp_callbacks.generate(api),
        "bindings/csharp/Runtime/Gameplay/Generated/Calls.cs": csharp_calls.generate(api),
        "bindings/csharp/Runtime/Gameplay/Generated/Raw.cs": csharp_calls.generate_raw(api),
        "bindings/csharp/Runtime/Gameplay/Generated/Types.cs": csharp_types.generate(api),
        "bindings/js/native/exports.txt": typescript_callbacks.generate_exports(api),
        "bindings/js/src/generated/api.ts": typescript_calls.generate(api, layout),
        "bindings/js/src/generated/callbacks.ts": typescript_callbacks.generate(api, layout),
        "bindings/js/src/generated/constants.ts": typescript_types.generate_constants(api),
        "bindings/js/src/generated/exports.ts": typescript_callbacks.generate_export_names(api),
        "bindings/js/src/generated/layout.ts": typescript_layout.generate(api, layout),
        "bindings/js/src/generated/types.ts": typescript_types.generate(api),
    }
    return files | unity_meta.generate(ROOT, files)


def main() -> None:
    try:
        files = generated_files()
    except ValueError as error:
        sys.exit(str(error))
    stale = [name for name, text in files.items() if not (ROOT / name).exists() or (ROOT / name).read_text() != text]
    orphans = unity_meta.orphans(ROOT, files)
    if (stale or orphans) and "--check" in sys.argv:
        sys.exit(f"out of date, so run `make bindings`: {', '.join(stale + orphans)}")
    for name in orphans:
        (ROOT / name).unlink()
    for name in stale:
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).write_text(files[name])


if __name__ == "__main__":
    main()
