-- +goose Up
CREATE UNIQUE INDEX contributors_by_token ON contributors (token_hash);

-- A worker does one task at a time, so the last lease that it answered stands for all before it.
CREATE TABLE receipts (
    name    TEXT    NOT NULL,
    worker  TEXT    NOT NULL,
    granted INTEGER NOT NULL, -- nanoseconds since 1970
    PRIMARY KEY (name, worker)
) WITHOUT ROWID, STRICT;
