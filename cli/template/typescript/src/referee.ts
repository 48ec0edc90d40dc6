// The game as a program, which the referee runs.

import { serve } from "@tickwarden/client/referee";
import { Race } from "./game.ts";

serve(new Race());
