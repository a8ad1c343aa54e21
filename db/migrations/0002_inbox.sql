-- +goose Up
CREATE TABLE inbox (
    path  TEXT PRIMARY KEY,
    stamp TEXT NOT NULL
) WITHOUT ROWID, STRICT;
