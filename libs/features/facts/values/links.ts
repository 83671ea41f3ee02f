import { domainToUnicode } from 'node:url';
import topLevelDomains from 'tlds' with { type: 'json' };

/** A value in a text. `key` is its normalised spelling. */
export interface Found {
  key: string;
  text: string;
  start: number;
  end: number;
}

export interface Link extends Found {
  kind: 'email' | 'link' | 'site';
}

const ENDINGS = new Set([...topLevelDomains, 'example', 'invalid', 'test']);
/** Writing systems that put no space between a word and the link after it. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const LETTER = String.raw`[^\P{L}${UNSPACED}]`;
const CHARACTER = String.raw`(?:${LETTER}|\d)`;
const HOST = String.raw`(?:${CHARACTER}(?:${LETTER}|[\p{M}\d-]){0,62}\.){1,8}(?:xn--[a-z\d-]{1,59}|${LETTER}{2,24})|\d{1,3}(?:\.\d{1,3}){3}`;
const REST = String.raw`(?:[^\s<>"'“”«»()[\]\\|\x60、。]|\([^\s()]{0,99}\)){0,2000}(?<![.,;:!?_*…’])`;
const LINK = new RegExp(
  String.raw`(?<![a-z])(?<scheme>[a-z]{2,15})://(?<address>(?:[^\s/${UNSPACED}]{1,253}(?=[${UNSPACED}]))|${REST})|` +
    String.raw`(?<!${CHARACTER}[.-]?)(?<user>${CHARACTER}(?:${LETTER}|[\d_.+-]){0,63}@)?(?<host>${HOST})(?!${CHARACTER})(?<path>(?::\d{1,5})?(?:/|[?#](?=\w))${REST})?`,
  'giu',
);
const OWN_MACHINE = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?::\d+)?(?:[/?]|$)/i;
const NETWORK = /^[\d.]+\/\d{1,2}$/;

function pageAt(address: string): Pick<Link, 'kind' | 'key'> {
  const [, host = '', path = '', query = '', fragment = ''] =
    /^(?:www\.)?([^/?#]*)([^?#]*)\??([^#]*)#?(.*)/i.exec(address) ?? [];
  const kept = query.split('&').filter((part) => part && !part.startsWith('utm_'));
  const page = path.replace(/\/$/, '') + (kept.length > 0 ? `?${kept.join('&')}` : '');
  // Where there is no path, the fragment is what chooses the page.
  const rest = page || (fragment && `/#${fragment}`);
  // In https://good.org@bad.org, the site is not the one that a reader sees first.
  return {
    kind: rest || host.includes('@') ? 'link' : 'site',
    key: (domainToUnicode(host) || host.toLowerCase()) + rest,
  };
}

function read({ scheme, address = '', user, host = '', path = '' }: Partial<Record<string, string>>) {
  if (scheme) {
    if (!address || OWN_MACHINE.test(address)) return undefined;
    return /^https?$/i.test(scheme) ? pageAt(address) : { kind: 'link' as const, key: `${scheme}://${address}` };
  }
  const ending = domainToUnicode(host.slice(host.lastIndexOf('.') + 1));
  const isAddress = /\d$/.test(host) && !OWN_MACHINE.test(host) && !NETWORK.test(host + path);
  if (user && !path && ENDINGS.has(ending)) return { kind: 'email' as const, key: (user + host).toLowerCase() };
  return ENDINGS.has(ending) || isAddress ? pageAt((user ?? '') + host + path) : undefined;
}

/** The links, site names and email addresses in a text. `package.json` is left out, since .json is not a domain. */
export function linksIn(text: string): Link[] {
  return [...text.matchAll(LINK)].flatMap(({ 0: whole, index: start, groups = {} }) => {
    const link = read(groups);
    return link ? { ...link, text: whole, start, end: start + whole.length } : [];
  });
}
