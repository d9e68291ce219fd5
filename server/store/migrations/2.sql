-- What became of the latest writes to values and boards, so that one which is sent again counts
-- once. There is a row for each run of a server that has made any.
CREATE TABLE pincer_receipts (
    run TEXT PRIMARY KEY,
    -- JSON: by each write's number, its sum, its error or null.
    outcomes TEXT NOT NULL
);

-- Characters that are claimed and were never saved. Their `saved_at` is the time of the claim.
CREATE INDEX pincer_characters_unsaved ON pincer_characters (saved_at) WHERE hero = '';
