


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


CREATE FUNCTION public.tickwarden_apply(format integer, locks integer[], checks integer, statements text[], documents text[], attachments bytea[], news text[]) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    locked integer;
    document jsonb;
    list text[];
    holds boolean;
    changed bigint;
    written bigint := 0;
BEGIN
    IF format <> (SELECT max(version) FROM tickwarden_migrations) THEN
        RAISE 'a newer release has migrated this database; upgrade this center';
    END IF;
    FOREACH locked IN ARRAY locks LOOP
        IF locked & 1 = 1 THEN
            PERFORM pg_advisory_xact_lock(hashtext('tickwarden'), locked >> 1);
        ELSE
            PERFORM pg_advisory_xact_lock_shared(hashtext('tickwarden'), locked >> 1);
        END IF;
    END LOOP;
    FOR step IN 1..cardinality(statements) LOOP
        document := documents[step]::jsonb;
        list := ARRAY(SELECT jsonb_array_elements_text(document -> 'list'));
        IF step <= checks THEN
            EXECUTE statements[step] INTO holds USING list, document -> 'rows';
            IF NOT holds THEN
                RETURN NULL;
            END IF;
        ELSE
            EXECUTE statements[step] USING list, document -> 'rows', attachments[step];
            GET DIAGNOSTICS changed = ROW_COUNT;
            written := written + changed;
        END IF;
    END LOOP;
    PERFORM pg_notify('tickwarden', message) FROM unnest(news) AS message;
    RETURN written;
END
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;


CREATE TABLE public.tickwarden_asset_uses (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_assets (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_countings (
    id text NOT NULL COLLATE pg_catalog."C",
    queue text COLLATE pg_catalog."C",
    queued_at timestamp with time zone,
    ready_at timestamp with time zone,
    leased_at timestamp with time zone,
    token bigint,
    attempts bigint,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_damaged (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_departed (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_disowned (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_drawings (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL,
    bytes bytea NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_events (
    id text NOT NULL COLLATE pg_catalog."C",
    match_id text COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_explanations (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL,
    bytes bytea NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_games (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_jobs (
    id text NOT NULL COLLATE pg_catalog."C",
    queue text COLLATE pg_catalog."C",
    queued_at timestamp with time zone,
    ready_at timestamp with time zone,
    leased_at timestamp with time zone,
    token bigint,
    attempts bigint,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_accounts (
    id text NOT NULL COLLATE pg_catalog."C",
    name text COLLATE pg_catalog."C",
    experience bigint,
    seen_at timestamp with time zone,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_aliases (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_bookings (
    id text NOT NULL COLLATE pg_catalog."C",
    mode text COLLATE pg_catalog."C",
    live_since timestamp with time zone,
    unsettled_since timestamp with time zone,
    vacant_since timestamp with time zone,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_centers (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_guild_names (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_guilds (
    id text NOT NULL COLLATE pg_catalog."C",
    name text COLLATE pg_catalog."C",
    experience bigint,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_history (
    id text NOT NULL COLLATE pg_catalog."C",
    player text COLLATE pg_catalog."C",
    created_at timestamp with time zone,
    public_since timestamp with time zone,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_names (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_parties (
    id text NOT NULL COLLATE pg_catalog."C",
    mode text COLLATE pg_catalog."C",
    queued_at timestamp with time zone,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_rankings (
    id text NOT NULL COLLATE pg_catalog."C",
    player text COLLATE pg_catalog."C",
    mode text COLLATE pg_catalog."C",
    rating bigint,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_reminders (
    id text NOT NULL COLLATE pg_catalog."C",
    queue text COLLATE pg_catalog."C",
    queued_at timestamp with time zone,
    ready_at timestamp with time zone,
    leased_at timestamp with time zone,
    token bigint,
    attempts bigint,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_reports (
    id text NOT NULL COLLATE pg_catalog."C",
    state text COLLATE pg_catalog."C",
    player text COLLATE pg_catalog."C",
    reporter text COLLATE pg_catalog."C",
    created_at timestamp with time zone,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_sanctions (
    id text NOT NULL COLLATE pg_catalog."C",
    in_force_since timestamp with time zone,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_visits (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_wanted (
    id text NOT NULL COLLATE pg_catalog."C",
    queue text COLLATE pg_catalog."C",
    queued_at timestamp with time zone,
    ready_at timestamp with time zone,
    leased_at timestamp with time zone,
    token bigint,
    attempts bigint,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_lobby_webhooks (
    id text NOT NULL COLLATE pg_catalog."C",
    queue text COLLATE pg_catalog."C",
    queued_at timestamp with time zone,
    ready_at timestamp with time zone,
    leased_at timestamp with time zone,
    token bigint,
    attempts bigint,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_log_batches (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL,
    bytes bytea NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');
ALTER TABLE ONLY public.tickwarden_log_batches ALTER COLUMN bytes SET STORAGE EXTERNAL;



CREATE TABLE public.tickwarden_log_compactions (
    id text NOT NULL COLLATE pg_catalog."C",
    queue text COLLATE pg_catalog."C",
    queued_at timestamp with time zone,
    ready_at timestamp with time zone,
    leased_at timestamp with time zone,
    token bigint,
    attempts bigint,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_log_segments (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL,
    bytes bytea NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');
ALTER TABLE ONLY public.tickwarden_log_segments ALTER COLUMN bytes SET STORAGE EXTERNAL;



CREATE TABLE public.tickwarden_log_writers (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL,
    bytes bytea NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');
ALTER TABLE ONLY public.tickwarden_log_writers ALTER COLUMN bytes SET STORAGE EXTERNAL;



CREATE TABLE public.tickwarden_logs (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_matches (
    id text NOT NULL COLLATE pg_catalog."C",
    state text COLLATE pg_catalog."C",
    game text COLLATE pg_catalog."C",
    server text COLLATE pg_catalog."C",
    created_at timestamp with time zone,
    ended_at timestamp with time zone,
    listed_at timestamp with time zone,
    unplaced_since timestamp with time zone,
    hosted_since timestamp with time zone,
    kept_since timestamp with time zone,
    frames_kept_since timestamp with time zone,
    recheck_failed_at timestamp with time zone,
    awaited_until timestamp with time zone,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_members (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_migrations (
    version integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);



CREATE TABLE public.tickwarden_offers (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL,
    bytes bytea NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_orders (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL,
    bytes bytea NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_regions (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_replays (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_rulings (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL,
    bytes bytea NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_seats (
    id text NOT NULL COLLATE pg_catalog."C",
    match_id text COLLATE pg_catalog."C",
    player text COLLATE pg_catalog."C",
    created_at timestamp with time zone,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_servers (
    id text NOT NULL COLLATE pg_catalog."C",
    host text COLLATE pg_catalog."C",
    region text COLLATE pg_catalog."C",
    rooms bigint,
    capacity bigint,
    heard_at timestamp with time zone,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_settings (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_setups (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL,
    bytes bytea NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_signing_keys (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_snapshots (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL,
    bytes bytea NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_trash (
    id text NOT NULL COLLATE pg_catalog."C",
    queue text COLLATE pg_catalog."C",
    queued_at timestamp with time zone,
    ready_at timestamp with time zone,
    leased_at timestamp with time zone,
    token bigint,
    attempts bigint,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_uploads (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL,
    bytes bytea NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_webhook_hold (
    id text NOT NULL COLLATE pg_catalog."C",
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



CREATE TABLE public.tickwarden_webhooks (
    id text NOT NULL COLLATE pg_catalog."C",
    queue text COLLATE pg_catalog."C",
    queued_at timestamp with time zone,
    ready_at timestamp with time zone,
    leased_at timestamp with time zone,
    token bigint,
    attempts bigint,
    record jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01');



COPY public.tickwarden_asset_uses (id, record) FROM stdin;
23e1765cd96692fcbaafc1b70970e2dd0f25f9454193be4ab4f10ab8248adbe4/event	{"sha256": "23e1765cd96692fcbaafc1b70970e2dd0f25f9454193be4ab4f10ab8248adbe4", "match_id": "event"}
23e1765cd96692fcbaafc1b70970e2dd0f25f9454193be4ab4f10ab8248adbe4/fork	{"sha256": "23e1765cd96692fcbaafc1b70970e2dd0f25f9454193be4ab4f10ab8248adbe4", "match_id": "fork"}
\.



COPY public.tickwarden_assets (id, record) FROM stdin;
23e1765cd96692fcbaafc1b70970e2dd0f25f9454193be4ab4f10ab8248adbe4	{"bytes": 5, "since": 1798876131934, "state": "stored", "sha256": "23e1765cd96692fcbaafc1b70970e2dd0f25f9454193be4ab4f10ab8248adbe4"}
\.



COPY public.tickwarden_countings (id, queue, queued_at, ready_at, leased_at, token, attempts, record) FROM stdin;
\.



COPY public.tickwarden_damaged (id, record) FROM stdin;
\.



COPY public.tickwarden_departed (id, record) FROM stdin;
\.



COPY public.tickwarden_disowned (id, record) FROM stdin;
\.



COPY public.tickwarden_drawings (id, record, bytes) FROM stdin;
\.



COPY public.tickwarden_events (id, match_id, record) FROM stdin;
event/e1	event	{"frame": 13, "digest": "cda10eeef29a03d6bde2d1692db812bfcc84dc67c3208df34ecddefb6b1a1cd8", "event_id": "e1", "match_id": "event"}
\.



COPY public.tickwarden_explanations (id, record, bytes) FROM stdin;
proven	{"id": "proven"}	\\x0a25080110011814221d0a0f756e6974732e6865616c74685b315d1204333630301a0438363030
\.



COPY public.tickwarden_games (id, record) FROM stdin;
copy/1	{"host": "wasm", "name": "copy", "bytes": 675349, "sha256": "c1d9a900dd66fc7ea0feda0fa228354d3c2187f77d1b3779e6dcd2d914c40e56", "version": "1", "published_unix_ms": 1798876108869}
\.



COPY public.tickwarden_jobs (id, queue, queued_at, ready_at, leased_at, token, attempts, record) FROM stdin;
unchecked	final/skirmish	2027-01-02 07:49:32.82+00	2027-01-02 07:49:32.82+00	\N	\N	0	{"game": "skirmish@2", "purpose": "final", "match_id": "unchecked", "questions": 0, "renewed_until": null, "earlier_runs_ms": 0}
\.



COPY public.tickwarden_lobby_accounts (id, name, experience, seen_at, record) FROM stdin;
guest-58e6a2cd6188b65fdcbfb6ea	Ada	0	2027-01-02 07:49:34.834+00	{"id": "guest-58e6a2cd6188b65fdcbfb6ea", "held": [{"mode": "1v1", "grant": {"change": {"score": "win", "rating": 88, "uncertainty": -8}, "experience": 0}, "match_id": "lobby-7dca3c6fa28946a015fff4ec"}], "keys": {"secret": [205, 7, 147, 196, 210, 85, 179, 147, 158, 9, 69, 88, 54, 223, 210, 158, 199, 19, 8, 44, 171, 210, 161, 146, 61, 8, 30, 141, 151, 65, 60, 109], "revoked": []}, "name": "Ada", "guild": {"role": "leader", "guild": {"id": "guild-49c681497fb956ed35bbae32", "name": "Night Owls"}}, "party": "2YLE9GB8", "device": "68a95624b4b98714", "notice": null, "skills": {"1v1": {"standing": {"wins": 1, "draws": 0, "losses": 0, "rating": 1588}, "uncertainty": 292}}, "loadout": null, "present": [], "seat_in": null, "seen_at": 1798876174834, "strikes": [], "is_guest": true, "experience": 0, "former_ids": [], "has_played": true, "invitations": [], "muted_players": [], "round_trips_ms": {}}
guest-a7da0dc1b606c42beca64811	Bö	0	2027-01-02 07:49:33.832+00	{"id": "guest-a7da0dc1b606c42beca64811", "held": [{"mode": "1v1", "grant": {"change": {"score": "loss", "rating": -88, "uncertainty": -8}, "experience": 0}, "match_id": "lobby-7dca3c6fa28946a015fff4ec"}], "keys": {"secret": [42, 168, 225, 215, 192, 18, 166, 87, 108, 124, 33, 83, 216, 237, 126, 203, 152, 4, 134, 92, 70, 49, 95, 64, 204, 80, 193, 55, 6, 4, 248, 126], "revoked": []}, "name": "Bö", "guild": null, "party": null, "device": "80ad0c4a43f0a859", "notice": null, "skills": {"1v1": {"standing": {"wins": 0, "draws": 0, "losses": 1, "rating": 1412}, "uncertainty": 292}}, "loadout": null, "present": [], "seat_in": null, "seen_at": 1798876173832, "strikes": [], "is_guest": true, "experience": 0, "former_ids": [], "has_played": true, "invitations": [], "muted_players": [], "round_trips_ms": {}}
\.



COPY public.tickwarden_lobby_aliases (id, record) FROM stdin;
\.



COPY public.tickwarden_lobby_bookings (id, mode, live_since, unsettled_since, vacant_since, record) FROM stdin;
lobby-7dca3c6fa28946a015fff4ec	1v1	2027-01-02 07:49:16.818+00	\N	\N	{"id": "lobby-7dca3c6fa28946a015fff4ec", "game": "skirmish", "mode": "1v1", "stage": "held", "teams": [0, 1], "region": null, "entrants": [{"name": "Ada", "seat": 0, "grant": {"change": {"score": "win", "rating": 88, "uncertainty": -8}, "experience": 0}, "state": "seated", "before": {"standing": {"wins": 0, "draws": 0, "losses": 0, "rating": 1500}, "uncertainty": 300}, "player": "guest-58e6a2cd6188b65fdcbfb6ea", "account": "guest-58e6a2cd6188b65fdcbfb6ea", "loadout": null, "mute_order": null, "is_expelled": false, "when_booked": {"standing": {"wins": 0, "draws": 0, "losses": 0, "rating": 1500}, "uncertainty": 300}, "queued_since": 1798876155877, "is_rating_dropped": false}, {"name": "Bö", "seat": 1, "grant": {"change": {"score": "loss", "rating": -88, "uncertainty": -8}, "experience": 0}, "state": {"surrendered": 1798876157852}, "before": {"standing": {"wins": 0, "draws": 0, "losses": 0, "rating": 1500}, "uncertainty": 300}, "player": "guest-a7da0dc1b606c42beca64811", "account": "guest-a7da0dc1b606c42beca64811", "loadout": null, "mute_order": null, "is_expelled": false, "when_booked": {"standing": {"wins": 0, "draws": 0, "losses": 0, "rating": 1500}, "uncertainty": 300}, "queued_since": 1798876155881, "is_rating_dropped": false}], "is_rated": true, "revision": 1, "created_at": 1798876156818, "invitation": null, "is_private": false, "has_backfill": false}
\.



COPY public.tickwarden_lobby_centers (id, record) FROM stdin;
0c5557f04ffe63d8	{"id": "0c5557f04ffe63d8", "heard_at": 1798876173832}
\.



COPY public.tickwarden_lobby_guild_names (id, record) FROM stdin;
6e696768746f776c73/	{"key": "6e696768746f776c73", "guild": "guild-49c681497fb956ed35bbae32"}
\.



COPY public.tickwarden_lobby_guilds (id, name, experience, record) FROM stdin;
guild-49c681497fb956ed35bbae32	Night Owls	0	{"id": "guild-49c681497fb956ed35bbae32", "name": "Night Owls", "barred": [], "is_open": false, "members": [{"id": "guest-58e6a2cd6188b65fdcbfb6ea", "role": "leader", "experience": 0}], "description": ""}
\.



COPY public.tickwarden_lobby_history (id, player, created_at, public_since, record) FROM stdin;
lobby-7dca3c6fa28946a015fff4ec/guest-58e6a2cd6188b65fdcbfb6ea	guest-58e6a2cd6188b65fdcbfb6ea	2027-01-02 07:49:16.818+00	2027-01-02 07:49:16.818+00	{"player": "guest-58e6a2cd6188b65fdcbfb6ea", "match_id": "lobby-7dca3c6fa28946a015fff4ec", "created_at": 1798876156818, "is_private": false}
lobby-7dca3c6fa28946a015fff4ec/guest-a7da0dc1b606c42beca64811	guest-a7da0dc1b606c42beca64811	2027-01-02 07:49:16.818+00	2027-01-02 07:49:16.818+00	{"player": "guest-a7da0dc1b606c42beca64811", "match_id": "lobby-7dca3c6fa28946a015fff4ec", "created_at": 1798876156818, "is_private": false}
\.



COPY public.tickwarden_lobby_names (id, record) FROM stdin;
616461/guest-58e6a2cd6188b65fdcbfb6ea	{"key": "616461", "player": "guest-58e6a2cd6188b65fdcbfb6ea"}
626fcc88/guest-a7da0dc1b606c42beca64811	{"key": "626fcc88", "player": "guest-a7da0dc1b606c42beca64811"}
\.



COPY public.tickwarden_lobby_parties (id, mode, queued_at, record) FROM stdin;
2YLE9GB8	\N	\N	{"code": "2YLE9GB8", "queued": null, "is_open": true, "members": [{"id": "guest-58e6a2cd6188b65fdcbfb6ea", "team": 0}]}
\.



COPY public.tickwarden_lobby_rankings (id, player, mode, rating, record) FROM stdin;
\.



COPY public.tickwarden_lobby_reminders (id, queue, queued_at, ready_at, leased_at, token, attempts, record) FROM stdin;
2YLE9GB8		2027-01-02 11:49:18.885+00	2027-01-02 11:49:18.885+00	\N	\N	0	{"party": "2YLE9GB8"}
guest-58e6a2cd6188b65fdcbfb6ea		2027-01-03 07:49:15.873+00	2027-01-03 07:49:15.873+00	\N	\N	0	{"guest": "guest-58e6a2cd6188b65fdcbfb6ea"}
guest-a7da0dc1b606c42beca64811		2027-01-03 07:49:15.875+00	2027-01-03 07:49:15.875+00	\N	\N	0	{"guest": "guest-a7da0dc1b606c42beca64811"}
lobby-7dca3c6fa28946a015fff4ec/publish		2027-01-02 07:51:18.818+00	2027-01-02 07:51:18.818+00	\N	\N	0	{"publish": {"players": ["guest-58e6a2cd6188b65fdcbfb6ea", "guest-a7da0dc1b606c42beca64811"], "match_id": "lobby-7dca3c6fa28946a015fff4ec"}}
report-64aecfe43fe69e27c15368fa		2027-07-01 07:49:18.878+00	2027-07-01 07:49:18.878+00	\N	\N	0	{"report": "report-64aecfe43fe69e27c15368fa"}
\.



COPY public.tickwarden_lobby_reports (id, state, player, reporter, created_at, record) FROM stdin;
report-64aecfe43fe69e27c15368fa	open	guest-a7da0dc1b606c42beca64811	guest-58e6a2cd6188b65fdcbfb6ea	2027-01-02 07:49:18.878+00	{"id": "report-64aecfe43fe69e27c15368fa", "note": "", "seat": 1, "text": "Left", "topic": "griefing", "player": {"id": "guest-a7da0dc1b606c42beca64811", "name": "Bö"}, "match_id": "lobby-7dca3c6fa28946a015fff4ec", "reporter": {"id": "guest-58e6a2cd6188b65fdcbfb6ea", "name": "Ada"}, "closed_unix_ms": null, "created_unix_ms": 1798876158878}
\.



COPY public.tickwarden_lobby_sanctions (id, in_force_since, record) FROM stdin;
guest-a7da0dc1b606c42beca64811	2027-01-02 07:49:18.884+00	{"all": [{"kind": "mute", "reason": "Spam", "since_unix_ms": 1798876158884, "until_unix_ms": null}], "player": "guest-a7da0dc1b606c42beca64811", "strikes": null, "in_force_since": 1798876158884}
\.



COPY public.tickwarden_lobby_visits (id, record) FROM stdin;
\.



COPY public.tickwarden_lobby_wanted (id, queue, queued_at, ready_at, leased_at, token, attempts, record) FROM stdin;
\.



COPY public.tickwarden_lobby_webhooks (id, queue, queued_at, ready_at, leased_at, token, attempts, record) FROM stdin;
\.



COPY public.tickwarden_log_batches (id, record, bytes) FROM stdin;
9d3d12925d97496f/000001a2d55fd77a/000	{"id": "9d3d12925d97496f/000001a2d55fd77a/000", "ends": [104]}	\\x62000000f0538e53e78b84858431db1cfdd6bdaa0784000000004a00000002400000579a180d2228000000090100060101930adc24000000090000060100940adb24090101060100930adc24000000002a1212100aeb2cecee368abd51454409bc2116ddffb3db65
9d3d12925d97496f/000001a2d55fd77a/001	{"id": "9d3d12925d97496f/000001a2d55fd77a/001", "ends": [198]}	\\x12010000ff4c8e53e78b84858431db1cfdd6bdaa078401000000fa00000002f0000047641001180e220c0b4101004301010144ff01012a14080e1210890c9401f10384771435dc59ab9df69c3a02080a4a04100e18084a060801100e18077ab301290001f23a1a9c010a0201021295017b227365617473223a5b7b226865726f223a226b6e69676874222c226c6576656c223a312c226b696c6c73223a302c22646561746873223a302c22676f6c641400af616d616765223a307d2c450031605d7dcdcc88a2
9d3d12925d97496f/000001a2d55fd77a/002	{"id": "9d3d12925d97496f/000001a2d55fd77a/002", "ends": [106]}	\\x74000000ff4b5bb3d7f07e79070bdb54d6070b1ecc46000000005c0000000252000049ed180c2222000000070100040200130000000008010105068c2ee43200070000040201120000002a1412102a50a268c2fecead8e0a04a10d5025de180116000160180200b3d207
9d3d12925d97496f/000001a2d55fd77a/003	{"id": "9d3d12925d97496f/000001a2d55fd77a/003", "ends": [130]}	\\x7c000000f06d5bb3d7f07e79070bdb54d6070b1ecc460100000064000000025a0000f1bc1001181b223c05010202070000000701030402011300000800010506db3d8b2e00090002060102ef0aef0a000700030402001200090104060102f00af00a000000002a16080f1210457aa99b1d9242f1cbf12e053dec386c18032173bbd8
9d3d12925d97496f/000001a2d55fd77a/004	{"id": "9d3d12925d97496f/000001a2d55fd77a/004", "ends": [85]}	\\x54000000f5175bb3d7f07e79070bdb54d6070b1ecc46020000003c0000000232000069261002182a221400000200f0160500040207000000002a16081e1210629ccc275fb823aa084492b599d7c04818036ff7b932
9d3d12925d97496f/000001a2d55fd77a/005	{"id": "9d3d12925d97496f/000001a2d55fd77a/005", "ends": [76]}	\\x4f000000f9175bb3d7f07e79070bdb54d6070b1ecc460300000037000000022d000024c210031839220f00000200f00d2a16082d1210218f0096b8976c394910393b938adf1f180391b2897d
9d3d12925d97496f/000001a2d55fd77a/006	{"id": "9d3d12925d97496f/000001a2d55fd77a/006", "ends": [76]}	\\x4f000000f9175bb3d7f07e79070bdb54d6070b1ecc460400000037000000022d000024c210041848220f00000200f00d2a16083c121022c69cff0eff2a80baced5d73d6f92f31803e0057d1a
9d3d12925d97496f/000001a2d55fd77a/007	{"id": "9d3d12925d97496f/000001a2d55fd77a/007", "ends": [98]}	\\x64000000f8175bb3d7f07e79070bdb54d6070b1ecc46050000004c00000002420000394e10051857221600000200f02307010504020021002a16084b121056436f78f5437efa74f1b42d9fc3242e18034a04104b18064a060801104b180672353bc3
9d3d12925d97496f/000001a2d55fd77a/008	{"id": "9d3d12925d97496f/000001a2d55fd77a/008", "ends": [84]}	\\x56000000f81f5bb3d7f07e79070bdb54d6070b1ecc46060000003e00000002340000db5a100618662216000701060402012100000200f00d2a16085a12102e406e8d383243f6c1664f4ca3590deb1803477886c4
9d3d12925d97496f/000001a2d55fd77a/009	{"id": "9d3d12925d97496f/000001a2d55fd77a/009", "ends": [76]}	\\x4f000000f9175bb3d7f07e79070bdb54d6070b1ecc460700000037000000022d000024c210071875220f00000200f00d2a16086912106e98a43175c998b2e0fb184b8fa0b9be1803126a98be
9d3d12925d97496f/000001a2d55fd77a/010	{"id": "9d3d12925d97496f/000001a2d55fd77a/010", "ends": [77]}	\\x50000000f9185bb3d7f07e79070bdb54d6070b1ecc460800000038000000022e00007d7c1008188401220f00000200f00d2a160878121020f4f8d404fd52853ac71e888ed8327a18039f28417b
9d3d12925d97496f/000001a2d55fd77a/011	{"id": "9d3d12925d97496f/000001a2d55fd77a/011", "ends": [78]}	\\x51000000f9185bb3d7f07e79070bdb54d6070b1ecc460900000039000000022f00004a161009189301220f00000200f00e2a1708870112109232a873b7f4b51ca32c5c6f506fed52180393e2f7c1
9d3d12925d97496f/000001a2d55fd77a/012	{"id": "9d3d12925d97496f/000001a2d55fd77a/012", "ends": [252]}	\\xe9010000ffba5bb3d7f07e79070bdb54d6070b1ecc460a000000d101000002c7010013a6100a189601220700000444ff01002a1708960112109e8ef4155e3a3c83ddfc46423f179dac180332ba0112b70108960112109e8ef4155e3a3c83ddfc46423f179dac1a9f010a0201011298017b227365617473223a5b7b226865726f223a226d616765222c226c6576656c223a312c226b696c6c73223a302c22646561746873223a302c22676f6c64223a35302c2264616d616765223a3137327d2c7b226865726f223a226b6e696768744800219f37327d5d7d32bc0108bf00a8f2003a0208034a0510960118064a0708010900091000601806940c00d7
9d3d12925d97496f/000001a2d55fd77a/013	{"id": "9d3d12925d97496f/000001a2d55fd77a/013", "ends": [87]}	\\x67000000f61e12da67b31f5bd835fd432a4251fc769f000000004f00000002450000bc58180e221500000701000402011500000200ff072a14121009ecd09de068a5d0e759aa808738dc8918011600016018028a526782
\.



COPY public.tickwarden_log_compactions (id, queue, queued_at, ready_at, leased_at, token, attempts, record) FROM stdin;
9d3d12925d97496f/000001a2d55fd77a		2027-01-02 07:49:59.818+00	2027-01-02 07:49:59.818+00	\N	\N	0	{"writer": "9d3d12925d97496f", "generation": 1798876157818}
\.



COPY public.tickwarden_log_segments (id, record, bytes) FROM stdin;
\.



COPY public.tickwarden_log_writers (id, record, bytes) FROM stdin;
9d3d12925d97496f	{"id": "9d3d12925d97496f", "open": {"bytes": 1536, "batches": 14}, "generation": 1798876157818}	\\x12da67b31f5bd835fd432a4251fc769f00000000010000000e00000000000000000000000000000015000000
\.



COPY public.tickwarden_logs (id, record) FROM stdin;
12da67b31f5bd835fd432a4251fc769f	{"id": "12da67b31f5bd835fd432a4251fc769f", "writers": ["9d3d12925d97496f"]}
5bb3d7f07e79070bdb54d6070b1ecc46	{"id": "5bb3d7f07e79070bdb54d6070b1ecc46", "writers": ["9d3d12925d97496f"]}
\.



COPY public.tickwarden_matches (id, state, game, server, created_at, ended_at, listed_at, unplaced_since, hosted_since, kept_since, frames_kept_since, recheck_failed_at, awaited_until, record) FROM stdin;
agreed	finished	skirmish@2	9d3d12925d97496f	2027-01-02 07:48:40.827+00	2027-01-02 07:48:51.816+00	2027-01-02 07:48:40.827+00	\N	\N	2027-01-02 07:48:51.816+00	2027-01-02 07:48:51.816+00	\N	\N	{"id": "agreed", "game": "skirmish@2", "stage": {"finished": {"ended": {"at": 1798876131816, "play": {"head": {"epoch": 0, "chunks": 11, "last_frame": 150}, "moves": [], "orders": {"serial": 0, "is_ended": false, "is_deserted": false, "muted_seats": 0, "is_suspended": false, "kicked_seats": 0, "surrendered_seats": 0}, "address": "127.0.0.1:48596", "backend": {"bytes": 0, "events": 0}, "forked_at": 0, "server_id": "9d3d12925d97496f", "upload_frames": [], "abandoned_seats": 0, "forfeited_seats": 0}, "has_expired_frames": false}, "recheck": null, "revisions": [{"proof": {"revision": 1, "signature": "b0f273716eae9728f9d864f4c613fdd46be91a04dec2f95568a0d56724a7dda8227981c7b838933dfe76ae08a47e05bc08c7a1b0d8c6026d7b00ff67b702d603", "public_key": "a1efd9311bb6d00dd15eb473a0ff6856548b689452eaaaab7a93237c7c4566f2", "result_json": "{\\"match_id\\":\\"agreed\\",\\"game\\":\\"skirmish@2\\",\\"frames\\":150,\\"final_hash\\":\\"5c04d206e95e669b994896b29b8a96ab\\",\\"outcome\\":\\"draw\\",\\"winning_team\\":null,\\"ended_by\\":\\"time_up\\",\\"basis\\":\\"unanimous\\",\\"summary\\":{\\"seats\\":[{\\"damage\\":0,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"mage\\",\\"kills\\":0,\\"level\\":1},{\\"damage\\":0,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1}]},\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0,\\"place\\":1,\\"sync\\":\\"ok\\"},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1,\\"place\\":1,\\"sync\\":\\"ok\\"}]}", "build_sha256": "e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81", "replay_bytes": 1231, "replay_sha256": "0be3b320e23998f695ad3ee978ea1256482732e4575906b027350a062a0e3ea8"}, "replay": "5bc3a9cd79929ce11f9aac3806928499fd0f08e36c3d50ad09b138a465811596", "judged_at": 1798876131817}]}}, "region": null, "verify": "disputes", "centers": ["http://127.30.17.186:41479"], "program": null, "room_id": "7e9b59cc2ef5bf68e11e75181ff24c1f", "has_build": true, "check_jobs": 0, "created_at": 1798876120827, "is_for_lobby": false, "request_digest": "bf89a7a2a5a761ad1fcc06cc9d59aa626bbfbcab86eb792be35973a2ca0a5f84", "spectator_secret": "c697d3de3f43d2d6702b1296c2b245e7672b1d04ca1b857ce223c8df248529a9"}
cancelled	cancelled	copy@1	9d3d12925d97496f	2027-01-02 07:48:51.905+00	2027-01-02 07:48:51.929+00	2027-01-02 07:48:51.905+00	\N	\N	2027-01-02 07:48:51.929+00	2027-01-02 07:48:51.929+00	\N	\N	{"id": "cancelled", "game": "copy@1", "stage": {"cancelled": {"ended": {"at": 1798876131929, "play": {"head": {"epoch": 0, "chunks": 0, "last_frame": 0}, "moves": [], "orders": {"serial": 1, "is_ended": false, "is_deserted": false, "muted_seats": 0, "is_suspended": false, "kicked_seats": 0, "surrendered_seats": 0}, "address": "127.0.0.1:48596", "backend": {"bytes": 0, "events": 0}, "forked_at": 0, "server_id": "9d3d12925d97496f", "upload_frames": [], "abandoned_seats": 0, "forfeited_seats": 0}, "has_expired_frames": false}, "reason": "operator", "missing_seats": 0}}, "region": null, "verify": "always", "centers": ["http://127.30.17.186:41479"], "program": null, "room_id": "98ed03c4d005dbe138ddc086295e5c87", "has_build": true, "check_jobs": 0, "created_at": 1798876131905, "is_for_lobby": false, "request_digest": "659748bddc074de069d2a42a37985a5438a5ad8f85f8fce6475643246b5f4a3d", "spectator_secret": "6fbf136855165bdfcb3f81a77eb86ee078a3eeabd90f0bbfd1ff9d413ad435b7"}
event	finished	skirmish@2	9d3d12925d97496f	2027-01-02 07:48:51.936+00	2027-01-02 07:49:02.817+00	2027-01-02 07:48:51.936+00	\N	\N	2027-01-02 07:49:02.817+00	2027-01-02 07:49:02.817+00	\N	\N	{"id": "event", "game": "skirmish@2", "stage": {"finished": {"ended": {"at": 1798876142817, "play": {"head": {"epoch": 0, "chunks": 11, "last_frame": 150}, "moves": [], "orders": {"serial": 1, "is_ended": false, "is_deserted": false, "muted_seats": 0, "is_suspended": false, "kicked_seats": 0, "surrendered_seats": 0}, "address": "127.0.0.1:48596", "backend": {"bytes": 28, "events": 1}, "forked_at": 0, "server_id": "9d3d12925d97496f", "upload_frames": [], "abandoned_seats": 0, "forfeited_seats": 0}, "has_expired_frames": false}, "recheck": null, "revisions": [{"proof": {"revision": 1, "signature": "726cce22d493d0cd17ea992c2dbe8dec36d9298a0d47877711a3e4194f5d5d8f329060b5b6b11a0daa88b360039c0166a5071ff35cd0f983b091bf4fe3c3060b", "public_key": "9e2cb708e9402bbc74a96fb79b280d0c53254d036690ad7ef3022369642af98a", "result_json": "{\\"match_id\\":\\"event\\",\\"game\\":\\"skirmish@2\\",\\"frames\\":150,\\"final_hash\\":\\"b76b51f366f27b810bf63acb2b95e5f3\\",\\"outcome\\":\\"draw\\",\\"winning_team\\":null,\\"ended_by\\":\\"time_up\\",\\"basis\\":\\"resimulation\\",\\"summary\\":{\\"seats\\":[{\\"damage\\":216,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"mage\\",\\"kills\\":0,\\"level\\":1},{\\"damage\\":144,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1}]},\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0,\\"place\\":1,\\"sync\\":\\"ok\\"},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1,\\"place\\":1,\\"sync\\":\\"ok\\"}]}", "build_sha256": "e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81", "replay_bytes": 1337, "replay_sha256": "f286471c072e293bb14fb5f16f5ec8046e26e71a553b8a46e1c924e34c167d23"}, "replay": "e2228614d24d20c12c614f52e1ceaa2d79915a1b88b78c064a58b2c629e3934c", "judged_at": 1798876142829}]}}, "region": null, "verify": "always", "centers": ["http://127.30.17.186:41479"], "program": null, "room_id": "88a840a716e053b5adc916f5b950bc56", "has_build": true, "check_jobs": 1, "created_at": 1798876131936, "is_for_lobby": false, "request_digest": "6c1ebd79143c03b8fdffe6a073d905bab9df5d4e714a194cfa3d0b12dc477174", "spectator_secret": "94ae100c2ad2ce8164b0145d496bdcd0a432c1269a56628d0043062e2106d114"}
fork	finished	skirmish@2	9d3d12925d97496f	2027-01-02 07:49:02.888+00	2027-01-02 07:49:05.817+00	2027-01-02 07:49:02.888+00	\N	\N	2027-01-02 07:49:05.817+00	2027-01-02 07:49:05.817+00	\N	\N	{"id": "fork", "fork": {"head": {"epoch": 1, "chunks": 1, "last_frame": 120}, "playing_seats": 3, "forfeited_seats": 0}, "game": "skirmish@2", "stage": {"finished": {"ended": {"at": 1798876145817, "play": {"head": {"epoch": 1, "chunks": 4, "last_frame": 150}, "moves": [], "orders": {"serial": 1, "is_ended": false, "is_deserted": false, "muted_seats": 0, "is_suspended": false, "kicked_seats": 0, "surrendered_seats": 0}, "address": "127.0.0.1:48596", "backend": {"bytes": 0, "events": 0}, "forked_at": 120, "server_id": "9d3d12925d97496f", "upload_frames": [], "abandoned_seats": 0, "forfeited_seats": 0}, "has_expired_frames": false}, "recheck": null, "revisions": [{"proof": {"revision": 1, "signature": "c8b03fa861ed816a0ec4e0090d6e9785541b59af8325cf1c8c17b6815cbf265bfb1bc49b5833f2bd99fdb04065b0a64919657c7d8eb89304cea115f6db70bb05", "public_key": "9e2cb708e9402bbc74a96fb79b280d0c53254d036690ad7ef3022369642af98a", "result_json": "{\\"match_id\\":\\"fork\\",\\"game\\":\\"skirmish@2\\",\\"frames\\":150,\\"final_hash\\":\\"b76b51f366f27b810bf63acb2b95e5f3\\",\\"outcome\\":\\"draw\\",\\"winning_team\\":null,\\"ended_by\\":\\"time_up\\",\\"basis\\":\\"resimulation\\",\\"summary\\":{\\"seats\\":[{\\"damage\\":216,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"mage\\",\\"kills\\":0,\\"level\\":1},{\\"damage\\":144,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1}]},\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0,\\"place\\":1,\\"sync\\":\\"ok\\"},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1,\\"place\\":1,\\"sync\\":\\"ok\\"}],\\"from\\":{\\"match\\":\\"event\\",\\"frame\\":120}}", "build_sha256": "e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81", "replay_bytes": 1026, "replay_sha256": "566cb1a8704260b085d656693d210c78d44782928f0123fbe20c40d6c9204955"}, "replay": "cf0d66a43f4284386229ca2b08340cb64647c9cbb2a556704afe2b974b85d40e", "judged_at": 1798876145830}]}}, "region": null, "verify": "always", "centers": ["http://127.30.17.186:41479"], "program": null, "room_id": "253e2317681f2859267c2b03dc3e4415", "has_build": true, "check_jobs": 1, "created_at": 1798876142888, "is_for_lobby": false, "request_digest": "13f8e0c3997399c4c2351ef218f760ec3a266cb5d4064b390e2e9130548e7e98", "spectator_secret": "48b05cf9b897a4daa4c256b329a07840c9decf492f54915a30a24e611a8ee086"}
lobby-7dca3c6fa28946a015fff4ec	finished	skirmish@2	9d3d12925d97496f	2027-01-02 07:49:16.822+00	2027-01-02 07:49:18.818+00	2027-01-02 07:49:16.822+00	\N	\N	2027-01-02 07:49:18.818+00	2027-01-02 07:49:18.818+00	\N	\N	{"id": "lobby-7dca3c6fa28946a015fff4ec", "game": "skirmish@2", "stage": {"finished": {"ended": {"at": 1798876158818, "play": {"head": {"epoch": 0, "chunks": 2, "last_frame": 14}, "moves": [], "orders": {"serial": 1, "is_ended": false, "is_deserted": false, "muted_seats": 0, "is_suspended": false, "kicked_seats": 2, "surrendered_seats": 2}, "address": "127.0.0.1:48596", "backend": {"bytes": 0, "events": 0}, "forked_at": 0, "server_id": "9d3d12925d97496f", "upload_frames": [], "abandoned_seats": 0, "forfeited_seats": 2}, "has_expired_frames": false}, "recheck": null, "revisions": [{"proof": {"revision": 1, "signature": "edae82d4f6db6673a90bfed06d06876d00ba2ae69aafdc063988f2ef8898097c0cf4746167f27202f780ed221c03fb76f4cb25b79eceeb80badcc03c6ea1060d", "public_key": "9e2cb708e9402bbc74a96fb79b280d0c53254d036690ad7ef3022369642af98a", "result_json": "{\\"match_id\\":\\"lobby-7dca3c6fa28946a015fff4ec\\",\\"game\\":\\"skirmish@2\\",\\"frames\\":14,\\"final_hash\\":\\"890c9401f10384771435dc59ab9df69c\\",\\"outcome\\":\\"win\\",\\"winning_team\\":0,\\"ended_by\\":\\"forfeit\\",\\"basis\\":\\"resimulation\\",\\"summary\\":{\\"seats\\":[{\\"damage\\":0,\\"deaths\\":0,\\"gold\\":0,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1},{\\"damage\\":0,\\"deaths\\":0,\\"gold\\":0,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1}]},\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"guest-58e6a2cd6188b65fdcbfb6ea\\",\\"team\\":0,\\"place\\":1,\\"sync\\":\\"ok\\"},{\\"seat\\":1,\\"player\\":\\"guest-a7da0dc1b606c42beca64811\\",\\"team\\":1,\\"place\\":2,\\"sync\\":\\"unknown\\",\\"forfeited_at\\":14}]}", "build_sha256": "e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81", "replay_bytes": 593, "replay_sha256": "2cc64d00092fd725f7238b15445c33813fb9fbbce6e187dbc3aa3d414d0e9a0a"}, "replay": "51e1118d934ff848d7865f37ac1c1781a3d9911b3648f744fe2b599b5968d021", "judged_at": 1798876158827}]}}, "region": null, "verify": "always", "centers": ["http://127.30.17.186:41479"], "program": null, "room_id": "8e53e78b84858431db1cfdd6bdaa0784", "has_build": true, "check_jobs": 1, "created_at": 1798876156822, "is_streamed": true, "is_for_lobby": true, "request_digest": "8665096da61ce28251be254d8d512d26333a5f7794b076fb783d93a880a5981f", "spectator_secret": "cc20fbd128a3df61a92bf15b6278772d716decf605ae6d650062142dee5dee6d"}
offline	finished	skirmish@2		2027-01-02 07:49:05.825+00	2027-01-02 07:49:15.85+00	2027-01-02 07:49:05.825+00	\N	\N	2027-01-02 07:49:15.85+00	2027-01-02 07:49:15.85+00	\N	\N	{"id": "offline", "game": "skirmish@2", "stage": {"finished": {"ended": {"at": 1798876155850, "play": {"head": {"epoch": 0, "chunks": 1, "last_frame": 150}, "moves": [], "orders": {"serial": 0, "is_ended": false, "is_deserted": false, "muted_seats": 0, "is_suspended": false, "kicked_seats": 0, "surrendered_seats": 0}, "address": "", "backend": {"bytes": 0, "events": 0}, "forked_at": 0, "server_id": "", "log_sha256": "19fcbb5d9317611fcea59f99c7978395c78b6006d3a6a6f8b1bbc29bb0de604a", "upload_frames": [], "abandoned_seats": 0, "forfeited_seats": 0}, "has_expired_frames": false}, "recheck": null, "revisions": [{"proof": {"revision": 1, "signature": "f8b9f7a6f71a10f247df15d533a6635d46d0d45756b6695a360447509b0863eea550d6c3c30396ad97212330b3b7470c0859c72249b2a674abcd692ced4bbe00", "public_key": "9e2cb708e9402bbc74a96fb79b280d0c53254d036690ad7ef3022369642af98a", "result_json": "{\\"match_id\\":\\"offline\\",\\"game\\":\\"skirmish@2\\",\\"frames\\":150,\\"final_hash\\":\\"2a806ac194d92bb440ef84ac8ac3daf9\\",\\"outcome\\":\\"draw\\",\\"winning_team\\":null,\\"ended_by\\":\\"time_up\\",\\"basis\\":\\"resimulation\\",\\"summary\\":{\\"seats\\":[{\\"damage\\":0,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1},{\\"damage\\":0,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1}]},\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"a\\",\\"team\\":0,\\"place\\":1,\\"sync\\":\\"ok\\"},{\\"seat\\":1,\\"player\\":\\"\\",\\"team\\":1,\\"place\\":1,\\"sync\\":\\"unknown\\"}]}", "build_sha256": "e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81", "replay_bytes": 418, "replay_sha256": "c70046234c25ccaf4142b289db14722a8fecbf37c67823736238f118976508a0"}, "replay": "1a3ad937e0fc64bc60b3cd975a4c4981b87789b1e35b3512b5b651f37772f9c5", "judged_at": 1798876155862}]}}, "region": null, "verify": "always", "centers": ["http://127.30.17.186:41479"], "program": null, "room_id": "de1fbc9136bf76e666ca33fde3e704a1", "deadline": 1798962545825, "has_build": true, "check_jobs": 1, "created_at": 1798876145825, "is_for_lobby": false, "request_digest": "c5fd5a929876b78694df0a305fffdf5de470a37b456a3c7535542a4751037ef6", "spectator_secret": "21a42fb4867781252e8fd999d4782b09c9750300789f732ef6c31e58eb8c5296"}
proven	finished	skirmish@2	9d3d12925d97496f	2027-01-02 07:48:30.035+00	2027-01-02 07:48:40.814+00	2027-01-02 07:48:30.035+00	\N	\N	2027-01-02 07:48:40.814+00	2027-01-02 07:48:40.814+00	\N	\N	{"id": "proven", "game": "skirmish@2", "stage": {"finished": {"ended": {"at": 1798876120814, "play": {"head": {"epoch": 0, "chunks": 11, "last_frame": 150}, "moves": [], "orders": {"serial": 0, "is_ended": false, "is_deserted": false, "muted_seats": 0, "is_suspended": false, "kicked_seats": 0, "surrendered_seats": 0}, "address": "127.0.0.1:48596", "backend": {"bytes": 0, "events": 0}, "forked_at": 0, "server_id": "9d3d12925d97496f", "upload_frames": [], "abandoned_seats": 0, "forfeited_seats": 0}, "has_expired_frames": false}, "recheck": null, "revisions": [{"proof": {"revision": 1, "signature": "5486383e2230743ba1526d1644dfb9c2b337f76d9778a8b40f4a6dfd2c22934da5059f7e54290a8ddf9bc1bd717d9cd9c239b17458b6491b436cbfc1770f6d0d", "public_key": "a1efd9311bb6d00dd15eb473a0ff6856548b689452eaaaab7a93237c7c4566f2", "result_json": "{\\"match_id\\":\\"proven\\",\\"game\\":\\"skirmish@2\\",\\"frames\\":150,\\"final_hash\\":\\"970db15f01faece6e196dfa96f21fd3f\\",\\"outcome\\":\\"draw\\",\\"winning_team\\":null,\\"ended_by\\":\\"time_up\\",\\"basis\\":\\"resimulation\\",\\"summary\\":{\\"seats\\":[{\\"damage\\":48,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"mage\\",\\"kills\\":0,\\"level\\":1},{\\"damage\\":48,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1}]},\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0,\\"place\\":1,\\"sync\\":\\"ok\\"},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1,\\"place\\":1,\\"sync\\":\\"diverged\\",\\"diverged_at\\":20}]}", "build_sha256": "e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81", "replay_bytes": 1341, "replay_sha256": "315dcdf12750bc8d3dbc37a46f69551c9ff6a7dcdc9016faccd81f8467069434"}, "replay": "80a9ab1dc55f2fdf6a895d179c98175a1aecbdbc09c9c13405c14c1b2d120062", "judged_at": 1798876120832}, {"proof": {"revision": 2, "signature": "1395c68d1f39aa00b6b689ef5a4b0b96989e9e22c621f144f3c9e9393838f71923406751de64642d2b672ee0dec67265dd987aa2342e209e8db12d0667c32601", "public_key": "9e2cb708e9402bbc74a96fb79b280d0c53254d036690ad7ef3022369642af98a", "result_json": "{\\"match_id\\":\\"proven\\",\\"game\\":\\"skirmish@2\\",\\"frames\\":150,\\"final_hash\\":\\"970db15f01faece6e196dfa96f21fd3f\\",\\"outcome\\":\\"draw\\",\\"winning_team\\":null,\\"ended_by\\":\\"time_up\\",\\"basis\\":\\"resimulation\\",\\"summary\\":{\\"seats\\":[{\\"damage\\":48,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"mage\\",\\"kills\\":0,\\"level\\":1},{\\"damage\\":48,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1}]},\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0,\\"place\\":1,\\"sync\\":\\"ok\\"},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1,\\"place\\":1,\\"sync\\":\\"diverged\\",\\"diverged_at\\":20}]}", "build_sha256": "e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81", "replay_bytes": 1341, "replay_sha256": "315dcdf12750bc8d3dbc37a46f69551c9ff6a7dcdc9016faccd81f8467069434"}, "replay": "470f47741266c7adbcfe7a4c6d7c42d097eb59251c053e63433e1f9cb9b92184", "judged_at": 1798876131854}]}}, "region": "eu", "verify": "always", "centers": ["http://127.30.17.186:41479"], "program": null, "room_id": "a3595fa8ad9bfc3b7dc688f4a3b7d321", "has_build": true, "check_jobs": 3, "created_at": 1798876110035, "is_for_lobby": false, "request_digest": "b5e838fa69747565aefbc407c35a1c5f6f92dae3acbf07468d7105e961f1f781", "spectator_secret": "ca4269803bd32e69e330b0bd81f9b8b1bf0e984ab0b2b1b9efe22f3b8edb7d60"}
spooled	running	skirmish@2	9d3d12925d97496f	2027-01-02 07:49:32.83+00	\N	2027-01-02 07:49:32.83+00	\N	2027-01-02 07:49:32.83+00	\N	\N	\N	\N	{"id": "spooled", "game": "skirmish@2", "stage": {"hosted": {"play": {"head": {"epoch": 0, "chunks": 1, "last_frame": 14}, "moves": [], "orders": {"serial": 0, "is_ended": false, "is_deserted": false, "muted_seats": 0, "is_suspended": false, "kicked_seats": 0, "surrendered_seats": 0}, "address": "127.0.0.1:48596", "backend": {"bytes": 0, "events": 0}, "forked_at": 0, "server_id": "9d3d12925d97496f", "upload_frames": [], "abandoned_seats": 0, "forfeited_seats": 0}, "vote": [], "questions": {"asked": 0, "has_job": false, "answered": 0}, "last_epoch": 0, "move_offer": null, "declined_by": [], "missing_seats": 0}}, "region": null, "verify": "always", "centers": ["http://127.30.17.186:41479"], "program": null, "room_id": "12da67b31f5bd835fd432a4251fc769f", "has_build": true, "check_jobs": 0, "created_at": 1798876172830, "is_for_lobby": false, "request_digest": "e57fc683d435c9c91130982e4f4779e83fbb6da0134f3be2b9b13ce4b285a8b3", "spectator_secret": "9c818d5950b91d1c114b628a48f03af9db0364d5929fb37257d8d9375ee83d1e"}
unchecked	checking	skirmish@2	9d3d12925d97496f	2027-01-02 07:49:18.932+00	2027-01-02 07:49:32.82+00	2027-01-02 07:49:18.932+00	\N	\N	\N	\N	\N	\N	{"id": "unchecked", "game": "skirmish@2", "stage": {"checking": {"at": 1798876172820, "play": {"head": {"epoch": 0, "chunks": 11, "last_frame": 150}, "moves": [], "orders": {"serial": 0, "is_ended": false, "is_deserted": false, "muted_seats": 0, "is_suspended": false, "kicked_seats": 0, "surrendered_seats": 0}, "address": "127.0.0.1:48596", "backend": {"bytes": 0, "events": 0}, "forked_at": 0, "server_id": "9d3d12925d97496f", "upload_frames": [], "abandoned_seats": 0, "forfeited_seats": 0}, "has_expired_frames": false}}, "region": null, "verify": "always", "centers": ["http://127.30.17.186:41479"], "program": null, "room_id": "5bb3d7f07e79070bdb54d6070b1ecc46", "has_build": true, "check_jobs": 1, "created_at": 1798876158932, "is_for_lobby": false, "request_digest": "e57fc683d435c9c91130982e4f4779e83fbb6da0134f3be2b9b13ce4b285a8b3", "spectator_secret": "f6e6ee2f45bbee73b5b9802fdc11b5479ff3c661021795b1e46689a7aa67a753"}
\.



COPY public.tickwarden_members (id, record) FROM stdin;
6110f8ce06d18ddc	{"life": {"started_at": 1798876108760, "has_stopped": true}, "view": {"id": "6110f8ce06d18ddc", "host": "vm", "version": "0.2.0"}, "heard_at": 1798876176891}
be01977817ad91fd	{"life": {"started_at": 1798876108804, "has_stopped": false}, "view": {"id": "be01977817ad91fd", "host": "vm", "version": "0.2.0", "workers": 2}, "heard_at": 1798876158917}
812f571985c957d4	{"life": {"started_at": 1798876201154, "has_stopped": false}, "view": {"id": "812f571985c957d4", "host": "vm", "version": "0.2.0"}, "heard_at": 1798876201154}
\.



COPY public.tickwarden_migrations (version, applied_at) FROM stdin;
2	2027-01-02 07:50:00.987812+00
\.



COPY public.tickwarden_offers (id, record, bytes) FROM stdin;
\.



COPY public.tickwarden_orders (id, record, bytes) FROM stdin;
\.



COPY public.tickwarden_regions (id, record) FROM stdin;
eu	{"name": "eu"}
\.



COPY public.tickwarden_replays (id, record) FROM stdin;
agreed/5bc3a9cd79929ce11f9aac3806928499fd0f08e36c3d50ad09b138a465811596	{"name": "5bc3a9cd79929ce11f9aac3806928499fd0f08e36c3d50ad09b138a465811596", "match_id": "agreed"}
event/e2228614d24d20c12c614f52e1ceaa2d79915a1b88b78c064a58b2c629e3934c	{"name": "e2228614d24d20c12c614f52e1ceaa2d79915a1b88b78c064a58b2c629e3934c", "match_id": "event"}
fork/cf0d66a43f4284386229ca2b08340cb64647c9cbb2a556704afe2b974b85d40e	{"name": "cf0d66a43f4284386229ca2b08340cb64647c9cbb2a556704afe2b974b85d40e", "match_id": "fork"}
lobby-7dca3c6fa28946a015fff4ec/51e1118d934ff848d7865f37ac1c1781a3d9911b3648f744fe2b599b5968d021	{"name": "51e1118d934ff848d7865f37ac1c1781a3d9911b3648f744fe2b599b5968d021", "match_id": "lobby-7dca3c6fa28946a015fff4ec"}
offline/1a3ad937e0fc64bc60b3cd975a4c4981b87789b1e35b3512b5b651f37772f9c5	{"name": "1a3ad937e0fc64bc60b3cd975a4c4981b87789b1e35b3512b5b651f37772f9c5", "match_id": "offline"}
proven/470f47741266c7adbcfe7a4c6d7c42d097eb59251c053e63433e1f9cb9b92184	{"name": "470f47741266c7adbcfe7a4c6d7c42d097eb59251c053e63433e1f9cb9b92184", "match_id": "proven"}
proven/80a9ab1dc55f2fdf6a895d179c98175a1aecbdbc09c9c13405c14c1b2d120062	{"name": "80a9ab1dc55f2fdf6a895d179c98175a1aecbdbc09c9c13405c14c1b2d120062", "match_id": "proven"}
\.



COPY public.tickwarden_rulings (id, record, bytes) FROM stdin;
\.



COPY public.tickwarden_seats (id, match_id, player, created_at, record) FROM stdin;
agreed/0	agreed	Zoë	2027-01-02 07:48:40.827+00	{"seat": 0, "player": "Zoë", "match_id": "agreed", "created_at": 1798876120827}
agreed/1	agreed	b	2027-01-02 07:48:40.827+00	{"seat": 1, "player": "b", "match_id": "agreed", "created_at": 1798876120827}
cancelled/0	cancelled	Zoë	2027-01-02 07:48:51.905+00	{"seat": 0, "player": "Zoë", "match_id": "cancelled", "created_at": 1798876131905}
cancelled/1	cancelled	b	2027-01-02 07:48:51.905+00	{"seat": 1, "player": "b", "match_id": "cancelled", "created_at": 1798876131905}
event/0	event	Zoë	2027-01-02 07:48:51.936+00	{"seat": 0, "player": "Zoë", "match_id": "event", "created_at": 1798876131936}
event/1	event	b	2027-01-02 07:48:51.936+00	{"seat": 1, "player": "b", "match_id": "event", "created_at": 1798876131936}
fork/0	fork	Zoë	2027-01-02 07:49:02.888+00	{"seat": 0, "player": "Zoë", "match_id": "fork", "created_at": 1798876142888}
fork/1	fork	b	2027-01-02 07:49:02.888+00	{"seat": 1, "player": "b", "match_id": "fork", "created_at": 1798876142888}
lobby-7dca3c6fa28946a015fff4ec/0	lobby-7dca3c6fa28946a015fff4ec	guest-58e6a2cd6188b65fdcbfb6ea	2027-01-02 07:49:16.822+00	{"seat": 0, "player": "guest-58e6a2cd6188b65fdcbfb6ea", "match_id": "lobby-7dca3c6fa28946a015fff4ec", "created_at": 1798876156822}
lobby-7dca3c6fa28946a015fff4ec/1	lobby-7dca3c6fa28946a015fff4ec	guest-a7da0dc1b606c42beca64811	2027-01-02 07:49:16.822+00	{"seat": 1, "player": "guest-a7da0dc1b606c42beca64811", "match_id": "lobby-7dca3c6fa28946a015fff4ec", "created_at": 1798876156822}
offline/0	offline	a	2027-01-02 07:49:05.825+00	{"seat": 0, "player": "a", "match_id": "offline", "created_at": 1798876145825}
proven/0	proven	Zoë	2027-01-02 07:48:30.035+00	{"seat": 0, "player": "Zoë", "match_id": "proven", "created_at": 1798876110035}
proven/1	proven	b	2027-01-02 07:48:30.035+00	{"seat": 1, "player": "b", "match_id": "proven", "created_at": 1798876110035}
spooled/0	spooled	Zoë	2027-01-02 07:49:32.83+00	{"seat": 0, "player": "Zoë", "match_id": "spooled", "created_at": 1798876172830}
spooled/1	spooled	b	2027-01-02 07:49:32.83+00	{"seat": 1, "player": "b", "match_id": "spooled", "created_at": 1798876172830}
unchecked/0	unchecked	Zoë	2027-01-02 07:49:18.932+00	{"seat": 0, "player": "Zoë", "match_id": "unchecked", "created_at": 1798876158932}
unchecked/1	unchecked	b	2027-01-02 07:49:18.932+00	{"seat": 1, "player": "b", "match_id": "unchecked", "created_at": 1798876158932}
\.



COPY public.tickwarden_servers (id, host, region, rooms, capacity, heard_at, record) FROM stdin;
9d3d12925d97496f	127.0.0.1	eu	1	1000	2027-01-02 07:49:36.82+00	{"id": "9d3d12925d97496f", "host": "127.0.0.1", "life": {"started_at": 1798876108812, "has_stopped": false}, "rooms": 1, "region": "eu", "address": "127.0.0.1:48596", "version": "0.2.0", "alive_at": 1798876176820, "capacity": 1000, "heard_at": 1798876176820, "game_load": 0, "uptime_ms": 68008, "attended_at": 0, "spool_bytes": 0, "game_capacity": 1600000, "rooms_asked_for": 0}
\.



COPY public.tickwarden_settings (id, record) FROM stdin;
id	{"id": "id", "value": "184faa3331417052.store"}
\.



COPY public.tickwarden_setups (id, record, bytes) FROM stdin;
agreed	{"id": "agreed"}	\\x0a107e9b59cc2ef5bf68e11e75181ff24c1f1a8c010a06616772656564120a736b69726d69736840321a20e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81222209142f7df3433db002100f22111a0f7b226865726f223a226d616765227d220208012a045a6fc3ab2a0162321e08011096011801203c2878387840784a0d0880401080ac0218e807208008380240fb8dfdaaad342220b6e16f8a4bc5b957a88be8492f3835fd160e15a1fe3f3f496f58e21a1905872a222076f7c5fe872ad686c1b1976ef543b6a1af351d34350004a74a4b0486629cf35b2a10c7d971050919d86a43c0d5ba028f02db3220d13d7c2575402b4b98534402e578ee658a68da4eb6606895de39af1fe86b6edf
cancelled	{"id": "cancelled"}	\\x0a1098ed03c4d005dbe138ddc086295e5c871a89010a0963616e63656c6c65641206636f707940311a20c1d9a900dd66fc7ea0feda0fa228354d3c2187f77d1b3779e6dcd2d914c40e56222209868bbcb690d2f396100f22111a0f7b226865726f223a226d616765227d220208012a045a6fc3ab2a0162321c1096011801203c2878387840784a0d0880401080ac0218e807208008380240c1e4fdaaad3422204cdf5311a732905136da505cc06172b20e4eecff5a6d4ee70cc5181dd1eddec9222086f46abc6412f7878209e7bfb42f78de47d72a416c48c76608e88e18271ee9802a10366e7efd82b1ec348012b2b161956c8c32203ee40264d82aee29bf566819f70ed9d67321c7685e49c883806a8030ce0a7b23
event	{"id": "event"}	\\x0a1088a840a716e053b5adc916f5b950bc561aab010a056576656e74120a736b69726d69736840321a20e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae812244091a131cac7ff6cb8c100f22111a0f7b226865726f223a226d616765227d220208012a2023e1765cd96692fcbaafc1b70970e2dd0f25f9454193be4ab4f10ab8248adbe42a045a6fc3ab2a0162321c1096011801203c2878387840784a0d0880401080ac0218e807208008380240e0e4fdaaad3422204782ee86728383d047f67d6e7ea0ad2039388baef951a76c74c46fb1e9a6ac672220a95a63e8668df78a5c331e6209616957918b72d35b46db1560c09a84a81cc77c2a10ffb43c6812ef8a7f5fb38c03ef9cc80d32207715372b98daaf39912fd6fde2067c8951f8833ae4e6b79ba76d3c446e9a1b5f
fork	{"id": "fork"}	\\x0a10253e2317681f2859267c2b03dc3e44151ab5010a04666f726b120a736b69726d69736840321a20e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae812244091a131cac7ff6cb8c100f22111a0f7b226865726f223a226d616765227d220208012a2023e1765cd96692fcbaafc1b70970e2dd0f25f9454193be4ab4f10ab8248adbe42a045a6fc3ab2a0162321c1096011801203c2878387840784a0d0880401080ac0218e807208008380240a8bafeaaad3452090a056576656e7410782220e638c9c84a04bb30f6b1d9a1e448b8bb6f39a4882b2bd2438226575cdd90dad92220015395e0e842b989753ff8c0b98eee6fbc9e1f855205d02c170a8f7aa93849f22a10ffb43c6812ef8a7f5fb38c03ef9cc80d3220a3ab4a16aeaf31ad82444fc24b80e4f7736770b669a133bb097ce130e04dea9e
lobby-7dca3c6fa28946a015fff4ec	{"id": "lobby-7dca3c6fa28946a015fff4ec"}	\\x0a108e53e78b84858431db1cfdd6bdaa07841afb010a1e6c6f6262792d376463613363366661323839343661303135666666346563120a736b69726d69736840321a20e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81221109784631d4aa12ab1d100f2200220208012a1e67756573742d3538653661326364363138386236356664636266623665612a1e67756573742d613764613064633162363036633432626563613634383131321f10f0a5031801203c2878387840784a0d0880401080ac0218e807208008580138024096a7ffaaad344a2e7b226c6f626279223a7b226d6f6465223a22317631222c226e616d6573223a5b22416461222c2242c3b6225d7d7d22208f61dc7e8d43dbf5944d129c1ca78a6724fb51c8df32b271d5c68cc5c752832c2220fad2ce02068cbf4c03aa8bb48e652f6d19047cd9bcc7698e8baa8681939b97f92a100aeb2cecee368abd51454409bc2116dd32202289dac1fd4bcf0dfd8004da90045b6d4db86e1b70f63e30990f9da2bd1d1a54
offline	{"id": "offline"}	\\x0a10de1fbc9136bf76e666ca33fde3e704a11a7e0a076f66666c696e65120a736b69726d69736840321a20e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae812213094884363f4c138060100f22002204080110012a01612a0032221096011801203c2878387840784a0d0880401080ac0218e80720800852040880a305380240a1d1feaaad3422206c3d6b09a75636b277c6afc327f1f7264dbbcef667ac94e89a9bd0a776e4542d2220b46cb0301bc4fdd0befad01c67e6303d872089384a93d713562bf2ecd54654742a10e1453084371ac04b0fa6653d669969393220f89b20914e4c19ee84469077b2253f5524506270a22abb2baff13ceb443ae218
proven	{"id": "proven"}	\\x0a10a3595fa8ad9bfc3b7dc688f4a3b7d3211aae010a0670726f76656e120a736b69726d69736840321a20e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81223d09ffffffffffffffff100f1a197b226d6170223a7b227374796c65223a226361766573227d7d22111a0f7b226865726f223a226d616765227d220208012a045a6fc3ab2a0162321a1096011801203c287840784a0d0880401080ac0218e807208008380240d3b9fcaaad344a097b22637570223a317d2220a140b6a9426e2558fa3f00628e8a406de864df0dbd56c9d05d8c0b6be3569ff72220c57f5ba06993434bd27806aff9be4150913c11bc245da469bd65370c1fc5a0642a104ce9049f36019025ed1396b50602651d3220114ab55cd9dfa3ae58d562d3bbe09809b11de26dad6005f8f953b01e3595532f
spooled	{"id": "spooled"}	\\x0a1012da67b31f5bd835fd432a4251fc769f1a8b010a0773706f6f6c6564120a736b69726d69736840321a20e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81222209e62bd118b3013deb100f22111a0f7b226865726f223a226d616765227d220208012a045a6fc3ab2a0162321c1096011801203c2878387840784a0d0880401080ac0218e8072080083802409ea480abad342220b0d394cb60ffa75feea82c5ee687580de69fc55eb8a06f0d3cfc4b2b6728c208222098b0e2f5e085bbfdb57ef5e53575c42c0b10ab4fcf351e104ba0239cfa24f3bc3220e6d6bb2b319248a04f0b07e3c414f2e2532e59121e0660d42e74a3230099ffec
unchecked	{"id": "unchecked"}	\\x0a105bb3d7f07e79070bdb54d6070b1ecc461a8d010a09756e636865636b6564120a736b69726d69736840321a20e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae8122220998eacf5af65d1958100f22111a0f7b226865726f223a226d616765227d220208012a045a6fc3ab2a0162321c1096011801203c2878387840784a0d0880401080ac0218e807208008380240d4b7ffaaad342220bef93a2a3b6fcbc9196888ee9931320afbf6210f5ee39a92e44dfe83af9b3c0e2220c0ed155fc0edecdd51b45497b7eece80035d95ff3d6748679f8600dd7f31eb3b32205f3273133e01b533b59dfaaf1c5e490cffe5044611f02ff7f282ea8e7066e3fb
\.



COPY public.tickwarden_signing_keys (id, record) FROM stdin;
000000	{"seed": null, "view": {"public_key": "a1efd9311bb6d00dd15eb473a0ff6856548b689452eaaaab7a93237c7c4566f2", "created_unix_ms": 1798876108756, "retired_unix_ms": 1798876131833}, "number": 0}
000001	{"seed": [153, 155, 254, 182, 210, 122, 162, 121, 46, 82, 113, 131, 8, 229, 236, 187, 161, 140, 248, 229, 59, 4, 93, 55, 113, 249, 217, 48, 123, 102, 90, 77], "view": {"public_key": "9e2cb708e9402bbc74a96fb79b280d0c53254d036690ad7ef3022369642af98a", "created_unix_ms": 1798876131833, "retired_unix_ms": null}, "number": 1}
\.



COPY public.tickwarden_snapshots (id, record, bytes) FROM stdin;
\.



COPY public.tickwarden_trash (id, queue, queued_at, ready_at, leased_at, token, attempts, record) FROM stdin;
\.



COPY public.tickwarden_uploads (id, record, bytes) FROM stdin;
\.



COPY public.tickwarden_webhook_hold (id, record) FROM stdin;
\.



COPY public.tickwarden_webhooks (id, queue, queued_at, ready_at, leased_at, token, attempts, record) FROM stdin;
agreed/1		2027-01-02 07:48:51.817+00	2027-01-02 07:49:38.378+00	\N	0	6	{"body": "{\\"type\\":\\"match.finished\\",\\"timestamp\\":\\"2027-01-02T07:48:51.817Z\\",\\"data\\":{\\"id\\":\\"agreed\\",\\"state\\":\\"finished\\",\\"game\\":\\"skirmish@2\\",\\"created_unix_ms\\":1798876120827,\\"netcode\\":\\"lockstep\\",\\"ended_unix_ms\\":1798876131816,\\"frame_rate\\":15,\\"spectator_delay_s\\":120,\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1}],\\"input_bytes_per_s\\":8192,\\"max_command_bytes\\":1000,\\"result\\":{\\"match_id\\":\\"agreed\\",\\"game\\":\\"skirmish@2\\",\\"frames\\":150,\\"final_hash\\":\\"5c04d206e95e669b994896b29b8a96ab\\",\\"outcome\\":\\"draw\\",\\"winning_team\\":null,\\"ended_by\\":\\"time_up\\",\\"basis\\":\\"unanimous\\",\\"summary\\":{\\"seats\\":[{\\"damage\\":0,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"mage\\",\\"kills\\":0,\\"level\\":1},{\\"damage\\":0,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1}]},\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0,\\"place\\":1,\\"sync\\":\\"ok\\"},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1,\\"place\\":1,\\"sync\\":\\"ok\\"}]},\\"proof\\":{\\"revision\\":1,\\"result_json\\":\\"{\\\\\\"match_id\\\\\\":\\\\\\"agreed\\\\\\",\\\\\\"game\\\\\\":\\\\\\"skirmish@2\\\\\\",\\\\\\"frames\\\\\\":150,\\\\\\"final_hash\\\\\\":\\\\\\"5c04d206e95e669b994896b29b8a96ab\\\\\\",\\\\\\"outcome\\\\\\":\\\\\\"draw\\\\\\",\\\\\\"winning_team\\\\\\":null,\\\\\\"ended_by\\\\\\":\\\\\\"time_up\\\\\\",\\\\\\"basis\\\\\\":\\\\\\"unanimous\\\\\\",\\\\\\"summary\\\\\\":{\\\\\\"seats\\\\\\":[{\\\\\\"damage\\\\\\":0,\\\\\\"deaths\\\\\\":0,\\\\\\"gold\\\\\\":50,\\\\\\"hero\\\\\\":\\\\\\"mage\\\\\\",\\\\\\"kills\\\\\\":0,\\\\\\"level\\\\\\":1},{\\\\\\"damage\\\\\\":0,\\\\\\"deaths\\\\\\":0,\\\\\\"gold\\\\\\":50,\\\\\\"hero\\\\\\":\\\\\\"knight\\\\\\",\\\\\\"kills\\\\\\":0,\\\\\\"level\\\\\\":1}]},\\\\\\"seats\\\\\\":[{\\\\\\"seat\\\\\\":0,\\\\\\"player\\\\\\":\\\\\\"Zoë\\\\\\",\\\\\\"team\\\\\\":0,\\\\\\"place\\\\\\":1,\\\\\\"sync\\\\\\":\\\\\\"ok\\\\\\"},{\\\\\\"seat\\\\\\":1,\\\\\\"player\\\\\\":\\\\\\"b\\\\\\",\\\\\\"team\\\\\\":1,\\\\\\"place\\\\\\":1,\\\\\\"sync\\\\\\":\\\\\\"ok\\\\\\"}]}\\",\\"replay_bytes\\":1231,\\"replay_sha256\\":\\"0be3b320e23998f695ad3ee978ea1256482732e4575906b027350a062a0e3ea8\\",\\"build_sha256\\":\\"e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81\\",\\"public_key\\":\\"a1efd9311bb6d00dd15eb473a0ff6856548b689452eaaaab7a93237c7c4566f2\\",\\"signature\\":\\"b0f273716eae9728f9d864f4c613fdd46be91a04dec2f95568a0d56724a7dda8227981c7b838933dfe76ae08a47e05bc08c7a1b0d8c6026d7b00ff67b702d603\\"}}}", "kind": "match.finished", "failures": 6, "match_id": "agreed", "revision": 1, "last_error": "it answered 500 Internal Server Error", "message_id": "msg_7e9b59cc2ef5bf68e11e75181ff24c1f_1"}
cancelled/0		2027-01-02 07:48:51.929+00	2027-01-02 07:49:40.632+00	\N	0	6	{"body": "{\\"type\\":\\"match.cancelled\\",\\"timestamp\\":\\"2027-01-02T07:48:51.929Z\\",\\"data\\":{\\"id\\":\\"cancelled\\",\\"state\\":\\"cancelled\\",\\"game\\":\\"copy@1\\",\\"created_unix_ms\\":1798876131905,\\"netcode\\":\\"lockstep\\",\\"ended_unix_ms\\":1798876131929,\\"frame_rate\\":15,\\"spectator_delay_s\\":120,\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1}],\\"input_bytes_per_s\\":8192,\\"max_command_bytes\\":1000,\\"reason\\":\\"operator\\"}}", "kind": "match.cancelled", "failures": 6, "match_id": "cancelled", "revision": 0, "last_error": "it answered 500 Internal Server Error", "message_id": "msg_98ed03c4d005dbe138ddc086295e5c87_0"}
event/1		2027-01-02 07:49:02.829+00	2027-01-02 07:49:59.074+00	\N	0	6	{"body": "{\\"type\\":\\"match.finished\\",\\"timestamp\\":\\"2027-01-02T07:49:02.829Z\\",\\"data\\":{\\"id\\":\\"event\\",\\"state\\":\\"finished\\",\\"game\\":\\"skirmish@2\\",\\"created_unix_ms\\":1798876131936,\\"netcode\\":\\"lockstep\\",\\"ended_unix_ms\\":1798876142817,\\"frame_rate\\":15,\\"spectator_delay_s\\":120,\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1}],\\"input_bytes_per_s\\":8192,\\"max_command_bytes\\":1000,\\"assets\\":[\\"23e1765cd96692fcbaafc1b70970e2dd0f25f9454193be4ab4f10ab8248adbe4\\"],\\"result\\":{\\"match_id\\":\\"event\\",\\"game\\":\\"skirmish@2\\",\\"frames\\":150,\\"final_hash\\":\\"b76b51f366f27b810bf63acb2b95e5f3\\",\\"outcome\\":\\"draw\\",\\"winning_team\\":null,\\"ended_by\\":\\"time_up\\",\\"basis\\":\\"resimulation\\",\\"summary\\":{\\"seats\\":[{\\"damage\\":216,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"mage\\",\\"kills\\":0,\\"level\\":1},{\\"damage\\":144,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1}]},\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0,\\"place\\":1,\\"sync\\":\\"ok\\"},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1,\\"place\\":1,\\"sync\\":\\"ok\\"}]},\\"proof\\":{\\"revision\\":1,\\"result_json\\":\\"{\\\\\\"match_id\\\\\\":\\\\\\"event\\\\\\",\\\\\\"game\\\\\\":\\\\\\"skirmish@2\\\\\\",\\\\\\"frames\\\\\\":150,\\\\\\"final_hash\\\\\\":\\\\\\"b76b51f366f27b810bf63acb2b95e5f3\\\\\\",\\\\\\"outcome\\\\\\":\\\\\\"draw\\\\\\",\\\\\\"winning_team\\\\\\":null,\\\\\\"ended_by\\\\\\":\\\\\\"time_up\\\\\\",\\\\\\"basis\\\\\\":\\\\\\"resimulation\\\\\\",\\\\\\"summary\\\\\\":{\\\\\\"seats\\\\\\":[{\\\\\\"damage\\\\\\":216,\\\\\\"deaths\\\\\\":0,\\\\\\"gold\\\\\\":50,\\\\\\"hero\\\\\\":\\\\\\"mage\\\\\\",\\\\\\"kills\\\\\\":0,\\\\\\"level\\\\\\":1},{\\\\\\"damage\\\\\\":144,\\\\\\"deaths\\\\\\":0,\\\\\\"gold\\\\\\":50,\\\\\\"hero\\\\\\":\\\\\\"knight\\\\\\",\\\\\\"kills\\\\\\":0,\\\\\\"level\\\\\\":1}]},\\\\\\"seats\\\\\\":[{\\\\\\"seat\\\\\\":0,\\\\\\"player\\\\\\":\\\\\\"Zoë\\\\\\",\\\\\\"team\\\\\\":0,\\\\\\"place\\\\\\":1,\\\\\\"sync\\\\\\":\\\\\\"ok\\\\\\"},{\\\\\\"seat\\\\\\":1,\\\\\\"player\\\\\\":\\\\\\"b\\\\\\",\\\\\\"team\\\\\\":1,\\\\\\"place\\\\\\":1,\\\\\\"sync\\\\\\":\\\\\\"ok\\\\\\"}]}\\",\\"replay_bytes\\":1337,\\"replay_sha256\\":\\"f286471c072e293bb14fb5f16f5ec8046e26e71a553b8a46e1c924e34c167d23\\",\\"build_sha256\\":\\"e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81\\",\\"public_key\\":\\"9e2cb708e9402bbc74a96fb79b280d0c53254d036690ad7ef3022369642af98a\\",\\"signature\\":\\"726cce22d493d0cd17ea992c2dbe8dec36d9298a0d47877711a3e4194f5d5d8f329060b5b6b11a0daa88b360039c0166a5071ff35cd0f983b091bf4fe3c3060b\\"}}}", "kind": "match.finished", "failures": 6, "match_id": "event", "revision": 1, "last_error": "it answered 500 Internal Server Error", "message_id": "msg_88a840a716e053b5adc916f5b950bc56_1"}
fork/1		2027-01-02 07:49:05.83+00	2027-01-02 07:50:00.164+00	\N	0	6	{"body": "{\\"type\\":\\"match.finished\\",\\"timestamp\\":\\"2027-01-02T07:49:05.830Z\\",\\"data\\":{\\"id\\":\\"fork\\",\\"state\\":\\"finished\\",\\"game\\":\\"skirmish@2\\",\\"created_unix_ms\\":1798876142888,\\"netcode\\":\\"lockstep\\",\\"from\\":{\\"match\\":\\"event\\",\\"frame\\":120},\\"ended_unix_ms\\":1798876145817,\\"frame_rate\\":15,\\"spectator_delay_s\\":120,\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1}],\\"input_bytes_per_s\\":8192,\\"max_command_bytes\\":1000,\\"assets\\":[\\"23e1765cd96692fcbaafc1b70970e2dd0f25f9454193be4ab4f10ab8248adbe4\\"],\\"result\\":{\\"match_id\\":\\"fork\\",\\"game\\":\\"skirmish@2\\",\\"frames\\":150,\\"final_hash\\":\\"b76b51f366f27b810bf63acb2b95e5f3\\",\\"outcome\\":\\"draw\\",\\"winning_team\\":null,\\"ended_by\\":\\"time_up\\",\\"basis\\":\\"resimulation\\",\\"summary\\":{\\"seats\\":[{\\"damage\\":216,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"mage\\",\\"kills\\":0,\\"level\\":1},{\\"damage\\":144,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1}]},\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0,\\"place\\":1,\\"sync\\":\\"ok\\"},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1,\\"place\\":1,\\"sync\\":\\"ok\\"}],\\"from\\":{\\"match\\":\\"event\\",\\"frame\\":120}},\\"proof\\":{\\"revision\\":1,\\"result_json\\":\\"{\\\\\\"match_id\\\\\\":\\\\\\"fork\\\\\\",\\\\\\"game\\\\\\":\\\\\\"skirmish@2\\\\\\",\\\\\\"frames\\\\\\":150,\\\\\\"final_hash\\\\\\":\\\\\\"b76b51f366f27b810bf63acb2b95e5f3\\\\\\",\\\\\\"outcome\\\\\\":\\\\\\"draw\\\\\\",\\\\\\"winning_team\\\\\\":null,\\\\\\"ended_by\\\\\\":\\\\\\"time_up\\\\\\",\\\\\\"basis\\\\\\":\\\\\\"resimulation\\\\\\",\\\\\\"summary\\\\\\":{\\\\\\"seats\\\\\\":[{\\\\\\"damage\\\\\\":216,\\\\\\"deaths\\\\\\":0,\\\\\\"gold\\\\\\":50,\\\\\\"hero\\\\\\":\\\\\\"mage\\\\\\",\\\\\\"kills\\\\\\":0,\\\\\\"level\\\\\\":1},{\\\\\\"damage\\\\\\":144,\\\\\\"deaths\\\\\\":0,\\\\\\"gold\\\\\\":50,\\\\\\"hero\\\\\\":\\\\\\"knight\\\\\\",\\\\\\"kills\\\\\\":0,\\\\\\"level\\\\\\":1}]},\\\\\\"seats\\\\\\":[{\\\\\\"seat\\\\\\":0,\\\\\\"player\\\\\\":\\\\\\"Zoë\\\\\\",\\\\\\"team\\\\\\":0,\\\\\\"place\\\\\\":1,\\\\\\"sync\\\\\\":\\\\\\"ok\\\\\\"},{\\\\\\"seat\\\\\\":1,\\\\\\"player\\\\\\":\\\\\\"b\\\\\\",\\\\\\"team\\\\\\":1,\\\\\\"place\\\\\\":1,\\\\\\"sync\\\\\\":\\\\\\"ok\\\\\\"}],\\\\\\"from\\\\\\":{\\\\\\"match\\\\\\":\\\\\\"event\\\\\\",\\\\\\"frame\\\\\\":120}}\\",\\"replay_bytes\\":1026,\\"replay_sha256\\":\\"566cb1a8704260b085d656693d210c78d44782928f0123fbe20c40d6c9204955\\",\\"build_sha256\\":\\"e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81\\",\\"public_key\\":\\"9e2cb708e9402bbc74a96fb79b280d0c53254d036690ad7ef3022369642af98a\\",\\"signature\\":\\"c8b03fa861ed816a0ec4e0090d6e9785541b59af8325cf1c8c17b6815cbf265bfb1bc49b5833f2bd99fdb04065b0a64919657c7d8eb89304cea115f6db70bb05\\"}}}", "kind": "match.finished", "failures": 6, "match_id": "fork", "revision": 1, "last_error": "it answered 500 Internal Server Error", "message_id": "msg_253e2317681f2859267c2b03dc3e4415_1"}
lobby-7dca3c6fa28946a015fff4ec/1		2027-01-02 07:49:18.827+00	2027-01-02 07:49:41.371+00	\N	0	5	{"body": "{\\"type\\":\\"match.finished\\",\\"timestamp\\":\\"2027-01-02T07:49:18.827Z\\",\\"data\\":{\\"id\\":\\"lobby-7dca3c6fa28946a015fff4ec\\",\\"state\\":\\"finished\\",\\"game\\":\\"skirmish@2\\",\\"created_unix_ms\\":1798876156822,\\"netcode\\":\\"streamed\\",\\"ended_unix_ms\\":1798876158818,\\"frame_rate\\":15,\\"spectator_delay_s\\":120,\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"guest-58e6a2cd6188b65fdcbfb6ea\\",\\"team\\":0},{\\"seat\\":1,\\"player\\":\\"guest-a7da0dc1b606c42beca64811\\",\\"team\\":1,\\"forfeited\\":true}],\\"input_bytes_per_s\\":8192,\\"max_command_bytes\\":1000,\\"metadata\\":{\\"lobby\\":{\\"mode\\":\\"1v1\\",\\"names\\":[\\"Ada\\",\\"Bö\\"]}},\\"result\\":{\\"match_id\\":\\"lobby-7dca3c6fa28946a015fff4ec\\",\\"game\\":\\"skirmish@2\\",\\"frames\\":14,\\"final_hash\\":\\"890c9401f10384771435dc59ab9df69c\\",\\"outcome\\":\\"win\\",\\"winning_team\\":0,\\"ended_by\\":\\"forfeit\\",\\"basis\\":\\"resimulation\\",\\"summary\\":{\\"seats\\":[{\\"damage\\":0,\\"deaths\\":0,\\"gold\\":0,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1},{\\"damage\\":0,\\"deaths\\":0,\\"gold\\":0,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1}]},\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"guest-58e6a2cd6188b65fdcbfb6ea\\",\\"team\\":0,\\"place\\":1,\\"sync\\":\\"ok\\"},{\\"seat\\":1,\\"player\\":\\"guest-a7da0dc1b606c42beca64811\\",\\"team\\":1,\\"place\\":2,\\"sync\\":\\"unknown\\",\\"forfeited_at\\":14}]},\\"proof\\":{\\"revision\\":1,\\"result_json\\":\\"{\\\\\\"match_id\\\\\\":\\\\\\"lobby-7dca3c6fa28946a015fff4ec\\\\\\",\\\\\\"game\\\\\\":\\\\\\"skirmish@2\\\\\\",\\\\\\"frames\\\\\\":14,\\\\\\"final_hash\\\\\\":\\\\\\"890c9401f10384771435dc59ab9df69c\\\\\\",\\\\\\"outcome\\\\\\":\\\\\\"win\\\\\\",\\\\\\"winning_team\\\\\\":0,\\\\\\"ended_by\\\\\\":\\\\\\"forfeit\\\\\\",\\\\\\"basis\\\\\\":\\\\\\"resimulation\\\\\\",\\\\\\"summary\\\\\\":{\\\\\\"seats\\\\\\":[{\\\\\\"damage\\\\\\":0,\\\\\\"deaths\\\\\\":0,\\\\\\"gold\\\\\\":0,\\\\\\"hero\\\\\\":\\\\\\"knight\\\\\\",\\\\\\"kills\\\\\\":0,\\\\\\"level\\\\\\":1},{\\\\\\"damage\\\\\\":0,\\\\\\"deaths\\\\\\":0,\\\\\\"gold\\\\\\":0,\\\\\\"hero\\\\\\":\\\\\\"knight\\\\\\",\\\\\\"kills\\\\\\":0,\\\\\\"level\\\\\\":1}]},\\\\\\"seats\\\\\\":[{\\\\\\"seat\\\\\\":0,\\\\\\"player\\\\\\":\\\\\\"guest-58e6a2cd6188b65fdcbfb6ea\\\\\\",\\\\\\"team\\\\\\":0,\\\\\\"place\\\\\\":1,\\\\\\"sync\\\\\\":\\\\\\"ok\\\\\\"},{\\\\\\"seat\\\\\\":1,\\\\\\"player\\\\\\":\\\\\\"guest-a7da0dc1b606c42beca64811\\\\\\",\\\\\\"team\\\\\\":1,\\\\\\"place\\\\\\":2,\\\\\\"sync\\\\\\":\\\\\\"unknown\\\\\\",\\\\\\"forfeited_at\\\\\\":14}]}\\",\\"replay_bytes\\":593,\\"replay_sha256\\":\\"2cc64d00092fd725f7238b15445c33813fb9fbbce6e187dbc3aa3d414d0e9a0a\\",\\"build_sha256\\":\\"e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81\\",\\"public_key\\":\\"9e2cb708e9402bbc74a96fb79b280d0c53254d036690ad7ef3022369642af98a\\",\\"signature\\":\\"edae82d4f6db6673a90bfed06d06876d00ba2ae69aafdc063988f2ef8898097c0cf4746167f27202f780ed221c03fb76f4cb25b79eceeb80badcc03c6ea1060d\\"}}}", "kind": "match.finished", "failures": 5, "match_id": "lobby-7dca3c6fa28946a015fff4ec", "revision": 1, "last_error": "it answered 500 Internal Server Error", "message_id": "msg_8e53e78b84858431db1cfdd6bdaa0784_1"}
offline/1		2027-01-02 07:49:15.862+00	2027-01-02 07:49:37.336+00	\N	0	5	{"body": "{\\"type\\":\\"match.finished\\",\\"timestamp\\":\\"2027-01-02T07:49:15.862Z\\",\\"data\\":{\\"id\\":\\"offline\\",\\"state\\":\\"finished\\",\\"game\\":\\"skirmish@2\\",\\"created_unix_ms\\":1798876145825,\\"netcode\\":\\"offline\\",\\"deadline_unix_ms\\":1798962545825,\\"ended_unix_ms\\":1798876155850,\\"frame_rate\\":15,\\"spectator_delay_s\\":120,\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"a\\",\\"team\\":0},{\\"seat\\":1,\\"player\\":\\"\\",\\"team\\":1,\\"bot\\":true}],\\"input_bytes_per_s\\":8192,\\"max_command_bytes\\":1000,\\"result\\":{\\"match_id\\":\\"offline\\",\\"game\\":\\"skirmish@2\\",\\"frames\\":150,\\"final_hash\\":\\"2a806ac194d92bb440ef84ac8ac3daf9\\",\\"outcome\\":\\"draw\\",\\"winning_team\\":null,\\"ended_by\\":\\"time_up\\",\\"basis\\":\\"resimulation\\",\\"summary\\":{\\"seats\\":[{\\"damage\\":0,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1},{\\"damage\\":0,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1}]},\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"a\\",\\"team\\":0,\\"place\\":1,\\"sync\\":\\"ok\\"},{\\"seat\\":1,\\"player\\":\\"\\",\\"team\\":1,\\"place\\":1,\\"sync\\":\\"unknown\\"}]},\\"proof\\":{\\"revision\\":1,\\"result_json\\":\\"{\\\\\\"match_id\\\\\\":\\\\\\"offline\\\\\\",\\\\\\"game\\\\\\":\\\\\\"skirmish@2\\\\\\",\\\\\\"frames\\\\\\":150,\\\\\\"final_hash\\\\\\":\\\\\\"2a806ac194d92bb440ef84ac8ac3daf9\\\\\\",\\\\\\"outcome\\\\\\":\\\\\\"draw\\\\\\",\\\\\\"winning_team\\\\\\":null,\\\\\\"ended_by\\\\\\":\\\\\\"time_up\\\\\\",\\\\\\"basis\\\\\\":\\\\\\"resimulation\\\\\\",\\\\\\"summary\\\\\\":{\\\\\\"seats\\\\\\":[{\\\\\\"damage\\\\\\":0,\\\\\\"deaths\\\\\\":0,\\\\\\"gold\\\\\\":50,\\\\\\"hero\\\\\\":\\\\\\"knight\\\\\\",\\\\\\"kills\\\\\\":0,\\\\\\"level\\\\\\":1},{\\\\\\"damage\\\\\\":0,\\\\\\"deaths\\\\\\":0,\\\\\\"gold\\\\\\":50,\\\\\\"hero\\\\\\":\\\\\\"knight\\\\\\",\\\\\\"kills\\\\\\":0,\\\\\\"level\\\\\\":1}]},\\\\\\"seats\\\\\\":[{\\\\\\"seat\\\\\\":0,\\\\\\"player\\\\\\":\\\\\\"a\\\\\\",\\\\\\"team\\\\\\":0,\\\\\\"place\\\\\\":1,\\\\\\"sync\\\\\\":\\\\\\"ok\\\\\\"},{\\\\\\"seat\\\\\\":1,\\\\\\"player\\\\\\":\\\\\\"\\\\\\",\\\\\\"team\\\\\\":1,\\\\\\"place\\\\\\":1,\\\\\\"sync\\\\\\":\\\\\\"unknown\\\\\\"}]}\\",\\"replay_bytes\\":418,\\"replay_sha256\\":\\"c70046234c25ccaf4142b289db14722a8fecbf37c67823736238f118976508a0\\",\\"build_sha256\\":\\"e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81\\",\\"public_key\\":\\"9e2cb708e9402bbc74a96fb79b280d0c53254d036690ad7ef3022369642af98a\\",\\"signature\\":\\"f8b9f7a6f71a10f247df15d533a6635d46d0d45756b6695a360447509b0863eea550d6c3c30396ad97212330b3b7470c0859c72249b2a674abcd692ced4bbe00\\"}}}", "kind": "match.finished", "failures": 5, "match_id": "offline", "revision": 1, "last_error": "it answered 500 Internal Server Error", "message_id": "msg_de1fbc9136bf76e666ca33fde3e704a1_1"}
proven/1		2027-01-02 07:48:40.832+00	2027-01-02 07:50:33.095+00	\N	0	7	{"body": "{\\"type\\":\\"match.finished\\",\\"timestamp\\":\\"2027-01-02T07:48:40.832Z\\",\\"data\\":{\\"id\\":\\"proven\\",\\"state\\":\\"finished\\",\\"game\\":\\"skirmish@2\\",\\"created_unix_ms\\":1798876110035,\\"netcode\\":\\"lockstep\\",\\"ended_unix_ms\\":1798876120814,\\"frame_rate\\":15,\\"spectator_delay_s\\":0,\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1}],\\"input_bytes_per_s\\":8192,\\"max_command_bytes\\":1000,\\"metadata\\":{\\"cup\\":1},\\"result\\":{\\"match_id\\":\\"proven\\",\\"game\\":\\"skirmish@2\\",\\"frames\\":150,\\"final_hash\\":\\"970db15f01faece6e196dfa96f21fd3f\\",\\"outcome\\":\\"draw\\",\\"winning_team\\":null,\\"ended_by\\":\\"time_up\\",\\"basis\\":\\"resimulation\\",\\"summary\\":{\\"seats\\":[{\\"damage\\":48,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"mage\\",\\"kills\\":0,\\"level\\":1},{\\"damage\\":48,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1}]},\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0,\\"place\\":1,\\"sync\\":\\"ok\\"},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1,\\"place\\":1,\\"sync\\":\\"diverged\\",\\"diverged_at\\":20}]},\\"proof\\":{\\"revision\\":1,\\"result_json\\":\\"{\\\\\\"match_id\\\\\\":\\\\\\"proven\\\\\\",\\\\\\"game\\\\\\":\\\\\\"skirmish@2\\\\\\",\\\\\\"frames\\\\\\":150,\\\\\\"final_hash\\\\\\":\\\\\\"970db15f01faece6e196dfa96f21fd3f\\\\\\",\\\\\\"outcome\\\\\\":\\\\\\"draw\\\\\\",\\\\\\"winning_team\\\\\\":null,\\\\\\"ended_by\\\\\\":\\\\\\"time_up\\\\\\",\\\\\\"basis\\\\\\":\\\\\\"resimulation\\\\\\",\\\\\\"summary\\\\\\":{\\\\\\"seats\\\\\\":[{\\\\\\"damage\\\\\\":48,\\\\\\"deaths\\\\\\":0,\\\\\\"gold\\\\\\":50,\\\\\\"hero\\\\\\":\\\\\\"mage\\\\\\",\\\\\\"kills\\\\\\":0,\\\\\\"level\\\\\\":1},{\\\\\\"damage\\\\\\":48,\\\\\\"deaths\\\\\\":0,\\\\\\"gold\\\\\\":50,\\\\\\"hero\\\\\\":\\\\\\"knight\\\\\\",\\\\\\"kills\\\\\\":0,\\\\\\"level\\\\\\":1}]},\\\\\\"seats\\\\\\":[{\\\\\\"seat\\\\\\":0,\\\\\\"player\\\\\\":\\\\\\"Zoë\\\\\\",\\\\\\"team\\\\\\":0,\\\\\\"place\\\\\\":1,\\\\\\"sync\\\\\\":\\\\\\"ok\\\\\\"},{\\\\\\"seat\\\\\\":1,\\\\\\"player\\\\\\":\\\\\\"b\\\\\\",\\\\\\"team\\\\\\":1,\\\\\\"place\\\\\\":1,\\\\\\"sync\\\\\\":\\\\\\"diverged\\\\\\",\\\\\\"diverged_at\\\\\\":20}]}\\",\\"replay_bytes\\":1341,\\"replay_sha256\\":\\"315dcdf12750bc8d3dbc37a46f69551c9ff6a7dcdc9016faccd81f8467069434\\",\\"build_sha256\\":\\"e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81\\",\\"public_key\\":\\"a1efd9311bb6d00dd15eb473a0ff6856548b689452eaaaab7a93237c7c4566f2\\",\\"signature\\":\\"5486383e2230743ba1526d1644dfb9c2b337f76d9778a8b40f4a6dfd2c22934da5059f7e54290a8ddf9bc1bd717d9cd9c239b17458b6491b436cbfc1770f6d0d\\"}}}", "kind": "match.finished", "failures": 7, "match_id": "proven", "revision": 1, "last_error": "it answered 500 Internal Server Error", "message_id": "msg_a3595fa8ad9bfc3b7dc688f4a3b7d321_1"}
proven/2		2027-01-02 07:48:51.854+00	2027-01-02 07:49:45.094+00	\N	0	6	{"body": "{\\"type\\":\\"match.revised\\",\\"timestamp\\":\\"2027-01-02T07:48:51.854Z\\",\\"data\\":{\\"id\\":\\"proven\\",\\"state\\":\\"finished\\",\\"game\\":\\"skirmish@2\\",\\"created_unix_ms\\":1798876110035,\\"netcode\\":\\"lockstep\\",\\"ended_unix_ms\\":1798876120814,\\"frame_rate\\":15,\\"spectator_delay_s\\":0,\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1}],\\"input_bytes_per_s\\":8192,\\"max_command_bytes\\":1000,\\"metadata\\":{\\"cup\\":1},\\"result\\":{\\"match_id\\":\\"proven\\",\\"game\\":\\"skirmish@2\\",\\"frames\\":150,\\"final_hash\\":\\"970db15f01faece6e196dfa96f21fd3f\\",\\"outcome\\":\\"draw\\",\\"winning_team\\":null,\\"ended_by\\":\\"time_up\\",\\"basis\\":\\"resimulation\\",\\"summary\\":{\\"seats\\":[{\\"damage\\":48,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"mage\\",\\"kills\\":0,\\"level\\":1},{\\"damage\\":48,\\"deaths\\":0,\\"gold\\":50,\\"hero\\":\\"knight\\",\\"kills\\":0,\\"level\\":1}]},\\"seats\\":[{\\"seat\\":0,\\"player\\":\\"Zoë\\",\\"team\\":0,\\"place\\":1,\\"sync\\":\\"ok\\"},{\\"seat\\":1,\\"player\\":\\"b\\",\\"team\\":1,\\"place\\":1,\\"sync\\":\\"diverged\\",\\"diverged_at\\":20}]},\\"proof\\":{\\"revision\\":2,\\"result_json\\":\\"{\\\\\\"match_id\\\\\\":\\\\\\"proven\\\\\\",\\\\\\"game\\\\\\":\\\\\\"skirmish@2\\\\\\",\\\\\\"frames\\\\\\":150,\\\\\\"final_hash\\\\\\":\\\\\\"970db15f01faece6e196dfa96f21fd3f\\\\\\",\\\\\\"outcome\\\\\\":\\\\\\"draw\\\\\\",\\\\\\"winning_team\\\\\\":null,\\\\\\"ended_by\\\\\\":\\\\\\"time_up\\\\\\",\\\\\\"basis\\\\\\":\\\\\\"resimulation\\\\\\",\\\\\\"summary\\\\\\":{\\\\\\"seats\\\\\\":[{\\\\\\"damage\\\\\\":48,\\\\\\"deaths\\\\\\":0,\\\\\\"gold\\\\\\":50,\\\\\\"hero\\\\\\":\\\\\\"mage\\\\\\",\\\\\\"kills\\\\\\":0,\\\\\\"level\\\\\\":1},{\\\\\\"damage\\\\\\":48,\\\\\\"deaths\\\\\\":0,\\\\\\"gold\\\\\\":50,\\\\\\"hero\\\\\\":\\\\\\"knight\\\\\\",\\\\\\"kills\\\\\\":0,\\\\\\"level\\\\\\":1}]},\\\\\\"seats\\\\\\":[{\\\\\\"seat\\\\\\":0,\\\\\\"player\\\\\\":\\\\\\"Zoë\\\\\\",\\\\\\"team\\\\\\":0,\\\\\\"place\\\\\\":1,\\\\\\"sync\\\\\\":\\\\\\"ok\\\\\\"},{\\\\\\"seat\\\\\\":1,\\\\\\"player\\\\\\":\\\\\\"b\\\\\\",\\\\\\"team\\\\\\":1,\\\\\\"place\\\\\\":1,\\\\\\"sync\\\\\\":\\\\\\"diverged\\\\\\",\\\\\\"diverged_at\\\\\\":20}]}\\",\\"replay_bytes\\":1341,\\"replay_sha256\\":\\"315dcdf12750bc8d3dbc37a46f69551c9ff6a7dcdc9016faccd81f8467069434\\",\\"build_sha256\\":\\"e23644762b3550fc06191a2245c2ee16fdacdca08307daafb1f2e3028a7bae81\\",\\"public_key\\":\\"9e2cb708e9402bbc74a96fb79b280d0c53254d036690ad7ef3022369642af98a\\",\\"signature\\":\\"1395c68d1f39aa00b6b689ef5a4b0b96989e9e22c621f144f3c9e9393838f71923406751de64642d2b672ee0dec67265dd987aa2342e209e8db12d0667c32601\\"}}}", "kind": "match.revised", "failures": 6, "match_id": "proven", "revision": 2, "last_error": "it answered 500 Internal Server Error", "message_id": "msg_a3595fa8ad9bfc3b7dc688f4a3b7d321_2"}
\.



ALTER TABLE ONLY public.tickwarden_asset_uses
    ADD CONSTRAINT tickwarden_asset_uses_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_assets
    ADD CONSTRAINT tickwarden_assets_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_countings
    ADD CONSTRAINT tickwarden_countings_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_damaged
    ADD CONSTRAINT tickwarden_damaged_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_departed
    ADD CONSTRAINT tickwarden_departed_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_disowned
    ADD CONSTRAINT tickwarden_disowned_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_drawings
    ADD CONSTRAINT tickwarden_drawings_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_events
    ADD CONSTRAINT tickwarden_events_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_explanations
    ADD CONSTRAINT tickwarden_explanations_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_games
    ADD CONSTRAINT tickwarden_games_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_jobs
    ADD CONSTRAINT tickwarden_jobs_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_accounts
    ADD CONSTRAINT tickwarden_lobby_accounts_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_aliases
    ADD CONSTRAINT tickwarden_lobby_aliases_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_bookings
    ADD CONSTRAINT tickwarden_lobby_bookings_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_centers
    ADD CONSTRAINT tickwarden_lobby_centers_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_guild_names
    ADD CONSTRAINT tickwarden_lobby_guild_names_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_guilds
    ADD CONSTRAINT tickwarden_lobby_guilds_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_history
    ADD CONSTRAINT tickwarden_lobby_history_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_names
    ADD CONSTRAINT tickwarden_lobby_names_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_parties
    ADD CONSTRAINT tickwarden_lobby_parties_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_rankings
    ADD CONSTRAINT tickwarden_lobby_rankings_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_reminders
    ADD CONSTRAINT tickwarden_lobby_reminders_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_reports
    ADD CONSTRAINT tickwarden_lobby_reports_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_sanctions
    ADD CONSTRAINT tickwarden_lobby_sanctions_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_visits
    ADD CONSTRAINT tickwarden_lobby_visits_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_wanted
    ADD CONSTRAINT tickwarden_lobby_wanted_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_lobby_webhooks
    ADD CONSTRAINT tickwarden_lobby_webhooks_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_log_batches
    ADD CONSTRAINT tickwarden_log_batches_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_log_compactions
    ADD CONSTRAINT tickwarden_log_compactions_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_log_segments
    ADD CONSTRAINT tickwarden_log_segments_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_log_writers
    ADD CONSTRAINT tickwarden_log_writers_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_logs
    ADD CONSTRAINT tickwarden_logs_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_matches
    ADD CONSTRAINT tickwarden_matches_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_members
    ADD CONSTRAINT tickwarden_members_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_migrations
    ADD CONSTRAINT tickwarden_migrations_pkey PRIMARY KEY (version);



ALTER TABLE ONLY public.tickwarden_offers
    ADD CONSTRAINT tickwarden_offers_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_orders
    ADD CONSTRAINT tickwarden_orders_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_regions
    ADD CONSTRAINT tickwarden_regions_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_replays
    ADD CONSTRAINT tickwarden_replays_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_rulings
    ADD CONSTRAINT tickwarden_rulings_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_seats
    ADD CONSTRAINT tickwarden_seats_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_servers
    ADD CONSTRAINT tickwarden_servers_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_settings
    ADD CONSTRAINT tickwarden_settings_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_setups
    ADD CONSTRAINT tickwarden_setups_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_signing_keys
    ADD CONSTRAINT tickwarden_signing_keys_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_snapshots
    ADD CONSTRAINT tickwarden_snapshots_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_trash
    ADD CONSTRAINT tickwarden_trash_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_uploads
    ADD CONSTRAINT tickwarden_uploads_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_webhook_hold
    ADD CONSTRAINT tickwarden_webhook_hold_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.tickwarden_webhooks
    ADD CONSTRAINT tickwarden_webhooks_pkey PRIMARY KEY (id);



CREATE INDEX tickwarden_countings_age ON public.tickwarden_countings USING btree (queue, queued_at, id) WHERE (queued_at IS NOT NULL);



CREATE INDEX tickwarden_countings_leased ON public.tickwarden_countings USING btree (leased_at, id) WHERE (leased_at IS NOT NULL);



CREATE INDEX tickwarden_countings_ready ON public.tickwarden_countings USING btree (queue, ready_at, id) WHERE (ready_at IS NOT NULL);



CREATE INDEX tickwarden_jobs_age ON public.tickwarden_jobs USING btree (queue, queued_at, id) WHERE (queued_at IS NOT NULL);



CREATE INDEX tickwarden_jobs_leased ON public.tickwarden_jobs USING btree (leased_at, id) WHERE (leased_at IS NOT NULL);



CREATE INDEX tickwarden_jobs_ready ON public.tickwarden_jobs USING btree (queue, ready_at, id) WHERE (ready_at IS NOT NULL);



CREATE INDEX tickwarden_lobby_bookings_live ON public.tickwarden_lobby_bookings USING btree (live_since DESC, id) WHERE (live_since IS NOT NULL);



CREATE INDEX tickwarden_lobby_bookings_unsettled ON public.tickwarden_lobby_bookings USING btree (unsettled_since DESC, id) WHERE (unsettled_since IS NOT NULL);



CREATE INDEX tickwarden_lobby_bookings_vacant ON public.tickwarden_lobby_bookings USING btree (mode, vacant_since, id) WHERE (vacant_since IS NOT NULL);



CREATE INDEX tickwarden_lobby_guilds_experience ON public.tickwarden_lobby_guilds USING btree (experience DESC, id) WHERE (experience IS NOT NULL);



CREATE INDEX tickwarden_lobby_history_player ON public.tickwarden_lobby_history USING btree (player, created_at DESC, id) WHERE (created_at IS NOT NULL);



CREATE INDEX tickwarden_lobby_history_public ON public.tickwarden_lobby_history USING btree (player, public_since DESC, id) WHERE (public_since IS NOT NULL);



CREATE INDEX tickwarden_lobby_parties_waiting ON public.tickwarden_lobby_parties USING btree (mode, queued_at, id) WHERE (queued_at IS NOT NULL);



CREATE INDEX tickwarden_lobby_rankings_rating ON public.tickwarden_lobby_rankings USING btree (mode, rating DESC, id) WHERE (rating IS NOT NULL);



CREATE INDEX tickwarden_lobby_reminders_age ON public.tickwarden_lobby_reminders USING btree (queue, queued_at, id) WHERE (queued_at IS NOT NULL);



CREATE INDEX tickwarden_lobby_reminders_leased ON public.tickwarden_lobby_reminders USING btree (leased_at, id) WHERE (leased_at IS NOT NULL);



CREATE INDEX tickwarden_lobby_reminders_ready ON public.tickwarden_lobby_reminders USING btree (queue, ready_at, id) WHERE (ready_at IS NOT NULL);



CREATE INDEX tickwarden_lobby_reports_player ON public.tickwarden_lobby_reports USING btree (player, created_at DESC, id) WHERE (created_at IS NOT NULL);



CREATE INDEX tickwarden_lobby_reports_reporter ON public.tickwarden_lobby_reports USING btree (reporter, created_at DESC, id) WHERE (created_at IS NOT NULL);



CREATE INDEX tickwarden_lobby_reports_state ON public.tickwarden_lobby_reports USING btree (state, created_at DESC, id) WHERE (created_at IS NOT NULL);



CREATE INDEX tickwarden_lobby_sanctions_in_force ON public.tickwarden_lobby_sanctions USING btree (in_force_since DESC, id) WHERE (in_force_since IS NOT NULL);



CREATE INDEX tickwarden_lobby_wanted_age ON public.tickwarden_lobby_wanted USING btree (queue, queued_at, id) WHERE (queued_at IS NOT NULL);



CREATE INDEX tickwarden_lobby_wanted_leased ON public.tickwarden_lobby_wanted USING btree (leased_at, id) WHERE (leased_at IS NOT NULL);



CREATE INDEX tickwarden_lobby_wanted_ready ON public.tickwarden_lobby_wanted USING btree (queue, ready_at, id) WHERE (ready_at IS NOT NULL);



CREATE INDEX tickwarden_lobby_webhooks_age ON public.tickwarden_lobby_webhooks USING btree (queue, queued_at, id) WHERE (queued_at IS NOT NULL);



CREATE INDEX tickwarden_lobby_webhooks_leased ON public.tickwarden_lobby_webhooks USING btree (leased_at, id) WHERE (leased_at IS NOT NULL);



CREATE INDEX tickwarden_lobby_webhooks_ready ON public.tickwarden_lobby_webhooks USING btree (queue, ready_at, id) WHERE (ready_at IS NOT NULL);



CREATE INDEX tickwarden_log_compactions_age ON public.tickwarden_log_compactions USING btree (queue, queued_at, id) WHERE (queued_at IS NOT NULL);



CREATE INDEX tickwarden_log_compactions_leased ON public.tickwarden_log_compactions USING btree (leased_at, id) WHERE (leased_at IS NOT NULL);



CREATE INDEX tickwarden_log_compactions_ready ON public.tickwarden_log_compactions USING btree (queue, ready_at, id) WHERE (ready_at IS NOT NULL);



CREATE INDEX tickwarden_matches_awaited ON public.tickwarden_matches USING btree (awaited_until, id) WHERE (awaited_until IS NOT NULL);



CREATE INDEX tickwarden_matches_ended ON public.tickwarden_matches USING btree (kept_since, id) WHERE (kept_since IS NOT NULL);



CREATE INDEX tickwarden_matches_failed_rechecks ON public.tickwarden_matches USING btree (recheck_failed_at, id) WHERE (recheck_failed_at IS NOT NULL);



CREATE INDEX tickwarden_matches_frames ON public.tickwarden_matches USING btree (frames_kept_since, id) WHERE (frames_kept_since IS NOT NULL);



CREATE INDEX tickwarden_matches_hosted ON public.tickwarden_matches USING btree (server, hosted_since, id) WHERE (hosted_since IS NOT NULL);



CREATE INDEX tickwarden_matches_newest ON public.tickwarden_matches USING btree (listed_at DESC, id) WHERE (listed_at IS NOT NULL);



CREATE INDEX tickwarden_matches_state ON public.tickwarden_matches USING btree (state, listed_at DESC, id) WHERE (listed_at IS NOT NULL);



CREATE INDEX tickwarden_matches_unplaced ON public.tickwarden_matches USING btree (unplaced_since, id) WHERE (unplaced_since IS NOT NULL);



CREATE INDEX tickwarden_seats_player ON public.tickwarden_seats USING btree (player, created_at DESC, id) WHERE (created_at IS NOT NULL);



CREATE INDEX tickwarden_trash_age ON public.tickwarden_trash USING btree (queue, queued_at, id) WHERE (queued_at IS NOT NULL);



CREATE INDEX tickwarden_trash_leased ON public.tickwarden_trash USING btree (leased_at, id) WHERE (leased_at IS NOT NULL);



CREATE INDEX tickwarden_trash_ready ON public.tickwarden_trash USING btree (queue, ready_at, id) WHERE (ready_at IS NOT NULL);



CREATE INDEX tickwarden_webhooks_age ON public.tickwarden_webhooks USING btree (queue, queued_at, id) WHERE (queued_at IS NOT NULL);



CREATE INDEX tickwarden_webhooks_leased ON public.tickwarden_webhooks USING btree (leased_at, id) WHERE (leased_at IS NOT NULL);



CREATE INDEX tickwarden_webhooks_ready ON public.tickwarden_webhooks USING btree (queue, ready_at, id) WHERE (ready_at IS NOT NULL);




