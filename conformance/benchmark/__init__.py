"""Berth's speed and weight, beside Google's own clients. `scripts/bench` runs it."""
