-- Days are UTC, written YYYY-MM-DD. A player is the fingerprint of a browser's cookie. Moves are in Hub notation.
CREATE TABLE games (
    number   INTEGER PRIMARY KEY,
    id       TEXT NOT NULL UNIQUE,
    player   BLOB NOT NULL,
    revision INTEGER NOT NULL,
    level    TEXT NOT NULL,
    side     TEXT NOT NULL,
    seed     INTEGER NOT NULL,
    day      TEXT NOT NULL,
    daily    INTEGER NOT NULL,
    ranked   INTEGER NOT NULL,
    nickname TEXT,
    fen      TEXT NOT NULL,
    moves    TEXT NOT NULL,
    resigned INTEGER NOT NULL
) STRICT;
CREATE INDEX games_of_player ON games (player, daily);
CREATE UNIQUE INDEX first_attempts ON games (player, day) WHERE ranked;

-- The daily game's replies, by the fingerprint of the moves that led to them.
CREATE TABLE replies (
    day   TEXT NOT NULL,
    line  BLOB NOT NULL,
    reply TEXT NOT NULL,
    PRIMARY KEY (day, line)
) STRICT, WITHOUT ROWID;

CREATE TABLE scores (
    number   INTEGER PRIMARY KEY,
    day      TEXT NOT NULL,
    player   BLOB NOT NULL,
    nickname TEXT NOT NULL,
    points   INTEGER NOT NULL,
    UNIQUE (player, day)
) STRICT;
CREATE INDEX ranking ON scores (day, points DESC);
