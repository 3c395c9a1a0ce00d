-- In these tables `reservation` is a path, projects/P/zones/Z/reservations/N. Together with
-- Google's `reservation_id` it names one reservation, and not a later one of the same name.

CREATE TABLE listings (
    id             TEXT PRIMARY KEY,
    reservation    TEXT NOT NULL UNIQUE,
    reservation_id TEXT NOT NULL,
    person_sub     TEXT NOT NULL,
    note           TEXT NOT NULL,
    contact        TEXT NOT NULL,
    -- JSON, as the last person who could read the reservation saw it.
    figures        TEXT NOT NULL
);

CREATE TABLE requests (
    id             TEXT PRIMARY KEY,
    reservation    TEXT NOT NULL,
    reservation_id TEXT NOT NULL,
    project_number TEXT NOT NULL,
    project_id     TEXT NOT NULL,
    person_sub     TEXT NOT NULL,
    person_email   TEXT NOT NULL,
    reason         TEXT NOT NULL,
    -- YYYY-MM-DD.
    last_day       TEXT,
    state          TEXT NOT NULL,
    created_at     BIGINT NOT NULL,
    updated_at     BIGINT NOT NULL,
    -- JSON: who decided, when and why.
    decision       TEXT,
    -- The latest change that set out to grant it.
    change_id      TEXT,
    -- JSON, saved because Google does not let the requester read the reservation.
    launch_facts   TEXT
);
CREATE INDEX requests_by_state ON requests (state);
CREATE INDEX requests_by_person ON requests (person_sub);
CREATE INDEX requests_by_change ON requests (change_id);
CREATE UNIQUE INDEX one_open_request ON requests (reservation, reservation_id, project_number)
    WHERE state IN ('pending', 'approving');

CREATE TABLE snapshots (
    id             TEXT PRIMARY KEY,
    reservation    TEXT NOT NULL,
    reservation_id TEXT NOT NULL,
    person_sub     TEXT NOT NULL,
    person_email   TEXT NOT NULL,
    project_names  TEXT NOT NULL,
    created_at     BIGINT NOT NULL,
    expires_at     BIGINT NOT NULL,
    frozen         TEXT NOT NULL
);

-- Messages that the webhook has not yet accepted.
CREATE TABLE outbox (
    id         TEXT PRIMARY KEY,
    position   BIGINT NOT NULL,
    -- NULL when `id` is a change's, whose message is written once it has ended.
    message    TEXT,
    link       TEXT NOT NULL,
    attempts   BIGINT NOT NULL,
    due_at     BIGINT NOT NULL
);

-- Writing a person's row makes their transactions take turns, so that limits are exact.
CREATE TABLE person_locks (person_sub TEXT PRIMARY KEY);
