#nullable enable
using System;
using System.Buffers.Binary;

namespace Tickwarden
{
    /// <summary>Writes little-endian values, and allocates only when it must grow.</summary>
    public sealed class Writer
    {
        private readonly int start;
        private int length;
        private byte[] buffer = new byte[4096];

        /// <summary>An empty writer.</summary>
        public Writer() { }

        /// <summary>One that keeps this many bytes free before what is written.</summary>
        internal Writer(int headerBytes) => length = start = headerBytes;

        /// <summary>What has been written. It is valid until the next write.</summary>
        public ReadOnlySpan<byte> Written => buffer.AsSpan(start, length - start);

        internal byte[] Buffer => buffer;

        internal Span<byte> WithHeader => buffer.AsSpan(0, length);

        /// <summary>Starts again.</summary>
        public void Clear() => length = start;

        /// <summary>One byte.</summary>
        public void WriteByte(byte value) => Extend(1)[0] = value;

        /// <summary>One byte, 0 or 1.</summary>
        public void WriteBoolean(bool value) => WriteByte(value ? (byte)1 : (byte)0);

        /// <summary>Four bytes.</summary>
        public void WriteInt32(int value) => BinaryPrimitives.WriteInt32LittleEndian(Extend(4), value);

        /// <summary>Eight bytes.</summary>
        public void WriteInt64(long value) => BinaryPrimitives.WriteInt64LittleEndian(Extend(8), value);

        /// <summary>A length, and then the bytes.</summary>
        public void WriteBytes(ReadOnlySpan<byte> bytes)
        {
            WriteInt32(bytes.Length);
            bytes.CopyTo(Extend(bytes.Length));
        }

        internal Span<byte> Extend(int count)
        {
            if (count > buffer.Length - length)
            {
                Array.Resize(ref buffer, checked(Math.Max(2 * buffer.Length, length + count)));
            }
            length += count;
            return buffer.AsSpan(length - count, count);
        }
    }
}
