#!/usr/bin/env bash
# Kills a training run at random moments, resumes it each time, and compares every model that it
# finishes with that of an unbroken run. Usage: [KILLS=20] [SEED=1] jmh/kills.sh DATA [FLAGS]
set -euo pipefail
[ $# -gt 0 ] || { echo "usage: $0 DATA [FLAGS]" >&2; exit 2; }
polytron=$(dirname "$0")/../polytron
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
RANDOM=${SEED:-1}

"$polytron" --version
SECONDS=0
"$polytron" train "$@" -o "$work/unbroken" >/dev/null
# The moments span the start, the reading and the training, which a few lives then complete.
span=$(((SECONDS + 1) * 600))

kills=0 models=0
train=("$polytron" train "$@" -o "$work/model" --resume --checkpoint-every 0.1)
compare() {
  cmp "$work/unbroken" "$work/model"
  rm "$work/model"
  models=$((models + 1))
  echo "finished: the same bytes"
}

while ((kills < ${KILLS:-20})); do
  "${train[@]}" >/dev/null 2>"$work/log" &
  millis=$(((RANDOM << 15 | RANDOM) % span))
  signal=KILL
  ((RANDOM % 4)) || signal=TERM
  sleep "$((millis / 1000)).$(printf %03d $((millis % 1000)))"
  kill -$signal $! 2>/dev/null || true
  status=0
  wait $! 2>/dev/null || status=$?
  case $status in
    0) ;;
    137 | 143)
      kills=$((kills + 1))
      echo "kill $kills: SIG$signal after $millis ms $(sed -n 's/^resuming .* at/from/p' "$work/log")" ;;
    *) cat "$work/log" >&2; exit 1 ;;
  esac
  [ ! -e "$work/model" ] || compare
done
"${train[@]}" >/dev/null 2>&1
compare
echo "$kills kills; all $models finished models equal the unbroken run's"
