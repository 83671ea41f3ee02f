import { Refusal } from '#errors';

// A parser needs far more memory than its input, and stack for each level of nesting. These checks need little of
// either, so they run before it.

const DEEPEST_JSON = 64;
const DEEPEST_XML = 100;

/** Feeds may hold unescaped HTML, in which these elements are often not closed. */
const LEFT_OPEN = /^(?:br|hr|img|p|li|td|th|tr|dd|dt|input|source|wbr)$/i;
const SKIPPED_UNTIL: Record<string, string> = { '<![CDATA[': ']]>', '<!--': '-->' };

/** The input is too large or too deeply nested to read. */
export class OutOfBounds extends Refusal {}

const tooMany = (most: number, parts: string) =>
  new OutOfBounds(`It has more than ${most.toLocaleString('en-US')} ${parts}.`);
const tooDeep = (most: number) => new OutOfBounds(`It is nested more than ${most} levels deep.`);

/** Refuses a text in which `pattern`, a global expression, matches more than `most` times. */
export function checkCount(text: string, pattern: RegExp, most: number, parts: string): void {
  const matches = text.matchAll(pattern);
  for (let count = 1; !matches.next().done; count++) if (count > most) throw tooMany(most, parts);
}

/** Refuses JSON that is too deep or has too many values. Whether it is valid is for the parser to say. */
export function checkJson(text: string, mostValues: number): void {
  let [depth, values, inString] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') inString = !inString;
    // No string spans lines, so one damaged line of JSON Lines does not hide the rest.
    else if (char === '\n') inString = false;
    else if (inString) at += Number(char === '\\');
    else if (char === ']' || char === '}') depth = Math.max(0, depth - 1);
    else if (char === '[' || char === '{' || char === ',') {
      if (char !== ',' && ++depth > DEEPEST_JSON) throw tooDeep(DEEPEST_JSON);
      if (++values > mostValues) throw tooMany(mostValues, 'values');
    }
  }
}

/** Refuses XML that is too deep or has too many elements and attributes. */
export function checkXml(text: string, mostParts: number): void {
  const token = /<!\[CDATA\[|<!--|<(\/?)([^\s<>/!?]+)([^<>]*)/g;
  const open: string[] = [];
  let parts = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [start, closes, name = '', attributes = ''] = match;
    const skipTo = SKIPPED_UNTIL[start];
    if (skipTo) {
      token.lastIndex = text.indexOf(skipTo, token.lastIndex) + 1 || text.length;
    } else if (closes) {
      if (open.includes(name)) open.length = open.lastIndexOf(name);
    } else {
      parts += attributes.split('=', mostParts + 1).length;
      if (parts > mostParts) throw tooMany(mostParts, 'elements and attributes');
      if (!attributes.endsWith('/') && !LEFT_OPEN.test(name) && open.push(name) > DEEPEST_XML)
        throw tooDeep(DEEPEST_XML);
    }
  }
}
