"""Writes the .meta files of the Unity package. Unity cannot add them to a package from Git or a tarball, and skips what has none.

A GUID is a hash of its asset's path in the package, so it is the same in every checkout and release. An empty value keeps
the space after its colon, as Unity writes it, because Unity reads these files with a parser of its own.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

PACKAGE = "bindings/csharp"
SCRIPT = ["serializedVersion: 2", "defaultReferences: []", "executionOrder: 0", "icon: {instanceID: 0}"]
IMPORTERS = {".cs": "MonoImporter", ".asmdef": "AssemblyDefinitionImporter", ".md": "TextScriptImporter"}
IMPORTERS |= {".json": "PackageManifestImporter"}
PLUGINS = {".so": ("Linux", "Linux64"), ".dll": ("Windows", "Win64")}
"""By suffix: the editor's system and the player that an x86-64 library is for."""


def is_imported(path: PurePosixPath) -> bool:
    return path.suffix not in (".meta", ".tmp") and not any(part.startswith(".") or part.endswith("~") for part in path.parts)


def platform(key: str, is_enabled: bool, settings: dict[str, str]) -> list[str]:
    listed = [f"      {name}: {value}" for name, value in settings.items()]
    return ["- first:", f"    {key}", "  second:", f"    enabled: {int(is_enabled)}", "    settings:" + " {}" * (not listed), *listed]


def plugin_settings(system: str, player: str) -> list[str]:
    """A library is for one player and that system's editor, and must be kept out of all other builds."""
    lines = ["serializedVersion: 2", "iconMap: {}", "executionOrder: {}", "defineConstraints: []", "isPreloaded: 0", "isOverridable: 1"]
    lines += ["isExplicitlyReferenced: 0", "validateReferences: 1", "platformData:", *platform("Any: ", False, {})]
    lines += platform("Editor: Editor", True, {"CPU": "x86_64", "DefaultValueInitialized": "true", "OS": system})
    for name in ("Linux64", "OSXUniversal", "Win", "Win64"):
        lines += platform(f"Standalone: {name}", name == player, {"CPU": "x86_64" if name == player else "None"})
    return lines


def meta(path: PurePosixPath, is_folder: bool) -> str:
    guid = hashlib.sha256(f"org.deadeye.core/{path}".encode()).hexdigest()[:32]
    if is_folder:
        importer, settings = "DefaultImporter", []
    elif path.suffix in PLUGINS:
        importer, settings = "PluginImporter", plugin_settings(*PLUGINS[path.suffix])
    else:
        importer, settings = IMPORTERS.get(path.suffix, "DefaultImporter"), SCRIPT * (path.suffix == ".cs")
    body = ["externalObjects: {}", *settings, "userData: ", "assetBundleName: ", "assetBundleVariant: "]
    lines = ["fileFormatVersion: 2", f"guid: {guid}", *["folderAsset: yes"] * is_folder, f"{importer}:", *(f"  {line}" for line in body)]
    return "\n".join(lines) + "\n"


def metas(files: Iterable[str]) -> dict[str, str]:
    """For these files of a package, and the folders that they are in. All paths are from the package's root."""
    assets = [path for path in map(PurePosixPath, files) if is_imported(path)]
    folders = {folder for path in assets for folder in path.parents if folder.name}
    return {f"{path}.meta": meta(path, path in folders) for path in sorted({*assets, *folders})}


def generate(root: Path, generated: Iterable[str]) -> dict[str, str]:
    """For the package in a checkout, once the generated files are in it."""
    present = [path.relative_to(root).as_posix() for path in (root / PACKAGE).rglob("*") if path.is_file()]
    files = [name.removeprefix(f"{PACKAGE}/") for name in (*present, *generated) if name.startswith(f"{PACKAGE}/")]
    return {f"{PACKAGE}/{name}": text for name, text in metas(files).items()}


def orphans(root: Path, wanted: Iterable[str]) -> list[str]:
    return sorted({path.relative_to(root).as_posix() for path in (root / PACKAGE).rglob("*.meta")} - set(wanted))
