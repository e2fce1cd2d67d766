# shellcheck shell=bash
# Installing and building, for the other scripts to source. All that it prints goes to stderr.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(
  autoconf automake clang-19 cmake cvc5 g++ git libboost-dev libclang-19-dev libclang-cpp19-dev libclang-rt-19-dev libcli11-dev
  libcpp-httplib-dev libfmt-dev libgit2-dev libseccomp-dev libssl-dev libtomlplusplus-dev libz3-dev lld-19 llvm-19-dev
  make meson ninja-build nlohmann-json3-dev pkgconf z3 zlib1g-dev
)
development_packages=(ccache libgmock-dev libgtest-dev librapidcheck-dev)

fail() {
  echo "$0: $*" >&2
  exit 2
}

apt_install() {
  local as_root=()
  echo "Installing with apt-get: $*" >&2
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo; install those packages as root, then run this again"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2 </dev/null || fail "apt-get update failed"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" \
    >&2 </dev/null || fail "apt-get install failed"
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  command -v dpkg-query >/dev/null || fail "this needs Debian 12; elsewhere, install these and use CMake: $*"
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} == 0)) || apt_install "${missing[@]}"
}

configure() {
  install_packages "${build_packages[@]}" "${development_packages[@]}"
  [[ -f $root/build/build.ninja ]] || cmake -S "$root" -B "$root/build" -G Ninja >&2 || fail "CMake could not configure the build"
}

# Builds one target. It says nothing if there is nothing to do.
build() {
  configure
  [[ $(ninja -C "$root/build" -n "$1") == *"no work to do"* ]] && return
  cmake --build "$root/build" --target "$1" --parallel "$(nproc)" >&2 || fail "the build failed"
}

# Builds what is installed, and no tests, in build-release.
build_release() {
  install_packages "${build_packages[@]}"
  cmake -S "$root" -B "$root/build-release" -G Ninja -DBUILD_TESTING=OFF >&2 || fail "CMake could not configure the build"
  cmake --build "$root/build-release" --parallel "$(nproc)" >&2 || fail "the build failed"
}

# Makes a repository in the folder $2 with two commits: the contents of $1/old, then those of $1/new.
make_history() {
  local version git=(env GIT_CONFIG_GLOBAL=/dev/null git -C "$2" -c user.name=equiv -c user.email=equiv@example.invalid)
  mkdir -p "$2"
  "${git[@]}" init -q -b main
  for version in old new; do
    "${git[@]}" rm -rq --ignore-unmatch .
    cp -R --no-preserve=mode "$1/$version/." "$2"
    "${git[@]}" add -Af
    "${git[@]}" commit -q --allow-empty -m "$version"
  done
}
