using System;
using Tickwarden;

/// <summary>Counts what this thread allocates over a stretch of play, the game's share included.</summary>
internal sealed class AllocationMeter
{
    /// <summary>Before the first, buffers grow and classes load. No battle ends before the last.</summary>
    private const int FirstFrame = 60, LastFrame = 160;

    private (int Frame, long Bytes)? first, last;

    /// <summary>Chat brings a string.</summary>
    public void Restart() => first = null;

    public void Note(Client client)
    {
        if (client.Frame is >= FirstFrame and <= LastFrame)
        {
            last = (client.Frame, GC.GetAllocatedBytesForCurrentThread());
            first ??= last;
        }
    }

    public override string ToString() => $"allocated: {last?.Bytes - first?.Bytes} bytes in {last?.Frame - first?.Frame} frames";
}
