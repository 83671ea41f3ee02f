const ADDRESSES = /\b[a-z][\w+.-]{1,15}:\/\/\S+|\bwww\.\S+/gi;
/** What Telegram makes tappable by itself: a bare domain, an IP address, a handle and a command. */
const LINK_MAKERS =
  /(?<=[\p{L}\d])\.(?=\p{L}{2})|(?<=\d\.\d{1,3}\.\d{1,3})\.(?=\d)|@(?=\w{3})|(?<![\p{L}\d])\/(?=[a-z])/giu;
const WORD_JOINER = '\u2060';

/** Text that leads nowhere. A name such as Last.fm stays, with an invisible mark that keeps it plain. */
export function withoutAddresses(text: string): string {
  return text.replace(ADDRESSES, '').replace(LINK_MAKERS, `$&${WORD_JOINER}`).replace(/ {2,}/g, ' ').trim();
}
