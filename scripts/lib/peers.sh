# shellcheck shell=bash
# Google's own clients, and a network in which they cannot reach Google.

source scripts/lib/common.sh

gcloud_version=588
venv=$cache/conformance

need_peers() {
  has curl || from_debian curl || from_conda curl curl || lacks "curl"
  has jq || from_debian jq || from_conda jq jq || lacks "jq"
  has promtool || unpack_promtool || lacks "promtool, which comes with Prometheus"
  has ip || from_debian iproute2 || lacks "ip, on Linux (Debian: iproute2)"
  if has ip && ! with_only_loopback true; then
    lacks "The right to make a network namespace with unshare: run as root, or allow user namespaces"
  fi
  cmp --silent conformance/requirements.txt "$venv/requirements.txt" || install_python_packages ||
    lacks "Python 3.11.5 or later with venv (Debian: python3-venv), and the packages in conformance/requirements.txt"
  # The docs describe this version, so it comes before the one on PATH.
  from_conda gcloud "google-cloud-sdk=$gcloud_version" || has gcloud ||
    lacks "gcloud $gcloud_version, or micromamba to fetch it"
}

# Installing Debian's package would start a Prometheus server, so it is only unpacked.
# Later releases of Debian have promtool in a package of its own.
unpack_promtool() {
  local folder=$cache/promtool package
  for package in promtool prometheus; do
    [[ -x $folder/bin/promtool ]] && break
    has apt-get && mkdir -p "$folder/bin" || return
    ((EUID != 0)) || [[ ${apt_updated:-} ]] || apt-get update -qq
    apt_updated=yes
    (cd "$folder" && apt-get download -qq "$package" 2>/dev/null) || continue
    echo "Unpacking promtool from Debian's $package"
    dpkg-deb --fsys-tarfile "$folder/$package"_*.deb | tar -x -C "$folder" --strip-components 2 ./usr/bin/promtool
    rm "$folder/$package"_*.deb
  done
  export PATH=$folder/bin:$PATH
  has promtool
}

has_python() {
  python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11, 5))' 2>/dev/null
}

install_python_packages() {
  has_python || { from_debian python3-venv && has_python; } || from_conda python python=3.11 || return
  echo "Installing conformance/requirements.txt with pip"
  python3 -m venv --clear "$venv" &&
    "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement conformance/requirements.txt &&
    cp conformance/requirements.txt "$venv/"
}

# gcloud reaches for Google whatever its settings say, so it gets no network but loopback.
with_only_loopback() {
  local unshare=(unshare --net)
  ((EUID == 0)) || unshare+=(--map-root-user)
  "${unshare[@]}" sh -c 'ip link set lo up && exec "$@"' sh "$@"
}
