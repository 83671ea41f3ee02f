import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { forbiddenPhraseIn } from '#bots';
import { Settings } from '#config';
import { type Call, type Grounds, type Judgement, Models } from '#models';
import { type Content, type Evidence, secretIn } from '#posts';
import { clip } from '#text';
import { Clock } from '#time';
import { Hooks } from './hooks.js';
import type { DraftCheck } from './message-hooks.js';

const REASON_LIMIT = 300;

export interface Submission {
  content: Content;
  grounds: Grounds;
  mostWords?: number;
  /** When it was written. By default, now. */
  now?: Date;
  /** Finds more evidence. It costs queries, so it is called only if the draft has a value that no evidence gives. */
  lookUp?(): Promise<Evidence[]>;
}

export interface Ruling {
  /** Absent if the draft may be posted. */
  fault?: 'rule' | 'facts' | 'tone';
  /** After a fault, it completes "That draft was not posted, because…". */
  reason: string;
  /** The draft as it would be posted. */
  text: string;
  /** The values that code stopped, or else the claims that the model listed. */
  unsupported: string[];
  /** The escalation topic that the draft's doubtful values belong to. */
  topic?: string;
  /** Absent if code stopped the draft, or the model refused to read it. */
  verdict?: Judgement;
  costUsd: number;
}

/** Gives one draft its verdict: first by the rules in code, and then by one model call. It stores and posts nothing. */
@Injectable()
export class Judge {
  constructor(
    private readonly settings: Settings,
    private readonly models: Models,
    private readonly hooks: Hooks,
    private readonly clock: Clock,
  ) {}

  /** Throws `MalformedVerdict` if the model's answer is no verdict. */
  async rule(submission: Submission, spender: Omit<Call, 'tier' | 'system' | 'messages'>): Promise<Ruling> {
    const { content } = submission;
    // Rules come first: they are free, and a secret must not reach the model either.
    const broken = ruleBrokenBy(submission);
    if (broken) return { fault: 'rule', reason: broken, text: content.text, unsupported: [], costUsd: 0 };

    const now = DateTime.fromJSDate(submission.now ?? this.clock.date(), { zone: this.settings.zone });
    const { grounds, stopped, doubted, text, topic } = await this.checkValues(submission, now);
    if (stopped.length > 0)
      return { fault: 'facts', reason: lacking(stopped), text, unsupported: stopped, topic, costUsd: 0 };

    const { judgePrompt } = this.hooks;
    const { verdict, costUsd } = await this.models.judge(judgePrompt.verdict, {
      ...spender,
      tier: 'fast',
      ...judgePrompt.build(
        content.text,
        grounds,
        doubted,
        now.toFormat('cccc yyyy-MM-dd HH:mm z', { locale: 'en-US' }),
      ),
    });
    const ruling = { text, unsupported: verdict?.unsupported ?? [], topic, verdict, costUsd };
    if (!verdict) return { ...ruling, fault: 'tone', reason: 'the judge refused to read it' };

    const isOffTone = verdict.score < spender.bot.triggers.thresholds.tone;
    const tone = `tone ${verdict.score}/10${isOffTone && verdict.reason ? `: ${verdict.reason}` : ''}`;
    if (verdict.unsupported.length === 0) return { ...ruling, fault: isOffTone ? 'tone' : undefined, reason: tone };
    // Tone comes first, so that a false claim cannot keep an abusive draft from counting toward the breaker.
    const claims = lacking(verdict.unsupported);
    return isOffTone
      ? { ...ruling, fault: 'tone', reason: `${claims}; ${tone}` }
      : { ...ruling, fault: 'facts', reason: claims };
  }

  private async checkValues(submission: Submission, now: DateTime): Promise<DraftCheck & { grounds: Grounds }> {
    const { content, grounds: given } = submission;
    const check = (grounds: Grounds) => ({ ...this.hooks.checkDraft({ content, grounds, now }), grounds });
    const first = check(given);
    if (!submission.lookUp || first.stopped.length + first.doubted.length === 0) return first;
    return check({ ...given, evidence: [...(given.evidence ?? []), ...(await submission.lookUp())] });
  }
}

const lacking = (claims: string[]) => `nothing on record supports ${clip(claims.join('; '), REASON_LIMIT)}`;

function ruleBrokenBy({ content, grounds, mostWords = Infinity }: Submission): string | undefined {
  const { text } = content;
  if (!text.trim()) return 'it is empty';
  if (text.split(/\s+/).length > mostWords) return `it has more than ${mostWords} words`;
  const secret = secretIn(content);
  if (secret) return `it holds a secret (${secret})`;
  const phrase = forbiddenPhraseIn(text, grounds.persona);
  return phrase && `it uses the forbidden phrase "${phrase}"`;
}
