-- One schema serves SQLite and PostgreSQL, so it has only TEXT and BIGINT columns.
-- Times are milliseconds since 1970. A released migration is never edited.

-- Sign-ins that have gone to the issuer and not yet come back.
CREATE TABLE sign_in_attempts (
    state_hash   TEXT PRIMARY KEY,
    browser_hash TEXT NOT NULL,
    sealed       TEXT NOT NULL,
    expires_at   BIGINT NOT NULL
);
CREATE INDEX sign_in_attempts_by_expiry ON sign_in_attempts (expires_at);

-- A session holds only the ID of a grant, and is keyed by a hash of its cookie.
CREATE TABLE sessions (
    id_hash    TEXT PRIMARY KEY,
    data       TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

-- The authority on who is signed in. `sealed` is the person and their tokens, encrypted.
CREATE TABLE grants (
    id           TEXT PRIMARY KEY,
    sealed       TEXT NOT NULL,
    version      BIGINT NOT NULL,
    last_seen_at BIGINT NOT NULL,
    expires_at   BIGINT NOT NULL
);

-- Owner projects that a person added to their own list.
CREATE TABLE added_projects (
    person_sub TEXT NOT NULL,
    project    TEXT NOT NULL,
    PRIMARY KEY (person_sub, project)
);

CREATE TABLE changes (
    id               TEXT PRIMARY KEY,
    -- NULL when the person could not read the owner project in Resource Manager.
    owner_number     TEXT,
    reservation_id   TEXT NOT NULL,
    owner_project    TEXT NOT NULL,
    zone             TEXT NOT NULL,
    reservation_name TEXT NOT NULL,
    person_sub       TEXT NOT NULL,
    person_email     TEXT NOT NULL,
    reason           TEXT,
    -- The review's query, and as JSON what it came to.
    request          TEXT NOT NULL,
    proposal         TEXT NOT NULL,
    state            TEXT NOT NULL,
    created_at       BIGINT NOT NULL,
    -- While the change runs, this is its heartbeat.
    updated_at       BIGINT NOT NULL
);
CREATE INDEX changes_by_reservation ON changes (reservation_id, created_at);
CREATE UNIQUE INDEX one_running_change ON changes (owner_project, reservation_id)
    WHERE state = 'running';

CREATE TABLE change_steps (
    change_id  TEXT NOT NULL REFERENCES changes (id),
    position   BIGINT NOT NULL,
    request_id TEXT NOT NULL,
    state      TEXT NOT NULL,
    operation  TEXT,
    problem    TEXT,
    PRIMARY KEY (change_id, position)
);

-- Goes up whenever a change may have reached Google, which outdates every cached reservation.
CREATE TABLE sharing_revision (revision BIGINT NOT NULL);
INSERT INTO sharing_revision (revision) VALUES (0);
