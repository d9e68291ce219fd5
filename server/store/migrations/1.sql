-- Only BIGINT and TEXT, so that SQLite and Postgres share this file.
-- Times are milliseconds since 1970. Outside JSON, text writes NUL as \0 and a backslash as two.

-- `format` and `signing_key`. No later format may change this table.
CREATE TABLE pincer_meta (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE pincer_characters (
    player TEXT NOT NULL,
    slot BIGINT NOT NULL,
    -- Random for each row, to tell a deleted character from its successor.
    life BIGINT NOT NULL,
    -- Counts claims. Only the latest may write.
    turn BIGINT NOT NULL,
    -- Orders the writes of one claim.
    revision BIGINT NOT NULL,
    saved_at BIGINT NOT NULL,
    -- JSON: name, class, map and position. This and `data` are empty until the first save.
    hero TEXT NOT NULL,
    -- JSON: the script's table.
    data TEXT NOT NULL,
    PRIMARY KEY (player, slot)
);

CREATE TABLE pincer_values (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE pincer_scores (
    player TEXT NOT NULL,
    board TEXT NOT NULL,
    name TEXT NOT NULL,
    score BIGINT NOT NULL,
    scored_at BIGINT NOT NULL,
    PRIMARY KEY (player, board)
);
CREATE INDEX pincer_scores_by_rank ON pincer_scores (board, score DESC, scored_at);

CREATE TABLE pincer_bans (
    player TEXT PRIMARY KEY,
    reason TEXT NOT NULL,
    banned_at BIGINT NOT NULL,
    ends_at BIGINT NOT NULL
);

-- The SHA-256 of each deleted player's id, so that a server that still has the player in a room
-- cannot write them back.
CREATE TABLE pincer_deleted (
    digest TEXT PRIMARY KEY
);
