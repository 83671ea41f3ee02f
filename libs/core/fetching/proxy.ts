import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import type { Settings } from '#config';
import { rememberSecret } from '#secrets';

const ProxyUrl = z
  .string()
  .transform((address) => (address.includes('://') ? address : `http://${address}`))
  .pipe(z.url({ protocol: /^https?$/, error: 'must look like http://user:password@host:3128' }))
  .optional();

const PROXY_SETTINGS = {
  HTTPS_PROXY: ProxyUrl,
  https_proxy: ProxyUrl,
  HTTP_PROXY: ProxyUrl,
  http_proxy: ProxyUrl,
  NO_PROXY: z.string().optional(),
  no_proxy: z.string().optional(),
};

let proxies: { https_proxy?: string; http_proxy?: string; no_proxy?: string } = {};

/** Sends every `fetch` of this process, and so every SDK's calls, through the proxies that the settings name. */
export async function useProxies(settings: Settings): Promise<void> {
  const given = settings.section(PROXY_SETTINGS);
  proxies = {
    https_proxy: given.https_proxy ?? given.HTTPS_PROXY,
    http_proxy: given.http_proxy ?? given.HTTP_PROXY,
    no_proxy: given.no_proxy ?? given.NO_PROXY,
  };
  const urls = [proxies.https_proxy, proxies.http_proxy].filter((url) => url !== undefined);
  if (urls.length === 0) return;
  for (const url of urls) rememberSecret(new URL(url).password);
  const { anyNetwork, setGlobalDispatcher } = await import('./client.js');
  setGlobalDispatcher(anyNetwork);
}

/** The same proxies, for the environment of a program such as git. */
export const proxyEnv = (): Record<string, string | undefined> => ({ ...proxies });

export const bareHost = (host: string): string => host.replace(/^\[(.*)\]$/, '$1');

/** An entry of NO_PROXY is `*`, a range of addresses, or a host with its subdomains and perhaps a port. */
function exempts(entry: string, url: URL): boolean {
  const host = bareHost(url.hostname);
  if (entry === '*' || entry === host) return true;
  if (ipaddr.isValidCIDR(entry) && ipaddr.isValid(host)) {
    const [address, range] = [ipaddr.parse(host), ipaddr.parseCIDR(entry)];
    return address.kind() === range[0].kind() && address.match(range);
  }
  const [, name, port] = /^(?:\*?\.)?(.+?)(?::(\d+))?$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  return name !== undefined && `.${url.hostname}`.endsWith(`.${name}`);
}

/** The proxy by which to reach an address, if any. For what is not HTTP, ask for `https://host:port`. */
export function proxyFor(address: string | URL): string | undefined {
  const url = new URL(address);
  const exempt = proxies.no_proxy?.toLowerCase().split(/[\s,]+/) ?? [];
  if (exempt.some((entry) => exempts(entry, url))) return undefined;
  return url.protocol === 'https:' ? proxies.https_proxy : proxies.http_proxy;
}
