# shellcheck shell=bash
# Google's own clients, and a network in which they cannot reach Google.

source scripts/lib/common.sh

gcloud_version=588
venv=$cache/conformance

install_peers() {
  if ! has unshare || ! has ip; then
    fail "This needs Linux, with unshare and iproute2."
  fi
  install_python_packages
  install_gcloud
}

install_gcloud() {
  if has micromamba; then
    conda_install gcloud "google-cloud-sdk=$gcloud_version"
    export PATH=$cache/gcloud/bin:$PATH
  else
    has gcloud || fail "Install gcloud $gcloud_version, or micromamba to fetch it."
  fi
}

install_python_packages() {
  if ! cmp --silent conformance/requirements.txt "$venv/requirements.txt"; then
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement conformance/requirements.txt
    cp conformance/requirements.txt "$venv/"
  fi
}

# gcloud reaches for Google whatever its settings say, so it gets no network but loopback.
with_only_loopback() {
  local unshare=(unshare --net)
  ((EUID == 0)) || unshare+=(--map-root-user)
  "${unshare[@]}" sh -c 'ip link set lo up && exec "$@"' sh "$@"
}
