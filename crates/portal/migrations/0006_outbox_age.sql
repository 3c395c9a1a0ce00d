-- When a row was queued. An older row counts from its next attempt.
ALTER TABLE outbox ADD COLUMN queued_at BIGINT;
UPDATE outbox SET queued_at = due_at;
