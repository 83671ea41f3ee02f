interface Entry {
  id: number;
  status: string;
  text: string;
  reason: string | null;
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
  const { quickAuthUrl } = (await (await fetch('form.json')).json()) as { quickAuthUrl: string };
  find('#linking').hidden = false;
  void sdk.actions.ready();
  return async () => (await sdk.quickAuth.getToken({ quickAuthServerOrigin: quickAuthUrl })).token;
}

const connected = connect();

async function call<Answer>(path: string, fields?: object): Promise<Answer> {
  const token = await (await connected)();
  if (!token) throw new Error('Enter your token, or open this page in Farcaster.');
  const response = await fetch(path, {
    headers: { authorization: `Bearer ${token}` },
    ...(fields && { method: 'POST', body: JSON.stringify(fields) }),
  });
  const answer = (await response.json()) as Answer & { error: { message: string } };
  if (!response.ok) throw new Error(answer.error.message);
  return answer;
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

function itemOf({ id, status, reason, text }: Entry): HTMLElement {
  const textContent = `#${id}, ${status}${reason ? ` (${reason})` : ''}\n${text}`;
  return Object.assign(document.createElement('li'), { textContent, dir: 'auto' });
}

const mine = find<HTMLDetailsElement>('#mine');
mine.addEventListener('toggle', () => {
  if (!mine.open) return;
  void report('#mine', async () => {
    const { items } = await call<{ items: Entry[] }>('contributions');
    find('#mine ul').replaceChildren(...items.map(itemOf));
    return items.length > 0 ? '' : 'You have contributed nothing yet.';
  });
});
