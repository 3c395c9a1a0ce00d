-- Finds a reservation's latest change without sorting the others.
CREATE INDEX latest_changes ON changes (reservation_id, created_at DESC, id);
