// The Tickwarden client. Generated from sdk/c/src by `UPDATE_EXPECT=1 cargo test -p tickwarden-c`.
//
// Text is UTF-8 and ends with a zero. No pointer may be null unless its function says so. A struct
// is passed with its `sizeof`, so that a later library can add fields at its end.
//
// A client belongs to one thread at a time, and calls its game only from within tw_poll.

#ifndef TICKWARDEN_H
#define TICKWARDEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The release that this header is from.
#define TW_VERSION "0.2.0"

// How a call went. From 2 up, `tw_last_error` says more. A later library may add codes.
enum TwResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It was done.
    TW_RESULT_OK = 0,
    // There is nothing to give, which is no error.
    TW_RESULT_NOTHING = 1,
    // An argument is unusable, or the client is in use. The call did nothing.
    TW_RESULT_MISUSE = 2,
    // The match has not started, or has ended. No code under 20 does the client harm.
    TW_RESULT_NOT_PLAYING = 10,
    // The command is too long.
    TW_RESULT_TOO_LARGE = 11,
    // Too many commands are on their way.
    TW_RESULT_BACKLOG = 12,
    // There is no connection just now. Until there is, only commands and a surrender are taken.
    TW_RESULT_NOT_CONNECTED = 13,
    // The text cannot be sent as chat.
    TW_RESULT_BAD_CHAT = 14,
    // The text is no ticket. After this and all that follow, a client can only be freed.
    TW_RESULT_BAD_TICKET = 20,
    // An option cannot be used.
    TW_RESULT_BAD_OPTIONS = 21,
    // The ticket opens no seat.
    TW_RESULT_UNKNOWN_TICKET = 22,
    // The server did not answer.
    TW_RESULT_UNREACHABLE = 23,
    // The client's game or protocol is not the match's.
    TW_RESULT_OUTDATED = 24,
    // Another client has the seat.
    TW_RESULT_REPLACED = 25,
    // The seat has left the match for good.
    TW_RESULT_FORFEITED = 26,
    // The match never started, or an operator cancelled it.
    TW_RESULT_CANCELLED = 27,
    // The room closed before this client's game ended.
    TW_RESULT_INTERRUPTED = 28,
    // One side sent what the other could not accept.
    TW_RESULT_PROTOCOL = 29,
    // The game refused or failed a call.
    TW_RESULT_GAME_FAILED = 30,
    // A fault in this library.
    TW_RESULT_INTERNAL = 31,
    // One of the match's assets cannot be fetched.
    TW_RESULT_MISSING_ASSET = 32,
    // The match has no room for now. Once it is resumed, a new client can take the same ticket.
    TW_RESULT_SUSPENDED = 33,
    // An offline run's file cannot be read or written.
    TW_RESULT_RUN_FILE = 34,
    // An offline run is over, and no center has answered. A new client with the ticket tries again.
    TW_RESULT_NOT_UPLOADED = 35,
    // The center will not take an offline run.
    TW_RESULT_UPLOAD_REFUSED = 36,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwResult TwResult;
#else
typedef uint32_t TwResult;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event is. Skip a kind that you do not know.
enum TwEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // None of those below.
    TW_EVENT_KIND_OTHER = 0,
    // A line of chat, perhaps this client's own.
    TW_EVENT_KIND_CHAT = 1,
    // Commands were left out of the log.
    TW_EVENT_KIND_REFUSED = 2,
    // A pause, a resume, a surrender or a line of chat had no effect.
    TW_EVENT_KIND_DECLINED = 3,
    // The match goes on at another server.
    TW_EVENT_KIND_MOVED = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwEventKind TwEventKind;
#else
typedef uint32_t TwEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why something was refused or declined.
enum TwReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // None of those below.
    TW_REASON_OTHER = 0,
    // The match was not being played.
    TW_REASON_NOT_PLAYING = 1,
    // The seat sent more commands than its budget.
    TW_REASON_OVER_BUDGET = 2,
    // The commands could not be logged within their lifetime.
    TW_REASON_EXPIRED = 3,
    // This team has used up its time for pauses.
    TW_REASON_NO_PAUSE_LEFT = 4,
    // The match is paused already.
    TW_REASON_ALREADY_PAUSED = 5,
    // This team has not paused the match.
    TW_REASON_NOT_OWN_PAUSE = 6,
    // Too many lines of chat came in too short a time.
    TW_REASON_CHAT_TOO_FAST = 7,
    // The client finished before the server answered, so it may not have arrived.
    TW_REASON_UNANSWERED = 8,
    // This seat has been muted.
    TW_REASON_MUTED = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwReason TwReason;
#else
typedef uint32_t TwReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Who hears a line of chat.
enum TwAudience
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Every seat.
    TW_AUDIENCE_ALL = 0,
    // The seats of the speaker's team.
    TW_AUDIENCE_TEAM = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwAudience TwAudience;
#else
typedef uint32_t TwAudience;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How packets reach the server.
enum TwTransport
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // UDP, and TCP where that gets no answer.
    TW_TRANSPORT_AUTO = 0,
    // The main path.
    TW_TRANSPORT_UDP = 1,
    // For networks that block UDP.
    TW_TRANSPORT_TCP = 2,
    // Plain `ws://`, for networks that pass only what looks like HTTP. The packets are sealed as ever.
    TW_TRANSPORT_WEB_SOCKET = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwTransport TwTransport;
#else
typedef uint32_t TwTransport;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a client that has no server waits for.
enum TwWaitCause
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The server cannot be reached from here.
    TW_WAIT_CAUSE_CONNECTION = 0,
    // Neither the server nor a center answers.
    TW_WAIT_CAUSE_CENTER = 1,
    // The match is moving to another server.
    TW_WAIT_CAUSE_NEW_SERVER = 2,
    // The server was lost, and no other has room yet.
    TW_WAIT_CAUSE_FREE_SERVER = 3,
    // The server was lost, and the match is waiting for the other players.
    TW_WAIT_CAUSE_OTHER_PLAYERS = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwWaitCause TwWaitCause;
#else
typedef uint32_t TwWaitCause;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a client is doing.
enum TwStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It has not yet heard from the server.
    TW_STATUS_CONNECTING = 0,
    // The game has started. The match waits for `tw_ready`, and for the other seats.
    TW_STATUS_LOADING = 1,
    // Frames are coming in.
    TW_STATUS_PLAYING = 2,
    // It is over a second behind, and runs frames as fast as its budget lets it.
    TW_STATUS_CATCHING_UP = 3,
    // A seat has stopped the frame clock.
    TW_STATUS_PAUSED = 4,
    // Its state was found wrong, and is being put right.
    TW_STATUS_REPAIRING = 5,
    // The connection is lost. Commands are kept for the next.
    TW_STATUS_RECONNECTING = 6,
    // There is nothing left to play, and it waits for the center.
    TW_STATUS_ENDING = 7,
    // It is done, or its poll has failed. It can be freed.
    TW_STATUS_FINISHED = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TwStatus TwStatus;
#else
typedef uint32_t TwStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A player's or a spectator's connection to a match.
typedef struct TwClient TwClient;

// How a client behaves. Have `tw_default_options` fill it, and then set fields.
typedef struct TwOptions {
    // A `TwTransport`.
    uint32_t transport;
    // A poll starts no further frame once it has taken this long.
    uint32_t time_budget_us;
    // The most frames that one poll runs.
    uint32_t frames_per_poll;
    // The longest that frames are held back to even out their arrival.
    uint32_t max_buffer_ms;
    // Memory for the saved states of the last seconds, which explain a divergence.
    size_t history_bytes;
    // For a center on HTTPS, the authorities to trust, as PEM. Null means the system's.
    const char *trusted_roots;
    // A second state of the game, which is run ahead with this seat's pending commands. The game
    // must save and load. Null means no prediction.
    void *predicted_state;
    // The folder in which matches' assets are kept. Null means `.tickwarden/assets` in the home folder,
    // and an empty text means none.
    const char *asset_cache;
    // The folder in which offline runs are kept, so that a new client can go on with one. Null means
    // `.tickwarden/runs` in the home folder, and an empty text means none.
    const char *run_folder;
} TwOptions;

// A game: it runs one call of the game ABI on `state`, and gives its reply. That is a status and a
// length, each a little-endian `uint32_t`, and then that many bytes. It must stay as it is until
// the next call on that state.
//
// The function must return, and not throw or jump out. `tickwarden_game.h` helps to write one.
typedef const uint8_t *(*TwGameFn)(void *state, uint32_t call, const uint8_t *input, size_t length);

// Something that the server said. Fields that its kind does not use are zero.
typedef struct TwEvent {
    // Which.
    TwEventKind kind;
    // Refused, declined: why.
    TwReason reason;
    // Chat: who said it.
    uint32_t seat;
    // Chat: to whom.
    TwAudience audience;
    // Refused: the number of the first command.
    uint32_t first_command;
    // Refused: that of the last.
    uint32_t last_command;
    // Moved: how far the game has gone back. This seat's commands since are sent again.
    uint32_t frames_lost;
    // Chat: a player's own words, to show as text and never as markup. DeclineReason: the reason in
    // English. It is never null, and lasts until the next `tw_next_event`.
    const char *text;
} TwEvent;

// How the way to the server fares. The counts run from the client's start.
typedef struct TwLinkStats {
    // The one in use, or auto while there is no connection.
    TwTransport transport;
    // Smoothed, or 0 until it has been measured.
    uint32_t round_trip_us;
    // How far round trips stray from that, on average.
    uint32_t jitter_us;
    // The share of the server's recent packets that were lost, from 0 to 1.
    float loss_down;
    // The same for this client's.
    float loss_up;
    // The time since the server was last heard. Over half a second means trouble.
    uint32_t silence_ms;
    // How long frames are held back.
    uint32_t buffer_ms;
    // How many frames had not come when it was time to run them.
    uint32_t frames_waited_for;
    // How many connections it has had after the first.
    uint32_t reconnects;
    // Packets that were forged, damaged or repeats.
    uint32_t packets_dropped;
    // Without the headers of IP, UDP and TCP.
    uint64_t bytes_down;
    // Likewise.
    uint64_t bytes_up;
} TwLinkStats;

// Why a client has no server to play on.
typedef struct TwWaiting {
    // What it waits for.
    TwWaitCause cause;
    // The time since it last heard its server.
    uint32_t elapsed_ms;
    // How much longer it will try, if nothing changes.
    uint32_t gives_up_in_ms;
} TwWaiting;

// How one seat is doing, as the server last said.
typedef struct TwSeatStatus {
    // How far it has loaded before the start; 100 means loaded.
    uint32_t loading_percent;
    // How far its game is behind, or 0 if it keeps up.
    uint32_t behind_ms;
    // Whether its client is away.
    bool is_away;
    // If so, the playing time until it forfeits.
    uint32_t forfeits_in_ms;
    // The time for pauses that its team has left, before any present one. 0 until the start.
    uint32_t pause_budget_ms;
} TwSeatStatus;

// How much this seat may send. Each command takes its length and 8 bytes more from the budget.
typedef struct TwInputBudget {
    // What is left now. Commands that fit in it are not refused as over budget.
    uint32_t left_bytes;
    // The size of a full budget.
    uint32_t burst_bytes;
    // How fast it refills, per second of play.
    uint32_t bytes_per_s;
    // The length of the longest command.
    uint32_t max_command_bytes;
} TwInputBudget;

// A client after a poll. Its texts last until `tw_free`.
typedef struct TwClientState {
    // What it is doing.
    TwStatus status;
    // Its seat, or -1 for a spectator.
    int32_t seat;
    // The last frame that the game has run.
    uint32_t frame;
    // Draw the frame before that, blended toward it by this, from 0 to 1.
    float fraction;
    // Whether `predicted_state` is the one to draw just now.
    bool is_predicting;
    // Its frame; or, if it is not, `frame` again.
    uint32_t predicted_frame;
    // Likewise.
    float predicted_fraction;
    // From 0 to 1 while it catches up, and otherwise 1.
    float catch_up_fraction;
    // How many frames are known to exist beyond `frame`. This and the next four are a player's.
    uint32_t frames_behind;
    // The real time between frames, or 0 until the server has said.
    uint32_t frame_period_us;
    // How often this client has diverged and been repaired.
    uint32_t repairs;
    // The seat that has paused the match, or -1.
    int32_t paused_by;
    // When it goes on by itself.
    uint32_t resumes_in_ms;
    // The match's id.
    const char *match_id;
    // Why prediction has stopped, or null.
    const char *prediction_fault;
    // For a spectator that has finished, the center's result as JSON. Otherwise null.
    const char *result;
    // Whether the server runs the game and sends only this seat's views, once the server has said.
    bool is_streamed;
} TwClientState;

// How a client's own game ended. It is a claim: the result is the center's. Its pointers last until
// the next `tw_poll` or `tw_ending`.
typedef struct TwEnding {
    // The frame on which it ended.
    uint32_t frame;
    // How many places there are.
    uint32_t team_count;
    // Each team's, from 1.
    const uint8_t *places;
    // JSON, or empty.
    const char *summary;
    // The state's hash after that frame.
    uint8_t hash[16];
} TwEnding;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Fills in the defaults.
TwResult tw_default_options(struct TwOptions *options, size_t size);

// Prepares to take the seat that `ticket` opens. `game` is the `name@version` that `function`
// plays on `state`, both of which must last until `tw_free`. `options` may be null. It blocks only
// to look up the server's name. On failure `*client` is null.
TwResult tw_connect(const char *ticket,
                    const char *game,
                    TwGameFn function,
                    void *state,
                    const struct TwOptions *options,
                    size_t size,
                    struct TwClient **client);

// The same with a spectator's ticket. Such a client takes only `tw_poll`, `tw_ending` and
// `tw_free`, and runs one thread for its HTTP requests.
TwResult tw_spectate(const char *ticket,
                     const char *game,
                     TwGameFn function,
                     void *state,
                     const struct TwOptions *options,
                     size_t size,
                     struct TwClient **client);

// Says goodbye to the server and frees the client. The seat then counts as away, and a new client
// may take it. Null is allowed. If something that was sent is still on its way, this first waits
// up to a second, as `tw_leave` does.
TwResult tw_free(struct TwClient *client);

// Takes the oldest event, or gives `TW_RESULT_NOTHING`. The last 256 are kept.
TwResult tw_next_event(struct TwClient *client, struct TwEvent *event, size_t size);

// Fills in `stats`.
TwResult tw_link_stats(struct TwClient *client, struct TwLinkStats *stats, size_t size);

// Fills in `waiting`, or gives `TW_RESULT_NOTHING` while the client has a server.
TwResult tw_waiting(struct TwClient *client, struct TwWaiting *waiting, size_t size);

// Fills in `status`, or gives `TW_RESULT_NOTHING` past the last seat and before the game's start.
TwResult tw_seat_status(struct TwClient *client,
                        uint32_t seat,
                        struct TwSeatStatus *status,
                        size_t size);

// What went wrong in this thread's last call that failed. It is valid until the next that does.
const char *tw_last_error(void);

// Shows the other seats how far this one has loaded, from 0 to 99.
TwResult tw_report_progress(struct TwClient *client, uint8_t percent);

// Says that this seat has loaded. The match starts when all have.
TwResult tw_ready(struct TwClient *client);

// Has an offline run go this many times as fast as real time, within the match's `max_speed`. With
// infinity, each poll runs as many frames as its budget allows. Live play ignores it.
TwResult tw_set_speed(struct TwClient *client, double speed);

// Sends a command. It is in the log once, unless an event refuses it or the match ends first.
// Unless `lifetime_ms` is 0, it is refused if its frame cannot be back within that. `number`, which
// may be null, gets what such an event would call it.
TwResult tw_send(struct TwClient *client,
                 const uint8_t *command,
                 size_t length,
                 uint32_t lifetime_ms,
                 uint32_t *number);

// Sets the input that the player holds, such as a stick. The game gets it as a command, but only when
// it has changed, and a value that a newer one overtakes is left out. With prediction it is aimed at
// the predicted frame.
TwResult tw_set_input(struct TwClient *client,
                      const uint8_t *input,
                      size_t length);

// Fills in `budget`, or gives `TW_RESULT_NOTHING` until the server has stated its limits.
TwResult tw_input_budget(struct TwClient *client, struct TwInputBudget *budget, size_t size);

// Says a line to a `TwAudience`. It works while loading too.
TwResult tw_chat(struct TwClient *client, uint32_t audience, const char *text);

// Asks to stop the frame clock, at the cost of this team's budget.
TwResult tw_pause(struct TwClient *client);

// Asks to end this team's pause, after a countdown of three seconds.
TwResult tw_resume(struct TwClient *client);

// Gives the seat up for good. Poll on until it has finished.
TwResult tw_surrender(struct TwClient *client);

// Waits up to `patience_ms` for the server to have all that was sent, and then says goodbye. It
// gives `TW_RESULT_NOT_CONNECTED` if something may not have arrived. The client has then finished
// either way, and must still be freed.
TwResult tw_leave(struct TwClient *client, uint32_t patience_ms);

// Reads what has arrived, has the game run the frames that are due, sends what waits, and fills in
// `state`, even if the client has failed. It never blocks. Call it once per display frame; after
// three seconds without a poll the seat counts as away.
TwResult tw_poll(struct TwClient *client, struct TwClientState *state, size_t size);

// Fills in `ending`, or gives `TW_RESULT_NOTHING` if the game has not ended. A client that diverged
// or surrendered can finish without one.
TwResult tw_ending(struct TwClient *client, struct TwEnding *ending, size_t size);

// This library's release, in the form of `TW_VERSION`. A library also serves programs that were
// built with an earlier release's header, but not with a later one's.
const char *tw_version(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TICKWARDEN_H */
