#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Tickwarden
{
    /// <summary>A game that the native library can call, and whose replies it can read.</summary>
    internal sealed unsafe class PinnedGame
    {
        // IL2CPP can call back only into a static method. The field keeps its delegate alive.
        private static readonly Native.GameFn Callback = Run;

        private readonly Guest guest;
        private GCHandle self;
        private GCHandle reply;

        internal PinnedGame(IGame game)
        {
            guest = new Guest(game);
            self = GCHandle.Alloc(this);
            reply = GCHandle.Alloc(guest.Reply.Buffer, GCHandleType.Pinned);
        }

        internal static IntPtr Function { get; } = Marshal.GetFunctionPointerForDelegate(Callback);

        internal IntPtr State => GCHandle.ToIntPtr(self);

        internal Exception? Failure => guest.Failure;

        internal void Release()
        {
            self.Free();
            reply.Free();
        }

        [MonoPInvokeCallback(typeof(Native.GameFn))]
        private static IntPtr Run(IntPtr state, uint call, byte* input, nuint length)
        {
            try
            {
                var game = (PinnedGame)GCHandle.FromIntPtr(state).Target;
                game.guest.Run(call, new ReadOnlySpan<byte>(input, (int)length));
                if (game.reply.Target != game.guest.Reply.Buffer)
                {
                    var grown = GCHandle.Alloc(game.guest.Reply.Buffer, GCHandleType.Pinned);
                    game.reply.Free();
                    game.reply = grown;
                }
                return game.reply.AddrOfPinnedObject();
            }
            catch (Exception)
            {
                // None may unwind into native code. The library takes null as a failure.
                return IntPtr.Zero;
            }
        }
    }

    /// <summary>IL2CPP knows this by its name, so Unity's own need not be referenced.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
