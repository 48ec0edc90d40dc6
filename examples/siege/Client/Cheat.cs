using Siege;
using Tickwarden;

/// <summary>Mends team 0's gate after one frame, once. The referee will name the field.</summary>
internal sealed class Cheat(Battle battle, int atFrame) : ILoadableGame
{
    public void Start(Setup setup) => battle.Start(setup);

    public void WriteState(Writer state) => battle.WriteState(state);

    public void ReadState(ref Reader state) => battle.ReadState(ref state);

    public Outcome? Step(Frame frame)
    {
        Outcome? outcome = battle.Step(frame);
        if (frame.Number == atFrame)
        {
            battle.Gates[0] += 100;
            atFrame = 0;
        }
        return outcome;
    }
}
