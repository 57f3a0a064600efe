#!/usr/bin/env bash
# Primality tests of a list, one GPU a rank, that go on after preemption and time limits until all are done.
#
#   sbatch -n 4 slurm/candidates.sbatch -i list.txt
#   sbatch --array=0-9 slurm/candidates.sbatch -i list.txt --dir list.job
#
# What follows the script's name goes to `primefleet test`. Options before it override the ones below.
#SBATCH --job-name=primefleet-test
#SBATCH --ntasks=1 --gpus-per-task=1 --cpus-per-task=2
#SBATCH --requeue --open-mode=append --signal=B:USR1@120

# Slurm runs a spooled copy of this file, so it is asked where the original is.
: "${SLURM_JOB_ID:?submit this script with sbatch}"
original=$(squeue --noheader --format=%o --jobs="$SLURM_JOB_ID" | head -n 1)
[[ $original == /* ]] || original=$SLURM_SUBMIT_DIR/$original
# shellcheck source=slurm/job.bash
source "$(dirname "${original%%.sbatch*}")/job.bash" || exit
run_job test "$@"
