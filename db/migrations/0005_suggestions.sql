-- +goose Up
-- Imported decisions that were offered for review instead of taken, so that none is offered twice.
CREATE TABLE suggestions (
    id       TEXT PRIMARY KEY,
    position BLOB    NOT NULL,
    winner   INTEGER NOT NULL,
    move     INTEGER NOT NULL
) STRICT;
CREATE INDEX suggestions_by_position ON suggestions (position);

-- Neither the latest time in a position nor the overrides should cost a pass over the notes.
DROP INDEX decisions_by_position;
CREATE INDEX decisions_by_position ON decisions (position, time);
CREATE INDEX decisions_by_action ON decisions (action, time);
