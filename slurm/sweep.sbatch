#!/usr/bin/env bash
# An ECM sweep, one GPU a rank, that goes on after preemption and time limits until it is done.
#
#   sbatch -n 4 slurm/sweep.sbatch -i composites.txt --digits 50
#   sbatch --array=0-9 slurm/sweep.sbatch -i composites.txt --b1 1e6 --dir sweep.job
#
# What follows the script's name goes to `primefleet ecm`. Options before it override the ones below.
#SBATCH --job-name=primefleet-ecm
#SBATCH --ntasks=1 --gpus-per-task=1 --cpus-per-task=2
#SBATCH --requeue --open-mode=append --signal=B:USR1@120

# Slurm runs a spooled copy of this file, so it is asked where the original is.
: "${SLURM_JOB_ID:?submit this script with sbatch}"
original=$(squeue --noheader --format=%o --jobs="$SLURM_JOB_ID" | head -n 1)
[[ $original == /* ]] || original=$SLURM_SUBMIT_DIR/$original
# shellcheck source=slurm/job.bash
source "$(dirname "${original%%.sbatch*}")/job.bash" || exit
run_job ecm "$@"
