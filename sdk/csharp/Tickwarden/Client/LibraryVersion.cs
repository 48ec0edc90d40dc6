#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Tickwarden
{
    /// <summary>Makes sure that the native library is there, and is the one that this binding was written for.</summary>
    internal static class LibraryVersion
    {
        /// <summary><c>TW_VERSION</c> in tickwarden.h.</summary>
        internal const string Wanted = "0.2.0";

        internal static void Require()
        {
            string found;
            try
            {
                found = Marshal.PtrToStringUTF8(Native.tw_version());
            }
            catch (Exception cause) when (cause is DllNotFoundException || cause is BadImageFormatException)
            {
                string platform = $"{RuntimeInformation.OSDescription.Trim()} on {RuntimeInformation.ProcessArchitecture}";
                throw Wrong($"no version of it could be loaded for {platform}", cause);
            }
            catch (EntryPointNotFoundException cause)
            {
                throw Wrong("the one that was loaded is an older build, which does not state its version", cause);
            }
            if (found != Wanted)
            {
                throw Wrong($"the one that was loaded is version {found}", null);
            }
        }

        private static TickwardenException Wrong(string what, Exception? cause) => new TickwardenException(
            Result.WrongLibrary,
            $"Tickwarden's C# client {Wanted} needs the native library tickwarden_c {Wanted}, and {what}. " +
                "Put that library beside the program, or in Unity's plugins, and restart.",
            cause);
    }
}
