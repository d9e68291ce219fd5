--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: pincer_bans; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pincer_bans (
    player text NOT NULL,
    reason text NOT NULL,
    banned_at bigint NOT NULL,
    ends_at bigint NOT NULL,
    name text DEFAULT ''::text NOT NULL
);


--
-- Name: pincer_characters; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pincer_characters (
    player text NOT NULL,
    slot bigint NOT NULL,
    life bigint NOT NULL,
    turn bigint NOT NULL,
    revision bigint NOT NULL,
    saved_at bigint NOT NULL,
    hero text NOT NULL,
    data text NOT NULL
);


--
-- Name: pincer_deleted; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pincer_deleted (
    digest text NOT NULL
);


--
-- Name: pincer_guests; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pincer_guests (
    guest text NOT NULL,
    account text NOT NULL,
    slots text NOT NULL,
    signed_in_at bigint NOT NULL
);


--
-- Name: pincer_mail; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pincer_mail (
    id text NOT NULL,
    player text NOT NULL,
    mail_key text NOT NULL,
    name text NOT NULL,
    data text NOT NULL,
    sender text NOT NULL,
    sent_at bigint NOT NULL,
    taken_by text DEFAULT ''::text NOT NULL,
    taken_at bigint DEFAULT 0 NOT NULL
);


--
-- Name: pincer_meta; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pincer_meta (
    name text NOT NULL,
    value text NOT NULL
);


--
-- Name: pincer_parties; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pincer_parties (
    id bigint NOT NULL,
    state text NOT NULL
);


--
-- Name: pincer_receipts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pincer_receipts (
    run text NOT NULL,
    outcomes text NOT NULL
);


--
-- Name: pincer_rooms; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pincer_rooms (
    id text NOT NULL,
    code text NOT NULL,
    listing text NOT NULL,
    image text NOT NULL,
    stored_at bigint NOT NULL,
    taken_at bigint NOT NULL,
    outcome text NOT NULL
);


--
-- Name: pincer_scores; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pincer_scores (
    player text NOT NULL,
    board text NOT NULL,
    name text NOT NULL,
    score bigint NOT NULL,
    scored_at bigint NOT NULL
);


--
-- Name: pincer_seats; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pincer_seats (
    room text NOT NULL,
    player text NOT NULL,
    slot bigint NOT NULL,
    life bigint NOT NULL,
    turn bigint NOT NULL,
    request text NOT NULL
);


--
-- Name: pincer_values; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pincer_values (
    name text NOT NULL,
    value text NOT NULL
);


--
-- Data for Name: pincer_bans; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_bans VALUES ('guest:q1BFkZ0QXyCEpYFvy94T', 'naïve', 1798780771996, 9223372036854775807, 'mal');


--
-- Data for Name: pincer_characters; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_characters VALUES ('guest:XMGOliTmvk-7GVfEtv07', 3, 0, 0, 1, 1798780771292, '{"name":"ada","class":"mage","map":"main","at":[2.5,5.5]}', '{"cursed":false,"luck":0.1,"gold":1099511627776,"by_level":{"#3":"moss","##3":"not a number"},"bag":["rope",{"name":"it''s a \"key\" \\ \u0000 ☃"}]}');
INSERT INTO public.pincer_characters VALUES ('guest:q1BFkZ0QXyCEpYFvy94T', 3, 0, 0, 2, 1798780771495, '{"name":"mal","class":"mage","map":"main","at":[2.5,5.5]}', '{"cursed":false,"luck":0.1,"gold":1099511627776,"by_level":{"#3":"moss","##3":"not a number"},"bag":["rope",{"name":"it''s a \"key\" \\ \u0000 ☃"}]}');
INSERT INTO public.pincer_characters VALUES ('user:sam', 3, 0, 1, 4, 1798780771892, '{"name":"sam","class":"mage","map":"main","at":[2.5,5.5]}', '{"cursed":false,"luck":0.1,"gold":1099511627776,"by_level":{"#3":"moss","##3":"not a number"},"bag":["rope",{"name":"it''s a \"key\" \\ \u0000 ☃"}]}');
INSERT INTO public.pincer_characters VALUES ('guest:JLj2KqK0STgKmax75eIj', 3, 0, 0, 6, 1798780775374, '{"name":"dee","class":"mage","map":"main","at":[2.5,6.2314453125]}', '{}');
INSERT INTO public.pincer_characters VALUES ('guest:q1CsDHDPbRzyts-HZWqA', 3, 0, 0, 6, 1798780775374, '{"name":"bob","class":"mage","map":"main","at":[4.892578125,4.7822265625]}', '{"gems":5}');
INSERT INTO public.pincer_characters VALUES ('guest:CEX5zkL4bDpuBKnIirqF', 3, 0, 0, 2, 1798780775370, '{"name":"cy","class":"mage","map":"main","at":[2.5,5.5]}', '{"cursed":false,"luck":0.1,"gold":1099511627776,"gems":5,"by_level":{"#3":"moss","##3":"not a number"},"bag":["rope",{"name":"it''s a \"key\" \\ \u0000 ☃"}]}');


--
-- Data for Name: pincer_deleted; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_deleted VALUES ('32afbd37b4af6643cda774ff3f0bccbd7cacdb3475b66389db7ace069dcb3918');


--
-- Data for Name: pincer_guests; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_guests VALUES ('guest:FOIP-Nd2ICriLDf-SpO0', 'user:sam', '[{"from":3,"to":3}]', 1798780772069);


--
-- Data for Name: pincer_mail; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_mail VALUES ('576f869ec24129f2e80501ebcab258bb', 'user:sam', '576f869ec24129f2e80501ebcab258bb', 'signed_in', '{"guest":"guest:FOIP-Nd2ICriLDf-SpO0","slots":[{"from":3,"to":3}]}', 'server', 1798780772070, '', 0);
INSERT INTO public.pincer_mail VALUES ('8bae4b0e0c51f12ac05d910ab49f4449', 'guest:XMGOliTmvk-7GVfEtv07', 'waits', 'gems', '{"count":5,"note":"☃"}', 'admin', 1798780772076, '', 0);
INSERT INTO public.pincer_mail VALUES ('58ef05b169a9fa5e409f51dcda6cecd3', 'guest:q1CsDHDPbRzyts-HZWqA', 'is taken', '', '', 'admin', 1798780772769, '3f4fd0a173c5a0cf:0000000000000020', 1798780772870);
INSERT INTO public.pincer_mail VALUES ('58906db1c8586a27cc4145e1b5260b11', 'guest:CEX5zkL4bDpuBKnIirqF', 'is saved', '', '', 'admin', 1798780775267, '189aaebfca839f82:000000000000000a', 1798780775370);


--
-- Data for Name: pincer_meta; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_meta VALUES ('format', '3');
INSERT INTO public.pincer_meta VALUES ('signing_key', 'b341d4994ec883a2fe4dfdb0ca5e5d84e77e6f3b4ab9d930abf4420a03342696');


--
-- Data for Name: pincer_parties; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_parties VALUES (0, '{"version":1,"names":{"guest:JLj2KqK0STgKmax75eIj":"dee","guest:q1CsDHDPbRzyts-HZWqA":"bob"},"parties":[{"members":["guest:q1CsDHDPbRzyts-HZWqA","guest:JLj2KqK0STgKmax75eIj"],"invitations":[],"ticket":{"id":1886158345732103,"mode":"raid","since":1798780773,"ratings":{"guest:JLj2KqK0STgKmax75eIj":1200.5,"guest:q1CsDHDPbRzyts-HZWqA":1200.5}}}]}');


--
-- Data for Name: pincer_receipts; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_receipts VALUES ('3f4fd0a173c5a0cf', '{"32":null}');
INSERT INTO public.pincer_receipts VALUES ('189aaebfca839f82', '{"10":null}');


--
-- Data for Name: pincer_rooms; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_rooms VALUES ('51cb09dc8dc661f6626e84eeef060ccd', '3UQ4WX', '{"data":null,"game":{"id":"keepsake","lines":[22271879,25770703,34507201,76278052,91385083,108979634,131646646,143626575,229110590,260250253,300964154,412500694,696949084,701942082,713915974,746761970,764313861,771700192,907954384,936776146,1051994880,1106623200,1146519218,1207842194,1233886161,1377273335,1428666789,1441567201,1549057195,1566689115,1577638331,1616416127,1621655908,1651602805,1690262612,1787223400,1941919587,2008886258,2070517614,2073333079,2298883982,2320832579,2363428345,2388769147,2562430137,2592108843,2656691559,2741737952,2771485053,2780468400,2797570566,3067582963,3132238265,3173524404,3190967760,3216541822,3255402223,3261267833,3297845401,3298047120,3308724153,3382197924,3382385523,3383177546],"name":"game","title":null},"is_public":false,"key":null,"mode":"default","was_played":true}', '{"version":1,"room":{"code":"3UQ4WX","mode":"default","is_private":true,"game":9057298688462387531,"seed":3561347507765336004,"tick_rate":20,"tick":66,"clock":66,"time":3.3,"is_paused":false,"is_locked":false,"last_id":4,"seats":[{"seat":5,"hero":1,"player":"guest:q1CsDHDPbRzyts-HZWqA","slot":3,"is_guest":true,"is_away":false,"claims":"{}","character":{"name":"bob","class":"mage","map":"main","at":[4.892578125,4.7822265625],"data":"{\"gems\":5}"},"kicked":null,"unsent":[],"backlog":[]},{"seat":6,"hero":2,"player":"guest:JLj2KqK0STgKmax75eIj","slot":3,"is_guest":true,"is_away":false,"claims":"{}","character":{"name":"dee","class":"mage","map":"main","at":[2.5,6.2314453125],"data":"{}"},"kicked":null,"unsent":[],"backlog":[]}],"maps":[{"name":"main","ground":null,"world":{"entities":[{"id":1,"kind":"mage","at":[4.892578125,4.7822265625],"hero":{"body":{"facing":62496},"buttons":0,"touches":[]}},{"id":2,"kind":"mage","at":[2.5,6.2314453125],"hero":{"body":{"facing":0},"buttons":0,"touches":[]}},{"id":3,"kind":"statue","at":[10.5,1.5],"monster":{"body":{"facing":27244,"combat":{"health":493,"max_health":500,"mana":null,"revives_in":null,"cooldowns":[],"effects":[],"veils":[]}},"mind":{"post":{"at":[10.5,1.5],"facing":null,"is_posted":false,"standing":"away","patrol_point":0},"leader":null,"foe":null,"threats":[[1,1]]}}},{"id":4,"kind":"gem","at":[10.5,6.5],"item":{"expires_in":null}}],"doors":[],"respawns":[],"occupants":[],"blows":{"bolts":[],"areas":[],"orders":[]},"veils":[]}}],"doors":[],"metadata":{"room":{},"entities":[[3,{"is_scripted":true,"stats":{},"abilities":{},"order":null,"public":{"label":"☃"},"private":{}}],[4,{"is_scripted":true,"stats":{},"abilities":{},"order":null,"public":{},"private":{}}]]},"timers":{"last_id":1,"set":[{"id":1,"name":"alarm","data":null,"due":72012,"period":null}]},"pending":{"last_request":4,"last_ticket":6,"calls":{}},"backend":{"callbacks":{},"last_ticket":1},"departed":[],"former_heroes":[]},"script":{"heap":[{"table":[["alarm",1.0],["heard",[1]]]},{"table":[[1.0,"pong"],[2.0,"gems"],[3.0,"news"],[4.0,"whisper"]]},{"table":[["gems",5.0]]},{"table":[]}],"state":0,"saved":[[1,2],[2,3]],"memories":[]}}', 1798780775374, 0, '');
INSERT INTO public.pincer_rooms VALUES ('e6c8060ce6755c5445e4be8307f5c252', 'GB5DR4', '{"data":null,"game":{"id":"keepsake","lines":[22271879,25770703,34507201,76278052,91385083,108979634,131646646,143626575,229110590,260250253,300964154,412500694,696949084,701942082,713915974,746761970,764313861,771700192,907954384,936776146,1051994880,1106623200,1146519218,1207842194,1233886161,1377273335,1428666789,1441567201,1549057195,1566689115,1577638331,1616416127,1621655908,1651602805,1690262612,1787223400,1941919587,2008886258,2070517614,2073333079,2298883982,2320832579,2363428345,2388769147,2562430137,2592108843,2656691559,2741737952,2771485053,2780468400,2797570566,3067582963,3132238265,3173524404,3190967760,3216541822,3255402223,3261267833,3297845401,3298047120,3308724153,3382197924,3382385523,3383177546],"name":"game","title":null},"is_public":true,"key":null,"mode":"default","was_played":true}', '{"version":1,"room":{"code":"GB5DR4","mode":"default","is_private":false,"game":9057298688462387531,"seed":10522361395397304909,"tick_rate":20,"tick":84,"clock":84,"time":4.2,"is_paused":false,"is_locked":false,"last_id":4,"seats":[],"maps":[{"name":"main","ground":null,"world":{"entities":[],"doors":[],"respawns":[],"occupants":[],"blows":{"bolts":[],"areas":[],"orders":[]},"veils":[]}}],"doors":[],"metadata":{"room":{},"entities":[]},"timers":{"last_id":0,"set":[]},"pending":{"last_request":4,"last_ticket":21,"calls":{}},"backend":{"callbacks":{},"last_ticket":0},"departed":[],"former_heroes":[]},"script":{"heap":[{"table":[["heard",[1]]]},{"table":[[1.0,"news"]]}],"state":0,"saved":[],"memories":[]}}', 1798780775403, 0, '');


--
-- Data for Name: pincer_scores; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_scores VALUES ('guest:XMGOliTmvk-7GVfEtv07', 'fastest', 'ada', -1500, 1798780771293);
INSERT INTO public.pincer_scores VALUES ('guest:q1BFkZ0QXyCEpYFvy94T', 'fastest', 'mal', -1500, 1798780771496);
INSERT INTO public.pincer_scores VALUES ('user:sam', 'fastest', 'sam', -1500, 1798780771894);
INSERT INTO public.pincer_scores VALUES ('guest:CEX5zkL4bDpuBKnIirqF', 'fastest', 'cy', -1500, 1798780775219);


--
-- Data for Name: pincer_seats; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_seats VALUES ('51cb09dc8dc661f6626e84eeef060ccd', 'guest:q1CsDHDPbRzyts-HZWqA', 3, 0, 0, '{"address":"127.0.0.1","claims":{},"data":null,"id":15342849566051992116,"is_guest":true,"name":"bob"}');
INSERT INTO public.pincer_seats VALUES ('51cb09dc8dc661f6626e84eeef060ccd', 'guest:JLj2KqK0STgKmax75eIj', 3, 0, 0, '{"address":"127.0.0.1","claims":{},"data":null,"id":11151634120837764260,"is_guest":true,"name":"dee"}');


--
-- Data for Name: pincer_values; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_values VALUES ('motto \\ \0', '{"words":["naïve","☃"]}');
INSERT INTO public.pincer_values VALUES ('visits', '205');


--
-- Name: pincer_bans pincer_bans_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pincer_bans
    ADD CONSTRAINT pincer_bans_pkey PRIMARY KEY (player);


--
-- Name: pincer_characters pincer_characters_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pincer_characters
    ADD CONSTRAINT pincer_characters_pkey PRIMARY KEY (player, slot);


--
-- Name: pincer_deleted pincer_deleted_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pincer_deleted
    ADD CONSTRAINT pincer_deleted_pkey PRIMARY KEY (digest);


--
-- Name: pincer_guests pincer_guests_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pincer_guests
    ADD CONSTRAINT pincer_guests_pkey PRIMARY KEY (guest);


--
-- Name: pincer_mail pincer_mail_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pincer_mail
    ADD CONSTRAINT pincer_mail_pkey PRIMARY KEY (id);


--
-- Name: pincer_mail pincer_mail_player_mail_key_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pincer_mail
    ADD CONSTRAINT pincer_mail_player_mail_key_key UNIQUE (player, mail_key);


--
-- Name: pincer_meta pincer_meta_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pincer_meta
    ADD CONSTRAINT pincer_meta_pkey PRIMARY KEY (name);


--
-- Name: pincer_parties pincer_parties_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pincer_parties
    ADD CONSTRAINT pincer_parties_pkey PRIMARY KEY (id);


--
-- Name: pincer_receipts pincer_receipts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pincer_receipts
    ADD CONSTRAINT pincer_receipts_pkey PRIMARY KEY (run);


--
-- Name: pincer_rooms pincer_rooms_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pincer_rooms
    ADD CONSTRAINT pincer_rooms_pkey PRIMARY KEY (id);


--
-- Name: pincer_scores pincer_scores_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pincer_scores
    ADD CONSTRAINT pincer_scores_pkey PRIMARY KEY (player, board);


--
-- Name: pincer_seats pincer_seats_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pincer_seats
    ADD CONSTRAINT pincer_seats_pkey PRIMARY KEY (room, player);


--
-- Name: pincer_values pincer_values_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pincer_values
    ADD CONSTRAINT pincer_values_pkey PRIMARY KEY (name);


--
-- Name: pincer_characters_unsaved; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX pincer_characters_unsaved ON public.pincer_characters USING btree (saved_at) WHERE (hero = ''::text);


--
-- Name: pincer_guests_by_account; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX pincer_guests_by_account ON public.pincer_guests USING btree (account);


--
-- Name: pincer_mail_waiting; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX pincer_mail_waiting ON public.pincer_mail USING btree (player, sent_at) WHERE (taken_by = ''::text);


--
-- Name: pincer_rooms_by_code; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX pincer_rooms_by_code ON public.pincer_rooms USING btree (code);


--
-- Name: pincer_scores_by_rank; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX pincer_scores_by_rank ON public.pincer_scores USING btree (board, score DESC, scored_at);


--
-- Name: pincer_seats_by_player; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX pincer_seats_by_player ON public.pincer_seats USING btree (player);


--
-- Name: pincer_bans; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.pincer_bans ENABLE ROW LEVEL SECURITY;

--
-- Name: pincer_characters; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.pincer_characters ENABLE ROW LEVEL SECURITY;

--
-- Name: pincer_deleted; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.pincer_deleted ENABLE ROW LEVEL SECURITY;

--
-- Name: pincer_guests; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.pincer_guests ENABLE ROW LEVEL SECURITY;

--
-- Name: pincer_mail; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.pincer_mail ENABLE ROW LEVEL SECURITY;

--
-- Name: pincer_meta; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.pincer_meta ENABLE ROW LEVEL SECURITY;

--
-- Name: pincer_parties; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.pincer_parties ENABLE ROW LEVEL SECURITY;

--
-- Name: pincer_receipts; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.pincer_receipts ENABLE ROW LEVEL SECURITY;

--
-- Name: pincer_rooms; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.pincer_rooms ENABLE ROW LEVEL SECURITY;

--
-- Name: pincer_scores; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.pincer_scores ENABLE ROW LEVEL SECURITY;

--
-- Name: pincer_seats; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.pincer_seats ENABLE ROW LEVEL SECURITY;

--
-- Name: pincer_values; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.pincer_values ENABLE ROW LEVEL SECURITY;

--
-- PostgreSQL database dump complete
--


