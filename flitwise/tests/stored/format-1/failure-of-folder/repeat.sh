#!/bin/sh
# Repeats the failure. Any arguments go to `flitwise cosim`.
here=$(dirname "$0")
flitwise=/usr/local/bin/flitwise
[ -x "$flitwise" ] || flitwise=flitwise
exec "$flitwise" cosim "$here/noc.toml" --rtl "$here/rtl" --stimulus "$here/stimulus.toml" '--check=links' "$@"
