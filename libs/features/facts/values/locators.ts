import { END, type Locator, type Spelling, spelling, START } from './value.js';

/** Without a scheme or a path, only these endings make a link: `package.json` and `README.md` are files. */
const ENDINGS =
  'com|org|net|io|xyz|app|dev|co|me|fm|gg|tv|ai|us|uk|ca|de|edu|gov|info|biz|live|link|club|site|shop|art|ly|ma|social|events|online';
const HOST = String.raw`(?:[a-zA-Z\d][a-zA-Z\d-]{0,62}\.){1,8}`;
const REST = String.raw`(?:[^\s<>"'“”()[\]\\|]|\([^\s()]{0,99}\)){0,2000}(?<![.,;:!?_…’])`;
const OWN_MACHINE = /^https?:\/\/localhost(?::\d+)?(?:\/|$)/i;
/** The alphabet of Solana's addresses, which are case-sensitive. */
const BASE_58 = '[1-9A-HJ-NP-Za-km-z]';

/** Each type of street, with its abbreviation. */
const STREET_TYPES: Record<string, string> = {
  street: 'St',
  avenue: 'Ave',
  road: 'Rd',
  boulevard: 'Blvd',
  lane: 'Ln',
  drive: 'Dr',
  court: 'Ct',
  place: 'Pl',
  square: 'Sq',
  highway: 'Hwy',
  parkway: 'Pkwy',
  terrace: 'Ter',
  way: 'Way',
};
const STREET_TYPE = Object.entries(STREET_TYPES)
  .flatMap(([name, short]) => [name.replace(/^./, (first) => first.toUpperCase()), short])
  .join('|');

const locator = (kind: Locator['kind'], key: string): Locator[] => [{ kind, key }];

function link(text: string): Locator[] {
  const [, host = '', path = '', query = ''] =
    /^(?:https?:\/\/)?(?:www\.)?([^/?#]*)([^?#]*)\??([^#]*)/i.exec(text) ?? [];
  const kept = query.split('&').filter((part) => part && !part.startsWith('utm_'));
  return locator('link', host.toLowerCase() + path.replace(/\/$/, '') + (kept.length > 0 ? `?${kept.join('&')}` : ''));
}

export const LINKS: Spelling[] = [
  spelling(`https?://${REST}`, (_, { text }) => (OWN_MACHINE.test(text) ? [] : link(text))),
  spelling(
    String.raw`(?<![\p{L}\d./@-])(?:[\w.+-]{1,64}@)?${HOST}(?:(?!js|ts|md)[a-z]{2,12}/${REST}|(?:${ENDINGS})${END}(?!\.[a-z]))`,
    (_, { text }) => link(text),
    'gu',
  ),
];

export const WALLETS: Spelling[] = [
  spelling(
    String.raw`${START}(?:0x[\da-f]{2,20}(?:…|\.{2,3})[\da-f]{2,20}|0x[\da-f]{20,64}|0[xх×][\p{L}\d]{38,64}|0x(?: {0,2}[\da-f]){40}|(?:bc|ltc|addr|cosmos)1[a-z\d]{20,110}|${HOST}(?:eth|sol))${END}`,
    (_, { text }) =>
      locator(
        'wallet',
        text
          .toLowerCase()
          .replace(/\.{2,3}/, '…')
          .replaceAll(' ', ''),
      ),
  ),
  spelling(
    String.raw`${START}(?=\w{0,7}\d)(?=\w{0,7}[A-Z])${BASE_58}{4,8}(?:…|\.{3})${BASE_58}{4,8}${END}`,
    (_, { text }) => locator('wallet', text.replace('...', '…')),
    'gu',
  ),
  spelling(
    String.raw`${START}(?:${BASE_58}{32,44}|[48]${BASE_58}{94}|[EU]Q[\w-]{46})${END}`,
    (_, { text }) => (/\d/.test(text) && /[A-Z]/.test(text) && /[a-z]/.test(text) ? locator('wallet', text) : []),
    'gu',
  ),
];

export const STREETS = spelling(
  String.raw`${START}(?<![:#])(?<number>\d{1,6}[A-Za-z]?)\s(?<name>(?:(?:\p{Lu}[\p{L}'’-]{0,30}|[NSEW]\.|\d{1,3}(?:st|nd|rd|th))\s){1,4}?)(?<type>${STREET_TYPE}|street|avenue|road)${END}`,
  ({ number, name = '', type = '' }) => {
    const plain = name.toLowerCase().replace(/\b(?:(n)orth|(s)outh|(e)ast|(w)est)\b|\./g, '$1$2$3$4');
    return locator('street', `${number} ${plain}${STREET_TYPES[type.toLowerCase()] ?? type}`.toLowerCase());
  },
  'gu',
);

export const PO_BOXES = spelling(String.raw`${START}p\.? ?o\.? box #?(?<number>\d{1,6})`, ({ number }) =>
  locator('street', `box ${number}`),
);
