import { useSyncExternalStore } from 'react';
import { type ApiError, send } from './http';

interface Opened {
  csrf: string;
  timeZone: string;
}

type Session = { state: 'opening' } | ({ state: 'open' } & Opened) | { state: 'closed'; reason?: string };

let session: Session = { state: 'opening' };
const changes = new EventTarget();

function become(next: Session): void {
  session = next;
  changes.dispatchEvent(new Event('change'));
}

function subscribe(listener: () => void): () => void {
  changes.addEventListener('change', listener);
  return () => changes.removeEventListener('change', listener);
}

export const useSession = () => useSyncExternalStore(subscribe, () => session);

export const openSession = () => (session.state === 'open' ? session : undefined);

export const endSession = (reason?: string) => become({ state: 'closed', reason });

/**
 * A sign-in link's code is in the fragment, which no server or proxy logs. A used link does not end an open session.
 */
export async function signIn(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  let refusal: string | undefined;
  const resume = (error?: ApiError) => {
    refusal = error?.message;
    return send<Opened>('GET', 'session');
  };
  if (code) history.replaceState(null, '', location.pathname + location.search);
  await (code ? send<Opened>('POST', 'session', { code }).catch(resume) : resume()).then(
    (opened) => become({ state: 'open', ...opened }),
    (error: ApiError) => endSession(error.status === 401 ? refusal : error.message),
  );
}

export async function signOut(): Promise<void> {
  await send('DELETE', 'session', undefined, openSession()?.csrf);
  endSession();
}
