import { ApiError, guardAgainstDoubleTaps, request, withLabels } from '#portal/forms';

interface Entry {
  id: number;
  status: string;
  text: string;
  reason: string | null;
  author: { name: string };
}

/** A search can also find passages in Bonfire that are not entries. */
type Match = Entry | { status: 'unreviewed'; text: string };

interface Page<Item> {
  items: Item[];
  next: string | null;
}

const find = <Found extends Element = HTMLElement>(selector: string) => document.querySelector(selector) as Found;

/** Inside a Farcaster client the user is already signed in. Anywhere else they enter a token. */
async function connect(): Promise<() => Promise<string>> {
  const isEmbedded = window !== window.parent || 'ReactNativeWebView' in window;
  const sdk = isEmbedded && (await import('@farcaster/miniapp-sdk')).sdk;
  if (!sdk || !(await sdk.isInMiniApp())) {
    find('#outside').hidden = false;
    return async () => find<HTMLInputElement>('#token').value.trim();
  }
  const { quickAuthUrl } = await request<{ quickAuthUrl: string }>('form.json', { method: 'GET', headers: {} });
  find('#linking').hidden = false;
  void sdk.actions.ready();
  return async () => (await sdk.quickAuth.getToken({ quickAuthServerOrigin: quickAuthUrl })).token;
}

const connected = connect();
guardAgainstDoubleTaps();

const UNKNOWN_TOKEN =
  'That sign-in is not valid. Get a new token with /bonfire token, in private with one of our bots.';
const NO_SIGN_IN = 'Signing in with Farcaster did not work. Close this page and open it again.';

async function currentToken(): Promise<string> {
  const token = await connected
    .then((getToken) => getToken())
    .catch(() => {
      throw new Error(NO_SIGN_IN);
    });
  if (!token) throw new Error('Enter your token, or open this page in Farcaster.');
  // The browser would refuse to send any other character in a header.
  if (!/^[!-~]+$/.test(token)) throw new Error(UNKNOWN_TOKEN);
  return token;
}

async function call<Answer>(path: string, body?: object): Promise<Answer> {
  const headers = { authorization: `Bearer ${await currentToken()}` };
  try {
    return await request(path, body ? { method: 'POST', headers, body, sender: 'form' } : { method: 'GET', headers });
  } catch (error) {
    const { status, message } = error as ApiError;
    const notSignedIn = find('#outside').hidden ? NO_SIGN_IN : UNKNOWN_TOKEN;
    throw new ApiError(status === 401 ? notSignedIn : withLabels(message, body ?? {}), status);
  }
}

/** Shows the result of `work`, or its error, in that part of the page. */
async function report(part: string, work: () => Promise<string>): Promise<void> {
  const output = find(`${part} output`);
  output.textContent = '';
  try {
    output.textContent = await work();
    output.className = '';
  } catch (error) {
    output.textContent = (error as Error).message;
    output.className = 'refused';
  }
}

/** If the server refuses, the form keeps what was typed. */
function onSubmit(part: string, send: (fields: object) => Promise<string>): void {
  const form = find<HTMLFormElement>(part);
  const button = find<HTMLButtonElement>(`${part} button`);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    button.disabled = true;
    void report(part, async () => {
      const said = await send(Object.fromEntries(new FormData(form)));
      for (const field of form.querySelectorAll<HTMLInputElement>('input[name], textarea')) field.value = '';
      return said;
    }).then(() => (button.disabled = false));
  });
}

onSubmit('#contribute', async (fields) => {
  const { id, status, isRepeat } = await call<Entry & { isRepeat: boolean }>('contributions', fields);
  find<HTMLDetailsElement>('#mine').open = false;
  if (isRepeat) return `That was already contributed, as #${id}, which is ${status}.`;
  return `Thanks. It is #${id}, ${status === 'pending' ? "pending a steward's review" : 'and in the knowledge graph'}.`;
});

onSubmit('#link', async (fields) => `Linked to ${(await call<{ name: string }>('link', fields)).name} on Telegram.`);

const kind = find<HTMLSelectElement>('[name=type]');
function showProjectFields(): void {
  const fields = find<HTMLFieldSetElement>('#project');
  fields.hidden = fields.disabled = kind.value !== 'project';
}
kind.addEventListener('change', showProjectFields);
window.addEventListener('pageshow', showProjectFields);

interface Listing<Item> {
  load(query: URLSearchParams): Promise<Page<Item>>;
  headingOf(item: Item): string;
  empty: string;
}

/** Returns a function that fills that part of the page with a list's first page. "Show more" adds the next. */
function pagedList<Item extends { text: string }>(part: string, listing: Listing<Item>) {
  const list = find(`${part} ul`);
  const more = find<HTMLButtonElement>(`${part} .more`);
  const itemOf = (item: Item) =>
    Object.assign(document.createElement('li'), {
      textContent: `${listing.headingOf(item)}\n${item.text}`,
      dir: 'auto',
    });
  let current = new URLSearchParams();

  async function addPage(query: URLSearchParams): Promise<void> {
    more.disabled = true;
    await report(part, async () => {
      const { items, next } = await listing.load(query);
      // A newer search has replaced this one.
      if (query !== current) return '';
      list.append(...items.map(itemOf));
      more.hidden = next === null;
      if (next !== null) query.set('cursor', next);
      return list.hasChildNodes() ? '' : listing.empty;
    });
    more.disabled = false;
  }

  more.addEventListener('click', () => void addPage(current));
  return (filters: Record<string, string> = {}) => {
    list.replaceChildren();
    more.hidden = true;
    current = new URLSearchParams(filters);
    void addPage(current);
  };
}

const showMine = pagedList<Entry>('#mine', {
  load: (query) => call(`contributions?${query.toString()}`),
  headingOf: ({ id, status, reason }) => `#${id}, ${status}${reason ? ` (${reason})` : ''}`,
  empty: 'You have contributed nothing yet.',
});
const mine = find<HTMLDetailsElement>('#mine');
mine.addEventListener('toggle', () => mine.open && showMine());

const showMatches = pagedList<Match>('#search', {
  load: (query) => request(`knowledge?${query.toString()}`, { method: 'GET', headers: {} }),
  headingOf: (match) => ('id' in match ? `#${match.id} by ${match.author.name}` : 'From Bonfire, and not reviewed'),
  empty: 'Nothing is known about that yet.',
});
find('#search form').addEventListener('submit', (event) => {
  event.preventDefault();
  const q = find<HTMLInputElement>('[name=q]').value.trim();
  showMatches(q ? { q } : {});
});
