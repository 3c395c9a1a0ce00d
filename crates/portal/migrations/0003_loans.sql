-- JSON: who may use the reservation, as of `figures`. It is never shown whole: it only tells a
-- requester that a project of theirs has access already. NULL until the next refresh.
ALTER TABLE listings ADD COLUMN sharing TEXT;

-- When the reservation ends, as last read. NULL if it has no end, or that is not known.
ALTER TABLE requests ADD COLUMN reservation_ends_at BIGINT;

-- A request without launch facts has NULL, and not JSON's null.
UPDATE requests SET launch_facts = NULL WHERE launch_facts = 'null';
