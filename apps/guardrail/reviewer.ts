import { Injectable } from '@nestjs/common';
import { forbiddenPhraseIn, Personas, type BotContext } from '#bots';
import { Models, shownText, type Spender } from '#models';
import { type Generation, type Outgoing, withoutAddresses } from '#posts';
import { redactSecrets } from '#secrets';
import { type DraftToCheck, Hooks, type Objection } from '#skill';
import { latestReply, membersWords } from './conversation.js';
import { secretIn } from './secret-check.js';

export interface Review {
  /** The text that passed. Absent if neither draft did. */
  text?: string;
  /** Why the last draft passed or failed. */
  reason: string;
  /** The drafts that were turned down. */
  rejected: string[];
  /** What to post instead, from the skill that objected to the last draft. */
  fallback?: Objection['fallback'];
  costUsd: number;
}

interface Finding extends Objection {
  passed: boolean;
  costUsd: number;
}

interface Case {
  context: BotContext;
  post: Outgoing;
  generation: Generation;
  persona: string;
  /** What has been looked up for its drafts so far. */
  lookedUp: Set<string>;
  spender: (purpose: string, attempt: number) => Spender;
}

const failed = (reason: string, costUsd = 0): Finding => ({ passed: false, reason, costUsd });

/** Judges a model's text, and gives the model one chance to mend it. */
@Injectable()
export class Reviewer {
  constructor(
    private readonly models: Models,
    private readonly personas: Personas,
    private readonly hooks: Hooks,
  ) {}

  async review(context: BotContext, post: Outgoing, generation: Generation, signal: AbortSignal): Promise<Review> {
    const { bot, roles, personaVersion } = context;
    const { pool, askerId } = generation;
    const memberId = roles.has('owner') ? undefined : askerId;
    const spender = (purpose: string, attempt: number) => ({
      bot,
      purpose,
      key: `${post.id}/${purpose}/${attempt}`,
      turnId: post.turnId,
      pool,
      memberId,
      signal,
    });
    const subject: Case = {
      context,
      post,
      generation,
      spender,
      lookedUp: new Set(),
      persona: await this.personas.text(bot.name, personaVersion),
    };

    const draft = post.content.text;
    const first = await this.check(subject, draft, 1);
    if (first.passed) return { text: draft, reason: first.reason, rejected: [], costUsd: first.costUsd };

    const again = await this.regenerate(subject, draft, first);
    const rewritten = generation.linkFree ? withoutAddresses(shownText(again)) : shownText(again);
    const second = await this.check(subject, rewritten, 2);
    const review = {
      reason: `${first.reason}; rewritten: ${second.reason}`,
      costUsd: first.costUsd + again.costUsd + second.costUsd,
    };
    return second.passed
      ? { ...review, text: rewritten, rejected: [draft] }
      : { ...review, rejected: [draft, rewritten], fallback: second.fallback };
  }

  /** Rules first: they are free, and a secret must not reach the judge either. */
  private async check(subject: Case, text: string, attempt: number): Promise<Finding> {
    const { context, post, generation, persona, spender } = subject;
    if (!text.trim()) return failed('it is empty');
    const { mostWords = Infinity } = generation;
    if (text.split(/\s+/).length > mostWords) return failed(`it has more than ${mostWords} words`);
    const secret = secretIn({ ...post.content, text });
    if (secret) return failed(`it holds a secret (${secret})`);
    const phrase = forbiddenPhraseIn(text, persona);
    if (phrase) return failed(`it uses the forbidden phrase "${phrase}"`);
    const draft = this.draftToCheck(subject, text);
    const objection = await this.hooks.checkDraft(draft);
    if (objection) return { ...objection, passed: false, costUsd: 0 };

    const { toneCheck } = this.hooks;
    const { verdict, costUsd } = await this.models.judge(toneCheck.verdict, {
      ...spender('tone', attempt),
      tier: 'fast',
      ...toneCheck.prompt(persona, generation.question, text),
    });
    if (!verdict) return failed('the tone check refused to judge it', costUsd);
    await this.hooks.onToneVerdict(verdict, draft);
    const passed = verdict.score >= context.bot.triggers.thresholds.tone;
    return {
      passed,
      reason: `tone ${verdict.score}/10${!passed && verdict.reason ? `: ${verdict.reason}` : ''}`,
      costUsd,
    };
  }

  private draftToCheck({ context, post: { turnId }, generation, persona, lookedUp }: Case, text: string): DraftToCheck {
    const evidence = () => [...generation.evidence, ...lookedUp, persona];
    return {
      text,
      generation,
      context,
      turnId,
      evidence: evidence(),
      membersWords: () => membersWords(generation),
      // A model often answers a follow-up from the conversation, without its tools, and a rewrite has none.
      lookUpEvidence: async () => {
        const subject = [text, generation.question, latestReply(generation)].join('\n');
        for (const line of await this.hooks.evidence({ subject, context, turnId })) lookedUp.add(line);
        return evidence();
      },
    };
  }

  private regenerate(
    { generation: { tier, system, messages }, spender }: Case,
    draft: string,
    { reason, advice }: Finding,
  ) {
    const request = [
      `That draft was not posted, because ${reason}.`,
      advice,
      'Write the message again without that fault. Give only the new message.',
    ]
      .filter(Boolean)
      .join('\n');
    return this.models.complete({
      ...spender('regeneration', 1),
      tier,
      system,
      messages: [
        ...messages,
        { role: 'assistant', content: redactSecrets(draft).trim() || '(nothing)' },
        { role: 'user', content: request },
      ],
    });
  }
}
