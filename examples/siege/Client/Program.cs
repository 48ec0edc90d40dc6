// Plays one seat of Siege with a bot. In Unity, the body of the loop is a behaviour's Update.

using System;
using System.Threading;
using Siege;
using Tickwarden;

int cheatAt = 0;
if (args is not [_] && !(args is [_, "--cheat", var frame] && int.TryParse(frame, out cheatAt)))
{
    Console.Error.WriteLine("usage: dotnet Client.dll TICKET [--cheat FRAME]");
    return 2;
}
try
{
    var (confirmed, predicted) = (new Battle(), new Battle());
    IGame game = cheatAt > 0 ? new Cheat(confirmed, cheatAt) : confirmed;
    using var client = Client.Connect(args[0], "siege@1", game, new ClientOptions { Prediction = predicted });
    client.Ready();
    Play(client, confirmed, predicted);
    return 0;
}
catch (TickwardenException error)
{
    Console.Error.WriteLine($"error: {error.Message}");
    return 1;
}

static void Play(Client client, Battle confirmed, Battle predicted)
{
    var meter = new AllocationMeter();
    var next = Kind.Soldier;
    int decidedOn = 0;
    bool hasGreeted = false;
    while (client.Poll() != Status.Finished)
    {
        hasGreeted = hasGreeted || client.Chat(Audience.All, "glück auf") == Result.Ok;
        while (client.TryTakeEvent(out MatchEvent said))
        {
            Console.WriteLine(said.Kind == EventKind.Chat ? $"seat {said.Seat} says: {said.Text}" : $"{said.Kind}: {said.Reason}");
            meter.Restart();
        }
        // The prediction has already paid for the purchases that are on their way.
        Battle shown = client.IsPredicting ? predicted : confirmed;
        if (client.PredictedFrame > decidedOn && shown.Players[client.Seat].Gold >= Battle.Cost(next))
        {
            client.Send([(byte)next]);
            (next, decidedOn) = ((Kind)(((int)next + 1 + client.Seat % 2) % 3), client.PredictedFrame);
        }
        meter.Note(client);
        Thread.Sleep(4);
    }
    if (client.GetEnding() is Ending ending)
    {
        string hash = Convert.ToHexString(ending.Hash).ToLowerInvariant();
        Console.WriteLine($"match {client.MatchId} ended on frame {ending.Frame} with hash {hash}");
    }
    LinkStats link = client.GetLinkStats();
    client.TryGetSeatStatus(client.Seat, out SeatStatus own);
    Console.WriteLine($"repairs: {client.Repairs}, bytes down: {link.BytesDown}, pause left: {own.PauseBudgetMs} ms");
    Console.WriteLine(meter);
}
