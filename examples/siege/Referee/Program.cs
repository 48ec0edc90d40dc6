Tickwarden.Referee.Serve(new Siege.Battle());
