"""The API as every generator sees it. Names are snake_case, and types are C scalars or the names of what is here."""

from dataclasses import dataclass, field
from typing import Literal

Role = Literal["value", "in", "inout", "out", "list", "edit", "fill", "collect", "budget", "object", "change", "objects", "new"]
ARRAY_ROLES = ("list", "edit", "fill", "collect", "budget", "objects")
COUNTED_ROLES = ("collect", "budget")
Flattening = Literal["point", "axis", "rotation"]
Path = tuple[str, ...]
BATCH_ARRAYS = (
    "An array of vectors holds all the x, then all the y, then all the z. An input may instead hold one value or one "
    "vector for all items, or nothing for zero."
)


@dataclass
class Enum:
    name: str
    cpp: str
    doc: str
    values: dict[str, str]


@dataclass
class Constant:
    name: str
    type: str
    doc: str
    value: float


@dataclass
class Field:
    name: str
    type: str
    doc: str
    cpp: str | None = None
    """The C++ member; "" for the base class, and None if only C has it."""
    form: Literal["plain", "optional", "pointer", "array", "span"] = "plain"
    """In C, an optional or a pointer has a `has_` flag before it, and a span is an array."""
    length: int = 0
    cpp_count: str | None = None
    """For an array that is not always full."""
    largest: int | None = None
    """If C++ has it narrower than C does."""
    flattening: Flattening | None = None
    """What 2D makes of a vector or a quaternion."""
    is_released: bool = False

    @property
    def has_flag(self) -> bool:
        return self.form in ("optional", "pointer")

    @property
    def has_count(self) -> bool:
        return self.form == "span" or self.cpp_count is not None


@dataclass
class Member:
    """One declaration of a C struct: a field, its flag or its count, or spare room."""

    name: str
    type: str
    doc: str = ""
    length: int = 0
    is_spare: bool = False


@dataclass
class Struct:
    name: str
    """Without `_ex`."""
    c_name: str
    cpp: list[str]
    doc: str
    unity: str
    fields: list[Field]
    members: list[Member]
    is_released: bool
    is_current: bool
    """False for a released struct that has an `_ex`."""
    has_default: bool
    is_plain: bool
    """Whether C++ lays it out the same, so that arrays need no converting."""
    defaults: dict[Path, float] = field(default_factory=dict)
    """Those that are not zero, as its `_default` function writes them."""


@dataclass
class Parameter:
    name: str
    type: str
    role: Role
    is_nullable: bool = False
    default: str | None = None
    is_added: bool = False
    binds: str | None = None
    inside: str | None = None
    """Where JavaScript has it: `options`, `splash.line` or `entities[].snapshot`."""
    doc: str = ""
    """That of the C++ field that it stands for."""

    @property
    def is_optional(self) -> bool:
        return self.is_nullable or self.default is not None

    @property
    def is_array(self) -> bool:
        return self.role in ARRAY_ROLES

    @property
    def is_result(self) -> bool:
        return self.role in ("out", "new", "collect")


@dataclass
class Callback:
    name: str
    """Without `_fn`."""
    doc: str
    parameters: list[Parameter]
    returns: str
    tells: bool
    is_native: bool


@dataclass
class Object:
    name: str
    doc: str
    unity: str
    is_released: bool
    may_be_flat: bool
    asks: bool
    is_a: str | None


@dataclass
class Function:
    name: str
    """Without its owner, or `_ex`."""
    c_name: str
    owner: str | None
    summary: str
    parameters: list[Parameter]
    """Without `self`, unless it creates it. A type that has an `_ex` is named with it where that is meant."""
    left_out: list[Parameter]
    """Those that its `_ex` has besides."""
    returns: str
    call: str
    changes: bool
    absent: list[str]
    is_released: bool
    is_current: bool
    is_own: bool
    is_only_c: bool
    js: str | bool
    """An expression in place of the C function; or whether JavaScript has it at all."""

    def notes(self, parameters: list[Parameter]) -> list[str]:
        """The documentation of each C++ field that it takes beside a struct. A batch's arrays have one note for all."""
        if any(p.role == "fill" and p.type in ("double", "float") for p in self.parameters):
            return [BATCH_ARRAYS]
        listed = [p for p in parameters if p.doc and p.is_array]
        return [f"`{p.name}`: {p.doc}" + " Those of each entity in turn." * ("[]" in (p.inside or "")) for p in listed]

    @property
    def doc(self) -> str:
        return " ".join([self.summary, *self.notes(self.parameters)])

    @property
    def has_self(self) -> bool:
        return self.owner is not None and not any(p.name == "self" for p in self.parameters)


@dataclass
class Api:
    enums: dict[str, Enum] = field(default_factory=dict)
    constants: list[Constant] = field(default_factory=list)
    callbacks: dict[str, Callback] = field(default_factory=dict)
    """By their names with `_fn`."""
    structs: dict[str, Struct] = field(default_factory=dict)
    """By their C names, each after those that it holds."""
    objects: dict[str, Object] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)
    status_descriptions: list[str] = field(default_factory=list)

    def was_released(self, function: Function) -> bool:
        """Whether some form of the function was released, as it is or before it gained an `_ex`."""
        return any(f.is_released and (f.owner, f.name) == (function.owner, function.name) for f in self.functions)

    def needs_flattening(self, name: str) -> bool:
        fields = self.structs[name].fields if name in self.structs else []
        return name == "vec3" or any(f.flattening or (f.cpp and f.type != "vec3" and self.needs_flattening(f.type)) for f in fields)


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def camel(name: str) -> str:
    return name[0] + pascal(name)[1:]
