-- One row for each reservation that the watcher has sampled. It outlives the reservation.
-- Times are seconds since the epoch. `id` is a hash of the path and Google's ID.
CREATE TABLE usage_series (
    id BIGINT PRIMARY KEY,
    owner_project TEXT NOT NULL,
    reservation TEXT NOT NULL,
    reservation_id TEXT NOT NULL,
    hardware TEXT NOT NULL,
    unit TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    -- The latest run of samples without a gap.
    run_starts_at BIGINT NOT NULL,
    sampled_at BIGINT NOT NULL
);
CREATE INDEX usage_series_by_owner ON usage_series (owner_project);

-- The earlier runs.
CREATE TABLE usage_runs (
    series BIGINT NOT NULL,
    starts_at BIGINT NOT NULL,
    ends_at BIGINT NOT NULL,
    PRIMARY KEY (series, ends_at)
);

-- Each sample is added to its hour, its day and its month, so that a year is as quick to read as a week.
CREATE TABLE usage_totals (
    series BIGINT NOT NULL,
    span TEXT NOT NULL,
    starts_at BIGINT NOT NULL,
    observed BIGINT NOT NULL,
    -- Unit-seconds, as in `projects/123=7200,unattributed=60,stranded=3600`.
    parts TEXT NOT NULL,
    PRIMARY KEY (series, span, starts_at)
);

CREATE TABLE rates (
    series BIGINT NOT NULL,
    -- A day, or empty for all time before the next rate.
    applies_from TEXT NOT NULL,
    millionths BIGINT NOT NULL,
    currency TEXT NOT NULL,
    note TEXT NOT NULL,
    person_email TEXT NOT NULL,
    PRIMARY KEY (series, applies_from)
);
