#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Tickwarden
{
    /// <summary>All that a game is told before frame 1. It names no player.</summary>
    public sealed class Setup
    {
        internal Setup(ReadOnlySpan<byte> input)
        {
            var reader = new Reader(input);
            reader.ReadInt32(); // Its version. A later one only appends.
            Seed = unchecked((ulong)reader.ReadInt64());
            FrameRate = reader.ReadInt32();
            Config = Encoding.UTF8.GetString(reader.ReadBytes());
            var seats = new List<SeatSetup>();
            for (int left = reader.ReadInt32(); left > 0 && !reader.IsCut; left--)
            {
                var seat = new SeatSetup(reader.ReadBytes());
                TeamCount = Math.Max(TeamCount, seat.Team + 1);
                seats.Add(seat);
            }
            var assets = new List<byte[]>();
            for (int left = reader.Rest.IsEmpty ? 0 : reader.ReadInt32(); left > 0 && !reader.IsCut; left--)
            {
                assets.Add(reader.ReadBytes().ToArray());
            }
            Assets = assets;
            Seats = reader.IsCut ? throw new FormatException("the setup is cut short") : seats;
        }

        /// <summary>The source of all the match's randomness.</summary>
        public ulong Seed { get; }

        /// <summary>Frames per second.</summary>
        public int FrameRate { get; }

        /// <summary>The match's config as JSON, or nothing.</summary>
        public string Config { get; }

        /// <summary>The seats, in order.</summary>
        public IReadOnlyList<SeatSetup> Seats { get; }

        /// <summary>
        /// The files that the match names, in its order. Snapshots need not hold them, since a game in a
        /// match with assets is started before it is given one.
        /// </summary>
        public IReadOnlyList<byte[]> Assets { get; }

        /// <summary>How many teams play. Teams count from 0 with no gaps.</summary>
        public int TeamCount { get; }
    }

    /// <summary>One seat of a <see cref="Setup"/>.</summary>
    public sealed class SeatSetup
    {
        internal SeatSetup(ReadOnlySpan<byte> record)
        {
            var reader = new Reader(record);
            Team = reader.ReadByte();
            int flags = reader.ReadByte();
            (IsBot, IsOpen) = ((flags & 1) != 0, (flags & 2) != 0);
            Data = Encoding.UTF8.GetString(reader.ReadBytes());
        }

        /// <summary>The seat's team.</summary>
        public int Team { get; }

        /// <summary>Whether the game itself plays this seat.</summary>
        public bool IsBot { get; }

        /// <summary>Whether nobody has it yet.</summary>
        public bool IsOpen { get; }

        /// <summary>The seat's data, such as a loadout, as JSON, or nothing.</summary>
        public string Data { get; }
    }
}
