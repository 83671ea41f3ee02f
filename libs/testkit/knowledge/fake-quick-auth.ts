import { generateKeyPairSync, type KeyObject, randomBytes, sign } from 'node:crypto';
import { z } from 'zod';
import { type Exchange, FakeServer } from '../fake-server.js';

const KID = 'made-up-key';
const DOMAIN = 'knowledge.example';
const SignIn = z.object({ domain: z.string(), message: z.string(), signature: z.string() });

const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString('base64url');

/** The page of a Farcaster client: it frames a mini app, and answers the SDK's messages as one user. */
const clientPage = (app: URL, fid: number) => `<!doctype html>
<iframe src="${app.href}" style="width: 100%; height: 95vh; border: 0"></iframe>
<script>
  const answers = {
    context: () => ({ user: { fid: ${fid} } }),
    ready: () => void (document.title = 'ready'),
    signIn: ({ nonce }) => ({ result: { signature: '0x00', message: [
      '${DOMAIN} wants you to sign in with your Ethereum account:', '0x${'1'.repeat(40)}', '', 'Farcaster Auth', '',
      'URI: https://${DOMAIN}/', 'Version: 1', 'Chain ID: 10', 'Nonce: ' + nonce, 'Issued At: ' + new Date().toISOString(),
      'Resources:', '- farcaster://fid/${fid}'].join('\\n') } }),
  };
  onmessage = ({ data: { id, path, argumentList }, source }) =>
    source.postMessage({ id, type: 'RAW', value: answers[path[0]]?.(argumentList?.[0]?.value) }, '*');
</script>`;

/** Farcaster's Quick Auth server, and a client to open a mini app in. It checks nonces, but no wallet's signature. */
export class FakeQuickAuth extends FakeServer {
  private readonly keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
  private readonly nonces = new Set<string>();

  get env(): Record<string, string> {
    return { QUICK_AUTH_URL: this.url, GATEWAY_URL: `https://${DOMAIN}` };
  }

  /** The FID is a JSON number, as in the real tokens. */
  token(fid: number, claims: object = {}, key: KeyObject = this.keys.privateKey): string {
    const iat = Math.floor(Date.now() / 1000);
    const payload = { iss: this.url, iat, exp: iat + 3600, aud: DOMAIN, sub: fid, ...claims };
    const signed = `${encode({ alg: 'RS256', kid: KID })}.${encode(payload)}`;
    return `${signed}.${sign('sha256', Buffer.from(signed), key).toString('base64url')}`;
  }

  clientUrl(appUrl: string, fid: number): string {
    return `${this.url}/client?${new URLSearchParams({ app: appUrl, fid: String(fid) }).toString()}`;
  }

  protected handle({ request, response, url, body, json }: Exchange): void {
    response.setHeader('access-control-allow-origin', '*').setHeader('access-control-allow-headers', 'content-type');
    if (request.method === 'OPTIONS') return void response.writeHead(204).end();
    switch (`${request.method} ${url.pathname}`) {
      case 'GET /.well-known/jwks.json':
        return json(200, { keys: [{ ...this.keys.publicKey.export({ format: 'jwk' }), kid: KID, alg: 'RS256' }] });
      case 'GET /client': {
        const page = clientPage(new URL(url.searchParams.get('app') ?? ''), Number(url.searchParams.get('fid')));
        return void response.writeHead(200, { 'content-type': 'text/html' }).end(page);
      }
      case 'POST /nonce': {
        const nonce = randomBytes(16).toString('hex');
        this.nonces.add(nonce);
        return json(200, { nonce });
      }
      case 'POST /verify-siwf': {
        const { domain, message } = SignIn.parse(JSON.parse(body.toString()));
        const [, nonce = '', fid] = /Nonce: (\w+).*farcaster:\/\/fid\/(\d+)/s.exec(message) ?? [];
        if (!this.nonces.delete(nonce)) return json(200, { valid: false, message: 'Invalid nonce' });
        return json(200, { valid: true, token: this.token(Number(fid), { aud: domain }) });
      }
      default:
        json(404, { error: 'not_found' });
    }
  }
}
