-- What the watcher has seen begin, and perhaps end. Times are in milliseconds.
CREATE TABLE events (
    -- A hash of what it is about and when it began.
    id             TEXT PRIMARY KEY,
    kind           TEXT NOT NULL,
    owner_project  TEXT NOT NULL,
    -- Both are NULL when it is about the whole owner project.
    reservation    TEXT,
    reservation_id TEXT,
    subject        TEXT NOT NULL,
    block_name     TEXT,
    sub_block_name TEXT,
    from_blocks    BIGINT NOT NULL,
    -- Project numbers, each with a space on both sides.
    projects       TEXT NOT NULL,
    -- JSON.
    detail         TEXT NOT NULL,
    onset          TEXT NOT NULL,
    started_at     BIGINT NOT NULL,
    ended_at       BIGINT,
    is_confirmed   BIGINT NOT NULL,
    -- JSON: what the watcher carries from round to round, such as whom it has told.
    tracking       TEXT NOT NULL
);
CREATE INDEX events_by_start ON events (started_at);
CREATE INDEX events_by_end ON events (ended_at);
CREATE INDEX events_by_owner ON events (owner_project, ended_at);
CREATE INDEX events_by_reservation ON events (reservation, kind, subject);

-- One row, for the last round that ended.
CREATE TABLE watcher_round (started_at BIGINT, ended_at BIGINT);
INSERT INTO watcher_round (started_at, ended_at) VALUES (NULL, NULL);

CREATE TABLE watched_projects (
    -- As --project gives it, and as its reservations name it.
    project       TEXT PRIMARY KEY,
    owner_project TEXT NOT NULL,
    -- Its first listing, its last whole one, and the last try.
    since         BIGINT,
    read_at       BIGINT,
    tried_at      BIGINT NOT NULL,
    -- Whether the last try gave any list, and why it gave no whole one.
    is_listed     BIGINT NOT NULL,
    problem       TEXT,
    reservations  BIGINT NOT NULL,
    -- Whether the summary that ends its first round has been queued.
    is_summarized BIGINT NOT NULL
);

-- The reservations that existed at the last reading, and their sharing then, as JSON.
CREATE TABLE watched_reservations (
    owner_project  TEXT NOT NULL,
    reservation    TEXT NOT NULL,
    reservation_id TEXT NOT NULL,
    sharing        TEXT NOT NULL,
    PRIMARY KEY (owner_project, reservation, reservation_id)
);

CREATE TABLE acknowledgements (
    reservation     TEXT NOT NULL,
    reservation_id  TEXT NOT NULL,
    item            TEXT NOT NULL,
    note            TEXT NOT NULL,
    -- YYYY-MM-DD.
    last_day        TEXT NOT NULL,
    person_sub      TEXT NOT NULL,
    person_email    TEXT NOT NULL,
    acknowledged_at BIGINT NOT NULL,
    -- JSON: how bad it was then.
    severity        TEXT NOT NULL,
    PRIMARY KEY (reservation, reservation_id, item)
);
