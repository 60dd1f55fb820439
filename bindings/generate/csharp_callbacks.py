"""Writes the callbacks of Deadeye.Gameplay. Native code calls a static method, as IL2CPP demands, which calls the user's delegate."""

from csharp_common import block, source_file, summary
from csharp_types import NAMESPACE, pointer_field, type_of
from model import Api, Callback, Field, Parameter, Struct, camel, pascal


def callback_fields(api: Api, name: str) -> list[Field]:
    """An allocator is called while objects are finalised, which is no time for managed code."""
    fields = api.structs[name].fields if name in api.structs and name != "allocator" else []
    return [field for field in fields if field.type in api.callbacks]


def class_name(s: Struct) -> str:
    return pascal(s.name).removesuffix("Options").removesuffix("Request") + "Callbacks"


def native_type(api: Api, name: str) -> str:
    return "int" if name == "bool" else type_of(api, name)


def native_parameters(api: Api, callback: Callback) -> str:
    listed = []
    for p in callback.parameters:
        listed.append(f"{native_type(api, p.type)}{'*' * (p.role != 'value')} {camel(p.name)}")
        listed += [f"UIntPtr {camel(p.name)}Count"] * p.is_array
    return ", ".join([*listed, "IntPtr user"])


def managed(api: Api, p: Parameter) -> tuple[str, str]:
    """A parameter as the user's delegate declares it, and as it is passed there."""
    kind, name = type_of(api, p.type), camel(p.name)
    if p.is_array:
        span = f"{'Span' if p.role == 'edit' else 'ReadOnlySpan'}<{kind}>"
        return f"{span} {name}", f"new {span}({name}, (int){name}Count)"
    if p.type in ("size_t", "const_void*"):
        return (f"int {name}", f"(int){name}") if p.type == "size_t" else (f"NativeJob {name}", f"new NativeJob({name}, owner)")
    return f"{kind} {name}", name if p.role == "value" else f"*{name}"


def delegate(api: Api, callback: Callback) -> list[str]:
    result = next((type_of(api, p.type) for p in callback.parameters if p.role == "out"), callback.returns)
    declared = ", ".join(managed(api, p)[0] for p in callback.parameters if p.role != "out")
    return [*summary(callback.doc), f"public delegate {result} {pascal(callback.name)}Callback({declared});", ""]


def trampoline(api: Api, owner: str, callback: Callback) -> list[str]:
    name, returns = pascal(callback.name), native_type(api, callback.returns)
    call = f"owner.{name}({', '.join(managed(api, p)[1] for p in callback.parameters if p.role != 'out')})"
    result = next((f"*{camel(p.name)} = {call};" for p in callback.parameters if p.role == "out"), None)
    step = result or {"void": f"{call};", "bool": f"return {call} ? 1 : 0;"}.get(callback.returns, f"return {call};")
    nothing = "return;" if returns == "void" else "return 0;"
    body = [f"var owner = ({owner})GCHandle.FromIntPtr(user).Target;"]
    if callback.tells:
        body += ["var earlier = Failures.Take();", f"try {{ {step} }}", "catch (Exception error) { Failures.Add(error); }"]
        body += ["Failures.PutBack(earlier);"]
    else:
        body = [f"if (Failures.Any) {nothing}", *body, f"try {{ {step} }}", "catch (Exception error) { owner.Fail(error); }"]
        body += ["owner.TakeFailuresOfJobs();"] * (callback.name == "parallel_for") + [nothing] * (returns != "void")
    listed = native_parameters(api, callback)
    return [
        "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]",
        f"private delegate {returns} {name}Function({listed});",
        f"private static readonly {name}Function {camel(callback.name)}Function = Call{name};",
        f"private static readonly IntPtr {camel(callback.name)}Pointer = Marshal.GetFunctionPointerForDelegate({camel(callback.name)}Function);",
        "",
        f"[MonoPInvokeCallback(typeof({name}Function))]",
        *block(f"private static {returns} Call{name}({listed})", body),
    ]


def callbacks_class(api: Api, s: Struct) -> list[str]:
    fields, name, lines = callback_fields(api, s.c_name), class_name(s), []
    for field in fields:
        lines += [*summary(field.doc), f"public {pascal(field.name)}Callback {pascal(field.name)};"]
    pointers = [f"target.{pointer_field(field)}" for field in fields]
    attach = [f"RefuseMixing({' || '.join(f'{pointer} != IntPtr.Zero' for pointer in pointers)});"]
    attach += [f"if ({pascal(f.name)} != null) {pointer} = {camel(f.name)}Pointer;" for f, pointer in zip(fields, pointers, strict=True)]
    lines += ["", *block(f"internal void Attach(ref {s.unity} target, GCHandle user)", [*attach, "target.UserPointer = GCHandle.ToIntPtr(user);"])]
    lines += [line for field in fields for line in trampoline(api, name, api.callbacks[field.type])]
    about = f"The callbacks that go with `{s.unity}`. What one throws is thrown again by the call that asked it."
    return [*summary(about), *block(f"public sealed unsafe class {name} : Callbacks", lines)]


def generate(api: Api) -> str:
    holders = [s for s in api.structs.values() if s.is_current and callback_fields(api, s.c_name)]
    used = dict.fromkeys(field.type for s in holders for field in callback_fields(api, s.c_name))
    lines = [line for name in used for line in delegate(api, api.callbacks[name])]
    lines += [line for s in holders for line in callbacks_class(api, s)]
    return source_file(NAMESPACE, lines, ["#if UNITY_5_3_OR_NEWER", "using AOT;", "#endif"])
