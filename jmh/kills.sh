#!/usr/bin/env bash
# Kills a training run at random moments, resumes it each time, and compares every model that it
# finishes with that of an unbroken run. Usage: [KILLS=20] [SEED=1] jmh/kills.sh DATA [FLAGS]
set -euo pipefail
[ $# -gt 0 ] || { echo "usage: $0 DATA [FLAGS]" >&2; exit 2; }
polytron=$(dirname "$0")/../polytron
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$work"' EXIT
RANDOM=${SEED:-1}

"$polytron" train "$@" -o "$work/unbroken" >"$work/report"
seconds=$(sed -n 's/.* epochs in \([0-9]*\).*/\1/p' "$work/report")
# Long enough to span a start, and short enough that a run takes several lives.
span=$((1000 + seconds * 200))

kills=0 resumed=0 models=0
train=("$polytron" train "$@" -o "$work/model" --resume --checkpoint-every 0.05)
compare() {
  cmp "$work/unbroken" "$work/model"
  rm "$work/model"
  models=$((models + 1))
  echo "finished: the same bytes"
}

while ((kills < ${KILLS:-20})); do
  : >"$work/log"
  "${train[@]}" >/dev/null 2>"$work/log" &
  # One kill in four is timed from the launch, and the others from the first step.
  since=launch signal=KILL millis=$(((RANDOM << 15 | RANDOM) % span))
  ((kills % 4 == 0)) || since=training
  ((RANDOM % 4)) || signal=TERM
  while [ $since = training ] && kill -0 $! && ! grep -q '^settings:' "$work/log"; do
    sleep 0.05
  done
  sleep "$((millis / 1000)).$(printf %03d $((millis % 1000)))"
  kill -$signal $! 2>/dev/null || true
  status=0
  wait $! 2>/dev/null || status=$?
  from=$(sed -n 's/^resuming .* at //p' "$work/log")
  [ -z "$from" ] || resumed=$((resumed + 1))
  case $status in
    0) ;;
    137 | 143) echo "kill $((++kills)): SIG$signal $millis ms after $since${from:+, resumed at $from}" ;;
    *) cat "$work/log" >&2; exit 1 ;;
  esac
  [ ! -e "$work/model" ] || compare
done
"${train[@]}" >/dev/null 2>&1
compare
echo "$kills kills and $resumed resumes from a checkpoint; all $models models equal the unbroken run's"
((resumed > 0)) || { echo "no run got as far as a checkpoint; give it more --epochs" >&2; exit 1; }
