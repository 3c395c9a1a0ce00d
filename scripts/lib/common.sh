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

# conda_install NAME PACKAGE...: keeps the packages in $cache/NAME.
conda_install() {
  local prefix=$cache/$1 package
  shift
  for package in "$@"; do
    if ! compgen -G "$prefix/conda-meta/${package/=/-}*.json" >/dev/null; then
      micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
      return
    fi
  done
}
