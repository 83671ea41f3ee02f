import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { Update } from '#conversations';
import type { EntrySource } from '#db';
import { Refusal } from '#errors';
import { type Caller, defineOperation, type Operation, paged } from '#skill';
import { clip } from '#text';
import { EntryPage, EntryView, lockGraph, pageOfEntries } from '../entry.js';
import { EntryMentions } from '../graph/mentions.js';
import { Authors } from '../trust/authors.js';
import { Contribution, typedContribution, wordingOf } from './contribution.js';
import { ContributionIntake, secretRefusal } from './intake.js';
import { previewContribution } from './preview.js';
import { isOnlyLabel, startsWithLabel } from './read-text.js';

const Receipt = EntryView.pick({ id: true, type: true, status: true }).extend({
  /** The entry was there already, perhaps from someone else, and nothing was added. */
  isRepeat: z.boolean(),
  personalData: z.string().nullable(),
});
type Receipt = z.infer<typeof Receipt>;

const SOURCES: Record<Caller['via'], EntrySource> = {
  command: 'chat',
  tap: 'chat',
  tool: 'chat',
  public: 'api',
  mcp: 'mcp',
  admin: 'admin',
  cli: 'admin',
};

/** The message replied to, if that is the contribution. It is not when the command has labelled text of its own. */
function quotedBy({ repliedTo, text }: Update): Update['repliedTo'] {
  const typed = text.trim();
  if (!repliedTo?.text) return undefined;
  return !typed || isOnlyLabel(typed) || (!startsWithLabel(typed) && !repliedTo.isBot) ? repliedTo : undefined;
}

function parse(typed: string, update: Update): z.input<typeof Contribution> {
  const quoted = quotedBy(update)?.text;
  const parts = isOnlyLabel(typed) ? [typed, quoted] : [quoted, typed];
  const body = parts.filter(Boolean).join('\n');
  if (update.redacted && / removed\]/.test(body)) throw secretRefusal(update.redacted);
  return typedContribution(body);
}

/** The acknowledgement does not repeat the text, which may not have been reviewed yet. */
function acknowledge({ id, type, status, isRepeat, personalData }: Receipt): string {
  if (isRepeat) return `That was already contributed, as #${id}, which is ${status}.`;
  if (status !== 'pending') return `Thanks. That ${type} is in the knowledge graph as #${id}.`;
  const why = personalData ? ` It seems to hold ${personalData}, and personal data always waits.` : '';
  return `Thanks. That ${type} is #${id}, pending a steward's review.${why}`;
}

@Injectable()
export class ContributionOperations {
  constructor(
    private readonly authors: Authors,
    private readonly intake: ContributionIntake,
    private readonly mentions: EntryMentions,
  ) {}

  private readonly adding = {
    description: 'Contribute a fact, project or doc to the knowledge graph',
    input: Contribution,
    writes: true,
    run: (contribution: Contribution, caller: Caller) => this.contribute(contribution, caller),
    render: acknowledge,
  };

  readonly operations: Operation[] = [
    defineOperation({
      ...this.adding,
      name: 'knowledge.contribute',
      output: Receipt,
      access: { personal: true },
      command: { name: 'contribute', usage: '<fact: … | project: X, status: Y | a link>', parse },
      mcp: true,
      admin: 'POST contributions',
      public: 'POST contributions',
    }),
    // Members use the command instead, which keeps this tool out of their prompts.
    defineOperation({
      ...this.adding,
      name: 'knowledge.remember',
      access: { role: 'owner' },
      tool: true,
      preview: previewContribution,
    }),
    defineOperation({
      name: 'knowledge.mine',
      description: 'List your contributions and what became of them',
      input: EntryPage,
      output: paged(EntryView),
      access: { personal: true },
      command: { name: 'bonfire mine', aliases: ['contributions'], parse: () => ({ limit: 20 }) },
      public: 'GET contributions',
      run: async (page, caller) => {
        const author = await this.authors.find(caller);
        return author ? pageOfEntries(caller.db, { authorId: author.id }, page) : { items: [], next: null };
      },
      render: ({ items, next }, caller) => {
        const lines = items.map(({ id, type, status, text, reason }) => {
          const isShown = status === 'canonical' || (status !== 'retracted' && caller.in?.chat.kind === 'dm');
          const words = isShown ? `: ${clip(text.replaceAll('\n', ' · '), 80)}` : '';
          return `#${id} ${type}, ${status}${reason ? ` (${reason})` : ''}${words}`;
        });
        if (next) lines.push(`These are your latest ${items.length}.`);
        return lines.join('\n') || 'You have contributed nothing yet. /contribute starts.';
      },
    }),
  ];

  async contribute(contribution: Contribution, caller: Caller): Promise<Receipt> {
    const { db, via } = caller;
    const wording = wordingOf(contribution);
    const update = caller.in?.update;
    const quoted = update && via === 'command' ? quotedBy(update)?.from : undefined;

    await lockGraph(db);
    const [admission = new Refusal('Nothing was submitted.')] = await this.intake.admit(db, [
      {
        wording,
        author: await this.authors.of(caller),
        source: SOURCES[via],
        quoting: quoted?.id === update?.from.id ? undefined : quoted?.name,
        origin: update && { bot: update.bot, chatId: update.chatId, topic: update.topic, replyTo: update.messageId },
      },
    ]);
    if (admission instanceof Refusal) throw admission;
    const { id, type, status, personalData } = await db.entry.findUniqueOrThrow({ where: { ref: admission.ref } });
    if (via !== 'command') await this.mentions.note(db, update?.turnId, [{ id }]);
    return { id, type, status, personalData, isRepeat: admission.isRepeat };
  }
}
