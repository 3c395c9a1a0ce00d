-- A job runs only on the replica that holds its lease.
CREATE TABLE jobs (
    name         TEXT PRIMARY KEY,
    holder       TEXT NOT NULL,
    held_until   BIGINT NOT NULL,
    succeeded_at BIGINT
);

-- A row is now an event, `topic` about the change or request `subject`, and is put into words when
-- it is sent. Older rows have only a `message`, or else only the `id` of a change.
ALTER TABLE outbox ADD COLUMN topic TEXT;
ALTER TABLE outbox ADD COLUMN subject TEXT;
ALTER TABLE outbox ADD COLUMN destination TEXT NOT NULL DEFAULT 'webhook';
