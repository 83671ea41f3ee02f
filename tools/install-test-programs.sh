#!/usr/bin/env bash
# Installs the Debian packages of the programs that the tests drive, if any is missing. Arguments are more packages.
set -euo pipefail

missing=()
for pair in chromium:chromium bwrap:bubblewrap socat:socat rg:ripgrep dovecot:dovecot-imapd pgbouncer:pgbouncer openssl:openssl git:git docker-compose:docker-compose; do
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

# The tests start servers of their own. Debian's would stay running, and its Dovecot would listen on the network.
for pair in dovecot:dovecot-imapd pgbouncer:pgbouncer; do
  if [[ " ${missing[*]} " == *" ${pair#*:} "* && -d /run/systemd/system ]]; then
    $sudo systemctl disable --now "${pair%:*}"
  fi
done
