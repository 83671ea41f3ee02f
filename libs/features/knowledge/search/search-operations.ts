import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { Update } from '#conversations';
import { Refusal } from '#errors';
import { type Caller, defineOperation, Hooks, type Operation, paged, type Reply, Writer } from '#skill';
import { citationOf, IdPage, numberIn, pageOfEntries } from '../entry.js';
import { EntryMentions } from '../graph/mentions.js';
import { evidenceIn, excerpted, list, listUnreviewed, quote, quoteOther, type Results, sourcesOf } from './listing.js';
import { Match, Search } from './search.js';

const SHOWN = 5;
const TASK = `Answer the request from the records alone. Numbered entries are the community's curated knowledge: cite those that you use, as #12. A report is not: say that it is what the report found. If the records do not answer it, say that nothing is known.`;
const HOW_TO_CITE = 'Cite an entry by its #number and author, and a report as a report.';

const Words = z.string().trim().min(1, 'say what to look for').max(500, 'is longer than 500 characters');
const Question = z.object({ q: Words });

const readQuestion = (args: string, { repliedTo }: Update) => ({ q: args || repliedTo?.text || '' });

/** A list that shows another skill's passage must be judged by a model, so one for a member prefers the entries alone. */
const listForMember = (results: Results) => list(results.entries.length > 0 ? { ...results, others: [] } : results);

@Injectable()
export class SearchOperations {
  constructor(
    private readonly search: Search,
    private readonly writer: Writer,
    private readonly mentions: EntryMentions,
    private readonly hooks: Hooks,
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
      description: "Search the community's facts, docs and research reports",
      input: Question,
      output: z.object({ entries: z.array(Match), unreviewed: z.array(Match) }),
      access: { personal: true },
      command: { name: 'bonfire search', usage: '<words>', parse: readQuestion, hidden: true },
      tool: true,
      mcp: true,
      run: ({ q }, caller) => this.find(q, caller),
      render: (results, { via }) => {
        if (via !== 'tool') return listForMember(results);
        const content = list(results);
        return results.entries.length + results.others.length > 0
          ? { ...content, text: `${content.text}\n\n${HOW_TO_CITE}` }
          : content;
      },
      evidence: (results) =>
        evidenceIn(excerpted(results))
          .map(({ text }) => text)
          .join('\n\n'),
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

  private async find(question: string, { db, roles, in: place }: Caller): Promise<Results> {
    const findings = await this.search.find(question, { limit: SHOWN });
    const entries = await this.mentions.note(db, place?.update.turnId, findings.entries);
    // The entries are public, but what other skills hold is not for a stranger's DM or the public API.
    const isInside = place && (place.chat.kind === 'group' || roles.has('user'));
    const others = isInside
      ? await this.hooks.search({ text: question, stems: findings.stems, audience: { chat: place.chat, roles } })
      : [];
    if (!isInside || place.update.command?.name !== 'ask' || entries.length + others.length > 0)
      return { ...findings, entries, others };
    const { turnId, messageId: replyTo } = place.update;
    const isPassedOn = await this.hooks.onUnanswered({ turnId, question, replyTo, cause: 'not_in_graph' });
    return { ...findings, entries, others, isPassedOn };
  }

  /** The model sees nothing from Bonfire. Our code lists the sources, so the model cannot invent any. */
  private async answer(question: string, caller: Caller): Promise<Reply> {
    const results = await this.find(question, caller);
    const { entries, others, unreviewed } = results;
    const facts = [...entries.map(quote), ...others.map(quoteOther)];
    if (facts.length === 0) return list(results);
    try {
      const written = await this.writer.writeFor(caller, 'ask', { task: TASK, request: question, facts });
      const sources = [...entries.map(citationOf), ...others.map(({ citation }) => citation)];
      return {
        ...written,
        ...sourcesOf(unreviewed),
        generation: { ...written.generation, evidence: evidenceIn(results) },
        footer: [`Sources: ${sources.join('; ')}`, ...listUnreviewed(results)].join('\n\n'),
      };
    } catch (error) {
      if (error instanceof Refusal) return listForMember(results);
      throw error;
    }
  }
}
