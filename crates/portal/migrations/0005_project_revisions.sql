-- Goes up whenever a change may have reached Google, which outdates that project's cached
-- reservations. A project has a row for its ID and one for its number. The row '*' stands for
-- every number, and counts the changes whose maker could not learn the project's.
CREATE TABLE project_revisions (
    project  TEXT PRIMARY KEY,
    revision BIGINT NOT NULL
);
