import { createReadStream } from 'node:fs';
import { unescape } from 'node:querystring';
import type { Response } from 'undici';
import { describeError } from '#errors';
import { FetchFailed } from './errors.js';

const MIB = 2 ** 20;
const DEFAULTS = { maxMib: 20, timeoutMs: 20_000 };
const MOST_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** Headers from the last download, which let the server answer that nothing has changed. */
export interface Validators {
  etag: string | null;
  lastModified: string | null;
}

export interface DownloadOptions {
  /** The owner gave this address, so it may be on a private network. A redirect to another server still may not. */
  trusted?: boolean;
  accept?: string;
  /** After decompression. */
  maxMib?: number;
  /** For the whole download, redirects included. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface Download extends Validators {
  bytes: Buffer;
  contentType?: string;
  /** The address after redirects. Undefined for a file. */
  url?: string;
}

export const isWebAddress = (source: string): boolean => /^https?:\/\//i.test(source);

/** Reads a web address, and never a file. Given the last download's validators, it is undefined if nothing changed. */
export function download(url: string, options?: DownloadOptions): Promise<Download>;
export function download(url: string, options: DownloadOptions, last: Validators): Promise<Download | undefined>;
export async function download(
  url: string,
  options: DownloadOptions = {},
  last?: Validators,
): Promise<Download | undefined> {
  const { maxMib, timeoutMs } = { ...DEFAULTS, ...options };
  const deadline = AbortSignal.timeout(timeoutMs);
  const signal = options.signal ? AbortSignal.any([deadline, options.signal]) : deadline;
  try {
    const response = await follow(webUrl(url), { ...options, signal }, last);
    const { status, headers, body } = response;
    if (status === 304 && last) return undefined;
    if (!response.ok) {
      await body?.cancel();
      throw new FetchFailed(`The server answered ${status}.`, waitAskedFor(headers.get('retry-after') ?? ''));
    }
    return {
      bytes: await collect(body ?? [], maxMib),
      contentType: headers.get('content-type') ?? undefined,
      url: response.url,
      etag: headers.get('etag'),
      lastModified: headers.get('last-modified'),
    };
  } catch (error) {
    options.signal?.throwIfAborted();
    throw deadline.aborted ? new FetchFailed(`It took longer than ${timeoutMs / 1000} s.`) : failure(error);
  }
}

/** Reads a web address or a file. Only for what the owner typed on this machine. */
export async function readSource(source: string, options: DownloadOptions = {}): Promise<Download> {
  if (isWebAddress(source)) return download(source, { ...options, trusted: true });
  try {
    const bytes = await collect(createReadStream(source), options.maxMib ?? DEFAULTS.maxMib);
    return { bytes, etag: null, lastModified: null };
  } catch (error) {
    throw failure(error);
  }
}

async function follow(start: URL, { trusted, accept, signal }: DownloadOptions, last?: Validators): Promise<Response> {
  const { fetch, anyNetwork, publicOnly } = await import('./client.js');
  const login = start.username && Buffer.from(unescape(`${start.username}:${start.password}`)).toString('base64');
  let url = start;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const isSameServer = url.origin === start.origin || url.origin === start.origin.replace('http:', 'https:');
    const response = await fetch(url.origin + url.pathname + url.search, {
      signal,
      redirect: 'manual',
      dispatcher: trusted && isSameServer ? anyNetwork : publicOnly,
      headers: {
        'user-agent': 'zao-fleet',
        // Otherwise fetch adds no-cache to a conditional request, and some servers then never answer 304.
        'cache-control': 'max-age=0',
        ...(accept && { accept }),
        ...(login && isSameServer && { authorization: `Basic ${login}` }),
        ...(last?.etag && { 'if-none-match': last.etag }),
        ...(last?.lastModified && { 'if-modified-since': last.lastModified }),
      },
    });
    const location = response.headers.get('location');
    if (!REDIRECTS.has(response.status) || !location) return response;
    await response.body?.cancel();
    url = webUrl(location, url);
  }
  throw new FetchFailed(`It redirects more than ${MOST_REDIRECTS} times.`);
}

function webUrl(address: string, base?: URL): URL {
  const url = URL.parse(address, base?.href);
  if (url && isWebAddress(url.href)) return url;
  throw new FetchFailed(`It ${base ? 'redirects to something that ' : ''}is not an http:// or https:// address.`);
}

async function collect(chunks: AsyncIterable<Uint8Array> | Uint8Array[], maxMib: number): Promise<Buffer> {
  const kept: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > maxMib * MIB) throw new FetchFailed(`It is larger than ${maxMib} MiB.`);
    kept.push(chunk);
  }
  return Buffer.concat(kept);
}

/** Retry-After is seconds or a date. */
function waitAskedFor(header: string): number {
  return Math.max(0, Number(header) * 1000 || Date.parse(header) - Date.now() || 0);
}

/** fetch reports every failure as "fetch failed", so the message is taken from its cause. */
function failure(error: unknown): FetchFailed {
  const { cause = error } = error as Error;
  if (cause instanceof FetchFailed) return cause;
  return new FetchFailed(
    `It cannot be read: ${describeError(cause instanceof AggregateError ? cause.errors[0] : cause)}.`,
  );
}
