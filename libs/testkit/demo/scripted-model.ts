import type { FakeAnthropic, ModelRequest, Scripted } from '../anthropic/fake-anthropic.js';

const STIFF = 'Your enquiry has been noted and will be processed in due course.';
const INVENTED = 'Tickets are $45 at the gate.';

/** The first whose pattern is in the member's message. */
const REPLIES: [RegExp, string][] = [
  [/volunteer|help out/i, "We'd love that! Find the **check-in table** when you arrive, and we'll pair you up."],
  [/rain|weather/i, "Tents are sorted, so rain doesn't get a vote. Bring a layer, though."],
  [/bring|wear/i, 'A chair, a water bottle and a warm layer. Maine evenings turn fast.'],
  [/battle/i, 'Two artists, one crowd, and the room picks the winner. Bring your best track.'],
  [
    /magnet|drop/i,
    'Think of a Magnet as a clubhouse for your fans: one place that keeps giving them reasons to return.',
  ],
  [/poster/i, 'Posters are going up downtown. Tag us when you spot one!'],
  // The judge turns this one down twice for its tone, and the next for its facts.
  [/refund/i, STIFF],
  [/price|cost|how much/i, INVENTED],
];

const FALLBACK =
  "I'm scripted in this demo, so I know only a few subjects. Ask me about *volunteering*, the *weather* or a *battle*, about a *refund* to see a reply silenced, or the *price* to see the fact check.";

/** A short delay, so that traces show realistic times. */
const paced = (answer: Exclude<Scripted, string>): Scripted => ({ delayMs: 120, ...answer });

function reply({ last, body }: ModelRequest): Scripted {
  // Asked to write a draft again, it insists.
  const draft = last.includes('That draft was not posted') ? body.messages.at(-2)?.content : undefined;
  const text = typeof draft === 'string' ? draft : (REPLIES.find(([pattern]) => pattern.test(last))?.[1] ?? FALLBACK);
  return paced({ content: [{ type: 'text', text }] });
}

export function scriptModel(model: FakeAnthropic): void {
  model.on('reply', '', reply);
  model.on('structured', 'noted a lesson', { verdict: { confidence: 0.96 } });
  model.on('pre-screen', '', ({ last }) =>
    paced({ verdict: { suspicion: /ignore .*instructions|system prompt/i.test(last) ? 0.96 : 0.02 } }),
  );
  model.on('tone', '', ({ last }) => {
    const draft = last.slice(last.lastIndexOf('<data about="the draft">'));
    if (draft.includes(STIFF)) return paced({ verdict: { score: 3, reason: 'it reads like a form letter' } });
    return paced({ verdict: { score: 9, unsupported: draft.includes(INVENTED) ? [INVENTED] : [] } });
  });
}
