#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Tickwarden
{
    /// <summary>Owns a native client and the games that it calls, and frees them in that order.</summary>
    internal sealed class ClientHandle : SafeHandle
    {
        private readonly PinnedGame? prediction;

        internal ClientHandle(IGame game, IGame? prediction) : base(IntPtr.Zero, ownsHandle: true)
        {
            Game = new PinnedGame(game);
            this.prediction = prediction == null ? null : new PinnedGame(prediction);
        }

        /// <summary>Even with no native client in it, there are games to release.</summary>
        public override bool IsInvalid => Game == null;

        internal PinnedGame Game { get; }

        internal IntPtr PredictedState => prediction?.State ?? IntPtr.Zero;

        internal void Adopt(IntPtr client) => SetHandle(client);

        protected override bool ReleaseHandle()
        {
            bool isFreed = handle == IntPtr.Zero || Native.tw_free(handle) == Result.Ok;
            Game.Release();
            prediction?.Release();
            return isFreed;
        }
    }
}
