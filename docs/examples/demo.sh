#!/usr/bin/env bash
# Usage: demo.sh PATH/TO/tallymark
set -euo pipefail

PATH=$(dirname "$(realpath "$1")"):$PATH
data=$(dirname "$(realpath "$0")")/data
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$data"/*.csv .

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

input=(--task binary --truth malignant --score probability
  --metrics 'accuracy,precision,recall,log_loss,roc_auc')

echo "A model's predictions for 569 tumours, evaluated in one pass:"
show tallymark eval breast_cancer.csv "${input[@]}" --save whole.state

printf '\nThe same rows, shuffled and dealt to three workers:\n'
tail -n +2 breast_cancer.csv | shuf | split -n r/3 --numeric-suffixes=1 -a 1 - rows
for worker in 1 2 3; do
  head -n 1 breast_cancer.csv | cat - "rows$worker" >"shard$worker.csv"
  echo "$ tallymark eval shard$worker.csv ... --save shard$worker.state"
  tallymark eval "shard$worker.csv" "${input[@]}" --save "shard$worker.state" >/dev/null
done
show tallymark merge shard3.state shard1.state shard2.state --save merged.state
show sha256sum whole.state merged.state
cmp whole.state merged.state
printf '\nThe merged state has the very bytes of the single pass.\n'

printf '\nNow a week in service. On the fifth day, an instrument starts to measure tumours too small:\n'
status=0
show tallymark watch degrading.csv --task binary --truth malignant --score probability \
  --metrics recall,log_loss --time time --window 1d --alert 'recall<0.8' --min-rows 100 2>&1 || status=$?
[[ $status == 3 ]]
printf '\nThe daily window catches it, and the exit status is 3.\n'
