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

INSERT INTO public.pincer_bans VALUES ('guest:zxLVmE6SxzvpuaLMXHs_', 'naïve', 1798777743367, 9223372036854775807, 'mal');


--
-- Data for Name: pincer_characters; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_characters VALUES ('guest:17rScOlFnIKUhR3ajmyq', 3, 0, 0, 1, 1798777742666, '{"name":"ada","class":"mage","map":"main","at":[2.5,5.5]}', '{"cursed":false,"luck":0.1,"gold":1099511627776,"by_level":{"#3":"moss","##3":"not a number"},"bag":["rope",{"name":"it''s a \"key\" \\ \u0000 ☃"}]}');
INSERT INTO public.pincer_characters VALUES ('guest:zxLVmE6SxzvpuaLMXHs_', 3, 0, 0, 2, 1798777742865, '{"name":"mal","class":"mage","map":"main","at":[2.5,5.5]}', '{"cursed":false,"luck":0.1,"gold":1099511627776,"by_level":{"#3":"moss","##3":"not a number"},"bag":["rope",{"name":"it''s a \"key\" \\ \u0000 ☃"}]}');
INSERT INTO public.pincer_characters VALUES ('user:sam', 3, 0, 1, 4, 1798777743265, '{"name":"sam","class":"mage","map":"main","at":[2.5,5.5]}', '{"cursed":false,"luck":0.1,"gold":1099511627776,"by_level":{"#3":"moss","##3":"not a number"},"bag":["rope",{"name":"it''s a \"key\" \\ \u0000 ☃"}]}');
INSERT INTO public.pincer_characters VALUES ('guest:ul_tSWI-YwuvyP_Xbppo', 3, 0, 0, 7, 1798777746690, '{"name":"dee","class":"mage","map":"main","at":[2.5,6.2314453125]}', '{}');
INSERT INTO public.pincer_characters VALUES ('guest:vyHYBVzyW9pgg_3vH0vC', 3, 0, 0, 7, 1798777746690, '{"name":"bob","class":"mage","map":"main","at":[4.892578125,4.7822265625]}', '{"gems":5}');
INSERT INTO public.pincer_characters VALUES ('guest:R5r0Vw_anarl_RM0zlu-', 3, 0, 0, 2, 1798777746658, '{"name":"cy","class":"mage","map":"main","at":[2.5,5.5]}', '{"cursed":false,"luck":0.1,"gold":1099511627776,"gems":5,"by_level":{"#3":"moss","##3":"not a number"},"bag":["rope",{"name":"it''s a \"key\" \\ \u0000 ☃"}]}');


--
-- Data for Name: pincer_deleted; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_deleted VALUES ('d1ced70d0ba01aaf8599547c210790cae8fd19d41ded6537e6d509690c872d30');


--
-- Data for Name: pincer_guests; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_guests VALUES ('guest:0fPqvYKVO8GaD26cfcpa', 'user:sam', '[{"from":3,"to":3}]', 1798777743415);


--
-- Data for Name: pincer_mail; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_mail VALUES ('4646777d61bf8a5b542b6fdd814ca970', 'user:sam', '4646777d61bf8a5b542b6fdd814ca970', 'signed_in', '{"guest":"guest:0fPqvYKVO8GaD26cfcpa","slots":[{"from":3,"to":3}]}', 'server', 1798777743415, '', 0);
INSERT INTO public.pincer_mail VALUES ('a63b4383b36c933dd5de650b21313047', 'guest:17rScOlFnIKUhR3ajmyq', 'waits', 'gems', '{"count":5,"note":"☃"}', 'admin', 1798777743418, '', 0);
INSERT INTO public.pincer_mail VALUES ('8ab4f10ad1faa4ffa0d7cab42ec46140', 'guest:vyHYBVzyW9pgg_3vH0vC', 'is taken', '', '', 'admin', 1798777744090, '4e9381675bcbe7ef:0000000000000020', 1798777744190);
INSERT INTO public.pincer_mail VALUES ('fd04f471f327f031abb05c61ec75fd99', 'guest:R5r0Vw_anarl_RM0zlu-', 'is saved', '', '', 'admin', 1798777746558, 'fc3b27412c1c626b:000000000000000a', 1798777746658);


--
-- Data for Name: pincer_meta; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_meta VALUES ('format', '3');
INSERT INTO public.pincer_meta VALUES ('signing_key', 'e4da0f25d66708a9a0a6f8c790e51e0c24b36f4feadb120c12f8f692eef48991');


--
-- Data for Name: pincer_parties; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_parties VALUES (0, '{"version":1,"names":{"guest:ul_tSWI-YwuvyP_Xbppo":"dee","guest:vyHYBVzyW9pgg_3vH0vC":"bob"},"parties":[{"members":["guest:vyHYBVzyW9pgg_3vH0vC","guest:ul_tSWI-YwuvyP_Xbppo"],"invitations":[],"ticket":{"id":1886155169595399,"mode":"raid","since":1798777744,"ratings":{"guest:ul_tSWI-YwuvyP_Xbppo":1200.5,"guest:vyHYBVzyW9pgg_3vH0vC":1200.5}}}]}');


--
-- Data for Name: pincer_receipts; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_receipts VALUES ('4e9381675bcbe7ef', '{"32":null}');
INSERT INTO public.pincer_receipts VALUES ('fc3b27412c1c626b', '{"10":null}');


--
-- Data for Name: pincer_rooms; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_rooms VALUES ('4418fe02c4385166aa51bd2856c5ac61', '2XW4QX', '{"data":null,"game":{"id":"keepsake","lines":[22271879,25770703,34507201,76278052,91385083,108979634,131646646,143626575,229110590,260250253,300964154,412500694,696949084,701942082,713915974,746761970,764313861,771700192,907954384,936776146,1051994880,1106623200,1146519218,1207842194,1233886161,1377273335,1428666789,1441567201,1549057195,1566689115,1577638331,1616416127,1621655908,1651602805,1690262612,1787223400,1941919587,2008886258,2070517614,2073333079,2298883982,2320832579,2363428345,2388769147,2562430137,2592108843,2656691559,2741737952,2771485053,2780468400,2797570566,3067582963,3132238265,3173524404,3190967760,3216541822,3255402223,3261267833,3297845401,3298047120,3308724153,3382197924,3382385523,3383177546],"name":"game","title":null},"is_public":true,"key":null,"mode":"default","was_played":true}', '{"version":1,"room":{"code":"2XW4QX","mode":"default","is_private":false,"game":9057298688462387531,"seed":4616023064293503139,"tick_rate":20,"tick":82,"clock":82,"time":4.1,"is_paused":false,"is_locked":false,"last_id":4,"seats":[],"maps":[{"name":"main","ground":null,"world":{"entities":[],"doors":[],"respawns":[],"occupants":[],"blows":{"bolts":[],"areas":[],"orders":[]},"veils":[]}}],"doors":[],"metadata":{"room":{},"entities":[]},"timers":{"last_id":0,"set":[]},"pending":{"last_request":4,"last_ticket":21,"calls":{}},"backend":{"callbacks":{},"last_ticket":0},"departed":[],"former_heroes":[]},"script":{"heap":[{"table":[["heard",[1]]]},{"table":[[1.0,"news"]]}],"state":0,"saved":[],"memories":[]}}', 1798777746662, 0, '');
INSERT INTO public.pincer_rooms VALUES ('681f92db24e01641026913f557c28455', 'HBTA28', '{"data":null,"game":{"id":"keepsake","lines":[22271879,25770703,34507201,76278052,91385083,108979634,131646646,143626575,229110590,260250253,300964154,412500694,696949084,701942082,713915974,746761970,764313861,771700192,907954384,936776146,1051994880,1106623200,1146519218,1207842194,1233886161,1377273335,1428666789,1441567201,1549057195,1566689115,1577638331,1616416127,1621655908,1651602805,1690262612,1787223400,1941919587,2008886258,2070517614,2073333079,2298883982,2320832579,2363428345,2388769147,2562430137,2592108843,2656691559,2741737952,2771485053,2780468400,2797570566,3067582963,3132238265,3173524404,3190967760,3216541822,3255402223,3261267833,3297845401,3298047120,3308724153,3382197924,3382385523,3383177546],"name":"game","title":null},"is_public":false,"key":null,"mode":"default","was_played":true}', '{"version":1,"room":{"code":"HBTA28","mode":"default","is_private":true,"game":9057298688462387531,"seed":6400953171256218829,"tick_rate":20,"tick":66,"clock":66,"time":3.3,"is_paused":false,"is_locked":false,"last_id":4,"seats":[{"seat":5,"hero":1,"player":"guest:vyHYBVzyW9pgg_3vH0vC","slot":3,"is_guest":true,"is_away":false,"claims":"{}","character":{"name":"bob","class":"mage","map":"main","at":[4.892578125,4.7822265625],"data":"{\"gems\":5}"},"kicked":null,"unsent":[],"backlog":[]},{"seat":6,"hero":2,"player":"guest:ul_tSWI-YwuvyP_Xbppo","slot":3,"is_guest":true,"is_away":false,"claims":"{}","character":{"name":"dee","class":"mage","map":"main","at":[2.5,6.2314453125],"data":"{}"},"kicked":null,"unsent":[],"backlog":[]}],"maps":[{"name":"main","ground":null,"world":{"entities":[{"id":1,"kind":"mage","at":[4.892578125,4.7822265625],"hero":{"body":{"facing":62496},"buttons":0,"touches":[]}},{"id":2,"kind":"mage","at":[2.5,6.2314453125],"hero":{"body":{"facing":0},"buttons":0,"touches":[]}},{"id":3,"kind":"statue","at":[10.5,1.5],"monster":{"body":{"facing":27244,"combat":{"health":493,"max_health":500,"mana":null,"revives_in":null,"cooldowns":[],"effects":[],"veils":[]}},"mind":{"post":{"at":[10.5,1.5],"facing":null,"is_posted":false,"standing":"away","patrol_point":0},"leader":null,"foe":null,"threats":[[1,1]]}}},{"id":4,"kind":"gem","at":[10.5,6.5],"item":{"expires_in":null}}],"doors":[],"respawns":[],"occupants":[],"blows":{"bolts":[],"areas":[],"orders":[]},"veils":[]}}],"doors":[],"metadata":{"room":{},"entities":[[3,{"is_scripted":true,"stats":{},"abilities":{},"order":null,"public":{"label":"☃"},"private":{}}],[4,{"is_scripted":true,"stats":{},"abilities":{},"order":null,"public":{},"private":{}}]]},"timers":{"last_id":1,"set":[{"id":1,"name":"alarm","data":null,"due":72012,"period":null}]},"pending":{"last_request":4,"last_ticket":6,"calls":{}},"backend":{"callbacks":{},"last_ticket":1},"departed":[],"former_heroes":[]},"script":{"heap":[{"table":[["alarm",1.0],["heard",[1]]]},{"table":[[1.0,"pong"],[2.0,"gems"],[3.0,"news"],[4.0,"whisper"]]},{"table":[["gems",5.0]]},{"table":[]}],"state":0,"saved":[[1,2],[2,3]],"memories":[]}}', 1798777746690, 0, '');


--
-- Data for Name: pincer_scores; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_scores VALUES ('guest:17rScOlFnIKUhR3ajmyq', 'fastest', 'ada', -1500, 1798777742667);
INSERT INTO public.pincer_scores VALUES ('guest:zxLVmE6SxzvpuaLMXHs_', 'fastest', 'mal', -1500, 1798777742866);
INSERT INTO public.pincer_scores VALUES ('user:sam', 'fastest', 'sam', -1500, 1798777743266);
INSERT INTO public.pincer_scores VALUES ('guest:R5r0Vw_anarl_RM0zlu-', 'fastest', 'cy', -1500, 1798777746509);


--
-- Data for Name: pincer_seats; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.pincer_seats VALUES ('681f92db24e01641026913f557c28455', 'guest:vyHYBVzyW9pgg_3vH0vC', 3, 0, 0, '{"address":"127.0.0.1","claims":{},"data":null,"id":12788503277524757550,"is_guest":true,"name":"bob"}');
INSERT INTO public.pincer_seats VALUES ('681f92db24e01641026913f557c28455', 'guest:ul_tSWI-YwuvyP_Xbppo', 3, 0, 0, '{"address":"127.0.0.1","claims":{},"data":null,"id":13173484077254088840,"is_guest":true,"name":"dee"}');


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


