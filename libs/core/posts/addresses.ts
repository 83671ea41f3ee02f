const URLS = /\b[a-z][\w+.-]{1,15}:\/\/\S+|\bwww\.\S+/gi;
/** Telegram makes these tappable by itself: a URL, a bare domain, an IP address and a handle. */
const LINK_MARKS = /:(?=\/\/)|(?<=[\p{L}\d])\.(?=\p{L}{2})|(?<=\d\.\d{1,3}\.\d{1,3})\.(?=\d)|@(?=\w{3})/gu;
const COMMAND_MARKS = /(?<![\p{L}\d/])\/(?=[a-z])/giu;
const WORD_JOINER = '\u2060';

/** Reads the same, but an invisible character keeps each link, mention and command from being tappable. */
export function unlinked(text: string): string {
  return text.replace(LINK_MARKS, `$&${WORD_JOINER}`).replace(COMMAND_MARKS, `$&${WORD_JOINER}`);
}

/** The words that Telegram would turn into a link or a mention. */
export function linksIn(text: string): string[] {
  return text.split(/\s+/).filter((word) => word.search(LINK_MARKS) >= 0);
}

/** Removes URLs. A name such as Last.fm stays, but is not tappable. */
export function withoutAddresses(text: string): string {
  return unlinked(text.replace(URLS, '')).replace(/ {2,}/g, ' ').trim();
}
