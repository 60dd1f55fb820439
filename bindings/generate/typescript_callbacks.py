"""Writes both ends of JavaScript's callbacks: the module's imports, and the list of what it exports."""

import re

from c_header import c_type, callback_parameters
from model import Api, Callback, Parameter, camel
from text import NOTICE, indented
from typescript_layout import block
from typescript_types import callback_type, callbacks_of, functions_of, result_type, type_of
from wasm_layout import Layout

# These must be pure, so they keep nothing, and can be given the same objects each time.
REUSING = ("contact_rule", "may_throw")


def argument(callback: Callback, p: Parameter) -> str:
    name, kind = camel(p.name), type_of(p.type)
    if p.role == "value":
        return name if p.type == "double" else f"{name} >>> 0"
    if p.type == "uint8_t":
        return f"heap.bytes.slice({name} >>> 0, ({name} >>> 0) + {name}Count)"
    if p.is_array:
        return f"layout.read{kind}List(heap, {name} >>> 0, {name}Count, [])"
    if callback.name in REUSING:
        return f"(heap.reused.{name} = layout.read{kind}(heap, {name} >>> 0, heap.reused.{name} as never))"
    return f"layout.read{kind}(heap, {name} >>> 0)"


def steps(api: Api, callback: Callback) -> list[str]:
    name = camel(callback.name)
    if any(p.role == "edit" for p in callback.parameters):
        return ["answerRays(heap, rays >>> 0, raysCount, owner.holder);"]
    holder = f"(owner.holder as {{ {name}: {callback_type(api, callback)} }})"
    given = [p for p in callback.parameters if p.role != "out"]
    casts = [" as never" * (result_type(api, p.type) != type_of(p.type)) for p in given]
    call = f"{holder}.{name}({', '.join(argument(callback, p) + cast for p, cast in zip(given, casts, strict=True))})"
    for p in callback.parameters:
        if p.role == "out":
            write = f"layout.write{type_of(p.type)}(heap, {camel(p.name)} >>> 0, result, 1);"
            return [f"const result = {call};", f"trail[0] = 'the result of {name}';", write]
    if callback.returns == "double":
        return [
            f"const result = {call};",
            f"if (typeof result !== 'number') check.failNumber(0, 'the result of {name}');",
            "return result;",
        ]
    return [f"return {call} ? 1 : 0;" if callback.returns == "bool" else f"{call};"]


def imported(api: Api, callback: Callback) -> list[str]:
    names = [name for p in callback.parameters for name in [camel(p.name), *[f"{camel(p.name)}Count"] * p.is_array]]
    nothing = "return;" if callback.returns == "void" else "return 0;"
    unanswered = ["blockRays(runtime.heap, rays >>> 0, raysCount);"] * (callback.name == "level")
    lines = block("if (runtime.hasFailed())", [*unanswered, nothing]) * (not callback.tells)
    body = steps(api, callback)
    lines += ["const { heap } = runtime;"] * any("heap" in step for step in body)
    lines += ["const owner = runtime.ownerOf(user);", "try {", *indented(body, 2)]
    lines += block("} catch (error)", ["runtime.fail(error, owner);", *unanswered, *[nothing] * (callback.returns != "void")])
    head = f"{callback.name}_fn({', '.join(f'{name}: number' for name in [*names, 'user'])})"
    return [*block(head, lines)[:-1], "},"]


def generate(api: Api, layout: Layout) -> str:
    body = [line for callback in callbacks_of(api) for line in imported(api, callback)]
    names = [type_of(s.name) for s in api.structs.values() if s.is_current]
    types = ", ".join(name for name in names if any(re.search(rf"(: |<){name}\b", line) for line in body))
    offsets = ", ".join(f"{name}: {offset}" for name, offset in layout.offsets["level_ray"].items())
    lines = [
        f"// {NOTICE}",
        "",
        "import * as check from '../checks.js';",
        "import { trail } from '../checks.js';",
        "import type { Given } from '../given.js';",
        "import { answerRays, blockRays } from '../level.js';",
        "import type { Runtime } from '../runtime.js';",
        "import * as layout from './layout.js';",
        f"import type {{ {types} }} from './types.js';",
        "",
        f"export const rayLayout = {{ size: {layout.size('level_ray')}, {offsets} }} as const;",
        "",
        "/** What the module imports. An exception must not unwind through it, so each is kept until the call returns. */",
        *block("export function callbacksFor(runtime: Runtime)", ["return {", *indented(body, 2), "};"]),
    ]
    return "\n".join([*lines, ""])


def generate_bridges(api: Api) -> str:
    lines = [f"// {NOTICE}", "", "// A callback field cannot point at a JavaScript function, so it points at one of these imports.", ""]
    lines += ['#include "deadeye/deadeye.h"', ""]
    for callback in callbacks_of(api):
        name = f"{callback.name}_fn"
        listed = callback_parameters(callback)
        lines.append(f'__attribute__((import_module("host"), import_name("{name}"))) {c_type(callback.returns)} host_{name}({listed});')
        lines += [f'__attribute__((export_name("bridge_{name}"))) deadeye_{name} bridge_{name}() {{ return host_{name}; }}', ""]
    return "\n".join(lines)


def exported(api: Api) -> list[str]:
    return [f.c_name for f in functions_of(api) if f.js is True] + [f"{name}_destroy" for name in api.objects]


def generate_exports(api: Api) -> str:
    return "".join(f"deadeye_{name}\n" for name in exported(api))


def generate_export_names(api: Api) -> str:
    about = "/** The C functions, by the short names that the module exports them under. The full ones would take 5 KB. */"
    names = [f"{name} = 'c{i}'," for i, name in enumerate(exported(api))]
    return "\n".join([f"// {NOTICE}", "", about, *block("export const enum C", names), ""])
