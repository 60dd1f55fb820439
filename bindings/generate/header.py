"""Reads deadeye.h, whose regular form says all that a binding needs."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Role = Literal["value", "self", "handle", "new", "in", "inout", "out", "list", "fill", "collect"]
ARRAY_ROLES: dict[str, Role] = {"count": "list", "length": "fill", "capacity": "collect"}


@dataclass
class Field:
    type: str
    name: str
    length: int = 1


@dataclass
class Struct:
    name: str
    doc: str
    fields: list[Field]
    has_default: bool


@dataclass
class Parameter:
    """An array's length, and the `out_count` of one that is collected, are folded into it."""

    type: str
    name: str
    role: Role


@dataclass
class Function:
    name: str
    doc: str
    result: str
    parameters: list[Parameter]
    owner: str | None

    @property
    def short_name(self) -> str:
        return self.name.removeprefix(f"{self.owner}_")


@dataclass
class Header:
    enums: dict[str, tuple[str, list[str]]] = field(default_factory=dict)
    structs: dict[str, Struct] = field(default_factory=dict)
    objects: list[str] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def camel(name: str) -> str:
    return name[0] + pascal(name)[1:]


def bare(c_type: str) -> str:
    return c_type.replace("const ", "").replace("deadeye_", "").strip("* ")


def read_fields(body: str) -> list[Field]:
    fields = []
    for declaration in body.split(";")[:-1]:
        c_type, names = declaration.strip().split(" ", 1)
        for name, length in re.findall(r"(\w+)(?:\[(\d+)\])?", names):
            fields.append(Field(bare(c_type), name, int(length or 1)))
    return fields


def read_parameters(text: str, objects: list[str]) -> list[Parameter]:
    pending = [part.strip().rsplit(" ", 1) for part in text.split(",") if part != "void"]
    parameters = []
    while pending:
        c_type, name = pending.pop(0)
        suffix = pending[0][1].removeprefix(f"{name}_") if pending and pending[0][0] == "size_t" else ""
        role: Role
        if suffix in ARRAY_ROLES:
            role = ARRAY_ROLES[suffix]
            del pending[: 2 if role == "collect" else 1]
        elif bare(c_type) in objects:
            role = "new" if "**" in c_type else "self" if name == "self" else "handle"
        elif "*" not in c_type:
            role = "value"
        else:
            role = "out" if name.startswith("out_") else "in" if c_type.startswith("const") else "inout"
        parameters.append(Parameter(bare(c_type), name.removeprefix("out_"), role))
    return parameters


def read_header(path: Path) -> Header:
    text = re.sub(r"\s+", " ", re.sub(r"\n \* ", " ", path.read_text())).replace("( ", "(")
    doc = r"/\*\* ((?:(?!\*/).)*?) \*/ "
    header = Header(objects=re.findall(r"typedef struct deadeye_(\w+) deadeye_\w+;", text))
    for about, name, body in re.findall(doc + r"typedef int32_t deadeye_(\w+); enum \{(.*?)\}", text):
        header.enums[name] = (about, [v.lower() for v in re.findall(rf"DEADEYE_{name.upper()}_(\w+)", body)])
    for about, name, body in re.findall(doc + r"typedef struct deadeye_(\w+) \{(.*?)\}", text):
        header.structs[name] = Struct(name, about, read_fields(body), f"deadeye_{name}_default(" in text)
    for about, result, name, listed in re.findall(doc + r"DEADEYE_API ([\w* ]+?) deadeye_(\w+)\((.*?)\);", text):
        if name.endswith("_destroy") or name == "run_job":
            continue
        parameters = read_parameters(listed, header.objects)
        owner = next((p.type for p in parameters if p.name == "self"), None)
        header.functions.append(Function(name, about, bare(result), parameters, owner))
    return header
