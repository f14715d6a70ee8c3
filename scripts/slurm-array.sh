#!/bin/sh
# Spreads `grade run` over a Slurm job array, one shard for each task.
#
#   sbatch --array=1-20 scripts/slurm-array.sh hw1.zip --spec specs/hw1.yaml --out runs/hw1
#
# The arguments go to `grade run`, and every node must see those paths. Submit it again to finish
# what a time limit cut short. To repeat only some tasks, give the full count:
#
#   SHARDS=20 sbatch --array=3,17 scripts/slurm-array.sh ...
#
# GRADE names the binary, if it is not on PATH. Keep --mem-per-cpu above the spec's memory_limit.
#
#SBATCH --job-name=grade-run
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=2G
#SBATCH --time=08:00:00
#SBATCH --output=grade-run-%A-%a.log
set -eu

shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}
if [ -z "${SHARDS:-}" ] &&
    [ "$SLURM_ARRAY_TASK_MIN-$SLURM_ARRAY_TASK_MAX" != "1-$SLURM_ARRAY_TASK_COUNT" ]; then
    echo "the array must be 1-N, unless SHARDS gives N" >&2
    exit 2
fi

exec "${GRADE:-grade}" run "$@" \
    --shard "$shard/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" --jobs "${SLURM_CPUS_PER_TASK:-1}"
