import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { Form } from "../ui/form.tsx";
import { goHome } from "../ui/navigation.ts";
import { Card } from "../ui/page.tsx";
import { Failure } from "../ui/states.tsx";
import { LONGEST_NAME } from "./guest-name.ts";
import { signOut } from "./session.ts";
import { useLobbyAction } from "./use-lobby-action.ts";
import type { Visitor } from "./visitor.ts";

export function AccountCard({ visitor: { account, me } }: { visitor: Visitor }): JSX.Element {
  const { name, is_guest } = me.player;
  const { act, error } = useLobbyAction(account);
  const [isAsking, setIsAsking] = useState(false);
  const rename = (newName: string): void => act((api) => api.change({ name: newName }));
  const leave = (): void => {
    signOut();
    goHome();
  };
  return (
    <Card title="Your account">
      <div class="account">
        <Form class="inline-form" onSubmit={(field) => rename(field("name"))}>
          <label>
            Your name
            <input name="name" defaultValue={name} maxLength={LONGEST_NAME} required />
          </label>
          <button>Rename</button>
        </Form>
        <button onClick={is_guest ? () => setIsAsking(true) : leave}>Sign out</button>
      </div>
      <Failure error={error} />
      {isAsking && (
        <div class="note warn" role="alert">
          <span>A guest cannot come back: this name’s ratings and history are lost to you.</span>
          <div class="row">
            <button onClick={() => setIsAsking(false)}>Stay</button>
            <button class="danger" onClick={leave}>
              Sign out for good
            </button>
          </div>
        </div>
      )}
    </Card>
  );
}
