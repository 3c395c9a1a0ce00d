# shellcheck shell=bash
# What every script needs. Source it from the root of the checkout.

# Toolchains live outside the checkout, so that every clone shares them.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/berth

announce() {
  printf '\n== %s\n' "$*"
}

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

# A developer's own settings, credentials and proxy must not reach the programs under test.
forget_settings() {
  unset "${!BERTH_@}" "${!GOOGLE_@}" "${!GCLOUD_@}" "${!CLOUDSDK_@}" "${!GCE_@}"
  export no_proxy=127.0.0.1,localhost${no_proxy:+,$no_proxy}
  export NO_PROXY=$no_proxy
}

# set_up NEED...: runs each need_NEED once, and then fails with all that they lack.
set_up() {
  local need seen=" " missing=""
  announce "Set-up"
  for need in "$@"; do
    [[ $seen == *" $need "* ]] || "need_$need"
    seen+="$need "
  done
  [[ -z $missing ]] || fail "These are missing, and could not be installed:$missing"
}

# lacks WHAT: adds a line to the list with which set_up fails.
lacks() {
  missing+=$'\n'"  - $1"
}

# from_debian PACKAGE...: works only for root.
from_debian() {
  ((EUID == 0)) && has apt-get || return
  echo "Installing $* with apt-get"
  [[ ${apt_updated:-} ]] || apt-get update -qq
  apt_updated=yes
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}

# from_conda NAME PACKAGE...: keeps the packages in $cache/NAME, and puts them on PATH.
from_conda() {
  local prefix=$cache/$1 package
  shift
  for package in "$@"; do
    if ! compgen -G "$prefix/conda-meta/${package/=/-}*.json" >/dev/null; then
      has micromamba || return
      echo "Installing $* with micromamba"
      micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" || return
    fi
  done
  export PATH=$prefix/bin:$PATH
}
