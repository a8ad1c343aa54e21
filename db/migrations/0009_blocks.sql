-- +goose Up
-- The parts of the tree that takes over from facts and edges. Migration 10, in old_facts.go, moves their rows.
CREATE TABLE blocks (
    id      INTEGER PRIMARY KEY,
    content BLOB NOT NULL
) STRICT;
