#!/usr/bin/env bats
# What scripts/quickstart decides, on a made-up machine: its PATH has stand-ins that install nothing real.

load ../helpers

stand_in() {
    printf '#!%s\n%s\n' "$BASH" "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# machine USER_ID: one with everything but CUDA. What runs is written to calls.txt; libraries named in
# lacks.txt are missing until something is installed.
machine() {
    local tool
    mkdir -p bin scripts
    cp "$ROOT/scripts/quickstart" scripts
    for tool in bash bzip2 cat cp dirname env grep ln mkdir mktemp nproc rm sed tar touch uname; do
        if command -v "$tool" >/dev/null; then
            ln -s "$(command -v "$tool")" bin
        fi
    done
    touch calls.txt lacks.txt
    for tool in cc g++ apt-cache jq ecm gp h5dump pgrep ip shellcheck; do
        stand_in "$tool" true
    done
    stand_in id "echo $1"
    stand_in mpirun 'echo "mpirun (Open MPI) 4.1.4"'
    stand_in bats 'echo "Bats 1.10.0"'
    stand_in pkg-config '! grep -qx "${2%% *}" lacks.txt'
    stand_in make 'echo "make ${*:3}" >>calls.txt'
    stand_in apt-get '
        echo "apt-get $*" >>calls.txt
        [[ $1 == update || ${APT_IS_OLD:-} ]] || : >lacks.txt'
    stand_in micromamba '
        echo "${0##*/} $*" >>calls.txt
        mkdir -p .deps/env/conda-meta && : >lacks.txt
        [[ $* != *cuda-nvrtc* ]] || cp -r conda-cuda/. .deps/env'
    toolkit conda-cuda 12040
}

# toolkit FOLDER VERSION
toolkit() {
    mkdir -p "$1"/{include/crt,lib}
    touch "$1"/include/{nvrtc.h,cufft.h,crt/host_defines.h} "$1"/lib/lib{nvrtc,cufft}.so
    echo "#define CUDA_VERSION $2" >"$1/include/cuda.h"
}

# card DRIVER_CUDA CAPABILITY
card() {
    stand_in nvidia-smi "[[ \$1 ]] && echo $2 || echo '| Driver Version: 550.54    CUDA Version: $1 |'"
}

# quickstart GOAL [NAME=VALUE]...
quickstart() {
    : >calls.txt
    env -i PATH="$PWD/bin" CUDA_HOME="$PWD/cuda" TMPDIR="$PWD" "${@:2}" scripts/quickstart ${1:+"$1"}
}

@test "with nothing missing and no card, it only builds, for the CPU" {
    machine 0
    run -0 quickstart test
    same "$(<calls.txt)" "make CUDA=0 test"
    [[ ! -e .deps ]]
}

@test "root gets just what is missing, from apt, once" {
    machine 0
    printf '%s\n' jansson cmocka >lacks.txt
    run -0 quickstart build
    contains "$output" "missing: Jansson"$'\n'
    same "$(grep install calls.txt)" "apt-get install -qq --yes --no-install-recommends libjansson-dev"
    run -0 quickstart build
    same "$(<calls.txt)" "make CUDA=0 build"
}

@test "what apt has too old comes from conda-forge" {
    machine 0
    echo primesieve >lacks.txt
    run -0 quickstart build APT_IS_OLD=yes
    contains "$(<calls.txt)" "-c conda-forge primesieve>=11"
}

@test "other users get it from conda-forge alone, and plain make then finds it" {
    machine 1000
    echo jansson >lacks.txt
    run -0 quickstart build
    same "$(head -n 1 calls.txt)" \
        "micromamba create --yes --quiet --prefix $PWD/.deps/env --override-channels -c conda-forge jansson"
    run -0 make -sf - <<<$'include .deps/config.mk\nall:; $(WITH_DEPS) printenv PKG_CONFIG_PATH'
    contains "$output" "$PWD/.deps/env/lib/pkgconfig"

    mv bin/micromamba bin/conda
    rm bin/jq
    run -1 quickstart test
    contains "$(<calls.txt)" "conda install "
    contains "$output" "still missing after installing: jq"
}

@test "micromamba is fetched where there is no conda" {
    command -v bzip2 >/dev/null || skip "bzip2 is not installed"
    machine 1000
    tar -cjf micromamba.tar.bz2 bin/micromamba
    rm bin/micromamba
    echo gmp >lacks.txt
    stand_in curl 'exit 6'
    run -1 quickstart build
    contains "$output" "put micromamba or conda on PATH"
    stand_in curl 'cat micromamba.tar.bz2'
    run -0 quickstart build
    contains "$(<calls.txt)" "micromamba create"
}

@test "a toolkit that is there is used, unless CUDA=0" {
    machine 0
    toolkit cuda 12000
    run -0 quickstart build
    same "$(<calls.txt)" "make CUDA=1 CUDA_HOME=$PWD/cuda build"
    card 12.4 9.0
    run -0 quickstart build CUDA=0
    same "$(<calls.txt)" "make CUDA=0 build"
}

@test "a card without a fit toolkit gets one that its driver runs" {
    machine 0
    toolkit cuda 13000
    card 12.4 9.0
    run -0 quickstart build
    contains "$(<calls.txt)" "cuda-version>=12,<=12.4 "
    contains "$(<.deps/config.mk)" "CUDA_HOME := $PWD/.deps/env"
    run -0 quickstart build
    same "$(<calls.txt)" "make CUDA=1 CUDA_HOME=$PWD/.deps/env build"

    rm -r .deps
    card 13.0 7.0
    run -0 quickstart build
    contains "$(<calls.txt)" "cuda-version>=12,<=12.9 "
}

@test "an old driver means a CPU build, and a login node may ask for CUDA" {
    machine 1000
    card 11.8 8.0
    run -0 quickstart build
    contains "$output" "update it to use the GPU"
    same "$(<calls.txt)" "make CUDA=0 build"
    rm bin/nvidia-smi
    run -0 quickstart build CUDA=1
    contains "$(<calls.txt)" "make CUDA=1 CUDA_HOME=$PWD/.deps/env build"
}

@test "the clang tools 14 are used where another version is the default" {
    local tool
    machine 0
    for tool in clang-format clang-tidy; do
        stand_in "$tool" 'echo "version 18.1.3"'
        stand_in "$tool-14" 'echo "version 14.0.6"'
    done
    run -0 quickstart lint
    same "$(<calls.txt)" "make CUDA=0 lint"
    same "$(.deps/bin/clang-tidy)" "version 14.0.6"
}

@test "the first job really runs, and a wrong answer fails" {
    machine 0
    mkdir build
    ln -s "$PRIMEFLEET" build/primefleet
    stand_in mpirun "PATH=${PATH@Q} exec mpirun \"\$@\""
    run -0 quickstart '' CUDA_VISIBLE_DEVICES= HOME="$PWD"
    contains "$output" "M4423 is prime"
    contains "$output" "Try next"

    stand_in mpirun 'echo "Open MPI" && [[ $1 == --version ]] || echo {} >"${*: -1}/results.jsonl"'
    run -1 quickstart
    contains "$output" "wrong answer"
}
