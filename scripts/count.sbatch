#!/usr/bin/env bash
# One shard of a count, as a task of a Slurm job array. A requeued task resumes from its ledger.
#
#   sbatch --array=1-64 --cpus-per-task=32 count.sbatch 64 26
#   queencount merge part-*.ledger
#
# The first argument is the number of shards, which a rerun of a few tasks must repeat. The
# others go to `queencount count`. A task that was given GPUs counts on them.
#
# Before those may come --program PATH, if queencount is not on the path, and --offset K, which is
# added to the task's number for shards past the cluster's MaxArraySize. The variables QUEENCOUNT and
# SHARD_OFFSET do the same, but a site with --export=NONE drops them.
#
#SBATCH --job-name=queencount
#SBATCH --nodes=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=part-%a.log
#SBATCH --signal=B:USR1@120
set -euo pipefail

program=${QUEENCOUNT:-queencount}
offset=${SHARD_OFFSET:-0}
while [[ ${1:-} == --program || ${1:-} == --offset ]]; do
    printf -v "${1#--}" %s "${2:?give $1 a value}"
    shift 2
done

shards=${1:?give the number of shards, then n}
task=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-$shards}
shard=$((offset + task))
shift

# Slurm sets the first only with --cpus-per-task. The second is all that the job was given.
threads=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}
echo "shard $shard/$shards, threads: $threads" >&2
if ((threads == 1)); then
    echo "note: sbatch --cpus-per-task gives each shard more threads" >&2
fi

if [[ -n ${SLURM_JOB_GPUS:-${SLURM_GPUS_ON_NODE:-}} && $* != *--device* ]]; then
    set -- "$@" --device gpu
fi

"$program" count "$@" --threads "$threads" \
    --shard "$shard/$shards" --ledger "part-$shard.ledger" &
run=$!

# Slurm sends USR1 two minutes before the time limit: save, and go back in the queue.
# One task's SLURM_JOB_ID is also the whole array's, so the task is named in full.
trap 'kill "$run"; wait "$run" || scontrol requeue "${SLURM_ARRAY_JOB_ID}_$task"; exit' USR1
wait "$run"
