// Made by `npm run generate`. Do not edit.

export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** @description An asset that has been uploaded. */
        AssetView: {
            /**
             * Format: int64
             * @description Its size.
             */
            bytes: number;
            /** @description In hex. A match names it by this. */
            sha256: string;
        };
        /** @description Work that waits. */
        Backlog: {
            /**
             * Format: int64
             * @description How much. Counting stops at 10,000.
             */
            count: number;
            /**
             * Format: int64
             * @description How long the oldest has waited.
             */
            oldest_ms: number;
        };
        /** @description What a player changes. A field that is left out stays as it is. */
        Choices: {
            loadout?: string;
            name?: string;
            /** @description In milliseconds, by region. They replace all that it has reported before. */
            round_trips_ms?: {
                [key: string]: number;
            };
            /** Format: int64 */
            team?: number;
        };
        /** @description A seat's word that its game ended. */
        Claim: {
            /**
             * Format: int64
             * @description On this frame.
             */
            frame: number;
            /** @description With this state, in hex. */
            hash: string;
            /** @description With these places, by team. */
            places: number[];
        };
        /** @description What became of a seat's commands. */
        Commands: {
            /**
             * Format: int64
             * @description How many of those were slow to get there.
             */
            late: number;
            /**
             * Format: int64
             * @description How many are in the log.
             */
            logged: number;
            /**
             * Format: int64
             * @description Left out because they came later than the client wanted them.
             */
            refused_expired: number;
            /**
             * Format: int64
             * @description Left out because the match was not running.
             */
            refused_not_playing: number;
            /**
             * Format: int64
             * @description Left out because the seat sent more than its budget.
             */
            refused_over_budget: number;
            /**
             * Format: int64
             * @description Left out for their size.
             */
            refused_too_large: number;
            /**
             * Format: int64
             * @description The longest that a late one took.
             */
            worst_delay_ms: number;
        };
        /** @description A record that the store cannot read, and has set aside. */
        DamagedRecord: {
            /** @description Why it cannot be read. */
            error: string;
            /** @description Its id in that table. */
            id: string;
            /** @description The table that it belongs to. */
            table: string;
        };
        /** @description A time that a seat was away. */
        Disconnect: {
            /**
             * Format: int64
             * @description The frame in which it was back, if it came back.
             */
            back_at?: number;
            /**
             * Format: int64
             * @description The frame in which the server noticed.
             */
            frame: number;
        };
        /** @description A time that a seat's state was found wrong. */
        Divergence: {
            /**
             * Format: int64
             * @description The frame of the state that it uploaded, if the referee has looked at one.
             */
            compared_at?: number;
            /** @description The first fields in which that state differs from the referee's. */
            fields: components["schemas"]["Field"][];
            /**
             * @description Against what. One of `referee`, `majority`; a later release may add more.
             * @enum {string}
             */
            found_by: "referee" | "majority";
            /**
             * Format: int64
             * @description The first frame at which the evidence shows it.
             */
            frame: number;
            /**
             * Format: int64
             * @description The frame in which the seat was named, if that was in play.
             */
            named_at?: number;
            /** @description Why no field is named, if none is. */
            no_fields?: string;
            /**
             * @description How it was told to repair itself, if it was. One of `snapshot`, `rerun`; a later release may add more.
             * @enum {string}
             */
            remedy?: "snapshot" | "rerun";
            /**
             * Format: int64
             * @description The frame in which it said that it had.
             */
            repaired_at?: number;
        };
        /** @description The body of `POST /v1/matches/{id}/events`. */
        EventRequest: {
            /** @description What the game is given, and so every client too. */
            data: unknown;
            /** @description The backend's own. However often it is posted, the event is logged once. */
            id: string;
            /**
             * Format: int32
             * @description The seat that it concerns, if any.
             */
            seat?: number;
        };
        /** @description A backend's event that is in the log. */
        EventView: {
            /**
             * Format: int64
             * @description The frame that holds it.
             */
            frame: number;
            /** @description The backend's id for it. */
            id: string;
        };
        /** @description All that the lobby keeps about one player. */
        Export: {
            /** @description The guests that it was before it signed in. */
            former_ids: string[];
            /**
             * @description Its role in `player.guild`. One of `member`, `officer`, `leader`; a later release may add more.
             * @enum {string}
             */
            guild_role?: "member" | "officer" | "leader";
            /** @description Those that wait for its answer. */
            invitations: components["schemas"]["Invitation"][];
            /** @description The matches that it has dodged or left lately. */
            left_matches: string[];
            /** @description What it has chosen, if anything. */
            loadout?: string;
            /** @description A page of its matches, newest first. */
            matches: components["schemas"]["MatchRecord"][];
            /** @description Whom it has muted. */
            muted_players: components["schemas"]["Named"][];
            /** @description For the next page of those. Null on the last. */
            next_cursor?: string;
            /** @description Who it is. */
            player: components["schemas"]["Player"];
            /** @description The reports that it has made, without support's notes. */
            reports: components["schemas"]["PlayerReport"][];
            /** @description What it has reported for each region, in milliseconds. */
            round_trips_ms: {
                [key: string]: number;
            };
            /** @description Its bans and mutes. */
            sanctions: components["schemas"]["Sanction"][];
            /**
             * Format: int64
             * @description When it last came or went.
             */
            seen_unix_ms: number;
        };
        /** @description A recheck that gave no new revision. */
        FailedRecheck: {
            /** @description Why the referee could not run it. */
            error: string;
            /** @description The match. */
            match_id: string;
        };
        /** @description One field of the state. Each value is JSON text, or nothing if that side has no such field. */
        Field: {
            /** @description The uploaded one. */
            client?: string;
            /** @description Such as `units.health[17]`. */
            field: string;
            /** @description The right value. */
            referee?: string;
        };
        /** @description `GET /v1/status` */
        FleetStatus: {
            /** @description The battle servers, those that have lapsed with rooms included. */
            battle_servers: components["schemas"]["ServerView"][];
            /** @description The centers that use this store. */
            centers: components["schemas"]["MemberView"][];
            /** @description The results and rechecks that wait for the referee. Those that it is running are left out. */
            check_backlog: components["schemas"]["Backlog"];
            /** @description The check servers. */
            check_servers: components["schemas"]["MemberView"][];
            /** @description The records that the store cannot read, and has set aside. At most 100 are listed. */
            damaged_records?: components["schemas"]["DamagedRecord"][];
            /** @description The rechecks that failed in the last hour, oldest first. At most 100 are listed. */
            failed_rechecks?: components["schemas"]["FailedRecheck"][];
            /** @description The matches that the referee has been running for a long time, longest first. */
            long_checks?: components["schemas"]["LongCheck"][];
            /** @description The servers of any role that fell silent in the last hour without stopping, and are not back. */
            lost_servers?: components["schemas"]["LostServer"][];
            /** @description What an operator should see to, in words. Empty if all is well. */
            problems: string[];
            /** @description The webhooks that have yet to be acknowledged. */
            webhook_backlog: components["schemas"]["Backlog"];
        };
        /** @description The body of a kick or a surrender. */
        ForfeitRequest: {
            /** @description Whether to cancel the whole match if it is still loading. */
            cancel_if_loading?: boolean;
        };
        /** @description Where a fork's first frames come from. */
        ForkPoint: {
            /**
             * Format: int64
             * @description The last frame that is taken from it.
             */
            frame: number;
            /** @description The other match's id. */
            match: string;
        };
        /** @description One version of a game. */
        GameView: {
            /**
             * Format: int64
             * @description The size of its build.
             */
            bytes: number;
            /**
             * @description How the referee runs it. One of `wasm`, `program`; a later release may add more.
             * @enum {string}
             */
            host: "wasm" | "program";
            /** @description The game. */
            name: string;
            /**
             * Format: int64
             * @description Nothing for a game that comes with the center.
             */
            published_unix_ms?: number;
            /** @description Of its build, in hex. For a program, the build is the inventory of its files. */
            sha256: string;
            /** @description The version. */
            version: string;
        };
        /** @description `GET /v1/games` */
        Games: {
            /** @description By name, and then oldest first. */
            games: components["schemas"]["GameView"][];
        };
        /** @description A guild with its members. */
        Guild: {
            /** @description What lists show of it. */
            guild: components["schemas"]["GuildSummary"];
            /** @description In the order in which they came. */
            members: components["schemas"]["GuildMember"][];
        };
        /** @description What a leader changes. A field that is left out stays as it is. */
        GuildChanges: {
            description?: string;
            is_open?: boolean;
        };
        /** @description One player in a guild. */
        GuildMember: {
            /** Format: int64 */
            experience: number;
            id: string;
            /** @description Whether it has the lobby open. Null unless one is a member oneself. */
            is_here?: boolean;
            /** Format: int64 */
            level: number;
            name: string;
            /**
             * @description What a member may do. Each role may do all that the ones before it may. One of `member`, `officer`, `leader`; a later release may add more.
             * @enum {string}
             */
            role: "member" | "officer" | "leader";
        };
        /** @description A guild to found. */
        GuildRequest: {
            description?: string;
            /** @description Whether anybody may join it uninvited. By default nobody may. */
            is_open?: boolean;
            name: string;
        };
        /**
         * @description What a member may do. Each role may do all that the ones before it may.
         * @enum {string}
         */
        GuildRole: "member" | "officer" | "leader";
        /** @description A guild, as a list shows it. */
        GuildSummary: {
            description: string;
            /**
             * Format: int64
             * @description The sum of theirs, by which guilds are ranked.
             */
            experience: number;
            id: string;
            /** @description Whether anybody may join it uninvited. */
            is_open: boolean;
            /** @description No other guild has it, in any case of its letters. */
            name: string;
            /**
             * Format: int64
             * @description How many members it has.
             */
            size: number;
        };
        /** @description Some guilds. */
        Guilds: {
            /** @description Those with the most experience, highest first; or those that a search has found. */
            guilds: components["schemas"]["GuildSummary"][];
        };
        /** @description One player's time in a seat. */
        Holder: {
            /**
             * Format: int64
             * @description The first frame at which the evidence shows it wrong.
             */
            diverged_at?: number;
            /** @description Whether the player forfeited. */
            forfeited: boolean;
            /**
             * Format: int64
             * @description The player's first frame.
             */
            from_frame: number;
            /** @description The matchmaker's id for the player. */
            player: string;
            /**
             * @description Whether the player's client was right in that time. One of `ok`, `diverged`, `unknown`; a later release may add more.
             * @enum {string}
             */
            sync: "ok" | "diverged" | "unknown";
            /**
             * Format: int64
             * @description The frame of the player's forfeit, or else the match's last.
             */
            to_frame: number;
        };
        /** @description An invitation that waits for an answer. */
        Invitation: {
            /** @description Who sent it. */
            from: components["schemas"]["Named"];
            guild?: components["schemas"]["Named"];
            /** @description For accepting or declining it. */
            id: string;
        };
        /** @description The player to invite. */
        Invitee: {
            /** @description Its id. */
            player: string;
        };
        /** @description The body of `PUT /v1/matches/{id}/seats/{seat}`. */
        JoinRequest: {
            /** @description The seat's new data, for the game. */
            data?: unknown;
            /** @description The matchmaker's id for the seat's new player. */
            player: string;
        };
        /** @description A key that signs, or has signed, results. */
        KeyView: {
            /**
             * Format: int64
             * @description When it began to sign.
             */
            created_unix_ms: number;
            /** @description Ed25519, in hex. */
            public_key: string;
            /**
             * Format: int64
             * @description When it stopped.
             */
            retired_unix_ms?: number;
        };
        /** @description `GET /v1/keys` */
        Keys: {
            /** @description Oldest first. The last signs new results. */
            keys: components["schemas"]["KeyView"][];
        };
        /** @description The best in one mode. */
        Leaderboard: {
            /** @description Highest rating first. */
            players: components["schemas"]["Player"][];
        };
        /** @description `GET /v1/lobby` */
        Lobby: {
            /** @description What its matches are of, unless their mode says otherwise. */
            game: string;
            /** @description The names among which a player may choose. */
            loadouts: string[];
            /**
             * Format: int64
             * @description How many players a party may have.
             */
            max_party_size: number;
            /** @description The kinds of match that it offers. */
            modes: components["schemas"]["Mode"][];
            /** @description Whether one can sign in with a name. */
            takes_guests: boolean;
            /** @description Whether one can sign in with a JWT. */
            takes_tokens: boolean;
            /** @description The level that each loadout needs, for those that need one. */
            unlocks: {
                [key: string]: number;
            };
        };
        /** @description A match. */
        LobbyMatch: {
            /** Format: int64 */
            created_unix_ms: number;
            /** @description The players who had a seat that has since gone to another. */
            earlier_players: components["schemas"]["LobbySeat"][];
            /** Format: int64 */
            frame_rate: number;
            game: string;
            id: string;
            /** @description Whether a party started it. Only its players see it, and whoever they invite. */
            is_private: boolean;
            /** @description Whether it changes ratings. */
            is_rated: boolean;
            /** @description False for a streamed match until it is over, unless the rules set a delay for spectators. */
            is_watchable: boolean;
            /** @description The seats that had not loaded by then. */
            missing_seats: number[];
            mode: string;
            /**
             * @description Why it was cancelled. One of `not_loaded`, `server_lost`, `operator`, `deserted`, `missing_asset`, `expired`; a later release may add more.
             * @enum {string}
             */
            reason?: "not_loaded" | "server_lost" | "operator" | "deserted" | "missing_asset" | "expired";
            result?: components["schemas"]["MatchResult"];
            seats: components["schemas"]["LobbySeat"][];
            /** Format: int64 */
            spectator_delay_s: number;
            /**
             * @description How far a match has got. One of `loading`, `running`, `suspended`, `checking`, `finished`, `cancelled`; a later release may add more.
             * @enum {string}
             */
            state: "loading" | "running" | "suspended" | "checking" | "finished" | "cancelled";
        };
        /** @description One page of matches. */
        LobbyMatches: {
            /** @description Newest first. */
            matches: components["schemas"]["LobbyMatch"][];
            /** @description Null on the last page. */
            next_cursor?: string;
        };
        /** @description A place where matches can be played. */
        LobbyRegion: {
            /** @description The `HOST:PORT` of one of its battle servers. Null if those are all of release 0.1. */
            address?: string;
            /** @description Its name. */
            region: string;
        };
        /** @description `GET /v1/lobby/regions` */
        LobbyRegions: {
            /** @description Each that has a name, and a battle server that takes rooms. */
            regions: components["schemas"]["LobbyRegion"][];
        };
        /** @description One seat of that. */
        LobbySeat: {
            /**
             * Format: int64
             * @description What its player has earned by the match.
             */
            experience?: number;
            /** @description As it was when the player got the seat. */
            name?: string;
            /** @description Null for a bot or an open seat, as is the next. */
            player?: string;
            /** Format: int32 */
            rating_change?: number;
            /** Format: int32 */
            seat: number;
            /** Format: int32 */
            team: number;
        };
        /** @description A match that the referee is running. */
        LongCheck: {
            /** @description Its game, as `name@version`. */
            game: string;
            /** @description The match. */
            match_id: string;
            /**
             * Format: int64
             * @description How long it has been run for, earlier attempts included.
             */
            running_ms: number;
        };
        /** @description A server that fell silent without stopping. */
        LostServer: {
            /** @description A battle server's public host, and for any other the name of its machine. */
            host: string;
            /** @description The id that it had. */
            id: string;
            /** @description A battle server's region, if it had one. */
            region?: string;
            /**
             * @description What it was. One of `center`, `battle_server`, `check_server`; a later release may add more.
             * @enum {string}
             */
            role: "center" | "battle_server" | "check_server";
            /**
             * Format: int64
             * @description The time since it was heard.
             */
            silent_ms: number;
        };
        /** @description What opens a private match to somebody who had no seat in it. */
        MatchInvitation: {
            /** @description For the query of the match's routes. */
            invitation: string;
        };
        /** @description `GET /v1/matches` */
        MatchPage: {
            /** @description Newest first. A page that is not the last can be short, or even empty. */
            matches: components["schemas"]["MatchView"][];
            /** @description Null on the last page. */
            next_cursor?: string;
        };
        /** @description One player's part in one match. */
        MatchRecord: {
            /** Format: int64 */
            created_unix_ms: number;
            /** Format: int64 */
            experience: number;
            id: string;
            mode: string;
            /** @description The name that it had then. */
            name: string;
            /** Format: int32 */
            rating_change?: number;
            /** Format: int32 */
            seat: number;
        };
        /**
         * @description The body of `PUT /v1/matches/{id}`. `docs/reference/api.md` explains each field.
         * @example {
         *       "game": "skirmish",
         *       "seats": [
         *         {
         *           "player": "a",
         *           "team": 0
         *         },
         *         {
         *           "player": "b",
         *           "team": 1
         *         }
         *       ]
         *     }
         */
        MatchRequest: {
            /** Format: int32 */
            abandon_after_s?: number;
            assets?: string[];
            config?: unknown;
            /** Format: int32 */
            deadline_s?: number;
            /** Format: int32 */
            frame_rate?: number;
            from?: components["schemas"]["ForkPoint"];
            game: string;
            /** Format: int32 */
            hash_every?: number;
            /** Format: int32 */
            input_bytes_per_s?: number;
            /** Format: int32 */
            load_timeout_s?: number;
            /** Format: int32 */
            max_command_bytes?: number;
            /** Format: int32 */
            max_frames?: number;
            /** Format: double */
            max_speed?: number;
            metadata?: unknown;
            netcode?: components["schemas"]["Netcode"];
            on_missing?: components["schemas"]["OnMissing"];
            /** Format: int32 */
            pause_budget_s?: number;
            region?: string;
            seats: components["schemas"]["SeatRequest"][];
            /** @description An integer from 0 to 2^64 - 1, or its digits as a string. */
            seed?: unknown;
            /** Format: int32 */
            spectator_delay_s?: number;
            verify?: components["schemas"]["Verify"];
        };
        /** @description How a match ended. It has this one shape in the API, the replay and every command's JSON. */
        MatchResult: {
            /**
             * @description What the result rests on. One of `resimulation`, `unanimous`, `majority`, `server`, `none`; a later release may add more.
             * @enum {string}
             */
            basis: "resimulation" | "unanimous" | "majority" | "server" | "none";
            /**
             * @description What brought the ending about. One of `game`, `forfeit`, `time_up`, `operator`; a later release may add more.
             * @enum {string}
             */
            ended_by?: "game" | "forfeit" | "time_up" | "operator";
            /** @description The hash after that frame, in hex. */
            final_hash?: string;
            /**
             * Format: int64
             * @description The frame of the ending, or else the last frame that the referee ran.
             */
            frames: number;
            from?: components["schemas"]["ForkPoint"];
            /** @description Its game, as `name@version`. */
            game: string;
            /** @description The match. */
            match_id: string;
            /**
             * @description Whether somebody won. One of `win`, `draw`, `loss`, `no_contest`, `inconclusive`; a later release may add more.
             * @enum {string}
             */
            outcome: "win" | "draw" | "loss" | "no_contest" | "inconclusive";
            /**
             * @description Why no team is placed. One of `no_answer`, `cut_log`, `no_ending`, `build_mismatch`, `missing_build`, `missing_asset`, `game_failed`, `referee_failed`, `unsettled`; a later release may add more.
             * @enum {string}
             */
            reason?: "no_answer" | "cut_log" | "no_ending" | "build_mismatch" | "missing_build" | "missing_asset" | "game_failed" | "referee_failed" | "unsettled";
            /** @description One per seat. */
            seats: components["schemas"]["SeatResult"][];
            /** @description The game's own account. */
            summary: unknown;
            /**
             * Format: int32
             * @description The one team in first place.
             */
            winning_team?: number;
        };
        /**
         * @description How far a match has got.
         * @enum {string}
         */
        MatchState: "loading" | "running" | "suspended" | "checking" | "finished" | "cancelled";
        /** @description A match. */
        MatchView: {
            /** @description The SHA-256 of each asset that it names. */
            assets?: string[];
            /**
             * Format: int64
             * @description When it was created.
             */
            created_unix_ms: number;
            /**
             * Format: int64
             * @description For an offline run: until when its log may be uploaded.
             */
            deadline_unix_ms?: number;
            /**
             * Format: int64
             * @description When its play ended, if it has.
             */
            ended_unix_ms?: number;
            /**
             * Format: int64
             * @description Frames per second.
             */
            frame_rate?: number;
            from?: components["schemas"]["ForkPoint"];
            /** @description Its game, as `name@version`. */
            game: string;
            /** @description The matchmaker's id for it. */
            id: string;
            /**
             * Format: int64
             * @description Each seat's input budget. A match that release 0.1 created has neither this nor the next.
             */
            input_bytes_per_s?: number;
            /**
             * Format: int64
             * @description The length of the longest command that it takes.
             */
            max_command_bytes?: number;
            /** @description What the matchmaker attached. */
            metadata?: unknown;
            /** @description The seats that had not loaded when it was cancelled or suspended again, or that gave up a rated match. */
            missing_seats?: number[];
            /**
             * @description Where its game runs. One of `lockstep`, `streamed`, `offline`; a later release may add more.
             * @enum {string}
             */
            netcode?: "lockstep" | "streamed" | "offline";
            proof?: components["schemas"]["ProofView"];
            /**
             * @description Why it was cancelled. One of `not_loaded`, `server_lost`, `operator`, `deserted`, `missing_asset`, `expired`; a later release may add more.
             * @enum {string}
             */
            reason?: "not_loaded" | "server_lost" | "operator" | "deserted" | "missing_asset" | "expired";
            recheck?: components["schemas"]["RecheckView"];
            /** @description Whether another revision of the result is on its way. */
            rechecking?: boolean;
            result?: components["schemas"]["MatchResult"];
            /** @description One per seat. */
            seats: components["schemas"]["SeatView"][];
            /**
             * Format: int64
             * @description How far behind play its spectators are kept.
             */
            spectator_delay_s?: number;
            /**
             * @description How far it has got. One of `loading`, `running`, `suspended`, `checking`, `finished`, `cancelled`; a later release may add more.
             * @enum {string}
             */
            state: "loading" | "running" | "suspended" | "checking" | "finished" | "cancelled";
        };
        /** @description All that a player's page shows of that player. */
        Me: {
            ban?: components["schemas"]["Sanction"];
            /**
             * Format: int64
             * @description How long it must wait before it may queue, for having dodged or left matches.
             */
            cooldown_s: number;
            /**
             * @description Its role in `player.guild`. One of `member`, `officer`, `leader`; a later release may add more.
             * @enum {string}
             */
            guild_role?: "member" | "officer" | "leader";
            /** @description Those that wait for its answer, oldest first. */
            invitations: components["schemas"]["Invitation"][];
            /** @description What it has chosen, if anything. */
            loadout?: string;
            match?: components["schemas"]["OpenMatch"];
            mute?: components["schemas"]["Sanction"];
            /** @description The players whose chat it does not want to see, and who cannot invite it. */
            muted_players: components["schemas"]["Named"][];
            /** @description Something that has just happened to it, such as why its last queue or start came to nothing. */
            notice?: string;
            party?: components["schemas"]["Party"];
            /** @description Who it is. */
            player: components["schemas"]["Player"];
            queue?: components["schemas"]["Waiting"];
            /** @description What it has reported for each region, in milliseconds. */
            round_trips_ms: {
                [key: string]: number;
            };
            /** @description Changes when any of the rest does. */
            tag: string;
        };
        /** @description One player in a party. */
        Member: {
            id: string;
            /** @description Whether it has the lobby open. */
            is_here: boolean;
            loadout?: string;
            name: string;
            /**
             * Format: int32
             * @description In a private match.
             */
            team: number;
        };
        /** @description A center or a check server. */
        MemberView: {
            /** @description The name of its machine. */
            host?: string;
            /** @description New at each start. */
            id: string;
            /** @description The SHA-256 of each program that a check server has installed, in hex. */
            programs?: string[];
            /** @description Of Tickwarden. */
            version: string;
            /**
             * Format: int64
             * @description How many jobs a check server runs at once.
             */
            workers?: number;
        };
        /** @description A kind of match. */
        Mode: {
            /** @description The size of each further team, which the game plays. */
            bot_teams: number[];
            /** @description What its matches are of. */
            game: string;
            /** @description Whether players from its queue take the free seats of running matches. */
            has_backfill: boolean;
            /** @description Its name in requests. */
            id: string;
            /** @description Whether matches from its queue change ratings. */
            is_rated: boolean;
            /** @description Those of the lobby's loadouts that count in it. */
            loadouts: string[];
            /** @description The size of each team of players. */
            teams: number[];
            /** @description Its name for players. */
            title: string;
        };
        /** @description A time that a room went to another battle server. */
        MoveView: {
            /**
             * @description Why it went. One of `drain`, `failover`, `resume`; a later release may add more.
             * @enum {string}
             */
            cause: "drain" | "failover" | "resume";
            /**
             * Format: int64
             * @description The last frame that it took along.
             */
            frame: number;
        };
        /** @description A player or a guild, where only its name is shown. */
        Named: {
            id: string;
            name: string;
        };
        /**
         * @description Where a match's game runs.
         * @enum {string}
         */
        Netcode: "lockstep" | "streamed" | "offline";
        /** @description The time that an offline run had. */
        OfflineView: {
            /**
             * Format: int64
             * @description How long its frames take in real time.
             */
            game_time_ms: number;
            /**
             * Format: double
             * @description The bound that the match set on its speed.
             */
            max_speed?: number;
            /**
             * Format: int64
             * @description From the match's creation to the upload, by the center's clock.
             */
            wall_ms: number;
        };
        /**
         * @description What happens when seats are missing at the loading deadline.
         * @enum {string}
         */
        OnMissing: "cancel" | "start";
        /** @description A seat that waits for its player. */
        OpenMatch: {
            /** @description What it is of, as its mode names that. */
            game: string;
            /** @description The match. */
            id: string;
            /** @description Whether another of the player's sessions asked for it. This one should then not join unasked. */
            is_elsewhere: boolean;
            /** @description Null until a battle server has the room, and while another session that asked for it is here. */
            ticket?: string;
        };
        /** @description Players who queue or play together. */
        Party: {
            /** @description Whoever has this can join. */
            code: string;
            /** @description The member who may start, queue and remove. */
            leader: string;
            /** @description All of them. */
            members: components["schemas"]["Member"][];
        };
        /** @description The party to join. */
        PartyCode: {
            /** @description Case, spaces and dashes do not matter. */
            code: string;
        };
        /** @description A time that a seat stopped the frame clock. */
        Pause: {
            /**
             * Format: int64
             * @description The last frame before it.
             */
            frame: number;
            /**
             * Format: int64
             * @description How long it lasted.
             */
            length_ms: number;
        };
        /** @description A player. To others, a result shows here only once spectators have seen it. */
        Player: {
            guild?: components["schemas"]["Named"];
            /** @description Also its `player` in the match API. */
            id: string;
            /** @description Whether it came with no token. */
            is_guest: boolean;
            /** @description Its own choice, which others may share. */
            name: string;
            /** @description How far it has come. */
            progress: components["schemas"]["Progress"];
            /** @description How it has fared in each rated mode. */
            standings: {
                [key: string]: components["schemas"]["Standing"];
            };
        };
        /** @description What support staff see of one player. */
        PlayerFile: {
            ban?: components["schemas"]["Sanction"];
            /**
             * Format: int64
             * @description How long it must wait before it may queue.
             */
            cooldown_s: number;
            /** @description The guests that it was before it signed in. Its earlier matches name those. */
            former_ids: string[];
            /** @description Its id now, which differs from the one asked for if that guest has signed in since. */
            id: string;
            /** @description Whether it has the lobby open. */
            is_here: boolean;
            /** @description The matches that it has dodged or left lately. */
            left_matches: string[];
            mute?: components["schemas"]["Sanction"];
            /** @description Those that have ended, oldest first. */
            past_sanctions: components["schemas"]["Sanction"][];
            player?: components["schemas"]["Player"];
            /** @description The newest reports about it. */
            reports: components["schemas"]["PlayerReport"][];
            /**
             * Format: int64
             * @description When it last came or went.
             */
            seen_unix_ms?: number;
        };
        /** @description That, as it is kept. */
        PlayerReport: {
            /**
             * Format: int64
             * @description Null while it is open.
             */
            closed_unix_ms?: number;
            /** Format: int64 */
            created_unix_ms: number;
            id: string;
            match_id: string;
            /** @description What support wrote on closing it. No player is shown this. */
            note: string;
            /** @description Whom it is about, by the name that it had in the match. */
            player: components["schemas"]["Named"];
            reporter: components["schemas"]["Named"];
            /**
             * Format: int32
             * @description That of `player`.
             */
            seat: number;
            text: string;
            /**
             * @description What a report is about. One of `cheating`, `abuse`, `griefing`, `name`, `other`; a later release may add more.
             * @enum {string}
             */
            topic: "cheating" | "abuse" | "griefing" | "name" | "other";
        };
        /** @description One page of reports. */
        PlayerReports: {
            /** @description Null on the last page. */
            next_cursor?: string;
            /** @description Newest first. */
            reports: components["schemas"]["PlayerReport"][];
        };
        /** @description One page of those. */
        Players: {
            /** @description Null on the last page. */
            next_cursor?: string;
            /** @description By name. */
            players: components["schemas"]["Player"][];
        };
        /** @description The body of every HTTP error, as `application/problem+json`. */
        Problem: {
            /** @description What was wrong, and what to do about it. */
            detail: string;
            /** @description The part of the request that was wrong, such as `seats[1].team`. */
            field?: string;
            /**
             * Format: int64
             * @description The HTTP status.
             */
            status: number;
            /** @description The status in words. */
            title: string;
        };
        /** @description A player's experience, and the level that it gives. */
        Progress: {
            /**
             * Format: int64
             * @description All that it has earned.
             */
            experience: number;
            /**
             * Format: int64
             * @description From 1.
             */
            level: number;
            /**
             * Format: int64
             * @description The experience at which this level began.
             */
            level_experience: number;
            /**
             * Format: int64
             * @description The same for the next. Null at the highest.
             */
            next_level_experience?: number;
        };
        /** @description A signature on a result, with all that it covers. Hashes, key and signature are in hex. */
        ProofView: {
            /** @description All zeros for a game with no build. */
            build_sha256: string;
            /** @description Who signed. */
            public_key: string;
            /**
             * Format: int64
             * @description How many bytes of the replay come before the signature.
             */
            replay_bytes: number;
            /** @description Of those bytes. */
            replay_sha256: string;
            /** @description The result's JSON, byte for byte as it was signed. */
            result_json: string;
            /**
             * Format: int32
             * @description Which of the match's results this is, from 1.
             */
            revision: number;
            /** @description Ed25519. */
            signature: string;
        };
        /** @description A recheck that has not given a revision. */
        RecheckView: {
            /** @description Why it failed. */
            error?: string;
            /**
             * Format: int64
             * @description When it was asked for, or when it failed.
             */
            since_unix_ms: number;
            /**
             * @description How far it has got. One of `waiting`, `running`, `failed`; a later release may add more.
             * @enum {string}
             */
            state: "waiting" | "running" | "failed";
        };
        /** @description The battle servers of one region, together. */
        RegionView: {
            /** @description The `HOST:PORT` of one of them, to which a player can measure the round trip. */
            address?: string;
            /**
             * Format: int64
             * @description How many they could have.
             */
            capacity: number;
            /** @description Nothing for the servers that were given none. */
            region?: string;
            /**
             * Format: int64
             * @description Their open rooms.
             */
            rooms: number;
            /**
             * Format: int64
             * @description How many there are.
             */
            servers: number;
        };
        /** @description `GET /v1/regions` */
        Regions: {
            /** @description Each that has a battle server which takes rooms, by name. */
            regions: components["schemas"]["RegionView"][];
        };
        /** @description A name that support gives a player, in place of an offensive one. */
        Renaming: {
            name: string;
        };
        /** @description `GET /v1/matches/{id}/report` */
        Report: {
            /**
             * Format: int64
             * @description How often the referee has been set to run any of them.
             */
            check_jobs: number;
            /**
             * @description Why its room closed, if the log says. One of `claims`, `referee`, `end`, `interruption`, `upload`, `game`; a later release may add more.
             * @enum {string}
             */
            closed_by?: "claims" | "referee" | "end" | "interruption" | "upload" | "game";
            /**
             * Format: int64
             * @description When it was created.
             */
            created_unix_ms: number;
            /** @description The players who had a seat before those. */
            earlier_players?: components["schemas"]["SeatReport"][];
            /** @description The backend's events, in order. */
            events?: components["schemas"]["EventView"][];
            /**
             * Format: int64
             * @description The first recorded frame for which two seats reported different hashes.
             */
            first_split_at?: number;
            /**
             * Format: int64
             * @description Frames per second.
             */
            frame_rate: number;
            from?: components["schemas"]["ForkPoint"];
            /** @description Its game, as `name@version`. */
            game: string;
            /** @description The match. */
            id: string;
            /**
             * Format: int64
             * @description How many frames have been stored.
             */
            logged_frames: number;
            /** @description The seats that had not loaded when it was cancelled. */
            missing_seats: number[];
            /** @description Each time that its room went to another battle server. */
            moves: components["schemas"]["MoveView"][];
            /**
             * @description Where its game ran. One of `lockstep`, `streamed`, `offline`; a later release may add more.
             * @enum {string}
             */
            netcode?: "lockstep" | "streamed" | "offline";
            offline?: components["schemas"]["OfflineView"];
            /**
             * @description Why it was cancelled. One of `not_loaded`, `server_lost`, `operator`, `deserted`, `missing_asset`, `expired`; a later release may add more.
             * @enum {string}
             */
            reason?: "not_loaded" | "server_lost" | "operator" | "deserted" | "missing_asset" | "expired";
            result?: components["schemas"]["MatchResult"];
            /**
             * Format: int32
             * @description The number of the latest result, once it is finished.
             */
            revision?: number;
            /** @description One per seat, for its last player. */
            seats: components["schemas"]["SeatReport"][];
            /** @description Why the battle server could not go on with a streamed match's game. */
            server_failure?: string;
            /**
             * @description How far it has got. One of `loading`, `running`, `suspended`, `checking`, `finished`, `cancelled`; a later release may add more.
             * @enum {string}
             */
            state: "loading" | "running" | "suspended" | "checking" | "finished" | "cancelled";
            /**
             * @description Its policy. One of `always`, `disputes`, `never`; a later release may add more.
             * @enum {string}
             */
            verify: "always" | "disputes" | "never";
        };
        /** @description How a report was dealt with. */
        ReportClosing: {
            /** @description For other staff. */
            note?: string;
        };
        /** @description What a player says of another. */
        ReportRequest: {
            /** @description A match in which both had a seat. */
            match_id: string;
            /** @description The id of the other. */
            player: string;
            /** @description What happened. */
            text?: string;
            /** @description What it is about. */
            topic: components["schemas"]["ReportTopic"];
        };
        /**
         * @description What a report is about.
         * @enum {string}
         */
        ReportTopic: "cheating" | "abuse" | "griefing" | "name" | "other";
        /** @description One of a match's results. */
        RevisionView: {
            /**
             * Format: int64
             * @description When it was reached.
             */
            judged_unix_ms: number;
            /** @description Its signature. */
            proof: components["schemas"]["ProofView"];
            /** @description The result. */
            result: components["schemas"]["MatchResult"];
        };
        /** @description `GET /v1/matches/{id}/revisions` */
        Revisions: {
            /** @description Oldest first. */
            revisions: components["schemas"]["RevisionView"][];
        };
        /** @description A member's new role. */
        RoleChange: {
            /** @description Giving `leader` makes the old leader an officer. */
            role: components["schemas"]["GuildRole"];
        };
        /** @description The spread of a seat's round-trip times. */
        RoundTrip: {
            /** Format: int64 */
            max: number;
            /** Format: int64 */
            median: number;
            /** Format: int64 */
            min: number;
        };
        /** @description Where a seat's room is. */
        RouteView: {
            /**
             * Format: int64
             * @description Rises each time that it moves.
             */
            epoch: number;
            /** @description Its battle server, as `host:port`. */
            server: string;
            /**
             * @description How far its match has got. One of `loading`, `running`, `suspended`, `checking`, `finished`, `cancelled`; a later release may add more.
             * @enum {string}
             */
            state: "loading" | "running" | "suspended" | "checking" | "finished" | "cancelled";
            waiting?: components["schemas"]["RouteWait"];
        };
        /** @description Why a room has no server that the center hears. */
        RouteWait: {
            /**
             * @description What the match waits for. One of `cut_off`, `new_server`, `free_server`, `other_players`; a later release may add more.
             * @enum {string}
             */
            cause: "cut_off" | "new_server" | "free_server" | "other_players";
            /**
             * Format: int64
             * @description The time until it is given up, and judged as far as its log goes.
             */
            gives_up_in_s: number;
        };
        /** @description A seat's link in the seconds up to a frame. */
        Sample: {
            /**
             * Format: int64
             * @description The frame.
             */
            frame: number;
            /**
             * Format: int64
             * @description Commands that were slow to reach the log.
             */
            late: number;
            /**
             * Format: int64
             * @description Commands that were left out of it.
             */
            refused: number;
            /**
             * Format: int64
             * @description Nothing if the seat was not heard from.
             */
            round_trip_ms?: number;
        };
        /** @description A ban or a mute. */
        Sanction: {
            /**
             * @description Which. One of `ban`, `mute`; a later release may add more.
             * @enum {string}
             */
            kind: "ban" | "mute";
            /** @description The player is shown this. */
            reason: string;
            /**
             * Format: int64
             * @description When it began.
             */
            since_unix_ms: number;
            /**
             * Format: int64
             * @description When it ends, or was lifted. Null if it has no end.
             */
            until_unix_ms?: number;
        };
        /** @description A ban or a mute to impose. It replaces any of its kind that is in force. */
        SanctionRequest: {
            /**
             * Format: int64
             * @description Without it, the sanction lasts until it is lifted.
             */
            duration_s?: number;
            /** @description The player is shown this. */
            reason: string;
        };
        /** @description One of those. */
        SanctionedPlayer: {
            id: string;
            /** @description Null if it has no account. */
            name?: string;
            /** @description Those that are in force. */
            sanctions: components["schemas"]["Sanction"][];
        };
        /** @description One page of the players who are banned or muted now. */
        SanctionedPlayers: {
            /** @description Null on the last page. */
            next_cursor?: string;
            /** @description The latest first. */
            players: components["schemas"]["SanctionedPlayer"][];
        };
        /** @description All that is known of one seat, in one player's time. */
        SeatReport: {
            /** @description Whether it asked for the referee's snapshot to rejoin from. */
            asked_for_snapshot: boolean;
            /** @description Whether the game plays it. */
            bot: boolean;
            /** @description Every ending that it claimed. */
            claims: components["schemas"]["Claim"][];
            /** @description What became of its commands. */
            commands: components["schemas"]["Commands"];
            /** @description Each time that it was away. */
            disconnects: components["schemas"]["Disconnect"][];
            /** @description Each time that its state was found wrong. */
            divergences: components["schemas"]["Divergence"][];
            /**
             * @description Why it did. One of `abandoned`, `surrendered`, `operator`; a later release may add more.
             * @enum {string}
             */
            forfeit?: "abandoned" | "surrendered" | "operator";
            /**
             * Format: int64
             * @description The frame in which it forfeited.
             */
            forfeited_at?: number;
            /**
             * Format: int64
             * @description The frame in which this player joined, if that was after the start.
             */
            joined_at?: number;
            /** @description Whether nobody has played it. */
            open?: boolean;
            /** @description Each time that it paused the match. */
            pauses: components["schemas"]["Pause"][];
            /** @description The matchmaker's id for its player. */
            player: string;
            round_trip_ms?: components["schemas"]["RoundTrip"];
            /** @description Its link, every few seconds. */
            samples: components["schemas"]["Sample"][];
            /**
             * Format: int32
             * @description The seat.
             */
            seat: number;
            /**
             * Format: int32
             * @description Its team.
             */
            team: number;
            /** @description Whether the game did until a player joined. */
            was_bot?: boolean;
        };
        /** @description One seat of a new match. */
        SeatRequest: {
            bot?: boolean;
            data?: unknown;
            open?: boolean;
            /** @description A bot seat may leave this out, and an open one must. */
            player?: string;
            /** Format: int32 */
            team: number;
        };
        /** @description One seat's part of a result. It speaks of the seat's last player. */
        SeatResult: {
            /**
             * Format: int64
             * @description The first frame at which the evidence shows it wrong.
             */
            diverged_at?: number;
            /**
             * Format: int64
             * @description The frame in which it forfeited.
             */
            forfeited_at?: number;
            /** @description Every player who had it, in order, if it was given to one after the start. */
            holders?: components["schemas"]["Holder"][];
            /**
             * Format: int64
             * @description Its team's place, from 1.
             */
            place?: number;
            /** @description The matchmaker's id for its player. */
            player: string;
            /**
             * Format: int32
             * @description The seat.
             */
            seat: number;
            /**
             * @description Whether its client's state was right. One of `ok`, `diverged`, `unknown`; a later release may add more.
             * @enum {string}
             */
            sync: "ok" | "diverged" | "unknown";
            /**
             * Format: int32
             * @description Its team.
             */
            team: number;
        };
        /** @description One seat of a match. */
        SeatView: {
            /** @description Whether it forfeited because its player stayed away for too long. */
            abandoned?: boolean;
            /** @description Whether the game plays it. */
            bot?: boolean;
            /** @description Whether it has forfeited, or has been kicked. */
            forfeited?: boolean;
            /** @description Whether its chat reaches nobody. */
            muted?: boolean;
            /** @description Whether nobody has had it yet. */
            open?: boolean;
            /** @description The matchmaker's id for its player. */
            player: string;
            /**
             * Format: int32
             * @description The seat.
             */
            seat: number;
            /**
             * Format: int32
             * @description Its team.
             */
            team: number;
            /** @description What its player's client needs. Only creating, resuming, reissuing and giving the seat return this. */
            ticket?: string;
        };
        /** @description A battle server, as of its last heartbeat. */
        ServerView: {
            /**
             * Format: int64
             * @description How many it takes.
             */
            capacity: number;
            /** @description Where players reach it. */
            host: string;
            /** @description New at each start. */
            id: string;
            /** @description Its region, if it has one. */
            region?: string;
            /**
             * Format: int64
             * @description Its open rooms.
             */
            rooms: number;
            /**
             * Format: int64
             * @description The time since it was heard.
             */
            silent_ms: number;
            /**
             * Format: int64
             * @description Of logs that wait on its disk.
             */
            spool_bytes: number;
            /**
             * @description What it is doing. One of `ready`, `draining`, `lapsed`; a later release may add more.
             * @enum {string}
             */
            state: "ready" | "draining" | "lapsed";
            /** @description Of Tickwarden. */
            version: string;
        };
        /** @description The answer to signing in. */
        Session: {
            /** @description Whose it is. */
            player: components["schemas"]["Player"];
            /** @description Opens the other routes. */
            session: string;
        };
        /** @description How to sign in. */
        SignIn: {
            /** @description With `token`: the session of a guest, all of whose progress moves to the token's account. */
            guest?: string;
            /** @description For a new guest. */
            name?: string;
            /** @description A JWT. */
            token?: string;
        };
        /** @description The answer to `POST /v1/matches/{id}/spectators`. */
        SpectatorView: {
            /**
             * Format: int64
             * @description How far behind play it is kept.
             */
            spectator_delay_s: number;
            /** @description What a spectator's client needs. */
            ticket: string;
        };
        /** @description A player's rating and record in one mode. */
        Standing: {
            /** Format: int64 */
            draws: number;
            /** Format: int64 */
            losses: number;
            /** Format: int32 */
            rating: number;
            /** Format: int64 */
            wins: number;
        };
        /**
         * @description How a result is reached.
         * @enum {string}
         */
        Verify: "always" | "disputes" | "never";
        /** @description A place in a queue. */
        Waiting: {
            /** @description Which queue. */
            mode: string;
            /**
             * Format: int64
             * @description Since it was entered.
             */
            waited_s: number;
            /**
             * Format: int64
             * @description How far another's rating may be by now.
             */
            window: number;
        };
        /** @description The body of a webhook. */
        WebhookBody: {
            /** @description The match as it then was. */
            data: components["schemas"]["MatchView"];
            /** @description When, in RFC 3339. */
            timestamp: string;
            /**
             * @description What has happened. One of `match.finished`, `match.cancelled`, `match.revised`; a later release may add more.
             * @enum {string}
             */
            type: "match.finished" | "match.cancelled" | "match.revised";
        };
        /** @description A webhook that has yet to be acknowledged. */
        WebhookView: {
            /**
             * Format: int64
             * @description When that happened.
             */
            created_unix_ms: number;
            /**
             * Format: int64
             * @description How many attempts have failed.
             */
            failures: number;
            /** @description Its `webhook-id`, the same in every attempt. */
            id: string;
            /** @description Why the last one did. */
            last_error?: string;
            /** @description Its match. */
            match_id: string;
            /**
             * Format: int64
             * @description When it is tried next.
             */
            next_attempt_unix_ms: number;
            /**
             * @description Whether it is held back because the receiver has answered 410 Gone. Every webhook is then
             *     kept, and none is tried until a center is restarted.
             */
            stopped?: boolean;
            /**
             * @description What it tells of. One of `match.finished`, `match.cancelled`, `match.revised`; a later release may add more.
             * @enum {string}
             */
            type: "match.finished" | "match.cancelled" | "match.revised";
        };
        /** @description `GET /v1/webhooks` */
        Webhooks: {
            /** @description The oldest 200 that have yet to be acknowledged. */
            webhooks: components["schemas"]["WebhookView"][];
        };
        /** @description The kind of match to queue for or start. */
        Wish: {
            /** @description The `id` of one of the lobby's modes. */
            mode: string;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type AssetView = components['schemas']['AssetView'];
export type Backlog = components['schemas']['Backlog'];
export type Choices = components['schemas']['Choices'];
export type Claim = components['schemas']['Claim'];
export type Commands = components['schemas']['Commands'];
export type DamagedRecord = components['schemas']['DamagedRecord'];
export type Disconnect = components['schemas']['Disconnect'];
export type Divergence = components['schemas']['Divergence'];
export type EventRequest = components['schemas']['EventRequest'];
export type EventView = components['schemas']['EventView'];
export type Export = components['schemas']['Export'];
export type FailedRecheck = components['schemas']['FailedRecheck'];
export type Field = components['schemas']['Field'];
export type FleetStatus = components['schemas']['FleetStatus'];
export type ForfeitRequest = components['schemas']['ForfeitRequest'];
export type ForkPoint = components['schemas']['ForkPoint'];
export type GameView = components['schemas']['GameView'];
export type Games = components['schemas']['Games'];
export type Guild = components['schemas']['Guild'];
export type GuildChanges = components['schemas']['GuildChanges'];
export type GuildMember = components['schemas']['GuildMember'];
export type GuildRequest = components['schemas']['GuildRequest'];
export type GuildRole = components['schemas']['GuildRole'];
export type GuildSummary = components['schemas']['GuildSummary'];
export type Guilds = components['schemas']['Guilds'];
export type Holder = components['schemas']['Holder'];
export type Invitation = components['schemas']['Invitation'];
export type Invitee = components['schemas']['Invitee'];
export type JoinRequest = components['schemas']['JoinRequest'];
export type KeyView = components['schemas']['KeyView'];
export type Keys = components['schemas']['Keys'];
export type Leaderboard = components['schemas']['Leaderboard'];
export type Lobby = components['schemas']['Lobby'];
export type LobbyMatch = components['schemas']['LobbyMatch'];
export type LobbyMatches = components['schemas']['LobbyMatches'];
export type LobbyRegion = components['schemas']['LobbyRegion'];
export type LobbyRegions = components['schemas']['LobbyRegions'];
export type LobbySeat = components['schemas']['LobbySeat'];
export type LongCheck = components['schemas']['LongCheck'];
export type LostServer = components['schemas']['LostServer'];
export type MatchInvitation = components['schemas']['MatchInvitation'];
export type MatchPage = components['schemas']['MatchPage'];
export type MatchRecord = components['schemas']['MatchRecord'];
export type MatchRequest = components['schemas']['MatchRequest'];
export type MatchResult = components['schemas']['MatchResult'];
export type MatchState = components['schemas']['MatchState'];
export type MatchView = components['schemas']['MatchView'];
export type Me = components['schemas']['Me'];
export type Member = components['schemas']['Member'];
export type MemberView = components['schemas']['MemberView'];
export type Mode = components['schemas']['Mode'];
export type MoveView = components['schemas']['MoveView'];
export type Named = components['schemas']['Named'];
export type Netcode = components['schemas']['Netcode'];
export type OfflineView = components['schemas']['OfflineView'];
export type OnMissing = components['schemas']['OnMissing'];
export type OpenMatch = components['schemas']['OpenMatch'];
export type Party = components['schemas']['Party'];
export type PartyCode = components['schemas']['PartyCode'];
export type Pause = components['schemas']['Pause'];
export type Player = components['schemas']['Player'];
export type PlayerFile = components['schemas']['PlayerFile'];
export type PlayerReport = components['schemas']['PlayerReport'];
export type PlayerReports = components['schemas']['PlayerReports'];
export type Players = components['schemas']['Players'];
export type Problem = components['schemas']['Problem'];
export type Progress = components['schemas']['Progress'];
export type ProofView = components['schemas']['ProofView'];
export type RecheckView = components['schemas']['RecheckView'];
export type RegionView = components['schemas']['RegionView'];
export type Regions = components['schemas']['Regions'];
export type Renaming = components['schemas']['Renaming'];
export type Report = components['schemas']['Report'];
export type ReportClosing = components['schemas']['ReportClosing'];
export type ReportRequest = components['schemas']['ReportRequest'];
export type ReportTopic = components['schemas']['ReportTopic'];
export type RevisionView = components['schemas']['RevisionView'];
export type Revisions = components['schemas']['Revisions'];
export type RoleChange = components['schemas']['RoleChange'];
export type RoundTrip = components['schemas']['RoundTrip'];
export type RouteView = components['schemas']['RouteView'];
export type RouteWait = components['schemas']['RouteWait'];
export type Sample = components['schemas']['Sample'];
export type Sanction = components['schemas']['Sanction'];
export type SanctionRequest = components['schemas']['SanctionRequest'];
export type SanctionedPlayer = components['schemas']['SanctionedPlayer'];
export type SanctionedPlayers = components['schemas']['SanctionedPlayers'];
export type SeatReport = components['schemas']['SeatReport'];
export type SeatRequest = components['schemas']['SeatRequest'];
export type SeatResult = components['schemas']['SeatResult'];
export type SeatView = components['schemas']['SeatView'];
export type ServerView = components['schemas']['ServerView'];
export type Session = components['schemas']['Session'];
export type SignIn = components['schemas']['SignIn'];
export type SpectatorView = components['schemas']['SpectatorView'];
export type Standing = components['schemas']['Standing'];
export type Verify = components['schemas']['Verify'];
export type Waiting = components['schemas']['Waiting'];
export type WebhookBody = components['schemas']['WebhookBody'];
export type WebhookView = components['schemas']['WebhookView'];
export type Webhooks = components['schemas']['Webhooks'];
export type Wish = components['schemas']['Wish'];
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
