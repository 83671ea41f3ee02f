import type { Tx } from '#db';
import { type Exchange, exchangesAround } from './exchanges.js';
import { phrasesOf, withoutCommand, wordsOf } from './wording.js';

/** The ids of other people's turns that may hold a member's words, grouped by how the words got there. */
export interface Echoes {
  /** The message is the member's own, forwarded. */
  copies: string[];
  /** What the bots wrote may repeat the member. */
  answered: string[];
  /** The answer is still being written, and its prompt may have held the member's words. */
  underWay: string[];
  /** The message itself holds some of the member's phrases. */
  quoting: Pick<Exchange, 'id' | 'text'>[];
}

async function stopWordsAmong(tx: Tx, texts: string[]): Promise<string[]> {
  const rows = await tx.$queryRaw<{ word: string }[]>`
    SELECT word FROM unnest(${[...new Set(texts.flatMap(wordsOf))]}::text[]) word WHERE ts_lexize('english_stem', word) = '{}'`;
  return rows.map(({ word }) => word);
}

/**
 * Finds the turns that repeat a member's words. A bot's answer counts if the question was a reply to the member,
 * if the answer holds one of the member's phrases, or if it uses a word that the member was the first to use in
 * that chat. The last rule catches paraphrases.
 */
export async function findEchoes(tx: Tx, userId: string, ownIds: Set<string>, ownerChatIds: number[]): Promise<Echoes> {
  const echoes: Echoes = { copies: [], answered: [], underWay: [], quoting: [] };
  const [messages, phrases, stopWords] = [new Set<string>(), new Set<string>(), new Set<string>()];
  /** For each chat, whether a word was first used by the member. */
  const vocabularies = new Map<number, Map<string, boolean>>();
  const chatsWithTheirWords = new Set<number>();
  const isQuoted = (words: string[]) => phrasesOf(words).some((phrase) => phrases.has(phrase));

  for await (const page of exchangesAround(tx, userId, ownerChatIds)) {
    const sources = page.flatMap((turn) =>
      ownIds.has(turn.id) ? turn.text : turn.quotedId === userId ? turn.answers : [],
    );
    for (const word of await stopWordsAmong(tx, sources)) stopWords.add(word);

    for (const turn of page) {
      const { id, chatId } = turn;
      const vocabulary = vocabularies.get(chatId) ?? new Map<string, boolean>();
      vocabularies.set(chatId, vocabulary);
      const noteWords = (words: string[], isTheirs: boolean) => {
        for (const word of words) if (!vocabulary.has(word)) vocabulary.set(word, isTheirs && !stopWords.has(word));
        if (isTheirs) chatsWithTheirWords.add(chatId);
      };
      const said = wordsOf(withoutCommand(turn.text));
      const answer = wordsOf(turn.answers.join('\n'));

      if (ownIds.has(id)) {
        noteWords(said, true);
        noteWords(answer, false);
        if (said.length > 0) messages.add(said.join(' '));
        for (const phrase of phrasesOf(said)) phrases.add(phrase);
        continue;
      }
      if (turn.userId === userId) continue;
      if (turn.forwarded && (messages.has(said.join(' ')) || isQuoted(said))) {
        echoes.copies.push(id);
        noteWords(said, true);
        continue;
      }
      const isReply = turn.quotedId === userId;
      const repeats = answer.some((word) => vocabulary.get(word) && !said.includes(word)) || isQuoted(answer);
      if (isQuoted(said)) echoes.quoting.push(turn);
      if (!turn.isUnderWay && (isReply || repeats)) echoes.answered.push(id);
      if (turn.isUnderWay && (repeats || (turn.calledModel && (isReply || chatsWithTheirWords.has(chatId)))))
        echoes.underWay.push(id);
      noteWords(said, false);
      // The member's message that was replied to may never have been stored, so the answer's words count as theirs.
      noteWords(answer, isReply);
    }
  }
  return echoes;
}
