# shellcheck shell=bash
# Sourced by the other scripts: installs the validators, drivers and compilers that are missing, and puts them on PATH.
# Where it cannot (no apt, no root, no micromamba), the tests that need such a tool skip, or in CI fail.

debian_packages=(
  llvm-22 llvm-22-tools clang-22 llvm-14 llvm-spirv-15 libvulkan-dev intel-opencl-icd
  pocl-opencl-icd opencl-c-headers gcc g++ wabt python3 chromium firefox-esr
)
conda_packages=(mesa-lavapipe spirv-tools)
tools_dir=${XDG_CACHE_HOME:-$HOME/.cache}/gpulower

install_debian() {
  local package missing=() as_root=()
  command -v apt-get >/dev/null || { echo "no apt-get, so not installing: $*" >&2; return; }
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || { echo "for all tests, run: sudo apt-get install ${missing[*]}" >&2; return; }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# install_conda NAME PROGRAM PACKAGE... makes one environment, unless it has PROGRAM already.
install_conda() {
  local prefix=$tools_dir/$1 program=$2
  shift 2
  if [[ ! -x $prefix/bin/$program ]]; then
    command -v micromamba >/dev/null || { echo "no micromamba, so not installing: $*" >&2; return; }
    micromamba create -qy -p "$prefix" -c conda-forge "$@" >/dev/null
  fi
  # Only this program: an environment may bring a Go or Python of its own.
  mkdir -p "$tools_dir/bin"
  ln -sf "$prefix/bin/$program"* "$tools_dir/bin/"
}

install_debian "${debian_packages[@]}"
for program in spirv-val spirv-dis spirv-opt; do
  install_conda vulkan "$program" "${conda_packages[@]}"
done
install_conda clang23 clang-23 clang-23
export PATH=$tools_dir/bin:$PATH
for driver in "$tools_dir"/vulkan/share/vulkan/icd.d/lvp_icd.*.json; do
  [[ ! -f $driver ]] || export VK_ICD_FILENAMES=$driver
done
