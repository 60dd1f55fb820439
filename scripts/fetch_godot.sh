#!/bin/sh
# Usage: fetch_godot.sh FOLDER. Unpacks Debian's Godot 4 there, with the launcher FOLDER/godot.
#
# Only Debian unstable has a recent one. APT is given a private state and that one suite, so that it fetches the engine
# with all that it depends on, and the system neither installs nor learns of any of it.
set -eu
command -v apt-get >/dev/null || { echo "Without APT, install Godot 4.6 or later yourself, and pass GODOT=/path/to/godot to make." >&2; exit 1; }
mkdir -p "$1"
cd "$1"
private=$PWD/apt
rm -rf "$private" files
mkdir -p "$private/state/lists/partial" "$private/cache/archives/partial" "$private/no_more_sources"
touch "$private/state/nothing_installed"

# shellcheck disable=SC2016
archive=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep '/debian/$' | head -n 1)
[ -n "$archive" ] || { echo "APT has no source for Debian's main archive. Pass GODOT=/path/to/godot to make." >&2; exit 1; }
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $archive unstable main" >"$private/sources.list"
cat >"$private/apt.conf" <<CONF
Dir::State "$private/state";
Dir::State::status "$private/state/nothing_installed";
Dir::Cache "$private/cache";
Dir::Etc::SourceList "$private/sources.list";
Dir::Etc::SourceParts "$private/no_more_sources";
APT::Install-Recommends "false";
APT::Sandbox::User "$(id -un)";
CONF
apt-get -qq -c "$private/apt.conf" update
apt-get -qq -c "$private/apt.conf" --download-only install godot
find "$private/cache/archives" -name '*.deb' -exec dpkg-deb --extract {} files ';'
rm -r "$private"

# Its C library is newer than the system's, so its own loader must start it.
libraries=files/usr/lib/$(g++ -print-multiarch)
loader=$(find "$libraries" -maxdepth 1 -name 'ld-linux*.so.*' | head -n 1)
cat >godot <<LAUNCHER
#!/bin/sh
here=\$(dirname "\$(readlink -f "\$0")")
exec "\$here/$loader" --library-path "\$here/$libraries:\$here/$libraries/pulseaudio" "\$here/files/usr/bin/godot" "\$@"
LAUNCHER
chmod +x godot
./godot --headless --version
