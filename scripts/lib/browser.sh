# shellcheck shell=bash
# Playwright and its browser.

source scripts/lib/common.sh

install_node_packages() {
  has npm || fail "Install Node.js 20 or later."
  if [[ end2end/package-lock.json -nt end2end/node_modules/.package-lock.json ]]; then
    npm --prefix end2end ci --no-audit --no-fund
  fi
}

install_browser() {
  install_node_packages
  has chromium || npm --prefix end2end exec -- playwright install chromium
}
