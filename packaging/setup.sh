#!/bin/sh
# Installs the Debian or Ubuntu packages that are missing for the named needs, and does nothing when none is.
#
#     setup.sh [compiler] [graphics] [engine] [referee] [screen] [windows] [emulator] [archives]
set -eu

has() { command -v "$1" >/dev/null 2>&1; }
has_header() { echo "#include <$1>" | "${CC:-gcc}" -E - >/dev/null 2>&1; }
on_linux() { [ "$(uname -s)" = Linux ]; }

# The build fails without the required packages. The others only add to what the program and its tests can do.
required='' optional=''
for need; do
	case $need in
	compiler)
		has_header stdio.h || required="$required gcc libc6-dev"
		# Go fetches modules over HTTPS.
		! has apt-get || [ -e /etc/ssl/certs/ca-certificates.crt ] || required="$required ca-certificates"
		;;
	graphics)
		on_linux || continue
		has pkg-config || required="$required pkg-config"
		has_header GL/glx.h || required="$required libgl1-mesa-dev"
		# Mesa's drivers, among them the one that needs no graphics card.
		! has dpkg || dpkg -s libgl1-mesa-dri >/dev/null 2>&1 || optional="$optional libgl1-mesa-dri"
		for header in Xcursor/Xcursor.h extensions/Xrandr.h extensions/Xinerama.h extensions/XInput2.h extensions/xf86vmode.h; do
			has_header "X11/$header" || { required="$required xorg-dev" && break; }
		done
		;;
	engine) has fairy-stockfish || [ -x /usr/games/fairy-stockfish ] || optional="$optional fairy-stockfish" ;;
	referee)
		has node || optional="$optional nodejs"
		has npm || optional="$optional npm"
		;;
	screen)
		on_linux || continue
		has Xvfb || optional="$optional xvfb"
		has xdotool || optional="$optional xdotool"
		;;
	windows) has x86_64-w64-mingw32-gcc || required="$required gcc-mingw-w64-x86-64-win32" ;;
	emulator) has qemu-aarch64 || required="$required qemu-user" ;;
	archives)
		has zip || required="$required zip"
		! has dpkg || has dpkg-shlibdeps || required="$required dpkg-dev"
		;;
	*) echo "setup.sh: unknown need: $need" >&2 && exit 2 ;;
	esac
done
[ -n "$required$optional" ] || exit 0

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

if has apt-get; then
	echo "Installing what is missing:$required$optional" >&2
	# One unreachable source fails the update, though the others may hold all that we need.
	as_root apt-get update -qq || true
fi

install() {
	# shellcheck disable=SC2086 # a list of words
	[ -z "$1" ] || { has apt-get && as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends $1; } && return
	echo "Could not install these Debian packages:$1. Please install them, or your system's equivalents." >&2
	return 1
}

# apt installs nothing if it lacks one of the packages, so the optional ones go apart.
install "$required"
install "$optional" && exit 0
[ -z "${CI:-}" ] || exit 1
echo "Going on without them." >&2
