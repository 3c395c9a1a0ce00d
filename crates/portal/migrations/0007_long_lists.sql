-- What lists are filtered and ordered by. These columns repeat what the row's JSON holds, which
-- the two databases cannot read alike, so Berth fills them in for older rows on first use.
ALTER TABLE changes ADD COLUMN search_words TEXT;
ALTER TABLE changes ADD COLUMN search_projects TEXT;
CREATE INDEX changes_to_index ON changes (id) WHERE search_words IS NULL;
CREATE INDEX changes_by_time ON changes (created_at DESC, id, owner_project, state);
CREATE INDEX changes_by_owner ON changes (owner_project, state, updated_at);
CREATE INDEX changes_by_owner_number ON changes (owner_number);

ALTER TABLE listings ADD COLUMN sort_key TEXT;
ALTER TABLE listings ADD COLUMN kind TEXT;
ALTER TABLE listings ADD COLUMN ends_at BIGINT;
ALTER TABLE listings ADD COLUMN search_words TEXT;
CREATE INDEX listings_in_order ON listings (sort_key, id);
CREATE INDEX listings_by_kind ON listings (kind, ends_at);
CREATE INDEX listings_by_person ON listings (person_sub);

CREATE INDEX requests_by_time ON requests (created_at DESC, id);
CREATE INDEX requests_by_end ON requests (state, reservation_ends_at);
CREATE INDEX requests_by_borrower ON requests (project_number, reservation);
CREATE INDEX requests_by_reservation ON requests (reservation, state);

CREATE INDEX snapshots_by_time ON snapshots (created_at DESC, id);
CREATE INDEX snapshots_by_person ON snapshots (person_sub);
CREATE INDEX snapshots_by_expiry ON snapshots (expires_at);

-- The expression is the owner project in a reservation's path. `store::lists::OWNER` repeats it.
CREATE INDEX listings_by_owner ON listings (
    (replace(substr(reservation, 10), ltrim(substr(reservation, 10), 'abcdefghijklmnopqrstuvwxyz0123456789-.:'), '')),
    id
);
CREATE INDEX requests_by_owner ON requests (
    (replace(substr(reservation, 10), ltrim(substr(reservation, 10), 'abcdefghijklmnopqrstuvwxyz0123456789-.:'), '')),
    state, person_sub
);
CREATE INDEX snapshots_by_owner ON snapshots (
    (replace(substr(reservation, 10), ltrim(substr(reservation, 10), 'abcdefghijklmnopqrstuvwxyz0123456789-.:'), '')),
    expires_at, person_sub
);
