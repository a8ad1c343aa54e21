-- +goose Up
-- The materials of five pieces that have stored wins (use 0), and those on whose table a stored win rests (use 1).
CREATE TABLE endings (
    variant  INTEGER NOT NULL,
    use      INTEGER NOT NULL,
    material TEXT    NOT NULL,
    PRIMARY KEY (variant, use, material)
) WITHOUT ROWID, STRICT;

-- Earlier wins were not listed, so an empty name stands for any material. Up to six pieces take 13 bytes, and the
-- variant is bit 1 of the tenth.
INSERT INTO endings
SELECT DISTINCT substr(hex(substr(position, 10, 1)), 2) IN ('2', '3', '6', '7', 'A', 'B', 'E', 'F'), 0, ''
FROM facts WHERE length(position) <= 13;
