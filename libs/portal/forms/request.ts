/** A failure, in words that are fit to show. Status 0: no answer arrived. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export interface Sending {
  method: string;
  headers: Record<string, string>;
  body?: object;
  /** Names the form or button that sends a write. Its next attempt after a failure then counts as the same write. */
  sender?: string;
}

const NO_ANSWER = 'The fleet does not answer. Check your connection, and that it is running, then try again.';

/** The last write, if it failed. It may have been carried out all the same. */
let doubtful: { write: string; key: string } | undefined;

// `crypto.randomUUID` is missing on a page that is served over plain HTTP, as on a private network.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

export async function request<Answer>(url: string, sending: Sending): Promise<Answer> {
  const { method, headers, sender } = sending;
  if (sender === undefined) return exchange(url, sending);

  const write = `${sender} ${method} ${url}`;
  const key = doubtful?.write === write ? doubtful.key : newKey();
  doubtful = undefined;
  try {
    return await exchange(url, { ...sending, headers: { ...headers, 'idempotency-key': key } });
  } catch (error) {
    // A conflict settles what became of the key. Any other failure says nothing about an earlier attempt.
    if ((error as ApiError).status !== 409) doubtful = { write, key };
    throw error;
  }
}

async function exchange<Answer>(url: string, { method, headers, body }: Sending): Promise<Answer> {
  const response = await fetch(url, {
    method,
    headers: { ...headers, ...(body && { 'content-type': 'application/json' }) },
    body: body && JSON.stringify(body),
  }).catch(() => undefined);
  // An answer that is not JSON was cut short, or comes from a proxy.
  const answer: unknown = await response?.json().catch(() => undefined);
  if (!response || answer === undefined) throw new ApiError(NO_ANSWER, 0);
  if (response.ok) return answer as Answer;
  if (response.status === 413) throw new ApiError('That is too large to send.', 413);
  throw new ApiError((answer as { error?: { message?: string } }).error?.message ?? NO_ANSWER, response.status);
}
