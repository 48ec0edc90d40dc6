import type { JSX } from "preact";

import type { Lobby, Me } from "../api/lobby-types.ts";
import { Name } from "../ui/marks.tsx";
import { redirect } from "../ui/navigation.ts";
import { Prompt } from "../ui/page.tsx";
import { href } from "../ui/route.ts";
import { Failure } from "../ui/states.tsx";
import { useAction } from "../ui/use-action.ts";
import { signIn } from "./session.ts";

const GET_A_NEW_LINK = "Follow a new sign-in link from the site where you have your account.";

interface SignInPageProps {
  lobby: Lobby;
  token: string | undefined;
  /** Whoever is signed in now. */
  me: Me | undefined;
}

/** It waits for a click, as a link could otherwise put a player in a stranger's account unseen. */
export function SignInPage({ lobby, token, me }: SignInPageProps): JSX.Element {
  const { run, isBusy, error } = useAction();
  if (!lobby.takes_tokens || !token) {
    return (
      <Prompt title="This link cannot sign you in">
        <p class="muted">
          {lobby.takes_tokens
            ? `It has no token, or the page was reloaded. ${GET_A_NEW_LINK}`
            : "This lobby takes no accounts from other sites."}
        </p>
        <a class="button primary" href={href({ page: "home" })}>
          Go to the home page
        </a>
      </Prompt>
    );
  }

  const accept = async (): Promise<void> => {
    await signIn({ token });
    redirect({ page: "home" });
  };
  return (
    <Prompt title="Sign in with your account">
      <p class="muted">
        Go on only if you came from the site where you have your account, and not by a link that
        somebody sent you.
      </p>
      {me && (
        <p class="note warn">
          <span>
            This signs out <Name text={me.player.name} />
            {me.player.is_guest ? ", and a guest cannot come back." : "."}
          </span>
        </p>
      )}
      <Failure error={error} advice={GET_A_NEW_LINK} />
      <div class="row">
        <button class="primary" disabled={isBusy} onClick={() => run(accept)}>
          Sign in
        </button>
        <a class="button" href={href({ page: "home" })}>
          Cancel
        </a>
      </div>
    </Prompt>
  );
}
