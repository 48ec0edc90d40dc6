// Takes the seat that a ticket opens, and plays it with a bot. In Unity, the body of the loop is a
// behaviour's Update.

using System;
using System.Threading;
using Game;
using Tickwarden;

// The version that this client is published as. `serve --dev` takes any.
const string Version = "{{name}}@1";

if (args is not [var ticket])
{
    Console.Error.WriteLine("error: give a ticket, which `tickwarden match create` prints");
    return 2;
}
try
{
    var confirmed = new Race();
    var predicted = new Race();
    using var client = Client.Connect(ticket, Version, confirmed, new ClientOptions { Prediction = predicted });
    client.Ready();
    while (client.Poll() != Status.Finished)
    {
        // A client never changes the game. Its input comes back in a frame, and the prediction shows
        // that frame already. The coin is the confirmed one: the bot would otherwise turn to the next
        // coin in the very frame in which it takes this one, and so never take it.
        if (client.IsPredicting)
        {
            Runner own = predicted.Runners[client.Seat];
            client.SetInput([(byte)(1 + Math.Sign(confirmed.CoinX - own.X)), (byte)(1 + Math.Sign(confirmed.CoinY - own.Y))]);
        }
        Thread.Sleep(8);
    }
    return 0;
}
catch (TickwardenException error)
{
    Console.Error.WriteLine($"error: {error.Message}");
    return 1;
}
