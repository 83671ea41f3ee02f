import { useSyncExternalStore } from 'react';
import { type ApiError, request } from '../forms';

interface Opened {
  csrf: string;
  timeZone: string;
}

type Session =
  | { state: 'opening' }
  /** `expired`: the page stays, because it holds something that was typed. */
  | ({ state: 'open' | 'expired' } & Opened)
  | { state: 'closed'; reason?: string };

const RUN_OUT = 'Your sign-in has run out.';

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

export const openSession = () => ('csrf' in session ? session : undefined);

export const timeZone = () => openSession()?.timeZone ?? 'UTC';

async function open(method: 'GET' | 'POST', body?: object): Promise<void> {
  become({ state: 'open', ...(await request<Opened>('/api/session', { method, headers: {}, body })) });
}

/** Takes up the browser's session, which another tab may have opened or replaced. False if there is none. */
export const resumeSession = () =>
  open('GET').then(
    () => true,
    () => false,
  );

/** Signs in with a link from /portal, or with its code alone. */
export const redeem = (link: string) => open('POST', { code: link.replace(/^.*code=/s, '').split(/\s/)[0] });

function expire(): void {
  const fields = document.querySelectorAll<HTMLInputElement>('form :is(input, textarea)');
  const opened = openSession();
  const holdsTyping = [...fields].some(({ value }) => value !== '');
  become(opened && holdsTyping ? { ...opened, state: 'expired' } : { state: 'closed', reason: RUN_OUT });
}

/** Sends a request to the admin API in this session. */
export async function send<Answer>(method: string, path: string, body?: object, sender?: string): Promise<Answer> {
  const csrf = openSession()?.csrf ?? '';
  try {
    return await request<Answer>(`/api/${path}`, { method, headers: { 'x-csrf-token': csrf }, body, sender });
  } catch (thrown) {
    const error = thrown as ApiError;
    // A sign-in in another tab replaces the cookie, and with it the CSRF token.
    if (error.status === 403 && (await resumeSession()) && openSession()?.csrf !== csrf)
      return send(method, path, body, sender);
    if (error.status !== 401) throw error;
    // Only a write asks again, so that the polls do not reopen a dialog that was closed.
    if (session.state === 'open' || method !== 'GET') expire();
    throw Object.assign(error, { message: RUN_OUT });
  }
}

/**
 * A sign-in link's code is in the fragment, which no server or proxy logs. A used link does not end an open session.
 */
export async function signIn(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  let refusal: string | undefined;
  const resume = (error?: ApiError) => {
    refusal = error?.message;
    return open('GET');
  };
  if (code) history.replaceState(null, '', location.pathname + location.search);
  await (code ? redeem(code).catch(resume) : resume()).catch((error: ApiError) => {
    if (session.state !== 'expired')
      become({ state: 'closed', reason: error.status === 401 ? refusal : error.message });
  });
}

export async function signOut(): Promise<void> {
  await send('DELETE', 'session');
  become({ state: 'closed' });
}
