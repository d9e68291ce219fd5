-- Rooms that a server has stored as it stopped. One that has been taken keeps its row until it
-- expires, so that a write which is sent again cannot bring it back.
CREATE TABLE pincer_rooms (
    -- Random, and new each time that a room is stored.
    id TEXT PRIMARY KEY,
    code TEXT NOT NULL,
    -- JSON: its mode, whether it is private, and what it was opened with.
    listing TEXT NOT NULL,
    -- JSON with a `version`. It is empty once it has been restored, or may not be.
    image TEXT NOT NULL,
    stored_at BIGINT NOT NULL,
    -- 0 until a server takes it.
    taken_at BIGINT NOT NULL,
    -- Empty until that server is done with it. Then `restored`, or why it was set aside.
    outcome TEXT NOT NULL
);
CREATE INDEX pincer_rooms_by_code ON pincer_rooms (code);

-- Who is in each of those rooms, with the claim under which their character was saved with it.
CREATE TABLE pincer_seats (
    room TEXT NOT NULL,
    player TEXT NOT NULL,
    slot BIGINT NOT NULL,
    life BIGINT NOT NULL,
    turn BIGINT NOT NULL,
    -- JSON: the player's join, with no token. It is empty once the room has been taken.
    request TEXT NOT NULL,
    PRIMARY KEY (room, player)
);
CREATE INDEX pincer_seats_by_player ON pincer_seats (player);

-- Mail to players. A letter that has been taken keeps its row, without its content, so that its
-- key is not accepted again.
CREATE TABLE pincer_mail (
    id TEXT PRIMARY KEY,
    player TEXT NOT NULL,
    -- The id, if the sender gave no key.
    mail_key TEXT NOT NULL,
    name TEXT NOT NULL,
    -- JSON.
    data TEXT NOT NULL,
    -- `admin`, `script` or `server`.
    sender TEXT NOT NULL,
    sent_at BIGINT NOT NULL,
    -- The run and number of the call that took it, or empty while it waits.
    taken_by TEXT NOT NULL DEFAULT '',
    taken_at BIGINT NOT NULL DEFAULT 0,
    UNIQUE (player, mail_key)
);
CREATE INDEX pincer_mail_waiting ON pincer_mail (player, sent_at) WHERE taken_by = '';

-- Guests who have signed in, and whose characters are now an account's.
CREATE TABLE pincer_guests (
    guest TEXT PRIMARY KEY,
    account TEXT NOT NULL,
    -- JSON: the slot that each character had, and the one that it was given.
    slots TEXT NOT NULL,
    signed_in_at BIGINT NOT NULL
);
CREATE INDEX pincer_guests_by_account ON pincer_guests (account);

-- What the player was last called, if that was known. Deleting the player empties it.
ALTER TABLE pincer_bans ADD COLUMN name TEXT NOT NULL DEFAULT '';

-- One row: the parties and the queue as JSON, with a version, for the next node that keeps them.
CREATE TABLE pincer_parties (
    id BIGINT PRIMARY KEY,
    state TEXT NOT NULL
);
