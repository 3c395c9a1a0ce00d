-- The watcher's last reading of each reservation, so that every replica gives Prometheus the same.
-- NULL is unknown. Times are in milliseconds.
CREATE TABLE figures (
    reservation         TEXT PRIMARY KEY,
    reservation_id      TEXT NOT NULL,
    hardware            TEXT NOT NULL,
    unit                TEXT,
    reserved            BIGINT,
    -- NAME=AMOUNT for each project, and for each cause, separated by spaces.
    used                TEXT NOT NULL,
    idle                TEXT NOT NULL,
    degraded_sub_blocks BIGINT,
    largest_slice_chips BIGINT,
    next_maintenance_at BIGINT,
    ends_at             BIGINT,
    observed_at         BIGINT NOT NULL
);
