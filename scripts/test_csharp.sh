#!/bin/sh
# Compiles the Unity package against the stand-ins for Unity, assembly by assembly as Unity would, and runs tests/csharp.
# Usage: test_csharp.sh mono|DOTNET_ROOT [PACKAGE LIBRARY_FOLDER]
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
tests=$root/tests/csharp
runtime=$1
[ "$runtime" = mono ] || runtime=$(cd "$runtime" && pwd)
package=$(cd "${2:-$root/bindings/csharp}" && pwd)
library=$(cd "${3:-$root/build/src}" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export LD_LIBRARY_PATH="$library"

fail() {
    echo "test_csharp.sh: $1" >&2
    exit 1
}

if [ "$runtime" = mono ]; then
    compile() { mcs -warnaserror "$@"; }
    run() { timeout 120 mono "$@"; }
else
    # Roslyn is called directly, so there is no project to restore and no package feed. Unity 2021.3 has C# 9.
    export DOTNET_ROOT="$runtime" DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_EnableDiagnostics=0 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    printf -- '-r:"%s"\n' "$runtime"/packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll >framework.rsp
    version=$(basename "$runtime"/shared/Microsoft.NETCore.App/*)
    # Warnings past level 4 are about later versions of C#.
    compile() { "$runtime/dotnet" "$runtime"/sdk/*/Roslyn/bincore/csc.dll -nologo -langversion:9 -warn:4 -warnaserror @framework.rsp "$@"; }
    run() {
        echo "{\"runtimeOptions\": {\"framework\": {\"name\": \"Microsoft.NETCore.App\", \"version\": \"$version\"}}}" >"${1%.*}.runtimeconfig.json"
        timeout 120 "$runtime/dotnet" "$@"
    }
fi

assembly() {
    name=$1
    shift
    compile -target:library "-out:$name.dll" "$@"
}

# Usage: package_as NAME SYMBOLS OPTION...
package_as() {
    name=$1 symbols=$2
    shift 2
    assembly "$name" -unsafe "-define:UNITY_5_3_OR_NEWER,$symbols" -r:UnityEngine.dll "-recurse:$package/Runtime/*.cs" "$@"
}

build_as_in_the_editor() {
    assembly UnityEngine "$tests"/stand_ins/Engine/*.cs
    assembly Unity.Mathematics "$tests"/stand_ins/Mathematics/*.cs
    assembly UnityEditor -r:UnityEngine.dll "$tests"/stand_ins/Editor/*.cs
    # The symbol is the assembly definition's own, so that the two cannot drift apart.
    mathematics=$(sed -nE 's/.*"com.unity.mathematics".*"define": "(\w+)".*/\1/p' "$package/Runtime/Deadeye.asmdef")
    package_as Deadeye "UNITY_EDITOR,UNITY_IOS,$mathematics" -r:Unity.Mathematics.dll
    assembly Deadeye.Editor -r:UnityEngine.dll,UnityEditor.dll,Deadeye.dll "$package"/Editor/*.cs
    # A game's scripts need neither unsafe code nor the Mathematics package.
    python3 -B "$root/scripts/samples.py" cs FirstShot.cs
    assembly Game -r:UnityEngine.dll,Deadeye.dll "$package"/Samples~/*/*.cs FirstShot.cs
}

test_suite() {
    python3 -B "$tests/native_structs.py" | cc -x c - -I"$root/include" -L"$library" -ldeadeye -o native_structs
    ./native_structs >native_structs.txt
    compile -unsafe -out:Suite.exe -r:UnityEngine.dll,UnityEditor.dll,Unity.Mathematics.dll,Deadeye.dll,Game.dll "$tests"/suite/*.cs
    run Suite.exe
}

# Usage: name_every_type NAMESPACE FILE... Compiles a script that names each public type of those files, beside Unity's.
name_every_type() {
    {
        awk '{ sub(":", "", $1); for (i = 2; i <= NF; ++i) print "namespace " $1 " { public class " $i " { } }" }' "$tests/stand_ins/names.txt"
        echo "namespace Game { using $1; using System;"
        sed -E 's/(.*):.*/using \1;/' "$tests/stand_ins/names.txt" | uniq
        echo 'static class Names { public static System.Type[] All = {'
        shift
        sed -nE 's/^    public .*(class|struct|enum|delegate \w+) (\w+).*/typeof(\2),/p' "$@"
        echo '}; } }'
    } >Names.cs
    [ "$(grep -c typeof Names.cs)" -gt 50 ] || fail "the public types were not found"
    assembly Names -r:Deadeye.dll,UnityEngine.dll Names.cs
}

test_names() {
    name_every_type Deadeye.Gameplay "$package"/Runtime/Gameplay/*.cs "$package"/Runtime/Gameplay/*/*.cs
    name_every_type Deadeye "$package"/Runtime/*.cs >clashes.txt 2>&1 || true
    for name in Allocator Collider Event Label Motion Range World; do
        grep -q "CS0104: .$name' is an ambiguous" clashes.txt || fail "$name of version 1.0 should have clashed: $(cat clashes.txt)"
    done
}

expect_library() {
    [ "$(run Platforms.exe Player.dll)" = "$1" ] || fail "$2 should look for the library as $1"
}

# One player is built whole, to see that every import takes its name from Native.cs.
test_platforms() {
    compile -out:Platforms.exe "$tests/Platforms.cs"
    package_as Player UNITY_IOS
    expect_library __Internal UNITY_IOS
    for row in UNITY_TVOS:__Internal UNITY_VISIONOS:__Internal UNITY_WEBGL:__Internal UNITY_WEBGL,UNITY_EDITOR:deadeye UNITY_ANDROID:deadeye; do
        assembly Player "-define:${row%:*}" "$package/Runtime/Native.cs"
        expect_library "${row#*:}" "${row%:*}"
    done
}

# Usage: expect_output PROGRAM EXPECTED
expect_output() {
    compile -unsafe -out:Program.exe -r:Deadeye.dll "$1"
    run Program.exe >output.txt
    diff output.txt "$2"
}

# test_bindings.sh runs these on Mono.
test_without_unity() {
    mkdir plain && cp framework.rsp plain && cd plain
    assembly Deadeye -unsafe "-recurse:$package/Runtime/*.cs"
    expect_output "$root/tests/compat/Tour.cs" "$root/tests/compat/tour.expected"
    for program in "$root"/tests/scenario/*.cs; do expect_output "$program" "$root/tests/scenario/expected.txt"; done
    echo "The tour and the scenario give the expected output"
}

python3 -B "$tests/check_package.py" "$package"
build_as_in_the_editor
test_suite
test_names
if [ "$runtime" = mono ]; then test_platforms; else test_without_unity; fi
