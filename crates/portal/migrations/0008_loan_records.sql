-- The terms on which one project uses one reservation. Without an amount or a last day, it is
-- standing access.
CREATE TABLE loans (
    id                  TEXT PRIMARY KEY,
    state               TEXT NOT NULL,
    reservation         TEXT NOT NULL,
    reservation_id      TEXT NOT NULL,
    project_number      TEXT NOT NULL,
    -- The number again, if whoever lent it could not read the project.
    project_id          TEXT NOT NULL,
    amount              BIGINT,
    unit                TEXT NOT NULL,
    -- YYYY-MM-DD.
    last_day            TEXT,
    contact             TEXT,
    request_id          TEXT,
    change_id           TEXT,
    created_at          BIGINT NOT NULL,
    updated_at          BIGINT NOT NULL,
    reservation_ends_at BIGINT,
    -- JSON: what the borrower last asked for. `waiting_since` is set until an owner answers.
    asked               TEXT,
    waiting_since       BIGINT,
    -- JSON, saved because Google does not let the borrower read the reservation.
    launch_facts        TEXT,
    last_seen           TEXT
);
CREATE UNIQUE INDEX one_active_loan ON loans (reservation, reservation_id, project_number)
    WHERE state = 'active';
CREATE INDEX loans_by_reservation ON loans (reservation, state);
CREATE INDEX loans_by_borrower ON loans (project_number, state);
CREATE INDEX loans_by_change ON loans (change_id);
CREATE INDEX loans_by_time ON loans (created_at DESC, id);
CREATE INDEX loans_by_last_day ON loans (state, last_day);
CREATE INDEX loans_by_end ON loans (state, reservation_ends_at);
CREATE INDEX loans_waiting ON loans (waiting_since) WHERE waiting_since IS NOT NULL;
CREATE INDEX loans_by_owner ON loans (
    (replace(substr(reservation, 10), ltrim(substr(reservation, 10), 'abcdefghijklmnopqrstuvwxyz0123456789-.:'), '')),
    state, last_day, amount
);

-- A project's granted requests for a reservation become one loan, with the ID of the one that
-- lasts longest. If no approval gave the access, it was standing access and stays so.
INSERT INTO loans (id, state, reservation, reservation_id, project_number, project_id, unit, last_day,
    contact, request_id, change_id, created_at, updated_at, reservation_ends_at, launch_facts)
SELECT id, 'active', reservation, reservation_id, project_number, project_id,
    CASE
        WHEN launch_facts LIKE '%"kind":"tpu"%' THEN 'chips'
        WHEN launch_facts LIKE '%"kind":"gpu"%' THEN 'gpus'
        ELSE 'vms'
    END,
    CASE WHEN approval IS NOT NULL THEN last_day END,
    person_email, id, approval, first_granted_at, last_granted_at, reservation_ends_at, launch_facts
FROM (
    SELECT requests.*,
        MAX(change_id) OVER borrower AS approval,
        MIN(updated_at) OVER borrower AS first_granted_at,
        MAX(updated_at) OVER borrower AS last_granted_at,
        ROW_NUMBER() OVER (
            PARTITION BY reservation, reservation_id, project_number
            ORDER BY COALESCE(last_day, '9999') DESC, created_at DESC, id
        ) AS place
    FROM requests
    WHERE state = 'granted'
    WINDOW borrower AS (PARTITION BY reservation, reservation_id, project_number)
) AS granted
WHERE place = 1;

-- How much is asked for, in `unit`.
ALTER TABLE requests ADD COLUMN amount BIGINT;
ALTER TABLE requests ADD COLUMN unit TEXT;
