# shellcheck shell=bash
# Playwright and its browser.

source scripts/lib/common.sh

need_node_packages() {
  [[ end2end/node_modules/.package-lock.json -nt end2end/package-lock.json ]] ||
    { has npm && npm --prefix end2end ci --no-audit --no-fund; } ||
    lacks "The packages of end2end: npm --prefix end2end ci, with Node.js 20 or later"
}

# The download lacks the system's libraries, so see that it starts.
chromium_from_playwright() (
  cd end2end && [[ -x node_modules/.bin/playwright ]] && node_modules/.bin/playwright install chromium &&
    "$(node --print 'require("@playwright/test").chromium.executablePath()')" --version >/dev/null
)

need_browser() {
  has chromium || { from_debian chromium fonts-inter && has chromium; } || chromium_from_playwright ||
    lacks "Chromium, as chromium on PATH (Debian: chromium)"
}
