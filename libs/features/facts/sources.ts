import { personaFacts } from '#bots';
import { type Grounds, isAuthoritative } from '#models';
import { type Evidence, isTrusted } from '#posts';
import { spelledOut } from './spelled-out.js';

/** A draft's sources as text, at three levels of trust. Each level includes the one before it. */
export interface Sources {
  /** From our code, the persona, a record, the owner or an editor. */
  trusted: string;
  /** Adds the other evidence, such as a news item that is being summarised. */
  evidence: string;
  /** Adds everything that anybody said in the conversation. */
  heard: string;
}

const withoutSlots = ({ text, slots = [] }: Evidence) =>
  slots.reduce((rest, slot) => rest.replaceAll(slot.text, ' '), text);

const joined = (texts: string[]) => spelledOut(texts.join('\n'));

export function sourcesOf({ persona, earlier = [], question, evidence = [] }: Grounds): Sources {
  const messages = [...earlier, question];
  const trusted = [
    personaFacts(persona),
    ...evidence.filter(({ source }) => isTrusted(source)).map(withoutSlots),
    ...messages.filter(isAuthoritative).map(({ text }) => text),
  ];
  const others = evidence.filter(({ source }) => !isTrusted(source) && source !== 'member').map(withoutSlots);
  return {
    trusted: joined(trusted),
    evidence: joined([...trusted, ...others]),
    heard: joined([...trusted, ...[...evidence, ...messages].map(({ text }) => text)]),
  };
}
