import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { Update } from '#conversations';
import { Refusal } from '#errors';
import { type Content, slotsFrom } from '#posts';
import { type Caller, defineOperation, type Operation, paged, type Reply, Writer } from '#skill';
import { clip } from '#text';
import { citationOf, type EntryView, IdPage, numberIn, pageOfEntries } from '../entry.js';
import { EntryMentions } from '../graph/mentions.js';
import { type Findings, Match, Search } from './search.js';

const SHOWN = 5;
const LISTED_CHARACTERS = 700;
const NOTHING_KNOWN = 'Nothing is known about that yet. /contribute adds what you know.';
const TASK = `Answer the request from the records alone: they are the community's curated knowledge. Cite the entries that you use, as #12. If they do not answer it, say that nothing is known.`;

const Words = z.string().trim().min(1, 'say what to look for').max(500, 'is longer than 500 characters');
const Question = z.object({ q: Words });

const readQuestion = (args: string, { repliedTo }: Update) => ({ q: args || repliedTo?.text || '' });

function quote(entry: EntryView, characters = Infinity): string {
  return `${citationOf(entry)}, ${entry.submittedAt.toISOString().slice(0, 10)}:\n${clip(entry.text, characters)}`;
}

/** Leaves out the authors' names, because an author can change theirs to anything and no steward reviews it. */
function evidenceIn({ entries }: Findings): string[] {
  return entries.map(({ id, submittedAt, text }) => `#${id}, ${submittedAt.toISOString().slice(0, 10)}:\n${text}`);
}

function listEntries({ entries }: Findings): string[] {
  // A single entry may be shown in full.
  return entries.map((entry) => quote(entry, entries.length > 1 ? LISTED_CHARACTERS : Infinity));
}

function listUnreviewed({ unreviewed }: Findings): string[] {
  return unreviewed.map(({ text }) => `Unreviewed, from Bonfire (no steward has checked it):\n${text}`);
}

/** A steward has approved the entries, but not what Bonfire adds to them. */
function sourcesOf({ unreviewed }: Findings): Pick<Content, 'source' | 'slots'> {
  return { source: 'trusted', slots: slotsFrom('outside', ...unreviewed.map(({ text }) => text)) };
}

function list(findings: Findings): Content {
  const known = findings.entries.length > 0 ? listEntries(findings) : [NOTHING_KNOWN];
  return { text: [...known, ...listUnreviewed(findings)].join('\n\n'), ...sourcesOf(findings) };
}

@Injectable()
export class SearchOperations {
  constructor(
    private readonly search: Search,
    private readonly writer: Writer,
    private readonly mentions: EntryMentions,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'knowledge.ask',
      description: 'Ask the knowledge graph',
      input: Question,
      access: {},
      usesModel: true,
      fallback: 'knowledge.search',
      command: { name: 'ask', usage: '<question>', parse: readQuestion },
      run: ({ q }, caller) => this.answer(q, caller),
      render: (reply) => reply,
    }),
    defineOperation({
      name: 'knowledge.search',
      description: "Search the community's curated facts, projects and docs. Cite the entry's #number and author.",
      input: Question,
      output: z.object({ entries: z.array(Match), unreviewed: z.array(Match) }),
      access: { personal: true },
      command: { name: 'bonfire search', usage: '<words>', parse: readQuestion, hidden: true },
      tool: true,
      mcp: true,
      run: ({ q }, caller) => this.find(q, caller),
      render: list,
      evidence: (findings) => evidenceIn(findings).join('\n\n'),
    }),
    defineOperation({
      name: 'knowledge.list',
      description: 'Search the canonical entries, or without q list them, newest first',
      input: IdPage.extend({ q: Words.optional() }),
      output: paged(Match),
      access: {},
      admin: 'GET knowledge',
      public: 'GET knowledge',
      run: async ({ q, cursor, limit }, { db }) => {
        const id = q ? numberIn(q) : undefined;
        if (!q || id) return pageOfEntries(db, { id }, { status: 'canonical', cursor, limit });
        const skip = cursor ?? 0;
        const { entries, unreviewed, hasMore } = await this.search.find(q, { limit, skip });
        return { items: [...entries, ...unreviewed], next: hasMore ? String(skip + limit) : null };
      },
    }),
  ];

  private async find(question: string, { db, in: place }: Caller): Promise<Findings> {
    const findings = await this.search.find(question, { limit: SHOWN });
    return { ...findings, entries: await this.mentions.note(db, place?.update.turnId, findings.entries) };
  }

  /** The model sees canonical entries only. Our code lists the sources, so the model cannot invent any. */
  private async answer(question: string, caller: Caller): Promise<Reply> {
    const findings = await this.find(question, caller);
    if (findings.entries.length === 0) return list(findings);
    try {
      const facts = findings.entries.map((entry) => quote(entry));
      const written = await this.writer.writeFor(caller, 'ask', { task: TASK, request: question, facts });
      const sources = `Sources: ${findings.entries.map(citationOf).join('; ')}`;
      const evidence = evidenceIn(findings).map((text) => ({ text, source: 'trusted' as const }));
      const generation = { ...written.generation, evidence };
      return {
        ...written,
        ...sourcesOf(findings),
        generation,
        footer: [sources, ...listUnreviewed(findings)].join('\n\n'),
      };
    } catch (error) {
      if (error instanceof Refusal) return list(findings);
      throw error;
    }
  }
}
