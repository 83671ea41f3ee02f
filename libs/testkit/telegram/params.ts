import type { Exchange } from '../fake-server.js';

/** A call's parameters, from JSON or from grammY's multipart form, whose unquoted names Node's own parser refuses. */
export function readParams({ request, body }: Exchange): Record<string, unknown> {
  const boundary = /boundary=(\S+)/.exec(request.headers['content-type'] ?? '')?.[1];
  if (!boundary) return body.length > 0 ? (JSON.parse(body.toString()) as Record<string, unknown>) : {};

  const params: Record<string, unknown> = {};
  for (const part of body.toString('latin1').split(`--${boundary}`).slice(1, -1)) {
    const split = part.indexOf('\r\n\r\n');
    const head = Buffer.from(part.slice(0, split), 'latin1').toString();
    const bytes = Buffer.from(part.slice(split + 4, -2), 'latin1');
    const name = /name="([^"]+)"/.exec(head)?.[1] ?? '';
    const fileName = /filename="?([^"\r]+)/.exec(head)?.[1];
    if (fileName) params['file'] = { name: fileName, bytes };
    else params[name] = /_id$|entities$|^reply_/.test(name) ? JSON.parse(bytes.toString()) : bytes.toString();
  }
  return params;
}
