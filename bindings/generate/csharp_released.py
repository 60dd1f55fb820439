"""Writes the C# namespace Deadeye: the structs and calls of version 1.0, under the names that it had."""

from csharp_common import PRIMITIVES, block, enum, imported, source_file, summary
from model import Api, Function, Parameter, Struct, camel, pascal
from text import with_default


def type_of(name: str) -> str:
    return "IntPtr" if name.endswith("_fn") or name == "string" else PRIMITIVES.get(name, pascal(name))


def struct(api: Api, s: Struct) -> list[str]:
    name, docs, lines = pascal(s.name), {field.name: with_default(api, s, field) for field in s.fields}, []
    for i, member in enumerate(s.members):
        if member.is_spare:
            lines.append(f"private fixed ulong reserved[{member.length}];" if member.length else f"private uint unused{i};")
        else:
            lines += [*summary(docs.get(member.name, member.doc)), f"public {type_of(member.type)} {pascal(member.name)};"]
    if s.has_default:
        lines += [
            *summary("Start from this, and not from zeros."),
            f"public static {name} Default {{ get {{ {name} value; Fill(&value); return value; }} }}",
            imported(f"{s.name}_default"),
            f"private static extern void Fill({name}* value);",
        ]
    return [*summary(s.doc), "[StructLayout(LayoutKind.Sequential)]", *block(f"public unsafe partial struct {name}", lines)]


def forms(p: Parameter) -> tuple[str, str, str]:
    """A parameter as the caller sees it, as it is imported, and as it is passed."""
    kind, name = type_of(p.type), camel(p.name)
    array = f"{kind}* {name}, UIntPtr {name}Length", f"{name}Pinned, Native.Length({name})"
    return {
        "value": (f"{kind} {name}", f"{kind} {name}", name),
        "object": (f"{kind} {name}", f"{kind} {name}", name),
        "new": (f"out {kind} created", f"out {kind} created", "out created"),
        "in": (f"{kind} {name}", f"{kind}* {name}", f"&{name}"),
        "inout": (f"ref {kind} {name}", f"{kind}* {name}", f"{name}Pinned"),
        "out": (f"out {kind} {name}", f"{kind}* {name}", f"{name}Pinned"),
        "list": (f"{kind}[] {name}", *array),
        "fill": (f"{kind}[] {name}", *array),
        "collect": (f"{kind}[] {name}, out int count", f"{array[0]}, UIntPtr* count", f"{array[1]}, &written"),
    }[p.role]


def method(f: Function) -> list[str]:
    seen, declared, passed = ([form[i] for form in map(forms, f.parameters)] for i in range(3))
    if f.has_self:
        declared.insert(0, f"{pascal(str(f.owner))} self")
        passed.insert(0, "this")
    result, collects = type_of(f.returns), any(p.role == "collect" for p in f.parameters)
    body = [f"{camel(p.name)} = default({type_of(p.type)});" for p in f.parameters if p.role == "out"]
    body += ["var written = UIntPtr.Zero;"] * collects + [f"{result} result;"]
    for p in f.parameters:
        if p.role in ("inout", "out") or p.is_array:
            body.append(f"fixed ({type_of(p.type)}* {camel(p.name)}Pinned = {'&' * (not p.is_array)}{camel(p.name)})")
    body += [f"result = {f.c_name}({', '.join(passed)});"] + ["count = (int)written;"] * collects
    body.append("return Marshal.PtrToStringAnsi(result);" if f.returns == "string" else "return result;")
    head = f"public {'static ' * (not f.has_self)}{'string' if f.returns == 'string' else result} {pascal(f.name)}({', '.join(seen)})"
    native = [imported(f.c_name), f"private static extern {result} {f.c_name}({', '.join(declared)});", ""]
    return [*summary(f.doc, [p.name for p in f.parameters]), *block(head, body), *native]


def handle_class(name: str, doc: str, methods: list[str]) -> list[str]:
    own = [
        f"private {pascal(name)}() : base(IntPtr.Zero, true) {{ }}",
        "/// <inheritdoc/>",
        "public override bool IsInvalid { get { return handle == IntPtr.Zero; } }",
        "/// <inheritdoc/>",
        "protected override bool ReleaseHandle() { Destroy(handle); return true; }",
        imported(f"{name}_destroy"),
        "private static extern void Destroy(IntPtr self);",
        "",
    ]
    return [*summary(doc), *block(f"public sealed unsafe class {pascal(name)} : SafeHandle", own + methods)]


def generate(api: Api) -> str:
    structs = [s for s in api.structs.values() if s.is_released]
    functions = [f for f in api.functions if f.is_released and f.name != "run_job"]
    used = {field.type for s in structs for field in s.fields} | {p.type for f in functions for p in f.parameters}
    lines = [line for e in api.enums.values() if e.name in used for line in enum(e)]
    lines += [line for s in structs for line in struct(api, s)]

    def methods(owner: str | None) -> list[str]:
        return [line for f in functions if f.owner == owner for line in method(f)]

    lines += [*summary("The calls that need no object."), *block("public static unsafe partial class Api", methods(None))]
    lines += [line for o in api.objects.values() if o.is_released for line in handle_class(o.name, o.doc, methods(o.name))]
    return source_file("Deadeye", lines)
