import { Injectable } from '@nestjs/common';
import { type BotContext, BotContexts, Bots, Personas } from '#bots';
import { asData, type Grounds, Models, shownText, type Spender } from '#models';
import { type Evidence, type Generation, type Outgoing, withoutAddresses } from '#posts';
import { redactSecrets } from '#secrets';
import { Hooks, Judge, type Ruling } from '#skill';
import { groundsOf } from './grounds.js';

const MEND = 'Write the message again without that fault. Give only the new message.';
const MEND_FACTS =
  'Write the message again, in the same language. Keep all the rest as it was. Correct each of those claims if a record gives the truth, and otherwise drop it; if it is what was asked, say that you do not know. Give only the new message.';

export interface Review {
  context: BotContext;
  /** The ruling on the last draft. */
  ruling: Ruling;
  /** Why each draft passed or failed. */
  reason: string;
  /** The drafts that were turned down. */
  rejected: string[];
  costUsd: number;
}

interface Case {
  context: BotContext;
  post: Outgoing;
  generation: Generation;
  grounds: Grounds;
  /** What has been looked up for its drafts so far, by draft. */
  lookedUp: Map<string, Evidence[]>;
  signal: AbortSignal;
}

/** Has a model's text judged, and gives the model one chance to mend it. */
@Injectable()
export class Reviewer {
  constructor(
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly models: Models,
    private readonly personas: Personas,
    private readonly hooks: Hooks,
    private readonly judge: Judge,
  ) {}

  async review(post: Outgoing, generation: Generation, signal: AbortSignal): Promise<Review> {
    const subject = await this.open(post, generation, signal);
    const { context } = subject;
    const draft = post.content.text;
    const first = await this.check(subject, draft, 1);
    if (!first.fault) return { context, ruling: first, reason: first.reason, rejected: [], costUsd: first.costUsd };

    const again = await this.rewrite(subject, draft, first);
    const rewritten = generation.linkFree ? withoutAddresses(shownText(again)) : shownText(again);
    const second = await this.check(subject, rewritten, 2);
    return {
      context,
      ruling: second,
      reason: `${first.reason}; rewritten: ${second.reason}`,
      rejected: second.fault ? [draft, rewritten] : [draft],
      costUsd: first.costUsd + again.costUsd + second.costUsd,
    };
  }

  private async open(post: Outgoing, generation: Generation, signal: AbortSignal): Promise<Case> {
    const bot = this.bots.get(post.bot);
    const context = await this.botContexts.of({ bot, chatId: post.chatId, userId: generation.askerId });
    const persona = await this.personas.text(post.bot, context.personaVersion);
    const grounds = groundsOf(generation, persona, context);
    return { context, post, generation, grounds, lookedUp: new Map(), signal };
  }

  private async check(subject: Case, text: string, attempt: number): Promise<Ruling> {
    const { context, post, generation, grounds } = subject;
    const ruling = await this.judge.rule(
      {
        content: { ...post.content, text },
        grounds: { ...grounds, evidence: evidenceOf(subject) },
        mostWords: generation.mostWords,
        lookUp: () => this.lookUp(subject, text),
      },
      spenderOf(subject, 'tone', attempt),
    );
    const { turnId, replyTo } = post;
    if (ruling.verdict) await this.hooks.onToneVerdict(ruling.verdict, { text, generation, context, turnId, replyTo });
    return ruling;
  }

  /**
   * Finds evidence that the case does not hold yet. A model often answers a follow-up from the conversation, without
   * its tools, and a rewrite has none.
   */
  private async lookUp(subject: Case, text: string): Promise<Evidence[]> {
    const { context, post, generation, grounds, lookedUp } = subject;
    if (generation.askerId === undefined || lookedUp.has(text)) return [];
    const latestReply = grounds.earlier?.findLast(({ role }) => role === 'bot')?.text;
    const query = { subject: [text, generation.question, latestReply].join('\n'), context, turnId: post.turnId };
    const held = evidenceOf(subject);
    const lines = (await this.hooks.evidence(query)).filter((line) => !held.some((piece) => piece.text.includes(line)));
    const found: Evidence[] = lines.length > 0 ? [{ text: lines.join('\n'), source: 'trusted' }] : [];
    lookedUp.set(text, found);
    return found;
  }

  private async rewrite(subject: Case, draft: string, ruling: Ruling) {
    const { tier, system, messages } = subject.generation;
    const request =
      ruling.unsupported.length > 0
        ? await this.requestOnFacts(subject, draft, ruling)
        : `That draft was not posted, because ${ruling.reason}.\n${MEND}`;
    return this.models.complete({
      ...spenderOf(subject, 'regeneration', 1),
      tier,
      system,
      messages: [
        ...messages,
        { role: 'assistant', content: redactSecrets(draft).trim() || '(nothing)' },
        { role: 'user', content: request },
      ],
    });
  }

  private async requestOnFacts(subject: Case, draft: string, { fault, unsupported, verdict }: Ruling): Promise<string> {
    await this.lookUp(subject, draft);
    return [
      'That draft was not posted, because nothing on record supports these claims.',
      asData('the claims', unsupported.join('\n')),
      ...(subject.lookedUp.get(draft) ?? []).map(({ text }) => asData('what is on record', text)),
      ...(fault === 'tone' ? [`Mend its tone too. ${verdict?.reason ?? ''}`] : []),
      MEND_FACTS,
    ].join('\n');
  }
}

const evidenceOf = ({ grounds, lookedUp }: Case) => [...(grounds.evidence ?? []), ...[...lookedUp.values()].flat()];

function spenderOf({ context, post, generation, signal }: Case, purpose: string, attempt: number): Spender {
  const { bot, roles } = context;
  const memberId = roles.has('owner') ? undefined : generation.askerId;
  const key = `${post.id}/${purpose}/${attempt}`;
  return { bot, purpose, key, turnId: post.turnId, pool: generation.pool, memberId, signal };
}
