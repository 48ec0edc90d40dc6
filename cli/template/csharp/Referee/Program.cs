Tickwarden.Referee.Serve(new Game.Race());
