#nullable enable
using System;

namespace Tickwarden
{
    /// <summary>What an entry is. A game skips one of any other kind.</summary>
    public enum EntryKind
    {
        /// <summary>A client sent the body, which can be anything.</summary>
        Command = 0,
        /// <summary>The seat's client is away, and may return.</summary>
        Disconnected = 1,
        /// <summary>The seat's client is back.</summary>
        Reconnected = 2,
        /// <summary>The seat has left for good.</summary>
        Forfeited = 3,
        /// <summary>This is the last frame, and the game must give its outcome. It has no seat.</summary>
        End = 4,
        /// <summary>The studio's backend has posted the body, which is JSON. Its seat is 255 if it has none.</summary>
        Backend = 5,
        /// <summary>A player has been given the seat. The body is its new data: JSON, or nothing.</summary>
        Joined = 6,
    }

    /// <summary>One thing in a frame: a seat's command, or an event that the server decided.</summary>
    public readonly ref struct Entry
    {
        internal Entry(EntryKind kind, int seat, ReadOnlySpan<byte> body)
        {
            (Kind, Seat) = (kind, seat);
            Body = body;
        }

        /// <summary>What it is.</summary>
        public EntryKind Kind { get; }

        /// <summary>Whose it is.</summary>
        public int Seat { get; }

        /// <summary>The command, or the event's cause or data.</summary>
        public ReadOnlySpan<byte> Body { get; }
    }

    /// <summary>One frame of the log. <c>foreach</c> gives its entries, in the order to apply them.</summary>
    public readonly ref struct Frame
    {
        private readonly ReadOnlySpan<byte> entries;

        internal Frame(ReadOnlySpan<byte> input)
        {
            var reader = new Reader(input);
            Number = reader.ReadInt32();
            entries = reader.Rest;
        }

        /// <summary>The frame's number, from 1.</summary>
        public int Number { get; }

        /// <summary>For <c>foreach</c>.</summary>
        public Enumerator GetEnumerator() => new Enumerator(entries);

        /// <summary>Goes through a frame's entries.</summary>
        public ref struct Enumerator
        {
            private Reader reader;

            internal Enumerator(ReadOnlySpan<byte> entries)
            {
                reader = new Reader(entries);
                Current = default;
            }

            /// <summary>The entry that it is at.</summary>
            public Entry Current { get; private set; }

            /// <summary>Goes to the next, if there is one.</summary>
            public bool MoveNext()
            {
                Current = new Entry((EntryKind)reader.ReadByte(), reader.ReadByte(), reader.ReadBytes());
                return !reader.IsCut;
            }
        }
    }
}
