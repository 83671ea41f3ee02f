import { readJson } from '#bounds';

/** Posts JSON to an outside service. A redirect is not followed, since it would take the credential along. */
export function postJson(
  url: string,
  body: unknown,
  options: { token?: string; timeoutMs: number },
): Promise<Response> {
  return fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(options.token && { authorization: `Bearer ${options.token}` }) },
    body: JSON.stringify(body),
    redirect: 'manual',
    signal: AbortSignal.timeout(options.timeoutMs),
  });
}

export async function jsonOf(response: Response): Promise<unknown> {
  if (response.ok) return readJson(response);
  await response.body?.cancel();
  throw new Error(`${new URL(response.url).host} answered ${response.status}.`);
}
