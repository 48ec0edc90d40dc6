#nullable enable
using System;
using System.IO;

namespace Tickwarden
{
    /// <summary>Makes a game a program that a check server can run. It needs no native library.</summary>
    public static class Referee
    {
        private static readonly byte[] Greeting = { 0, (byte)'t', (byte)'w', (byte)'g', Guest.AbiVersion, 0, 0, 0 };

        /// <summary>
        /// Answers calls on stdin and stdout until stdin closes. What the game prints through
        /// <see cref="Console"/> goes to stderr from then on.
        /// </summary>
        public static void Serve(IGame game)
        {
            Console.SetOut(Console.Error);
            using var input = new BufferedStream(Console.OpenStandardInput(), 64 * 1024);
            using var output = Console.OpenStandardOutput();
            var guest = new Guest(game);
            var request = new Writer();
            output.Write(Greeting);
            while (TryRead(input, request, Guest.HeaderBytes))
            {
                var header = new Reader(request.Written);
                uint call = (uint)header.ReadInt32();
                if (!TryRead(input, request, header.ReadInt32()))
                {
                    throw new EndOfStreamException("stdin closed in the middle of a call");
                }
                guest.Run(call, request.Written);
                // The stream has no buffer, so each reply leaves at once.
                output.Write(guest.Reply.WithHeader);
            }
        }

        private static bool TryRead(Stream input, Writer into, int length)
        {
            into.Clear();
            for (var rest = into.Extend(length); !rest.IsEmpty;)
            {
                int count = input.Read(rest);
                if (count == 0)
                {
                    return false;
                }
                rest = rest.Slice(count);
            }
            return true;
        }
    }
}
