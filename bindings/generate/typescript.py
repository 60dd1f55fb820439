"""The TypeScript binding: types, and the tables that tell the runtime how to lay values out in 32-bit memory."""

import json

from header import Function, Header, Parameter, Struct, camel, pascal

SIZES = {"double": 8, "uint64_t": 8, "uint8_t": 1}
TYPED_ARRAYS = {"double": "Float64Array", "float": "Float32Array", "uint8_t": "Uint8Array", "status": "Int32Array"}
PRIMITIVES = {"bool": "boolean", "uint64_t": "bigint", "char": "string", "path_fn": "(ahead: number) => Given<Vec3>"}
PRIMITIVES |= {"line_of_fire_fn": "(shot: Shot) => boolean", "level_fn": "(rays: LevelRay[]) => void"}
HIDDEN = {"allocator", "void", "parallel_for_fn"}
# These answer `undefined` where C says UNREACHABLE.
MAY_BE_ABSENT = {"intercept_point", "apex_of", "time_to_plane", "max_range", "trajectory_time_at_distance"}


def type_of(name: str) -> str:
    return PRIMITIVES.get(name, "number" if name in ("double", "float") or name.endswith("_t") else pascal(name))


def lay_out(s: Struct, layouts: dict[str, tuple[int, int]]) -> dict[str, object]:
    """Records the struct's size and alignment, and returns its table."""
    offset, widest, flag, fields = 0, 1, -1, {}
    for field in s.fields:
        size, alignment = layouts.get(field.type, (SIZES.get(field.type, 4),) * 2)
        offset, widest = -(-offset // alignment) * alignment, max(widest, alignment)
        if field.name.startswith("has_"):
            flag = offset
        elif field.name != "reserved" and field.type not in HIDDEN:
            fields[camel(field.name)], flag = [field.type, offset, flag], -1
        elif field.type == "void":
            fields["$user"] = [field.type, offset, -1]
        offset += size * field.length
    layouts[s.name] = (-(-offset // widest) * widest, widest)
    return {"size": layouts[s.name][0], "hasDefault": s.has_default, "fields": fields}


def interface(s: Struct) -> str:
    optional = {f.name.removeprefix("has_") for f in s.fields if f.name.startswith("has_")}
    shown = [f for f in s.fields if not f.name.startswith("has_") and f.name != "reserved" and f.type not in HIDDEN]
    marks = ["?" if f.name in optional or f.type.endswith("_fn") else "" for f in shown]
    members = "".join(f"  {camel(f.name)}{mark}: {type_of(f.type)};\n" for f, mark in zip(shown, marks, strict=True))
    return f"/** {s.doc} */\nexport interface {pascal(s.name)} {{\n{members}}}\n"


def argument(p: Parameter, may_be_left_out: bool) -> str:
    kind, name = type_of(p.type), camel(p.name)
    if p.role == "fill":
        return f"{name}: {TYPED_ARRAYS[p.type]}" if p.type in TYPED_ARRAYS else f"{name}Count: number"
    if p.role == "list":
        kind = f"ArrayLike<{kind if p.type in TYPED_ARRAYS else f'Given<{kind}>'}>"
    return f"{name}{'?' if may_be_left_out else ''}: {f'Given<{kind}>' if p.role in ('in', 'inout') else kind}"


def result_of(f: Function) -> str:
    for p in f.parameters:
        if p.role in ("out", "new"):
            return type_of(p.type) + (" | undefined" if f.name in MAY_BE_ABSENT else "")
        if p.role == "collect" or (p.role == "fill" and p.type not in TYPED_ARRAYS):
            return TYPED_ARRAYS.get(p.type, f"{type_of(p.type)}[]")
    return "void" if f.result == "status" else type_of(f.result)


def method(f: Function) -> str:
    given = [p for p in f.parameters if p.role not in ("self", "new", "out", "collect")]
    spare = [p.role == "list" or (p.role == "value" and p.type in ("bool", "simd")) or p.name == "options" for p in given]
    arguments = [argument(p, all(spare[i:]) and (p.type != "uint8_t")) for i, p in enumerate(given)]
    creates = f.name.endswith("_create")
    names = ["this"] * (f.owner is not None and not creates) + [a.split(":")[0].rstrip("?") for a in arguments]
    name, result = camel(f"create_{f.owner}" if creates else f.short_name), result_of(f)
    call = f"this.runtime.call('{f.name}', [{', '.join(names)}])"
    body = call if result == "void" else f"return {call} as {result}"
    return f"\n  /** {f.doc} */\n  {name}({', '.join(arguments)}): {result} {{\n    {body};\n  }}\n"


def generate(header: Header) -> str:
    parts = ["// Generated from deadeye.h by `make bindings`.\n"]
    parts.append("import type { Given, Tables } from './layout.js';\nimport { Resource, type Runtime } from './runtime.js';\n")
    for name, (doc, values) in header.enums.items():
        parts.append(f"/** {doc} */\nexport type {pascal(name)} = {' | '.join(map(repr, values))};\n")
    parts += [interface(s) for s in header.structs.values() if s.name not in HIDDEN]
    for owner in header.objects:
        own = [f for f in header.functions if f.owner == owner]
        methods = "".join(map(method, own[1:]))
        parts.append(f"/** {own[0].doc} */\nexport class {pascal(owner)} extends Resource {{{methods}}}\n")
    free = "".join(method(f) for f in header.functions if f.owner is None or f.name.endswith("_create"))
    parts.append(f"/** The library. */\nexport class Deadeye {{\n  constructor(private readonly runtime: Runtime) {{}}\n{free}}}\n")

    layouts: dict[str, tuple[int, int]] = {}
    tables: dict[str, dict[str, object]] = {
        "enums": {name: values for name, (_, values) in header.enums.items()},
        "structs": {name: lay_out(s, layouts) for name, s in header.structs.items()},
        "functions": {f.name: [f.result, [[p.role, p.type, camel(p.name)] for p in f.parameters]] for f in header.functions},
    }
    rows = {name: "".join(f"    {key}: {json.dumps(row)},\n" for key, row in table.items()) for name, table in tables.items()}
    listed = "".join(f"  {name}: {{\n{text}  }},\n" for name, text in rows.items())
    parts.append(f"export const tables: Tables = {{\n{listed}}};\n")
    parts.append(f"export const classes = {{ {', '.join(f'{name}: {pascal(name)}' for name in header.objects)} }};\n")
    return "\n".join(parts)
