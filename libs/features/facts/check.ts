import { DateTime } from 'luxon';
import { clip } from '#text';
import { isKnownAmount } from './amounts.js';
import { isHeldAtDistance, isOwnAffair, isProposed, isReported, isSuggested, sentenceOf } from './framing.js';
import { bearsOut } from './sameness.js';
import { WEEKDAYS } from './values/dates.js';
import { valuesInProse, valuesInRecords } from './values/read-values.js';
import type { Kind, Stated, Value } from './values/value.js';

const SHOWN_LINES = 12;
const SHOWN_REACH = 100;
const NEGOTIABLE: Kind[] = ['money', 'date', 'time'];
const SUPPOSES = /\b(?:if|would)\b|['’]d\b/i;

export interface Grounds {
  /** What code gave the model as true. */
  evidence: string[];
  /** The member's words. They are no evidence, but may be quoted. */
  question: string;
  /** The text develops a proposal, and the question is that proposal. */
  proposal?: boolean;
  /** Earlier words of members, which may be quoted too. Called only when it matters. */
  heard?: () => string;
  zone: string;
  now?: Date;
}

export interface Doubt {
  /** The values that no evidence supports. */
  unsupported: Stated[];
  /** What the evidence does say about values of those kinds. */
  truths: string[];
}

const isMoney = (value: Stated) => value.kind === 'money';
const dateOf = ({ year, month, day }: DateTime): Value => ({ kind: 'date', readings: [{ year, month, day }] });

/** Checks the amounts, dates, times, addresses and links of a model's text. Undefined if all are sound. */
export function checkFacts(text: string, grounds: Grounds): Doubt | undefined {
  const { zone, question, proposal } = grounds;
  const claims = valuesInProse(text, zone);
  if (claims.length === 0) return undefined;

  const now = DateTime.fromJSDate(grounds.now ?? new Date(), { zone });
  const evidence = grounds.evidence.join('\n');
  const known = valuesInRecords(evidence, zone);
  const among = <Of extends Value>(values: Of[], claim: Value) => values.filter((value) => bearsOut(value, claim, now));
  const asked = valuesInProse(question, zone);

  const isIdea = (claim: Stated) =>
    isSuggested(text, claim) ||
    (proposal && !isReported(text, claim)) ||
    among(asked, claim).some(
      (own) => proposal || isProposed(question, own) || (isOwnAffair(question, own) && !isReported(text, claim)),
    );
  const wasHeard = (claim: Stated) =>
    among(asked, claim).length > 0 || among(valuesInProse(grounds.heard?.() ?? '', zone), claim).length > 0;
  const isNoClaim = (claim: Stated) =>
    (NEGOTIABLE.includes(claim.kind) && isIdea(claim)) || (isHeldAtDistance(text, claim) && wasHeard(claim));

  const operands = claims.filter(isMoney).filter((claim) => among(known, claim).length > 0);

  const isSupported = (claim: Stated) => {
    const { before, after } = sentenceOf(text, claim);
    if (claim.kind === 'money')
      return isKnownAmount(claim, known.filter(isMoney), {
        before,
        around: `${before} ${after} ${question}`,
        operands,
        supposed: SUPPOSES.test(before) ? asked.filter(isMoney) : [],
      });
    const implied = claim.kind === 'date' ? impliedDates(before + after, evidence, known, now) : [];
    return among([...known, ...implied], claim).length > 0;
  };

  const unsupported = claims.filter((claim) => !isSupported(claim) && !isNoClaim(claim));
  if (unsupported.length === 0) return undefined;
  const relevant = known.filter(({ kind }) => unsupported.some((claim) => claim.kind === kind));
  return { unsupported, truths: [...new Set(relevant.map((value) => lineOf(evidence, value)))].slice(0, SHOWN_LINES) };
}

/** Dates that follow from the calendar: today, its neighbours, the next weekly events, and moments as UTC dates them. */
function impliedDates(sentence: string, evidence: string, known: Value[], now: DateTime): Value[] {
  const weekly = WEEKDAYS.flatMap((names, index) => {
    const name = names.split('|')[0];
    const ahead = (index + 8 - now.weekday) % 7;
    return new RegExp(`${name}s|(?:every|each) ${name}`, 'i').test(evidence) ? [ahead, ahead + 7] : [];
  });
  const days = [0, ...(/tomorrow/i.test(sentence) ? [1] : []), ...(/yesterday/i.test(sentence) ? [-1] : []), ...weekly];
  const moments = /\b(?:UTC|GMT)\b/.test(sentence)
    ? known.flatMap((value) => (value.kind === 'time' && value.at) || [])
    : [];
  return [
    ...days.map((ahead) => now.plus({ days: ahead })),
    ...moments.map((at) => DateTime.fromMillis(at, { zone: 'UTC' })),
  ].map(dateOf);
}

function lineOf(text: string, { start, end }: Stated): string {
  const from = Math.max(text.lastIndexOf('\n', start) + 1, start - SHOWN_REACH);
  return clip(text.slice(from).split('\n', 1)[0] ?? '', end - from + SHOWN_REACH);
}
