import { countShared, termsOf } from '../terms.js';

/** A term that more notes share than this says little, so only the latest notes with it are compared. */
const LOOKED_AT = 40;
const COMPARED = 24;

export interface Note {
  text: string;
  tags: string[];
}

export interface Match<Item> {
  item: Item;
  terms: Set<string>;
  /** The share of all their terms that the two have in common, from 0 to 1. */
  similarity: number;
  sharesTag: boolean;
}

/** Finds similar notes in a time that does not grow with their number. */
export class NoteIndex<Item> {
  private readonly postings = new Map<string, { item: Item; terms: Set<string>; tags: string[] }[]>();

  add(item: Item, { text, tags }: Note): void {
    const entry = { item, terms: termsOf(text), tags };
    for (const key of keysOf(entry.terms, tags)) {
      const posting = this.postings.get(key);
      if (posting) posting.push(entry);
      else this.postings.set(key, [entry]);
    }
  }

  /** The most alike first. */
  near({ text, tags }: Note): Match<Item>[] {
    const terms = termsOf(text);
    const weights = new Map<{ item: Item; terms: Set<string>; tags: string[] }, number>();
    for (const key of keysOf(terms, tags)) {
      const posting = this.postings.get(key) ?? [];
      for (const entry of posting.slice(-LOOKED_AT)) weights.set(entry, (weights.get(entry) ?? 0) + 1 / posting.length);
    }
    return [...weights]
      .sort(([, a], [, b]) => b - a)
      .slice(0, COMPARED)
      .map(([entry]) => {
        const shared = countShared(terms, entry.terms);
        const similarity = shared / (terms.size + entry.terms.size - shared) || 0;
        return {
          item: entry.item,
          terms: entry.terms,
          similarity,
          sharesTag: tags.some((tag) => entry.tags.includes(tag)),
        };
      })
      .sort((a, b) => b.similarity - a.similarity);
  }
}

/** The whole set of terms is a key too, so an exact repeat is found even if each of its terms is common. */
function keysOf(terms: Set<string>, tags: string[]): string[] {
  return [...terms, ...tags.map((tag) => `#${tag}`), `=${[...terms].sort().join(' ')}`];
}
