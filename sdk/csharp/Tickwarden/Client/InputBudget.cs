#nullable enable
using System.Runtime.InteropServices;

namespace Tickwarden
{
    /// <summary>How much this seat may send. Each command takes its length and 8 bytes more from the budget.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct InputBudget
    {
        /// <summary>What is left now. Commands that fit in it are not refused as over budget.</summary>
        public readonly uint LeftBytes;

        /// <summary>The size of a full budget.</summary>
        public readonly uint BurstBytes;

        /// <summary>How fast it refills, per second of play.</summary>
        public readonly uint BytesPerSecond;

        /// <summary>The length of the longest command.</summary>
        public readonly uint MaxCommandBytes;
    }
}
