#nullable enable
using System;

namespace Tickwarden
{
    /// <summary>
    /// A deterministic game. The same class runs in every client and, through
    /// <see cref="Referee"/>, in the check server.
    /// </summary>
    public interface IGame
    {
        /// <summary>Begins a match, forgetting all of any earlier one.</summary>
        /// <exception cref="RefusedException">The game cannot play this setup.</exception>
        void Start(Setup setup);

        /// <summary>
        /// Runs one frame. It must not throw, whatever bytes the commands hold.
        /// </summary>
        /// <returns>
        /// The outcome if the match ends on this frame, as it must on <see cref="EntryKind.End"/>.
        /// </returns>
        Outcome? Step(Frame frame);

        /// <summary>
        /// Writes the whole state, in a fixed order. These bytes are what gets hashed and saved.
        /// </summary>
        void WriteState(Writer state);
    }

    /// <summary>
    /// A game that can take a snapshot back. That gives fast repair and rejoin, and prediction.
    /// </summary>
    public interface ILoadableGame : IGame
    {
        /// <summary>
        /// Replaces the state with what <see cref="IGame.WriteState"/> wrote. It may be called
        /// without <see cref="IGame.Start"/> unless the match has assets, and the bytes may be a client's.
        /// </summary>
        /// <exception cref="RefusedException">No match could have reached this state.</exception>
        void ReadState(ref Reader state);
    }

    /// <summary>A game that can be played with <c>netcode: streamed</c>, where each seat is sent only its view.</summary>
    public interface IViewedGame : ILoadableGame
    {
        /// <summary>Whether teammates always get the same view. A server then makes one for each team.</summary>
        bool TeamsShareViews { get; }

        /// <summary>
        /// Writes what <see cref="IGame.WriteState"/> would, with all that <paramref name="seat"/> may not know
        /// taken out, and changes nothing. A client reads that as its state, and steps it to predict.
        /// </summary>
        void WriteView(int seat, Writer view);
    }

    /// <summary>A game whose divergences can be told field by field, if it is loadable too.</summary>
    public interface IDescribedGame : IGame
    {
        /// <summary>The state as JSON.</summary>
        string Describe();
    }

    /// <summary>How a match ended, in the game's own judgement.</summary>
    public sealed class Outcome
    {
        /// <summary>An outcome with these places and this summary.</summary>
        public Outcome(byte[] places, string summary = "") => (Places, Summary) = (places, summary);

        /// <summary>A place for each team, in team order. First is 1, and teams may share one.</summary>
        public byte[] Places { get; }

        /// <summary>Up to 8 KiB of JSON for the studio's backend, or nothing.</summary>
        public string Summary { get; }
    }

    /// <summary>The game will not take a setup or a snapshot.</summary>
    public sealed class RefusedException : Exception
    {
        /// <summary>For a setup, the reason reaches whoever created the match.</summary>
        public RefusedException(string reason) : base(reason) { }
    }
}
