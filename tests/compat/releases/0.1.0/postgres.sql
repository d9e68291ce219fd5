CREATE TABLE pincer_meta (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
INSERT INTO pincer_meta VALUES ('format', '1');
INSERT INTO pincer_meta VALUES ('signing_key', '0ce12f1047d3f9f1d57231463f761f04a7d9d47abd9b23b0f8967d9b7bd1715f');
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
INSERT INTO pincer_characters VALUES ('guest:oloHNxBhik3pibBwzxZ2', 3, 0, 0, 1, 1798228050682, '{"name":"ada","class":"mage","map":"main","at":[2.5,4.5]}', '{"bag":["rope",{"name":"it''s a \"key\" \\ \u0000 ☃"}],"by_level":{"##3":"not a number","#3":"moss"},"cursed":false,"gold":1099511627776,"luck":0.1}');
INSERT INTO pincer_characters VALUES ('guest:5XcTqFB3gQoT_buLB6f2', 3, 0, 0, 2, 1798228051123, '{"name":"ada","class":"mage","map":"main","at":[2.5,4.5]}', '{"bag":["rope",{"name":"it''s a \"key\" \\ \u0000 ☃"}],"by_level":{"##3":"not a number","#3":"moss"},"cursed":false,"gold":1099511627776,"luck":0.1}');
CREATE TABLE pincer_values (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
INSERT INTO pincer_values VALUES ('motto \\ \0', '{"words":["naïve","☃"]}');
INSERT INTO pincer_values VALUES ('visits', '123');
CREATE TABLE pincer_scores (
    player TEXT NOT NULL,
    board TEXT NOT NULL,
    name TEXT NOT NULL,
    score BIGINT NOT NULL,
    scored_at BIGINT NOT NULL,
    PRIMARY KEY (player, board)
);
INSERT INTO pincer_scores VALUES ('guest:oloHNxBhik3pibBwzxZ2', 'fastest', 'ada', -1500, 1798228050579);
INSERT INTO pincer_scores VALUES ('guest:5XcTqFB3gQoT_buLB6f2', 'fastest', 'ada', -1500, 1798228051030);
CREATE INDEX pincer_scores_by_rank ON pincer_scores (board, score DESC, scored_at);
CREATE TABLE pincer_bans (
    player TEXT PRIMARY KEY,
    reason TEXT NOT NULL,
    banned_at BIGINT NOT NULL,
    ends_at BIGINT NOT NULL
);
INSERT INTO pincer_bans VALUES ('guest:5XcTqFB3gQoT_buLB6f2', 'naïve', 1798228051522, 9223372036854775807);
CREATE TABLE pincer_deleted (
    digest TEXT PRIMARY KEY
);
INSERT INTO pincer_deleted VALUES ('b6e3698b31373f396623389902e9f4893b4676ed65f925efc16dc15c998c6e1c');
