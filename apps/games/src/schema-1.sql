CREATE TABLE games (
    id           INTEGER PRIMARY KEY,
    variant      INTEGER NOT NULL,
    -- Players and events are null if they are unknown, and numbers are 0.
    white        INTEGER,
    black        INTEGER,
    event        INTEGER,
    -- YYYYMMDD
    date         INTEGER NOT NULL,
    result       INTEGER NOT NULL,
    white_rating INTEGER NOT NULL,
    black_rating INTEGER NOT NULL,
    plies        INTEGER NOT NULL,
    -- The plies before the combination that decided the game.
    shot         INTEGER,
    -- Where the game first came from, and its number there.
    source       INTEGER NOT NULL,
    number       INTEGER NOT NULL,
    -- A hash of the variant and the moves, to find a game that is there already.
    line         INTEGER NOT NULL,
    -- See codec.rs, words.rs and stored.rs.
    moves        BLOB NOT NULL,
    tags         BLOB NOT NULL,
    annotated    TEXT
) STRICT;
CREATE INDEX games_by_white ON games (white);
CREATE INDEX games_by_black ON games (black);
CREATE INDEX games_by_line ON games (line, white, black);

CREATE TABLE players (
    id     INTEGER PRIMARY KEY,
    -- The name's words, folded and sorted, and the spelling that came first.
    key    TEXT NOT NULL UNIQUE,
    name   TEXT NOT NULL,
    -- The player whose alias this is.
    person INTEGER
) STRICT;
CREATE INDEX aliases ON players (person) WHERE person IS NOT NULL;
CREATE TABLE name_words (word TEXT NOT NULL, player INTEGER NOT NULL, PRIMARY KEY (word, player)) STRICT, WITHOUT ROWID;

CREATE TABLE events (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE) STRICT;
CREATE TABLE words (id INTEGER PRIMARY KEY, text TEXT NOT NULL) STRICT;

CREATE TABLE sources (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE) STRICT;
CREATE TABLE other_sources (
    game   INTEGER NOT NULL,
    source INTEGER NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (game, source)
) STRICT, WITHOUT ROWID;

-- The index of opening positions: see openings.rs.
CREATE TABLE postings (bucket INTEGER PRIMARY KEY, games BLOB NOT NULL) STRICT;
CREATE TABLE popular (block INTEGER NOT NULL, position INTEGER NOT NULL, moves TEXT NOT NULL, PRIMARY KEY (block, position))
    STRICT, WITHOUT ROWID;
