#!/bin/sh
# Installs session-absorb for the current user, from the first of:
#
#   SESSION_ABSORB_ARCHIVE  a release archive, as a path or URL, with its
#                           checksums.txt beside it; needs no Go
#   SESSION_ABSORB_REPO     a git URL; SESSION_ABSORB_REF names a branch or tag
#   a checkout              the one that holds this script, or the current folder
#
# Arguments go to "session-absorb install", as in: sh install.sh --mcp
set -eu

fail() {
	printf 'install.sh: %s\n' "$*" >&2
	exit 2
}

has() { command -v "$1" >/dev/null 2>&1; }

# fetch SOURCE FILE
fetch() {
	case $1 in
	http://* | https://*)
		if has curl; then
			curl -fsSL -o "$2" "$1"
		elif has wget; then
			wget -q -O "$2" "$1"
		else
			fail "a download needs curl or wget. Install one, or give the archive's path"
		fi
		;;
	*) cp -- "${1#file://}" "$2" ;;
	esac || fail "cannot get $1, so nothing was installed"
}

sha256() {
	if has sha256sum; then
		sha256sum
	elif has shasum; then
		shasum -a 256
	else
		fail "checking the archive needs sha256sum or shasum. Install one"
	fi
}

from_archive() {
	name=${1##*/}
	fetch "$1" "$work/archive"
	fetch "${1%"$name"}checksums.txt" "$work/checksums.txt"
	wanted=$(tr -d '\r' <"$work/checksums.txt" | NAME=$name awk '
		{ file = $0; sub(/^[^ ]+ +\*?/, "", file) }
		file == ENVIRON["NAME"] && match($1, /[0-9A-Fa-f]+$/) { print tolower(substr($1, RSTART)); exit }')
	[ -n "$wanted" ] || fail "checksums.txt does not list $name, so nothing was installed"
	found=$(sha256 <"$work/archive")
	[ "${found%% *}" = "$wanted" ] ||
		fail "the checksum of $name is ${found%% *}, but checksums.txt says $wanted. Nothing was installed: download both again"
	case $name in
	*.zip) unzip -q "$work/archive" "$program" -d "$work" ;;
	*) tar -xzf "$work/archive" -C "$work" "$program" ;;
	esac || fail "$name holds no $program, so nothing was installed"
	"$work/$program" --version >/dev/null 2>&1 ||
		fail "the program in $name does not run here. Take the archive for $(uname -sm), and a TMPDIR that allows programs"
}

is_checkout() { [ -f "$1/go.mod" ] && [ -d "$1/cmd/session-absorb" ]; }

from_checkout() {
	has go || fail "building needs Go. Install it, or set SESSION_ABSORB_ARCHIVE to a release archive"
	version=$(git -C "$1" describe --tags --always --dirty 2>/dev/null) || version=dev
	printf 'Building session-absorb %s\n' "$version" >&2
	(cd -- "$1" && CGO_ENABLED=0 go build -trimpath -buildvcs=false -tags urfave_cli_no_docs \
		-ldflags "-s -w -X main.version=$version" -o "$work/$program" ./cmd/session-absorb) ||
		fail "the build failed, so nothing was installed"
}

from_repo() {
	has git || fail "SESSION_ABSORB_REPO needs git. Install it, or set SESSION_ABSORB_ARCHIVE to a release archive"
	git clone --quiet --depth 1 ${SESSION_ABSORB_REF:+--branch "$SESSION_ABSORB_REF"} -- "$1" "$work/source" ||
		fail "cannot clone SESSION_ABSORB_REPO, so nothing was installed"
	is_checkout "$work/source" || fail "SESSION_ABSORB_REPO is not a repository of session-absorb"
	from_checkout "$work/source"
}

# A folder's name holds the id of the script that made it. A killed script leaves it behind.
remove_leftovers() {
	for folder in "$1".*.*; do
		pid=${folder#"$1".}
		if [ -d "$folder" ] && ! kill -0 "${pid%%.*}" 2>/dev/null; then
			rm -rf -- "$folder" 2>/dev/null || true
		fi
	done
}

main() {
	program=session-absorb
	case $(uname -s) in MINGW* | MSYS* | CYGWIN*) program=$program.exe ;; esac
	prefix=${TMPDIR:-/tmp}/session-absorb-install-$(id -u)
	remove_leftovers "$prefix"
	work=$(mktemp -d "$prefix.$$.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	trap 'exit 130' INT TERM HUP

	if [ -n "${SESSION_ABSORB_ARCHIVE:-}" ]; then
		from_archive "$SESSION_ABSORB_ARCHIVE"
	elif [ -n "${SESSION_ABSORB_REPO:-}" ]; then
		from_repo "$SESSION_ABSORB_REPO"
	elif is_checkout "$(dirname -- "$0")"; then
		from_checkout "$(dirname -- "$0")"
	elif is_checkout .; then
		from_checkout .
	else
		fail "there is nothing to install from. Run this in a checkout, or set SESSION_ABSORB_REPO or SESSION_ABSORB_ARCHIVE"
	fi
	# At a terminal, install has a question to ask.
	if [ -t 1 ] && (: </dev/tty) 2>/dev/null; then
		"$work/$program" install "$@" </dev/tty
	else
		"$work/$program" install "$@"
	fi
}

# Piped into a shell, the script is its input: a download that was cut short runs
# nothing, and no command can read the rest.
main "$@" </dev/null
