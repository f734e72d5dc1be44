#!/bin/sh
# Usage: need.sh WHAT DEBIAN_PACKAGE...
# Installs a missing system library when run as root, and otherwise prints the line that does.
set -eu
what=$1
shift
if command -v apt-get >/dev/null; then
  line="apt-get update && apt-get install -y $*"
elif command -v dnf >/dev/null; then
  line="dnf install -y pango"
elif command -v pacman >/dev/null; then
  line="pacman -S --noconfirm pango"
elif command -v apk >/dev/null; then
  line="apk add pango"
else
  echo "$what is missing. On macOS, install it with: brew install weasyprint" >&2
  exit 1
fi
if [ "$(id -u)" != 0 ]; then
  echo "$what is missing. Install it with: sudo sh -c '$line'" >&2
  exit 1
fi
DEBIAN_FRONTEND=noninteractive sh -c "$line"
