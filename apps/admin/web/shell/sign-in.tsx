import { KeyRound } from 'lucide-react';
import { useEffect, useState } from 'react';
import { queries, redeem, resumeSession, useSession } from '#portal/api';
import { Button, Dialog, Empty, Form, Notice, Page, TextField } from '#portal/ui';

const CHECK_MS = 2000;

/** Carries on once the owner has signed in from another tab. */
function useSignInElsewhere(): void {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || void resumeSession(), CHECK_MS);
    return () => {
      clearInterval(timer);
      void queries.invalidateQueries();
    };
  }, []);
}

export function SignedOut({ reason }: { reason?: string }) {
  useSignInElsewhere();
  return (
    <main className="signed-out">
      <Page title="Sign in">
        {reason && <Notice tone="warn">{reason}</Notice>}
        <Empty icon={KeyRound} title="Open a sign-in link">
          Send <code>/portal</code> to one of your bots in a private chat, or use the link that <code>fleet up</code>{' '}
          printed.
        </Empty>
      </Page>
    </main>
  );
}

/** Shown over a page that holds unsaved text. If it is closed, the next attempt to save brings it back. */
export function SignInAgain() {
  useSignInElsewhere();
  const session = useSession();
  const [dismissed, setDismissed] = useState<typeof session>();
  const [link, setLink] = useState('');
  const [refusal, setRefusal] = useState('');
  if (dismissed === session) return null;

  return (
    <Dialog title="Sign in again" onClose={() => setDismissed(session)}>
      <p>
        Your sign-in has run out, and what you typed is kept. Send <code>/portal</code> to one of your bots in a private
        chat. Open its link in another tab of this browser, or paste it here. Then save again.
      </p>
      {/* A link that is tapped in Telegram may open in Telegram's own browser, which shares no session with this one. */}
      <Form inline onSubmit={() => void redeem(link.trim()).catch(({ message }: Error) => setRefusal(message))}>
        <TextField required label="Sign-in link" value={link} onChange={setLink} />
        <Button type="submit" kind="primary">
          Sign in
        </Button>
      </Form>
      {refusal && <Notice tone="bad">{refusal}</Notice>}
    </Dialog>
  );
}
