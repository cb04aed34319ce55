# shellcheck shell=bash disable=SC2034
# The Debian packages that the project needs, and how to get them. For tools/dev and .ci/run.

# make is for the tutorial's game, which is built with CMake's default generator.
build_packages=(g++ cmake make ninja-build ccache libcereal-dev libcli11-dev libfast-float-dev
  libfmt-dev libxxhash-dev libcsv-dev libutf8proc-dev libutfcpp-dev libyaml-cpp-dev libzstd-dev
  nlohmann-json3-dev)
test_packages=(git libglm-dev libgmock-dev libgtest-dev libsdl2-dev neovim
  python3 python3-jsonschema python3-xxhash python3-yaml python3-zstandard)
bench_packages=(libbenchmark-dev python3)
# clang-tidy 22 skips system headers, so it takes a third of the time of 19.
lint_packages=(clang-format-19 clang-tidy-22 flake8 mypy shellcheck)

need_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed for you. You need the like of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0

  echo "Installing missing packages: ${missing[*]}"
  if [[ $(id -u) -ne 0 ]]; then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update --quiet=2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install --quiet=2 --yes --no-install-recommends --no-remove "${missing[@]}" >/dev/null
}

# fetch_from_conda_forge FOLDER PACKAGE... is for what Debian lacks. It needs micromamba.
fetch_from_conda_forge() {
  local folder=$1
  shift
  need_packages ca-certificates || return
  echo "Fetching $* from conda-forge into ${folder#"$PWD"/}"
  # Its --quiet would hide its errors too.
  micromamba create --yes --prefix "$folder" --override-channels --channel conda-forge "$@" >/dev/null
}
