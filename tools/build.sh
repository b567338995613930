# shellcheck shell=bash
# What the scripts in this folder share. They source it from the root of the checkout.

# Lets ccache, where it is installed, serve one checkout from what it compiled for another.
export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$PWD} CCACHE_NOHASHDIR=1
# Without this it caches nothing that has a precompiled header.
export CCACHE_SLOPPINESS=pch_defines,time_macros

say() { echo "$(basename "$0"): $*" >&2; }

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return
  echo "$output" >&2
  return 1
}

# build_targets FOLDER TARGET...: shows progress and failures. A log gets a line for every tenth step.
build_targets() {
  local folder=$1 line status=0
  shift
  ninja -C "$folder" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@" 2>&1 | tee "$folder/build.log" | {
    local shown=false
    while read -r line; do
      [[ $line =~ ^\[([0-9]+)/([0-9]+)\]\ (Building|Linking) ]] || continue
      if [ -t 2 ]; then
        printf '\rbuilding: step %s of %s\033[K' "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}" >&2
        shown=true
      elif ((BASH_REMATCH[1] % 10 == 0)); then
        echo "building: step ${BASH_REMATCH[1]} of ${BASH_REMATCH[2]}" >&2
      fi
    done
    if $shown; then printf '\r\033[K' >&2; fi
  } || status=$?
  [ $status = 0 ] || grep -v '^\[[0-9]*/[0-9]*\]' "$folder/build.log" >&2
  return $status
}
