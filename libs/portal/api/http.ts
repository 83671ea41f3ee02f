/** The server's refusal, in words that are fit to show. Status 0: the server was not reached. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export async function send<Answer>(method: string, path: string, body?: object, csrf = ''): Promise<Answer> {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: { 'x-csrf-token': csrf, ...(body && { 'content-type': 'application/json' }) },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new ApiError('The fleet does not answer. Is it running?', 0);
  });
  const answer: unknown = await response.json().catch(() => undefined);
  if (response.ok) return answer as Answer;
  const message = (answer as { error?: { message?: string } } | undefined)?.error?.message;
  throw new ApiError(message ?? `The fleet answered ${response.status}.`, response.status);
}
