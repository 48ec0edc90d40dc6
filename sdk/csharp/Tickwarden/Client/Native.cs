#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Tickwarden
{
    /// <summary>tickwarden.h. Every struct is blittable, so no call marshals or allocates.</summary>
    internal static unsafe class Native
    {
#if TICKWARDEN_STATIC || (UNITY_IOS && !UNITY_EDITOR)
        private const string Library = "__Internal";
#else
        private const string Library = "tickwarden_c";
#endif
        private const CallingConvention C = CallingConvention.Cdecl;

        [UnmanagedFunctionPointer(C)]
        internal delegate IntPtr GameFn(IntPtr state, uint call, byte* input, nuint length);

#pragma warning disable CS0649 // The library fills these in.
        internal struct Options
        {
            internal Transport Transport;
            internal uint TimeBudgetUs, FramesPerPoll, MaxBufferMs;
            internal nuint HistoryBytes;
            internal byte* TrustedRoots;
            internal IntPtr PredictedState;
            internal byte* AssetCache;
            internal byte* RunFolder;
        }

        internal struct State
        {
            internal Status Status;
            internal int Seat, Frame;
            internal float Fraction;
            internal byte IsPredicting;
            internal int PredictedFrame;
            internal float PredictedFraction, CatchUpFraction;
            internal int FramesBehind, FramePeriodUs, Repairs, PausedBy, ResumesInMs;
            internal IntPtr MatchId, PredictionFault, Result;
            internal byte IsStreamed;
        }

        internal struct Ending
        {
            internal int Frame, TeamCount;
            internal byte* Places;
            internal IntPtr Summary;
            internal fixed byte Hash[16];
        }

        internal struct Event
        {
            internal EventKind Kind;
            internal Reason Reason;
            internal int Seat;
            internal Audience Audience;
            internal uint FirstCommand, LastCommand;
            internal int FramesLost;
            internal IntPtr Text;
        }
#pragma warning restore CS0649

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tw_last_error();

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tw_version();

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_default_options(Options* options, nuint size);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_connect(
            byte* ticket, byte* game, IntPtr function, IntPtr state, Options* options, nuint size, IntPtr* client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_spectate(
            byte* ticket, byte* game, IntPtr function, IntPtr state, Options* options, nuint size, IntPtr* client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_free(IntPtr client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_poll(ClientHandle client, State* state, nuint size);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_ending(ClientHandle client, Ending* ending, nuint size);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_next_event(ClientHandle client, Event* next, nuint size);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_link_stats(ClientHandle client, LinkStats* stats, nuint size);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_seat_status(ClientHandle client, uint seat, SeatStatus* status, nuint size);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_report_progress(ClientHandle client, byte percent);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_ready(ClientHandle client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_send(
            ClientHandle client, byte* command, nuint length, uint lifetimeMs, uint* number);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_set_input(ClientHandle client, byte* input, nuint length);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_chat(ClientHandle client, Audience audience, byte* text);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_pause(ClientHandle client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_resume(ClientHandle client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_surrender(ClientHandle client);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_set_speed(ClientHandle client, double speed);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_waiting(ClientHandle client, Waiting* waiting, nuint size);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_input_budget(ClientHandle client, InputBudget* budget, nuint size);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Result tw_leave(ClientHandle client, uint patienceMs);
    }
}
