"""The one description of the API: the C++ headers, with what bindings/api adds to them."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from headers import ROOT, Headers, evaluate, plain_name, printed_by, read_headers
from model import Api, Callback, Constant, Enum, Function, Object, Parameter, Role, pascal
from structs import Spec, StructBuilder, cpp_names, find_defaults

PARAMETER = re.compile(
    r"(?P<added>\+)?(?:(?P<role>\w+)(?P<nullable>\?)? )?(?P<type>\w+\*?) (?P<name>\w+)"
    r"(?: = (?P<default>\S+))?(?: : (?P<binds>\S+))?(?: @(?P<inside>\S+))?"
)


def load(name: str) -> Spec:
    return tomllib.loads((ROOT / "bindings/api" / name).read_text())


def snake(name: str) -> str:
    return re.sub(r"(?<!^)([A-Z])", r"_\1", name).lower()


def one_line(text: str) -> str:
    return " ".join(text.split())


def read_parameters(takes: str, headers: Headers) -> list[Parameter]:
    parameters = []
    for text in filter(None, map(one_line, takes.split(","))):
        if not (found := PARAMETER.fullmatch(text)):
            raise ValueError(f"cannot read the parameter '{text}'")
        role = cast(Role, found["role"] or "value")
        nullable, added = bool(found["nullable"]), bool(found["added"])
        doc = headers.docs.get(found["binds"], "")
        parameters.append(
            Parameter(found["name"], found["type"], role, nullable, found["default"], added, found["binds"], found["inside"], doc)
        )
    return parameters


def status_descriptions(count: int) -> list[str]:
    """What `describe` says of each status."""
    loop = f"for (int i = 0; i < {count}; ++i) std::puts(describe(deadeye::Status(i)));"
    source = f'#include <cstdio>\n#include "{ROOT}/src/math/status.cpp"\nint main() {{ {loop} }}\n'
    return printed_by(source)


def bound_by(owner: str, name: str, spec: Spec, objects: Spec) -> list[str]:
    """The C++ names that a function stands for."""
    own = name if owner == "free" else f"{objects[owner].get('cpp', pascal(owner))}::{name}"
    return list(spec.get("binds", [own]))


def usual_call(owner: str, bound: str, parameters: list[Parameter]) -> str:
    arguments = ", ".join(f"{{{p.name}}}" for p in parameters if p.role != "out")
    name = bound.split("(")[0].split("::")[-1]
    return f"deadeye::{name}({arguments})" if owner == "free" else f"{{self}}.{name}({arguments})"


def summary_of(spec: Spec, bound: list[str], headers: Headers) -> str:
    summary = one_line(spec["doc"]) if "doc" in spec else headers.docs[bound[0]]
    if not summary:
        raise ValueError(f"{bound[0]} needs documentation")
    return summary


def use_bound_names(api: Api, calls: Spec, objects: Spec) -> None:
    """In documentation, a C++ function that is bound under another name goes by that: `should_send` for `offer`."""
    taken = {f.name for f in api.functions} | {field.name for s in api.structs.values() for field in s.fields}
    bound = [(cpp, name) for owner in calls for name, spec in calls[owner].items() for cpp in bound_by(owner, name, spec, objects)]
    names = {short: name for cpp, name in bound if (short := cpp.split("(")[0].split("::")[-1]).islower() and short not in taken}

    def renamed(doc: str) -> str:
        return re.sub(r"`(\w+)`", lambda found: f"`{names.get(found[1], found[1])}`", doc)

    for function in api.functions:
        function.summary = renamed(function.summary)
    for struct in api.structs.values():
        struct.doc = renamed(struct.doc)
        for field in struct.fields:
            field.doc = renamed(field.doc)


def versions(api: Api, function: Function) -> Iterator[Function]:
    """The function as it was released, if it has since changed, and as it is."""
    widened = [replace(p, type=f"{p.type}_ex") if f"{p.type}_ex" in api.structs else p for p in function.parameters]
    released = [p for p in function.parameters if not p.is_added]
    if function.is_released and released != widened:
        yield replace(function, parameters=released, left_out=[p for p in widened if p.is_added], is_current=False)
        yield replace(function, c_name=f"{function.c_name}_ex", parameters=widened, is_released=False)
    else:
        yield replace(function, parameters=widened)


def precisions(function: Function) -> Iterator[Function]:
    """One that takes `real` arrays is there for double, and as NAME_f for float."""
    for suffix, real in (("", "double"), ("_f", "float")):
        if suffix and not any(p.type == "real" for p in function.parameters):
            return
        parameters = [replace(p, type=real) if p.type == "real" else p for p in function.parameters]
        yield replace(function, name=function.name + suffix, c_name=function.c_name + suffix, parameters=parameters)


def add_functions(api: Api, headers: Headers, calls: Spec, objects: Spec) -> None:
    for owner, functions in calls.items():
        for name, spec in functions.items():
            parameters = read_parameters(spec.get("takes", ""), headers)
            bound = bound_by(owner, name, spec, objects)
            function = Function(
                name=name,
                c_name=name if owner == "free" else f"{owner}_{name}",
                owner=None if owner == "free" else owner,
                summary=summary_of(spec, bound, headers),
                parameters=parameters,
                left_out=[],
                returns=spec.get("returns", "status"),
                call=one_line(spec["call"]) if "call" in spec else usual_call(owner, bound[0], parameters),
                changes=spec.get("changes", False),
                absent=spec.get("absent", []),
                is_released=spec.get("released", False),
                is_current=True,
                is_own=spec.get("own", False),
                is_only_c=spec.get("only_c", False),
                js=spec.get("js", True),
            )
            api.functions += [version for one in precisions(function) for version in versions(api, one)]


def add_enums_and_constants(api: Api, headers: Headers) -> None:
    for enum in headers.enums:
        api.enums[snake(enum.name)] = Enum(snake(enum.name), enum.name, enum.doc, enum.values)
    statuses = api.enums["status"].values
    api.status_descriptions = status_descriptions(len(statuses))
    statuses |= {name: f"{text[0].upper()}{text[1:]}." for name, text in zip(statuses, api.status_descriptions, strict=True)}
    if undocumented := [f"{e.cpp}::{value}" for e in api.enums.values() for value, doc in e.values.items() if not doc]:
        raise ValueError(f"these need documentation: {', '.join(undocumented)}")
    values = evaluate([constant.name for constant in headers.constants])
    for constant, value in zip(headers.constants, values, strict=True):
        api.constants.append(Constant(constant.name, constant.type, constant.doc, value))


def check_coverage(api: Api, headers: Headers, types: Spec, calls: Spec) -> None:
    """Every public C++ name must be bound or have a reason, and nothing else may be named."""
    bound = {enum.cpp for enum in api.enums.values()} | {constant.name for constant in api.constants}
    bound |= {spec.get("cpp", pascal(name)) for name, spec in types["object"].items()}
    for struct in api.structs.values():
        for cpp in map(plain_name, struct.cpp):
            members = {f"{cpp}::{member}" for field in struct.fields for member in (field.cpp, field.cpp_count)}
            bound |= {cpp} | (members & headers.docs.keys())
    bound |= {name for spec in types["callback"].values() for name in spec["binds"]}
    bound |= {name for owner in calls for key, spec in calls[owner].items() for name in bound_by(owner, key, spec, types["object"])}
    takers: list[Function | Callback] = [*api.functions, *api.callbacks.values()]
    bound |= {p.binds for taker in takers for p in taker.parameters if p.binds}

    reasons = load("unbound.toml")
    if unknown := (bound | reasons.keys()) - headers.docs.keys():
        raise ValueError(f"bindings/api names what C++ does not have: {', '.join(sorted(unknown))}")
    if missing := [name for name in headers.docs if name not in bound and not {name, name.split("::")[0]} & reasons.keys()]:
        raise ValueError(f"bind these in bindings/api, or give a reason in unbound.toml: {', '.join(missing)}")


def describe() -> Api:
    types, calls = load("types.toml"), load("calls.toml")
    headers = read_headers([cpp for name, spec in types["struct"].items() for cpp in cpp_names(name, spec)])
    api = Api()
    add_enums_and_constants(api, headers)
    for name, spec in types["callback"].items():
        doc = one_line(spec.get("doc", headers.docs[spec["binds"][0]]))
        parameters = read_parameters(spec["takes"], headers)
        api.callbacks[f"{name}_fn"] = Callback(name, doc, parameters, spec.get("returns", "void"), "tells" in spec, "native" in spec)
    builder = StructBuilder(api, headers, types)
    for name, spec in types["struct"].items():
        builder.add(name, spec)
    find_defaults(api)
    for name, spec in types["object"].items():
        doc = one_line(spec["doc"]) if "doc" in spec else headers.docs[pascal(name)]
        api.objects[name] = Object(
            name, doc, spec.get("unity", pascal(name)), "released" in spec, "flat" in spec, "asks" in spec, spec.get("is_a")
        )
    add_functions(api, headers, calls, types["object"])
    check_coverage(api, headers, types, calls)
    use_bound_names(api, calls, types["object"])
    return api
