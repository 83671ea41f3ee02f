import { readdirSync, readFileSync } from 'node:fs';
import { forbiddenPhraseIn } from './forbidden-phrases.js';

const itemsUnder = (persona, heading) =>
  persona
    .split(`## ${heading}\n`)[1]
    .split('\n## ')[0]
    .match(/(?<=^- ).+/gm);

test.each(readdirSync('bots'))('%s ships ten examples that pass its ten forbidden phrases', (name) => {
  const persona = readFileSync(`bots/${name}/persona.md`, 'utf8');
  const [examples, phrases] = [itemsUnder(persona, 'Example replies'), itemsUnder(persona, 'Forbidden phrases')];
  expect([examples.length, phrases.length]).toEqual([10, 10]);
  expect(examples.filter((example) => forbiddenPhraseIn(example, persona))).toEqual([]);
  expect(
    phrases.filter((phrase) => !forbiddenPhraseIn(`Well, ${phrase.toUpperCase().replace("'", '’')}!`, persona)),
  ).toEqual([]);
});
