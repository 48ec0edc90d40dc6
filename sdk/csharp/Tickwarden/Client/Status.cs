#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Tickwarden
{
    /// <summary>What a client is doing.</summary>
    public enum Status
    {
        /// <summary>It has not yet heard from the server.</summary>
        Connecting = 0,
        /// <summary>The game has started. The match waits for <see cref="Client.Ready"/>, and for the other seats.</summary>
        Loading = 1,
        /// <summary>Frames are coming in.</summary>
        Playing = 2,
        /// <summary>It is over a second behind, and runs frames as fast as its budget lets it.</summary>
        CatchingUp = 3,
        /// <summary>A seat has stopped the frame clock.</summary>
        Paused = 4,
        /// <summary>Its state was found wrong, and is being put right.</summary>
        Repairing = 5,
        /// <summary>The connection is lost. Commands are kept for the next.</summary>
        Reconnecting = 6,
        /// <summary>There is nothing left to play, and it waits for the center.</summary>
        Ending = 7,
        /// <summary>It is done, or its poll has thrown. It can be disposed of.</summary>
        Finished = 8,
    }

    /// <summary>How a client's own game ended. It is a claim: the result is the center's.</summary>
    public sealed class Ending
    {
        internal unsafe Ending(Native.Ending* native)
        {
            Frame = native->Frame;
            Hash = new ReadOnlySpan<byte>(native->Hash, 16).ToArray();
            byte[] places = new ReadOnlySpan<byte>(native->Places, native->TeamCount).ToArray();
            Outcome = new Outcome(places, Marshal.PtrToStringUTF8(native->Summary));
        }

        /// <summary>The frame on which it ended.</summary>
        public int Frame { get; }

        /// <summary>The state's hash after that frame.</summary>
        public byte[] Hash { get; }

        /// <summary>What the game said.</summary>
        public Outcome Outcome { get; }
    }
}
