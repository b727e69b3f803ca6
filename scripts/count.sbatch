#!/usr/bin/env bash
# One shard of a count, as a task of a Slurm job array. A requeued task resumes from its ledger.
#
#   sbatch --array=1-64 --cpus-per-task=32 count.sbatch 64 26
#   queencount merge part-*.ledger
#
# The first argument is the number of shards, which a rerun of a few tasks must repeat. The
# others go to `queencount count`. QUEENCOUNT names the program, if it is not on the path.
#
#SBATCH --job-name=queencount
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=part-%a.log
#SBATCH --signal=B:USR1@120
set -euo pipefail

shards=${1:?give the number of shards, then n}
shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-$shards}
shift

"${QUEENCOUNT:-queencount}" count "$@" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$shard/$shards" --ledger "part-$shard.ledger" &
run=$!

# Slurm sends USR1 two minutes before the time limit: save, and go back in the queue.
trap 'kill "$run"; wait "$run" || scontrol requeue "$SLURM_JOB_ID"; exit' USR1
wait "$run"
