import { Refusal } from '#errors';
import { type Input, withDue } from '#records';

const NUMBER = String.raw`\d+(?:[,.]\d+)*`;
const SCALE = String.raw`(?: ?(?:[km]|thousand|grand|million))`;
/** Matches an amount only if no other number is beside it, because "$1 500" could be one amount or two numbers. */
const alone = (amount: string) => new RegExp(String.raw`(?<=^|[\s:])(?:${amount})(?=[,.]?(?:$|\s(?!\d{3}\b)))`, 'gi');

const MARKED = alone(String.raw`\$ ?${NUMBER}${SCALE}?|${NUMBER}${SCALE}? ?(?:\$|usd|dollars)`);
const BARE = alone(`${NUMBER}${SCALE}?`);
const JOINING = /^(?:[\s,.:–—-]|(?:from|for|to|by) )+|(?:[\s,:–—-]| for| at)+$/gi;

/** Takes the amount and the due date out of a name, as in "$500 from Harbor Bank" or "Tents 8.2k due Sep 1". */
export async function withAmount(typed: Input): Promise<Input> {
  const input = await withDue(await withDue(typed, 'amount'), 'name');
  if (input['amount']) return input;
  const name = String(input['name'] ?? '').trim();
  const marked = [...name.matchAll(MARKED)];
  if (marked.length > 1 || (marked.length === 0 && (name.match(/(?<!\S)\$?\d\S*/g)?.length ?? 0) > 1))
    throw new Refusal('Which is the amount? Write the name, a semicolon, and then the amount.');
  const [found] = marked.length > 0 ? marked : name.matchAll(BARE);
  if (!found) return input;
  const rest = `${name.slice(0, found.index)} ${name.slice(found.index + found[0].length)}`.trim();
  return { ...input, name: rest.replace(JOINING, ''), amount: found[0] };
}
