#!/usr/bin/env bash
# Installs the Debian packages of the programs that the tests drive, if any is missing. Arguments are more packages.
set -euo pipefail

missing=()
for pair in chromium:chromium bwrap:bubblewrap socat:socat rg:ripgrep dovecot:dovecot-imapd git:git docker-compose:docker-compose; do
  PATH=$PATH:/usr/sbin command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
done
for package in "$@"; do
  dpkg -s "$package" >/dev/null 2>&1 || missing+=("$package")
done
[ ${#missing[@]} -gt 0 ] || exit 0

echo "The tests need these, which apt-get will now install: ${missing[*]}" >&2
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}" >/dev/null

# The tests start a Dovecot of their own. Debian's would listen on the network.
if [[ " ${missing[*]} " == *' dovecot-imapd '* && -d /run/systemd/system ]]; then
  $sudo systemctl disable --now dovecot
fi
