-- +goose Up
CREATE TABLE reply_times (
    solution INTEGER NOT NULL,
    position BLOB    NOT NULL,
    spent    INTEGER NOT NULL, -- microseconds, since one search may take less than a millisecond
    PRIMARY KEY (solution, position)
) WITHOUT ROWID, STRICT;
