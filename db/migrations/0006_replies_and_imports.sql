-- +goose Up
-- For a solution's table of replies: the move number that a person wants to beat, and how the reply stood before the last run.
CREATE TABLE reply_marks (
    solution INTEGER NOT NULL,
    position BLOB    NOT NULL,
    target   INTEGER NOT NULL DEFAULT 0,
    earlier  TEXT    NOT NULL DEFAULT 'null',
    PRIMARY KEY (solution, position)
) WITHOUT ROWID, STRICT;

-- The import that brought each decision, until that import is undone.
CREATE TABLE imported (
    decision TEXT PRIMARY KEY,
    import   INTEGER NOT NULL, -- nanoseconds since 1970
    file     TEXT    NOT NULL
) WITHOUT ROWID, STRICT;
