# shellcheck shell=bash
# Fetches what `tools/dev platform` needs and must not install, into build/platforms.

platforms=$PWD/build/platforms

# apt-get with package lists of its own, which name the sources too. It needs no root.
private_apt() {
  apt-get --quiet=2 -o "Dir::Etc::SourceList=$platforms/apt/sources.list" \
    -o Dir::Etc::SourceParts=/dev/null -o "Dir::State::Lists=$platforms/apt/lists" \
    -o "Dir::Cache=$platforms/apt" -o "APT::Sandbox::User=$(id -un)" "$@"
}

# Takes the address of Debian's main archive from this machine's settings.
prepare_private_apt() {
  [[ -z ${is_apt_prepared:-} ]] || return 0
  mkdir -p "$platforms/apt/lists/partial"
  # shellcheck disable=SC2016 # apt fills these in.
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Identifier: Packages' 'Component: main' | awk '$1 ~ /\/debian\/?$/' | sort -u |
    sed 's/.*/deb &\ndeb-src &/' >"$platforms/apt/sources.list"
  private_apt update
  is_apt_prepared=yes
}

# Puts each of Debian's source packages that are named into build/platforms/sources/NAME.
need_sources() {
  local name work=$platforms/download
  for name in "$@"; do
    [[ ! -d $platforms/sources/$name ]] || continue
    echo "Fetching the source of $name"
    prepare_private_apt
    rm -rf "$work"
    mkdir -p "$work" "$platforms/sources"
    (cd "$work" && private_apt source --only-source "$name" >/dev/null)
    mv "$work"/*/ "$platforms/sources/$name"
  done
}

# Unpacks packages into build/platforms/unpacked, where installing them would remove others.
need_unpacked() {
  local name work=$platforms/download
  for name in "$@"; do
    [[ ! -e $platforms/unpacked/$name.done ]] || continue
    echo "Unpacking $name"
    prepare_private_apt
    rm -rf "$work"
    mkdir -p "$work"
    (cd "$work" && private_apt download "$name")
    dpkg --extract "$work"/*.deb "$platforms/unpacked"
    touch "$platforms/unpacked/$name.done"
  done
}

need_emscripten() {
  if [[ ! -x $platforms/emscripten/bin/emcc ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "Emscripten comes from conda-forge, so this needs micromamba." >&2
      return 1
    fi
    echo "Emscripten takes 2 GB."
    fetch_from_conda_forge "$platforms/emscripten" emscripten=4.0
  fi
  export PATH=$platforms/emscripten/bin:$PATH CONDA_PREFIX=$platforms/emscripten
}
