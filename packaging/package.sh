#!/bin/sh
# Builds packages into dist, and lists the checksums of all that is there. Run it from the project's root.
#
#     package.sh [deb] [linux] [linux-headless] [windows] [windows-headless]
set -eu
umask 022

GO=${GO:-go}
# Without -trimpath a program holds the names of the builder's folders. Changing it makes Go compile everything again.
GO_BUILD_FLAGS=${GO_BUILD_FLAGS--trimpath}

setting() { sed -n "s/^$1 = //p" FyneApp.toml | tr -d '"[]'; }
# A menu entry ends each item of a list with a semicolon.
list_setting() { setting "$1" | sed 's/, /;/g; s/$/;/'; }
version=$(setting Version) id=$(setting ID) arch=$("$GO" env GOARCH)

dist=$PWD/dist work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$dist"

# build FILE TAGS [LINKER FLAGS]
build() {
	# shellcheck disable=SC2086 # a list of words
	CGO_ENABLED=1 "$GO" build $GO_BUILD_FLAGS -tags "$2" -ldflags "-s -w ${3:-}" -o "$1" .
}

for_windows() (
	export GOOS=windows GOARCH=amd64 CC=x86_64-w64-mingw32-gcc
	"$@"
)

# add_manual FOLDER TAGS copies the manual, and the licences of all that is linked in, as most of them demand.
add_manual() {
	mkdir -p "$1"
	# The manual points to the last two.
	cp -R --parents README.md LICENSE docs app/api/openapi.yaml internal/atomicengine/uci.js "$1"
	modules=$(CGO_ENABLED=1 "$GO" list -deps -tags "$2" -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' .)
	printf '%s\nGo %s\n' "$modules" "$("$GO" env GOROOT)" | sort -u | while read -r module folder; do
		find "$folder" -maxdepth 5 -type f ! -name '*.go' ! -path "$folder/src/*" ! -path '*/testdata/*' \
			\( -iname 'licen[cs]e*' -o -iname 'copying*' -o -name 'NOTICE*' \) | sort | while read -r file; do
			printf '\n==== %s: %s ====\n\n' "$module" "${file#"$folder"/}"
			cat "$file"
		done
	done >"$1/THIRD-PARTY.txt"
}

# add_menu_entry FOLDER fills a "share" folder.
add_menu_entry() {
	install -D -m 644 assets/icon.png "$1/icons/hicolor/256x256/apps/$id.png"
	install -D -m 644 assets/icon.svg "$1/icons/hicolor/scalable/apps/$id.svg"
	mkdir -p "$1/applications"
	cat >"$1/applications/$id.desktop" <<-END
		[Desktop Entry]
		Type=Application
		Name=$(setting Name)
		GenericName=$(setting GenericName)
		Comment=$(setting Comment)
		Exec=lastpiece %f
		Icon=$id
		Terminal=false
		StartupWMClass=$(setting Name)
		Categories=$(list_setting Categories)
		Keywords=$(list_setting Keywords)
	END
}

archive() { tar -C "$work" --owner=0 --group=0 --sort=name -czf "$dist/$1.tar.gz" "$1"; }

package_linux_headless() {
	name=lastpiece-headless-$version-linux-$arch
	build "$work/$name/lastpiece-headless" headless
	add_manual "$work/$name" headless
	archive "$name"
}

package_linux() {
	name=lastpiece-$version-linux-$arch
	build "$work/$name/bin/lastpiece" ''
	add_menu_entry "$work/$name/share"
	add_manual "$work/$name/share/doc/lastpiece" ''
	archive "$name"
}

package_deb() {
	root=$work/deb/debian/lastpiece
	build "$root/usr/bin/lastpiece" ''
	add_menu_entry "$root/usr/share"
	add_manual "$root/usr/share/doc/lastpiece" ''
	cp LICENSE "$root/usr/share/doc/lastpiece/copyright"
	# dpkg-shlibdeps works only in what looks like a source package.
	mkdir "$root/DEBIAN"
	: >"$work/deb/debian/control"
	libraries=$(cd "$work/deb" && dpkg-shlibdeps -O debian/lastpiece/usr/bin/lastpiece)
	# GLFW loads the five X libraries by name while it runs, and Fyne's own font has no "≤".
	cat >"$root/DEBIAN/control" <<-END
		Package: lastpiece
		Version: $version
		Architecture: $(dpkg --print-architecture)
		Maintainer: The Lastpiece authors
		Installed-Size: $(du -sk "$root/usr" | cut -f1)
		Depends: ${libraries#shlibs:Depends=}, libxcursor1, libxi6, libxinerama1, libxrandr2, libxxf86vm1, fonts-dejavu-core
		Recommends: fairy-stockfish, libgl1-mesa-dri
		Section: games
		Priority: optional
		Description: $(setting GenericName)
		 $(setting Comment).
	END
	dpkg-deb --root-owner-group --build "$root" "$dist" >/dev/null
}

# windows_icon writes the resource that gives a program its icon. An .ico may hold a PNG as it is, after 22 bytes.
windows_icon() {
	size=$(wc -c <assets/icon.png)
	bytes=$(printf '\\0%o' 0 0 1 0 1 0 0 0 0 0 1 0 32 0 $((size & 255)) $((size >> 8 & 255)) $((size >> 16)) 0 22 0 0 0)
	{ printf '%b' "$bytes" && cat assets/icon.png; } >"$work/icon.ico"
	echo "GLFW_ICON ICON \"$work/icon.ico\"" | x86_64-w64-mingw32-windres -O coff -o "$work/icon.o"
}

# zip_for_windows NAME TAGS adds the console program to a folder: a window's program cannot write to a terminal.
zip_for_windows() {
	for_windows build "$work/$1/lastpiece-headless.exe" headless "-extldflags=$work/icon.o"
	for_windows add_manual "$work/$1" "$2"
	rm -f "$dist/$1.zip"
	(cd "$work" && zip -qr "$dist/$1.zip" "$1")
}

package_windows_headless() {
	windows_icon
	zip_for_windows "lastpiece-headless-$version-windows-amd64" headless
}

package_windows() {
	name=lastpiece-$version-windows-amd64
	windows_icon
	for_windows build "$work/$name/lastpiece.exe" '' "-H windowsgui -extldflags=$work/icon.o"
	zip_for_windows "$name" ''
}

for kind; do
	case $kind in
	deb | linux | linux-headless | windows | windows-headless) "package_$(echo "$kind" | tr - _)" ;;
	*) echo "package.sh: unknown package: $kind" >&2 && exit 2 ;;
	esac
done
cd "$dist"
sha256sum lastpiece* | tee SHA256SUMS
