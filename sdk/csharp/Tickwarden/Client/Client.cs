#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Tickwarden
{
    /// <summary>
    /// One seat's connection to a match, or a spectator's. Use it from one thread. Polling, sending
    /// a command and reading its numbers allocate nothing.
    /// </summary>
    public sealed unsafe class Client : IDisposable
    {
        private readonly ClientHandle handle;
        private Native.State state = new Native.State { Seat = -1, PausedBy = -1, CatchUpFraction = 1 };

        private Client(string ticket, string version, IGame game, ClientOptions options, bool isSpectator)
        {
            if (ReferenceEquals(game ?? throw new ArgumentNullException(nameof(game)), options.Prediction))
            {
                throw new ArgumentException("the prediction must be a second instance", nameof(options));
            }
            LibraryVersion.Require();
            Native.Options native;
            nuint size = (nuint)sizeof(Native.Options);
            Require(Native.tw_default_options(&native, size));
            options.Apply(ref native);
            fixed (byte* ticketText = Utf8(ticket), versionText = Utf8(version), roots = Utf8(options.TrustedRoots))
            fixed (byte* assetCache = Utf8(options.AssetCache), runFolder = Utf8(options.RunFolder))
            {
                handle = new ClientHandle(game, options.Prediction);
                native.TrustedRoots = roots;
                native.AssetCache = assetCache;
                native.RunFolder = runFolder;
                native.PredictedState = handle.PredictedState;
                IntPtr client, function = PinnedGame.Function, first = handle.Game.State;
                Result result = isSpectator
                    ? Native.tw_spectate(ticketText, versionText, function, first, &native, size, &client)
                    : Native.tw_connect(ticketText, versionText, function, first, &native, size, &client);
                handle.Adopt(client);
                if (result != Result.Ok)
                {
                    handle.Dispose();
                    Require(result);
                }
            }
        }

        /// <summary>What it was doing at the last poll, as of which all these are.</summary>
        public Status Status => state.Status;

        /// <summary>Its seat, or -1 for a spectator and before the first poll.</summary>
        public int Seat => state.Seat;

        /// <summary>The last frame that the game has run.</summary>
        public int Frame => state.Frame;

        /// <summary>Draw the frame before that, blended toward it by this, from 0 to 1.</summary>
        public float Fraction => state.Fraction;

        /// <summary>Whether <see cref="ClientOptions.Prediction"/> is the one to draw just now.</summary>
        public bool IsPredicting => state.IsPredicting != 0;

        /// <summary>Its frame; or, if it is not, <see cref="Frame"/> again.</summary>
        public int PredictedFrame => state.PredictedFrame;

        /// <summary>Likewise for <see cref="Fraction"/>.</summary>
        public float PredictedFraction => state.PredictedFraction;

        /// <summary>From 0 to 1 while it catches up, and otherwise 1.</summary>
        public float CatchUpFraction => state.CatchUpFraction;

        /// <summary>How many frames are known to exist beyond <see cref="Frame"/>.</summary>
        public int FramesBehind => state.FramesBehind;

        /// <summary>The real time between frames, or zero until the server has said.</summary>
        public TimeSpan FramePeriod => new TimeSpan(10L * state.FramePeriodUs);

        /// <summary>How often this client has diverged and been repaired.</summary>
        public int Repairs => state.Repairs;

        /// <summary>The seat that has paused the match, or -1.</summary>
        public int PausedBy => state.PausedBy;

        /// <summary>When it goes on by itself.</summary>
        public TimeSpan ResumesIn => new TimeSpan(TimeSpan.TicksPerMillisecond * state.ResumesInMs);

        /// <summary>Whether the server runs the game and sends only this seat's views, once the server has said.</summary>
        public bool IsStreamed => state.IsStreamed != 0;

        /// <summary>The match's id.</summary>
        public string? MatchId { get; private set; }

        /// <summary>Why prediction has stopped, if it has.</summary>
        public string? PredictionFault { get; private set; }

        /// <summary>For a spectator that has finished, the center's result as JSON.</summary>
        public string? ResultJson { get; private set; }

        /// <summary>
        /// Prepares to take the seat that a ticket opens. <paramref name="version"/> is the game's
        /// <c>name@version</c>. It blocks only to look up the server's name.
        /// </summary>
        /// <exception cref="TickwardenException">The ticket is damaged or is for another version, or the native library is wrong.</exception>
        public static Client Connect(string ticket, string version, IGame game, ClientOptions? options = null) =>
            new Client(ticket, version, game, options ?? new ClientOptions(), isSpectator: false);

        /// <summary>The same with a spectator's ticket. Such a client can only be polled, and asked its ending.</summary>
        public static Client Spectate(string ticket, string version, IGame game, ClientOptions? options = null) =>
            new Client(ticket, version, game, options ?? new ClientOptions(), isSpectator: true);

        /// <summary>
        /// Reads what has arrived, has the game run the frames that are due, and sends what waits. It
        /// never blocks. Call it once per display frame: after three seconds the seat counts as away.
        /// </summary>
        /// <exception cref="TickwardenException">The client cannot go on.</exception>
        public Status Poll()
        {
            Native.State now = state;
            Result result = Native.tw_poll(handle, &now, (nuint)sizeof(Native.State));
            state = now;
            Require(result, handle.Game.Failure);
            if (!handle.IsClosed)
            {
                MatchId ??= Marshal.PtrToStringUTF8(now.MatchId);
                PredictionFault ??= Marshal.PtrToStringUTF8(now.PredictionFault);
                ResultJson ??= Marshal.PtrToStringUTF8(now.Result);
            }
            return Status;
        }

        /// <summary>Shows the other seats how far this one has loaded its assets, from 0 to 99.</summary>
        public void ReportProgress(int percent) =>
            Require(Native.tw_report_progress(handle, (byte)Math.Clamp(percent, 0, 99)));

        /// <summary>Says that this seat has loaded. The match starts when all have.</summary>
        public void Ready() => Require(Native.tw_ready(handle));

        /// <summary>
        /// Has an offline run go this many times as fast as real time, within the match's bound. With infinity,
        /// each poll runs as many frames as its budget allows. Live play ignores it.
        /// </summary>
        public void SetSpeed(double speed) => Require(Native.tw_set_speed(handle, speed));

        /// <summary>Sends a command. It is in the log once, unless an event refuses it or the match ends.</summary>
        public Result Send(ReadOnlySpan<byte> command) => Send(command, 0, out _);

        /// <summary>
        /// The same, with the number by which an event would name it. Unless the lifetime is 0, the
        /// command is refused if its frame cannot be back within that.
        /// </summary>
        public Result Send(ReadOnlySpan<byte> command, uint lifetimeMs, out uint number)
        {
            number = 0;
            fixed (byte* bytes = &MemoryMarshal.GetReference(command))
            fixed (uint* sent = &number)
            {
                return Harmless(Native.tw_send(handle, bytes, (nuint)command.Length, lifetimeMs, sent));
            }
        }

        /// <summary>
        /// Sets the input that the player holds, such as a stick. The game gets it as a command, but only when
        /// it has changed, and a value that a newer one overtakes is left out. With prediction it is aimed at
        /// <see cref="PredictedFrame"/>.
        /// </summary>
        public Result SetInput(ReadOnlySpan<byte> input)
        {
            fixed (byte* bytes = &MemoryMarshal.GetReference(input))
            {
                return Harmless(Native.tw_set_input(handle, bytes, (nuint)input.Length));
            }
        }

        /// <summary>How much this seat may send. False until the server has stated its limits.</summary>
        public bool TryGetInputBudget(out InputBudget budget)
        {
            budget = default;
            fixed (InputBudget* native = &budget)
            {
                return Require(Native.tw_input_budget(handle, native, (nuint)sizeof(InputBudget)));
            }
        }

        /// <summary>Says a line to the seats that are connected. It works while loading too.</summary>
        public Result Chat(Audience audience, string text)
        {
            fixed (byte* bytes = Utf8(text))
            {
                return Harmless(Native.tw_chat(handle, audience, bytes));
            }
        }

        /// <summary>Asks to stop the frame clock, at the cost of this team's budget.</summary>
        public Result Pause() => Harmless(Native.tw_pause(handle));

        /// <summary>Asks to end this team's pause, after a countdown of three seconds.</summary>
        public Result Resume() => Harmless(Native.tw_resume(handle));

        /// <summary>Gives the seat up for good. Poll on until it has finished.</summary>
        public Result Surrender() => Harmless(Native.tw_surrender(handle));

        /// <summary>Takes the oldest event, if there is one. The last 256 are kept.</summary>
        public bool TryTakeEvent(out MatchEvent next)
        {
            Native.Event native;
            bool isThere = Require(Native.tw_next_event(handle, &native, (nuint)sizeof(Native.Event)));
            next = isThere ? new MatchEvent(native) : default;
            GC.KeepAlive(handle);
            return isThere;
        }

        /// <summary>How the way to the server fares.</summary>
        public LinkStats GetLinkStats()
        {
            LinkStats stats;
            Require(Native.tw_link_stats(handle, &stats, (nuint)sizeof(LinkStats)));
            return stats;
        }

        /// <summary>What the client waits for. False while it has a server.</summary>
        public bool TryGetWaiting(out Waiting waiting)
        {
            waiting = default;
            fixed (Waiting* native = &waiting)
            {
                return Require(Native.tw_waiting(handle, native, (nuint)sizeof(Waiting)));
            }
        }

        /// <summary>How a seat is doing. False past the last seat, and before the game's start.</summary>
        public bool TryGetSeatStatus(int seat, out SeatStatus status)
        {
            status = default;
            fixed (SeatStatus* native = &status)
            {
                return Require(Native.tw_seat_status(handle, unchecked((uint)seat), native, (nuint)sizeof(SeatStatus)));
            }
        }

        /// <summary>How this client's game ended. One that diverged or surrendered can finish without that.</summary>
        public Ending? GetEnding()
        {
            Native.Ending native;
            bool isThere = Require(Native.tw_ending(handle, &native, (nuint)sizeof(Native.Ending)));
            Ending? ending = isThere ? new Ending(&native) : null;
            GC.KeepAlive(handle);
            return ending;
        }

        /// <summary>
        /// Waits up to this long for the server to have all that was sent, and then says goodbye. It returns
        /// false if something may not have arrived. The client must still be disposed.
        /// </summary>
        public bool Leave(uint patienceMs) => Harmless(Native.tw_leave(handle, patienceMs)) == Result.Ok;

        /// <summary>
        /// Says goodbye to the server. The seat then counts as away, and a new client may take it. If something
        /// that was sent is still on its way, this first waits up to a second, as <see cref="Leave"/> does.
        /// </summary>
        public void Dispose() => handle.Dispose();

        /// <summary>A zero would end the text early. As another control character, it gets the text refused.</summary>
        private static byte[]? Utf8(string? text) =>
            text == null ? null : Encoding.UTF8.GetBytes(text.Replace('\0', '\u0001') + "\0");

        private static Result Harmless(Result result)
        {
            Require(result >= Result.NotPlaying && result < Result.BadTicket ? Result.Ok : result);
            return result;
        }

        /// <summary>Whether there was something to give.</summary>
        private static bool Require(Result result, Exception? cause = null) =>
            result == Result.Ok || (result == Result.Nothing
                ? false
                : throw new TickwardenException(
                    result, Marshal.PtrToStringUTF8(Native.tw_last_error()), result == Result.GameFailed ? cause : null));
    }
}
