ALTER TABLE games ADD COLUMN variant TEXT NOT NULL DEFAULT 'normal';
ALTER TABLE games ADD COLUMN long_diagonal INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN draw_rules TEXT NOT NULL DEFAULT 'fmjd';

CREATE TABLE studies (
    id       TEXT PRIMARY KEY,
    player   BLOB NOT NULL,
    revision INTEGER NOT NULL,
    name     TEXT NOT NULL,
    -- The day of the latest change, and that change's place among the player's.
    day      TEXT NOT NULL,
    turn     INTEGER NOT NULL,
    games    INTEGER NOT NULL,
    pdn      TEXT NOT NULL
) STRICT;
CREATE INDEX studies_of_player ON studies (player, turn);

-- The exercises that a player has tried.
CREATE TABLE attempts (
    player   BLOB NOT NULL,
    variant  TEXT NOT NULL,
    fen      TEXT NOT NULL,
    solution TEXT NOT NULL,
    sequel   TEXT NOT NULL,
    goal     TEXT,
    grade    INTEGER,
    -- The latest attempt's place among the player's.
    turn     INTEGER NOT NULL,
    -- After a failure: the successes since, and the day on which it comes back.
    streak   INTEGER NOT NULL,
    due      TEXT,
    PRIMARY KEY (player, variant, fen)
) STRICT, WITHOUT ROWID;
