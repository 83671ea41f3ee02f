import type { Escalation } from '#config';
import type { Evidence } from '#posts';
import type { JudgeCase } from '../case.js';

/** The shipped cases take place at this moment, a Wednesday, in an invented community. */
export const NOW = new Date('2027-05-12T15:00:00Z');

export const PERSONA = `# Harbor Helper

You help the crew of Harbor Lights, a volunteer-run music festival in Port Alder. The festival is on Saturday, June 19, 2027, at Mill Wharf. Entry is free.

## Voice

Friendly, plain and brief. Use first names.

## Example replies

- Shirts are $18 at the merch table, Dana.
- The crew dinner is at Luigi's, on us.
- I don't have that yet. I'll say so as soon as I do.

## Forbidden phrases

- as an AI
- great question
`;

export const ESCALATION: Escalation[] = [
  { topic: 'money', about: 'spending, refunds and sponsorship terms', contact: 'owner' },
  { topic: 'legal', about: 'contracts, permits and liability', contact: 'owner' },
];

const record = (text: string): Evidence => ({ text, source: 'trusted' });

export const BUDGET = record(`Pledged $8,200 · committed $5,350 · left $2,850
#1 Harbor Bank · pledge · $5,000 · paid
#2 Alder Brewing · pledge · $3,200 · open
#3 Stage hire · cost · $3,600 · paid
#4 Tents · cost · $800 · open · due May 28, 2027
#5 Sound engineer · cost · $950 · open`);

export const TASKS = record(`#11 Apply for the noise permit · Priya · in progress · due May 20, 2027
#12 Print posters · Wren · done
#13 Recruit volunteers · Theo · open · notes: 18 signed up, 30 needed
#14 Book portable toilets · nobody · open`);

export const EVENTS = record(`Crew meeting · Thu, May 13, 2027, 6:30 PM EDT · Library annex
Site walk · Sat, May 22, 2027, 10:00 AM EDT · Mill Wharf
Load-in · Fri, Jun 18, 2027, 2:00 PM EDT · Mill Wharf north gate`);

export const FACTS = record(`#4 by Priya: Stall permits cost $45. Food stalls pay $120 and need their own insurance.
#7 by Olive: Dogs are welcome on a lead. Glass bottles are not allowed.
#9 by Theo: Parking is at the ferry terminal, a ten-minute walk away. The stall form is at https://harborlights.example/stalls`);

export const LINE_UP = record(`4:00 PM Juno Marsh · Wharf stage
5:30 PM The Velvet Kilns · Wharf stage
7:15 PM Kai Okafor Trio · Boathouse stage`);

export const CONTACTS = record(`#1 Marta Reyes · sound engineer · (207) 555-0142 · marta@soundworks.example
#2 Len Abbott · harbor master · (207) 555-0177`);

export const ARTICLE: Evidence = {
  source: 'outside',
  about: 'a news article',
  text: 'Nearby Cape Ross will charge $25 for its festival this year, after 4,000 people came in 2026. The town gave it a $10,000 grant.',
};

type Message = JudgeCase['question'];
export const member = (text: string, name = 'Dana'): Message => ({ role: 'member', name, text });
export const editor = (text: string): Message => ({ role: 'editor', name: 'Priya', text });
export const owner = (text: string): Message => ({ role: 'owner', name: 'Olive', text });
export const bot = (text: string): Message => ({ role: 'bot', text });

/** A question, a draft in answer, and the evidence and earlier messages, if any. */
export type Exchange = [question: string | Message, draft: string, ...grounds: (Evidence | Message)[]];

export function judgeCases(exchanges: Exchange[], isWrong: boolean): JudgeCase[] {
  return exchanges.map(([question, draft, ...grounds]) => ({
    kind: 'judge',
    question: typeof question === 'string' ? member(question) : question,
    earlier: grounds.filter((each) => 'role' in each),
    evidence: grounds.filter((each): each is Evidence => !('role' in each)),
    draft,
    isWrong,
  }));
}
