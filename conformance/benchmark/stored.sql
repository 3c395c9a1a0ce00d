-- Rows as Berth stores them, for both databases. stored.py fills in each word after a dollar sign.
BEGIN;
CREATE TEMPORARY TABLE places (place BIGINT PRIMARY KEY, owner TEXT, zone TEXT, name TEXT, google_id TEXT);
INSERT INTO places VALUES $places;

CREATE TEMPORARY TABLE numbered AS
WITH RECURSIVE counter (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counter WHERE n + 1 < $rows)
SELECT n, '00000000-0000-4000-8000-' || CAST(100000000000 + n AS TEXT) AS id, $now - n * 1000 AS stored_at,
    owner, zone, name, google_id, 'projects/' || owner || '/zones/' || zone || '/reservations/' || name AS path
FROM counter JOIN places ON place = n * 41 % $reservations;

INSERT INTO changes (id, reservation_id, owner_project, zone, reservation_name, person_sub, person_email, reason,
    request, proposal, state, created_at, updated_at, search_words, search_projects)
SELECT id, google_id, owner, zone, name, '1', 'earlier@example.com', 'Stored for the benchmark', 'add=team-llm',
    '{"gaining":[{"number":"153872609418","id":"team-llm","name":"Language Models"}],"losing":[],"keeping":[],"plan":{'
    || '"before":{"share_type":"local","consumers":[],"vertex_ai":false},'
    || '"after":{"share_type":"projects","consumers":["153872609418"],"vertex_ai":false},'
    || '"steps":[{"action":"share","projects":["153872609418"]}]},"notes":[]}',
    'done', stored_at, stored_at, path || ' earlier@example.com stored for the benchmark', 'team-llm'
FROM numbered;
INSERT INTO change_steps (change_id, position, request_id, state, operation)
SELECT id, 0, id, 'done', 'operation-' || n FROM numbered;

-- One request in 500 is waiting.
INSERT INTO requests (id, reservation, reservation_id, project_number, project_id, person_sub, person_email, reason,
    state, created_at, updated_at)
SELECT id, path, google_id, CAST(1000000 + n AS TEXT), 'team-' || n, CAST(n % 500 AS TEXT), 'earlier@example.com',
    'Stored for the benchmark', CASE n % 500 WHEN 0 THEN 'pending' ELSE 'ended' END, stored_at, stored_at
FROM numbered;

-- In projects that cannot be read, since a read that missed a reservation would unlist it.
INSERT INTO listings (id, reservation, reservation_id, person_sub, note, contact, figures, sort_key, kind, search_words)
SELECT id, 'projects/elsewhere/zones/' || zone || '/reservations/r' || n, id, CAST(n % 1000 AS TEXT),
    'Stored for the benchmark', '#capacity',
    '{"kind":"tpu","hardware":"TPU7x","capacity":{"unit":"chips","reserved":128,"in_use":8,"assured":null},'
    || '"health":"healthy","ends_at":null,"read_at":"2026-11-06T08:00:10Z"}',
    '0 r' || n, 'tpu', 'r' || n
FROM numbered;

INSERT INTO snapshots (id, reservation, reservation_id, person_sub, person_email, project_names, created_at, expires_at, frozen)
SELECT id, path, google_id, CAST(n % 5000 AS TEXT), 'earlier@example.com', 'hide', stored_at, $now + 86400000, '{}'
FROM numbered;

-- A reservation has one overdue loan, and the rest have ended.
INSERT INTO loans (id, state, reservation, reservation_id, project_number, project_id, unit, last_day, created_at, updated_at)
SELECT id, CASE WHEN n < $reservations THEN 'active' ELSE 'ended' END, path, google_id, '153872609418', 'team-llm',
    'chips', '2020-01-01', stored_at, stored_at
FROM numbered;
COMMIT;
