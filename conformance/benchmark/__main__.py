"""Prints a Markdown table of figures, and exits with 1 if any misses its target."""

import argparse
import sys

from harness.processes import has_only_loopback

from . import crowd, google_faults, jobs, over_time, stored

JOBS = {
    "map": jobs.large_map,
    "list": jobs.long_list,
    "review": jobs.long_review,
    "tabs": jobs.twenty_tabs,
    "scale": jobs.ten_times,
    "weight": jobs.weight,
    "budget": google_faults.open_maps,
    "hang": google_faults.hang,
    "bystander": google_faults.bystander,
    "fleet": google_faults.whole_fleet,
    "stored": stored.long_lists,
    "connections": stored.idle_connections,
    "watcher": over_time.watcher_round,
    "usage": over_time.long_usage,
    "crowd": crowd.browse,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}; by default, all")
    chosen = parser.parse_args().jobs or list(JOBS)
    if unknown := set(chosen) - set(JOBS):
        parser.error(f"there is no job {', '.join(sorted(unknown))}")
    if not has_only_loopback():
        parser.error("gcloud could reach Google from here. Run scripts/bench, which leaves it only loopback.")

    print("| Job | Measured | Target |\n|---|---|---|")
    missed = 0
    for name in chosen:
        for figure in JOBS[name]():
            missed += not figure.is_met
            print(f"| {figure.job} | {figure.measured} | {figure.target}{'' if figure.is_met else ' **MISSED**'} |")
            sys.stdout.flush()
    return 1 if missed else 0


sys.exit(main())
