# shellcheck shell=bash
# Sourced by the other scripts: installs the Debian or Ubuntu packages that they need.

# shellcheck disable=SC2034
library_packages=(g++ cmake ninja-build libhwy-dev ca-certificates)

# Installs those of the named packages that are missing, and says which. On a system without apt it names them all.
require_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt. Install its equivalents of: $*" >&2
        return 0
    fi
    local package missing=() sudo=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing: ${missing[*]}"
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    # Where the system has no Highway, or too old a one, CMake downloads it.
    if ! apt-cache show libhwy-dev &>/dev/null; then
        mapfile -t missing < <(printf '%s\n' "${missing[@]}" | grep -vx libhwy-dev)
    fi
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
