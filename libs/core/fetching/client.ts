import { lookup, promises as dns } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { Agent, buildConnector, Pool, ProxyAgent } from 'undici';
import { describeError } from '#errors';
import { FetchFailed } from './errors.js';
import { bareHost, proxyFor } from './proxy.js';

export { fetch, setGlobalDispatcher } from 'undici';

type Connector = buildConnector.connector;

const TUNNEL_MS = 10_000;

const isPublic = (address: string) => ipaddr.process(address).range() === 'unicast';
const refusal = () => new FetchFailed('It leads to a private network.');

/** There was no connection through the proxy, so the request surely did not arrive. */
class ProxyFailed extends Error {
  readonly code = 'PROXY_FAILED';

  constructor(cause: Error) {
    const reason = describeError(cause instanceof AggregateError ? cause.errors[0] : cause);
    super(`no connection through the proxy (${reason})`, { cause });
  }
}

/** Without `guard`, plain HTTP is forwarded and not tunnelled: many proxies open tunnels to port 443 alone. */
function throughProxy(uri: string, guard?: (connect: Connector) => Connector): ProxyAgent {
  return new ProxyAgent({
    uri,
    proxyTunnel: guard !== undefined,
    clientFactory: (origin, options) => new Pool(origin, { ...options, headersTimeout: TUNNEL_MS }),
    factory: (origin, options: Pool.Options) => {
      const open = options.connect as Connector;
      const connect: Connector = (target, done) =>
        open(target, (error, socket) => (error ? done(new ProxyFailed(error), null) : done(null, socket)));
      return new Pool(origin, { ...options, connect: guard?.(connect) ?? connect });
    },
  });
}

/** Checks the addresses that are actually connected to, so that DNS cannot give another answer after the check. */
const publicLookup: LookupFunction = (hostname, options, done) => {
  lookup(hostname, options, (error, found, family) => {
    if (error) return done(error, found);
    const addresses = Array.isArray(found) ? found.map(({ address }) => address) : [found];
    done(addresses.every(isPublic) ? null : refusal(), found, family);
  });
};

const connectChecked = buildConnector({ lookup: publicLookup });

// `lookup` is not called for an IP address, so that case is checked here.
const connectPublic: Connector = (target, done) =>
  isIP(target.hostname) && !isPublic(target.hostname) ? done(refusal(), null) : connectChecked(target, done);

/**
 * A proxy resolves the name again, and may get a different address. So for plain HTTP we give it the address that was
 * checked. HTTPS keeps the name, which proxies filter by, because the certificate proves who answers.
 */
async function publicTarget(target: buildConnector.Options): Promise<buildConnector.Options> {
  const found = await dns.lookup(bareHost(target.hostname), { all: true }).catch(() => []);
  const [first] = found.toSorted((a, b) => a.family - b.family);
  if (!first) throw new FetchFailed('It leads to a name that this machine cannot look up, which may be private.');
  if (!found.every(({ address }) => isPublic(address))) throw refusal();
  if (target.protocol === 'https:') return target;
  const port = target.port || '80';
  return { ...target, port, host: `${first.family === 6 ? `[${first.address}]` : first.address}:${port}` };
}

const toPublic =
  (connect: Connector): Connector =>
  (target, done) =>
    void publicTarget(target).then(
      (checked) => connect(checked, done),
      (error: Error) => done(error, null),
    );

export const anyNetwork = new Agent({
  factory: (origin, options: Pool.Options) => {
    const proxy = proxyFor(origin);
    return proxy ? throughProxy(proxy) : new Pool(origin, options);
  },
});

export const publicOnly = new Agent({
  factory: (origin, options: Pool.Options) => {
    const proxy = proxyFor(origin);
    return proxy ? throughProxy(proxy, toPublic) : new Pool(origin, { ...options, connect: connectPublic });
  },
});
