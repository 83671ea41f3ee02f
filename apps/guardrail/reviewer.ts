import { Injectable } from '@nestjs/common';
import { forbiddenPhraseIn, Personas, type BotContext } from '#bots';
import { Settings } from '#config';
import { checkFacts, type Doubt, RecordEvidence } from '#features/facts';
import { Candidates } from '#features/insights';
import { asData, Models, shownText, type Spender, TONE, tonePrompt } from '#models';
import { type Generation, type Outgoing, withoutAddresses } from '#posts';
import { redactSecrets } from '#secrets';
import { clip } from '#text';
import { latestReply, membersWords } from './conversation.js';
import { secretIn } from './secret-check.js';

export interface Review {
  /** The text that passed. Absent if neither draft did. */
  text?: string;
  /** Why the last draft passed or failed. */
  reason: string;
  /** The drafts that were turned down. */
  rejected: string[];
  /** Present if the last draft failed on its facts. */
  doubt?: Doubt;
  costUsd: number;
}

interface Finding {
  passed: boolean;
  reason: string;
  doubt?: Doubt;
  costUsd: number;
}

interface Case {
  context: BotContext;
  post: Outgoing;
  generation: Generation;
  persona: string;
  /** What has been looked up for its drafts so far. */
  onRecord: string[];
  spender: (purpose: string, attempt: number) => Spender;
}

const failed = (reason: string, costUsd = 0): Finding => ({ passed: false, reason, costUsd });
const listOf = ({ unsupported }: Doubt) => clip([...new Set(unsupported.map(({ text }) => text))].join(', '), 300);

/** Judges a model's text, and gives the model one chance to mend it. */
@Injectable()
export class Reviewer {
  constructor(
    private readonly settings: Settings,
    private readonly models: Models,
    private readonly personas: Personas,
    private readonly candidates: Candidates,
    private readonly records: RecordEvidence,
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
      onRecord: [],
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
      : { ...review, rejected: [draft, rewritten], doubt: second.doubt };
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
    const doubt = await this.doubtIn(subject, text);
    if (doubt) return { ...failed(`nothing on record supports ${listOf(doubt)}`), doubt };

    const prompt = tonePrompt(persona, generation.question, text);
    const { verdict, costUsd } = await this.models.judge(TONE, {
      ...spender('tone', attempt),
      tier: 'fast',
      ...prompt,
    });
    if (!verdict) return failed('the tone check refused to judge it', costUsd);
    if (post.turnId && generation.teaches)
      await this.candidates.notice(post.turnId, context, generation.question, verdict);
    const passed = verdict.score >= context.bot.triggers.thresholds.tone;
    return {
      passed,
      reason: `tone ${verdict.score}/10${!passed && verdict.reason ? `: ${verdict.reason}` : ''}`,
      costUsd,
    };
  }

  /** The records are read only for a reply that is in doubt, so a sound one costs no query. */
  private async doubtIn(
    { context, post, generation, persona, onRecord }: Case,
    text: string,
  ): Promise<Doubt | undefined> {
    const check = () =>
      checkFacts(text, {
        ...generation,
        evidence: [...generation.evidence, ...onRecord, persona],
        heard: () => membersWords(generation),
        zone: this.settings.zone,
      });
    const doubt = check();
    if (!doubt || generation.askerId === undefined) return doubt;
    const subject = [text, generation.question, latestReply(generation)].join('\n');
    const lines = await this.records.about(subject, context, post.turnId);
    onRecord.push(...lines.filter((line) => !onRecord.includes(line)));
    return check();
  }

  private regenerate(
    { generation: { tier, system, messages }, spender }: Case,
    draft: string,
    { reason, doubt }: Finding,
  ) {
    const request = [
      `That draft was not posted, because ${reason}.`,
      doubt?.truths.length && asData('what is on record', doubt.truths.join('\n')),
      doubt && 'State only values that are on record. If the one asked for is not, say that you do not know.',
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
