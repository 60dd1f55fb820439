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
    kind = {"size_t": "int", "const_void*": "NativeJob"}.get(p.type, kind)
    return f"{kind} {name}", name if p.role == "value" else f"*{name}"


def about(callback: Callback | Field) -> list[str]:
    return summary(callback.doc.replace("`run_job` with the job and each index", "the job's `run` with each index"))


def delegate(api: Api, callback: Callback) -> list[str]:
    result = next((type_of(api, p.type) for p in callback.parameters if p.role == "out"), callback.returns)
    declared = ", ".join(managed(api, p)[0] for p in callback.parameters if p.role != "out")
    return [*about(callback), f"public delegate {result} {pascal(callback.name)}Callback({declared});", ""]


def answering(api: Api, callback: Callback) -> str:
    """The statement that calls the user's delegate, and hands back what it gave."""
    name = pascal(callback.name)
    if callback.name == "parallel_for":
        return f"owner.Jobs.Share(owner.{name}, (int)count, job);"
    call = f"owner.{name}({', '.join(managed(api, p)[1] for p in callback.parameters if p.role != 'out')})"
    if result := next((p for p in callback.parameters if p.role == "out"), None):
        return f"*{camel(result.name)} = {call};"
    return {"void": f"{call};", "bool": f"return {call} ? 1 : 0;"}.get(callback.returns, f"return {call};")


def trampoline(api: Api, owner: str, callback: Callback) -> list[str]:
    """Failures that already wait are set aside meanwhile, or the calls that the delegate makes would throw them."""
    name, returns = pascal(callback.name), native_type(api, callback.returns)
    attempt = [
        "var earlier = Failures.Take();",
        f"try {{ {answering(api, callback)} {'return; ' * (callback.name == 'level')}}}",
        f"catch (Exception error) {{ {'Failures.Add(null, error)' if callback.tells else 'owner.Fail(error)'}; }}",
        "finally { Failures.PutBack(earlier); }",
    ]
    is_always_called = callback.tells or callback.name == "parallel_for"
    body = [f"var owner = ({owner})GCHandle.FromIntPtr(user).Target;"]
    body += attempt if is_always_called else block("if (owner.MayAsk())", attempt)[:-1]
    body += ["Block(rays, (int)raysCount);"] * (callback.name == "level") + ["return 0;"] * (returns != "void")
    listed, field = native_parameters(api, callback), camel(callback.name)
    return [
        "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]",
        f"private delegate {returns} {name}Function({listed});",
        f"private static readonly {name}Function {field}Function = Call{name};",
        f"private static readonly IntPtr {field}Pointer = Marshal.GetFunctionPointerForDelegate({field}Function);",
        "",
        f"[MonoPInvokeCallback(typeof({name}Function))]",
        *block(f"private static {returns} Call{name}({listed})", body),
    ]


def callbacks_class(api: Api, s: Struct) -> list[str]:
    fields, name, lines = callback_fields(api, s.c_name), class_name(s), []
    for field in fields:
        lines += [*about(field), f"public {pascal(field.name)}Callback {pascal(field.name)};"]
    pointers = [f"target.{pointer_field(field)}" for field in fields]
    attach = [f"RefuseMixing({' || '.join(f'{pointer} != IntPtr.Zero' for pointer in pointers)});"]
    attach += [f"if ({pascal(f.name)} != null) {pointer} = {camel(f.name)}Pointer;" for f, pointer in zip(fields, pointers, strict=True)]
    attach.append("target.UserPointer = GCHandle.ToIntPtr(user);")
    lines += ["", *block(f"internal void Attach(ref {s.unity} target, GCHandle user)", attach)]
    lines += [line for field in fields for line in trampoline(api, name, api.callbacks[field.type])]
    purpose = f"The callbacks that go with `{s.unity}`. What one throws is thrown again by the call that asked it."
    return [*summary(purpose), *block(f"public sealed unsafe class {name} : Callbacks", lines)]


def generate(api: Api) -> str:
    holders = [s for s in api.structs.values() if s.is_current and callback_fields(api, s.c_name)]
    used = dict.fromkeys(field.type for s in holders for field in callback_fields(api, s.c_name))
    lines = [line for name in used for line in delegate(api, api.callbacks[name])]
    lines += [line for s in holders for line in callbacks_class(api, s)]
    return source_file(NAMESPACE, lines, ["#if UNITY_5_3_OR_NEWER", "using AOT;", "#endif"])
