-- docs/storage.md explains the tables. A position is a packed key, a side is 0 for White and 1 for Black,
-- a line is "variant|FEN|moves in UCI", and a time is in milliseconds since 1970.

-- +goose Up
CREATE TABLE facts (
    position BLOB PRIMARY KEY,
    wins     BLOB NOT NULL
) WITHOUT ROWID, STRICT;

CREATE TABLE edges (
    child  BLOB    NOT NULL,
    parent BLOB    NOT NULL,
    move   INTEGER NOT NULL,
    PRIMARY KEY (child, parent, move)
) WITHOUT ROWID, STRICT;

CREATE TABLE sources (
    position BLOB    NOT NULL,
    trust    INTEGER NOT NULL,
    source   TEXT    NOT NULL,
    PRIMARY KEY (position, trust)
) WITHOUT ROWID, STRICT;

CREATE TABLE bounds (
    position BLOB    NOT NULL,
    winner   INTEGER NOT NULL,
    clock    INTEGER NOT NULL,
    at_least INTEGER NOT NULL,
    derived  INTEGER NOT NULL,
    PRIMARY KEY (position, winner, clock)
) WITHOUT ROWID, STRICT;

CREATE TABLE tries (
    position BLOB    NOT NULL,
    within   INTEGER NOT NULL,
    method   INTEGER NOT NULL,
    effort   INTEGER NOT NULL,
    PRIMARY KEY (position, within, method)
) WITHOUT ROWID, STRICT;

CREATE TABLE work (
    position BLOB    NOT NULL,
    winner   INTEGER NOT NULL,
    solution INTEGER NOT NULL,
    line     TEXT    NOT NULL,
    move     INTEGER NOT NULL,
    progress TEXT    NOT NULL,
    PRIMARY KEY (position, winner)
) STRICT;

CREATE TABLE analyses (
    key      BLOB    NOT NULL,
    engine   TEXT    NOT NULL,
    without  BLOB    NOT NULL,
    effort   INTEGER NOT NULL,
    nodes    INTEGER NOT NULL,
    depth    INTEGER NOT NULL,
    findings TEXT    NOT NULL,
    PRIMARY KEY (key, engine, without)
) STRICT;

CREATE TABLE solutions (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    uid       TEXT    NOT NULL UNIQUE,
    name      TEXT    NOT NULL,
    tags      TEXT    NOT NULL,
    root      TEXT    NOT NULL,
    winner    INTEGER NOT NULL,
    objective TEXT    NOT NULL,
    max_plies INTEGER NOT NULL,
    created   INTEGER NOT NULL,
    spent     INTEGER NOT NULL DEFAULT 0,
    deleted   INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE UNIQUE INDEX solutions_by_name ON solutions (name) WHERE NOT deleted;

CREATE TABLE pins (
    solution INTEGER NOT NULL,
    position BLOB    NOT NULL,
    move     INTEGER NOT NULL,
    PRIMARY KEY (solution, position)
) WITHOUT ROWID, STRICT;

CREATE TABLE sizes (
    position  BLOB    NOT NULL,
    winner    INTEGER NOT NULL,
    clock     INTEGER NOT NULL,
    solution  INTEGER NOT NULL,
    stamp     TEXT    NOT NULL,
    move      INTEGER NOT NULL,
    plies     INTEGER NOT NULL,
    positions INTEGER NOT NULL,
    stored    INTEGER NOT NULL,
    PRIMARY KEY (position, winner, clock, solution)
) WITHOUT ROWID, STRICT;

CREATE TABLE history (
    solution  INTEGER NOT NULL,
    time      INTEGER NOT NULL,
    plies     INTEGER NOT NULL,
    at_least  INTEGER NOT NULL,
    positions INTEGER NOT NULL
) STRICT;
CREATE INDEX history_by_solution ON history (solution);

CREATE TABLE decisions (
    sequence INTEGER PRIMARY KEY,
    id       TEXT    NOT NULL UNIQUE,
    time     INTEGER NOT NULL,
    author   TEXT    NOT NULL,
    action   TEXT    NOT NULL,
    solution INTEGER NOT NULL,
    position BLOB    NOT NULL,
    winner   INTEGER NOT NULL,
    line     TEXT    NOT NULL,
    move     INTEGER NOT NULL,
    plies    INTEGER NOT NULL,
    text     TEXT    NOT NULL,
    undoes   TEXT    NOT NULL
) STRICT;
CREATE INDEX decisions_by_position ON decisions (position);
CREATE INDEX decisions_by_undoes ON decisions (undoes);
-- +goose StatementBegin
CREATE TRIGGER decisions_stay BEFORE DELETE ON decisions BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE TRIGGER decisions_hold BEFORE UPDATE ON decisions BEGIN SELECT RAISE(ABORT, 'decisions are append-only'); END;
-- +goose StatementEnd

CREATE TABLE reviews (
    position BLOB    NOT NULL,
    winner   INTEGER NOT NULL,
    solution INTEGER NOT NULL,
    line     TEXT    NOT NULL,
    reason   TEXT    NOT NULL,
    text     TEXT    NOT NULL,
    share    REAL    NOT NULL,
    entered  INTEGER NOT NULL,
    PRIMARY KEY (position, winner)
) STRICT;

CREATE TABLE requests (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    position BLOB    NOT NULL,
    winner   INTEGER NOT NULL,
    solution INTEGER NOT NULL,
    line     TEXT    NOT NULL,
    step     INTEGER NOT NULL,
    rank     INTEGER NOT NULL,
    author   TEXT    NOT NULL,
    created  INTEGER NOT NULL,
    answered INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE UNIQUE INDEX requests_queued ON requests (position, winner) WHERE NOT answered;
CREATE INDEX requests_by_position ON requests (position, winner);

CREATE TABLE contributors (
    name       TEXT PRIMARY KEY,
    token_hash BLOB    NOT NULL,
    revoked    INTEGER NOT NULL DEFAULT 0,
    nodes      INTEGER NOT NULL DEFAULT 0,
    accepted   INTEGER NOT NULL DEFAULT 0,
    rejected   INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE counters (
    name  TEXT PRIMARY KEY,
    value INTEGER NOT NULL
) WITHOUT ROWID, STRICT;
