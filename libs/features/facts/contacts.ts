import { isSameWallet } from './sameness.js';
import { type Found, linksIn } from './values/links.js';
import { isSamePhone, phoneLikeIn, phonesIn } from './values/phones.js';
import { valuesInProse, walletsIn } from './values/read-values.js';

/** A way to pay, reach or visit somebody. A `site` is a link without a path. */
export interface Contact extends Found {
  kind: 'wallet' | 'phone' | 'email' | 'link' | 'site';
}

const blanked = (text: string, parts: { start: number; end: number }[]) =>
  parts.reduce((rest, { start, end }) => rest.slice(0, start) + '\u0001'.repeat(end - start) + rest.slice(end), text);

/** The contacts that a text gives. The digits of a link, a date or an amount do not count as a phone number. */
export function contactsIn(text: string): Contact[] {
  const links = linksIn(text);
  const rest = blanked(text, links);
  const wallets = walletsIn(rest).map((wallet) => ({ ...wallet, kind: 'wallet' as const }));
  const phones = phonesIn(blanked(rest, valuesInProse(rest, 'UTC')));
  return [...links, ...wallets, ...phones.map((phone) => ({ ...phone, kind: 'phone' as const }))];
}

/** Whether the text gives this contact, in any spelling. */
export function gives(text: string, { kind, key }: Contact): boolean {
  if (kind === 'wallet') return walletsIn(text).some((known) => isSameWallet(known.key, key));
  if (kind === 'phone') return phoneLikeIn(text).some((known) => isSamePhone(known.key, key));
  // A site may be named without its page, and a page without its query.
  const shorter = (known: string) =>
    kind === 'site' ? known.split(/[/?]/)[0]?.split('@').at(-1) : known.split('?')[0];
  return linksIn(text).some((known) => known.key === key || shorter(known.key) === key);
}
