-- One row for each reservation whose owners have turned on the borrower's view.
CREATE TABLE borrower_views (
    reservation    TEXT PRIMARY KEY,
    reservation_id TEXT NOT NULL,
    owner_project  TEXT NOT NULL,
    -- Project numbers, each with a space on both sides, and the time of the read that changed them.
    consumers      TEXT NOT NULL,
    consumers_at   BIGINT NOT NULL,
    ends_at        BIGINT,
    -- JSON, saved because Google does not let the borrower read the reservation.
    launch_facts   TEXT NOT NULL,
    last_seen      TEXT NOT NULL,
    -- JSON, with tenants by number. It is NULL until the watcher's next round.
    topology       TEXT
);
CREATE INDEX borrower_views_by_owner ON borrower_views (owner_project);
