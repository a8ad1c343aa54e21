-- +goose Up
-- A try for a shorter win is open work like any other.
ALTER TABLE tries ADD COLUMN move INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tries ADD COLUMN progress TEXT NOT NULL DEFAULT '{}';

CREATE TABLE guides (
    solution INTEGER NOT NULL,
    path     TEXT    NOT NULL,
    PRIMARY KEY (solution, path)
) STRICT;
