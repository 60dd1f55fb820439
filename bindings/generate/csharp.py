"""The C# binding: blittable structs, a SafeHandle for each object, and calls that pin and never allocate."""

from header import Field, Function, Header, Parameter, Struct, camel, pascal

PRIMITIVES = {"double": "double", "float": "float", "uint8_t": "byte", "int32_t": "int", "uint32_t": "uint"}
PRIMITIVES |= {"uint64_t": "ulong", "bool": "Bool", "void": "IntPtr", "char": "IntPtr"}
IMPORT = '[DllImport(Native.Library, EntryPoint = "deadeye_{}", CallingConvention = CallingConvention.Cdecl)]'


def type_of(name: str) -> str:
    return "IntPtr" if name.endswith("_fn") else PRIMITIVES.get(name, pascal(name))


def summary(text: str) -> str:
    return f"/// <summary>{text}</summary>"


def indented(lines: list[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]


def block(head: str, lines: list[str]) -> list[str]:
    return [head, "{", *indented(lines), "}", ""]


def member(field: Field) -> str:
    if field.name == "reserved":
        return f"private fixed ulong reserved[{field.length}];"
    return f"public {type_of(field.type)} {pascal(field.name)};"


def struct(s: Struct) -> list[str]:
    name, lines = pascal(s.name), [member(field) for field in s.fields]
    if s.has_default:
        lines += [
            summary("Start from this, and not from zeros."),
            f"public static {name} Default {{ get {{ {name} value; Fill(&value); return value; }} }}",
            IMPORT.format(f"{s.name}_default"),
            f"private static extern void Fill({name}* value);",
        ]
    return [summary(s.doc), "[StructLayout(LayoutKind.Sequential)]", *block(f"public unsafe partial struct {name}", lines)]


def forms(p: Parameter) -> tuple[str, str, str]:
    """A parameter as the caller sees it, as it is imported, and as it is passed."""
    kind, name = type_of(p.type), camel(p.name)
    array = f"{kind}* {name}, UIntPtr {name}Length", f"{name}Pinned, Native.Length({name})"
    return {
        "value": (f"{kind} {name}", f"{kind} {name}", name),
        "self": ("", f"{kind} self", "this"),
        "handle": (f"{kind} {name}", f"{kind} {name}", name),
        "new": (f"out {kind} created", f"out {kind} created", "out created"),
        "in": (f"{kind} {name}", f"{kind}* {name}", f"&{name}"),
        "inout": (f"ref {kind} {name}", f"{kind}* {name}", f"{name}Pinned"),
        "out": (f"out {kind} {name}", f"{kind}* {name}", f"{name}Pinned"),
        "list": (f"{kind}[] {name}", *array),
        "fill": (f"{kind}[] {name}", *array),
        "collect": (f"{kind}[] {name}, out int count", f"{array[0]}, UIntPtr* count", f"{array[1]}, &written"),
    }[p.role]


def method(f: Function) -> list[str]:
    seen, imported, passed = ([form[i] for form in map(forms, f.parameters) if form[i]] for i in range(3))
    result, collects = type_of(f.result), any(p.role == "collect" for p in f.parameters)
    body = [f"{camel(p.name)} = default({type_of(p.type)});" for p in f.parameters if p.role == "out"]
    body += ["var written = UIntPtr.Zero;"] * collects + [f"{result} result;"]
    for p in f.parameters:
        if p.role in ("inout", "out", "list", "fill", "collect"):
            address = "&" if p.role in ("inout", "out") else ""
            body.append(f"fixed ({type_of(p.type)}* {camel(p.name)}Pinned = {address}{camel(p.name)})")
    body += [f"result = {f.name}({', '.join(passed)});"] + ["count = (int)written;"] * collects
    body.append("return Marshal.PtrToStringAnsi(result);" if f.result == "char" else "return result;")
    static = "" if any(p.role == "self" for p in f.parameters) else "static "
    head = f"public {static}{'string' if f.result == 'char' else result} {pascal(f.short_name)}({', '.join(seen)})"
    native = [IMPORT.format(f.name), f"private static extern {result} {f.name}({', '.join(imported)});", ""]
    return [summary(f.doc), *block(head, body), *native]


def generate(header: Header) -> str:
    lines: list[str] = []
    for name, (doc, values) in header.enums.items():
        lines += [summary(doc), *block(f"public enum {pascal(name)}", [f"{pascal(v)}," for v in values])]
    for s in header.structs.values():
        lines += struct(s)
    for owner in [None, *header.objects]:
        methods = [line for f in header.functions if f.owner == owner for line in method(f)]
        if owner is None:
            lines += [summary("The calls that need no object."), *block("public static unsafe partial class Api", methods)]
            continue
        own = [
            f"private {pascal(owner)}() : base(IntPtr.Zero, true) {{ }}",
            "public override bool IsInvalid { get { return handle == IntPtr.Zero; } }",
            "protected override bool ReleaseHandle() { Destroy(handle); return true; }",
            IMPORT.format(f"{owner}_destroy"),
            "private static extern void Destroy(IntPtr self);",
            "",
        ]
        lines += block(f"public sealed unsafe class {pascal(owner)} : SafeHandle", own + methods)
    top = ["// Generated from deadeye.h by `make bindings`.", "using System;", "using System.Runtime.InteropServices;", ""]
    return "\n".join(top + block("namespace Deadeye", lines))
